"""Sealed homework: a question file that holds every student's numbers, and nothing to mark with.

`seal` writes such a file, which loads as any other does. Handouts keep its text, so every name
that it uses must go on working.
"""

import ast
import contextlib
import inspect
import itertools
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from types import CodeType
from typing import Any

from course_lib.homework.answers import (
    Placeholder,
    is_blank,
    quote,
    read_choice,
    read_count,
    read_list,
    read_number,
    read_parts,
    stray_keys,
)
from course_lib.homework.assignment import Assignment
from course_lib.homework.draws import PRACTICE_ID, TRIAL_IDS
from course_lib.homework.kinds import Built, Choice, Coded, Count, Problem, Score, Worked, Written
from course_lib.homework.kinds.parts import Part, read_answer
from course_lib.homework.kinds.problem import BLANK
from course_lib.homework.marks import ANSWERED, NOT_ATTEMPTED, NOT_YET, UNREADABLE, Mark, Remark
from course_lib.refusal import Refusal

_HEADER = """\
from decimal import Decimal
from fractions import Fraction
from math import inf, nan

import numpy as np
from numpy import array

from course_lib.homework import Assignment, Choice, Count, Score, Table, Written
from course_lib.homework.sealed import Form
"""
_WELL_FORMED = Remark(ANSWERED, "This has the right form. Whether it is right is not checked here.")
_UNCHANGED = Remark(NOT_ATTEMPTED, "The function is still as it was handed out.")
Shape = tuple[Any, ...]  # such as ("count",) or ("list", 2, [("number",), ("number",)]); () is any


@dataclass(kw_only=True)
class Form(Problem):
    """A problem that knows only what its answer should look like."""

    forms: dict[str, str]
    parts: Sequence[Part] = ()  # of a worked answer
    at_most_one: Sequence[str] = ()  # the parts that are scores from -1 to 1 for every student
    shapes: dict[str, Shape] = field(default_factory=dict)  # of an example's parts
    arguments: int | None = None  # of a function
    starter: str = ""  # the function's source, as the handout has it

    @property
    def asked(self) -> dict[str, str]:
        return self.forms

    def mark(self, answer: Any) -> Mark:
        if is_blank(answer) or _only_returns_dots(answer):
            return self.all_or_nothing(BLANK)
        if self.starter and _is_unchanged(answer, self.starter):
            return self.all_or_nothing(_UNCHANGED)
        try:
            remarks = self._flaws(answer)
        except Refusal as problem:
            remarks = [Remark(NOT_YET, str(problem), UNREADABLE)]
        state = NOT_YET if remarks else ANSWERED
        told = [Remark(state, each.text, each.mistake, each.about) for each in remarks]
        return Mark(0, self.out_of, told or [_WELL_FORMED])

    def _flaws(self, answer: Any) -> list[Remark]:
        if self.parts:
            given, remarks = read_answer(answer, self.parts)
            too_large = [name for name in self.at_most_one if abs(given.get(name, 0)) > 1.001]
            return [*dict.fromkeys(remarks.values()), *(_too_large(n, given[n]) for n in too_large)]
        if self.arguments is not None:
            _check_function(answer, self.arguments)
            return []
        for name, value in read_parts(answer, list(self.forms)).items():
            if _has_blanks(value):
                stray = stray_keys(answer, list(self.forms))
                raise Refusal(stray or f"`{name}` is not filled in yet.")
            _read_as(self.shapes.get(name, ()), value)
        return []


def _too_large(name: str, value: float) -> Remark:
    advice = f'If you mean a percentage, write it with its sign: "{quote(value)}%".'
    return Remark(NOT_YET, f"This score cannot be that large. {advice}", UNREADABLE, name)


def _read_as(shape: Shape, value: Any) -> None:
    """Raise the Refusal that the question's own checker would."""
    match shape:
        case ("number",):
            read_number(value)
        case ("count",):
            read_count(value)
        case ("choice", options):
            read_choice(value, options)
        case ("list", length, shapes):
            for each, item in zip(itertools.cycle(shapes), read_list(value, length), strict=False):
                _read_as(each, item)


def _is_unchanged(function: Any, starter: str) -> bool:
    module = compile(starter, "the handout", "exec")
    handed_out = [each for each in module.co_consts if isinstance(each, CodeType)][-1]
    return _instructions(getattr(function, "__code__", None)) == _instructions(handed_out)


def _instructions(code: Any) -> Any:
    """What a function does, apart from where it stands and what its comments say."""
    if not isinstance(code, CodeType):
        return code
    return code.co_code, code.co_names, [_instructions(each) for each in code.co_consts]


def _only_returns_dots(answer: Any) -> bool:
    code = getattr(answer, "__code__", None)
    return code is not None and ... in code.co_consts and not code.co_names


def _has_blanks(value: Any) -> bool:
    return is_blank(value) or (isinstance(value, list | tuple) and any(map(_has_blanks, value)))


def _check_function(answer: Any, arguments: int) -> None:
    try:
        inspect.signature(answer).bind(*range(arguments))
    except (TypeError, ValueError):
        raise Refusal(
            f"{quote(answer)} is not a function of {arguments} argument{'s' * (arguments != 1)}. "
            "Give the check the function's name, with no ()."
        ) from None
    if _has_no_return(answer):
        raise Refusal("Your function needs a `return`. Printing the result is not enough.")


def _has_no_return(function: Any) -> bool:
    """Read from its source, since a sealed handout has no inputs to call it with."""
    try:
        [definition] = ast.parse(inspect.getsource(function).strip()).body
    except (OSError, TypeError, SyntaxError, ValueError):
        return False
    returns = (node.value for node in ast.walk(definition) if isinstance(node, ast.Return))
    return isinstance(definition, ast.FunctionDef) and not any(returns)


def form_of(problem: Problem) -> Problem:
    """The problem without its answers."""
    if isinstance(problem, Form):
        return problem
    if isinstance(problem, Written):
        return Written(shown=problem.shown, data=problem.data, marks=problem.marks)
    return Form(
        shown=problem.shown,
        data=problem.data,
        marks=problem.out_of,
        forms=problem.asked,
        parts=[_emptied(part) for part in problem.parts] if isinstance(problem, Worked) else [],
        shapes=_shapes(problem) if isinstance(problem, Built) else {},
        arguments=len(problem.cases[0]) if isinstance(problem, Coded) else None,
    )


def has_right_form(problem: Problem, answer: Any) -> bool:
    """Could it be meant as the answer? It gives the same for a problem and for its sealed form."""
    form = form_of(problem)
    if isinstance(form, Form):
        form = replace(form, at_most_one=(), starter="")
    return form.mark(answer).state == ANSWERED


def _shapes(problem: Built) -> dict[str, Shape]:
    """How the checker reads each part. A shape that depends on the answer's values is left open."""
    one, other = (_shapes_read(problem, number) for number in (2, 3))
    return {name: shape for name, shape in one.items() if shape == other[name]}


def _shapes_read(problem: Built, number: int) -> dict[str, Shape]:
    parts = {name: Placeholder(number) for name in problem.forms}
    with contextlib.suppress(Exception):  # what it has read by then still holds
        list(problem.faults(**parts))
    return {name: _shape_of(part) for name, part in parts.items()}


def _shape_of(part: Placeholder) -> Shape:
    if part.expected[:1] != ("list",):
        return part.expected
    shapes = [_shape_of(item) for item in part.items]
    has_length = part.expected[1] is not None
    return *part.expected, shapes if has_length else shapes[:1]


def _emptied(part: Part) -> Part:
    if isinstance(part, Choice):
        return Choice(part.name, None, [str(option) for option in part.options])
    return Count(part.name, None) if isinstance(part, Count) else Score(part.name, None)


def seal(assignment: Assignment, starters: Mapping[str, str] | None = None) -> str:
    """The text of a question file with the same numbers, for one term, and no answers.

    `starters` has the source of each function that the handout defines, by its name.
    """
    import numpy as np

    start = f"homework = Assignment({assignment.name!r}, {assignment.title!r}, sealed=True)"
    # Two editions that differ only in a right answer must still differ here.
    lines = [f"# Made from {assignment.fingerprint}", _HEADER, start]
    for name, question in assignment.edition(assignment.term).questions.items():
        with question.blamed(), np.printoptions(threshold=sys.maxsize, floatmode="unique"):
            problems = {each: question.problem(each) for each in [PRACTICE_ID, *TRIAL_IDS]}
            extras = {
                "at_most_one": _at_most_one(list(problems.values())),
                "starter": (starters or {}).get(question.function, ""),
            }
            stored = [f"{each!r}: {_spelled(posed, extras)}" for each, posed in problems.items()]
        table = "{\n" + ",\n".join(stored) + "}"
        lines.append(
            f"homework.question({name!r}, {question.title!r}, hints={question.hints!r}, "
            f"function={question.function!r})(lambda draw, stored={table}: stored[draw.student_id])"
        )
    return "\n".join(lines)


def _at_most_one(problems: list[Problem]) -> list[str]:
    parts = [part for each in problems if isinstance(each, Worked) for part in each.parts]
    others = {part.name for part in parts if not isinstance(part, Score) or abs(part.right) > 1}
    return sorted({part.name for part in parts} - others)


@cache
def _header_names() -> dict[str, Any]:
    """The names that a sealed question file can use."""
    names: dict[str, Any] = {}
    exec(_HEADER, names)
    return names


def _spelled(problem: Problem, extras: dict[str, Any]) -> str:
    """Python that makes the problem's form again."""
    form = form_of(problem)
    fields = vars(form) | {"shown": form.shown_as_text} | (extras if isinstance(form, Form) else {})
    written = ", ".join(
        f"{name}={value!r}"
        for name, value in fields.items()
        if value or name in ("forms", "arguments")
    )
    try:
        exec(repr(form.data), dict(_header_names()))
    except Exception:
        raise Refusal(
            "to be sealed, its `data` may hold only numbers, text, lists, tuples, dictionaries "
            "and numpy arrays."
        ) from None
    return f"{type(form).__name__}({written})"
