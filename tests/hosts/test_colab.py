"""Colab's versions of the libraries, under notebook 6. Colab's own page is not tried."""

import json
import re
import shutil
import sys
from pathlib import Path
from tempfile import mkdtemp

import nbformat
import pytest

from course_lib.tools.notebook_files import NOTEBOOKS
from tests.browser.driver import (
    TOKEN,
    chromium,
    controls,
    cut_off,
    free_port,
    operate,
    serving,
)
from tests.hosts import environments, trial
from tests.hosts.environments import ROOT, pip, run

EVERY_NOTEBOOK = sorted([*NOTEBOOKS.glob("*.ipynb"), *NOTEBOOKS.glob("[hs]*/*.ipynb")])
WIDGET = "application/vnd.jupyter.widget-view+json"
ADDRESS = "git+https://ADDRESS-OF-THE-COURSE"


def install_line(text):
    [line] = re.findall(r"^\s*(%pip install .*)$", text, re.MULTILINE)
    return line


LINE = install_line((ROOT / "docs" / "hosts.md").read_text(encoding="utf-8"))


def versions(prefix):
    return set(pip(prefix, "list", "--format=freeze").split())


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The environment, and its versions before a kernel ran the line and then showed a panel."""
    prefix = environments.colab()
    before = versions(prefix)
    cells = [LINE.replace(ADDRESS, str(ROOT)), *trial.CELLS[:2]]
    notebook = trial.write_notebook(tmp_path_factory.mktemp("install") / "first.ipynb", cells)
    execute = [prefix / "bin" / "python", "-m", "nbconvert", "--to=notebook", "--execute"]
    ran = nbformat.reads(run(*execute, "--stdout", notebook), as_version=4)
    assert WIDGET in ran.cells[-1].outputs[0].data
    return prefix, before


@pytest.fixture(scope="module")
def run_alone(installed, tmp_path_factory):
    """Opens a notebook with no file beside it, and runs it. Gives the page and the folder."""
    root, port = tmp_path_factory.mktemp("content"), free_port()
    command = [installed[0] / "bin" / "python", "-m", "notebook", "--no-browser", "--allow-root"]
    command += ["--ip=127.0.0.1", f"--port={port}"]
    with serving(command, port, root), chromium({"width": 1280, "height": 1000}) as page:
        page.on("dialog", lambda leaving: leaving.accept())

        def open_and_run(notebook):
            folder = Path(mkdtemp(dir=root))
            shutil.copy(notebook, folder)
            page.evaluate(
                "window.Jupyter && new Promise((r) => Jupyter.notebook.session.delete(r))"
            )
            path = f"{folder.name}/{notebook.name}"
            page.goto(f"http://127.0.0.1:{port}/notebooks/{path}?token={TOKEN}")
            page.wait_for_function("""() => window.Jupyter?.notebook?.kernel?.info_reply.status
                && Jupyter.notebook.kernel.widget_manager""")
            page.evaluate("Jupyter.notebook.execute_all_cells()")
            page.wait_for_function(
                """() => !Jupyter.notebook.kernel_busy
                    && Jupyter.notebook.get_cells().every((c) => c.input_prompt_number !== "*")""",
                timeout=600_000,
            )
            return page, folder

        yield open_and_run


def test_lesson_0_gives_the_documented_line():
    cells = nbformat.read(NOTEBOOKS / "00_start_here.ipynb", as_version=4).cells
    assert install_line("\n".join(cell.source for cell in cells)) == LINE


def test_the_line_adds_two_packages_and_changes_none(installed):
    prefix, before = installed
    after = versions(prefix)
    assert before <= after

    def names(packages):
        return {each.partition("==")[0].replace("_", "-").lower() for each in packages}

    assert names(after - before) == {"course-lib", "css-inline"}
    assert not names(after) & {"jupyterlab", "voila", "nbval"}


def test_a_panel_asks_colab_for_its_manager_of_other_peoples_widgets(installed, tmp_path):
    """`google.colab.output` is a stand-in here, with the names that anywidget reads from it."""
    script = f"""
import json, sys
from unittest.mock import Mock
colab = sys.modules["google.colab.output"] = Mock(_widgets=Mock(_installed_url="manager.js"))
{trial.CELLS[0]}
data, metadata = {trial.CELLS[1]}._repr_mimebundle_()
colab.enable_custom_widget_manager.assert_called_once()
print(json.dumps(metadata))"""
    metadata = json.loads(run(installed[0] / "bin" / "python", "-c", script, folder=tmp_path))
    assert metadata[WIDGET] == {"colab": {"custom_widget_manager": {"url": "manager.js"}}}


def test_a_line_left_in_a_homework_costs_no_marks_and_installs_nothing(tmp_path):
    solved = nbformat.read(NOTEBOOKS / "solutions" / "hw1_binary_metrics.ipynb", as_version=4)
    solved.cells.insert(0, nbformat.v4.new_code_cell(LINE.replace(ADDRESS, str(ROOT))))
    nbformat.write(solved, tmp_path / "handed_in.ipynb")
    before = pip(Path(sys.prefix), "freeze")
    report = run(Path(sys.executable).with_name("course"), "check", tmp_path / "handed_in.ipynb")
    assert re.search(r"Total: (\d+) of \1\b", report)
    assert pip(Path(sys.prefix), "freeze") == before


@pytest.mark.parametrize("path", EVERY_NOTEBOOK, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_notebook_runs_alone_with_clean_outputs_and_live_panels(run_alone, path):
    page, _ = run_alone(path)
    cells = page.evaluate("Jupyter.notebook.toJSON().cells.filter((cell) => cell.outputs)")
    assert all(cell["execution_count"] for cell in cells)
    outputs = [output for cell in cells for output in cell["outputs"]]
    # An error raised while a value is displayed fails no cell, and neither does a warning.
    faults = [each for each in outputs if "ename" in each or each.get("name") == "stderr"]
    expected = ["Unfinished"] if path.parent.name == "homework" else []
    assert [each.get("ename") for each in faults] == expected, faults

    shown = [each["data"] for each in outputs if "data" in each]
    stills = [forms for forms in shown if "still picture" in forms.get("text/html", "")]
    trial.expect(page.locator(".cl-panel")).to_have_count(len(stills))
    for number in range(len(stills)):
        panel = trial.in_view(page, number)
        panel.screenshot(path=trial.screenshot_path(f"colab_{path.stem}_{number}"))
        assert cut_off(panel) == []
        operate(panel, _first_control(panel))
    assert page.locator(".output_error").count() == len(expected)


def _first_control(panel):
    return next(each for each in controls(panel) if each.get_attribute("class") != "cl-button")


@pytest.fixture(scope="module")
def opened(run_alone, tmp_path_factory):
    page, folder = run_alone(trial.write_notebook(tmp_path_factory.mktemp("own") / "trial.ipynb"))
    trial.expect(page.locator(".cl-panel")).to_have_count(len(trial.PANELS))
    return page, folder


@pytest.mark.parametrize("gesture", trial.GESTURES)
def test_gesture(opened, gesture):
    gesture(*opened)
