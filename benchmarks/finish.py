"""CPU that `course finish` spends on a class of 300, against grading ten notebooks.

Ten students hand in the example quiz of `course new`. Their results are then copied under other
IDs, to make the class. Each figure is a whole command with its child processes, which Windows does
not report.
"""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.grading import cpu_seconds
from benchmarks.report import against, header, row
from course_lib.tools.grading.record import Record

CLASS_SIZE, GRADED = 300, 10
TARGET = 1


def course(folder: Path, words: str) -> None:
    command = [sys.executable, "-m", "course_lib.tools.cli", *words.split()]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)


def write_notebooks(folder: Path) -> None:
    course(folder, "new quiz1 mine")
    solution = (folder / "mine" / "solutions" / "quiz1.ipynb").read_text(encoding="utf-8")
    (folder / "in").mkdir()
    for n in range(GRADED):
        (folder / "in" / f"{n}.ipynb").write_text(solution.replace("practice", f"s{n}"), "utf-8")


def enlarge_class(folder: Path) -> None:
    """Also writes a Canvas export, and two markers' files with a mark and a comment for all."""
    record = Record.read(folder / "grades-record.json")
    graded, record.entries = record.entries, []
    export = ["Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7)", "Points Possible,,,,,11"]
    marks = [["student,question,mark,comment"] for _ in range(2)]
    for n in range(CLASS_SIZE):
        entry, file = graded[n % GRADED], f"student_{n}_{n}_quiz1.ipynb"
        result = replace(entry.result, file=file, student=f"s{n}")
        record.entries.append(replace(entry, file=file, result=result))
        export.append(f"Student {n},{n},s{n},login{n},Main,")
        marks[n % 2] += [f"s{n},q4,1.5,Say how many of 100 are ill.", f"s{n},accept"]
    (folder / "grades-record.json").write_bytes(record.to_bytes())
    for name, lines in {"export": export, "first": marks[0], "second": marks[1]}.items():
        (folder / f"{name}.csv").write_text("\n".join(lines), encoding="utf-8")


def main() -> None:
    header(f"Grading {GRADED}, CPU s", f"Finishing {CLASS_SIZE}, CPU s", "Ratio")
    grade = "grade in --homework quiz1 --course mine --out grades.csv"
    finish = "finish grades.csv --marks first.csv second.csv --into export.csv --column Quiz"
    with TemporaryDirectory() as scratch:
        write_notebooks(folder := Path(scratch))
        grading = cpu_seconds(course, folder, grade)
        enlarge_class(folder)
        finishing = cpu_seconds(course, folder, f"{finish} --answers")
        if (folder / "grades-import.csv").read_text("utf-8").count(",10.5\n") != CLASS_SIZE:
            raise RuntimeError("Some students did not get their total.")
    row(f"{grading:.1f}", f"{finishing:.1f}", against(finishing / grading, most=TARGET))
