"""The table on one sheet of an xlsx workbook."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import pandas as pd

from course_lib.files.choices import OpenChoice
from course_lib.files.table import (
    HEAD_ROWS,
    Row,
    Table,
    find_header,
    heading,
    hits,
    named_cells,
    refuse_cells,
)
from course_lib.files.text_file import refuse_size
from course_lib.metrics.labels import listing
from course_lib.progress import progress
from course_lib.refusal import Refusal

MAX_UNPACKED_BYTES = 400_000_000


def workbook_table(data: bytes, hints: Iterable[str] = (), sheet: str | None = None) -> Table:
    import openpyxl

    keys = set(map(heading, hints))
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            unpacked = sum(entry.file_size for entry in archive.infolist())
        refuse_size(unpacked, MAX_UNPACKED_BYTES, " when unpacked")
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        pages = [page for page in book if sheet or page.sheet_state == "visible"]
        sizes = {page.title: page.max_row for page in pages}
        heads = {page.title: list(islice(_rows(_lines(page)), HEAD_ROWS)) for page in pages}
        headers = {name: find_header(head, keys) for name, head in heads.items() if head}
        chosen = _choose(headers, keys, sheet)
        lines = progress(_lines(book[chosen]), "Reading rows", total=sizes[chosen])
        cells = _cells_below(headers[chosen], _rows(lines))
    except (zipfile.BadZipFile, zlib.error, KeyError, OSError, RuntimeError, SyntaxError):
        raise Refusal("This is not a whole xlsx workbook. Save it again as .xlsx.") from None
    return Table(cells, headers[chosen][0], sheet=chosen, sheets=list(headers))


def _choose(headers: dict[str, Row], keys: set[str], sheet: str | None) -> str:
    if not headers:
        raise Refusal("The workbook is empty.")
    fit = {name: (hits(cells, keys), len(cells) > 1) for name, (_, cells) in headers.items()}
    best = [name for name in fit if fit[name] == max(fit.values())]
    chosen = best if sheet is None else [name for name in fit if heading(name) == heading(sheet)]
    if len(chosen) != 1:
        raise OpenChoice(
            f"The workbook has tables on the sheets {listing(list(fit))}, so choose the Sheet "
            f"(in code, sheet={best[0]!r}).",
            "sheet",
            list(fit),
        )
    return chosen[0]


def _cells_below(header: Row, rows: Iterable[Row]) -> pd.DataFrame:
    below = {number: cells for number, cells in rows if number > header[0]}
    width = max(map(len, [header[1], *below.values()]))
    refuse_cells(width * len(below))
    filled = [[*cells, *[""] * (width - len(cells))] for cells in below.values()]
    return named_cells(header, pd.DataFrame(filled, list(below), range(width), dtype=object))


def _lines(page: Any) -> Iterator[Any]:
    page.reset_dimensions()  # some programs record a wrong size, which would cut the table short
    return page.iter_rows()


def _rows(lines: Iterable[Any]) -> Iterator[Row]:
    for number, line in enumerate(lines, start=1):
        cells = [_shown(cell) for cell in line]
        if "".join(cells).strip():
            yield number, cells


def _shown(cell: Any) -> str:
    """A cell's text, with the leading zeros that a format such as 0000 shows."""
    value = cell.value
    if type(value) is int and re.fullmatch("00+", cell.number_format):
        return str(value).zfill(len(cell.number_format))
    return "" if value is None else str(value)
