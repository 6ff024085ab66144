"""Text with a separator between its cells: CSV, TSV, and what R's write.table makes."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice

from course_lib.files.cell_values import NUMBER
from course_lib.files.table import (
    HEAD_ROWS,
    Row,
    Table,
    cells_below,
    find_header,
    heading,
    hits,
    refuse_cells,
)
from course_lib.refusal import Refusal

MAX_ROWS = 2_000_000  # a worksheet holds no more than 1,048,576
SEPARATORS = "\t;,|"
HEAD_LETTERS = 2_000_000
QUOTED_NAMES = re.compile(r'\s*"[^"]*"([ ,]+"[^"]*")* *[\r\n]')  # a header as R writes it


class Delimited:
    """The layout is worked out from the first rows. `hints` are names that mark the header."""

    def __init__(self, text: str, hints: Iterable[str] = (), notes: Iterable[str] = ()) -> None:
        self.text = text.removeprefix("# ")  # NumPy's savetxt makes its header a comment
        self.notes, self._keys = list(notes), set(map(heading, hints))
        self.lines = (text.count("\n") or text.count("\r")) + (not text.endswith(("\n", "\r")))
        if self.lines > MAX_ROWS + 1:
            raise Refusal(
                f"The file has {self.lines:,} rows, and the limit is {MAX_ROWS:,}. "
                "Take a random sample."
            )
        self._joined: list[str] = []  # long rows that may be several
        self._start = _first_lines(self.text)
        self.separator = self._separator()
        head = self._head(self.separator)
        self.header_row, self.header = find_header(head, self._keys)
        lone = (len(head[0][1]), len(self.header), self.header_row) == (1, 2, 2)
        by_r = QUOTED_NAMES.match(self.text) and self.separator in " \t"
        if lone and by_r and not hits(self.header, self._keys):  # one heading, and not a title
            self.header_row, self.header = head[0]
        self.top = [cells for number, cells in head if number > self.header_row]
        if self.separator != " ":  # spaces also pad, so their count says little
            refuse_cells(text.count(self.separator) + self.lines)
        if self._starts_with_row_names():
            self.header = ["", *self.header]
            self.notes.append("The header is one name short, so the first column is row names.")

    def table(self) -> Table:
        cells = cells_below((self.header_row, self.header), self._rows())
        joined = [
            f"Rows {rows} were read as one, since quotation marks join them. "
            "If they are separate samples, delete the marks."
            for rows in self._joined[:3]
        ]
        return Table(cells, self.header_row, self.notes + joined)

    def below_header(self) -> bytes:
        above = "".join(islice(io.StringIO(self._start, newline=""), self.header_row))
        return self.text.encode()[len(above.encode()) :]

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
        records = _records(self._start, separator)
        head: list[Row] = [(at, cells) for at, _, cells in islice(records, HEAD_ROWS) if cells]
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

    def _rows(self) -> Iterator[Row]:
        lines: list[str] = []
        for start, end, cells in _records(self.text, self.separator):
            if end > start or not cells:
                lines = lines or io.StringIO(self.text, newline="").readlines()
                self._check_long_row(start, lines[start - 1 : end], cells)
            yield start, cells

    def _check_long_row(self, start: int, lines: list[str], cells: list[str]) -> None:
        """A quoted cell may hold line breaks. So does a stray quotation mark, by mistake."""
        try:
            tidy = (re.sub('" +', '" ' if self.separator == " " else '"', line) for line in lines)
            next(csv.reader(tidy, delimiter=self.separator, skipinitialspace=True, strict=True))
        except csv.Error:
            raise Refusal(
                f"Row {start} runs on into the rows below it. Close or delete its quotation mark."
            ) from None
        inside = "".join(cell for cell in cells if "\n" in cell or "\r" in cell)
        breaks = re.findall(rf"{re.escape(self.separator)}(?! )", inside)  # prose has a space there
        if self.separator != " " and len(breaks) >= len(self.header) - 1 > 0:
            self._joined.append(f"{start} to {start + len(lines) - 1}")


def _first_lines(text: str) -> str:
    """Whole lines only, however wide the table is."""
    start = text[:HEAD_LETTERS]
    if len(text) > HEAD_LETTERS:
        start = start[: start.rfind("\n") + 1] or start
    return "".join(islice(io.StringIO(start, newline=""), 100 * HEAD_ROWS))


def _records(text: str, separator: str) -> Iterator[tuple[int, int, list[str]]]:
    """Each filled row's first line, last line and cells. One with an endless cell has no cells."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    start = 1
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield start, reader.line_num, cells
            start = reader.line_num + 1
    except csv.Error:
        yield start, reader.line_num, []
