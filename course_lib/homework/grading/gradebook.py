"""The gradebook: a row for every file and every student on the roster."""

import csv
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

from course_lib.homework.draws import PRACTICE_ID
from course_lib.homework.grading.results import Result
from course_lib.homework.grading.submissions import LITTER

SUFFIXES = (".csv", ".xlsx")
Row = list[str | int | None]


def with_flags(results: list[Result], roster: dict[str, str] | None = None) -> list[Result]:
    """The rows in order, with doubtful IDs flagged and absent students added."""
    files = Counter(result.student for result in results)
    rows = []
    for result in results:
        flags = []
        if result.student == PRACTICE_ID:
            flags.append("practice ID")
        elif result.student:
            if files[result.student] > 1:
                flags.append(f"repeated ID ({files[result.student]} files)")
            if roster is not None and result.student not in roster:
                flags.append("not on the roster")
        rows.append(replace(result, notes=flags + result.notes))
    rows += [Result("", s, notes=["no submission"]) for s in roster or {} if s not in files]
    return sorted(rows, key=lambda row: (LITTER in row.notes, not row.student, row.student))


def write_gradebook(
    path: Path, results: list[Result], available: dict[str, int], roster: dict[str, str] | None
) -> None:
    rows: list[Row] = [["student", "file", "status", "total", "max", *available]]
    for result in results:
        student = (roster or {}).get(result.student, result.student)
        marks = [result.marks[q].earned if q in result.marks else None for q in available]
        texts = map(_printable, [student, result.file, result.status])
        rows.append([*texts, result.total, sum(available.values()), *marks])
    (_write_xlsx if path.suffix.lower() == ".xlsx" else _write_csv)(path, rows)


def excel_would_alter(student_id: str) -> bool:
    """Excel reads a CSV's 007 as 7, 12e3 as 12000, and shows twelve digits as 1.2E+11."""
    return bool(re.fullmatch(r"0\d+|\d{12,}|\d+e\d+", student_id))


def _printable(text: str) -> str:
    return "".join(c if c.isprintable() else " " for c in text)


def _write_csv(path: Path, rows: list[Row]) -> None:
    def inert(cell: str | int | None) -> str | int | None:
        # Also after a semicolon, where Excel starts a new cell in much of Europe.
        return re.sub(r"(^|;)(?=[ \"]*[=+\-@])", r"\1'", cell) if isinstance(cell, str) else cell

    with path.open("x", encoding="utf-8-sig", newline="") as file:  # the BOM tells Excel "UTF-8"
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
