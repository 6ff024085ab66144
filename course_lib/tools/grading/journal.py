"""What the probe wrote down while a notebook ran, and whose notebook that makes it."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from course_lib.homework.draws import PRACTICE_ID
from course_lib.homework.marks import NOT_ATTEMPTED, Mark


@dataclass
class Work:
    """All that was done under one ID."""

    term: str
    sealed: bool
    own_checks: dict[str, Mark] = field(default_factory=dict)  # the latest of each question
    course_checks: dict[str, Mark] = field(default_factory=dict)
    # In sealed homework: the course's check of a variable that does not hold a whole answer.
    leftovers: dict[str, Mark] = field(default_factory=dict)
    other_numbers: set[str] = field(default_factory=set)  # questions that the handout set otherwise
    faults: dict[str, str] = field(default_factory=dict)  # of the teacher's checkers

    def best(self, question: str) -> Mark | None:
        """The better of two: a variable may be mended after its last check, or reused."""
        checks = (self.course_checks, self.own_checks, self.leftovers)
        marks = [each[question] for each in checks if question in each]
        attempts = [mark for mark in marks if mark.state != NOT_ATTEMPTED] or marks
        # With no feedback, the better of two answers would be a second guess. One function may
        # still get two marks, if a later cell changes a variable that it uses.
        if self.sealed:
            attempts = [mark for mark in attempts if mark.answer == attempts[0].answer]
        return max(attempts, key=lambda mark: mark.earned, default=None)


def read_journal(path: Path, term: str, sealed: bool) -> tuple[dict[str, Work], list[str]]:
    """The work under each ID, and the IDs that were opened. `term` and `sealed` are defaults."""
    works: dict[str, Work] = {}
    opened: list[str] = []
    for line in path.read_text(encoding="utf-8").split("\n")[:-1]:  # a last part may be torn
        entry = json.loads(line)
        work = works.setdefault(entry["student"], Work(term, sealed))
        if "mark" in entry:
            by = {"course": work.course_checks, "leftover": work.leftovers}
            checks = by.get(entry["by"], work.own_checks)
            checks[entry["question"]] = Mark.from_dict(entry["mark"])
        elif "other_numbers" in entry:
            work.other_numbers.add(entry["question"])
        elif "fault" in entry:
            work.faults[entry["question"]] = entry["fault"]
        else:
            work.term, work.sealed = entry["term"], entry["sealed"]
            opened.append(entry["student"])
    return works, list(dict.fromkeys(opened))


def owner(works: dict[str, Work], opened: list[str], written_id: str) -> str:
    """The ID under which most was checked. A look at other numbers does not change it."""

    def claim(student_id: str) -> tuple[object, ...]:
        is_practice, is_written = student_id == PRACTICE_ID, student_id == written_id
        checked = len(works[student_id].own_checks)
        return is_written or not is_practice, checked, not is_practice, is_written

    return max(opened, key=claim, default=written_id)
