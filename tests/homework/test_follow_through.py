"""In sealed homework, a part worked rightly from an earlier slip earns its mark."""

import pytest

from course_lib.homework import Choice, Count, Score, Worked
from course_lib.homework.assignment import homework_names, load_assignment
from course_lib.homework.follow_through import with_follow_through


def question_of(homework, name, sealed=True):
    question = load_assignment(homework).edition("", sealed).questions[name]
    return question, question.problem("s1")


def with_f1(precision, recall):
    return [precision, recall, 2 * precision * recall / (precision + recall or 1)]


@pytest.mark.parametrize(
    ("slip", "earned"),
    [
        (lambda p, r: with_f1(p, r - 0.1), 2),
        (lambda p, r: with_f1(p, 0.123), 2),
        (lambda p, r: with_f1(p + 0.03, r - 0.05), 1),
        (lambda p, r: [p, r - 0.1, 0.123], 1),
        (lambda p, r: with_f1(p, 0), 1),
        (lambda p, r: with_f1(p, p), 1),
        (lambda p, r: with_f1(0, 0), 0),
        (lambda p, r: with_f1(1, 1), 0),
        (lambda p, r: with_f1(0.45, 0.45), 0),
        (lambda p, r: with_f1(0.01, 0.03), 0),
    ],
)
def test_f1_earns_its_mark_after_a_slip_and_not_after_a_trivial_answer(slip, earned):
    question, problem = question_of("hw1", "q2")
    precision, recall, _ = (float(part.right) for part in problem.parts)
    mark = question.mark(problem, slip(precision, recall))
    assert mark.earned == earned == sum(remark.state == "right" for remark in mark.remarks)
    assert not any("Mend" in remark.text for remark in mark.remarks)


def test_an_open_homework_asks_for_the_slip_to_be_mended():
    question, problem = question_of("hw1", "q2", sealed=False)
    assert question.mark(problem, with_f1(float(problem.parts[0].right), 0.4)).earned == 1


def test_a_slip_is_carried_through_two_steps():
    question, problem = question_of("hw5", "q2")
    right = {part.name: part.right for part in problem.parts}
    tp, tn = right["tp"] + 3, right["tn"] + 3
    mark = question.mark(problem, right | {"tp": tp, "tn": tn, "rand": (tp + tn) / right["pairs"]})
    assert mark.earned == mark.out_of - 1


def test_counts_in_equal_steps_earn_no_follow_through():
    question, _ = question_of("hw5", "q1")
    for problem in map(question.problem, "abcdefgh"):
        answer = [1, 2, 3, 4, 5 / 10]
        assert question.mark(problem, answer).earned == problem.mark(answer).earned


def test_round_guesses_earn_no_follow_through():
    width = Score("width", 0.25, follows=lambda low, high: high - low)
    problem = Worked(parts=[Score("low", 0.123), Score("high", 0.373), width])
    for answer, earned in [([0.1, 0.3, 0.2], 0), ([0.135, 0.335, 0.2], 1)]:
        assert with_follow_through(problem, answer, problem.mark(answer)).earned == earned


def test_answers_to_the_practice_numbers_earn_no_follow_through():
    question, problem = question_of("hw1", "q2")
    answer = [part.right for part in question.problem("practice").parts]
    assert question.mark(problem, answer).earned == 0


@pytest.mark.parametrize("homework", homework_names())
@pytest.mark.parametrize("filler", [0, 1, 2])
def test_one_number_in_every_blank_earns_no_follow_through(homework, filler):
    for question in load_assignment(homework).edition("", True).questions.values():
        problem = question.problem("s1")
        if not isinstance(problem, Worked):
            continue
        answer = {}
        for part in problem.parts:
            if not part.follows and not isinstance(part, Choice):
                answer[part.name] = filler
            elif part.follows and set(part.sources) <= set(answer):
                try:
                    value = part.follows(*map(answer.get, part.sources))
                except (ArithmeticError, ValueError):
                    continue
                answer[part.name] = min(value) if isinstance(value, set) else value
        is_near = any(isinstance(p, Count) and p.right == filler for p in problem.parts)
        if not is_near:
            assert question.mark(problem, answer).earned == problem.mark(answer).earned, (
                question.name
            )
