"""A saved notebook's outputs are what its code gives."""

import os
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from course_lib.tools.notebook_files import course_notebooks, lessons, read_lesson
from tests.lessons.running import comparable


def strict_nbval(*paths):
    options = ["--nbval", "--nbval-current-env", "-q", "-p", "no:cacheprovider", "--color=no"]
    options += ["--nbval-sanitize-with", str(Path(__file__).with_name("nbval.cfg"))]
    command = [sys.executable, "-m", "pytest", *options, *map(str, paths)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")


@pytest.mark.parametrize("path", course_notebooks(), ids=lambda path: path.stem)
def test_the_saved_outputs_are_what_the_code_gives(path, lesson):
    """nbval's comparison, made on the one run that the notebook's other tests share."""
    saved = [cell for cell in read_lesson(path).cells if cell.cell_type == "code"]
    for cell, run in zip(saved, lesson(path.stem).runs, strict=True):
        printed = "".join(output.get("text", "") for output in cell.outputs)
        shown = comparable(output.data for output in cell.outputs if "data" in output)
        assert (run.printed, run.warned) == (printed, []), f"Run course build.\n{cell.source}"
        assert run.forms == shown, f"Run course build.\n{cell.source}"


def test_nbval_notices_a_stale_number_in_a_panel(tmp_path):
    stale = nbformat.writes(read_lesson(lessons()[0])).replace("0.625", "0.652")
    (tmp_path / "stale.ipynb").write_text(stale, encoding="utf-8")
    assert "1 failed, 1 passed" in strict_nbval(tmp_path / "stale.ipynb").stdout


@pytest.mark.skipif(not os.environ.get("CI"), reason="It runs every notebook again. Set CI=true.")
def test_every_notebook_passes_strict_nbval():
    run = strict_nbval(*course_notebooks())
    assert run.returncode == 0, run.stdout[-6000:]
