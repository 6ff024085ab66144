"""The gradebook: a row for every file and every student on the roster."""

import csv
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from course_lib.homework.draws import PRACTICE_ID
from course_lib.tools.grading.results import Result
from course_lib.tools.grading.submissions import LITTER

if TYPE_CHECKING:  # it needs pandas, which is slow to import
    from course_lib.tools.grading.roster import Roster, Student

SUFFIXES = (".csv", ".xlsx")
Row = list[str | int | None]


def with_flags(results: list[Result], roster: "Roster | None" = None) -> list[Result]:
    """The rows in order, with doubtful IDs flagged and absent students added."""
    ids = Counter(result.student for result in results)
    notebooks = Counter(_owner(result, roster) for result in results if is_notebook(result))
    rows = []
    for result in results:
        flags = []
        if result.student == PRACTICE_ID:
            flags.append("practice ID")
        elif result.student and ids[result.student] > 1:
            flags.append(f"repeated ID ({ids[result.student]} files)")
        elif is_notebook(result) and (owner := _owner(result, roster)) and notebooks[owner] > 1:
            flags.append(f"one of this student's {notebooks[owner]} files")
        if roster and (doubt := roster.match(result.file, result.student).doubt):
            flags.append(doubt)
        rows.append(replace(result, notes=flags + result.notes))
    present = {_owner(result, roster) for result in results}
    absent = [student for student in roster.students if student not in present] if roster else []
    rows += [Result("", student.label, notes=["no submission"]) for student in absent]

    def place(row: Result) -> tuple[bool, bool, str]:
        student = _student(row, roster)
        return LITTER in row.notes, not student, student.casefold()

    return sorted(rows, key=place)


def with_written_flagged(result: Result) -> Result:
    """Its total is not final until a person has marked the written answers."""
    if not result.written:
        return result
    return replace(result, notes=[*result.notes, f"to mark by hand: {' '.join(result.written)}"])


def gradebook_rows(
    results: list[Result], available: dict[str, int], roster: "Roster | None"
) -> list[Row]:
    rows: list[Row] = [["student", "file", "status", "total", "max", *available]]
    for result in results:
        marks = [result.marks[q].earned if q in result.marks else None for q in available]
        texts = map(printable, [_student(result, roster), result.file, result.status])
        rows.append([*texts, result.total, sum(available.values()), *marks])
    return rows


def write_gradebook(path: Path, rows: list[Row]) -> None:
    if path.suffix.lower() == ".xlsx":
        _write_xlsx(path, rows)
    else:
        with path.open("x", encoding="utf-8-sig", newline="") as file:  # the BOM is for Excel
            write_csv(file, rows)


def is_notebook(result: Result) -> bool:
    """Whether it is a try at the homework, however damaged."""
    return bool(result.student) or result.file.lower().endswith(".ipynb")


def _owner(result: Result, roster: "Roster | None") -> "Student | None":
    if roster is None or not result.file or LITTER in result.notes:
        return None
    return roster.match(result.file, result.student).student


def _student(result: Result, roster: "Roster | None") -> str:
    """The roster's ID where it has one. `result.student` stays, as it decided the numbers."""
    owner = _owner(result, roster)
    return (owner.id or result.student or owner.label) if owner else result.student


def excel_would_alter(student_id: str) -> bool:
    """Excel reads a CSV's 007 as 7, 12e3 as 12000, and shows twelve digits as 1.2E+11."""
    return bool(re.fullmatch(r"0\d+|\d{12,}|\d+e\d+", student_id))


def printable(text: str) -> str:
    return "".join(c if c.isprintable() else " " for c in text)


def write_csv(file: TextIO, rows: list[Row]) -> None:
    def inert(cell: str | int | None) -> str | int | None:
        # Also after a semicolon, where Excel starts a new cell in much of Europe.
        return re.sub(r"(^|;)(?=[ \"]*[=+\-@])", r"\1'", cell) if isinstance(cell, str) else cell

    csv.writer(file).writerows([map(inert, row) for row in rows])


def _write_xlsx(path: Path, rows: list[Row]) -> None:
    import openpyxl

    book = openpyxl.Workbook()
    sheet = book.active
    for row in rows:
        sheet.append(row)
    for letter, width in zip("ABC", [16, 40, 50], strict=True):
        sheet.column_dimensions[letter].width = width
        for cell in sheet[letter]:
            cell.data_type, cell.number_format = "s", "@"  # text, even if it starts with =
    sheet.freeze_panes = "B2"
    with path.open("xb") as file:
        book.save(file)
