"""Problems that ask for a counterexample: any answer that meets the conditions is right."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from course_lib.homework.answers import is_blank, read_parts
from course_lib.homework.kinds.problem import BLANK, Problem
from course_lib.homework.marks import NOT_YET, RIGHT, UNREADABLE, Mark, Remark

Faults = Iterator[tuple[str, str]]


@dataclass(kw_only=True)
class Built(Problem):
    forms: dict[str, str]
    # Takes the parts by name; yields a name and a sentence for each condition that is not met.
    faults: Callable[..., Faults]

    @property
    def asked(self) -> dict[str, str]:
        return self.forms

    def mark(self, answer: Any) -> Mark:
        if is_blank(answer):
            return self.all_or_nothing(BLANK)
        try:
            fault = next(self.faults(**read_parts(answer, list(self.forms))), None)
        except ValueError as problem:
            fault = UNREADABLE, str(problem)
        if fault is None:
            return self.all_or_nothing(Remark(RIGHT, "Your example meets every condition."))
        name, text = fault
        return self.all_or_nothing(Remark(NOT_YET, text, name))
