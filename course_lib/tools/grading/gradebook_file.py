"""Reads a gradebook back: the marks that a person typed into it, or one that has no record."""

import re
from dataclasses import dataclass
from pathlib import Path

from course_lib.files.table_file import heading, read_table
from course_lib.homework.draws import PRACTICE_ID
from course_lib.homework.marks import NOT_YET, RIGHT, Mark, Remark
from course_lib.refusal import Refusal
from course_lib.tools.course_sites.layouts import number
from course_lib.tools.course_sites.roster import Roster, Student, id_key
from course_lib.tools.grading.gradebook import COLUMNS, as_typed, gradebook_table
from course_lib.tools.grading.marks_file import read_mark
from course_lib.tools.grading.record import ACCEPT, Decision, Entry, QuestionText, Record
from course_lib.tools.grading.results import Result
from course_lib.tools.grading.rows import NO_SUBMISSION, rows_of

GRADEBOOK_MARKER = "the gradebook"
_TO_MARK = "to mark by hand: "
# These are worked out again from the rows.
_DERIVED = re.compile(rf"ok$|{_TO_MARK}|repeated ID|one of this student's|practice ID|not on the")


@dataclass(frozen=True)
class _Line:
    place: str
    cells: dict[str, str]  # by the column's heading, in lower case

    def __getitem__(self, name: str) -> str:
        return self.cells.get(heading(name), "")

    @property
    def written(self) -> list[str]:
        return self["status"].partition(_TO_MARK)[2].partition(";")[0].split()


def typed_decisions(path: Path, record: Record) -> list[Decision]:
    """Each mark, student or status in the gradebook that differs from what grading wrote there."""
    header, *table = record.table
    rows = [dict(zip(map(str, header), cells, strict=True)) for cells in table]
    # A team's file has a row for each member, and an absent student has a row with no file.
    exact = {(str(row["file"]).strip(), id_key(str(row["student"]))): row for row in rows}
    by_file = {file: row for (file, _), row in exact.items() if file}
    decisions = []
    for line in _read(path)[1]:
        before = exact.get((line["file"], id_key(line["student"]))) or by_file.get(line["file"], {})
        student, file = line["student"], line["file"] if before else ""
        marks = {q: read_mark(line[q], q, record, line.place) for q in record.questions}
        _check_total(line, marks, before.get("total"))
        is_renamed = not _is_same_id(student, str(before.get("student", student)))
        is_cleared = heading(line["status"]) == "ok" and before.get("status", "ok") != "ok"
        if file and not is_renamed:
            student = str(before["student"])
        if is_renamed or is_cleared:
            decisions.append(Decision(GRADEBOOK_MARKER, line.place, student, ACCEPT, 1, file=file))
        decisions += [
            Decision(GRADEBOOK_MARKER, line.place, student, question, mark, file=file)
            for question, mark in marks.items()
            if mark not in (None, before.get(question))
        ]
    return decisions


def record_from_gradebook(path: Path) -> Record:
    """As much of a record as the gradebook alone gives, for one that an earlier release wrote."""
    headings, lines = _read(path)
    after_max = headings[[*map(heading, headings)].index("max") + 1 :]
    out_of = next(filter(None, (number(line["max"]) for line in lines)), None)
    written = {name for line in lines for name in line.written}
    # A question's name is a Python name in lower case, and its column holds only numbers.
    names = [
        name
        for name in after_max
        if name.isidentifier() and name.islower()
        if name in written or all(number(line[name]) is not None for line in lines if line[name])
    ]
    if not (out_of and names):
        raise Refusal(f"'{path}' has no marks. Is it a gradebook that `course grade` wrote?")
    # No question's maximum is given, but each is at most what the others' best marks leave over.
    best = {q: max(number(line[q]) or 0 for line in lines) for q in names}
    least = {q: 1 if q in written else max(best[q], 1) for q in names}
    most = {q: max(out_of - sum(least.values()) + least[q], 1) for q in names}
    questions = {q: QuestionText("", most[q], q in written) for q in names}
    record = Record("", path.stem, out_of, questions)
    record.entries = [_entry(line, record) for line in lines if line["file"]]
    if any(line["status"] == NO_SUBMISSION for line in lines):
        listed = [line["student"] for line in lines if "roster" not in line["status"]]
        ids = [each for each in dict.fromkeys(listed) if each not in ("", PRACTICE_ID)]
        record.roster = Roster([Student(row, each) for row, each in enumerate(ids)])
    record.table = gradebook_table(record, rows_of(record))
    statuses = {line["file"] or line["student"]: line["status"] for line in lines}
    for cells in record.table[1:]:
        cells[2] = statuses.get(str(cells[1] or cells[0]), cells[2])
    return record


def _entry(line: _Line, record: Record) -> Entry:
    result = Result(line["file"], id_key(line["student"]))
    # A note's own text may hold a semicolon, but only inside brackets.
    notes = re.split(r"; (?![^(]*\))", line["status"])
    result.notes = [note for note in notes if note and not _DERIVED.match(note)]
    result.written = dict.fromkeys(line.written, f"(See {line['file']}.)")  # its text is not here
    for name, question in record.questions.items():
        earned = number(line[name])
        if earned is not None and name not in line.written:
            state = RIGHT if earned == question.out_of else NOT_YET
            result.marks[name] = Mark(earned, question.out_of, [Remark(state)])  # type: ignore[arg-type]
    return Entry(line["file"], result)


def _read(path: Path) -> tuple[list[str], list[_Line]]:
    try:
        table = read_table(path, COLUMNS)
        for name in COLUMNS:
            table.column(name)
    except Refusal as problem:
        raise Refusal(f"'{path}' cannot be read as a gradebook. {problem}") from None
    keys = [*map(heading, table.cells.columns)]
    lines = [
        _Line(f"{path.name}, row {row}", dict(zip(keys, map(as_typed, cells), strict=True)))
        for row, *cells in table.cells.itertuples(name=None)
    ]
    return list(table.cells.columns), [line for line in lines if line["student"] or line["file"]]


def _check_total(line: _Line, marks: dict[str, float | None], before: object) -> None:
    total, added = number(line["total"]), round(sum(filter(None, marks.values())), 2)
    if total not in (None, before, added):
        raise Refusal(
            f"{line.place}: the total is {total:g}, but the marks add up to {added:g}. Correct it "
            "or clear it. To take marks off a total, put a 'penalty' row in a marks file."
        )


def _is_same_id(saved: str, written: str) -> bool:
    """A spreadsheet may have saved 007 as 7, or twelve digits as 1.23457E+11."""
    is_rounded = bool(re.fullmatch(r"\d([.,]\d+)?E\+\d+", saved))
    return is_rounded or id_key(saved).lstrip("0") == id_key(written).lstrip("0")
