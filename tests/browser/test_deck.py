"""The lecture's slides, through `course present lecture`. The tests share one page."""

import re
import shutil
import sys

import pytest

from course_lib.tools.cli import main
from course_lib.tools.notebook_files import LECTURE, NOTEBOOKS, lessons, read_lesson
from course_lib.tools.present.deck import slide_type
from tests.browser.driver import (
    PROJECTOR,
    TOKEN,
    chromium,
    cut_off,
    free_port,
    middle,
    pull,
    serving,
    watch_for_outside_requests,
)

CELLS = read_lesson(NOTEBOOKS / LECTURE).cells
SLIDES = [cell for cell in CELLS if slide_type(cell) == "slide"]
PANELS = [cell for cell in CELLS if "cl.explore." in cell.source]
# As on a Windows machine whose registry gives scripts the wrong type.
COURSE = """import mimetypes, sys
mimetypes.add_type("text/plain", ".js")
from course_lib.tools.cli import main
main(sys.argv[1:])"""
STATE = "[...document.querySelectorAll('.cl-panel .cl-output')].map((each) => each.textContent)"
FAULTS = """() => [...document.querySelectorAll(".deck-sheet")].flatMap((sheet, n) => {
    const room = sheet.parentElement.getBoundingClientRect();
    const faults = new Set();
    if (room.left < -1 || room.top < -1) faults.add("off the screen");
    if (sheet.scrollHeight > sheet.clientHeight + 1) faults.add("too tall");
    if (sheet.scrollWidth > sheet.clientWidth + 1) faults.add("too wide");
    const texts = document.createTreeWalker(sheet, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
        const node = texts.currentNode.parentElement;
        if (!texts.currentNode.data.trim() || !node.checkVisibility()) continue;
        if (node.closest("svg, math, mjx-container, .unseen, .change")) continue;
        const share = parseFloat(getComputedStyle(node).fontSize) / room.height;
        if (share < (node.closest(".cl") ? 1 / 48 : 1 / 32)) faults.add(`small: ${node.className}`);
    }
    return [...faults].map((fault) => `slide ${n + 1}: ${fault}`);
})"""


@pytest.fixture(scope="module")
def opened():
    port = free_port()
    command = [sys.executable, "-c", COURSE, "present", "lecture", "--no-browser", f"--port={port}"]
    with serving(command, port), chromium() as page:
        outside = watch_for_outside_requests(page, port)
        page.goto(f"http://localhost:{port}/voila/render/{LECTURE}?token={TOKEN}")
        page.keyboard.press("PageDown")
        assert page.url.endswith("#2"), "The first key press turns the slide."
        page.locator(".cl-panel").nth(len(PANELS) - 1).wait_for(state="attached")
        page.locator("mjx-container").first.wait_for(state="attached")
        yield page
    assert outside == []


@pytest.fixture
def page(opened):
    go_to(opened, 1)
    return opened


def go_to(page, number):
    page.evaluate("(number) => { location.hash = number }", number)
    page.wait_for_function(
        "(n) => document.querySelector('.deck-current').dataset.number.startsWith(n + ' ')",
        arg=number,
    )
    return page.locator(".deck-current")


def number_of(words):
    return next(n for n, cell in enumerate(SLIDES, start=1) if words in cell.source)


def test_page_down_alone_gives_the_whole_lecture_and_moves_no_control(page):
    before, current = page.evaluate(STATE), page.locator(".deck-current")
    for cell in CELLS[CELLS.index(SLIDES[0]) + 1 :]:
        if slide_type(cell) == "fragment":
            answer = current.locator(".deck-later").first.element_handle()
            assert not answer.is_visible()
            page.keyboard.press("PageDown")
            assert answer.is_visible()
        elif slide_type(cell) == "slide":
            page.keyboard.press("PageDown")
            shown = current.inner_text()
            assert shown.startswith(cell.source.lstrip("# "))
            assert not re.search(r"\$|Minute|Traceback", shown)
    assert page.evaluate(STATE) == before
    assert current.get_attribute("data-number") == f"{len(SLIDES)} / {len(SLIDES)}"


@pytest.mark.parametrize(("width", "height"), [(1024, 768), (1920, 1080), (1280, 720)])
def test_every_slide_fits_in_large_text(page, width, height):
    page.set_viewport_size({"width": width, "height": height})
    page.keyboard.press("d")  # the themes take turns
    page.wait_for_timeout(300)
    assert page.evaluate(FAULTS) == []
    assert [part for panel in page.locator(".cl-panel").all() for part in cut_off(panel)] == []
    assert page.evaluate("document.documentElement.scrollHeight") == height
    page.set_viewport_size(PROJECTOR)


def test_arrows_move_the_last_control_and_a_panel_keeps_its_state(page):
    number = number_of("Flag everyone")
    slide = go_to(page, number)
    page.keyboard.press("ArrowRight")
    assert page.url.endswith(f"#{number}"), "No control was touched, and no answer may show."
    recall = slide.get_by_role("slider", name="Recall")
    recall.click()
    slide.get_by_role("button", name="Flag everyone").click()
    slide.locator(".cl-panel .view").get_by_text("0.020").first.wait_for()
    for key in ["PageDown", "PageDown", "PageUp", "ArrowLeft"]:
        page.keyboard.press(key)
    slide.locator(".cl-panel .view").get_by_text("0.990").first.wait_for()
    assert "0.010" in slide.locator(".cl-panel .view").inner_text()
    assert page.url.endswith(f"#{number}.1")


def test_a_drag_works_on_a_slide(page):
    slide = go_to(page, number_of("Find P3"))
    tokens = slide.locator(".cl-panel .view .token")
    pull(page, middle(tokens.filter(has_text="P3")), middle(tokens.filter(has_text="P1")))
    slide.locator(".cl-panel .view").get_by_text("0.750").first.wait_for()


def test_the_overview_the_black_screen_and_the_short_lecture(page):
    page.keyboard.press(".")
    assert page.screenshot(clip={"x": 0, "y": 300, "width": 1280, "height": 1}) == page.screenshot(
        clip={"x": 0, "y": 5, "width": 1280, "height": 1}
    )
    page.keyboard.press("PageDown")
    assert page.url.endswith("#1") and not page.locator(".deck-black").count()
    page.keyboard.press("o")
    page.get_by_role("button", name="Short lecture").click()
    short = [cell for cell in SLIDES if "long-only" not in cell.metadata.get("tags", [])]
    assert page.locator(".deck-slide:visible").count() == len(short) < len(SLIDES)
    assert "short=1" in page.url
    page.get_by_role("button", name="Whole lecture").click()
    page.locator(".deck-slide").nth(5).click()
    assert page.url.endswith("#6") and page.locator(".deck-slide:visible").count() == 1


def test_the_speaker_sees_the_notes_the_next_slide_and_a_clock(page):
    with page.expect_popup() as opening:
        page.keyboard.press("s")
    speaker = opening.value
    speaker.keyboard.press("PageDown")
    assert page.url.endswith("#2")
    assert speaker.locator(".speaker-notes").inner_text().startswith("Minute 1 ")
    assert speaker.locator("#deck").inner_text().startswith(SLIDES[2].source.lstrip("# "))
    assert re.match(r"0:\d\d", speaker.locator(".speaker-clock b").inner_text())
    speaker.close()


def test_it_prints_a_slide_to_a_page_with_answers_and_without_notes(page):
    printed = page.pdf(prefer_css_page_size=True)
    assert len(re.findall(rb"/Type /Page\b", printed)) == len(SLIDES)
    page.emulate_media(media="print")
    text = page.locator("#deck").inner_text()
    page.emulate_media(media="screen")
    assert "B. Specificity reads only" in text and "Tempting" not in text


def test_the_site_has_the_same_deck(page, tmp_path):
    for path in (lessons()[0], NOTEBOOKS / LECTURE):
        shutil.copy(path, tmp_path)
    assert main(["export", str(tmp_path / "site"), "--lessons", str(tmp_path)]) == 0
    with page.context.browser.new_page(viewport=PROJECTOR) as site:
        site.goto((tmp_path / "site" / "lecture.html").as_uri() + "#9")
        assert site.locator(".deck-slide").count() == len(SLIDES)
        site.keyboard.press("PageDown")
        assert site.get_by_text("reads only the bottom row").is_visible()
        site.wait_for_timeout(300)
        assert [fault for fault in site.evaluate(FAULTS) if "small" not in fault] == []
