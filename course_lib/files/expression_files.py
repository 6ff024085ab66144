"""Finds the table in an expression study's file, which may be a GEO series matrix."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable
from os import PathLike

import pandas as pd

from course_lib.files.delimited import Delimited
from course_lib.files.table import Table
from course_lib.files.text_file import decode, read_bytes, unzipped
from course_lib.files.workbook import workbook_table
from course_lib.refusal import Refusal

MAX_MATRIX_BYTES = 400_000_000
FilePath = str | PathLike[str]
# GEO describes the study above its table, on lines that may be as wide as the table.
GEO_LINE = re.compile(r'\n"?(?:[!^]|#\S+ = )[^\r\n]*')
GEO_SAMPLE_LINE = re.compile(r"\n!Sample_([^\r\n]*)")


def matrix_table(path: FilePath, sheet: str | None, encoding: str | None) -> Table:
    try:
        return _table(_content(path), sheet, encoding)
    except Refusal as refusal:
        raise Refusal(f"Matrix: {refusal}") from None


def labels_table(
    path: FilePath, hints: Iterable[str], sheet: str | None, encoding: str | None
) -> Table:
    try:
        data = _content(path)
        if b"\n!Sample_geo_accession\t" not in data:
            return _table(data, sheet, encoding, hints)
        text, notes = decode(data, encoding)
    except Refusal as refusal:
        raise Refusal(f"Labels file: {refusal}".replace(" sheet=", " labels_sheet=")) from None
    return Table(_geo_samples(text), 1, notes)


def _content(path: FilePath) -> bytes:
    return unzipped(read_bytes(path, MAX_MATRIX_BYTES), MAX_MATRIX_BYTES)


def _table(
    data: bytes, sheet: str | None, encoding: str | None, hints: Iterable[str] = ()
) -> Table:
    if data.startswith(b"PK\x03\x04"):
        table = workbook_table(data, hints, sheet)
    else:
        text, notes = decode(data, encoding)
        # The lines are emptied and not removed, so that a message can give a row's true number.
        table = Delimited(GEO_LINE.sub("\n", "\n" + text)[1:], hints, notes).table()
    if min(table.cells.shape) < 2:
        raise Refusal(
            "A table needs two or more rows, and two or more columns with commas or tabs between."
        )
    return table


def _geo_samples(text: str) -> pd.DataFrame:
    """What a series matrix says of each sample. "tissue: liver" goes in a column "tissue"."""
    columns: dict[str, dict[int, str]] = defaultdict(dict)
    for field, *cells in csv.reader(GEO_SAMPLE_LINE.findall(text), delimiter="\t"):
        for sample, cell in enumerate(cells, start=1):
            if field in ("geo_accession", "title", "source_name_ch1"):
                columns[field][sample] = cell.strip()
            elif field.startswith("characteristics") and cell.strip():
                tag, _, value = cell.partition(":") if ":" in cell else (field, "", cell)
                columns[tag.strip()][sample] = value.strip()
    return pd.DataFrame(columns, dtype=object).sort_index().fillna("")
