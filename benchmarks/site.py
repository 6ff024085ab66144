"""The live site: the export's time, its size, what a page needs to start, and a step on it.

Each page's first panel takes turns with a bare slider in JupyterLab, in the same browser.
"""

import os
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit
from urllib.request import url2pathname

import nbformat

from benchmarks.asked_steps import STEPS, replay
from benchmarks.panels import BARE_SLIDER, in_turns
from benchmarks.report import against, header, row
from course_lib.tools.notebook_files import KERNEL, NOTEBOOKS
from course_lib.tools.site.export import write_site
from tests.browser.driver import PROJECTOR, chromium, jupyterlab


def within(amount: float, most: float) -> str:
    return f"{amount:.2f}" if amount <= most else f"**{amount:.2f}, missed**"


def export(folder: Path) -> None:
    began, before = time.perf_counter(), os.times()
    write_site(NOTEBOOKS, folder, live=True)
    minutes, cpu = (time.perf_counter() - began) / 60, sum(os.times()[:4]) - sum(before[:4])
    sizes = [path.stat().st_size for path in folder.rglob("*") if path.is_file()]
    header("Export", "Minutes (target: at most 10)", "CPU minutes", "MB (at most 60)", "Files")
    row(
        "`--live`", within(minutes, 10), f"{cpu / 60:.1f}", within(sum(sizes) / 1e6, 60), len(sizes)
    )


def pages(site: Path) -> None:
    header("Page", "MB until live (at most 1)", "Step, ms", "Bare, ms", "Ratio (at most 0.5)")
    with TemporaryDirectory() as folder, jupyterlab(folder) as lab:
        cells = [nbformat.v4.new_code_cell(BARE_SLIDER)]
        notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
        nbformat.write(notebook, Path(folder, "bare.ipynb"))
        lab.open("bare.ipynb")
        lab.run_all()
        bare = lab.page.locator(".bare"), ".widget-html-content"
        bare[0].locator(".noUi-handle").wait_for()
        page, asked = lab.page.context.browser.new_page(viewport=PROJECTOR), []
        page.on("request", lambda request: asked.append(urlsplit(request.url)))
        for path in sorted(site.glob("*.html")):
            asked.clear()
            page.goto(path.as_uri())
            if not page.locator("figure.panel").count():
                continue
            panel = page.locator("figure.panel").first.locator(".cl-panel")
            panel.wait_for()
            files = [Path(url2pathname(each.path)) for each in asked if each.scheme == "file"]
            loaded = within(sum(file.stat().st_size for file in files) / 1e6, 1)
            ours, floor = in_turns((panel, ".change"), bare)
            row(path.stem, loaded, f"{ours:.0f}", f"{floor:.0f}", against(ours / floor, most=0.5))


def asked_steps(site: Path) -> None:
    with chromium() as page:
        missed = [step for lesson in STEPS for step in replay(page, site, lesson)]
    asked = sum(len(steps.split(";")) for panels in STEPS.values() for steps in panels)
    print(f"\n{asked - len(missed)} of the {asked} steps that the lessons ask for can be taken.")
    for step in missed:
        print(f"- **{step}, missed**")


def main() -> None:
    with TemporaryDirectory() as folder:
        export(Path(folder))
        print()
        pages(Path(folder))
        asked_steps(Path(folder))


if __name__ == "__main__":  # python -m benchmarks.site FOLDER measures a site that is there already
    pages(Path(sys.argv[1]).resolve()) if sys.argv[1:] else main()
