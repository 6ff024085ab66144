"""`Worked(working=)`, and how a working is typeset."""

import re

import pytest
from bs4 import BeautifulSoup

from course_lib.homework import Mistake, Refusal, Score, Table, Worked
from course_lib.homework.kinds.equation import Equation
from course_lib.homework.sealed import form_of
from course_lib.homework.working import working_html


def read_aloud(*steps):
    return re.sub(r"\s+", " ", BeautifulSoup(working_html(steps), "html.parser").text).strip()


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("TP / (TP + FP)", "(TP) / (TP + FP)"),
        ("1 − 2 / 3 + 4", "1 − (2) / (3) + 4"),
        ("(1 / 2 + 3 / 4) / 2", "((1) / (2) + (3) / (4)) / (2)"),
        ("(1 + 2)×(3 + 4) / 5", "((1 + 2)×(3 + 4)) / (5)"),
        ("2 × (1 / 4)²", "2 × ((1) / (4))²"),
        ("√(1 / 4)", "√(1) / (4)"),
        ("3/4 and a stray ) or ( / ", "3/4 and a stray ) or ( /"),
    ],
)
def test_a_fraction_takes_the_term_on_each_side_of_its_slash(written, read):
    assert read_aloud(Equation(written)) == read


def test_a_rounded_result_says_so_and_a_half_goes_up():
    assert read_aloud(Equation("a", 13 / 16), Equation("b", 0.25)) == "a ≈ 0.813 b = 0.25"
    assert read_aloud(Equation("c", float("nan"))) == "c = undefined"


def test_a_teachers_text_stays_text():
    tag = "<i>x</i>"
    steps = [
        tag,
        Equation(tag, f"{tag} / ({tag} + 1)", f"f({tag})"),
        Table(tag, [tag], {tag: [tag]}),
    ]
    assert "<i>" not in working_html(steps)
    assert read_aloud(*steps).count(tag) == 9


def test_the_working_is_in_no_check_and_no_sealed_form():
    problem = Worked(parts=[Score("recall", 0.75)], working=lambda: ["The secret."])
    assert problem.steps() == ["The secret."]
    assert "secret" not in repr([problem.mark(0.1), problem.mark(0.75), vars(form_of(problem))])


def test_a_working_of_another_form_is_refused():
    with pytest.raises(Refusal, match="list of sentences"):
        Worked(parts=[Score("recall", 0.75)], working=[0.75]).steps()


def test_a_slip_is_named_only_if_no_other_known_method_leads_to_the_same_value():
    problem = Worked(
        parts=[Score("across", 0.7), Score("up", 0.6)],
        mistakes=[Mistake("divided by all", "Divide by the bin.", up=0.3)],
        later_mistakes=[Mistake("the other bin", "Take the upper bin.", across=0.2, up=0.3)],
    )
    assert problem.mark({"across": 0.2, "up": 0.3}).mistakes == ["the other bin"]
    assert problem.mark({"across": 0.7, "up": 0.3}).mistakes == ["divided by all"]
    undecided = problem.mark({"up": 0.3})
    assert undecided.mistakes == []
    assert "divided by all; or the other bin" in undecided.remarks[1].text
