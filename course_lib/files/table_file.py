"""Reads a CSV, TSV or xlsx file as people save them, keeping every cell as text."""

from collections.abc import Callable, Iterable
from os import PathLike

from course_lib.files.delimited import Delimited
from course_lib.files.table import Table, heading
from course_lib.files.text_file import MAX_BYTES, decode, read_bytes, refuse_size, unzipped
from course_lib.files.workbook import workbook_table

__all__ = ["Table", "heading", "parse_table", "read_table"]


def read_table(
    path: str | PathLike[str],
    hints: Iterable[str] = (),
    *,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Table:
    """The table in a file. `hints` are column names by which to recognise its header."""
    return parse_table(read_bytes(path), hints, sheet=sheet, encoding=encoding)


def parse_table(
    data: bytes,
    hints: Iterable[str] = (),
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    from_text: Callable[[Delimited], Table] = Delimited.table,
) -> Table:
    """`from_text` lets a caller that needs few columns read a text file in a quicker way."""
    refuse_size(len(data), MAX_BYTES)
    data = unzipped(data)
    if data.startswith(b"PK\x03\x04"):
        return workbook_table(data, hints, sheet)
    text, notes = decode(data, encoding)
    return from_text(Delimited(text, hints, notes))
