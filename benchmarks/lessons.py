"""How long each notebook takes from top to bottom, with its kernel's start."""

from functools import partial
from pathlib import Path

from nbclient import NotebookClient

from benchmarks.report import header, medians, row
from course_lib.tools.notebook_files import course_notebooks, read_lesson


def run(path: Path) -> None:
    folder = {"metadata": {"path": str(path.parent)}}
    NotebookClient(read_lesson(path), resources=folder).execute()


def main() -> None:
    header("Notebook", "Seconds (target: under 20)", "Saved KB (under 600)")
    for path in course_notebooks():
        [seconds] = medians(partial(run, path), rounds=3)
        row(path.stem, f"{seconds:.1f}", f"{path.stat().st_size / 1000:.0f}")
