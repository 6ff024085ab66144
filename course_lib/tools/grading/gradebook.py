"""The two tables of marks: the gradebook with the automatic ones, and the final totals."""

import csv
import io
import re
from pathlib import Path

from course_lib.tools.grading.record import ACCEPT, COMMENT, PENALTY, Cells, Record
from course_lib.tools.grading.rows import GradebookRow

SUFFIXES = (".csv", ".xlsx")
COLUMNS = ["student", "file", "status", "total", "max"]


def gradebook_table(record: Record, rows: list[GradebookRow]) -> list[Cells]:
    """The header, and then the rows: `COLUMNS`, and a mark for each question."""
    table: list[Cells] = [[*COLUMNS, *record.questions]]
    for row in rows:
        texts = map(printable, [row.student, row.entry.file, row.status])
        table.append([*texts, row.total, record.out_of, *row.marks.values()])
    return table


def final_table(record: Record, rows: list[GradebookRow]) -> list[Cells]:
    """The gradebook's columns for the files that count, and then what people changed and said."""
    rows = [row for row in rows if not row.set_aside]
    header, *table = gradebook_table(record, rows)
    for row, cells in zip(rows, table, strict=True):
        automatic = [mark for name in row.marks if (mark := row.automatic(name)) is not None]
        comments = [f"{name}: {text}" for name in row.marks for text in row.comments(name)]
        comments += row.comments(ACCEPT, PENALTY, COMMENT)
        cells[COLUMNS.index("total")] = row.total if row.is_finished else None
        cells.append(sum(automatic) if automatic else None)
        cells += [printable("; ".join(texts)) for texts in (row.changes, comments)]
    return [[*header, "automatic total", "changes", "comments"], *table]


def table_bytes(path: Path, table: list[Cells]) -> bytes:
    """The table as CSV or xlsx, by the ending of `path`. No text in it can become a formula."""
    if path.suffix.lower() == ".xlsx":
        return _xlsx(table)
    return csv_text(table).encode("utf-8-sig")  # the BOM is for Excel


def csv_text(table: list[Cells]) -> str:
    def inert(cell: str | float | None) -> str:
        if not isinstance(cell, str):
            return "" if cell is None else f"{cell:g}"
        # Also after a semicolon, where Excel starts a new cell in much of Europe.
        return re.sub(r"(^|;)(?=[ \"]*[=+\-@])", r"\1'", cell)

    csv.writer(text := io.StringIO()).writerows([map(inert, cells) for cells in table])
    return text.getvalue()


def as_typed(cell: str) -> str:
    """A CSV's text without the apostrophes that kept it from being a formula."""
    return re.sub(r"(^|;)'(?=[ \"]*[=+\-@])", r"\1", cell)


def excel_would_alter(student_id: str) -> bool:
    """Excel reads a CSV's 007 as 7, 12e3 as 12000, and shows twelve digits as 1.2E+11."""
    return bool(re.fullmatch(r"0\d+|\d{12,}|\d+e\d+", student_id))


def printable(text: str) -> str:
    return "".join(c if c.isprintable() else " " for c in text)


def _xlsx(table: list[Cells]) -> bytes:
    import openpyxl  # slow to import

    book = openpyxl.Workbook()
    sheet = book.active
    for cells in table:
        sheet.append(cells)
    for cell in (cell for line in sheet.iter_rows() for cell in line):
        if isinstance(cell.value, str):
            cell.data_type, cell.number_format = "s", "@"  # text, even if it starts with =
    for letter, width in zip("ABC", [16, 40, 50], strict=True):
        sheet.column_dimensions[letter].width = width
    sheet.freeze_panes = "B2"
    book.save(file := io.BytesIO())
    return file.getvalue()
