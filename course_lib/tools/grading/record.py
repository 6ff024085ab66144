"""All that is known about a gradebook, saved beside it as JSON.

It holds the questions' text as well as the marks, so `course finish` runs no notebook and no
question file. A field whose name ends in `_html` was escaped when it was made.
"""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from course_lib.refusal import Refusal
from course_lib.tools.course_sites.roster import Roster, Student
from course_lib.tools.grading.results import Result

FORMAT = 1  # raise it only together with code that still reads every earlier format
# What a marks file may have in place of a question's name.
ACCEPT, IGNORE, PENALTY, COMMENT = "accept", "ignore", "penalty", "comment"
Cells = list[str | float | None]


@dataclass(frozen=True)
class QuestionText:
    """What every student's copy of a question has in common."""

    title: str
    out_of: float
    is_written: bool = False
    wording_html: str = ""
    notes: str = ""  # for the marker alone
    solution_html: str = ""


@dataclass(frozen=True)
class Answer:
    """One student's copy of a question."""

    code: str = ""  # the cell that makes the answer
    numbers_html: str = ""
    right_html: str = ""
    notes: str = ""  # for the marker, if they differ with the student's numbers


@dataclass
class Entry:
    """One file that was handed in, and its automatic marks."""

    file: str  # unique in the record, so it may be the file's name with a number added
    result: Result
    digest: str = ""  # of the file's name and cells
    key: str = ""  # of all that decided the result; blank if it should be graded again
    handed_in: str = ""  # in the form of `downloads.handed_in`
    answers: dict[str, Answer] = field(default_factory=dict)
    failed_cells: dict[str, str] = field(default_factory=dict)  # code, by the cell's number


@dataclass(frozen=True)
class Decision:
    """One row of a marks file."""

    marker: str  # whose it is. A marker's later row replaces their earlier one
    place: str  # such as "first.csv, row 3"
    student: str
    question: str  # a question's name, ACCEPT, IGNORE, PENALTY or COMMENT
    mark: float | None = None  # for ACCEPT and IGNORE it is 1, or None if they are withdrawn
    comment: str = ""
    file: str = ""  # blank for a student who has none
    overrules: bool = False
    files_known: int = 0  # how many entries the record had when this was first read


@dataclass
class Record:
    homework: str  # blank if only the gradebook is known
    title: str
    out_of: float
    questions: dict[str, QuestionText]
    entries: list[Entry] = field(default_factory=list)  # new ones go last
    roster: Roster | None = None
    term: str = ""
    due: str = ""
    decisions: list[Decision] = field(default_factory=list)
    sent: dict[str, list[float]] = field(default_factory=dict)  # each student's imported totals
    table: list[Cells] = field(default_factory=list)  # the gradebook, as it was written
    files: dict[str, list[str]] = field(default_factory=dict)  # digests of what was written

    def to_bytes(self) -> bytes:
        return json.dumps({"format": FORMAT, **asdict(self)}).encode()

    @classmethod
    def read(cls, path: Path) -> "Record":
        try:
            saved = json.loads(path.read_bytes())
            if saved.pop("format") <= FORMAT:
                return _record(saved)
        except (ValueError, LookupError, TypeError, AttributeError):
            raise Refusal(
                f"'{path}' is damaged. Restore a copy of it, or grade again to another name. "
                "Your marks files will fit the new gradebook."
            ) from None
        raise Refusal(f"'{path}' is from a newer release. Update course_lib.")


def _record(saved: dict[str, Any]) -> Record:
    for entry in saved["entries"]:
        entry["result"] = Result.from_dict(entry["result"])
        entry["answers"] = {name: Answer(**each) for name, each in entry["answers"].items()}
    saved["entries"] = [Entry(**each) for each in saved["entries"]]
    saved["questions"] = {name: QuestionText(**each) for name, each in saved["questions"].items()}
    saved["decisions"] = [Decision(**each) for each in saved["decisions"]]
    if roster := saved["roster"]:
        students = [Student(**each) for each in roster["students"]]
        saved["roster"] = Roster(students, roster["sender_pattern"])
    return Record(**saved)
