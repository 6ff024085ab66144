"""Copies some rows and columns of a text table, in its own encoding, separator and quoting."""

import codecs
import io
import re
from collections.abc import Sequence
from itertools import accumulate

from course_lib.files.table_file import Table
from course_lib.refusal import Refusal

_WIDE = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


def excerpt(
    data: bytes, table: Table, columns: Sequence[str], item: str, values: dict[int, str]
) -> bytes:
    """The header and the rows that `values` names, with only these columns.

    `table` was read from `data`. `values` go by its row numbers, into the column `item`.
    """
    bom = next((each for each in (codecs.BOM_UTF8, *_WIDE) if data.startswith(each)), b"")
    codec = _WIDE.get(bom, "latin-1")  # which gives any other encoding's bytes back unharmed
    text = data.removeprefix(bom).decode(codec)
    starts = [0, *accumulate(map(len, io.StringIO(text, newline="")))]
    separator, places = _locate(text, starts[table.header_row - 1], table)
    lines = []
    for row in [table.header_row, *sorted(values)]:
        cells = dict(enumerate(_cells(text, starts[row - 1], separator)))
        if row in values:
            all_quoted = all(cell.lstrip().startswith('"') for cell in cells.values() if cell)
            needs_quotes = all_quoted or separator in values[row]
            cells[places[item]] = f'"{values[row]}"' if needs_quotes else values[row]
        lines.append(separator.join(cells.get(places[name], "") for name in columns))
    ending = re.findall(r"\r\n|\r|\n|$", text)[0] or "\n"
    return bom + "".join(line + ending for line in lines).encode(codec)


def _locate(text: str, start: int, table: Table) -> tuple[str, dict[str, int]]:
    """The separator, and each heading's place among the cells of the header."""
    headings = [name for name in table.cells.columns if not re.fullmatch(r"column \d+", name)]
    for separator in "\t;,|":
        cells = _cells(text, start, separator)
        places = [place for place, cell in enumerate(cells) if cell.strip('" \t')]
        if len(places) == len(headings):
            return separator, dict(zip(headings, places, strict=True))
    raise Refusal(f"Row {table.header_row} is not laid out as a site's header is. Export it again.")


def _cells(text: str, start: int, separator: str) -> list[str]:
    """The cells of the row that begins at `start`, as they are written."""
    cell = re.compile(rf'(?: *"(?:[^"]|"")*")?[^{re.escape(separator)}\r\n]*')
    cells = []
    while match := cell.match(text, start):
        cells.append(match[0])
        if not text.startswith(separator, match.end()):
            break
        start = match.end() + 1
    return cells
