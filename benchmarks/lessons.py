"""How long each lesson takes from top to bottom, with its kernel's start.

With EARLIER set to another checkout, that one's lessons take turns with these, on its library.
"""

import os
from functools import partial
from pathlib import Path

from nbclient import NotebookClient

from benchmarks.report import against, header, medians, row
from course_lib.tools.notebook_files import lessons, read_lesson


def run(path: Path) -> None:
    library = {"PYTHONPATH": str(path.parents[1])}
    folder = {"metadata": {"path": str(path.parent)}}
    NotebookClient(read_lesson(path), resources=folder).execute(env=os.environ | library)


def main() -> None:
    header("Lesson", "Seconds (target: under 20)", "Saved KB (under 600)", "Against EARLIER")
    for path in lessons():
        earlier = Path(os.environ.get("EARLIER", os.devnull), "notebooks", path.name).absolute()
        paths = [path, earlier] if earlier.exists() else [path]
        seconds, *before = medians(*(partial(run, each) for each in paths), rounds=3)
        ratio = against(seconds / before[0], most=1.2) if before else ""
        row(path.stem, f"{seconds:.1f}", f"{path.stat().st_size / 1000:.0f}", ratio)
