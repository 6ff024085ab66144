import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from course_lib.tools.notebook_files import NOTEBOOKS, lessons, read_lesson


def strict_nbval(path):
    options = ["--nbval", "--nbval-current-env", "-q", "-p", "no:cacheprovider", "--color=no"]
    options += ["--nbval-sanitize-with", str(Path(__file__).with_name("nbval.cfg"))]
    command = [sys.executable, "-m", "pytest", *options, str(path)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")


@pytest.mark.parametrize(
    "path", [*lessons(), NOTEBOOKS / "background.ipynb"], ids=lambda path: path.stem
)
def test_the_saved_outputs_are_what_the_code_gives(path):
    run = strict_nbval(path)
    assert run.returncode == 0, f"Run course build.\n{run.stdout[-6000:]}"


def test_a_stale_number_in_a_panel_is_noticed(tmp_path):
    stale = nbformat.writes(read_lesson(lessons()[0])).replace("0.625", "0.652")
    (tmp_path / "stale.ipynb").write_text(stale, encoding="utf-8")
    assert "1 failed, 1 passed" in strict_nbval(tmp_path / "stale.ipynb").stdout
