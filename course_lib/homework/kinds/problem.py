"""A question with one student's numbers filled in."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from course_lib.homework.answers import plain
from course_lib.homework.marks import NOT_ATTEMPTED, RIGHT, Mark, Remark
from course_lib.refusal import Refusal

TOLERANCE = 0.001 + 1e-9  # three decimals, rounded either way
MARGIN = 0.005  # how far a wrong method must land from the right one to be told apart
BLANK = Remark(NOT_ATTEMPTED, "Replace each `...` with your answer.")


@dataclass(frozen=True)
class Table:
    """A table of a problem's numbers: its top left heading, its columns, and its rows by label.

    >>> Table("", ["Test positive", "Test negative"], {"Ill": [45, 5]}).rows["Ill"]
    [45, 5]
    """

    corner: str
    columns: Sequence[object]
    rows: dict[str, Sequence[object]]

    def __post_init__(self) -> None:
        for label, cells in self.rows.items():
            if len(cells) != len(self.columns):
                raise Refusal(f"the table's row {label!r} needs {len(self.columns)} cells.")

    def as_text(self) -> "Table":
        rows = {str(label): [*map(str, cells)] for label, cells in self.rows.items()}
        return Table(str(self.corner), [*map(str, self.columns)], dict(rows))


@dataclass(kw_only=True)
class Problem(ABC):
    """What every kind of problem has.

    `shown` lists the sentences and Tables for `hw.show`, and `data` holds the same numbers by name
    for `hw.data`.
    """

    shown: Sequence[str | Table] = ()
    data: dict[str, Any] = field(default_factory=dict)
    marks: int = 3
    # In grading: these same numbers, as the teacher's file sets them after a later edit.
    corrected: "Problem | None" = field(default=None, init=False, repr=False)

    def __post_init__(self) -> None:
        self.shown = [self.shown] if isinstance(self.shown, str | Table) else list(self.shown)
        if not all(isinstance(item, str | Table) for item in self.shown):
            raise Refusal("`shown` is a list of sentences and Tables.")
        if not (isinstance(self.data, dict) and all(isinstance(key, str) for key in self.data)):
            raise Refusal('`data` is a dictionary of names and values, like {"tp": 12}.')
        if not (isinstance(self.marks, int) and self.marks > 0):
            raise Refusal("`marks` is a whole number above 0.")

    @property
    def latest(self) -> "Problem":
        """The problem with the teacher's latest right answers, working and notes."""
        return self.corrected or self

    def has_numbers_of(self, other: "Problem") -> bool:
        """Does it hold all of the other's data? Wording and right answers play no part."""
        return all(
            name in self.data and repr(plain(self.data[name])) == repr(plain(value))
            for name, value in other.data.items()
        )

    @property
    def shown_as_text(self) -> list[str | Table]:
        return [item.as_text() if isinstance(item, Table) else str(item) for item in self.shown]

    @property
    def out_of(self) -> int:
        return self.marks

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
