"""Text with a separator between its cells: CSV, TSV, and what R's write.table makes."""

import csv
import io
import re
import warnings
from collections.abc import Collection, Iterable
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from course_lib.files.cell_values import DECIMAL_COMMA, NUMBER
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
from course_lib.refusal import Refusal

MAX_ROWS = 2_000_000  # a worksheet holds no more than 1,048,576
SEPARATORS = "\t;,|"
HEAD_LETTERS = 2_000_000
# Reading in parts saves memory. It is quicker for a narrow table, and slower for a wide one.
LONG_TEXT, NARROW_TABLE = 30_000_000, 10  # letters, and columns
QUOTED_NAMES = re.compile(r'\s*"[^"]*"([ ,]+"[^"]*")* *[\r\n]')  # a header as R writes it
# From 3.1, pandas reads every digit of a number without being asked.
EXACT: dict[str, Any] = {"float_precision": "round_trip"} if pd.__version__ < "3.1" else {}


class Delimited:
    """The first rows show the separator and the header. Then pandas reads the rows below it.

    `hints` are column names that mark the header.
    """

    def __init__(self, text: str, hints: Iterable[str] = (), notes: Iterable[str] = ()) -> None:
        if "\0" in text:
            raise Refusal(
                "This is not a CSV, TSV or xlsx file. It may be an old .xls, a workbook with a "
                "password, or a data file of R, SPSS or Stata. Save it as 'CSV UTF-8'."
            )
        self.text = text.removeprefix("# ")  # NumPy's savetxt makes its header a comment
        self.notes, self._keys = list(notes), set(map(heading, hints))
        self.lines = (text.count("\n") or text.count("\r")) + (not text.endswith(("\n", "\r")))
        if self.lines > MAX_ROWS + 1:
            raise Refusal(
                f"The file has {self.lines:,} rows, and the limit is {MAX_ROWS:,}. "
                "Take a random sample."
            )
        self._start = _first_lines(self.text)
        self.separator = self._separator()
        head = self._head(self.separator)
        self.header_row, self.header = find_header(head, self._keys)
        lone = (len(head[0][1]), len(self.header), self.header_row) == (1, 2, 2)
        by_r = QUOTED_NAMES.match(self.text) and self.separator in " \t"
        if lone and by_r and not hits(self.header, self._keys):  # one heading, and not a title
            self.header_row, self.header = head[0]
        self.top = [cells for number, cells in head if number > self.header_row]
        self._width = max(map(len, [self.header, *self.top]))
        refuse_cells(self._width * (self.lines - self.header_row))
        if self._starts_with_row_names():
            self.header = ["", *self.header]
            self.notes.append("The header is one name short, so the first column is row names.")

    def table(self, text_columns: Collection[int] | None = None) -> Table:
        """Every cell as text or, which is quicker, only the cells of the columns at these places.

        Each other column then comes as numbers if it holds only numbers, blanks and NA.
        """
        above = io.StringIO(self._start, newline="").readlines()
        last_above = self.header_row + sum(map(_line_breaks, self.header))
        source = io.BytesIO(self.text.encode())
        source.seek(len("".join(above[:last_above]).encode()))
        # pandas can cut a long row short without a word, so a spare column catches its next cell.
        body = self._parse(source, self._width + 1, text_columns)
        body.index += last_above + 1
        if len(body) != self.lines - last_above:
            body.index += self._lines_inside_cells(body)
        # Stripping a million cells is slow. A quoted cell may end in a line break.
        has_spaces = not self.text.isascii() or any(each in self.text for each in ' \t\v\f"')
        cells = named_cells((self.header_row, self.header), body, has_spaces=has_spaces)
        return Table(cells, self.header_row, self.notes)

    def _parse(self, source: io.BytesIO, width: int, text: Collection[int] | None) -> pd.DataFrame:
        text_places = set(range(width) if text is None else text)
        has_commas = any(DECIMAL_COMMA.search("\n".join(cells)) for cells in self.top)
        start = source.tell()
        if not self.top and not source.read().strip():
            return pd.DataFrame(columns=range(width), index=range(0), dtype=object)
        source.seek(start)
        try:
            with warnings.catch_warnings(action="ignore"):  # of mixed columns, mended below
                body = pd.read_csv(
                    source,
                    sep=self.separator,
                    names=range(width),
                    index_col=False,
                    dtype=object if text is None else dict.fromkeys(text, object),
                    decimal="," if has_commas and self.separator != "," else ".",
                    keep_default_na=False,
                    na_values={at: ["", "NA"] for at in range(width) if at not in text_places},
                    low_memory=len(self.text) > LONG_TEXT or width <= NARROW_TABLE,
                    skipinitialspace=True,
                    skip_blank_lines=False,
                    **EXACT,
                )
        except pd.errors.ParserError as error:
            if wider := re.search(r"saw (\d+)", str(error)):  # its extra cells may be empty
                refuse_cells((width := width + int(wider[1])) * self.lines)
                source.seek(start)
                return self._parse(source, width, text)
            unclosed = re.search(r"at row (\d+)", str(error))
            raise _runs_on(self.header_row + 1 + (int(unclosed[1]) if unclosed else 0)) from None
        for place, kind in enumerate(body.dtypes):
            if place not in text_places and kind.kind not in "iuf":
                body[place] = body[place].astype(object).fillna("").astype(str).astype(object)
        return body

    def _lines_inside_cells(self, body: pd.DataFrame) -> np.ndarray:
        """For each row, how many line breaks the quoted cells above it hold.

        Two stray quotation marks also make such a cell, out of all the rows between them.
        """
        text = body.select_dtypes(object).to_numpy()
        breaks = np.frompyfunc(_line_breaks, 1, 1)(text).astype(int)
        above = np.r_[0, breaks.sum(axis=1).cumsum()][:-1]
        is_spaced = (
            self._start.count(f"{self.separator} ") > self._start.count(self.separator) * 0.9
        )
        separator = re.escape(self.separator) + ("" if is_spaced else "(?! )")  # not as in prose
        for row, place in np.argwhere(breaks):
            if len(re.findall(separator, text[row, place])) >= len(self.header) - 1:
                raise _runs_on(body.index[row] + above[row])
        return above

    def _separator(self) -> str:
        """Labels hold spaces too, so a space separates only on evidence."""
        best = max([each for each in SEPARATORS if each in self._start] or ",", key=self._fit)
        named, split, *_ = self._fit(best)
        if split or not any(" " in line.strip() for line in self._start.splitlines()):
            return best
        (_, first), *below = self._head(" ")
        widths = {len(cells) for _, cells in below}
        even = len(widths) == 1 and max(widths) > 1 and max(widths) - len(first) in (0, 1)
        # A few words per line may be people's names. More, ending on a number, are a table.
        numeric = (
            even and max(widths) > 2 and all(NUMBER.fullmatch(cells[-1]) for _, cells in below)
        )
        quoted = even and QUOTED_NAMES.match(self.text)
        return " " if quoted or (not named and (numeric or self._fit(" ")[0] > 1)) else best

    def _fit(self, separator: str) -> tuple[int, bool, int, int]:
        head = self._head(separator)
        header = find_header(head, self._keys)[1]
        even = sum(len(cells) == len(header) for _, cells in head)
        return hits(header, self._keys), len(header) > 1, even, len(header)

    def _head(self, separator: str) -> list[Row]:
        lines = io.StringIO(self._start, newline="")
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        head: list[Row] = []
        row = 1
        with suppress(csv.Error):  # a cell without end, which `table` reports
            while len(head) < HEAD_ROWS and (cells := next(reader, None)) is not None:
                if "".join(cells).strip():
                    head.append((row, cells))
                row = reader.line_num + 1
        if not head:
            raise Refusal("The file is empty, or a quotation mark in its first row is not closed.")
        return head

    def _starts_with_row_names(self) -> bool:
        """R's write.table gives its column of row names no place in the header."""
        width = len(self.header)
        if (self.separator == "," or width == 1) and not QUOTED_NAMES.match(self.text):
            return False  # one cell too many is then more likely a decimal comma
        one_more = all(len(cells) == width + 1 and cells[-1].strip() for cells in self.top)
        return one_more and len({cells[0] for cells in self.top}) == len(self.top) > 0


def _line_breaks(cell: str) -> int:
    return cell.count("\n") or cell.count("\r")


def _runs_on(row: int) -> Refusal:
    return Refusal(
        f"Row {row} runs on into the rows below it, because of a quotation mark. "
        "Close or delete that mark."
    )


def _first_lines(text: str) -> str:
    """Whole lines only, however wide the table is."""
    start = text[:HEAD_LETTERS]
    if len(text) > HEAD_LETTERS:
        start = start[: start.rfind("\n") + 1] or start
    return "".join(islice(io.StringIO(start, newline=""), 100 * HEAD_ROWS))
