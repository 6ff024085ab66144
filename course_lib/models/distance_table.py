"""Checks a table of distances between samples, as the lecture prints one."""

import math
from collections.abc import Mapping
from numbers import Real
from typing import Any

from course_lib.metrics.labels import Labels, listing, plain_column, refuse_unequal_lengths
from course_lib.metrics.printed_matrix import rows_of
from course_lib.refusal import Refusal

MAX_TABLE_SAMPLES = 1_000


def read_distances(X: Any, y: Labels) -> tuple[list[list[float]], list[Any], Any]:
    """The distances as a square list of rows, each sample's label, and the samples' names."""
    if hasattr(X, "__len__") and len(X) > MAX_TABLE_SAMPLES:
        raise Refusal(
            f"A table of distances may have up to {MAX_TABLE_SAMPLES:,} samples. "
            "For more, give choose_k the features themselves."
        )
    rows = rows_of(X)
    if rows is None or len(rows) != len(rows[0]):
        raise Refusal(
            'With distance="precomputed", X must be a square table of distances: a row and a '
            "column for each training sample. Leave out any sample whose label is unknown."
        )
    if hasattr(X, "columns"):  # a DataFrame
        from course_lib.metrics.columns import column, line_up

        rows, y = _in_the_order_of_its_rows(X, rows), line_up(X, column(y, "y"), ("X", "y"))
    actual, names = labels_and_names(y)
    refuse_unequal_lengths(rows, actual, ("X", "y"))
    _refuse_impossible_distances(rows)
    return [list(map(float, row)) for row in rows], actual, X.index if hasattr(X, "loc") else names


def labels_and_names(y: Labels) -> tuple[list[Any], Any]:
    """The checked labels, and the samples' names: a dict's keys, a Series' index, or 0, 1, 2."""
    if isinstance(y, Mapping):
        return plain_column(list(y.values()), "y", classes=True), list(y)
    actual = plain_column(y, "y", classes=True)
    return actual, y.index if hasattr(y, "loc") else range(len(actual))  # type: ignore[attr-defined]


def _in_the_order_of_its_rows(table: Any, rows: list[list[Any]]) -> list[list[Any]]:
    """Columns with other names than the rows, such as "to P1", stay in their order."""
    names, columns = (list(map(str, axis)) for axis in (table.index, table.columns))
    if names == columns or set(names).isdisjoint(columns):
        return rows
    if sorted(names) != sorted(set(columns)):
        raise Refusal(
            f"The rows of X are named {listing(names)}, but its columns {listing(columns)}. Give "
            "them the same names or, to match them by position, pass X.to_numpy()."
        )
    order = [columns.index(name) for name in names]
    return [[row[place] for place in order] for row in rows]


def _refuse_impossible_distances(rows: list[list[Any]]) -> None:
    for i, row in enumerate(rows):
        for j, cell in enumerate(row):
            if not (isinstance(cell, float | Real) and 0 <= float(cell) < math.inf):
                fault = "a distance is a number, 0 or more"
            elif i == j and float(cell) > 1e-6:
                fault = "a sample's distance to itself is 0"
            elif j < i and not math.isclose(cell, rows[j][i], rel_tol=1e-6, abs_tol=1e-9):
                fault = f"row {j + 1}, column {i + 1} is the same distance, and holds {rows[j][i]}"
            else:
                continue
            raise Refusal(f"Row {i + 1}, column {j + 1} of X holds {cell!r}, but {fault}.")
