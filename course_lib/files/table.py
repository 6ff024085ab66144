"""A table of text, and how its header is found among the rows of a file."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from course_lib.metrics.labels import listing, spelling
from course_lib.refusal import Refusal

MAX_CELLS = 40_000_000
HEAD_ROWS = 100  # filled rows searched for the header
END_COLUMNS = 50  # at each end of a wide table, searched for patients, settings and other models

Row = tuple[int, Sequence[str]]  # its number in the file, and its cells


@dataclass(frozen=True, eq=False)
class Table:
    """A file's table. Its cells are text, unless the caller asked for columns of numbers."""

    cells: pd.DataFrame  # indexed by row number in the file
    header_row: int
    notes: list[str] = field(default_factory=list)  # what the reader had to decide
    sheet: str | None = None
    sheets: Sequence[str] = ()  # all of the workbook's that hold something

    def find(self, name: str) -> str | None:
        """The column of that name, whatever its letter case, spaces or underscores."""
        wanted = heading(name)
        matches = [each for each in self.cells.columns.tolist() if heading(each) == wanted]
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

    def side_columns(self, *apart_from: str) -> list[pd.Series]:
        """The columns that may describe the rows. In a wide table, those are at its two ends."""
        names = self.cells.columns
        places = np.flatnonzero(~names.isin(apart_from) & ~names.duplicated(keep=False))
        return [cells for _, cells in self.cells.iloc[:, _ends(places.tolist())].items()]

    def refuse_one_column(self) -> None:
        if len(self.cells.columns) == 1:
            raise Refusal(
                f"The file has only one column, {self.cells.columns[0]!r:.60}. If spaces separate "
                "its values, save it with commas or tabs in their place."
            )


@lru_cache(maxsize=2**16)
def heading(name: str) -> str:
    """What is left of a column's name once letter case, spaces and underscores are ignored."""
    return spelling(str(name).replace("_", " "))


def hits(cells: Sequence[str], keys: set[str]) -> int:
    return len(keys & set(map(heading, _ends(cells)))) if keys else 0


def _ends(cells: Sequence[Any]) -> Sequence[Any]:
    return cells if len(cells) <= 2 * END_COLUMNS else [*cells[:END_COLUMNS], *cells[-END_COLUMNS:]]


def find_header(head: list[Row], keys: set[str]) -> Row:
    """The first row with the most hinted names or, failing that, the first as wide as the table."""
    for (_, upper), (_, lower) in pairwise(head):  # a word that runs down a column is a value
        keys = keys - {
            heading(a) for a, b in zip(_ends(upper), _ends(lower), strict=False) if a == b
        }
    hinted = max(head, key=lambda row: hits(row[1], keys))
    if hits(hinted[1], keys):
        return hinted
    widths = [sum(map(bool, map(str.strip, cells))) for _, cells in head]
    usual = max(Counter(widths).items(), key=lambda item: item[::-1])[0]
    # A column of row names often has no heading, and in a wide table a few others may have none.
    least = max(min(usual - 1, math.ceil(0.8 * usual)), min(usual, 2))
    return next(
        (number, cells)
        for (number, cells), width in zip(head, widths, strict=True)
        if width >= least or (2 * width > usual and "".join(cells[usual - 1 :]).strip())
    )


def named_cells(header: Row, body: pd.DataFrame, *, has_spaces: bool = True) -> pd.DataFrame:
    """The rows below a header, with its names and with their text stripped.

    `body` has the columns 0, 1, 2, ... and the rows' numbers in the file. Empty rows are left
    out, and so are columns with neither a name nor a value.
    """
    header_row, names = header
    is_text = np.array([kind.kind not in "iuf" for kind in body.dtypes], dtype=bool)
    text = body if is_text.all() else body.loc[:, is_text]
    cells = text.to_numpy(object)
    stripped = np.frompyfunc(str.strip, 1, 1)(cells) if has_spaces else cells
    text = pd.DataFrame(stripped, text.index, text.columns, dtype=object, copy=False)
    body = text if is_text.all() else text.join(body.loc[:, ~is_text]).sort_index(axis="columns")

    extra = _is_filled(body.iloc[:, len(names) :])
    if extra.any():
        row = extra.any(axis=1).argmax()
        raise Refusal(
            f"Row {body.index[row]} has {len(names) + np.flatnonzero(extra[row])[-1] + 1} cells, "
            f"but the header, row {header_row}, has {len(names)}. "
            "Is there a separator or a decimal comma inside a value?"
        )
    kept = [at for at, name in enumerate(names) if name.strip() or _is_filled(body[[at]]).any()]
    body = body[kept].set_axis([names[at].strip() or f"column {at + 1}" for at in kept], axis=1)
    start_empty = body[~_is_filled(body.iloc[:, :1]).any(axis=1)]
    empty = start_empty.index[~_is_filled(start_empty).any(axis=1)] if len(start_empty) else []
    return (body.drop(empty) if len(empty) else body).rename_axis("row")


def _is_filled(cells: pd.DataFrame) -> np.ndarray:
    values = cells.to_numpy()
    return pd.notna(values) & (values != "")


def refuse_cells(cells: int) -> None:
    if cells > MAX_CELLS:
        raise Refusal(
            f"The table passes the limit of {MAX_CELLS:,} cells. "
            "Save only the columns that you need."
        )
