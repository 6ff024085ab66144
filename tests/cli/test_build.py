import os
import shutil
import signal
import subprocess
import sys
import time

import nbformat
import psutil
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from course_lib.explore.kit.panel import is_panel
from course_lib.tools.cli import main
from course_lib.tools.notebook_files import lessons


def write(path, *sources):
    notebook = new_notebook(cells=[new_code_cell(source) for source in sources])
    notebook.metadata.update(widgets={}, kernelspec={"name": "mine", "display_name": "Mine"})
    nbformat.write(notebook, path)
    return path


@pytest.mark.kernel
def test_an_edited_lesson_is_saved_clean_and_the_same_each_time(tmp_path, capsys):
    path = write(tmp_path / "11_mine.ipynb", "import course_lib as cl", "cl.explore.screening()")
    assert main(["build", str(tmp_path)]) == 0
    first = path.read_bytes()
    saved = nbformat.read(path, as_version=4)
    assert set(saved.cells[1].outputs[0].data) == {"text/html", "text/plain"}
    assert "0.161" in saved.cells[1].outputs[0].data["text/plain"]
    assert is_panel(saved.cells[1].outputs[0])
    assert "widgets" not in saved.metadata and saved.metadata.kernelspec.name == "python3"
    assert main(["build", str(path)]) == 0
    assert path.read_bytes() == first
    assert capsys.readouterr().out == "11_mine.ipynb: saved\n11_mine.ipynb: unchanged\n"


@pytest.mark.kernel
def test_a_lesson_that_fails_is_left_as_it_was(tmp_path, capsys):
    path = write(tmp_path / "11_mine.ipynb", "1 / 0")
    before = path.read_bytes()
    assert main(["build", str(path)]) == 2
    assert path.read_bytes() == before
    assert "ZeroDivisionError" in capsys.readouterr().err


def test_a_folder_without_lessons_is_refused(tmp_path, capsys):
    assert main(["build", str(tmp_path)]) == 2
    assert "no lessons" in capsys.readouterr().err


def test_an_unedited_copy_of_a_lesson_is_not_run_again(tmp_path, monkeypatch, capsys):
    monkeypatch.delattr("course_lib.tools.cli.build.rebuild")
    shutil.copy(lessons()[0], tmp_path)
    assert main(["build", str(tmp_path)]) == 0
    assert capsys.readouterr().out == f"{lessons()[0].name}: unchanged\n"


@pytest.mark.kernel
def test_the_slides_keep_their_metadata_and_stale_text_is_named(tmp_path, monkeypatch, capsys):
    """The lecturer has run and saved the edit, so only the course's copy has the old output."""
    marked = {"slideshow": {"slide_type": "slide"}, "tags": ["long-lecture"]}
    for folder, source, shown in [("course", "6 * 7", "42"), ("mine", "8 * 7", "56")]:
        output = new_output("execute_result", {"text/plain": shown})
        cells = [
            new_code_cell(source, outputs=[output], metadata=marked),
            new_markdown_cell("It is 42."),
        ]
        (tmp_path / folder).mkdir()
        nbformat.write(new_notebook(cells=cells), tmp_path / folder / "lecture.ipynb")
    monkeypatch.setattr("course_lib.tools.authoring.saving.NOTEBOOKS", tmp_path / "course")
    (path := tmp_path / "mine" / "lecture.ipynb").chmod(0o600)
    mode = path.stat().st_mode
    assert main(["build", str(path.parent)]) == 0
    saved = nbformat.read(path, as_version=4).cells[0]
    assert (saved.metadata, saved.execution_count, path.stat().st_mode) == (marked, 1, mode)
    assert 'cell 2, "It is 42.": 42' in capsys.readouterr().out


@pytest.mark.kernel
@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process there")
def test_ctrl_c_ends_it_quietly_and_leaves_no_kernel(tmp_path):
    path = write(tmp_path / "11_mine.ipynb", "open('reached', 'w'); import time; time.sleep(200)")
    before = path.read_bytes()
    command = [sys.executable, "-m", "course_lib.tools.cli", "build", str(path)]
    process = subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # even in the background
    )
    while not (tmp_path / "reached").exists():
        assert process.poll() is None
        time.sleep(0.1)
    kernels = psutil.Process(process.pid).children()
    process.send_signal(signal.SIGINT)
    assert (process.communicate(timeout=60)[1], process.returncode) == (b"", 130)
    assert kernels and not any(kernel.is_running() for kernel in kernels)
    assert path.read_bytes() == before


def test_a_name_that_the_terminal_cannot_show_is_no_error(tmp_path):
    command = [sys.executable, "-m", "course_lib.tools.cli", "new", "quiz1", str(tmp_path / "课程")]
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert b"??" in printed
