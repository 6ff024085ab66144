"""JupyterLab as `course lab` sets it up, for a user with no settings of their own."""

import sys
from contextlib import contextmanager

import nbformat
import pytest

from tests.browser import driver
from tests.browser.driver import TOKEN, chromium, free_port, serving


@pytest.fixture
def course_lab(tmp_path, monkeypatch):
    monkeypatch.setattr(driver, "SETTINGS", {})
    monkeypatch.setenv("PATH", "/usr/bin:/bin")  # as with `make lab`, nothing is activated
    monkeypatch.setenv("HOME", str(tmp_path))

    @contextmanager
    def start(page, path):
        port = free_port()
        command = [
            sys.executable,
            "-m",
            "course_lib.tools.cli",
            "lab",
            "--no-browser",
            f"--port={port}",
        ]
        with serving(command, port, tmp_path):
            page.goto(f"http://localhost:{port}/lab{path}?token={TOKEN}")
            page.locator("#jp-main-dock-panel").wait_for()
            page.locator("#jupyterlab-splash").wait_for(state="detached")
            yield

    return start


def choose(page, menu, entry):
    page.locator(".lm-MenuBar-itemLabel").get_by_text(menu, exact=True).click()
    page.locator(".lm-Menu-itemLabel").get_by_text(entry, exact=True).click()


def test_no_prompt_about_news_and_the_terminal_knows_the_commands(course_lab, tmp_path):
    with chromium() as page, course_lab(page, ""):
        page.locator(".jp-LauncherCard", has_text="Terminal").click()
        page.locator(".xterm-screen").click()
        page.wait_for_timeout(2000)  # the terminal drops keys until it is connected
        page.keyboard.type("course --help > said && pytest --version >> said 2>&1; touch done\n")
        page.locator(".jp-DirListing-itemText").get_by_text("done", exact=True).wait_for()
        assert "Jupyter news" not in page.locator("body").inner_text()
    said = (tmp_path / "my-course" / "said").read_text()
    assert "usage: course" in said and "pytest " in said


def test_a_saved_panel_reopens_as_its_still(course_lab, tmp_path):
    source = "import course_lib as cl\ncl.explore.binary([1, 0], [1, 1])"
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    (tmp_path / "my-course").mkdir()
    nbformat.write(notebook, tmp_path / "my-course" / "mine.ipynb")
    with chromium() as page:
        with course_lab(page, "/tree/mine.ipynb"):
            page.get_by_text("| Idle").wait_for()
            choose(page, "Run", "Run All Cells")
            page.locator(".cl-panel .change").wait_for()
            with page.expect_response(
                lambda reply: reply.request.method == "PUT" and "contents/mine" in reply.url
            ):
                choose(page, "File", "Save Notebook")
            assert page.locator(".cl-panel").is_visible()  # saving leaves the live one alone
        with course_lab(page, "/tree/mine.ipynb"):
            page.get_by_text("A still picture").wait_for()
            assert "model not found" not in page.locator("body").inner_text()
