"""How long each lesson takes from top to bottom, with its kernel's start."""

from nbclient import NotebookClient

from benchmarks.report import header, medians, row
from course_lib.notebook_files import lessons, read_lesson


def main() -> None:
    header("Lesson", "Seconds (target: under 20)", "Saved KB (under 600)")
    for path in lessons():
        [seconds] = medians(NotebookClient(read_lesson(path)).execute, rounds=1)
        row(path.stem, f"{seconds:.1f}", f"{path.stat().st_size / 1000:.0f}")
