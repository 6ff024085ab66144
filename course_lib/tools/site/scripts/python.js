// The page's Python: Pyodide in a worker. in_browser/requests.py is the other end.

const MOST_SECONDS_TO_ANSWER = 180; // on a slow phone, starting and importing take long
const MOST_SECONDS_SILENT = 30; // of a download that brings nothing
const PYTHON_NOT_LOADED =
  "This needs Python, which could not be loaded: check your connection, or try a newer browser.";

/** Its message is a sentence for the reader. */
class PythonFailure extends Error {}

class PagePython {
  constructor() {
    /** Kept, so that a worker can be replaced with no network. @type {Promise<object> | undefined} */
    this.files = undefined;
    /** @type {Promise<Worker> | undefined} */
    this.worker = undefined;
    /** @type {Promise<unknown>} */
    this.queue = Promise.resolve();
    /** What to show while Python starts. It is empty at other times. */
    this.progress = "";
    this.failed = false;
    /** Each is called when `progress` or `failed` changes. @type {Set<() => void>} */
    this.watchers = new Set();
  }

  /**
   * @param {string} kind  A function of requests.py.
   * @param {object} request  Its arguments.
   * @param {{seconds?: number, tooSlow?: string}} limit
   * @returns {Promise<any>}
   */
  ask(kind, request, { seconds = MOST_SECONDS_TO_ANSWER, tooSlow = "That took too long." } = {}) {
    const answered = this.queue.then(async () => {
      const worker = await this.start();
      try {
        return await exchange(worker, JSON.stringify([kind, request]), seconds, tooSlow);
      } catch (problem) {
        // Nothing else stops an endless loop, and after a crash the interpreter cannot be trusted.
        worker.terminate();
        this.worker = undefined;
        this.start();
        throw problem;
      }
    });
    this.queue = answered.catch(() => {});
    return answered;
  }

  /**
   * Starts Python before it is needed, and has it import what this request needs.
   * @param {string} kind
   * @param {object} request
   */
  async prepare(kind, request) {
    await firstPanelIsLive;
    if (this.failed || /** @type {any} */ (navigator).connection?.saveData) return;
    await this.ask(kind, request).catch(() => {});
  }

  /** After a failure, the next call tries again. */
  start() {
    if (this.worker) return this.worker;
    this.worker = this.newWorker();
    this.worker.catch(() => {}); // those who ask are told
    return this.worker;
  }

  async newWorker() {
    /** @type {Worker | undefined} */
    let worker;
    try {
      const files = await (this.files ??= this.download());
      this.report("Starting Python…");
      // A page on disk can start a module worker only from a data address.
      const source = encodeURIComponent(`(${pythonWorker})()`);
      worker = new Worker(`data:text/javascript,${source}`, { type: "module" });
      await exchange(worker, files, MOST_SECONDS_TO_ANSWER, PYTHON_NOT_LOADED);
      this.report("", false);
      return worker;
    } catch (problem) {
      console.warn(problem);
      worker?.terminate();
      this.files = this.worker = undefined;
      this.report("", true);
      throw new PythonFailure(PYTHON_NOT_LOADED);
    }
  }

  async download() {
    const { library, pyodide, cdn, sizes } = SITE;
    const total = Object.values(sizes).reduce((sum, size) => sum + size);
    const downloads = new AbortController();
    let [loaded, timer] = [0, 0];
    /** @param {number} bytes */
    const arrived = (bytes) => {
      if (downloads.signal.aborted) return;
      loaded += bytes;
      this.report(`Loading Python… ${Math.min(99, Math.floor((100 * loaded) / total))}%`);
      clearTimeout(timer);
      // The site's own copy comes in pieces, each of which is silent until it is whole.
      if (!pyodide) timer = setTimeout(() => downloads.abort(), MOST_SECONDS_SILENT * 1000);
    };
    const pieces = pyodide && unpackJson(`${pyodide}/0.js`);
    /** @param {string} name */
    const file = async (name) => [
      name,
      pieces
        ? await joinPieces(pyodide, (await pieces)[name], arrived)
        : await downloadFile(`${cdn}${name}`, downloads.signal, arrived),
    ];
    arrived(0);
    try {
      const [modules, ...files] = await Promise.all([
        unpackJson(`${library}/0.js`),
        ...Object.keys(sizes).map(file),
      ]);
      return { library: modules, runtime: Object.fromEntries(files) };
    } finally {
      clearTimeout(timer);
      downloads.abort();
    }
  }

  /** @param {string} progress */
  report(progress, failed = this.failed) {
    if (progress === this.progress && failed === this.failed) return;
    Object.assign(this, { progress, failed });
    for (const watch of this.watchers) watch();
  }
}

/** @type {(address: string, signal: AbortSignal, arrived: (bytes: number) => void) => Promise<Blob>} */
async function downloadFile(address, signal, arrived) {
  const response = await fetch(address, { signal, referrerPolicy: "no-referrer" });
  if (!response.ok) throw new Error(`${address} gave status ${response.status}.`);
  const counted = new TransformStream({
    transform(chunk, onward) {
      arrived(chunk.length);
      onward.enqueue(chunk);
    },
  });
  return new Response(response.body?.pipeThrough(counted)).blob();
}

/** @type {(folder: string, numbers: number[], arrived: (bytes: number) => void) => Promise<Blob>} */
async function joinPieces(folder, numbers, arrived) {
  const pieces = numbers.map(async (number) => {
    const piece = await (await unpack(`${folder}/${number}.js`)).blob();
    arrived(piece.size);
    return piece;
  });
  return new Blob(await Promise.all(pieces));
}

/** @type {(worker: Worker, message: unknown, seconds: number, tooSlow: string) => Promise<any>} */
function exchange(worker, message, seconds, tooSlow) {
  let timer = 0;
  return new Promise((resolve, reject) => {
    /** @param {unknown} problem */
    const fail = (problem) => {
      console.warn(problem);
      reject(new PythonFailure("Python stopped with an error. Please try again."));
    };
    timer = setTimeout(() => reject(new PythonFailure(tooSlow)), seconds * 1000);
    worker.onmessage = ({ data }) =>
      "reply" in data ? resolve(JSON.parse(data.reply)) : fail(data.problem);
    worker.onerror = fail;
    worker.postMessage(message);
  }).finally(() => clearTimeout(timer));
}

const pagePython = new PagePython();
