"""Reads arrays and Series: pairs them sample by sample, and turns their labels into codes."""

from collections import Counter
from collections.abc import Mapping, Set
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from course_lib.metrics.labels import (
    MAX_CLASSES,
    Labels,
    checked_labels,
    display_order,
    is_missing,
    listing,
    missing_label,
    refuse_too_many_classes,
    refuse_unequal_lengths,
    shared_classes,
    sorted_order,
)
from course_lib.refusal import Refusal


@dataclass(frozen=True)
class CodedLabels:
    """A column of labels: sample i has the label `labels[codes[i]]`.

    The labels are sorted, as in scikit-learn, and ties and seeded draws follow that order.
    Tables and pictures use `for_display`.
    """

    labels: list[Any]
    codes: np.ndarray
    categories: pd.CategoricalDtype | None = None  # where the column came with an order of its own

    @property
    def sizes(self) -> np.ndarray:
        """How many samples have each label."""
        return np.bincount(self.codes, minlength=len(self.labels))

    def decode(self, codes: np.ndarray) -> np.ndarray:
        """The labels that these codes stand for."""
        return self._label_array[codes]

    @cached_property
    def _label_array(self) -> np.ndarray:
        return np.asarray(pd.Index(self.labels, tupleize_cols=False))

    def series(self, names: pd.Index, name: str) -> pd.Series:
        """The column as a Series called `name`, with the samples' `names` as its index."""
        return pd.Series(self.decode(self.codes), names, self.categories, name)

    def among(self, labels: list[Any]) -> "CodedLabels":
        """The same column, coded by a longer or a reordered list of labels."""
        if labels == self.labels:
            return replace(self, labels=labels)
        place = {label: code for code, label in enumerate(labels)}
        codes = np.array([place[label] for label in self.labels])[self.codes]
        return replace(self, labels=labels, codes=codes)

    def for_display(self) -> "CodedLabels":
        """The same column in its reader's order: low, mid, high if so declared, or c1, c2, c10."""
        return self.among(display_order(self.labels, self.categories))


def column(values: Labels, role: str) -> pd.Series | np.ndarray:
    """One value for each sample. A Series keeps its sample names."""
    if isinstance(values, Mapping):
        values = pd.Series(values)
    if isinstance(values, pd.DataFrame) and values.shape[1] == 1:
        values = values.iloc[:, 0]
    if isinstance(values, pd.Series):
        return values
    if _declared_order(values) is not None:
        return pd.Categorical(values)  # an array that keeps that order
    if isinstance(values, str | bytes | Set) or not np.iterable(values):
        raise Refusal(f"{role} must be a list with one value a sample, not {values!r:.60}.")
    if hasattr(values, "__array__"):
        array = np.asarray(values)
    else:  # as objects, because numpy would quietly turn [1, "a"] into ["1", "a"]
        array = np.array(values if isinstance(values, list) else list(values), dtype=object)
    if array.ndim == 2 and array.shape[1] == 1:
        return array[:, 0]
    if array.ndim != 1:
        raise Refusal(f"{role} must be one column, but it is a table of shape {array.shape}.")
    return array


def line_up(first: Any, second: Any, roles: tuple[str, str]) -> Any:
    """`second` in the order of `first`: by sample name where both have names, else as given."""
    refuse_unequal_lengths(first, second, roles)
    named = all(isinstance(each, pd.Series | pd.DataFrame) for each in (first, second))
    if not named or first.index.equals(second.index):
        return second
    both = " and ".join(roles)
    by_position = f"To pair them by position, pass {roles[1]}.to_numpy()."
    if not (first.index.is_unique and second.index.is_unique):
        raise Refusal(f"{both} repeat sample names in different orders. {by_position}")
    places = second.index.get_indexer(first.index)
    if (places < 0).any():
        raise Refusal(
            f"{both} name different samples: {roles[1]} lacks "
            f"{listing(first.index[places < 0].tolist(), 4)}. {by_position}"
        )
    if _are_row_numbers(first.index, second.index):
        raise Refusal(
            f"{both} have the same row numbers as their index, in different orders. Should they "
            "be paired by index, or by position? To pair them by index, pass "
            f"{roles[1]}.loc[{roles[0]}.index]. {by_position}"
        )
    return second.iloc[places]


def line_up_all(**columns: Any) -> list[Any]:
    """Several columns about the same samples, in the order of the first that has sample names."""
    named = (role for role, each in columns.items() if isinstance(each, pd.Series | pd.DataFrame))
    lead = next(named, next(iter(columns)))
    return [
        each if each is None else line_up(columns[lead], each, (lead, role))
        for role, each in columns.items()
    ]


def _are_row_numbers(index: pd.Index, other: pd.Index) -> bool:
    """A new Series is numbered 0, 1, 2, ... whichever samples it holds, so these name nobody.

    An index that has the same title in both, such as "patient", was set on purpose.
    """
    if index.nlevels > 1 or (index.name is not None and index.name == other.name):
        return False
    if not str(index[0]).replace(".", "").isdigit():
        return False
    numbers = pd.to_numeric(index, errors="coerce").to_numpy(float)
    return bool((np.diff(np.sort(numbers)) == 1).all())


def sample_names(*columns: Any) -> pd.Index:
    """The index of the first column that has one, or else 0, 1, 2, ..."""
    indexes = (each.index for each in columns if isinstance(each, pd.Series | pd.DataFrame))
    return next(indexes, pd.RangeIndex(len(columns[0])))


def encode(values: pd.Series | np.ndarray, role: str, *, classes: bool = False) -> CodedLabels:
    """Check a column's labels, and code them. `classes` are limited in number."""
    try:
        codes, distinct = pd.factorize(values)
    except TypeError:
        raise Refusal(f"{role} must hold one label a sample, not a list a sample.") from None
    checked = distinct[: MAX_CLASSES if classes else None]
    blank = [code for code, label in enumerate(checked) if is_missing(label)]
    if blank or codes.min() < 0:
        position = int(np.isin(codes, [-1, *blank]).argmax())
        name = values.index[position] if isinstance(values, pd.Series) else None
        raise missing_label(role, position, name)
    labels = checked_labels(distinct, role, classes)
    coded = CodedLabels(labels, codes, _declared_order(values))
    return coded.among(sorted(labels, key=sorted_order))


def _declared_order(values: Any) -> pd.CategoricalDtype | None:
    dtype = getattr(values, "dtype", None)
    return dtype if isinstance(dtype, pd.CategoricalDtype) and dtype.ordered else None


def encode_pair(
    actual: Labels, predicted: Labels, *, classes: bool = False
) -> tuple[CodedLabels, CodedLabels]:
    """Two columns about the same samples, each with its own labels, as clusters have."""
    truth = column(actual, "actual")
    guess = line_up(truth, column(predicted, "predicted"), ("actual", "predicted"))
    return encode(truth, "actual", classes=classes), encode(guess, "predicted", classes=classes)


def encode_classes(actual: Labels, predicted: Labels) -> tuple[CodedLabels, CodedLabels]:
    """Two columns about the same samples that share one list of class labels."""
    truth, guess = encode_pair(actual, predicted, classes=True)
    labels = shared_classes(truth.labels, guess.labels)
    categories = truth.categories or guess.categories
    truth, guess = (replace(each, categories=categories) for each in (truth, guess))
    return truth.among(labels), guess.among(labels)


def count_columns(actual: Labels, predicted: Labels, classes: bool) -> Counter[tuple[Any, Any]]:
    """`labels.count_together`, for arrays and Series."""
    truth, guess = (encode_classes if classes else encode_pair)(actual, predicted)
    width = len(guess.labels)
    # Only the filled cells of the cross-table, so that a million clusters still fit in memory.
    cells, sizes = np.unique(truth.codes * width + guess.codes, return_counts=True)
    pairs = ((truth.labels[cell // width], guess.labels[cell % width]) for cell in cells.tolist())
    return Counter(dict(zip(pairs, sizes.tolist(), strict=True)))


def cross_table(rows: CodedLabels, columns: CodedLabels) -> np.ndarray:
    """How many samples have each row's label and each column's label."""
    height, width = len(rows.labels), len(columns.labels)
    refuse_too_many_classes(max(height, width))
    cells = rows.codes * width + columns.codes
    return np.bincount(cells, minlength=height * width).reshape(height, width)
