"""Finds the table in an expression study's file, which may be a GEO series matrix."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from os import PathLike

import pandas as pd

from course_lib.files.delimited import Delimited
from course_lib.files.expression_names import NAME_COLUMNS
from course_lib.files.table import Table
from course_lib.files.text_file import decode, read_bytes, unzipped
from course_lib.files.workbook import workbook_table
from course_lib.refusal import Refusal

MAX_MATRIX_BYTES = 400_000_000
FilePath = str | PathLike[str]
# GEO describes the study above its table, on lines that may be as wide as the table.
GEO_TABLE_START = re.compile(r'\n"?![a-z_]+_table_begin[^\n]*')
GEO_TABLE_END = re.compile(r'\n"?![a-z_]+_table_end')
GEO_SAMPLE_LINE = re.compile(r'\n"?!Sample_([^\n]*)')


def matrix_table(path: FilePath, sheet: str | None, encoding: str | None) -> Table:
    """The first columns, which may hold names, are text. The others are numbers where possible."""
    try:
        content = _content(path, sheet, encoding)
        if not isinstance(content, Table):
            content = _delimited(*content).table(text_columns=range(NAME_COLUMNS))
        return _checked(content)
    except Refusal as refusal:
        raise Refusal(f"Matrix: {refusal}") from None


def labels_table(
    path: FilePath, hints: Iterable[str], sheet: str | None, encoding: str | None
) -> Table:
    try:
        content = _content(path, sheet, encoding, hints)
        if isinstance(content, Table):
            return _checked(content)
        text, notes = content
        if "!Sample_geo_accession" in text:
            return Table(_geo_samples(text), 1, notes)
        return _checked(_delimited(text, notes, hints).table())
    except Refusal as refusal:
        raise Refusal(f"Labels file: {refusal}".replace(" sheet=", " labels_sheet=")) from None


def _content(
    path: FilePath, sheet: str | None, encoding: str | None, hints: Iterable[str] = ()
) -> Table | tuple[str, list[str]]:
    """A workbook's table, or a text file's text and notes."""
    data = unzipped(read_bytes(path, MAX_MATRIX_BYTES), MAX_MATRIX_BYTES)
    if data.startswith(b"PK\x03\x04"):
        return workbook_table(data, hints, sheet)
    return decode(data, encoding)


def _delimited(text: str, notes: list[str], hints: Iterable[str] = ()) -> Delimited:
    if start := GEO_TABLE_START.search(text):
        end = GEO_TABLE_END.search(text, start.end())
        table = text[start.end() : end.start() if end else None]
        if "\n" not in table.strip():
            raise Refusal(
                "This GEO series matrix describes the samples, but holds no values. That is usual "
                "for RNA-seq: the counts are in a supplementary file on the series' page at GEO. "
                "Give that file as the matrix, and this one as the labels file."
            )
        # Empty lines stand for the description, so that a message gives a row's true number.
        text = "\n" * text.count("\n", 0, start.end()) + table
    return Delimited(text, hints, notes)


def _checked(table: Table) -> Table:
    if min(table.cells.shape) < 2:
        raise Refusal(
            "A table needs two or more rows, and two or more columns with commas or tabs between."
        )
    return table


def _geo_samples(text: str) -> pd.DataFrame:
    """What a series matrix says of each sample. "tissue: liver" goes in a column "tissue".

    A tag that a sample has twice gets a column each time: "tissue (ch1)" and "tissue (ch2)" for
    two channels, or "treatment (ch1)" and "treatment (ch1, 2)" for two lines.
    """
    columns: dict[tuple[str, str], dict[int, str]] = defaultdict(dict)
    seen = Counter[tuple[int, str, str]]()
    for line in GEO_SAMPLE_LINE.findall("\n" + text):
        field, *cells = (" ".join(cell.split()).strip('" ') for cell in line.split("\t"))
        is_tagged = field.startswith("characteristics")
        if not is_tagged and not field.startswith(("geo_accession", "title", "source_name")):
            continue
        channel = field.rpartition("_")[2]
        for sample, cell in enumerate(cells, start=1):
            tag, _, value = cell.partition(":") if is_tagged and ":" in cell else (field, "", cell)
            if cell:
                seen[key := (sample, tag.strip(), channel)] += 1
                place = channel if seen[key] == 1 else f"{channel}, {seen[key]}"
                columns[tag.strip(), place][sample] = value.strip()
    uses = Counter(tag for tag, _ in columns)
    named = {
        tag if uses[tag] == 1 else f"{tag} ({place})": values
        for (tag, place), values in columns.items()
    }
    return pd.DataFrame(named, dtype=object).sort_index().fillna("")
