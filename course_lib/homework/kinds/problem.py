"""A question with one student's numbers filled in."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from course_lib.homework.marks import NOT_ATTEMPTED, RIGHT, Mark, Remark

TOLERANCE = 0.001 + 1e-9  # three decimals, rounded either way
MARGIN = 0.005  # how far a wrong method must land from the right one to be told apart
BLANK = Remark(NOT_ATTEMPTED, "Replace each `...` with your answer.")


@dataclass(frozen=True)
class Table:
    corner: str
    columns: Sequence[object]
    rows: dict[str, Sequence[object]]


@dataclass(kw_only=True)
class Problem(ABC):
    shown: Sequence[str | Table] = ()
    data: dict[str, Any] = field(default_factory=dict)  # what is shown, for use in code

    @property
    def out_of(self) -> int:
        return 3

    @property
    @abstractmethod
    def asked(self) -> dict[str, str]:
        """The name of each thing to hand in, if it has one, and the form that it takes."""

    @abstractmethod
    def mark(self, answer: Any) -> Mark: ...

    def is_fair(self) -> bool:
        """Can each known wrong method be told from the right one, and from the others?"""
        return True

    def all_or_nothing(self, remark: Remark) -> Mark:
        return Mark(self.out_of if remark.state == RIGHT else 0, self.out_of, [remark])
