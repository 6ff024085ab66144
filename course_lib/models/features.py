"""Checks a table of measurements, and pairs it with its labels."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_complex, is_number

from course_lib.metrics.columns import CodedLabels, column, encode, line_up, sample_names
from course_lib.metrics.labels import Labels, listing
from course_lib.refusal import Refusal

Features = Any  # a DataFrame, an array or a list of rows; a flat list is one feature
MAX_MAGNITUDE = 1e100  # distances and variances square the values, which must not overflow
MAX_SPARSE_VALUES = 100_000_000  # in a sparse X, zeros included, as our models write them all out


@dataclass(frozen=True, eq=False)
class Samples:
    """Checked features, with each sample's class and name."""

    values: np.ndarray  # a row a sample, a column a feature
    classes: CodedLabels
    names: pd.Index
    columns: pd.Index | None  # None where the table had no column names

    @property
    def actual(self) -> pd.Series:
        return self.classes.series(self.names, "actual")

    def series(self, codes: np.ndarray, name: str) -> pd.Series:
        return pd.Series(self.classes.decode(codes), index=self.names, name=name)

    def like_these(self, X: Features) -> np.ndarray:
        """New samples, with their columns put in the order of these."""
        if self.columns is not None and isinstance(X, pd.DataFrame):
            missing = [name for name in self.columns if name not in X.columns]
            if missing:
                raise Refusal(f"X lacks columns that the model learnt from: {listing(missing)}.")
            X = X if X.columns.equals(self.columns) else X[self.columns]
        values = numeric_table(X)
        if values.shape[1] != self.values.shape[1]:
            raise Refusal(
                f"The model learnt from {self.values.shape[1]} features, but X has "
                f"{values.shape[1]}. Write one sample as a row in a list: [[1.75, 70]]."
            )
        return values


def samples(X: Features, y: Labels) -> Samples:
    """The checked features and classes, with their rows in the same order."""
    values = numeric_table(X)
    columns = X.columns if isinstance(X, pd.DataFrame) else None
    return Samples(values, *labels_of(X, len(values), y), columns)


def labels_of(X: Features, rows: int, y: Labels) -> tuple[CodedLabels, pd.Index]:
    """The classes in the order of X's rows, and the samples' names."""
    anchor = X if isinstance(X, pd.DataFrame | pd.Series) else range(rows)
    labels = line_up(anchor, column(y, "y"), ("X", "y"))
    return encode(labels, "y", classes=True), sample_names(anchor, labels)


def any_table(X: Features) -> Any:
    """X for another library's model, which may take missing values or text."""
    if hasattr(X, "tocsr"):
        return X.tocsr()
    if isinstance(X, pd.DataFrame):
        return X
    _refuse_other_types(X)
    array = np.asarray(X) if hasattr(X, "dtype") else np.array(X, dtype=object)
    if array.dtype.kind in "biu" or (array.dtype == object and all(map(is_number, array.flat))):
        array = array.astype(float)
    if array.dtype.kind == "f" and array.ndim == 1:
        return array[:, None]  # one feature
    return X if isinstance(X, pd.Series) else array


def _refuse_other_types(X: Features) -> None:
    if not isinstance(X, pd.DataFrame | pd.Series | np.ndarray | list | tuple | range):
        raise Refusal(f"X must be a DataFrame, an array or a list of rows, not {type(X)}.")


def numeric_table(X: Features) -> np.ndarray:
    """A copy of X as finite numbers."""
    if hasattr(X, "toarray"):  # sparse, as from an encoder in a pipeline
        if math.prod(X.shape) > MAX_SPARSE_VALUES:
            raise Refusal(
                f"X is sparse, and written out it would hold over {MAX_SPARSE_VALUES:,} values. "
                "Use fewer features, or one of scikit-learn's models."
            )
        X = X.toarray()
    _refuse_other_types(X)
    ragged = isinstance(X, list | tuple) and len({np.shape(row) for row in X}) > 1
    if ragged or getattr(X, "ndim", 1) not in (1, 2):
        raise Refusal("X must be a table with a row a sample, and all its rows equally long.")
    table = pd.DataFrame(X, copy=False)
    if table.empty:
        raise Refusal(f"X has {table.shape[0]} samples and {table.shape[1]} features.")
    dtypes = table.dtypes.tolist()
    for place, dtype in enumerate(dtypes):
        if dtype.kind in "biuf":
            continue
        cells = table.iloc[:, place].dropna()
        text = next((cell for cell in cells if not is_number(cell) or is_complex(cell)), None)
        if text is not None:
            raise Refusal(
                f"Column {table.columns[place]!r} of X holds {text!r}, which is text or another "
                "non-number. Convert the column to numbers, or drop it."
            )
    if np.dtype(object) in dtypes:  # pd.NA among objects has no float
        table = table.where(table.notna(), np.nan)
    values = np.array(table.to_numpy(dtype=float, na_value=np.nan), order="C")
    if not -MAX_MAGNITUDE < values.min() <= values.max() < MAX_MAGNITUDE:
        row, place = np.argwhere(~(np.abs(values) < MAX_MAGNITUDE))[0]
        fault = "far too large" if np.isfinite(values[row, place]) else "missing or infinite"
        raise Refusal(
            f"Column {table.columns[place]!r} of X has a {fault} value for sample "
            f"{table.index[row]}. Put it right, or drop that sample."
        )
    return values
