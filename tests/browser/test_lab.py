"""JupyterLab as `course lab` sets it up, for a user with no settings of their own."""

import sys
import time

import nbformat
import pytest

from tests.browser import driver
from tests.browser.driver import TOKEN, chromium, free_port, serving, watch_for_outside_requests


@pytest.fixture(scope="module")
def course_lab(tmp_path_factory):
    """The page, the server's address and the student's folder. The tests share them."""
    home, port = tmp_path_factory.mktemp("home"), free_port()
    command = [sys.executable, "-m", "course_lib.tools.cli", "lab", "--no-browser"]
    with chromium() as page, pytest.MonkeyPatch.context() as patch:
        patch.setattr(driver, "SETTINGS", {})
        patch.setenv("PATH", "/usr/bin:/bin")  # as with `make lab`, nothing is activated
        patch.setenv("HOME", str(home))
        with serving([*command, f"--port={port}"], port, home):
            patch.undo()
            address = f"http://localhost:{port}"
            assert page.request.get(f"{address}/api/contents").status == 403, "It needs its token."
            outside = watch_for_outside_requests(page, port)
            page.goto(f"{address}/?token={TOKEN}")
            page.locator("#jp-main-dock-panel").wait_for()
            page.locator("#jupyterlab-splash").wait_for(state="detached")
            yield page, address, home / "my-course"
    assert outside == []


def choose(page, menu, *entries):
    page.locator(".lm-MenuBar-itemLabel").get_by_text(menu, exact=True).click()
    for entry in entries:
        page.locator(".lm-Menu-itemLabel").get_by_text(entry, exact=True).click()


def test_it_opens_at_the_first_lesson_with_no_prompt_about_news(course_lab):
    page, address, folder = course_lab
    page.get_by_role("heading", name="How good is this model?").first.wait_for()
    listed = page.request.get(f"{address}/api/contents?token={TOKEN}").json()["content"]
    assert {each["name"] for each in listed} == {each.name for each in folder.glob("[!.]*")}
    assert "Jupyter news" not in page.locator("body").inner_text()


def test_the_terminal_knows_the_commands(course_lab):
    page, _, folder = course_lab
    choose(page, "File", "New", "Terminal")
    page.locator(".xterm-screen").click()
    page.wait_for_timeout(2000)  # the terminal drops keys until it is connected
    page.keyboard.type("course --help > said && pytest --version >> said 2>&1; touch done\n")
    deadline = time.monotonic() + 120
    while not (folder / "done").exists() and time.monotonic() < deadline:
        page.wait_for_timeout(100)
    said = (folder / "said").read_text()
    assert "usage: course" in said and "pytest " in said


def test_a_saved_panel_reopens_as_its_still(course_lab):
    page, _, folder = course_lab
    source = "import course_lib as cl\ncl.explore.binary([1, 0], [1, 1])"
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, folder / "mine.ipynb")

    def open_path(name):
        choose(page, "File", "Open from Path…")
        page.locator(".jp-Dialog input").fill(name)
        page.keyboard.press("Enter")
        page.locator(".lm-TabBar-tab.jp-mod-current", has_text=name).wait_for()
        return page.get_by_role("tabpanel", name=name)

    shown = open_path("mine.ipynb")
    shown.get_by_text("Python 3 (ipykernel)").wait_for()
    page.locator("#jp-main-statusbar", has_text="mine.ipynb").get_by_text("| Idle").wait_for()
    choose(page, "Run", "Run All Cells")
    shown.locator(".cl-panel .change").wait_for()
    with page.expect_response(lambda reply: reply.request.method == "PUT" and "/mine" in reply.url):
        choose(page, "File", "Save Notebook")
    assert shown.locator(".cl-panel").is_visible()  # saving leaves the live one alone

    (folder / "later.ipynb").write_bytes((folder / "mine.ipynb").read_bytes())  # it has no kernel
    shown = open_path("later.ipynb")
    shown.get_by_text("A still picture").wait_for()
    assert "model not found" not in shown.inner_text()
