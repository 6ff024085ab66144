"""Slips get their true names, and a teacher's parts are read as they were written."""

import numpy as np
import pytest

from course_lib.homework import (
    Assignment,
    Built,
    Choice,
    Coded,
    Count,
    Mistake,
    Score,
    Worked,
    Written,
    read_counts,
)
from course_lib.homework.answers import MAX_ANSWER_CHARACTERS
from course_lib.homework.assignment import load_assignment
from course_lib.homework.blame import QuestionError
from course_lib.homework.marks import CARRIED
from course_lib.homework.toolkit import counts_of


def marked(homework, name, changes, student="s1"):
    """The mark of a right answer with some of its parts changed."""
    question = load_assignment(homework).questions[name]
    problem = question.problem(student)
    return question.mark(problem, {part.name: part.right for part in problem.parts} | changes)


@pytest.mark.parametrize(
    ("homework", "question", "changes", "mistakes"),
    [
        ("hw4", "q1", {"glucose": 1.053}, ["the minimum not subtracted"]),
        ("hw4", "q1", {"age": 0.224}, ["divided by the maximum, not the range"]),
        ("hw4", "q1", {"glucose": 0.364}, ["divided by the maximum, not the range"]),
        ("hw4", "q1", {"distance": 0.643}, ["the smaller difference for the supremum"]),
        ("hw4", "q7", {"report": 0.81}, ["the best test score reported"]),
        (
            "hw4",
            "q7",
            {"k": 1, "report": 1.0},
            ["chosen on the training data", "the training score reported"],
        ),
        ("hw3", "q1", {"tn": 76}, ["TN as everything but TP"]),
        ("hw3", "q1", {"fn": 108}, ["TP counted again among the errors"]),
        ("hw3", "q3", {"pooled": 0.880}, ["TN taken from the diagonal alone"]),
        ("hw3", "q3", {"weighted": 0.196}, ["divided by the number of classes as well"]),
    ],
)
def test_a_common_slip_is_named(homework, question, changes, mistakes):
    mark = marked(homework, question, changes)
    assert (mark.mistakes, mark.earned) == (mistakes, mark.out_of - len(changes))


def cleared_with(negative):
    def function(actual, predicted, positive):
        cleared = [a for a, p in zip(actual, predicted, strict=True) if p == negative]
        return cleared.count(negative) / len(cleared) if cleared else float("nan")

    return function


@pytest.mark.parametrize(
    ("function", "mistake"),
    [
        (lambda *case: (c := counts_of(*case)).fn / (c.tn + c.fn), "the share that is wrong"),
        (lambda *case: counts_of(*case).tn / len(case[0]), "divided by all the samples"),
        (
            lambda a, p, _: counts_of(a, p, "M").other_class.precision,
            "the positive label written into the code",
        ),
        (cleared_with("B"), "the positive label written into the code"),
    ],
)
def test_a_common_slip_in_code_is_named(function, mistake):
    for student in ["s1", "s2", "s3"]:
        assert load_assignment("hw1").questions["q4"].problem(student).mark(function).mistakes == [
            mistake
        ]


def test_a_count_worked_rightly_from_a_slip_is_told_so():
    remarks = marked("hw5", "q2", {"tp": 114, "tn": 182, "rand": 0.680}).remarks
    assert [remark.mistake for remark in remarks[2:]] == [CARRIED, CARRIED]


def test_one_miscount_is_not_taken_for_the_practice_numbers():
    mark = marked("hw4", "q2", {"accuracy_1": 6 / 7, "accuracy_3": 4 / 7, "best_k": 1})
    assert [remark.state for remark in mark.remarks] == ["right", "not yet", "right"]
    assert mark.mistakes == []


def test_either_k_follows_from_equal_accuracies():
    for k in (1, 3):
        mark = marked("hw4", "q2", {"accuracy_1": 1, "accuracy_3": 1, "best_k": k}, "s31")
        assert mark.mistakes == ["a point as its own neighbour"]


def test_a_misspelt_key_costs_only_its_own_part():
    problem = load_assignment("hw1").questions["q2"].problem("s1")
    mark = problem.mark({"precison": 0.66, "recall": 0.873, "f1": 0.752})
    assert mark.earned == 2
    assert "There is no part 'precison'" in mark.remarks[0].text


def test_a_later_mistake_is_not_named_where_it_is_nearly_right():
    problem = Worked(parts=[Score("x", 0.357)], later_mistakes=[Mistake("slip", "", x=0.36)])
    assert problem.is_fair()
    assert problem.mark(0.36).mistakes == ["too few decimals"]


@pytest.mark.parametrize("answer", [{"TP": 3, "F1": 0.5}, {"tp": 3, " f1": "50%"}, [3, 0.5]])
def test_parts_may_be_named_in_capitals(answer):
    assert Worked(parts=[Count("TP", 3), Score("F1", 0.5)]).mark(answer).earned == 2


@pytest.mark.parametrize(
    ("options", "taken", "refused"),
    [
        (["test", "train"], ["test", " Test."], ["train", "t"]),
        (["test set", "training set"], ["Test Set"], ["set"]),
        (["Model A", "Model B"], ["Model A", "A", "model a"], ["B", "Model"]),
        (["Drug A", "Drug B"], ["a"], ["Drug B"]),
        ("AB", ["Test A", "(a)"], ["AB"]),
        (["K = 3", "K = 5"], [3, "k=3"], [5]),
        ([3, 5], [3, "3", np.int64(3), "K = 3"], [5]),
        (["T", "t"], ["T"], ["t"]),
        ([True, False], [True, "true"], [False]),
    ],
)
def test_a_choice_is_read_as_people_write_it(options, taken, refused):
    problem = Worked(parts=[Choice("c", options[0], options)])
    assert [problem.mark(each).earned for each in taken + refused] == [1] * len(taken) + [0] * len(
        refused
    )


@pytest.mark.parametrize(
    ("right", "wrong"),
    [("ill", "well"), (True, False), ({"a": 0.5}, {"b": 0.5}), (np.array([1, 2]), [2, 1])],
)
def test_a_function_may_return_more_than_numbers(right, wrong):
    problem = Coded(right=lambda x: right, cases=[(1,)], marks=5)
    assert [problem.mark(lambda x, value=value: value).earned for value in (right, wrong)] == [5, 0]


def test_only_a_refusal_is_put_down_to_the_student():
    def faults(values):
        tp, fn = read_counts(values, 3)
        yield from ()

    homework = Assignment("quiz", "Quiz")
    homework.question("q1", "Buggy")(lambda draw: Built(forms={"values": "three"}, faults=faults))
    question = homework.questions["q1"]
    assert question.mark(question.problem("s1"), [1, 2]).mistakes == ["answer in the wrong form"]
    line = faults.__code__.co_firstlineno + 1
    with pytest.raises(QuestionError, match=f"test_feedback.py, line {line}, q1: ValueError: too"):
        question.mark(question.problem("s1"), [1, 2, 3])


@pytest.mark.parametrize(
    ("answer", "state", "kept"),
    [
        ("\n...\n", "not attempted", ""),
        ("\n    One.\n    Two.\n", "answered", "One.\nTwo."),
        (["One.", "Two."], "answered", "One.\nTwo."),
        (0.5, "not yet", "0.5"),
        ("x" * 10**6, "not yet", "x" * MAX_ANSWER_CHARACTERS + " [The rest is in the notebook.]"),
    ],
    ids=["blank", "indented", "list", "number", "long"],
)
def test_a_written_answer_is_kept_and_earns_nothing_yet(answer, state, kept):
    mark = Written().mark(answer)
    assert (mark.state, mark.written, mark.earned) == (state, kept, 0)
