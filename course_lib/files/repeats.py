"""Rows that are not separate samples: one patient's rows, or one sample under several settings.

A column's name cannot be relied on to show these. The way in which its values repeat can.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from course_lib.files.cell_values import fractions, numbers
from course_lib.files.choices import Choices, OpenChoice
from course_lib.files.table import Table, heading
from course_lib.metrics.labels import listing
from course_lib.refusal import Refusal

PATIENT = re.compile(r"patient|donor|subject|individual|participant|person|mouse|animal")
NO_PATIENT = re.compile(r"(\w+ )?(age|stage|grade|fold|resample)( \w+)*")
FEWEST_PATIENTS = 5  # a column with fewer values is more likely a sex, a stage or a hospital
MOST_SETTINGS = 200  # offered in the menu

Subset = tuple[tuple[str, Any], ...]  # columns, each with the value that the chosen rows have


def repeating(columns: Iterable[pd.Series]) -> list[pd.Series]:
    """The columns that could name patients: some values repeat, and none is a measurement."""
    return [
        cells
        for cells in columns
        if not fractions(cells.head(20).astype(str))
        and 1 < (filled := cells[cells != ""]).nunique() < len(filled)
    ]


def likely_patients(columns: Iterable[pd.Series], outcomes: Sequence[pd.Series]) -> list[str]:
    """The names of the columns whose repeats look like those of patients.

    `outcomes` are the rows' classes, and anything else in which one patient's rows may be alike.

    >>> case = pd.Series(list("aaabbbcccddd"), name="case")
    >>> sex = pd.Series(list("FMFMFMFMFMFM"), name="sex")
    >>> likely_patients([case, sex], [pd.Series(["ill"] * 6 + ["well"] * 6)])
    ['case']
    """
    coded = [pd.factorize(outcome)[0] for outcome in outcomes]
    return [
        cells.name
        for cells in repeating(columns)
        if _like_patients(cells.name, pd.factorize(cells)[0], coded)
    ]


def _like_patients(name: str, codes: np.ndarray, outcomes: list[np.ndarray]) -> bool:
    if NO_PATIENT.fullmatch(heading(name)):
        return False
    sizes, classes = np.bincount(codes), outcomes[0]
    is_many = len(sizes) >= FEWEST_PATIENTS
    is_nested = len(sizes) > classes.max() + 1 and _determines(codes, classes)
    if PATIENT.search(heading(name)) and (is_many or is_nested or len(heading(name).split()) == 1):
        return True
    usual = np.bincount(sizes).argmax()
    if is_many and 1 < usual < len(sizes) and np.mean(sizes == usual) >= 0.8:
        return True  # a design such as two samples from each of 20 patients
    return (is_many or is_nested) and any(_associated(codes, each) for each in outcomes)


def _determines(codes: np.ndarray, outcome: np.ndarray) -> bool:
    """Whether the rows that share a code all share their outcome."""
    one_of_each = np.empty(codes.max() + 1, dtype=int)
    one_of_each[codes] = outcome
    return bool((one_of_each[codes] == outcome).all())


def _associated(codes: np.ndarray, outcome: np.ndarray) -> bool:
    """Whether rows with one code are more alike than chance, by Pearson's chi-squared test."""
    from scipy.special import chdtrc

    rows, columns = np.bincount(codes), np.bincount(outcome)
    cells, counts = np.unique(codes * len(columns) + outcome, return_counts=True)
    expected = rows[cells // len(columns)] * columns[cells % len(columns)] / len(codes)
    statistic = (counts**2 / expected).sum() - len(codes)
    freedom = (len(rows) - 1) * (len(columns) - 1)
    return freedom > 0 and chdtrc(freedom, statistic) < 0.05


def one_setting(table: Table, actual: str, predicted: str, choices: Choices) -> Table:
    """The rows of one model, where the file lists each sample once for every setting tried."""
    given: Subset | None = choices.given.get("subset")
    settings = _setting_columns(table, actual, predicted)
    if not settings and not given:
        return table
    combinations = table.cells[settings].drop_duplicates().head(MOST_SETTINGS).to_numpy(object)
    options = [*(tuple(zip(settings, each, strict=True)) for each in combinations if settings), ()]
    choices.options["subset"] = options
    if given is not None:
        chosen = _rows_with(table, given)
        if not given or not settings or not _setting_columns(chosen, actual, predicted):
            choices.made["subset"] = given
            return chosen
    raise OpenChoice(
        f"The same samples seem to appear once for each value of {listing(settings)}. If these are "
        "different models or settings, a score of all the rows describes none of them. Choose "
        f"under Rows (in code, subset={dict(options[0])}, or subset={{}} for all the rows).",
        "subset",
        options,
    )


def _rows_with(table: Table, subset: Subset) -> Table:
    for name, value in subset:
        cells = table.column(name)
        [number] = numbers(np.array([str(value)]))
        chosen = (cells.astype(str) == str(value)) | (numbers(cells) == number)
        if not chosen.any():
            values = listing(cells.unique().tolist())
            raise Refusal(f"No row has {value!r} in the column {name!r}. It has {values}.")
        table = replace(table, cells=table.cells[chosen])
    return table


def _setting_columns(table: Table, actual: str, predicted: str) -> list[str]:
    """The columns under each of whose values the same samples come again."""
    sides = table.side_columns(actual, predicted)
    coded = {each.name: pd.factorize(each, use_na_sentinel=False)[0] for each in sides}
    coded = {name: codes for name, codes in coded.items() if 0 < codes.max() < 0.6 * len(codes)}
    if not coded:
        return []
    truth = pd.factorize(table.column(actual))[0]
    names = [
        each for each in coded.values() if each.max() > truth.max() and _determines(each, truth)
    ]
    return [
        name
        for name, codes in coded.items()
        if any(_crosses(codes, samples) for samples in names) or _same_order(codes, truth)
    ]


def _crosses(setting: np.ndarray, samples: np.ndarray) -> bool:
    """Whether nearly every sample has equally many rows under each setting."""
    shape = samples.max() + 1, setting.max() + 1
    if shape[0] * shape[1] > 2 * len(samples):
        return False
    counts = np.bincount(samples * shape[1] + setting, minlength=shape[0] * shape[1]).reshape(shape)
    return bool(np.mean(counts.min(axis=1) == counts.max(axis=1)) >= 0.8)


def _same_order(setting: np.ndarray, truth: np.ndarray) -> bool:
    """Where no column names the samples, the same run of classes under each setting shows them."""
    sizes = np.bincount(setting)
    if sizes.min() != sizes.max() or sizes[0] < 4 or truth.max() == 0:
        return False
    runs = truth[np.argsort(setting, kind="stable")].reshape(len(sizes), -1)
    return bool((runs == runs[0]).all())
