"""A teacher's own homework, from `course new` to the marks."""

import csv
import json
import pickle
import shutil
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest

import course_lib as cl
from course_lib.homework import parcel
from course_lib.homework.marks import Mark
from course_lib.homework.notebook_format import code_of, opening, read_notebook
from course_lib.tools.authoring import building, trial
from course_lib.tools.authoring.handouts import Solution
from course_lib.tools.cli import main
from course_lib.tools.editions import load_for_grading
from course_lib.tools.grading.batch import grade
from course_lib.tools.grading.journal import Work
from course_lib.tools.grading.results import Limits
from course_lib.tools.grading.submissions import read_file
from course_lib.tools.grading.wording import sections
from course_lib.tools.lab.copies import RECORD, hand_out, version
from tests.homework.copies import Copy, shipped

QUESTIONS, SOLUTION, HANDOUT = "questions/quiz1.py", "solutions/quiz1.ipynb", "homework/quiz1.ipynb"
RELEASED = Path(__file__).parent / "frozen" / "by_9522913"
IDS = [f"s{number}" for number in range(150)]


def run(*words):
    return main([*map(str, words)])


@pytest.fixture
def course(tmp_path):
    assert run("new", "quiz1", tmp_path / "course") == 0
    return tmp_path / "course"


@pytest.fixture
def released_course(tmp_path):
    return shutil.copytree(RELEASED / "course", tmp_path / "course")


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), "utf-8")


def code_in(path):
    return code_of(read_notebook(path.read_bytes())[0])


def built_as(path):
    return opening("\n".join(code_in(path)))[1:]


def build(course, *flags):
    assert run("build", course, *flags) == 0
    return code_in(course / HANDOUT)


def handed(course, code):
    """The questions with which grading marks a notebook that has this code."""
    issued = pickle.loads(pickle.dumps(load_for_grading("quiz1", course, "", [code])))
    edition = issued.edition_of(code)
    return pickle.loads(pickle.dumps(issued.as_handed(edition.name, edition.term, edition.sealed)))


def shown(code, student, question="q1"):
    """The numbers that a handout shows a student."""
    _, term, sealed = opening("\n".join(code))
    carried = parcel.carried_assignment("quiz1", parcel.packed_in(code), term, sealed)
    return SimpleNamespace(**carried.questions[question].problem(student).data)


def right_q1(d):
    return [d.fn + d.fp, d.tn / (d.tn + d.fp), "miss" if d.fn > d.fp else "false alarm"]


def earned(assignment, student, answer):
    question = assignment.questions["q1"]
    return question.mark(question.problem(student), answer).earned


def worked(course, student):
    """The present handout, with q1 typed in and the solution's cells for the rest."""
    copy = Copy(nbformat.read(course / HANDOUT, 4), student)
    answers = [c for c in code_of(Solution.read(course / SOLUTION).cells) if "# Solution" in c]
    answers[0] = f"q1_answer = {right_q1(shown(code_in(course / HANDOUT), student))}"
    for number, answer in enumerate(answers, 1):
        copy.insert_before(f'hw.check("q{number}"', answer)
    return copy


def graded(course, paths, term="", homework="quiz1"):
    submissions = [read_file(path, path.stem) for path in paths]
    issued = load_for_grading(homework, course, term, [s.cells.values() for s in submissions])
    return issued, {result.file: result for result in grade(submissions, issued, Limits(120))}


def marks(result):
    return {name: mark.earned for name, mark in result.marks.items()}


@pytest.mark.parametrize("name", ["quiz1", "hw1", "hw1_more", "../up", "1st", "a b"])
def test_new_replaces_nothing_and_refuses_a_poor_name(course, name):
    (course / QUESTIONS).unlink()
    (course / SOLUTION).write_text("mine")
    assert run("new", name, course) == 2
    assert [path.read_text() for path in course.parent.rglob("*.*")] == ["mine"]


def test_a_handout_is_sealed_at_first_and_only_a_flag_changes_it(course, capsys, no_trial):
    steps = [
        ([], ("", True)),
        (["--term", "Spring 2027"], ("spring2027", True)),
        ([], ("spring2027", True)),
        (["--open"], ("spring2027", False)),
        ([], ("spring2027", False)),
        (["--term", ""], ("", False)),
        (["--sealed", "--term", "x"], ("x", True)),
    ]
    for flags, expected in steps:
        build(course, *flags)
        assert built_as(course / HANDOUT) == expected
    assert "The one before was sealed, term spring2027" in capsys.readouterr().out
    (course / HANDOUT).unlink()
    assert run("build", course / SOLUTION) == 0
    assert built_as(course / HANDOUT) == ("x", True)
    assert len(list(course.glob("editions/*"))) == 5  # a build that changes nothing adds none
    text = (course / HANDOUT).read_text("utf-8").partition("# Quiz 1")[2]
    assert "Solution" not in text and "1. Run the folded cell" in text


def test_a_shipped_homework_keeps_its_term_in_a_teachers_folder(tmp_path, no_trial):
    assert run("build", "--homework", "hw2", "--term", "2027") == 2
    assert run("build", tmp_path, "--homework", "hw2", "--term", "2027") == 0
    assert run("build", tmp_path) == 0
    assert [built_as(path) for path in tmp_path.glob("homework/*")] == [("2027", False)]


@pytest.fixture
def trial_in_this_process(monkeypatch):
    shell = SimpleNamespace(user_ns={}, transform_cell=str, display_pub=SimpleNamespace())
    monkeypatch.setattr(trial, "get_ipython", lambda: shell)
    monkeypatch.setattr(cl.Homework, "_observer", None)
    monkeypatch.setattr(building, "run_notebook", lambda nb, *_, **__: exec(nb.cells[0].source, {}))


@pytest.mark.parametrize(
    ("file", "old", "new", "told"),
    [
        (QUESTIONS, "fn + fp)", "fn + fp + 0 // (fn - 9))", ["q1: ZeroDivisionError", "'trial"]),
        (QUESTIONS, "tn / (tn + fp))", "tn / (tn + fn))", ["q1: solutions/", "expects errors ="]),
        (QUESTIONS, "draw.integer(4, 19)", "__import__('random').random()", ["q4: one ID gets"]),
        (QUESTIONS, "!= people:", "!= people + 0 / (tp + fn):", ["q3: Zero", "[0, 0, 0, 0]"]),
        (SOLUTION, "data.fn + data.fp", "data.fm", ["quiz1.ipynb, cell 7, line 4: Attribute"]),
        (SOLUTION, "# Solution\\n", "# Mine\\n", ["would give away the answer to q1"]),
        (SOLUTION, 'hw.check(\\"q3', 'print(\\"q3', ["must set `q3_answer`, and then run"]),
        (SOLUTION, "**Solution.**", "**Solution format:**", ["Is it for the students?"]),
        (SOLUTION, "**Solution.**", "*Solution:*", ["cell 17, would go into the handout"]),
    ],
)
def test_build_names_a_mistake_and_writes_no_handout(
    course, capsys, trial_in_this_process, file, old, new, told
):
    edit(course / file, old, new)
    assert run("build", course) == 2
    message = capsys.readouterr().err
    assert all(words in message for words in told), message
    assert not (course / HANDOUT).exists() and not (course / "editions").exists()


@pytest.mark.parametrize("sealing", ["--sealed", "--open"])
def test_no_edit_costs_a_student_marks(course, no_trial, sealing):
    code, source = build(course, sealing, "--term", "t"), (course / QUESTIONS).read_text("utf-8")
    answers = {student: right_q1(shown(code, student)) for student in IDS}
    for old, new in [
        ("fn != fp)", "fn != fp and fp != 5)"),
        ("(100, 200)", "(300, 400)"),
        ("    tp, fn =", "    draw.integer(1, 2)\n    tp, fn ="),
        ('"errors", fn + fp', '"errors", fn'),
        ('"errors", fn + fp', '"wrong", fn + fp'),
        ('Count("errors", fn + fp),', 'Count("errors", fn + fp), Count("tp", tp),'),
        ('question("q1"', 'question("q9"'),
    ]:
        edit(course / QUESTIONS, old, new)
        assignment = handed(course, code)
        assert {earned(assignment, *each) for each in answers.items()} == {3}, new
        assert assignment.marks_available()["q1"] == 3
        (course / QUESTIONS).write_text(source, "utf-8")


def test_a_corrected_right_answer_is_applied_to_the_numbers_that_were_handed_out(course, no_trial):
    edit(course / QUESTIONS, "tn / (tn + fp))", "tn / (tn + fn))")
    faulty = build(course)
    edit(course / QUESTIONS, "tn / (tn + fn))", "tn / (tn + fp))")
    same_numbers = build(course)
    edit(course / QUESTIONS, "fn != fp)", "fn != fp and fp > 9)")
    edit(course / QUESTIONS, "(100, 200)", "(150, 250)")
    edit(course / QUESTIONS, '"Ill"', '"Ill in 2027"')
    first, second = handed(course, faulty), handed(course, same_numbers)
    for student in IDS:
        assert earned(first, student, right_q1(shown(faulty, student))) == 3
    d = shown(faulty, "s1")
    old_key = [d.fn + d.fp, d.tn / (d.tn + d.fn), right_q1(d)[2]]
    assert vars(d) == vars(shown(same_numbers, "s1"))
    assert (earned(first, "s1", old_key), earned(second, "s1", old_key)) == (3, 2)


def test_the_class_decides_the_term_among_those_that_were_built(course, no_trial):
    old, new = (build(course, "--open", "--term", term) for term in ["2026", "2027"])
    made_up = [cell.replace('"2027"', '"1999"') for cell in new]
    for notebooks, term in [([old, old, new], "2026"), ([old, new], "2027"), ([made_up], "2027")]:
        assert load_for_grading("quiz1", course, "", notebooks).term == term
    assert load_for_grading("quiz1", course, "2026", [new]).term == "2026"
    assert load_for_grading("hw1", None, "", [['cl.Homework("hw1", ID, term="X")']]).term == "x"


@pytest.mark.parametrize(
    ("notes", "elsewhere"),
    [
        ('f"Give a mark for saying zebra at {percent}."', ""),
        ("RUBRIC", 'RUBRIC = "A mark for zebra."\nRUBRIC += " Or zebras."'),
        ("rubric(percent)", 'WORD = "zebra"\ndef rubric(percent):\n    return f"{WORD} {percent}"'),
        ('ALL["q4"]', 'ALL = {"q4": "zebra"}'),
    ],
)
def test_marking_notes_go_into_no_handout(course, no_trial, notes, elsewhere):
    source = (course / QUESTIONS).read_text("utf-8").partition("    return Written(")[0]
    source += (
        f'    return Written(data={{"percent": percent}}, notes={notes})  # a zebra\n{elsewhere}'
    )
    (course / QUESTIONS).write_text(source, "utf-8")
    for sealing in ["--open", "--sealed"]:
        code = build(course, sealing)
        assert "zebra" not in parcel.unpack(parcel.packed_in(code)) + "".join(code)
        problem = handed(course, code).questions["q4"].problem("s1")
        assert "zebra" in problem.latest.notes and problem.data == vars(shown(code, "s1", "q4"))


@pytest.mark.parametrize("notes", ["Give a mark for the word zebra.", "Zebra: 1"])
def test_notes_that_cannot_be_taken_out_stop_an_open_handout(course, capsys, no_trial, notes):
    source = (course / QUESTIONS).read_text("utf-8").partition("    return Written(")[0]
    source += f"    lines = []\n    lines.append({notes!r})\n"
    (course / QUESTIONS).write_text(source + "    return Written(notes=lines[0])", "utf-8")
    assert run("build", course, "--open") == 2
    assert "marking notes cannot be taken out" in capsys.readouterr().err


def test_a_rebuild_of_a_released_folder_keeps_its_sealing_term_and_numbers(
    released_course, no_trial
):
    course, code = released_course, code_in(released_course / HANDOUT)
    build(course)
    assert built_as(course / HANDOUT) == ("2027-spring", True)
    edit(course / QUESTIONS, "(100, 200)", "(300, 400)")
    build(course)
    assignment = handed(course, code)
    assert {earned(assignment, student, right_q1(shown(code, student))) for student in IDS} == {3}


def test_an_open_handout_serves_as_its_edition_in_a_folder_that_kept_none(course, no_trial):
    code = build(course, "--open")
    shutil.rmtree(course / "editions")
    edit(course / QUESTIONS, "(100, 200)", "(300, 400)")
    assert earned(handed(course, code), "s1", right_q1(shown(code, "s1"))) == 3
    (course / QUESTIONS).chmod(0o600)
    build(course)
    assert built_as(course / HANDOUT) == ("", False)
    assert earned(handed(course, code), "s1", right_q1(shown(code, "s1"))) == 3
    modes = {path.stat().st_mode for path in course.glob("**/quiz1.py")}
    assert len(modes) == 1


def test_a_released_handout_that_was_worked_in_still_gives_its_term(released_course, no_trial):
    shutil.copy(RELEASED / "handed_in/sealed.ipynb", released_course / HANDOUT)
    assert run("build", released_course) == 2
    (released_course / HANDOUT).unlink()
    build(released_course)
    assert built_as(released_course / HANDOUT) == ("2027-spring", True)


def test_a_released_folders_record_of_its_copies_is_still_read(released_course):
    record = json.loads((released_course / RECORD).read_bytes())
    stale = released_course / "01_binary_metrics.ipynb"
    stale.write_text('{"cells": []}')
    record[stale.name] = record[stale.name] | version(stale.read_bytes())
    (released_course / RECORD).write_text(json.dumps(record))
    before = (released_course / HANDOUT).read_bytes()
    assert hand_out(released_course, solutions=False).updated == [stale.name]
    assert (released_course / HANDOUT).read_bytes() == before


@pytest.mark.parametrize("name", ["open", "term", "sealed"])
def test_a_released_handout_still_runs(name, monkeypatch, capsys):
    monkeypatch.setattr(parcel, "carried", {})
    *cells, finish = code_in(RELEASED / "handed_in" / f"{name}.ipynb")
    exec("\n".join(cells), {})
    expected = {"open": "q1: right", "term": "q1: not yet, 2 of 3", "sealed": "q1: answered"}
    assert expected[name] in capsys.readouterr().out


@pytest.mark.kernel
def test_released_handouts_get_the_marks_that_the_release_gave(released_course):
    tables = [path.read_text("utf-8-sig").splitlines() for path in RELEASED.glob("grades*.csv")]
    rows = [row for table in tables for row in csv.DictReader(table) if row["total"]]
    edit(released_course / QUESTIONS, "The test is tried", "In 2027, the test is tried")
    _, results = graded(released_course, RELEASED.glob("handed_in/*"))
    assert len(rows) == 3
    for row in rows:
        result = results[row["file"].removesuffix(".ipynb")]
        assert marks(result) == {name: int(row[name]) for name in ["q1", "q2", "q3"]}
        assert "such people are ill" in result.written["q4"]
    assert results["term"].notes == results["sealed"].notes == []
    assert results["open"].status.startswith("another term")

    edit(released_course / QUESTIONS, "(100, 200)", "(300, 400)")
    _, results = graded(released_course, [RELEASED / "handed_in/sealed.ipynb"])
    assert marks(results["sealed"]) == {"q2": 3, "q3": 3}
    assert results["sealed"].status == "numbers changed since the handout was built: q1"


@pytest.mark.kernel
def test_a_class_is_marked_on_the_editions_that_it_was_handed(course, tmp_path, no_trial):
    build(course, "--open", "--term", "2026")
    copies = {"old": worked(course, "s4")}
    build(course, "--term", "2027")
    copies["forged"] = worked(course, "s3").insert_before(
        'hw.check("q1"', "q1_answer = [999, 0, 1]"
    )
    source = (course / QUESTIONS).read_text("utf-8").replace('"errors", fn + fp', '"errors", 999')
    copies["forged"].cells[0].source = parcel.cell_for("quiz1", source)
    build(course, "--sealed")
    guesses = 'for c in ["miss", "false alarm"]:\n if hw.check("q1", [0, 0, c]).earned: 1 / 0'
    copies["sealed"] = (
        worked(course, "s2")
        .insert_before('hw.show("q2")', guesses)
        .insert_before('hw.show("q3")', "precision = 0.8")
        .delete("q4_answer = f")
    )
    copies["careless"] = worked(course, "s5").replace(", sealed=True", "").delete("q4_answer = f")
    place = copies["careless"].find('hw.check("q4"')
    copies["careless"].cells.insert(place, nbformat.v4.new_markdown_cell("Most are healthy."))
    edit(course / SOLUTION, "A patient has just tested positive.", "Next year's story.")
    edit(course / QUESTIONS, "read_counts(counts, 4)", "read_counts(counts, 4)[:2]")
    edit(course / QUESTIONS, "(100, 200)", "(300, 400)")
    paths = [copy.save(tmp_path / "in" / f"{name}.ipynb") for name, copy in copies.items()]
    issued, results = graded(course, paths)

    assert marks(results["sealed"]) == {"q1": 3, "q2": 3, "q3": 3, "q4": 0}
    assert (results["sealed"].notes, results["sealed"].written) == ([], {"q4": ""})
    assert results["sealed"].marks["q2"].answer.startswith("def precision(tp, fn, fp):\n    if")
    posed = results["sealed"].problem(issued, "q1")
    assert posed.data == vars(shown(code_in(course / HANDOUT), "s2"))
    assert results["careless"].notes == ["not sealed, though the handout is"]
    assert results["careless"].written["q4"].endswith("beside it:]\nMost are healthy.")
    assert "q4" not in results["careless"].marks
    assert "A patient has just tested positive." in sections(issued)["q4"].wording_html
    assert marks(results["forged"]) == {"q1": 0, "q2": 3, "q3": 3}
    assert marks(results["old"]) == {"q1": 3, "q2": 3, "q3": 3}
    assert results["old"].status.startswith("another term: the notebook has term 2026")


@pytest.mark.parametrize(("last_answer", "expected"), [("def f(): ...", 3), ("def g(): ...", 0)])
def test_a_sealed_answer_keeps_the_mark_of_its_check_unless_it_was_changed(last_answer, expected):
    checked, last = Mark(3, 3, [], answer="def f(): ..."), Mark(0, 3, [], answer=last_answer)
    assert Work("", True, {"q2": checked}, {"q2": last}).best("q2").earned == expected


@pytest.mark.kernel
def test_the_published_solution_is_marked_and_flagged(tmp_path, no_trial):
    assert run("build", tmp_path, "--homework", "hw1", "--sealed") == 0
    path = Copy(shipped("solutions", "hw1"), "s1").save(tmp_path / "mine.ipynb")
    result = graded(tmp_path, [path], homework="hw1")[1]["mine"]
    assert result.total == 19
    assert result.notes == [
        "not sealed, though the handout is",
        "the published solution was handed in: q1 q2 q3 q4 q5 q6 q7",
    ]


@pytest.mark.kernel
def test_a_student_needs_only_the_handout(course, tmp_path, capsys):
    build(course)
    notebook = worked(course, "s1").save(tmp_path / "home" / "mine.ipynb")
    shutil.rmtree(course)
    assert run("check", notebook) == 0
    assert "q1: answered" in capsys.readouterr().out
