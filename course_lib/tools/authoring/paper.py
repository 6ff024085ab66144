"""A quiz in several versions and its key, as pages to print."""

import itertools
import math
import string
from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Any

from markupsafe import Markup

from course_lib.explore.kit.templating import render
from course_lib.homework.assignment import load_assignment
from course_lib.homework.kinds import Choice, Count, Problem, Worked, Written
from course_lib.homework.kinds.equation import figure
from course_lib.homework.kinds.parts import Part
from course_lib.homework.kinds.problem import MARGIN
from course_lib.homework.question import Question
from course_lib.homework.working import working_html
from course_lib.metrics.rounding import decimals
from course_lib.refusal import Refusal
from course_lib.tools.grading.wording import sections

VERSIONS = string.ascii_uppercase
MAX_QUESTIONS = 30
CANDIDATES = 150  # sets of numbers that are tried for each question


@dataclass(frozen=True)
class Blank:
    label: str
    right: str
    options: list[str]  # to be circled, if the part is a choice


@dataclass(frozen=True)
class WrongAnswer:
    name: str
    values: list[tuple[str, str]]  # each blank's label, and what the slip puts there


@dataclass(frozen=True)
class Item:
    """One question in one version."""

    source: str  # such as "hw1:q2"
    title: str
    wording: Markup  # from the solution notebook, if the problem has no task of its own
    problem: Problem
    blanks: list[Blank]
    working: Markup
    wrong_answers: list[WrongAnswer]


def versions_of(
    names: list[str], count: int, course: Path | None, term: str
) -> dict[str, list[Item]]:
    """Each version's questions, by its letter. `names` are such as "hw1:q2"."""
    if not 1 <= count <= len(VERSIONS):
        raise Refusal(f"--versions must be from 1 to {len(VERSIONS)}.")
    if len(names) > MAX_QUESTIONS:
        raise Refusal(f"A paper has at most {MAX_QUESTIONS} questions.")
    columns: dict[str, list[Item]] = {}
    for name in names:
        question, wording = _find(name, course, term)
        source = f"{question.homework}:{question.name}"
        if source in columns:
            raise Refusal(f"{source} is named twice.")
        problems = list(itertools.islice(_unlike_each_other(question), count))
        if len(problems) < count:
            raise Refusal(
                f"{source} gave only {len(problems)} different set{'s' * (len(problems) > 1)} of "
                f"answers in {CANDIDATES} tries, so it cannot have {count} versions. Ask for "
                "fewer, or leave it out."
            )
        with question.blamed():
            columns[source] = [_item(source, question, wording, each) for each in problems]
    return {VERSIONS[n]: [items[n] for items in columns.values()] for n in range(count)}


def page(title: str, versions: dict[str, list[Item]], *, is_key: bool) -> bytes:
    """The HTML of the quiz, or of its key. It needs no other file."""
    template = "tools/authoring/paper.html"
    return render(template, title=title, versions=versions, is_key=is_key).encode()


def _find(name: str, course: Path | None, term: str) -> tuple[Question, Markup]:
    homework, colon, wanted = name.partition(":")
    if not colon:
        raise Refusal(
            f"{name!r} names no question. Write the homework and the question, as in hw1:q2."
        )
    assignment = load_assignment(homework, course, term)
    question = assignment.find(wanted)
    by_hand = [name for name, each in assignment.questions.items() if _is_for_paper(each)]
    if question.name not in by_hand:
        raise Refusal(
            f"{name} needs a computer to check it. On paper, {assignment.name} has "
            f"{', '.join(by_hand) or 'no questions'}."
        )
    return question, Markup(sections(assignment)[question.name].wording_html)


def _is_for_paper(question: Question) -> bool:
    return isinstance(question.problem("paper#1"), Worked | Written)


def _unlike_each_other(question: Question) -> Iterator[Problem]:
    """Problems that never have the same answers, and share as few single ones as they can.

    Each depends only on those before it, so asking for more versions changes none of the first.
    """
    left = [question.problem(f"paper#{n}") for n in range(1, CANDIDATES + 1)]
    chosen: list[Problem] = []
    while left:
        chosen.append(best := min(left, key=lambda problem: _shared(problem, chosen)))
        yield best
        left = [problem for problem in left if not (problem is best or _is_alike(problem, best))]


def _same_parts(one: Problem, other: Problem) -> list[Part]:
    if not (isinstance(one, Worked) and isinstance(other, Worked)):
        return []
    pairs = zip(one.parts, other.parts, strict=False)
    return [a for a, b in pairs if type(a) is type(b) and a.same(a.right, b.right, MARGIN)]


def _is_alike(one: Problem, other: Problem) -> bool:
    return isinstance(one, Worked) and len(_same_parts(one, other)) == len(one.parts)


def _shared(problem: Problem, others: list[Problem]) -> tuple[int, int]:
    """How many of its numbers, and of its choices, a student could copy from the others."""
    if not isinstance(problem, Worked):
        return sum(problem.shown == other.shown for other in others), 0
    same = [part for other in others for part in _same_parts(problem, other)]
    choices = sum(isinstance(part, Choice) for part in same)
    return len(same) - choices, choices


def _item(source: str, question: Question, wording: Markup, problem: Problem) -> Item:
    if not isinstance(problem, Worked):
        return Item(source, question.title, wording, problem, [], Markup(), [])
    parts = {part.name: part for part in problem.parts}
    blanks = [
        Blank(problem.label(name), _written(part, part.right), _options(part))
        for name, part in parts.items()
    ]
    by_name: dict[str, dict[tuple[str, str], None]] = {}  # a slip may be listed once for each part
    for mistake in problem.known_mistakes():
        for name, value in mistake.values.items():
            by_name.setdefault(mistake.name, {})[
                problem.label(name), _written(parts[name], value)
            ] = None
    wrong_answers = [WrongAnswer(name, list(values)) for name, values in by_name.items()]
    wording = Markup("<p>{}</p>").format(problem.task) if problem.task else wording
    working = working_html(problem.steps())
    return Item(source, question.title, wording, problem, blanks, working, wrong_answers)


def _options(part: Part) -> list[str]:
    return [str(option) for option in part.options] if isinstance(part, Choice) else []


def _written(part: Part, value: Any) -> str:
    if isinstance(part, Choice) or not isinstance(value, Real):
        return str(value)
    if isinstance(part, Count) or math.isnan(value):
        return figure(value)
    return decimals(float(value)).replace("-", "−")
