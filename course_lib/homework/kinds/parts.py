"""The parts of a worked answer: how each is read, and when two values are the same."""

import inspect
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from numbers import Real
from typing import Any

from course_lib.homework.answers import (
    is_blank,
    one_of,
    read_choice,
    read_count,
    read_number,
    read_parts,
    stray_keys,
)
from course_lib.homework.kinds.problem import TOLERANCE
from course_lib.homework.marks import NOT_ATTEMPTED, NOT_YET, UNREADABLE, Remark
from course_lib.refusal import Refusal


@dataclass
class Part(ABC):
    """One thing that a Worked problem asks for: its name in the answer, and its right value."""

    name: str
    right: Any
    _: KW_ONLY
    # How this part comes from earlier ones, which the function's parameters name. It may return
    # a set, where several values would follow equally well.
    follows: Callable[..., Any] | None = None

    @property
    @abstractmethod
    def form(self) -> str: ...

    @abstractmethod
    def read(self, answer: object) -> Any: ...

    @abstractmethod
    def can_be(self, value: Any) -> bool:
        """Could a student's answer be read as this value?"""

    def same(self, one: Any, other: Any, within: float = TOLERANCE) -> bool:
        return one == other

    def explain_miss(self, value: Any) -> tuple[str, str]:
        """The text and the mistake's name for a wrong value that fits no known method."""
        return "This matches none of the usual slips. Go over your working, or take a hint.", ""

    @property
    def sources(self) -> list[str]:
        return list(inspect.signature(self.follows).parameters) if self.follows else []

    def follows_from(self, given: dict[str, Any]) -> bool:
        if not self.follows or not set(self.sources) <= set(given):
            return False
        try:
            worked = self.follows(*map(given.get, self.sources))
            values = worked if isinstance(worked, set) else [worked]
            return any(self.same(given[self.name], value) for value in values)
        except (ArithmeticError, LookupError, ValueError):  # the earlier answers lead nowhere
            return False


class Count(Part):
    """A part whose answer is a whole number, which must be exact: `Count(name, right)`.

    `follows` is a function of earlier parts, named by its parameters, that gives this one.

    >>> Count("fp", 4970).read("4,970")
    4970
    """

    form = "a whole number, exact"

    def read(self, answer: object) -> int:
        return read_count(answer)

    def can_be(self, value: Any) -> bool:
        return isinstance(value, Real) and not value < 0 and value % 1 == 0


class Score(Part):
    """A part whose answer is a number, right to within 0.001: `Score(name, right)`.

    `follows` is a function of earlier parts, named by its parameters, that gives this one. With
    it, the check can tell that this part was worked rightly from an earlier slip.

    >>> precision = Score("precision", 4 / 7, follows=lambda tp, fp: tp / (tp + fp))
    >>> precision.same(precision.read("57.1%"), precision.right)
    True
    """

    form = "a number to 3 decimals, a fraction or a percentage"

    def read(self, answer: object) -> float:
        return read_number(answer)

    def can_be(self, value: Any) -> bool:
        return isinstance(value, Real)

    def same(self, one: Any, other: Any, within: float = TOLERANCE) -> bool:
        return abs(one - other) <= within or (math.isnan(one) and math.isnan(other))

    def explain_miss(self, value: float) -> tuple[str, str]:
        if self.same(value / 100, self.right):
            text = 'This looks like a percentage. Divide by 100, or write it like "25%".'
            return text, "percentage without its sign"
        if math.isclose(value, round(value, 2)) and self.same(value, self.right, 0.00501):
            return "Close, but rounded too far. Keep 3 decimals.", "too few decimals"
        return super().explain_miss(value)


@dataclass
class Choice(Part):
    """A part whose answer is one of a few options: `Choice(name, right, options)`.

    >>> Choice("better", "Test A", ["Test A", "Test B"]).read("a")
    'Test A'
    """

    options: Sequence[Any]

    @property
    def form(self) -> str:
        return one_of(self.options)

    def read(self, answer: object) -> Any:
        return read_choice(answer, self.options)

    def can_be(self, value: Any) -> bool:
        return value in list(self.options)


def read_answer(answer: Any, parts: Sequence[Part]) -> tuple[dict[str, Any], dict[str, Remark]]:
    """The value of each part that can be read, and a remark on each of the others."""
    names = [part.name for part in parts]
    try:
        written = read_parts(answer, names)
    except Refusal as problem:
        return {}, dict.fromkeys(names, Remark(NOT_YET, str(problem), UNREADABLE))
    given, remarks = {}, {}
    for part in parts:
        try:
            if not is_blank(written[part.name]):
                given[part.name] = part.read(written[part.name])
            elif stray := stray_keys(answer, names):
                raise Refusal(stray)
            else:
                remarks[part.name] = Remark(NOT_ATTEMPTED, "Still to do.", about=part.name)
        except Refusal as problem:
            remarks[part.name] = Remark(NOT_YET, str(problem), UNREADABLE, part.name)
    return given, remarks
