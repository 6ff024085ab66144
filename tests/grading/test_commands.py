"""`course check` and `course grade`, from end to end."""

import csv
import shutil
from pathlib import Path

import pytest

from course_lib.homework.assignment import homework_names, load_assignment
from course_lib.tools.cli import main
from course_lib.tools.grading.batch import grade
from course_lib.tools.grading.results import Limits
from course_lib.tools.grading.submissions import read_submissions

FROZEN = Path(__file__).parents[1] / "homework" / "frozen"


def rows_of(path):
    return list(csv.reader(path.read_text("utf-8-sig").splitlines()))


@pytest.mark.parametrize("homework", homework_names())
@pytest.mark.kernel
def test_solutions_get_full_marks_and_blanks_get_none(homework, tmp_path, solved, blank):
    solved("practice", homework).save(tmp_path / "a.ipynb")
    blank("practice", homework).save(tmp_path / "b.ipynb")
    results = grade(read_submissions(tmp_path), homework, Limits())
    available = sum(load_assignment(homework).marks_available().values())
    assert [(r.status, r.total) for r in results] == [("ok", available), ("ok", 0)]


@pytest.mark.kernel
def test_a_notebook_from_the_first_release_keeps_its_marks_and_its_gradebook(tmp_path, capsys):
    """Its answers are typed in, so this also fails if anyone's numbers change."""
    (folder := tmp_path / "in").mkdir()
    notebook = shutil.copy(FROZEN / "hw1_format_1.ipynb", folder)
    export = shutil.make_archive(str(tmp_path / "export"), "zip", folder)
    (roster := tmp_path / "roster.txt").write_text("S1234567\n007\n")
    options = ["--homework", "hw1", "--out", str(tmp_path / "grades.csv"), "--roster", str(roster)]
    assert main(["grade", export, *options]) == 0
    assert rows_of(tmp_path / "grades.csv") == rows_of(FROZEN / "grades.csv")
    assert "Excel would read some of these IDs as numbers" in capsys.readouterr().out
    assert "F1 as an arithmetic mean" in (tmp_path / "grades-report.html").read_text("utf-8")
    assert (tmp_path / "grades-feedback" / "hw1-s1234567.html").is_file()

    assert main(["check", str(notebook)]) == 1
    printed = capsys.readouterr().out
    assert "q2: not yet, 2 of 3" in printed and "Total: 18 of 19\nStatus: ok" in printed


@pytest.mark.kernel
def test_check_succeeds_on_full_marks(tmp_path, solved, capsys):
    assert main(["check", str(solved("s1", "hw5").save(tmp_path / "renamed.ipynb"))]) == 0
    assert "Total: 24 of 24" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("grade in --homework hw1 --out old.csv", "'old.csv' already exists"),
        ("grade . --homework hw9 --out new.csv", "no homework 'hw9'"),
        ("grade in --homework hw1 --out new.pdf", "must end in .csv or .xlsx"),
        ("grade in --homework hw1 --out new.csv --jobs 0", "--jobs must be"),
        ("grade . --homework hw1 --out new.csv --roster none.csv", "no file 'none.csv'"),
        ("grade in --homework hw1 --out new.csv", "no files in 'in'"),
        ("grade none --homework hw1 --out new.csv", "no folder or zip"),
        ("grade old.csv --homework hw1 --out new.csv", "neither a folder nor a whole zip"),
        ("grade . --homework hw1 --out new.csv --column Quiz", "go with --into"),
        ("grade . --homework hw1 --out new.csv --id-column ID", "goes with --roster"),
        ("grade . --homework hw1 --out new.csv --add", "no gradebook 'new.csv'"),
        ("finish none/new.csv", "no gradebook"),
        ("finish old.csv", "cannot be read as a gradebook"),
        ("check none.ipynb", "no notebook"),
        ("check old.csv", "not a notebook"),
    ],
)
def test_a_bad_command_says_why_and_writes_nothing(tmp_path, monkeypatch, capsys, command, message):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    Path("old.csv").write_text("earlier marks")
    assert main(command.split()) == 2
    assert message in capsys.readouterr().err
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in", "old.csv"]
    assert Path("old.csv").read_text() == "earlier marks"
