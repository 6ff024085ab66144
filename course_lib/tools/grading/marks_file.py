"""Reads a marks file: a table with `student`, `question`, `mark` and `comment`."""

import re
from pathlib import Path

from course_lib.files.choices import OpenChoice
from course_lib.files.table_file import heading, read_table
from course_lib.refusal import Refusal
from course_lib.tools.course_sites.layouts import number
from course_lib.tools.course_sites.roster import plain_id
from course_lib.tools.grading.gradebook import as_typed
from course_lib.tools.grading.record import ACCEPT, COMMENT, IGNORE, PENALTY, Decision, Record

MAX_MARKS_ROWS = 100_000
# Each column's headings. The first three columns must be there.
HEADINGS = {
    "student": ("student", "student id"),
    "question": ("question",),
    "mark": ("mark", "marks"),
    "comment": ("comment", "comments"),
    "file": ("file",),
    "marker": ("marker",),
}


def read_marks(path: Path, record: Record, overrules: bool) -> tuple[list[Decision], list[str]]:
    """A decision for each row, and notes on how the file was read.

    Whether a row's student and file exist is checked when it is added to the record.
    """
    hints = [name for names in HEADINGS.values() for name in names]
    try:
        table = read_table(path, hints)
        found = {key: next(filter(table.find, names), "") for key, names in HEADINGS.items()}
        columns = {
            key: table.column(name or key)
            for place, (key, name) in enumerate(found.items())
            if name or place < 3
        }
        if len(table.cells) > MAX_MARKS_ROWS:
            raise Refusal(f"It has more than the limit of {MAX_MARKS_ROWS:,} rows.")
    except OpenChoice:
        raise Refusal(f"'{path}' has several sheets of marks. Save each as a file.") from None
    except Refusal as problem:
        raise Refusal(_about(path, str(problem))) from None
    decisions = []
    for row in table.cells.index:
        cells = dict.fromkeys(HEADINGS, "") | {k: as_typed(c[row]) for k, c in columns.items()}
        place = f"{path.name}, row {row}"
        question = _question(cells["question"], record, place)
        decisions.append(
            Decision(
                marker=cells["marker"] or str(path.expanduser().resolve()),
                place=place,
                student=plain_id(cells["student"]),
                question=question,
                mark=read_mark(cells["mark"], question, record, place),
                comment=cells["comment"],
                file=cells["file"],
                overrules=overrules,
            )
        )
    return decisions, [_about(path, note) for note in table.notes]


def _about(path: Path, message: str) -> str:
    """No flag names a marks file's encoding, so the table reader's advice to name it is cut."""
    advice = re.sub(r", or name its encoding.*", ".", message).replace("Either s", "S")
    return f"'{path}': {advice}"


def read_mark(cell: str, question: str, record: Record, place: str) -> float | None:
    """The number in a cell, or None if the cell is blank."""
    text = heading(cell)
    if question in (ACCEPT, IGNORE):
        if text in ("", "yes", "no"):
            return None if text == "no" else 1
        raise Refusal(f"{place}: beside {question!r}, leave the mark blank, or write yes or no.")
    if text in ("", "-"):
        return None
    if question == COMMENT:
        raise Refusal(f"{place}: which question is the mark {cell!r} for?")
    most = record.out_of if question == PENALTY else record.questions[question].out_of
    mark = number(text)
    if mark is None or mark < 0:
        raise Refusal(f"{place}: {cell!r} is not a mark. Write a number from 0 to {most:g}.")
    if mark > most:
        raise Refusal(f"{place}: {cell} is above the maximum for {question}, which is {most:g}.")
    return round(mark, 2)


def _question(cell: str, record: Record, place: str) -> str:
    known = [*record.questions, ACCEPT, IGNORE, PENALTY, COMMENT]
    text = heading(cell) or COMMENT
    for name in known:
        if heading(name) in (text, f"q{text}"):
            return name
    raise Refusal(f"{place}: there is no question {cell!r}. Write one of {', '.join(known)}.")
