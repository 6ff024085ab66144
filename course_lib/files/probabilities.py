"""Files that give a probability for each class, or the probability of the predicted class."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from course_lib.files.cell_values import distinct, labels, likeness, numbers
from course_lib.files.missing_values import MAYBE_MISSING
from course_lib.files.name_evidence import PREDICTION, class_in, names_a_result, telling, word_set
from course_lib.files.table import HEAD_ROWS, Table
from course_lib.metrics.labels import listing, refuse_too_many_classes
from course_lib.refusal import Refusal

ClassColumns = dict[Any, str]  # for each class, the name of the column with its probability


def classes_in(cells: pd.Series) -> list[Any]:
    """The different labels in a column of text, apart from those that may be missing values."""
    written = [value for value in distinct(cells) if not MAYBE_MISSING.fullmatch(value)]
    refuse_too_many_classes(len(written))
    return labels([pd.Series(written, dtype=object)], [])[0].unique().tolist()


def find_class_columns(table: Table, actual: str, classes: Sequence[Any]) -> list[ClassColumns]:
    """Each model's set of columns that are named after the classes, and that add up to 1 or 100."""
    named: dict[Any, list[str]] = {label: [] for label in classes}
    names = table.cells.columns.drop_duplicates(keep=False).drop(actual, errors="ignore")
    for name in telling(names.tolist(), classes):
        if len(found := class_in(name, classes)[0]) == 1:
            named[found[0]].append(name)
    top = replace(table, cells=table.cells.head(HEAD_ROWS))
    sets = [
        dict(sorted(zip(classes, each, strict=True), key=lambda pair: names.get_loc(pair[1])))
        for each in zip(*named.values(), strict=False)
    ]
    return [each for each in sets if len(each) > 1 and _add_up(read_probabilities(top, each))]


def _add_up(probabilities: pd.DataFrame) -> bool:
    totals = probabilities.dropna().sum(axis="columns")
    return len(totals) > 0 and np.allclose(totals, 1, atol=0.0051 * probabilities.shape[1])


def given_class_columns(table: Table, names: Sequence[str], classes: Sequence[Any]) -> ClassColumns:
    """The columns that the user listed. One may be for a class that no row of the file has."""
    columns = {}
    for name in (table.column(each).name for each in names):
        found, _ = class_in(name, classes)
        columns[found[0] if len(found) == 1 else name] = name
    if len(columns) < len(names) or any(label not in columns for label in classes):
        raise Refusal(
            f"The classes are {listing(classes)}, but the columns are {listing(names)}. "
            "Give one column for each class, with the class in its name."
        )
    return columns


def read_probabilities(table: Table, columns: ClassColumns) -> pd.DataFrame:
    """A column of numbers for each class. Percentages become probabilities."""
    values = {label: numbers(table.cells[name]) for label, name in columns.items()}
    found = pd.DataFrame(values, table.cells.index)
    return found / 100 if 99 <= found.sum(axis="columns").median() <= 101 else found


def most_probable_name(columns: ClassColumns) -> str:
    """The name of the column that `with_most_probable` adds."""
    first, *_, last = columns.values()
    return f"largest of {first} … {last}"


def with_most_probable(table: Table, columns: ClassColumns) -> Table:
    """The table with one more column: in each row, the class with the largest probability."""
    values = read_probabilities(table, columns).to_numpy()
    winners = np.array([str(label) for label in columns], dtype=object)[values.argmax(axis=1)]
    winners[~np.isfinite(values).all(axis=1)] = ""
    added = pd.Series(winners, table.cells.index, object, most_probable_name(columns))
    return replace(table, cells=pd.concat([table.cells, added], axis="columns"))


def label_columns(table: Table, actual: str, predicted: str = "") -> list[pd.Series]:
    """The other columns that hold the same labels as the actual column, as predictions do."""
    sides = table.side_columns(actual, predicted)
    sides = [cells for cells in sides if len(cells) <= 10_000 or not cells.head(10_000).is_unique]
    # Finding the classes reads every row, so it waits until some column could hold them.
    classes = {likeness(value) for value in distinct(table.column(actual))} if sides else set()
    found = []
    for cells in sides:
        values = [str(value) for value in pd.unique(cells.to_numpy()[:10_000])]
        if len(values) <= len(classes) + 2:  # with room for NA
            own = {likeness(value) for value in values if not MAYBE_MISSING.fullmatch(value)}
            if 2 * len(classes & own) > len(own):
                found.append(cells)
    return found


def as_classes(cells: pd.Series, data: pd.DataFrame) -> pd.Series:
    """A column of labels for the rows of `data`, spelt as its actual classes. Others are NaN."""
    meaning = {likeness(str(label)): label for label in data.actual.unique().tolist()}
    own = cells[data.index]
    return own.map({value: meaning.get(likeness(str(value))) for value in own.unique()})


def may_be_confidence(scores: pd.Series, classes: int) -> bool:
    """Whether no score is as low as a losing class's probability, as a fraction or a percentage."""
    whole = 1 if scores.max() <= 1 else 100
    return classes > 1 and whole / classes - 0.005 <= scores.min() < scores.max() <= whole


def confidence_sources(table: Table, actual: str, predicted: str, data: pd.DataFrame) -> list[str]:
    """The columns of labels of whose predicted class the scores may be the probability.

    PyCaret, Weka and Seurat write such scores. They are always high, whichever class is predicted.
    """
    scores = data.predicted.astype(float)
    if not may_be_confidence(scores, classes := data.actual.nunique()):
        return []
    if data.predicted.dtype != float and scores.nunique() <= classes:  # labels such as 50 and 60
        return []
    columns = label_columns(table, actual, predicted)
    names = [cells.name for cells in columns if as_classes(cells, data).nunique() > 1]
    # A column such as the sex may also hold 0s and 1s, so the likeliest names come first.
    return sorted(
        names, key=lambda name: (not PREDICTION & word_set(name), not names_a_result(name))
    )


def from_confidence(table: Table, source: str, data: pd.DataFrame) -> pd.DataFrame:
    """Both classes' probabilities, from that of the class which the column `source` predicts."""
    classes, scores = data.actual.unique().tolist(), data.predicted.astype(float)
    if len(classes) != 2:
        raise Refusal(
            "The predicted class's probability does not give those of the other classes. Choose "
            f"{source!r} as the predicted column, or save a probability for each class."
        )
    called = as_classes(table.column(source), data)
    if called.isna().any():
        raise Refusal(f"In row {called.isna().idxmax()}, {source!r} holds no class. Correct it.")
    scores = scores / (1 if scores.max() <= 1 else 100)
    return pd.DataFrame({each: scores.where(called == each, 1 - scores) for each in classes})
