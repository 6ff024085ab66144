"""The exported pages, as a reader meets them: from a file, on a phone and on a laptop."""

import random
import shutil
import sys

import nbformat
import pytest
from axe_playwright_python.sync_playwright import Axe
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from course_lib.tools.cli import main
from course_lib.tools.site.live import lessons
from tests.browser.driver import chromium, free_port, serving
from tests.browser.site_walk import NOT_RECORDED, is_showing, live_panel, walk

PHONE, LAPTOP = {"width": 375, "height": 740}, {"width": 1280, "height": 720}
SETUP = """import course_lib as cl
lumps, cancer = cl.datasets.breast_cancer_scores(), cl.datasets.breast_cancer()"""
PANELS = {
    "binary": 'cl.explore.binary(list("aab"), list("abb"), positive="a")',
    "threshold": 'cl.explore.threshold(lumps.actual, lumps.score, positive="malignant")',
    "linked": 'cl.explore.rename(list("AABBCC"), list("BBCCAA"))',
    "shortened": "cl.explore.folds(cl.KNN(k=1), cancer.X[15:21], list('ababab'))",
    "coarse": 'cl.Explorer(lambda x, y: {"</script>": x * y}, x=(0, 999), y=(0, 999))',
    "matrix": 'cl.explore.multiclass(list("aabbcc"), list("abbbca"))',
    "file": 'cl.explore.own_predictions(actual="treg_actual", predicted="treg_score")',
}
WHOLE = ("binary", "threshold", "linked", "shortened", "coarse")
QUESTION = """# 1 · Mine

## A question

**Predict first.** Which *one*?

- **A.** The first
- **B.** The `second`
- **C.** The third
"""
ANSWER = """<details><summary><b>Show the answer</b></summary>

**B.** It is the second.

- **A** and **C** are tempting because they are odd.

</details>

**Predict first.** A question with no choices?

<details><summary><b>Show the answer</b></summary>

**A** plain answer.

</details>

Set x to 437.
"""


def twin(name):
    names = {}
    exec(SETUP, names)
    return eval(PANELS[name], names)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a course")
    first, *others = map(new_code_cell, PANELS.values())
    cells = [new_code_cell(SETUP), new_markdown_cell(QUESTION), first, new_markdown_cell(ANSWER)]
    nbformat.write(new_notebook(cells=cells + others), folder / "01_mine.ipynb")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lessons, "SECONDS_PER_PANEL", 4)
        assert main(["export", str(folder / "site"), "--lessons", str(folder), "--live"]) == 0
    return folder / "site"


@pytest.fixture(scope="module")
def stills(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stills")
    assert main(["export", str(folder)]) == 0
    return folder


def open_lesson(page, site):
    page.goto((site / "01_mine.html").as_uri())


def named_panel(page, name):
    return live_panel(page, list(PANELS).index(name))


def serious_faults(page):
    faults = Axe().run(page).response["violations"]
    serious = [fault for fault in faults if fault["impact"] in ("serious", "critical")]
    return [(fault["id"], fault["nodes"][0]["html"][:200]) for fault in serious]


def clipped(page):
    """What passes the window's edge, and is in no box that scrolls."""
    return page.evaluate("""() => [...document.querySelectorAll("main :is(table, math, pre, img)")]
        .filter((node) => node.getBoundingClientRect().right > document.body.clientWidth + 1)
        .filter((node) => {
            for (let box = node.parentElement; box; box = box.parentElement)
                if (getComputedStyle(box).overflowX === "auto" && box.scrollWidth > box.clientWidth)
                    return false;
            return true;
        })
        .map((node) => node.textContent.slice(0, 60))""")


@pytest.mark.parametrize("viewport", [PHONE, LAPTOP], ids=["touch", "keyboard"])
def test_on_a_seeded_walk_the_page_shows_what_python_computes(site, viewport):
    touch, errors = viewport is PHONE, []
    with chromium(viewport, offline=True, has_touch=touch) as page:
        page.on("pageerror", errors.append)
        open_lesson(page, site)
        for name in PANELS:
            chance = random.Random(viewport["width"])
            unrecorded = walk(named_panel(page, name), twin(name), chance, 12, touch)
            assert unrecorded <= (0 if name in WHOLE else 6), name
        assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"]
    assert errors == []


def test_a_finger_drags_the_threshold_and_the_line_tells_of_the_whole_drag(site):
    with chromium(PHONE, has_touch=True) as page:
        open_lesson(page, site)
        panel, python = named_panel(page, "threshold"), twin("threshold")
        handle = panel.locator("[data-drag]").first
        handle.scroll_into_view_if_needed()
        box, finger = handle.bounding_box(), page.context.new_cdp_session(page)
        for kind, away in [("Start", 0), ("Move", 20), ("Move", 40), ("Move", 60), ("End", None)]:
            x, y = box["x"] + box["width"] / 2 - (away or 0), box["y"] + box["height"] / 2
            points = [] if away is None else [{"x": x, "y": y}]
            finger.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
        reached = float(panel.get_by_role("slider").get_attribute("aria-valuetext"))
        python.set({"threshold": reached})
        assert reached < 0.4 and is_showing(panel, python)
        assert panel.locator(".change").inner_text() == python.change


def test_the_texts_value_can_be_set_and_what_is_not_there_is_said(site):
    with chromium() as page:
        open_lesson(page, site)
        panel = named_panel(page, "coarse")
        panel.get_by_label("x, typed").fill("437")
        page.keyboard.press("Enter")
        panel.get_by_text(f"to {437 * 499:,}").wait_for()

        panel = named_panel(page, "matrix")
        panel.locator("[type=number]").first.fill("7654")
        page.keyboard.press("Enter")
        panel.get_by_text(NOT_RECORDED).wait_for()
        assert panel.get_by_text("Accuracy").first.is_hidden()
        panel.get_by_role("button", name="nearest").click()
        panel.get_by_text(NOT_RECORDED).wait_for(state="detached")
        python, count = twin("matrix"), int(panel.locator("[type=number]").first.input_value())
        python.set({"a → a": count})
        assert count > 10 and is_showing(panel, python)

        panel, python = named_panel(page, "file"), twin("file")
        panel.get_by_role("button", name="Upload").click()
        panel.get_by_text("needs the notebook").wait_for()
        panel.get_by_label("Threshold").fill("0.3")
        page.keyboard.press("Enter")
        python.controls["threshold"].value = 0.3
        assert is_showing(panel, python)


def test_a_choice_says_why_it_tempts_and_unfolds_the_answer(site):
    with chromium(PHONE, has_touch=True) as page:
        open_lesson(page, site)
        assert page.locator(".choices").count() == 1
        assert page.get_by_text("It is the second").is_hidden()
        page.get_by_role("button", name="The third").tap()
        assert "Not this one. A and C are tempting" in page.locator(".choices").inner_text()
        assert page.get_by_text("It is the second").is_visible()
        assert page.get_by_text("plain answer").is_hidden()
        page.get_by_role("button", name="The second").tap()
        assert "Right." in page.locator(".choices li").nth(1).inner_text()


def test_code_is_folded_and_the_theme_is_remembered_and_both_themes_are_legible(site):
    with chromium(color_scheme="dark") as page:
        open_lesson(page, site)
        code = page.locator(".highlight").first
        assert code.is_hidden()
        page.get_by_role("button", name="Code").click()
        assert code.is_visible()
        for choice in ("The first", "The second"):
            page.get_by_role("button", name=choice).click()
        named_panel(page, "binary")
        assert serious_faults(page) == []
        page.get_by_role("button", name="Dark theme").click()
        assert serious_faults(page) == []
        page.reload()
        assert page.evaluate("getComputedStyle(document.body).colorScheme") == "light"


def test_with_scripts_off_or_recordings_gone_each_still_says_that_it_is_one(site, tmp_path):
    with chromium(java_script_enabled=False) as page:
        open_lesson(page, site)
        assert page.locator("figcaption:visible").count() == len(PANELS)
        assert page.locator(".highlight").first.is_visible()
        assert page.get_by_role("button").count() == 0
    shutil.copy(site / "01_mine.html", tmp_path)
    with chromium() as page:
        open_lesson(page, tmp_path)
        page.get_by_text("The live panel could not be loaded").first.wait_for()


def test_under_any_path_the_front_page_is_live_and_panels_load_as_they_near(site):
    port, asked = free_port(), []
    command = [sys.executable, "-m", "http.server", str(port), "--bind", "127.0.0.1"]
    with serving(command, port, site.parent), chromium(PHONE) as page:
        page.on("request", lambda request: asked.append(request.url))
        page.goto(f"http://127.0.0.1:{port}/site/")
        assert walk(live_panel(page, 0), twin("binary"), random.Random(1), 3) == 0
        assert serious_faults(page) == []
        page.get_by_role("link", name="Start the course").click()
        page.locator(".cl-panel").first.wait_for()
        assert len({url for url in asked if url.endswith("/0.js")}) <= 2
        page.get_by_text("Contents").click()
        assert page.get_by_role("link", name="1 Mine").is_visible()
    assert all(url.startswith((f"http://127.0.0.1:{port}/site/", "data:")) for url in asked)


def test_stills_fit_a_phone_offline(stills):
    with chromium({"width": 360, "height": 740}, offline=True) as page:
        for number, path in enumerate(sorted(stills.iterdir())):
            page.emulate_media(color_scheme=("light", "dark")[number % 2])
            page.goto(path.as_uri())
            assert page.evaluate("document.documentElement.scrollWidth") <= 360, path.name
            assert page.evaluate("[...document.images].every((image) => image.naturalWidth)")
            assert clipped(page) == [] and serious_faults(page) == [], path.name


def test_on_paper_answers_are_unfolded_and_code_is_wrapped(site, stills):
    with chromium({"width": 680, "height": 960}) as page:
        page.emulate_media(media="print")
        for path in (site / "01_mine.html", *stills.glob("0[17]_*.html")):
            page.goto(path.as_uri())
            parts = page.locator(".prose details > p, pre")
            whole = "(each) => each.checkVisibility() && each.scrollWidth <= each.clientWidth"
            assert parts.count() and parts.evaluate_all(f"(all) => all.every({whole})"), path.name
