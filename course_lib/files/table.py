"""A table of text, and how its header is found among the rows of a file."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import pandas as pd

from course_lib.metrics.labels import listing, spelling
from course_lib.refusal import Refusal

MAX_CELLS = 30_000_000
HEAD_ROWS = 100  # filled rows searched for the header

Row = tuple[int, Sequence[str]]  # its number in the file, and its cells


@dataclass(frozen=True, eq=False)
class Table:
    cells: pd.DataFrame  # stripped text, indexed by row number in the file
    header_row: int
    notes: list[str] = field(default_factory=list)  # what the reader had to decide
    sheet: str | None = None
    sheets: Sequence[str] = ()  # all of the workbook's that hold something

    def find(self, name: str) -> str | None:
        """The column of that name, whatever its letter case, spaces or underscores."""
        names = self.cells.columns
        matches = [each for each in names if heading(each) == heading(name)]
        if len(matches) > 1:
            raise Refusal(
                f"Row {self.header_row} names the column {name!r} {len(matches)} times. "
                "Rename all but one."
            )
        return matches[0] if matches else None

    def column(self, name: str) -> pd.Series:
        found = self.find(name)
        if found is None:
            self.refuse_one_column()
            raise Refusal(
                f"There is no column {name!r}. The header, row {self.header_row}, has "
                f"{listing(list(self.cells.columns), 20)}."
            )
        return self.cells[found]

    def refuse_one_column(self) -> None:
        if len(self.cells.columns) == 1:
            raise Refusal(
                f"The file has only one column, {self.cells.columns[0]!r:.60}. If spaces separate "
                "its values, save it with commas or tabs in their place."
            )


def heading(name: str) -> str:
    """What is left of a column's name once letter case, spaces and underscores are ignored."""
    return spelling(str(name).replace("_", " "))


def hits(cells: Sequence[str], keys: set[str]) -> int:
    return len(keys & set(map(heading, cells)))


def find_header(head: list[Row], keys: set[str]) -> Row:
    """The first row with the most hinted names or, failing that, the first as wide as the table."""
    for (_, upper), (_, lower) in pairwise(head):  # a word that runs down a column is a value
        keys = keys - {heading(a) for a, b in zip(upper, lower, strict=False) if a == b}
    hinted = max(head, key=lambda row: hits(row[1], keys))
    if hits(hinted[1], keys):
        return hinted
    widths = [sum(bool(cell.strip()) for cell in cells) for _, cells in head]
    usual = max(Counter(widths).items(), key=lambda item: item[::-1])[0]
    # A column of row names often has no heading, and in a wide table a few others may have none.
    least = max(min(usual - 1, math.ceil(0.8 * usual)), min(usual, 2))
    return next(
        (number, cells)
        for (number, cells), width in zip(head, widths, strict=True)
        if width >= least or (2 * width > usual and "".join(cells[usual - 1 :]).strip())
    )


def cells_below(header: Row, rows: Iterable[Row]) -> pd.DataFrame:
    """Columns with neither a name nor a value are left out."""
    header_row, names = header
    width = len(names)
    numbers: list[int] = []
    flat: list[str] = []  # one list, as a million short ones keep the garbage collector busy
    for number, cells in rows:
        if number <= header_row:
            continue
        if len(cells) != width:
            if "".join(cells[width:]).strip():
                raise Refusal(
                    f"Row {number} has {len(cells)} cells, but the header, row {header_row}, "
                    f"has {width}. Is there a separator or a decimal comma inside a value?"
                )
            cells = [*cells, *[""] * width][:width]
        numbers.append(number)
        flat.extend(cells)
        refuse_cells(len(flat))  # short rows are filled out, so a small file can still pass it
    columns = {place: list(map(str.strip, flat[place::width])) for place in range(width)}
    filled = {
        place: cells for place, cells in columns.items() if names[place].strip() or any(cells)
    }
    table = pd.DataFrame(filled, index=pd.Index(numbers, name="row"), dtype=object)
    table.columns = [names[place].strip() or f"column {place + 1}" for place in filled]
    return table


def refuse_cells(cells: int) -> None:
    if cells > MAX_CELLS:
        raise Refusal(
            f"The table passes the limit of {MAX_CELLS:,} cells. "
            "Save only the columns that you need."
        )
