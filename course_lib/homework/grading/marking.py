"""Marks one submission: runs its code with the course's checks put in, again if the kernel dies."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from course_lib.homework.assignment import Assignment, Question, load_assignment
from course_lib.homework.draws import PRACTICE_ID
from course_lib.homework.grading.nbval_run import run_cells
from course_lib.homework.grading.results import Limits, Result
from course_lib.homework.grading.submissions import Submission
from course_lib.homework.marks import NOT_ATTEMPTED, Mark

MOST_RUNS = 8
MOST_ACCIDENTS_TOLD = 4
# Imported anew in each of our cells, in case the notebook has cleared its variables.
_PROBE = "import course_lib.homework.grading.probe as _course\n_course."


@dataclass(frozen=True)
class Step:
    place: str
    source: str

    def mentions(self, question: Question) -> bool:
        return bool(re.search(rf"\b{question.variable}\b", self.source))


def mark_submission(submission: Submission, homework: str, limits: Limits) -> Result:
    assignment = load_assignment(homework)
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        journal = Path(scratch, "journal")
        journal.touch()
        setup = f"{_PROBE}start({homework!r}, {submission.written_id!r}, {str(journal)!r})"
        steps = [Step("the grader's setup", setup), *_steps(submission, assignment)]
        accidents, ending = _run(steps, Path(scratch), limits)
        lines = journal.read_text(encoding="utf-8").split("\n")[:-1]  # a last part may be torn
    entries = [json.loads(line) for line in lines]

    ids = list(dict.fromkeys(e["student"] for e in reversed(entries) if "mark" not in e))
    result = Result(submission.file, ids[0] if ids else submission.written_id)
    latest = {
        (entry["question"], entry["by"]): Mark.from_dict(entry["mark"])
        for entry in entries
        if "mark" in entry and entry["student"] == result.student
    }
    for name, question in assignment.questions.items():
        # The better of two: the variable may have been mended after its last check, or reused.
        marks = [latest[name, by] for by in ("student", "course") if (name, by) in latest]
        best = max(marks, key=lambda mark: (mark.earned, mark.state != NOT_ATTEMPTED), default=None)
        cut_short = any(step.mentions(question) for step in accidents)
        if best and not (cut_short and best.state == NOT_ATTEMPTED):
            result.marks[name] = best
    result.notes = _notes(result, assignment, ids, accidents) + ending
    return result


def _steps(submission: Submission, assignment: Assignment) -> list[Step]:
    """The student's code, with each course check just after the last cell that names its answer."""
    steps = [Step(f"cell {n}", source) for n, source in submission.cells.items() if source.strip()]
    for name, question in assignment.questions.items():
        last = max((i for i, s in enumerate(steps) if s.mentions(question)), default=len(steps))
        steps.insert(last + 1, Step(f"the check of {name}", f"{_PROBE}probe.check({name!r})"))
    return steps


def _run(steps: list[Step], scratch: Path, limits: Limits) -> tuple[dict[Step, str], list[str]]:
    """What went wrong in each step, and why the end was not reached, if it was not."""
    accidents: dict[Step, str] = {}
    seconds_left = limits.total_seconds
    for attempt in range(MOST_RUNS):
        folder = scratch / f"run{attempt}"
        folder.mkdir()
        run = run_cells([step.source for step in steps], folder, limits, seconds_left)
        accidents |= {steps[index]: what for index, what in run.accidents.items() if index}
        seconds_left = run.seconds_left
        if run.finished:
            return accidents, []
        if seconds_left <= 0:
            return accidents, [f"stopped at the limit of {limits.total_seconds:g} s in all"]
        # A kernel that never started is simply tried again: two may have raced for one port.
        if run.stopped_at:
            del steps[run.stopped_at]
    return accidents, [f"stopped after {MOST_RUNS} kernels were lost"]


def _notes(
    result: Result, assignment: Assignment, ids: list[str], accidents: dict[Step, str]
) -> list[str]:
    notes = [f"{what} in {step.place}" for step, what in accidents.items()]
    if len(notes) > MOST_ACCIDENTS_TOLD:
        notes[MOST_ACCIDENTS_TOLD:] = [f"{len(notes) - MOST_ACCIDENTS_TOLD} more failed"]
    if not result.student:
        notes.insert(0, "no student ID")
    if len(set(ids) - {PRACTICE_ID}) > 1:
        notes.append("several IDs in the notebook: the last was used")
    if missing := [name for name in assignment.questions if name not in result.marks]:
        notes.append(f"never ran: {' '.join(missing)}")
    return notes
