"""CPU that `course finish` spends on a class of 300, against grading the same class.

The class hands in the example quiz of `course new`, each student under their own ID. Both figures
are whole commands, with every child process, which Windows does not report.
"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.grading import cpu_seconds
from benchmarks.report import against, header, row

CLASS_SIZE = 300
TARGET = 0.05


def course(folder: Path, *words: str) -> None:
    command = [sys.executable, "-m", "course_lib.tools.cli", *words]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)


def write_class(folder: Path, size: int) -> None:
    """The notebooks, a Canvas export, and two markers' files with a mark and a comment for each."""
    course(folder, "new", "quiz1", "mine")
    solution = (folder / "mine" / "solutions" / "quiz1.ipynb").read_text(encoding="utf-8")
    (folder / "in").mkdir()
    export = ["Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (7)", "Points Possible,,,,,11"]
    marks = [["student,question,mark,comment"] for _ in range(2)]
    for n in range(size):
        path = folder / "in" / f"student_{n}_{n}_quiz1.ipynb"
        path.write_text(solution.replace("practice", f"s{n}"), encoding="utf-8")
        export.append(f"Student {n},{n},s{n},login{n},Main,")
        marks[n % 2] += [f"s{n},q4,1.5,Say how many of 100 are ill.", f"s{n},accept"]
    for name, lines in {"export": export, "first": marks[0], "second": marks[1]}.items():
        (folder / f"{name}.csv").write_text("\n".join(lines), encoding="utf-8")


def main(size: int = CLASS_SIZE) -> None:
    header("Students", "`course grade`, CPU s", "`course finish`, CPU s", "Ratio")
    into = ["--into", "export.csv", "--column", "Quiz 1"]
    grade = ["grade", "in", "--homework", "quiz1", "--course", "mine", "--out", "grades.csv"]
    finish = ["finish", "grades.csv", "--marks", "first.csv", "second.csv", "--answers"]
    with TemporaryDirectory() as scratch:
        write_class(folder := Path(scratch), size)
        grading = cpu_seconds(course, folder, *grade, *into)
        finishing = cpu_seconds(course, folder, *finish, *into)
        if (folder / "grades-import.csv").read_text(encoding="utf-8").count(",10.5\n") != size:
            raise RuntimeError("Some students did not get their total.")
    row(size, f"{grading:.0f}", f"{finishing:.1f}", against(finishing / grading, most=TARGET))
