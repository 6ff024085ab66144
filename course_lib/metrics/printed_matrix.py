"""Checks a confusion matrix that was typed in or read from a file, and names its classes."""

from collections.abc import Iterable, Mapping
from typing import Any

from course_lib.metrics.labels import Labels, listing, plain_column, spelling
from course_lib.refusal import Refusal

MAX_TOTAL = 10**15  # below this, floats count exactly and sums of tables do not overflow
Rows = list[list[int]]


def read_counts(table: Any, labels: Labels | None) -> tuple[list[Any], Rows]:
    """The classes and the rows of a square table of counts."""
    rows = _whole_numbers(table)
    if labels is None:  # which, if given, say how many classes there are
        _refuse_totals(rows)
    given = None if labels is None else _distinct(labels, "labels")
    names = None
    if hasattr(table, "columns"):  # a DataFrame
        names, rows = _matched(table, rows, renamed=given is not None)
    height, width = len(rows), len(rows[0])
    if height != width:
        raise Refusal(
            f"The table has {height} rows and {width} columns. It needs one of each per class, "
            "with no totals."
        )
    if given is None:
        return names or list(range(height)), rows
    if len(given) != height:
        raise Refusal(f"The table has {height} classes, but labels names {len(given)}.")
    if names and set(given) == set(names):
        rows = _rearranged(rows, names, names, given)
    return given, rows


def rows_of(table: Any) -> list[list[Any]] | None:
    """A DataFrame, an array or a list of rows as a list of equally long lists, or else None."""
    if hasattr(table, "to_numpy"):
        table = table.to_numpy(dtype=object)
    if hasattr(table, "tolist"):
        table = table.tolist()
    if not _is_row(table) or not all(map(_is_row, table := list(table))):
        return None
    rows = [list(row) for row in table]
    return rows if len(set(map(len, rows))) == 1 and rows[0] else None


def _is_row(values: Any) -> bool:
    return isinstance(values, Iterable) and not isinstance(values, str | Mapping)


def _whole_numbers(table: Any) -> Rows:
    cells = rows_of(table)
    if cells is None:
        raise Refusal("The table must be rows of counts, all equally long: [[8, 2], [1, 9]].")
    rows = [[_count(cell, i, j) for j, cell in enumerate(row)] for i, row in enumerate(cells)]
    if not 0 < sum(map(sum, rows)) <= MAX_TOTAL:
        raise Refusal(f"The counts must add up to at least 1 and at most {MAX_TOTAL:,}.")
    return rows


def _count(cell: Any, row: int, column: int) -> int:
    try:
        if float(cell) >= 0 and float(cell).is_integer():
            return int(float(cell))
    except (TypeError, ValueError, OverflowError):
        pass
    raise Refusal(
        f"Row {row + 1}, column {column + 1} of the table holds {cell!r}. Each cell must be a "
        "count: a whole number, 0 or more, and not a share or a name."
    )


def _refuse_totals(rows: Rows) -> None:
    """One line of a square table may be the sum of the others by chance. Two hardly are."""
    height, width = len(rows), len(rows[0])
    last_row = height > 2 and all(sum(each[:-1]) == each[-1] for each in zip(*rows, strict=True))
    last_column = width > 2 and all(sum(row[:-1]) == row[-1] for row in rows)
    if (last_row and (last_column or height > width)) or (last_column and width > height):
        raise Refusal(
            "The table seems to end in totals. Leave them out or, if they are a class, "
            "name every class with labels=."
        )


def _matched(table: Any, counts: Rows, renamed: bool) -> tuple[list[Any] | None, Rows]:
    """A DataFrame's classes, and its counts with their columns in the order of their rows."""
    rows, columns = _distinct(table.index, "The rows"), _distinct(table.columns, "The columns")
    # A file's header is text, even where its first column is read as numbers.
    row_keys, column_keys = ([spelling(str(name)) for name in axis] for axis in (rows, columns))
    # pd.crosstab leaves out a class that is never predicted, or never actual.
    for names, keys in ((rows, row_keys), (columns, column_keys)):
        if set(keys) >= {*row_keys, *column_keys}:
            return names, _rearranged(counts, row_keys, column_keys, keys)
    named = [axis for axis in (rows, columns) if axis != list(range(len(axis)))]
    if len(named) == 1:
        return named[0], counts
    if renamed and set(row_keys).isdisjoint(column_keys):
        return None, counts
    raise Refusal(
        f"The rows are named {listing(rows)}, but the columns {listing(columns)}. Give them the "
        "same names or, to match them by position, pass table.to_numpy() and labels=."
    )


def _rearranged(counts: Rows, rows: list[Any], columns: list[Any], order: list[Any]) -> Rows:
    """A square table with its rows and columns in `order`. What `counts` lacks is 0."""
    named = {
        name: dict(zip(columns, row, strict=True)) for name, row in zip(rows, counts, strict=True)
    }
    return [[named.get(row, {}).get(column, 0) for column in order] for row in order]


def _distinct(names: Labels, role: str) -> list[Any]:
    labels = plain_column(names, role, classes=True)
    if len(set(labels)) < len(labels):
        raise Refusal(f"{role} must name each class once: {listing(labels)}.")
    return labels
