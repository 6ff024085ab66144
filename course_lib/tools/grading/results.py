"""What grading asks of a worker, and what it gets back."""

from dataclasses import dataclass, field, replace
from typing import Any

from course_lib.homework.assignment import Assignment
from course_lib.homework.kinds import Problem
from course_lib.homework.marks import Mark
from course_lib.tools.confinement.methods import strongest_method
from course_lib.tools.confinement.policy import MAX_WRITTEN_BYTES
from course_lib.tools.editions import Issued
from course_lib.tools.grading.submissions import Submission

MAX_MEMORY_BYTES = 2_000_000_000


@dataclass(frozen=True)
class Limits:
    """What one notebook may use, and the method that confines it."""

    cell_seconds: float = 30
    cells_worth: float = 10  # the whole notebook's time, in units of one cell's
    memory_bytes: int = MAX_MEMORY_BYTES
    written_bytes: int = MAX_WRITTEN_BYTES
    confinement: str = field(default_factory=strongest_method)

    @property
    def total_seconds(self) -> float:
        return self.cells_worth * self.cell_seconds


@dataclass
class Result:
    """One row of the gradebook. A question that never ran has no entry in `marks`."""

    file: str
    student: str = ""
    marks: dict[str, Mark] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    written: dict[str, str] = field(default_factory=dict)  # answers that a person is to mark
    sealed: bool = False  # whether the student had a sealed handout's numbers
    term: str = ""
    edition: str = ""  # the name of the edition that it was marked with, if the folder has it

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> "Result":
        marks = {name: Mark.from_dict(mark) for name, mark in saved["marks"].items()}
        return replace(cls(**saved), marks=marks)

    @classmethod
    def unmarked(cls, submission: Submission, why: str) -> "Result":
        return cls(submission.file, submission.written_id, notes=[why])

    def problem(self, assignment: Assignment, question: str) -> Problem:
        """The problem that this row was marked on. Its `latest` has the teacher's corrections."""
        handed = Issued.of(assignment).as_handed(self.edition, self.term, self.sealed)
        asked = handed.questions.get(question) or assignment.questions[question]
        return asked.problem(self.student)

    @property
    def status(self) -> str:
        return "; ".join(self.notes) or "ok"

    @property
    def total(self) -> int | None:
        return sum(mark.earned for mark in self.marks.values()) if self.marks else None
