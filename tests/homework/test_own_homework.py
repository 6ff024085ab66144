"""A teacher's own homework, from `course new` to the gradebook."""

import csv
import shutil
import subprocess
import sys

import nbformat
import pytest
from bs4 import BeautifulSoup

from course_lib.homework import parcel
from course_lib.homework.assignment import load_assignment
from course_lib.tools.authoring.handouts import Solution, edition_of, handout
from course_lib.tools.cli import main
from tests.homework.copies import Copy

pytestmark = pytest.mark.kernel
QUESTIONS, SOLUTION, HANDOUT = "questions/quiz1.py", "solutions/quiz1.ipynb", "homework/quiz1.ipynb"


def run(*words):
    return main([*map(str, words)])


@pytest.fixture
def course(tmp_path):
    assert run("new", "quiz1", tmp_path / "course") == 0
    return tmp_path / "course"


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), "utf-8")


def worked(course, student, term="2027", sealed=False):
    """The handout, with the solution's cells put back."""
    solution = Solution.read(course / SOLUTION)
    edition = load_assignment("quiz1", course).edition(term, sealed)
    copy = Copy(nbformat.reads(handout(solution, edition), 4), student)
    answers = [cell.source for cell in solution.cells if cell.source.startswith("# Solution")]
    for name, answer in zip(edition.questions, answers, strict=True):
        copy.insert_before(f'hw.check("{name}"', answer)
    return copy


def graded(course, copies):
    for name, copy in copies.items():
        copy.save(course / "in" / f"{name}.ipynb")
    flags = ["--homework", "quiz1", "--course", course, "--term", "2027", "--jobs", "2"]
    assert run("grade", course / "in", *flags, "--out", course / "g.csv") == 0
    rows = csv.DictReader((course / "g.csv").read_text("utf-8-sig").splitlines())
    return {row["file"].removesuffix(".ipynb"): row for row in rows}


def marks(row):
    return [row[column] for column in ["q1", "q2", "q3", "q4", "total"]]


@pytest.mark.parametrize("name", ["quiz1", "hw1", "hw1_more", "../up", "1st", "a b"])
def test_new_replaces_nothing_and_refuses_a_poor_name(course, name):
    (course / QUESTIONS).unlink()
    (course / SOLUTION).write_text("mine")
    assert run("new", name, course) == 2
    assert [path.read_text() for path in course.parent.rglob("*.*")] == ["mine"]


def test_build_makes_the_edition_that_is_asked_for(course, capsys):
    assert run("build", course, "--sealed", "--term", "Spring 2027") == 0
    assert edition_of(course / HANDOUT) == ("quiz1", "spring2027", True)
    assert b"Solution" not in (course / HANDOUT).read_bytes().partition(b"# Quiz 1")[2]
    assert run("build", course / SOLUTION) == 0
    assert edition_of(course / HANDOUT) == ("quiz1", "", False)
    assert "replaces was sealed, term spring2027" in capsys.readouterr().out


def test_a_shipped_homework_takes_a_term_but_only_in_a_teachers_folder(tmp_path):
    assert run("build", "--homework", "hw2", "--term", "2027") == 2
    assert run("build", tmp_path, "--homework", "hw2", "--term", "2027") == 0
    assert [edition_of(path) for path in tmp_path.glob("*/*")] == [("hw2", "2027", False)]


@pytest.mark.parametrize(
    ("file", "old", "new", "told"),
    [
        (QUESTIONS, "fn + fp)", "fn + fp + 0 // (fn - 9))", ["q1: ZeroDivisionError", "'trial"]),
        (QUESTIONS, "tn / (tn + fp)", "tn / (tn + fn)", ["q1: solutions/", "expects errors ="]),
        (QUESTIONS, "draw.integer(4, 19)", "__import__('os').getpid()", ["q4: one ID gets other"]),
        (
            QUESTIONS,
            "!= people:",
            "!= people + 0 / (tp + fn):",
            ["q3: Zero", "answers [0, 0, 0, 0]"],
        ),
        (SOLUTION, "data.fn + data.fp", "data.fm", ["quiz1.ipynb, cell 7, line 4: Attribute"]),
        (SOLUTION, "# Solution\\n", "# Mine\\n", ["would give away the answer to q1"]),
        (SOLUTION, 'hw.check(\\"q3', 'print(\\"q3', ["must set `q3_answer`, and then run"]),
    ],
)
def test_build_names_a_mistake_and_writes_no_handout(course, capsys, file, old, new, told):
    edit(course / file, old, new)
    assert run("build", course) == 2
    message = capsys.readouterr().err
    assert all(words in message for words in told), message
    assert not (course / HANDOUT).exists()


def test_a_class_is_graded_with_the_teachers_questions(course):
    forged = worked(course, "s3").insert_before('hw.check("q1"', "q1_answer = [999, 0.1, 1]")
    source = (course / QUESTIONS).read_text("utf-8").replace('"errors", fn + fp', '"errors", 999')
    forged.cells[0].source = parcel.cell_for("quiz1", source, {})
    guesses = 'for c in ["miss", "false alarm"]:\n if hw.check("q1", [0, 0, c]).earned: 1 / 0'
    rows = graded(
        course,
        {
            "open": worked(course, "s1").insert_before('hw.check("q4"', 'q4_answer = "<i>陳</i>"'),
            "sealed": worked(course, "s2", sealed=True).insert_before('hw.show("q2")', guesses),
            "forged": forged,
            "old": worked(course, "s4", term="2026"),
            "bare": worked(course, "s5").delete("carry(").delete("q4_answer = f"),
        },
    )
    for name in ["open", "sealed", "bare"]:
        assert marks(rows[name]) == ["3", "3", "3", "", "9"]
        assert rows[name]["status"] == "to mark by hand: q4"
    assert marks(rows["forged"]) == ["0", "3", "3", "", "6"]
    assert marks(rows["old"]) == [""] * 5
    assert "the notebook has term 2026, and this run has term 2027" in rows["old"]["status"]

    page = BeautifulSoup((course / "g-written.html").read_text("utf-8"), "html.parser")
    answers = {each.small.text: each.get_text() for each in page.select(".answer")}
    assert "<i>陳</i>" in answers["open.ipynb"] and "Not attempted" in answers["bare.ipynb"]
    percent = (
        load_assignment("quiz1", course)
        .edition("2027", True)
        .questions["q4"]
        .problem("s2")
        .data["percent"]
    )
    assert (
        f"is {percent}%" in answers["sealed.ipynb"]
        and f"about {percent} " in answers["sealed.ipynb"]
    )


def test_a_teachers_later_edit_costs_a_student_nothing(course):
    data = load_assignment("quiz1", course, "2027").questions["q1"].problem("s1")
    typed = f"q1_answer = {[part.right for part in data.parts]}"
    copy = worked(course, "s1").insert_before('hw.check("q1"', typed)
    edit(course / QUESTIONS, "(100, 200)", "(300, 400)")
    edit(course / QUESTIONS, "read_counts(counts, 4)", "read_counts(counts, 4)[:2]")
    row = graded(course, {"a": copy})["a"]
    assert marks(row) == ["", "3", "", "", "3"]
    assert "numbers changed since the handout was built: q1" in row["status"]
    assert "the checker failed, not the student (questions/quiz1.py, line" in row["status"]


@pytest.mark.parametrize("sealed", [False, True])
def test_a_student_needs_only_the_handout(course, tmp_path, capsys, sealed):
    notebook = worked(course, "s1", sealed=sealed).save(tmp_path / "home" / "mine.ipynb")
    shutil.rmtree(course)
    nbval = [sys.executable, "-m", "pytest", "--nbval-lax", "--nbval-current-env", notebook.name]
    subprocess.run(nbval, cwd=notebook.parent, check=True, capture_output=True)
    assert run("check", notebook) == 0
    printed = capsys.readouterr().out
    assert ("q1: answered" if sealed else "Total: 9 of 9, and 2 more") in printed
