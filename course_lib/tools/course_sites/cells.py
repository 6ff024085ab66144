"""Changes some cells of a text table, and keeps every other byte."""

import codecs
import csv
import io
import re
from itertools import accumulate

from course_lib.files.delimited import SEPARATORS
from course_lib.files.table_file import Table
from course_lib.files.text_file import decode
from course_lib.refusal import Refusal

_WIDE = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


def with_cells(data: bytes, table: Table, column: str, values: dict[int, str]) -> bytes:
    """`table` was read from `data`. `values` go by its row numbers, and need no quoting."""
    separator, place = _locate(data, table.header_row, column)
    codec = _WIDE.get(data[:2], "latin-1")  # which gives any other encoding's bytes back unharmed
    text = data.decode(codec)
    starts = [0, *accumulate(map(len, io.StringIO(text, newline="")))]
    pieces, done = [], 0
    for row, value in sorted(values.items()):
        cells = _cells(text, starts[row - 1], separator)
        if all(cell[0].lstrip().startswith('"') for cell in cells if cell[0]):
            value = f'"{value}"'
        if place < len(cells):
            start, end = cells[place].span()
        else:  # a spreadsheet may leave off a row's last, empty cells
            start = end = cells[-1].end()
            value = separator * (place + 1 - len(cells)) + value
        pieces += [text[done:start], value]
        done = end
    return "".join([*pieces, text[done:]]).encode(codec)


def _locate(data: bytes, header_row: int, column: str) -> tuple[str, int]:
    """The separator, and the column's place among the header's cells."""
    lines = list(io.StringIO(decode(data)[0], newline=""))[header_row - 1 :]
    for separator in SEPARATORS:
        if separator in lines[0]:
            header = next(csv.reader(lines, delimiter=separator, skipinitialspace=True))
            if column in (names := [cell.strip() for cell in header]):
                return separator, names.index(column)
    raise Refusal(f"Row {header_row} is not laid out as a site's header is. Export it again.")


def _cells(text: str, start: int, separator: str) -> list[re.Match[str]]:
    """The cells of the row that begins at `start`, as they are written."""
    cell = re.compile(rf'(?: *"(?:[^"]|"")*")?[^{re.escape(separator)}\r\n]*')
    cells = []
    while match := cell.match(text, start):
        cells.append(match)
        if not text.startswith(separator, match.end()):
            break
        start = match.end() + 1
    return cells
