"""The live site: its export, what a page loads first, Python's start, and a computed step.

npm's Pyodide stands in for the CDN's, so the times leave out the download.
"""

import os
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import nbformat

from benchmarks.asked_steps import STEPS, replay
from benchmarks.panels import BARE_SLIDER, presses
from benchmarks.report import against, header, row
from course_lib.tools.notebook_files import KERNEL, NOTEBOOKS
from course_lib.tools.site.export import write_site
from course_lib.tools.site.python_files import PYODIDE_CDN
from tests.browser.driver import PROJECTOR, chromium, jupyterlab
from tests.browser.site_walk import live_panel, serve_python

MOST_MINUTES, MOST_MEGABYTES = 3, 15  # of the export, on two cores
STARTS, TURNS = 5, 4
OWN_NUMBERS = "work-it-out.html#kind=2x2&tp=43&fn=7&fp=12&tn=138"
BARE_PYODIDE = f"""<script>
const source = `const {{loadPyodide}} = await import("{PYODIDE_CDN}pyodide.mjs");
    postMessage((await loadPyodide({{indexURL: "{PYODIDE_CDN}"}})).runPython("181 / 200"))`;
new Worker(`data:text/javascript,${{encodeURIComponent(source)}}`, {{type: "module"}})
    .onmessage = ({{data}}) => document.body.append(data);
</script><body>"""
# Milliseconds from the page's opening until it shows the accuracy of OWN_NUMBERS.
ANSWERED = "() => document.body.innerText.includes('0.905') && performance.now()"
# Hides the recording, so that Python gives every step. Unless `prefetching`, each is computed anew.
ALWAYS_COMPUTE = """() => {
    Recording.prototype.peek = () => undefined;
    Recording.prototype.frame = async () => undefined;
    const {move} = Store.prototype, {computeAhead} = SiteHost.prototype;
    Store.prototype.move = function (...changes) {
        if (!window.prefetching) this.host.computed.clear();
        return move.apply(this, changes);
    };
    SiteHost.prototype.computeAhead = async function (...ahead) {
        if (window.prefetching) return computeAhead.apply(this, ahead);
    };
}"""
# The scripts that a page adds to itself. Its other downloads come after one of these.
NOTE_EARLY_FILES = """
window.earlyFiles = [];
HTMLHeadElement.prototype.append = function (script) {
    const isLive = document.querySelector("figure.panel > .cl-panel");
    if (!isLive) earlyFiles.push(script.getAttribute("src"));
    this.appendChild(script);
};"""
EARLY_FILES = """[...document.querySelectorAll("body > script[src], link[rel=stylesheet]")]
    .map((each) => each.getAttribute("src") ?? each.getAttribute("href")).concat(earlyFiles)"""
IS_COMPUTED = "async (figure) => (await unpackJson(`${figure.dataset.recording}/0.js`)).recipe"


def within(amount: float, most: float) -> str:
    return f"{amount:.2f}" if amount <= most else f"**{amount:.2f}, missed**"


def export(folder: Path) -> None:
    began, before = time.perf_counter(), os.times()
    write_site(NOTEBOOKS, folder, live=True)
    minutes, cpu = (time.perf_counter() - began) / 60, sum(os.times()[:4]) - sum(before[:4])
    sizes = [path.stat().st_size for path in folder.rglob("*") if path.is_file()]
    targets = f"Minutes (at most {MOST_MINUTES})", "CPU minutes", f"MB (at most {MOST_MEGABYTES})"
    header("Export", *targets, "Files")
    megabytes = within(sum(sizes) / 1e6, MOST_MEGABYTES)
    row("`--live`", within(minutes, MOST_MINUTES), f"{cpu / 60:.1f}", megabytes, len(sizes))


def first_loads(site: Path) -> None:
    header("Page", "MB until its first panel is live (at most 0.5)")
    with chromium(offline=True) as page:
        page.context.route(f"{PYODIDE_CDN}*", lambda route: route.abort())
        page.add_init_script(NOTE_EARLY_FILES)
        for path in sorted(site.glob("*.html")):
            page.goto(path.as_uri())
            if page.locator("figure.panel").count():
                page.locator("figure.panel > .cl-panel").first.wait_for(state="attached")
                files = [path, *(site / name for name in page.evaluate(EARLY_FILES))]
                row(path.stem, within(sum(map(os.path.getsize, files)) / 1e6, 0.5))


def python_start(site: Path) -> None:
    times: list[list[float]] = [[], []]
    with TemporaryDirectory() as folder:
        (bare := Path(folder, "bare.html")).write_text(BARE_PYODIDE, encoding="utf-8")
        for _ in range(STARTS):
            addresses = f"{site.as_uri()}/{OWN_NUMBERS}", bare.as_uri()
            for address, taken in zip(addresses, times, strict=True):
                with chromium(offline=True) as page:  # a new browser has nothing in its caches
                    serve_python(page)
                    page.goto(address)
                    taken.append(page.wait_for_function(ANSWERED, polling=20).json_value())
    ours, floor = map(median, times)
    header("The first computed answer, ms", "A bare Pyodide, ms", "Ratio (at most 1.5)")
    row(f"{ours:,.0f}", f"{floor:,.0f}", against(ours / floor, most=1.5))


def computed_steps(site: Path) -> None:
    """Each computed panel takes turns with a bare slider in JupyterLab, in the same browser."""
    header("Page and panel", "Bare, ms", "A computed step (at most 0.6)", "Not prefetched")
    with TemporaryDirectory() as folder, jupyterlab(folder) as lab:
        cells = [nbformat.v4.new_code_cell(BARE_SLIDER)]
        notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
        nbformat.write(notebook, Path(folder, "bare.ipynb"))
        lab.open("bare.ipynb")
        lab.run_all()
        bare = lab.page.locator(".bare")
        bare.locator(".noUi-handle").wait_for()
        page = lab.page.context.browser.new_page(viewport=PROJECTOR, offline=True)
        serve_python(page)
        for path in sorted(site.glob("[0-9]*.html")):
            page.goto(path.as_uri())
            figures = enumerate(page.locator("figure.panel").all())
            panels = [live_panel(page, n) for n, each in figures if each.evaluate(IS_COMPUTED)]
            if panels:
                page.evaluate("pagePython.start().then(() => null)")
                page.evaluate(ALWAYS_COMPUTE)
            for panel in panels:
                ours, afresh, floor = [], [], []
                for turn in range(TURNS):
                    for prefetching, taken in [(True, ours), (False, afresh)]:
                        page.evaluate("(on) => (window.prefetching = on)", prefetching)
                        taken += presses(panel, ".change", turn)
                    floor += presses(bare, ".widget-html-content", turn)
                name = f"{path.stem[:2]} {panel.locator('.title').first.inner_text()}"
                ratio = against(median(ours) / median(floor), most=0.6)
                row(name, f"{median(floor):.0f}", ratio, against(median(afresh) / median(floor)))


def asked_steps(site: Path) -> None:
    with chromium(offline=True) as page:
        serve_python(page)
        missed = [step for lesson in STEPS for step in replay(page, site, lesson)]
    asked = sum(len(steps.split(";")) for panels in STEPS.values() for steps in panels)
    print(f"{asked - len(missed)} of the {asked} steps that the lessons ask for can be taken.")
    for step in missed:
        print(f"- **{step}, missed**")


def measure(site: Path) -> None:
    for part in (first_loads, python_start, computed_steps, asked_steps):
        print()
        part(site)


def main() -> None:
    with TemporaryDirectory() as folder:
        export(Path(folder))
        measure(Path(folder))


if __name__ == "__main__":  # python -m benchmarks.site FOLDER measures a site that is there already
    measure(Path(sys.argv[1]).resolve()) if sys.argv[1:] else main()
