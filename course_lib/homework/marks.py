"""What checking an answer finds."""

from dataclasses import dataclass, replace
from typing import Any

NOT_ATTEMPTED, NOT_YET, RIGHT = "not attempted", "not yet", "right"
ANSWERED = "answered"  # in the right form, and to be marked later: a written or a sealed answer
DONE = (RIGHT, ANSWERED)
# Names for the slips that any question can have. The questions name their own.
UNREADABLE = "answer in the wrong form"
CARRIED = "worked rightly from an earlier slip"
ON_PRACTICE_NUMBERS = "worked on the practice numbers"
UNDEFINED_NAME = "a name that is not defined"
MISSING_PACKAGE = "a package that is not installed"


@dataclass(frozen=True)
class Remark:
    """One line of feedback. `mistake` is the name that the class report counts."""

    state: str
    text: str = ""
    mistake: str = ""
    about: str = ""


@dataclass(frozen=True)
class Mark:
    """What a check found: `earned` marks of `out_of`, a `state`, and the `mistakes` by name.

    >>> mark = Mark(1, 2, [Remark(RIGHT), Remark(NOT_YET, mistake="FP and FN swapped")])
    >>> mark.state, mark.mistakes
    ('not yet', ['FP and FN swapped'])
    """

    earned: int
    out_of: int
    remarks: list[Remark]
    written: str = ""  # the text of a written answer
    answer: str = ""  # what the student gave, as text

    @property
    def state(self) -> str:
        states = {remark.state for remark in self.remarks}
        return states.pop() if len(states) == 1 else NOT_YET

    @property
    def mistakes(self) -> list[str]:
        names = dict.fromkeys(remark.mistake for remark in self.remarks)
        return [name for name in names if name not in ("", CARRIED)]

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> "Mark":
        return replace(cls(**saved), remarks=[Remark(**remark) for remark in saved["remarks"]])

    def _ipython_display_(self) -> None:
        """`Homework.check` has shown the card already, wherever in the cell it stands."""
