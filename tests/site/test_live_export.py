import subprocess
import sys
import time

import nbformat
import psutil
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from course_lib.tools.cli import main

pytestmark = pytest.mark.kernel
PANEL = "import course_lib as cl\ncl.Explorer(lambda x: {} * x, x=(0, 3))"


def write_lesson(folder, *sources):
    cells = [new_markdown_cell("# Mine"), *map(new_code_cell, sources)]
    nbformat.write(new_notebook(cells=cells), folder / "01_mine.ipynb")
    return ["export", str(folder / "site"), "--lessons", str(folder), "--live"]


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_recordings_go_when_no_page_plays_them_and_nothing_else_does(tmp_path, capsys):
    site = tmp_path / "site"
    command = write_lesson(tmp_path, PANEL.format(1), PANEL.format(2))
    lesson = (tmp_path / "01_mine.ipynb").read_bytes()
    assert main(command) == 0
    assert (tmp_path / "01_mine.ipynb").read_bytes() == lesson
    assert len(list(site.glob("recordings/*"))) == 2

    (site / "index.html").rename(site / "my_front_page.html")  # it plays the first panel
    (site / "recordings" / "lecture").mkdir()
    (site / "recordings" / "lecture" / "0.js").write_text("mine")
    assert main(write_lesson(tmp_path, PANEL.format(3))) == 0
    pages = "".join(path.read_text(encoding="utf-8") for path in site.glob("*.html"))
    played = [f"recordings/{path.name}" in pages for path in sorted(site.glob("recordings/*"))]
    assert played == [True, True, False]


def test_a_lesson_that_fails_is_named_and_nothing_is_written(tmp_path, capsys):
    assert main(write_lesson(tmp_path, "1 / 0")) == 2
    message = capsys.readouterr().err
    assert "01_mine.ipynb' failed" in message and "ZeroDivisionError" in message
    assert files(tmp_path / "site") == {}


def test_an_edited_page_is_refused_before_any_lesson_runs(tmp_path, capsys):
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "01_mine.html").write_text("mine")
    assert main(write_lesson(tmp_path, "open('ran', 'w')")) == 2
    assert "edited: 01_mine.html" in capsys.readouterr().err and not (tmp_path / "ran").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process without a signal")
def test_sigterm_ends_the_kernels_and_leaves_the_earlier_site(tmp_path, monkeypatch):
    monkeypatch.delenv("TQDM_DISABLE")
    assert main(write_lesson(tmp_path)) == 0
    before, running = files(tmp_path / "site"), tmp_path / "running"
    wait = "import time\nopen('running', 'w')\ntime.sleep(250)"
    command = write_lesson(tmp_path, wait)
    with subprocess.Popen(
        [sys.executable, "-m", "course_lib.tools.cli", *command],
        stderr=subprocess.PIPE,
    ) as export:
        while export.poll() is None and not running.exists():
            time.sleep(0.1)
        kernels = psutil.Process(export.pid).children()
        export.terminate()
        said = export.communicate(timeout=60)[1]
    assert b"Recording:" in said and b"Traceback" not in said
    assert export.returncode == 130 and files(tmp_path / "site") == before
    assert kernels and not any(kernel.is_running() for kernel in kernels)
