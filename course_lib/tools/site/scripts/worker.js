// Runs in the worker. python.js sends it the files, and then one request at a time.

/** The worker is started from this function's source, so it may use no name from outside. */
function pythonWorker() {
  /** @type {(request: string) => string} */
  let answer;

  /** @param {{runtime: Record<string, Blob>, library: Record<string, string>}} files */
  async function start({ runtime, library }) {
    // Pyodide fetches its own files. It is given those that the page has, and no network.
    self.fetch = async (address) =>
      new Response(runtime[String(address).split("/").at(-1) ?? ""], {
        headers: { "Content-Type": "application/wasm" },
      });
    /** @param {string} name */
    const load = (name) =>
      import(URL.createObjectURL(new Blob([runtime[name]], { type: "text/javascript" })));
    const [loader, core] = await Promise.all([load("pyodide.mjs"), load("pyodide.asm.mjs")]);
    const pyodide = await loader.loadPyodide({
      indexURL: "file:///pyodide/",
      createPyodideModule: core.default,
      env: { PYTHONPATH: "/library", PYTHONDONTWRITEBYTECODE: "1" },
      stdout() {},
    });
    for (const [path, text] of Object.entries(library)) {
      pyodide.FS.mkdirTree(`/library/${path}`.replace(/\/[^/]*$/, ""));
      pyodide.FS.writeFile(`/library/${path}`, text);
    }
    pyodide.runPython("import importlib; importlib.invalidate_caches()");
    answer = pyodide.pyimport("course_lib.tools.site.in_browser.requests").answer;
    return "null";
  }

  self.onmessage = async ({ data }) => {
    try {
      postMessage({ reply: typeof data === "string" ? answer(data) : await start(data) });
    } catch (problem) {
      postMessage({ problem: String(problem) });
    }
  };
}
