"""The exported pages, as a reader meets them. No test reaches a network.

Starting Python is slow, so most tests share one page of a lesson, which was opened from disk.
"""

import random
import shutil
from contextlib import contextmanager
from urllib.parse import urlencode

import pytest
from axe_playwright_python.sync_playwright import Axe

from course_lib.homework.practice.topics import EXERCISES
from course_lib.tools.notebook_files import NOTEBOOKS
from course_lib.tools.site.python_files import PYODIDE_CDN, PYODIDE_FILES
from tests.browser.driver import chromium, middle, pull
from tests.browser.site_lesson import PANELS, PARTIAL, cells, export, twin
from tests.browser.site_walk import (
    NOT_RECORDED,
    PYODIDE,
    is_showing,
    live_panel,
    serve_python,
    served,
    walk,
)

PHONE = {"width": 360, "height": 740}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return export(tmp_path_factory.mktemp("a course"), cells(), "--live")


@pytest.fixture(scope="module")
def lesson(site):
    """The lesson on a phone, with npm's Pyodide in place of the CDN's."""
    errors = []
    with chromium(PHONE, offline=True, has_touch=True) as page:
        page.on("pageerror", errors.append)
        page.asked_of_cdn = serve_python(page)
        open_lesson(page, site)
        yield page
    assert errors == []


@contextmanager
def another_page(lesson, **options):
    """In the same browser, with its own storage. Unless it is told otherwise, it is offline."""
    options = {"viewport": PHONE, "offline": True, "has_touch": True} | options
    with lesson.context.browser.new_context(**options) as context:
        context.set_default_timeout(120_000)
        context.route(f"{PYODIDE_CDN}*", lambda route: route.abort())
        yield context.new_page()


def open_lesson(page, site):
    page.goto((site / "01_mine.html").as_uri())


def named_panel(page, name):
    """The panel, as it opened."""
    panel = live_panel(page, list(PANELS).index(name))
    panel.get_by_role("button", name="Reset").click()
    return panel


def enter(box, text):
    box.fill(text)
    box.press("Enter")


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


def test_no_move_is_lost_while_python_starts_and_its_progress_shows(lesson):
    panel, python = named_panel(lesson, "counts"), twin("counts")
    counts = {"tp": 43, "fn": 7, "fp": 12, "tn": 138}
    for cell, count in counts.items():
        enter(panel.get_by_label(f"{cell.upper()}, typed"), str(count))
    assert "Python…" in panel.locator(".cl-waiting").text_content()
    python.set(counts)
    assert is_showing(panel, python)
    assert sorted(lesson.asked_of_cdn) == sorted(PYODIDE_FILES)


@pytest.mark.parametrize("name", PANELS)
def test_on_a_seeded_walk_the_page_shows_what_cpython_computes(lesson, name):
    for touch in (True, False):
        chance = random.Random(f"{name} {touch}")
        unrecorded = walk(named_panel(lesson, name), twin(name), chance, 5, touch)
        assert unrecorded <= (4 if name in PARTIAL else 0)
    assert lesson.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_a_finger_drags_the_threshold(lesson):
    panel, python = named_panel(lesson, "threshold"), twin("threshold")
    handle = panel.locator("[data-drag]").first
    handle.scroll_into_view_if_needed()
    x, y = middle(handle)
    pull(lesson, (x, y), (x - 60, y), touch=True)
    reached = float(panel.get_by_role("slider").get_attribute("aria-valuetext"))
    python.set({"threshold": reached})
    assert reached < 0.4 and is_showing(panel, python)


def test_a_recorded_panel_says_what_it_does_not_have(lesson):
    panel = named_panel(lesson, "coarse")
    enter(panel.get_by_label("x, typed"), "437")
    panel.get_by_text(f"to {437 * 4:,}").wait_for()
    enter(panel.get_by_label("x, typed"), "777")
    panel.get_by_text("no step at 777. The nearest, 800, is shown.").wait_for()

    panel = named_panel(lesson, "sum")
    for name in "abcd":
        enter(panel.get_by_label(f"{name}, typed"), "7")
    panel.get_by_text(NOT_RECORDED).wait_for()
    panel.get_by_role("button", name="nearest").click()
    panel.get_by_text(NOT_RECORDED).wait_for(state="detached")
    assert panel.get_by_label("d, typed").input_value() == "7"

    assert named_panel(lesson, "file").get_by_role("button", name="Upload").is_disabled()


def test_from_disk_the_homework_is_downloaded(lesson):
    with lesson.expect_download() as download:
        lesson.get_by_role("link", name="Homework 1").tap()
    shipped = NOTEBOOKS / "homework" / download.value.suggested_filename
    assert download.value.path().read_bytes() == shipped.read_bytes()


def practice_box(page, number):
    box = page.locator(".practice").nth(number)
    box.scroll_into_view_if_needed()
    return box


def test_practice_is_marked_as_cpython_marks_it_and_the_results_are_kept(lesson):
    turn, problem = practice_box(lesson, 0), EXERCISES["f1"].problem("1")
    boxes = turn.locator("input").all()
    enter(boxes[0], "0.001")
    turn.get_by_text("This is taught in").wait_for()
    for box, part in zip(boxes, problem.parts, strict=True):
        box.fill(f"{float(part.right):.3f}")
    turn.get_by_role("button", name="Check").tap()
    turn.locator(".clp-status[data-state=right]").wait_for()

    paper = practice_box(lesson, 2)
    paper.get_by_role("button", name="Start").tap()
    paper.get_by_role("button", name="Hand it in").tap()
    paper.get_by_text("Your score by topic").wait_for()

    endless = practice_box(lesson, 3)
    endless.get_by_role("button", name="Another one").wait_for()
    endless.get_by_text("Your results").tap()
    endless.get_by_text("The Rand index").last.wait_for()
    endless.get_by_role("button", name="Forget my results").tap()
    assert lesson.evaluate("localStorage.length") == 0


def test_an_endless_loop_is_stopped_and_the_page_goes_on(lesson):
    box, downloaded = practice_box(lesson, 1), len(lesson.asked_of_cdn)

    def check(body, remark):
        box.locator("textarea").fill(f"def pooled_folds(correct, sizes):\n    {body}")
        box.get_by_role("button", name="Check").tap()
        box.locator(".clp-status").get_by_text(remark).wait_for()

    # This loop runs inside one call, where only the end of the worker can stop it.
    check("return sum(iter(int, 1))", "Your code was stopped")
    check("return sum(correct) / sum(sizes)", "Right on all")
    panel, python = named_panel(lesson, "counts"), twin("counts")
    enter(panel.get_by_label("TP, typed"), "77")
    python.set({"tp": 77})
    assert is_showing(panel, python) and len(lesson.asked_of_cdn) == downloaded


def test_without_python_recorded_positions_play_and_a_sentence_says_why_others_do_not(lesson, site):
    with another_page(lesson) as page:
        open_lesson(page, site)
        panel, python = named_panel(page, "f1"), twin("f1")
        page.get_by_text("Python could not be loaded, so").first.wait_for()
        assert walk(panel, python, random.Random(0), 6) == 0
        page.goto((site / "work-it-out.html").as_uri())
        enter(page.get_by_label("FN"), "5")
        page.get_by_text("This needs Python, which could not be loaded").wait_for()
        assert page.get_by_label("FN").input_value() == "5"


def test_a_choice_says_why_it_tempts_and_is_remembered_until_it_is_forgotten(lesson, site):
    with another_page(lesson) as page:
        open_lesson(page, site)
        assert page.locator(".choices").count() == 1
        assert page.get_by_text("It is the second").is_hidden()
        page.get_by_role("button", name="The third").tap()
        assert "Not this one. A and C are tempting" in page.locator(".choices").inner_text()
        assert page.get_by_text("It is the second").is_visible()
        assert page.get_by_text("plain answer").is_hidden()
        page.get_by_role("button", name="The second").tap()
        assert "Right." in page.locator(".choices li").nth(1).inner_text()
        page.reload()
        assert "last time" in page.get_by_role("button", name="The third").inner_text()
        with page.expect_navigation():
            page.get_by_role("button", name="Forget them").tap()
        assert page.evaluate("localStorage.length") == 0 == page.locator(".earlier").count()


def test_code_is_folded_and_the_theme_is_remembered_and_both_themes_are_legible(lesson, site):
    with another_page(lesson, color_scheme="dark") as page:
        open_lesson(page, site)
        code = page.locator(".highlight").first
        assert code.is_hidden()
        page.get_by_role("button", name="Code").click()
        assert code.is_visible()
        page.goto((site / "index.html").as_uri())
        for choice in ("The first", "The second"):
            page.get_by_role("button", name=choice).click()
        live_panel(page, 0)
        assert serious_faults(page) == []
        page.get_by_role("button", name="Dark theme").click()
        assert serious_faults(page) == []
        page.reload()
        assert page.evaluate("getComputedStyle(document.body).colorScheme") == "light"


def test_with_scripts_off_or_recordings_gone_each_still_says_that_it_is_one(lesson, site, tmp_path):
    with another_page(lesson, java_script_enabled=False) as page:
        open_lesson(page, site)
        assert page.locator("figcaption:visible").count() == len(PANELS)
        assert page.locator(".highlight").first.is_visible()
        assert page.get_by_role("button").count() == 0
    shutil.copytree(site, tmp_path, ignore=shutil.ignore_patterns("recordings"), dirs_exist_ok=True)
    with another_page(lesson) as page:
        open_lesson(page, tmp_path)
        page.get_by_text("The live panel could not be loaded").first.wait_for()


def test_under_a_sub_path_the_front_page_is_live_without_python_and_search_finds(lesson, site):
    asked = []
    with served(site) as address, another_page(lesson, offline=False) as page:
        page.on("request", lambda request: asked.append(request.url))
        page.goto(address)
        assert walk(live_panel(page, 0), twin("people"), random.Random(1), 3) == 0
        page.get_by_role("banner").get_by_role("link", name="Search").tap()
        enter(page.get_by_role("searchbox"), "tempting")
        page.get_by_text("Nothing was found").wait_for()  # it is only in a folded answer
        enter(page.get_by_role("searchbox"), "PREDICTS <firs")
        assert page.locator("mark").all_text_contents() == ["Predict", "first"]
        assert all(url.startswith((address, "data:")) for url in asked)
        assert page.evaluate("SITE.library") not in "".join(asked)
        page.get_by_role("link", name="A question").tap()
        page.wait_for_url(f"{address}01_mine.html#A-question")


def test_with_its_own_python_a_served_site_works_out_the_numbers_in_its_address(lesson, tmp_path):
    site, asked = export(tmp_path, [], "--live", "--python", str(PYODIDE)), []
    table = "<img/src/onerror=alert(1)> 43 7\nb 12 138"
    with served(site) as address, another_page(lesson, offline=False) as page:
        page.on("request", lambda request: asked.append(request.url))
        page.goto(f"{address}work-it-out.html#{urlencode({'kind': 'kxk', 'table': table})}")
        form = page.locator("form:visible")
        form.get_by_text("0.905").first.wait_for()
        assert "<img" in form.locator(".working").inner_text() and not form.locator("img").count()

        form.locator("textarea").fill("8 2\n1 x")
        form.get_by_text("Row 2, column 2 holds “x”").wait_for()
        assert form.locator("textarea").input_value() == "8 2\n1 x"
        assert form.locator(".working").is_hidden() and "table=8+2%0A1+x" in page.url

        page.get_by_role("button", name="from points").tap()
        form.get_by_label("Scaling").select_option("minmax")
        form.get_by_text("Each round uses").wait_for()
        form.locator("[data-wide]").first.wait_for()
        assert serious_faults(page) == [] and clipped(page) == []
    assert all(url.startswith((address, "data:", "blob:")) for url in asked)


def test_the_courses_stills_fit_a_phone_and_unfold_on_paper(lesson, tmp_path):
    for path in NOTEBOOKS.glob("[01][127]_*.ipynb"):  # these have the widest formulas and tables
        shutil.copy(path, tmp_path)
    site = export(tmp_path, [])
    with another_page(lesson) as page:
        for path in sorted(site.glob("*_*.html")):
            page.goto(path.as_uri())
            assert page.evaluate("document.documentElement.scrollWidth") <= 360, path.name
            assert page.evaluate("[...document.images].every((image) => image.naturalWidth)")
            too_wide = "(all) => all.filter((each) => each.scrollWidth > each.clientWidth + 1)"
            formulas = f"(all) => ({too_wide})(all).map((each) => each.textContent)"
            assert page.locator(".formula").evaluate_all(formulas) == clipped(page) == []
        assert serious_faults(page) == []
        page.set_viewport_size({"width": 680, "height": 960})
        page.emulate_media(media="print")
        parts = page.locator(".prose details > p, pre")
        whole = "(each) => each.checkVisibility() && each.scrollWidth <= each.clientWidth"
        assert parts.count() and parts.evaluate_all(f"(all) => all.every({whole})")
