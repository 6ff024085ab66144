"""The marking page, the feedback and the report, opened from disk in Chromium."""

from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.browser.driver import PROJECTOR, chromium
from tests.grading.classroom import BROKEN, SLIP, UNWRITTEN, course, notebook, room  # noqa: F401

PHONE = {"width": 360, "height": 740}
HOSTILE = "</blockquote></script><img src=x onerror=document.title=1> " + "w" * 200


@pytest.fixture(scope="module")
def browser():
    with chromium() as page:
        yield page.context.browser


def opened(context, name="grades-marking.html"):
    page = context.new_page()
    page.on("pageerror", lambda error: pytest.fail(str(error)))
    page.goto(Path(name).resolve().as_uri())
    return page


def saved(page, name):
    with page.expect_download() as download:
        page.keyboard.press("Control+s")
    download.value.save_as(name)
    return download.value.suggested_filename


def test_two_markers_mark_by_keyboard_and_lose_nothing(room, browser):  # noqa: F811
    room.grade({f"file{n}.ipynb": notebook(f"student{n}") for n in range(6)})
    first, second = browser.new_context(), browser.new_context()

    page = opened(first)
    assert not any(word in page.inner_text("section") for word in ["student", "file"])
    assert "A patient has just tested positive" in page.inner_text(".brief")
    page.select_option("#share", "1/2")
    page.locator("article:visible input").first.focus()
    page.keyboard.type("3\n")
    assert "from 0 to 2" in page.inner_text("#message")
    page.keyboard.type("1,5")
    page.keyboard.press("Tab")
    page.keyboard.type('=Say "how many", please.\n1')
    page.close()

    page = opened(first)
    assert page.inner_text("#progress") == "2 of 3 done"
    page.keyboard.type("0")
    page.keyboard.press("Tab")
    page.keyboard.type("#1 See #1.")
    assert saved(page, "first.csv") == "grades-marks-1-of-2.csv"

    other = opened(second)
    for key in ["Shift+Tab", "Shift+Tab", "ArrowDown", "ArrowDown", "Enter"]:
        other.keyboard.press(key)
    assert other.input_value("#share") == "2/2"
    other.keyboard.type("2\n2\n2\n")
    saved(other, "second.csv")
    room.finish("--marks", "first.csv", "second.csv")
    assert sorted(room.column("q4")) == ["0", "1", "1.5", "2", "2", "2"]
    assert sorted(filter(None, room.column("comments"))) == [
        'q4: =Say "how many", please.',
        'q4: =Say "how many", please. See #1.',
    ]

    # A late file leaves the shares as they were, and a marker's next file corrects their last.
    room.grade({"late.ipynb": notebook("student6")}, "--add")
    page.reload()
    assert page.inner_text("#progress") == "3 of 4 done"
    page.keyboard.type("1")
    page.keyboard.press("Shift+Enter")
    page.keyboard.type("0.5")
    saved(page, "first (1).csv")
    assert "0 for q4 is now 0.5" in room.finish("--marks", "first (1).csv")
    assert set(room.column("status")) == {"ok"}


def test_flagged_files_are_decided_on_the_page_and_every_page_fits_a_phone(room, browser):  # noqa: F811
    Path("roster.txt").write_text("Student ID\nA\nB\nC\nD\nE")
    files = {
        "a_1_1_quiz1.ipynb": notebook("a", **BROKEN, q4=f"q4_answer = {HOSTILE!r}"),
        "b1.ipynb": notebook("b", **UNWRITTEN),
        "b2.ipynb": notebook("b", **UNWRITTEN, **SLIP),
        f"who{'o' * 80}.ipynb": notebook("practice", **UNWRITTEN),
        "d_LATE_4_4_quiz1.ipynb": notebook("d", **UNWRITTEN),
    }
    room.grade(files, "--roster", "roster.txt", "--due", "2027-01-08")
    context = browser.new_context(viewport=PROJECTOR)
    page = opened(context)
    assert HOSTILE in page.inner_text("blockquote >> nth=-1")
    assert BROKEN["q3"] in page.inner_text("section >> nth=1")

    def type_in(file, question, keys):
        line = f'[data-file^="{file}"] [data-question="{question}"] :is(input, select)'
        page.locator(line).first.focus()
        page.keyboard.type(keys)

    type_in("a_", "q4", "1\n")
    type_in("a_", "q3", "2\na\n")
    type_in("b2", "accept", "a\n")
    type_in("d_", "penalty", "1\na\n")
    type_in("who", "accept", "a\n")
    assert "give its student's ID" in page.inner_text("#message")
    page.keyboard.type("c\n")
    assert page.inner_text("#progress") == "6 of 6 done"
    saved(page, "marks.csv")
    room.finish("--marks", "marks.csv", "--answers")
    assert room.column("total") == ["9", "8", "9", "8", ""]

    for name in ["grades-marking.html", "grades-report.html", "grades-feedback/quiz1-a.html"]:
        page = opened(context, name)
        page.set_viewport_size(PHONE)
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], name
        found = Axe().run(page).response["violations"]
        assert [each["id"] for each in found] == [], name
