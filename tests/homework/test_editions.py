"""Terms, sealing, and the question file that a handout carries."""

import json
import pickle
import re
import subprocess
import sys
from pathlib import Path

import pytest

import course_lib as cl
from course_lib import homework as api
from course_lib.homework import parcel
from course_lib.homework.assignment import from_source, homework_names, load_assignment
from course_lib.homework.draws import TRIAL_IDS
from course_lib.homework.marks import UNREADABLE
from course_lib.homework.sealed import form_of, seal
from course_lib.tools.authoring.handouts import Solution, handout
from course_lib.tools.cli.new import EXAMPLE
from course_lib.tools.notebook_files import NOTEBOOKS

IDS = [f"s{number}" for number in range(20)]
MANUAL = (Path(__file__).parents[2] / "docs" / "teachers.md").read_text("utf-8")
QUIZ = load_assignment("quiz1", EXAMPLE)


def numbers(assignment, question="q1"):
    return [assignment.questions[question].problem(student).data for student in IDS]


def code_of(solution, edition):
    cells = json.loads(handout(Solution.read(solution), edition))["cells"]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]


def asking(body):
    head = 'from course_lib.homework import *\nhomework = Assignment("quiz", "Quiz")\n'
    source = f'{head}@homework.question("q1", "One")\ndef one(draw):\n    {body}'
    return from_source(source, "questions/quiz.py")


@pytest.fixture(scope="module")
def sealed_quiz():
    return from_source(seal(QUIZ), "quiz1.py", sealed=True)


def test_each_term_gives_everyone_new_numbers():
    none, spring, same, autumn = (
        numbers(load_assignment("hw1", term=term), "q2")
        for term in ["", "Spring 2027", " spring2027", "秋"]
    )
    assert spring == same
    assert all(a != b != c != a for a, b, c in zip(none, spring, autumn, strict=True))
    assert vars(cl.Homework("hw1", "s0", term="spring 2027").data("q2")) == spring[0]


def test_a_terms_numbers_and_a_sealed_handouts_never_change():
    assert numbers(QUIZ.edition("2027"))[0] == {"tp": 37, "fn": 12, "fp": 6, "tn": 130}
    assert numbers(QUIZ.edition("2027", sealed=True))[0] == {"tp": 38, "fn": 22, "fp": 8, "tn": 106}


def test_a_worker_gets_the_questions_as_they_were_loaded(tmp_path):
    (tmp_path / "questions").mkdir()
    (file := tmp_path / "questions" / "Quiz1.py").write_text(
        QUIZ.source, "utf-8-sig", newline="\r\n"
    )
    sent = pickle.dumps(load_assignment("QUIZ1", tmp_path, "2027"))
    file.write_text(QUIZ.source.replace("(30, 60)", "(1, 2)"))
    assert numbers(pickle.loads(sent)) == numbers(QUIZ.edition("2027"))
    assert load_assignment("quiz1", tmp_path, "2027").fingerprint != pickle.loads(sent).fingerprint


def test_one_homework_is_not_taken_for_another_whose_name_it_begins():
    assert not QUIZ.is_called("quiz1_retake")
    assert QUIZ.is_called(" QUIZ1")


def test_the_manual_names_the_whole_api_and_its_example_works():
    assert {*api.__all__} - set(re.findall(r"\w+", MANUAL)) == set()
    quiz = from_source(MANUAL.split("```python\n")[1].split("```")[0], "quiz1.py")
    problem = quiz.questions["q5"].problem("s1")
    tn, fp = problem.data["tn"], problem.data["fp"]
    assert problem.mark(tn / (tn + fp)).state == "right"
    assert problem.mark(fp / (tn + fp)).mistakes == ["false-alarm rate for specificity"]
    assert quiz.questions["q6"].variable == "q6_answer"
    assert numbers(quiz, "q6") != numbers(load_assignment("hw1"), "q3")


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return Worked(parts=[Score('x', 1 / 0)])", "line 5, q1: ZeroDivisionError"),
        ("return Worked(parts=[", "line 5: SyntaxError"),
        ("Worked(parts=[Score('x', 1)])", "line 3, q1: it must return a Worked"),
        ("return Worked(parts=[Choice('x', 'C', 'AB')])", "q1: the answer to 'x', 'C', is not one"),
        ("return Worked(parts=[Count('x', 2.5)])", "q1: the answer to 'x', 2.5, is not a whole"),
        ("return Worked(parts=[Count('x', 1), Count('X', 2)])", "each with a name of its own"),
        ("return Worked(parts=[Count('x', 1)], mistakes=[Mistake('m', '', y=2)])", "mistake 'm'"),
        ("return Worked(parts=[Count('x', 1, follows=lambda y: y)])", "'x' can follow only"),
        ("return Coded(right=abs, cases=[1, 2])", "line 5, q1: it needs `cases`, each a tuple"),
        ("return Written(shown=[Table('', 'AB', {'row': [1]})])", "line 5, q1: the table's row"),
        ("return Written(data={'x': draw.integer(9, 1)})", "line 5, q1: there is no whole number"),
        ("return Written(data={'f': lambda: 1})", "q1: to be sealed, its `data` may hold only"),
    ],
)
def test_a_teachers_mistake_is_named_with_its_line(body, message):
    with pytest.raises(cl.Refusal, match=f"^questions/quiz.py.*{re.escape(message)}"):
        seal(asking(body))


def test_sealed_data_keeps_its_types():
    quiz = asking(
        "import fractions, numpy; return Written(data={'a': numpy.arange(2000) / 7, 'b': "
        "{1: (fractions.Fraction(1, 3), numpy.float64(0.1))}}) if draw.student_id == 'practice' "
        "else Written()"
    )
    before, after = (
        each.questions["q1"].problem("practice").data
        for each in (quiz, from_source(seal(quiz), "quiz.py", sealed=True))
    )
    assert (before["a"] == after["a"]).all() and repr(before["b"]) == repr(after["b"])


def test_a_sealed_file_has_the_graders_numbers_and_no_answer():
    source = seal(QUIZ.edition("2027"))
    students, graders = from_source(source, "quiz1.py", "2027", True), QUIZ.edition("2027", True)
    for name in graders.questions:
        assert numbers(students, name) == numbers(graders, name)
    assert len({str(data) for data in numbers(students)}) > 15
    for student in TRIAL_IDS:
        specificity = QUIZ.edition("2027").questions["q1"].problem(student).parts[1].right
        assert f"{specificity:.3f}"[:4] not in source
    for giveaway in ["recall for", "too low", "def ", "cases", "Mistake", "faults"]:
        assert giveaway in QUIZ.source and giveaway not in source
    with pytest.raises(cl.Refusal, match="quiz1 is sealed"):
        from_source(source, "quiz1.py")
    assert set(re.findall(r"right=([^,]*)", source)) == {"None"}


@pytest.mark.parametrize(
    ("question", "answer", "state"),
    [
        ("q1", [1, 0.1, "miss"], "answered"),
        ("q1", [1, 0.1, "false alarm"], "answered"),
        ("q1", [1.5, 0.1, "miss"], "not yet"),
        ("q1", {"errors": 1}, "not yet"),
        ("q1", [..., ..., ...], "not attempted"),
        ("q2", lambda tp, fn, fp: 1 / 0, "answered"),
        ("q2", lambda tp, fn, fp: ..., "not attempted"),
        ("q2", lambda tp: 1, "not yet"),
        ("q2", 0.5, "not yet"),
        ("q3", [1, 2, 3, 4], "answered"),
        ("q3", [1, ..., 3, 4], "not yet"),
        ("q3", [0, 10, 0], "not yet"),
        ("q3", [0, 10, 0, 0.5], "not yet"),
        ("q3", "0 10 0 90", "not yet"),
        ("q1", [1, 93.7, "miss"], "not yet"),
        ("q1", [1, "93.7%", "miss"], "answered"),
    ],
)
def test_a_sealed_check_sees_only_the_form(sealed_quiz, question, answer, state):
    mark = sealed_quiz.questions[question].problem("s1").mark(answer)
    assert (mark.state, mark.earned) == (state, 0)


def test_a_sealed_check_says_that_a_function_which_only_prints_needs_a_return(sealed_quiz):
    def precision(tp, fn, fp):
        print(tp / (tp + fp))

    mark = sealed_quiz.questions["q2"].problem("s1").mark(precision)
    assert mark.state == "not yet" and "needs a `return`" in mark.remarks[0].text


@pytest.mark.parametrize("homework", homework_names())
def test_every_shipped_solution_has_the_right_form(homework, work_through):
    variables = work_through(homework, "s1")
    for question in load_assignment(homework).questions.values():
        form = form_of(question.problem("s1"))
        assert form.mark(variables[question.variable]).state == "answered"


@pytest.mark.parametrize("homework", homework_names())
def test_a_sealed_check_and_grading_agree_on_which_examples_have_the_wrong_form(
    homework, work_through
):
    def spoilt(value):
        if isinstance(value, dict):
            return [value | {key: each} for key in value for each in spoilt(value[key])]
        if not isinstance(value, list | tuple):
            return ["text", -1, 0.5, [1, 2]]
        inside = [[*value[:-1], each] for each in spoilt(value[-1])]
        return [value[:-1], [*value, value[0]], 3, *inside]

    variables = work_through(homework, "s1")
    for question in load_assignment(homework).questions.values():
        problem = question.problem("s1")
        for answer in (
            spoilt(variables[question.variable]) if isinstance(problem, api.Built) else []
        ):
            unreadable = [
                UNREADABLE in each.mark(answer).mistakes for each in (problem, form_of(problem))
            ]
            assert unreadable[0] == unreadable[1], (question.name, answer)


def test_a_shape_that_depends_on_the_answer_is_left_open():
    def faults(k, values):
        api.read_list(values, api.read_count(k))
        yield from ()

    form = form_of(api.Built(forms={"k": "", "values": ""}, faults=faults))
    assert form.mark({"k": 5, "values": [1] * 5}).state == "answered"
    assert form.mark({"k": 0.5, "values": [1]}).state == "not yet"


def test_a_sealed_notebook_is_unfinished_if_another_answer_replaced_the_checked_one(monkeypatch):
    monkeypatch.setattr(parcel, "carried", {})
    solution = Solution.read(EXAMPLE / "solutions/quiz1.ipynb")
    carry = code_of(solution.path, QUIZ.edition(sealed=True))[0]
    variables = {}
    exec(
        "\n".join(
            [carry, *solution.code_for(QUIZ.edition(sealed=True), '"s1"', solved=True).values()]
        ),
        variables,
    )
    exec("precision = 0.8\nhw.finish()", variables)  # grading takes the function that was checked
    with pytest.raises(AssertionError, match=r"q2 .`precision` has changed since its check"):
        exec("precision = lambda a, b, c: 0\nhw.finish()", variables)


SEARCH = """
import gc, sys
from course_lib.homework import Built, Coded, Mistake, Worked, WrongCode
from course_lib.homework.kinds.parts import Part
things = gc.get_objects()
assert not [x for x in things if type(x) in (Built, Coded, Mistake, Worked, WrongCode)]
assert {x.right for x in things if Part in type(x).__mro__} == {None}
functions = [x for x in things if type(x) is type(lambda: 0) and "hw1" in x.__code__.co_filename]
assert {function.__code__.co_names for function in functions} == {("student_id",)}  # look-ups
print(hw.check("q3", 0.5))
"""


@pytest.mark.parametrize("sealed", [False, True])
def test_a_handout_runs_alone_without_the_grading_tools_and_a_sealed_one_holds_no_answer(
    tmp_path, sealed
):
    solution = (
        NOTEBOOKS / "solutions/hw1_binary_metrics.ipynb"
        if sealed
        else EXAMPLE / "solutions/quiz1.ipynb"
    )
    edition = (load_assignment("hw1") if sealed else QUIZ).edition("2027", sealed)
    *cells, _ = code_of(solution, edition)
    absent = ["nbval", "pytest", "jupyterlab", "voila", "nbclient", "nbformat", "psutil"]
    script = [f"import sys; sys.modules.update(dict.fromkeys({absent}))", *cells, SEARCH * sealed]
    (tmp_path / "run.py").write_text("\n".join(script), "utf-8")
    printed = subprocess.check_output(
        [sys.executable, "-X", "utf8", "run.py"], cwd=tmp_path
    ).decode()
    assert printed.count(": not attempted") == len(edition.questions)
    assert ("q3: answered" in printed) == sealed


def test_a_student_who_skips_or_damages_the_first_cell_is_told(monkeypatch):
    for name, sealed in [("quiz1", False), ("hw1", True)]:
        with pytest.raises(cl.Refusal, match="Run the notebook's first cell"):
            cl.Homework(name, "s1", sealed=sealed)
    monkeypatch.setitem(parcel.carried, "quiz1", "eNpL")
    with pytest.raises(cl.Refusal, match="has been changed"):
        cl.Homework("quiz1", "s1")
