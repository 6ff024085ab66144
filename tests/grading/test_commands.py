"""`course check` and `course grade`, from end to end."""

import csv
import shutil
from pathlib import Path

import pytest

from course_lib.homework.assignment import homework_names, load_assignment
from course_lib.tools.cli import main
from course_lib.tools.grading.wording import Section, sections

FROZEN = Path(__file__).parents[1] / "homework" / "frozen"


def rows_of(path):
    return list(csv.reader(path.read_text("utf-8-sig").splitlines()))


@pytest.mark.parametrize("homework", homework_names())
@pytest.mark.kernel
def test_a_solution_gets_full_marks_and_a_page_with_every_answer(homework, tmp_path, solved):
    solved("s1", homework).save(tmp_path / "in" / "a.ipynb")
    out, assignment = tmp_path / "g.csv", load_assignment(homework)
    assert main(["grade", str(tmp_path / "in"), "--homework", homework, "--out", str(out)]) == 0
    assert rows_of(out)[1][2:4] == ["ok", str(sum(assignment.marks_available().values()))]
    assert main(["finish", str(out), "--answers"]) == 0
    page = (tmp_path / "g-feedback" / f"{homework}-s1.html").read_text("utf-8")
    answers = page.count("<h3>The right answer") + page.count("<h3>Your teacher's solution")
    assert answers == page.count("<h3>Your answer") == len(assignment.questions)


@pytest.mark.parametrize("homework", homework_names())
def test_each_questions_wording_is_the_text_under_its_heading_in_the_handout(homework, blank):
    assignment, cells = load_assignment(homework), blank("s1", homework).cells
    for name, section in sections(assignment).items():
        heading = f"## {name}: {assignment.questions[name].title}"
        [text] = [cell.source for cell in cells if cell.source.startswith(heading)]
        assert heading + section.wording[0] == text


def test_wording_keeps_its_formulas_and_cannot_hold_a_script():
    text = r"$x^2$ <script>1</script> [a lesson](../01.ipynb) $\left($ $\text{<script>}$"
    html = Section([text]).wording_html
    assert "<msup>" in html and "a lesson" in html
    assert "<script" not in html and "href" not in html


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
