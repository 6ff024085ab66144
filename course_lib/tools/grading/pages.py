"""A feedback page for each student, and the class report and the marking page for the teacher."""

import hashlib
import re
import statistics
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from markupsafe import Markup

from course_lib.explore.kit.templating import render
from course_lib.homework.draws import PRACTICE_ID
from course_lib.homework.marks import NOT_ATTEMPTED
from course_lib.tools.course_sites.downloads import lateness
from course_lib.tools.course_sites.roster import id_key
from course_lib.tools.grading.record import Record
from course_lib.tools.grading.rows import (
    FAILED_CELL,
    NO_SUBMISSION,
    GradebookRow,
    by_person,
    is_notebook,
    rows_of,
)

MOST_MISTAKES_SHOWN = 15
_TEMPLATES = Path(__file__).with_name("templates")


def feedback_pages(
    record: Record, rows: list[GradebookRow], with_answers: bool
) -> dict[str, bytes]:
    """Each page by its file's name. A file whose student is not known has no page."""
    pages, copies = {}, Counter[str]()
    for row in rows:
        if row.set_aside or not (row.person or row.student == PRACTICE_ID):
            continue
        if not (is_notebook(row.entry) or row.decisions):
            continue
        # The prefix keeps an ID such as "con" from being a name that Windows reserves.
        stem = (
            f"{record.homework or 'feedback'}-" + re.sub(r"[^\w-]", "_", id_key(row.student))[:50]
        )
        copies[stem] += 1
        name = f"{stem}.html" if copies[stem] == 1 else f"{stem} ({copies[stem]}).html"
        # Other notes, such as a doubt about copying, are for the teacher to raise.
        result = row.entry.result
        told = [note for note in result.notes if FAILED_CELL.search(note) or not result.marks]
        pages[name] = _page(
            "feedback",
            record,
            row=row,
            notes=told if row.entry.file else [],
            has_other_id=result.student not in ("", id_key(row.student)),
            with_answers=with_answers,
        )
    return pages


@dataclass(frozen=True)
class QuestionSummary:
    mean: float | None
    counts: list[int]  # full marks, fewer, not attempted, no mark yet


def report_page(record: Record, rows: list[GradebookRow]) -> bytes:
    """Each student counts once, by their best file if none has been chosen yet."""
    best = (max(group, key=lambda row: row.total or 0) for group in by_person(rows).values())
    counted = [row for row in best if row.total is not None or row.to_mark]
    left_out = [name for name in record.questions if any(name in row.to_mark for row in counted)]
    totals = [
        max(sum(mark or 0 for q, mark in row.marks.items() if q not in left_out) - row.penalty, 0)
        for row in counted
    ]
    mistakes = Counter(
        (name, mistake)
        for row in counted
        for name, mark in row.entry.result.marks.items()
        for mistake in mark.mistakes
    )
    return _page(
        "report",
        record,
        totals=totals,
        median=statistics.median(totals) if totals else None,
        out_of=record.out_of - sum(record.questions[name].out_of for name in left_out),
        left_out=left_out,
        summaries={name: _summary(record, name, counted) for name in record.questions},
        mistakes=mistakes.most_common(MOST_MISTAKES_SHOWN),
        to_review=[row for row in rows if row.flags and row.is_waiting],
        absent=[row.student for row in rows if row.status == NO_SUBMISSION],
        changed=[row for row in rows if row.changes],
    )


def _summary(record: Record, question: str, rows: list[GradebookRow]) -> QuestionSummary:
    marks, counts = [], [0, 0, 0, 0]
    for row in rows:
        result, mark = row.entry.result, row.marks[question]
        if mark is None:
            counts[3] += 1
            continue
        marks.append(mark)
        is_blank = question in result.marks and result.marks[question].state == NOT_ATTEMPTED
        is_full = mark == record.questions[question].out_of
        counts[0 if is_full else 2 if is_blank and not mark else 1] += 1
    return QuestionSummary(statistics.fmean(marks) if marks else None, counts)


@dataclass(frozen=True)
class Task:
    """One file on the marking page."""

    row: GradebookRow
    key: str  # under which the browser keeps what is typed
    turn: int  # decides whose share it is. A file that is added later does not change it
    flags: list[str]  # as they were before anyone decided anything
    is_late: bool

    @property
    def is_notebook(self) -> bool:
        return is_notebook(self.row.entry)

    @property
    def named(self) -> list[str]:
        """The words after each flag's colon, where it names the questions that it is about."""
        return [word for flag in self.flags for word in flag.rpartition(": ")[2].split()]


def marking_page(record: Record, rows: list[GradebookRow], gradebook: Path) -> bytes | None:
    """The page on which people mark written answers and review rows, if there are any."""
    order = sorted(record.entries, key=lambda entry: not is_notebook(entry))
    turns = {entry.file: turn for turn, entry in enumerate(order)}
    automatic = rows_of(record)
    flags = {row.entry.file: row.flags for row in automatic if not row.set_aside}
    first_turn = {
        person: min(turns.get(row.entry.file, 0) for row in group)
        for person, group in by_person(automatic).items()
    }
    tasks = []
    for file, row in {row.entry.file: row for row in reversed(rows) if row.entry.file}.items():
        about = record.homework or record.title, file, row.entry.digest or row.entry.result
        key = hashlib.sha256(ascii(about).encode()).hexdigest()
        # All of one student's files go to one marker, who can then choose among them.
        turn = first_turn.get(row.person, turns[file])
        is_late = bool(lateness(row.entry.handed_in, record.due))
        to_review = flags.get(file) or ([] if row.set_aside else row.flags)
        tasks.append(Task(row, key[:16], turn, to_review, is_late))
    tasks.sort(key=lambda task: (task.turn, turns[task.row.entry.file]))
    written = {
        name: [task for task in tasks if task.row.entry.result.written.get(name)]
        for name, question in record.questions.items()
        if question.is_written
    }
    flagged = [task for task in tasks if task.flags]
    if not (flagged or any(written.values())):
        return None
    script = Markup((_TEMPLATES / "marking.js").read_text(encoding="utf-8"))
    return _page(
        "marking", record, written=written, flagged=flagged, gradebook=gradebook, script=script
    )


def _page(template: str, record: Record, **values: Any) -> bytes:
    page = render(f"tools/grading/templates/{template}.html", record=record, **values)
    return page.encode(errors="replace")
