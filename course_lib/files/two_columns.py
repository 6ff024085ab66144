"""The quick way to two columns of a long text file: pandas' parser, where the file is regular."""

import io
import warnings
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from course_lib.files.cell_values import SUMMARY, THOUSANDS, fractions
from course_lib.files.delimited import Delimited
from course_lib.files.table import Table, heading
from course_lib.metrics.labels import spelling

SHORT = 20  # rows: a shorter file is as quickly read in full
# From 3.1, pandas reads every digit of a number without being asked.
EXACT: dict[str, Any] = {"float_precision": "round_trip"} if pd.__version__ < "3.1" else {}


def two_columns(file: Delimited, actual: str, predicted: str) -> Table:
    """Labels come as categories, and scores as numbers, so no work is done cell by cell in Python.

    An irregular file is read in full, which gives the same values or names the row at fault.
    """
    names = [heading(name) for name in file.header]
    wanted = heading(actual), heading(predicted)
    distinct = len({*wanted, ""}) == 3 and all(names.count(name) == 1 for name in wanted)
    if distinct and len(file.top) > SHORT and not _may_end_in_summary(file):
        with suppress(_Irregular):
            cells = _read(file, *map(names.index, wanted))
            cells.columns = [file.header[place].strip() for place in cells.columns]
            return Table(cells, file.header_row, file.notes)
    return file.table()


class _Irregular(Exception):
    pass


def _read(file: Delimited, actual: int, predicted: int) -> pd.DataFrame:
    shown = fractions(row[predicted].strip() for row in file.top if len(row) > predicted)
    scored = any(not THOUSANDS.fullmatch(each) and "%" not in each for each in shown)
    kinds: dict[int, Any] = dict.fromkeys(range(len(file.header)), "S1")  # empty or not
    kinds |= {actual: _label_kind(file, actual), predicted: _label_kind(file, predicted)}
    kinds |= {predicted: float} if scored else {}
    decimal = "," if scored and any("," in each for each in shown) else "."
    cells = _parse(file, kinds, decimal)
    for place in [actual] if scored else [actual, predicted]:
        cells[place] = _stripped(cells[place], kinds[place])
    gaps = _empty(cells[actual]) | _empty(cells[predicted])
    if not all(_empty(column[gaps]).all() for _, column in cells.items()):
        raise _Irregular  # those rows have a gap, or else spaces that only look like a value
    cells = cells.loc[~gaps if gaps.any() else slice(None), [actual, predicted]]
    if scored and (fractions(cells[actual].cat.categories) or np.isinf(cells[predicted]).any()):
        raise _Irregular
    return cells


def _label_kind(file: Delimited, place: int) -> Any:
    """Eight bytes hold a short label, such as 0 or Yes, and can be compared as one number."""
    longest = max(len("".join(row[place : place + 1]).encode()) for row in file.top)
    return "S8" if longest <= 5 else object


def _parse(file: Delimited, kinds: dict[int, Any], decimal: str) -> pd.DataFrame:
    try:
        with warnings.catch_warnings(action="error", category=pd.errors.ParserWarning):
            cells = pd.read_csv(
                io.BytesIO(file.below_header()),
                sep=file.separator,
                names=list(kinds),
                dtype=kinds,
                decimal=decimal,
                index_col=False,
                skipinitialspace=True,
                skip_blank_lines=False,
                keep_default_na=False,
                na_values={place: [""] for place, kind in kinds.items() if kind is float},
                low_memory=False,
                **EXACT,
            )
    except (ValueError, pd.errors.ParserWarning):  # a row too long, or a score that is no number
        raise _Irregular from None
    if len(cells) != file.lines - file.header_row:  # a cell holds a line break
        raise _Irregular
    return cells.set_axis(pd.RangeIndex(file.header_row + 1, file.lines + 1, name="row"))


def _empty(cells: pd.Series) -> pd.Series:
    if cells.dtype == float:
        return cells.isna()
    return cells == "" if isinstance(cells.dtype, pd.CategoricalDtype) else cells.isin([b""])


def _stripped(cells: pd.Series, kind: Any) -> pd.Series:
    if kind == "S8":
        codes, packed = pd.factorize(np.asarray(cells, "S8").view(np.int64))
        if max(map(len, packed.view("S8"))) == 8:  # it may have been cut short
            raise _Irregular
        written = [label.decode() for label in packed.view("S8")]
    else:
        codes, written = pd.factorize(cells)
    merged, labels = pd.factorize(np.array([each.strip() for each in written], dtype=object))
    return pd.Series(pd.Categorical.from_codes(merged, labels)[codes], cells.index)


def _may_end_in_summary(file: Delimited) -> bool:
    ending = file.text[-10_000:].rstrip(f'{file.separator} \t\r\n"').splitlines()[-1:]
    words = (cell.strip('" ') for line in ending for cell in line.split(file.separator))
    return not ending or any(SUMMARY.fullmatch(spelling(word)) for word in words)
