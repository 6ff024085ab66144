"""CPU that `course grade` spends on a submission, against merely executing the notebook.

The baseline is nbclient, already imported, running the same notebooks in a new kernel each, just
before and just after. `course grade` is the whole command, from its start to its last page.
Both figures include every child process, which Windows does not report.
"""

import csv
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient

from benchmarks.report import against, header, row
from course_lib.tools.notebook_files import NOTEBOOKS

PLOT = "import matplotlib.pyplot as plt\nplt.plot([1, 2]);"
CLASSES = {"30": (30, ""), "300": (300, ""), "100, each with a plot": (100, PLOT)}
BASELINE_RUNS = 10
TARGET = 1.3


def cpu_seconds(work: Callable[..., None], *arguments: object) -> float:
    before = sum(os.times()[:4])
    work(*arguments)
    return sum(os.times()[:4]) - before


def write_class(folder: Path, size: int, extra_cell: str = "") -> list[Path]:
    solved = (NOTEBOOKS / "solutions" / "hw1_binary_metrics.ipynb").read_text(encoding="utf-8")
    notebook = nbformat.reads(solved, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(extra_cell))
    solved = nbformat.writes(notebook)
    folder.mkdir()
    paths = [folder / f"s{number}.ipynb" for number in range(size)]
    for path in paths:
        path.write_text(solved.replace("practice", path.stem), encoding="utf-8")
    return paths


def execute(paths: list[Path]) -> None:
    for path in paths:
        notebook = nbformat.read(path, as_version=4)
        NotebookClient(notebook, shutdown_kernel="immediate").execute()


def grade(folder: Path, size: int) -> None:
    out = folder.with_suffix(".csv")
    options = ["--homework", "hw1", "--out", str(out), "--jobs", "2"]
    command = [sys.executable, "-m", "course_lib.tools.cli", "grade", str(folder), *options]
    subprocess.run(command, check=True, capture_output=True)
    rows = csv.DictReader(out.read_text(encoding="utf-8-sig").splitlines())
    if sum(each["total"] == "19" and " in cell " not in each["status"] for each in rows) != size:
        raise RuntimeError("Some right notebooks did not get full marks.")


def main() -> None:
    header("Submissions", "Executing, CPU s each", "`course grade`, CPU s each", "Ratio")
    with TemporaryDirectory() as scratch:
        for name, (size, extra_cell) in CLASSES.items():
            folder = Path(scratch, f"class{size}")
            sample = write_class(folder, size, extra_cell)[:BASELINE_RUNS]
            execute(sample[:1])  # warms the caches
            before = cpu_seconds(execute, sample)
            grading = cpu_seconds(grade, folder, size) / size
            baseline = (before + cpu_seconds(execute, sample)) / (2 * len(sample))
            row(name, f"{baseline:.2f}", f"{grading:.2f}", against(grading / baseline, most=TARGET))
