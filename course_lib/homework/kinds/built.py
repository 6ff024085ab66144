"""Problems that ask for a counterexample: any answer that meets the conditions is right."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from course_lib.homework.answers import is_blank, read_parts, stray_keys
from course_lib.homework.kinds.problem import BLANK, Problem
from course_lib.homework.marks import NOT_YET, RIGHT, UNREADABLE, Mark, Remark
from course_lib.refusal import Refusal

Faults = Iterator[tuple[str, str]]  # what a `faults` function returns


@dataclass(kw_only=True)
class Built(Problem):
    """A problem that asks for an example. It earns all its `marks`, or none.

    `forms` describes each part of the answer. `faults` takes the parts by name, reads them with
    the `read_` functions, and yields a name and a sentence for each condition that is not met.

    >>> from course_lib.homework import read_counts
    >>> def faults(counts):
    ...     tp, fn = read_counts(counts, 2)
    ...     if tp >= fn:
    ...         yield "recall too high", "The test must miss more people than it finds."
    >>> problem = Built(forms={"counts": "two whole numbers, [TP, FN]"}, faults=faults)
    >>> problem.mark([1, 9]).earned, problem.mark([9, 1]).mistakes
    (3, ['recall too high'])
    """

    forms: dict[str, str]
    faults: Callable[..., Faults]

    @property
    def asked(self) -> dict[str, str]:
        return self.forms

    def mark(self, answer: Any) -> Mark:
        if is_blank(answer):
            return self.all_or_nothing(BLANK)
        try:
            fault = self._first_fault(answer)
        except Refusal as problem:
            fault = UNREADABLE, str(problem)
        if fault is None:
            return self.all_or_nothing(Remark(RIGHT, "Your example meets every condition."))
        name, text = fault
        return self.all_or_nothing(Remark(NOT_YET, text, name))

    def _first_fault(self, answer: Any) -> tuple[str, str] | None:
        parts = read_parts(answer, list(self.forms))
        for name, value in parts.items():
            if value is ...:
                stray = stray_keys(answer, list(self.forms))
                raise Refusal(stray or f"`{name}` is not filled in yet.")
        return next(iter(self.faults(**parts) or ()), None)
