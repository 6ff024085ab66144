"""A lesson at the projector, through `course present`."""

import sys
import time

import nbformat
import psutil
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image

from course_lib.tools.notebook_files import lessons
from tests.browser.driver import (
    PROJECTOR,
    TOKEN,
    chromium,
    cut_off,
    free_port,
    serving,
    watch_for_outside_requests,
)


@pytest.fixture(scope="module")
def browser():
    with chromium() as page:
        yield page.context.browser


@pytest.fixture
def page(browser):
    with browser.new_page(viewport=PROJECTOR) as page:
        page.set_default_timeout(60_000)
        yield page


def course(*words, port):
    return [sys.executable, "-m", "course_lib.tools.cli", *words, "--no-browser", f"--port={port}"]


def test_present_is_large_live_folded_and_offline(page):
    port = free_port()
    address = f"http://localhost:{port}/voila/render/{lessons()[1].name}"
    with serving(course("present", "1", port=port), port) as log:
        outside = watch_for_outside_requests(page, port)
        assert page.request.get(address, max_redirects=0).status == 302  # to the login page
        assert f"{address}?token={TOKEN}" in log.read_text(encoding="utf-8")
        page.goto(f"{address}?token={TOKEN}")
        panel = page.locator(".cl-panel").first
        panel.get_by_role("slider", name="P3").press("ArrowLeft")
        panel.get_by_text("P3 moved from FN to TP").wait_for()

        shown = page.locator("body").inner_text()
        assert "import course_lib" not in shown and "Run All Cells" not in shown
        answer = page.get_by_text("Specificity stays at 0.500")
        assert answer.is_hidden()
        page.get_by_text("Show the answer").first.click()
        assert answer.is_visible()
        assert answer.evaluate("node => parseFloat(getComputedStyle(node).fontSize)") >= 24

        page.get_by_role("link", name="Imbalance and screening").click()
        page.locator(".cl-panel .change").nth(2).wait_for()
        page.locator("mjx-container").first.wait_for()
        page.wait_for_function("document.querySelector('.cl-panel').style.fontSize")
        for panel, question in zip(
            page.locator(".cl-panel").all(), page.locator(".vote").all(), strict=True
        ):
            page.keyboard.press("n")
            assert question.bounding_box()["y"] >= 0
            box = panel.bounding_box()
            assert box["y"] >= 0 and box["y"] + box["height"] <= PROJECTOR["height"]
            assert panel.evaluate("node => parseFloat(getComputedStyle(node).fontSize)") >= 15
            assert cut_off(panel) == []
        answer = page.locator("details:not(.source):below(.cl-panel)").last
        answer.evaluate("node => node.open = true")
        page.wait_for_function(
            "(node) => node.getBoundingClientRect().bottom < innerHeight + 1",
            arg=answer.element_handle(),
        )
        tiles = panel.locator("svg[role=img]").all()
        assert sum(tile.bounding_box()["width"] for tile in tiles) > 0.9 * box["width"]
    assert outside == []


PANELS = """
import os
import course_lib as cl
print(os.getpid())
display(cl.explore.counts(cl.Confusion(tp=30, fn=10, fp=20, tn=15)))
display(cl.explore.f1(precision=0.5, recall=0.5))
"""


@pytest.fixture(scope="module")
def projector(tmp_path_factory):
    """The address of a teacher's folder, whose lesson names a kernel that is not installed."""
    folder, port = tmp_path_factory.mktemp("own"), free_port()
    cells = [new_markdown_cell("# Mine\n![a dot](dot.png)" + "\n\nText." * 20)]
    kernel = {"kernelspec": {"name": "elsewhere", "display_name": "Elsewhere"}}
    lesson = new_notebook(cells=[*cells, new_code_cell(PANELS)], metadata=kernel)
    nbformat.write(lesson, folder / "01_mine.ipynb")
    nbformat.write(new_notebook(cells=[new_markdown_cell("# a <b> c")]), folder / "02 #2.ipynb")
    (folder / "03_broken.ipynb").write_text("{")
    Image.new("RGB", (4, 4)).save(folder / "dot.png")
    with serving(course("present", str(folder / "01_mine.ipynb"), port=port), port):
        yield f"http://localhost:{port}"


def test_the_arrow_keys_move_the_panel_that_n_or_p_brought(projector, page):
    page.goto(f"{projector}/voila/render/01_mine.ipynb?token={TOKEN}")
    page.locator(".cl-panel .change").nth(1).wait_for()
    first, second = page.locator(".cl-panel").all()
    for key, panel, words in [
        ("n", first, "TP went from 30 to 31"),
        ("n", second, "Precision went from"),
        ("p", first, "TP went from 31 to 32"),
    ]:
        page.keyboard.press(key)
        page.keyboard.press("ArrowRight")
        panel.get_by_text(words).wait_for(timeout=20_000)


def test_a_clicker_scrolls_a_lesson_and_typing_turns_nothing(projector, page):
    page.goto(f"{projector}/voila/render/01_mine.ipynb?token={TOKEN}")
    page.locator(".cl-panel").nth(1).wait_for()
    panel, tops = page.locator(".cl-panel").first, []
    for key in ["PageDown", "PageDown", "PageDown", "PageUp"]:
        tops.append(panel.bounding_box()["y"])
        page.keyboard.press(key)
    assert tops == sorted(set(tops), reverse=True)
    assert panel.get_by_role("slider", name="TP").input_value() == "30"
    box = panel.locator(".cl-readout").first
    box.focus()
    top = panel.bounding_box()["y"]
    box.press_sequentially("No")
    assert panel.bounding_box()["y"] == top


def test_a_reload_leaves_one_kernel(projector, page):
    began = time.time() - 1
    page.goto(f"{projector}/voila/render/01_mine.ipynb?token={TOKEN}")
    page.reload()  # before Voilà's own scripts have started
    printed = page.locator(".jp-RenderedText").first.inner_text()
    server = psutil.Process(int(printed)).parent()
    page.reload()
    page.locator(".cl-panel .change").first.wait_for()

    def started():
        return [each for each in server.children() if each.create_time() >= began]

    deadline = time.monotonic() + 30
    while len(started()) > 1 and time.monotonic() < deadline:
        time.sleep(0.2)
    assert len(started()) == 1


def test_the_index_lists_the_folder_and_all_needs_the_token(projector, page):
    for path in ("/", "/voila/files/dot.png"):
        assert page.request.get(projector + path, max_redirects=0).status == 302
    assert page.request.head(f"{projector}/voila/files/dot.png", max_redirects=0).status != 200
    page.goto(f"{projector}/voila/render/01_mine.ipynb?token={TOKEN}")
    assert page.request.get(f"{projector}/voila/files/dot.png").status == 200
    page.wait_for_function("document.querySelector('[alt=\"a dot\"]')?.naturalWidth === 4")
    page.get_by_role("link", name="All lessons").click()
    page.get_by_role("heading", name="All lessons").wait_for()
    listed = page.get_by_role("link").all_inner_texts()
    assert listed == ["Mine", "a <b> c", "03_broken.ipynb (damaged)"]
    page.get_by_role("link", name="a <b> c").click()
    page.get_by_role("link", name="All lessons").wait_for()
