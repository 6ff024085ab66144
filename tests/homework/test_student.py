"""The `hw` object, as a student meets it."""

import random
import sys
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import course_lib as cl
from course_lib.homework.assignment import homework_names, load_assignment
from course_lib.homework.kinds import Count, Score, Worked

FOUR_SEVENTHS = Worked(parts=[Score("f1", Fraction(4, 7))], mistakes=[])


@pytest.fixture
def hw():
    return cl.Homework("hw1", "s1234567")


def test_the_public_names_are_few(hw):
    public = {name for name in dir(hw) if not name.startswith("_")}
    assert public == {"student_id", "show", "data", "check", "hint", "finish"}


@pytest.mark.parametrize(
    "spelling", ["S1234567", " s123 4567\t", "ｓ１２３４５６７", "s1234567\u200b"]
)
def test_case_and_stray_spaces_do_not_change_the_numbers(hw, spelling):
    assert cl.Homework("HW1", spelling).data("Q2") == hw.data("q2")


def test_an_id_may_be_a_number():
    assert cl.Homework("hw1", 1155012345).data("q2") == cl.Homework("hw1", "1155012345").data("q2")


@pytest.mark.parametrize("student_id", ["", "  ", ..., None, 1.5, "x" * 101])
def test_a_bad_id_is_refused(student_id):
    with pytest.raises(ValueError, match="student ID"):
        cl.Homework("hw1", student_id)


def test_unknown_names_list_the_known_ones(hw):
    with pytest.raises(ValueError, match="hw1, hw2"):
        cl.Homework("hw99", "me")
    with pytest.raises(ValueError, match="q1, q2"):
        hw.check("q99", 1)


@pytest.mark.parametrize(
    "answer",
    [0.571, 0.572, 4 / 7, "4/7", " 4 / 7 ", "57.1%", "57,1 %", "0,571", (0, 571), ".571"]
    + [np.float32(4 / 7), np.array([4 / 7]), pd.Series([4 / 7]), Fraction(4, 7), Decimal("0.571")],
)
def test_answers_are_taken_as_people_write_them(answer):
    assert FOUR_SEVENTHS.mark(answer).state == "right"


@pytest.mark.parametrize(
    ("answer", "mistakes"),
    [
        (0.57, ["too few decimals"]),
        (57.1, ["percentage without its sign"]),
        (0.574, []),
        (float("nan"), []),
        ("4/0", ["answer in the wrong form"]),
        (True, ["answer in the wrong form"]),
        ([0.571, 0.5], ["answer in the wrong form"]),
    ],
)
def test_near_misses_earn_nothing(answer, mistakes):
    mark = FOUR_SEVENTHS.mark(answer)
    assert (mark.state, mark.earned, mark.mistakes) == ("not yet", 0, mistakes)


@pytest.mark.parametrize("answer", [4970, 4970.0, "4,970", "4 970", (4, 970), np.int64(4970)])
def test_counts_are_taken_with_separators(answer):
    assert Worked(parts=[Count("fp", 4970)], mistakes=[]).mark(answer).state == "right"


def test_no_answer_however_odd_gives_a_traceback():
    odd = [0, -1, 1e308, 10**400, float("inf"), float("nan"), "", "A", "%", "<b>", None, ..., True]
    odd += [
        [],
        {},
        {1: 2},
        {3},
        b"1",
        1j,
        len,
        dict,
        str,
        np.eye(3),
        pd.NA,
        pd.DataFrame({"a": [1]}),
    ]
    odd += [[0] * 4, [[0] * 3] * 3, lambda *a: pd.NA, lambda *a: np.eye(2), lambda *a: {"a": 1}]
    choose = random.Random(0).choice
    for homework in homework_names():
        hw = cl.Homework(homework)
        for name in load_assignment(homework).questions:
            parts = hw._problem(name).asked
            for answer in odd + [{part: choose(odd) for part in parts} for _ in range(15)]:
                assert hw.check(name, answer).state != "right", (homework, name, answer)


def test_a_later_part_worked_rightly_from_a_slip_is_told_so(hw, capsys):
    (_, fp), (_, tp) = hw.data("q2").table
    precision, recall = tp / (tp + fp), 0.123
    f1 = 2 * precision * recall / (precision + recall)
    mark = hw.check("q2", {"Precision": precision, "recall": recall, "f1": f1})
    assert (mark.earned, mark.mistakes) == (1, [])
    assert "Your method is right. Mend recall" in capsys.readouterr().out


def test_an_answer_to_the_practice_numbers_is_told_so(hw, work_through):
    mark = hw.check("q2", work_through("hw1", "practice")["q2_answer"])
    assert (mark.earned, mark.mistakes) == (0, ["worked on the practice numbers"])


def test_feedback_does_not_give_a_score_away():
    for homework in homework_names():
        for question in load_assignment(homework).questions.values():
            problem = question.problem("s1234567")
            for mistake in problem.mistakes if isinstance(problem, Worked) else []:
                rights = [f"{float(p.right):.3f}" for p in problem.parts if isinstance(p, Score)]
                assert not any(right in mistake.text for right in rights)


def endless(actual, predicted, positive):
    while True:
        pass


def no_edge_case(actual, predicted, positive):
    cleared = [a for a, p in zip(actual, predicted, strict=True) if p != positive]
    return sum(a != positive for a in cleared) / len(cleared)


@pytest.mark.parametrize(
    ("function", "mistake"),
    [
        (lambda *case: print(0.5), "forgotten return"),
        (endless, "endless loop"),
        (lambda: 1, "function raises an error"),
        (lambda *case: sys.exit(), "function raises an error"),
        (no_edge_case, "edge case: nothing is predicted negative"),
        (0.5, "answer in the wrong form"),
    ],
)
def test_a_broken_function_is_told_what_broke(hw, function, mistake):
    mark = hw.check("q4", function)
    assert (mark.earned, mark.mistakes) == (0, [mistake])


@pytest.mark.parametrize("loop", ["while True: pass", "while 1: continue", "while case: pass"])
def test_a_loop_on_one_line_is_stopped(hw, loop, monkeypatch):
    monkeypatch.setattr("course_lib.homework.kinds.coded.MAX_STEPS", 1000)
    variables = {}
    exec(f"def stuck(*case):\n    {loop}", variables)
    assert hw.check("q4", variables["stuck"]).mistakes == ["endless loop"]


def test_changing_the_data_or_the_inputs_changes_nothing(hw, work_through):
    hw.data("q1").actual.clear()
    hw.check("q4", lambda actual, predicted, positive: actual.clear())
    variables = work_through("hw1", "s1234567")
    assert hw.data("q1") == variables["hw"].data("q1")
    assert hw.check("q4", variables["negative_predictive_value"]).state == "right"


def test_hints_come_one_at_a_time(hw, capsys):
    shown = []
    for _ in range(3):
        hw.hint("q1")
        shown.append(capsys.readouterr().out.count("Hint "))
    assert shown == [1, 2, 2]


def test_finish_raises_until_every_question_is_right(hw, work_through, capsys):
    variables = work_through("hw1", "s1234567")
    hw.check("q1", ...)
    hw.check("q3", 0.001)
    with pytest.raises(
        AssertionError, match=r"q1 \(not attempted\), q2 \(not checked\), q3 \(not y"
    ):
        hw.finish()
    for name, question in load_assignment("hw1").questions.items():
        hw.check(name, variables[question.variable])
    hw.finish()
    assert "19 of 19 marks" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("answer", "text"),
    [
        ({"recall": 13 / 32, "k": np.int64(3), "f1": ...}, "{'recall': 0.4063, 'k': 3, 'f1': ...}"),
        (np.eye(2, dtype=int), "[[1, 0], [0, 1]]"),
        ("57.1%", "57.1%"),
        (endless, "def endless(actual, predicted, positive):\n    while True:\n        pass"),
    ],
)
def test_a_mark_keeps_the_answer_as_text(hw, answer, text):
    assert hw.check("q3", answer).answer == text


def test_an_id_stays_text_in_a_card():
    assert "&lt;script&gt;" in cl.Homework("hw1", "<script>")._repr_html_()
