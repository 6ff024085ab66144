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
PLAINLY_PATIENT = re.compile(rf"({PATIENT.pattern}) ?(id|no|number|name)?")
NAME_ENDING = re.compile(r"[-_ .][^-_ .]+(\.[A-Za-z]{3,4})?$")  # with any extension, such as .png
SPLIT_NAME = re.compile(rf"(?=.*[A-Za-z]).*\d.*{NAME_ENDING.pattern}")
TRAINING = re.compile(r"train(ing)?( set)?")
HELD_OUT = re.compile(r"test|val|dev|hold|held")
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


def with_name_starts(table: Table) -> Table:
    """The table with a column for the start of names such as P1_a, which may be the patient."""
    starts = [
        cells.str.replace(NAME_ENDING, "", regex=True).rename(f"start of {cells.name}")
        for cells in table.side_columns()
        if cells.dtype == object and all(map(SPLIT_NAME.fullmatch, cells.head(20)))
        if np.isnan(numbers(cells.head(20))).all()  # and not such as 1.5e-07
        if cells.is_unique and f"start of {cells.name}" not in table.cells
    ]
    return replace(table, cells=pd.concat([table.cells, *starts], axis=1)) if starts else table


def patient_names(cells: pd.Series) -> pd.Series:
    """A row that names no patient is a patient of its own."""
    unnamed = cells.index[cells == ""]
    return cells.mask(cells == "", pd.Series("row " + unnamed.astype(str), unnamed, object))


def likely_patients(columns: Iterable[pd.Series], outcomes: Sequence[pd.Series]) -> list[str]:
    """The names of the columns whose repeats look like those of patients.

    `outcomes` are the rows' classes, and anything else in which one patient's rows may be alike.

    >>> case = pd.Series(list("aaabbbcccddd"), name="case")
    >>> sex = pd.Series(list("FMFMFMFMFMFM"), name="sex")
    >>> likely_patients([case, sex], [pd.Series(["ill"] * 6 + ["well"] * 6)])
    ['case']
    """
    coded = [pd.factorize(outcome)[0] for outcome in outcomes]
    found = {each.name: pd.factorize(each)[0] for each in repeating(columns)}
    level = 0.05 / max(1, len(found) * len(coded))  # so that chance alone seldom raises a question
    return [name for name, codes in found.items() if _like_patients(name, codes, coded, level)]


def _like_patients(name: str, codes: np.ndarray, outcomes: list[np.ndarray], level: float) -> bool:
    if NO_PATIENT.fullmatch(heading(name)):
        return False
    sizes, classes = np.bincount(codes), outcomes[0]
    is_many = len(sizes) >= FEWEST_PATIENTS
    is_nested = len(sizes) > classes.max() + 1 and _determines(codes, classes)
    if PATIENT.search(heading(name)) and (is_many or is_nested or len(heading(name).split()) == 1):
        return True
    if len(sizes) == classes.max() + 1 and _determines(codes, classes):
        return False  # the classes, under other names
    usual = np.bincount(sizes).argmax()
    if is_many and 1 < usual < len(sizes) and np.mean(sizes == usual) >= 0.8:
        return True  # a design such as two samples from each of 20 patients
    return (is_many or is_nested) and any(_p_value(codes, each) < level for each in outcomes)


def _determines(codes: np.ndarray, outcome: np.ndarray) -> bool:
    """Whether the rows that share a code all share their outcome."""
    one_of_each = np.empty(codes.max() + 1, dtype=int)
    one_of_each[codes] = outcome
    return bool((one_of_each[codes] == outcome).all())


def _p_value(codes: np.ndarray, outcome: np.ndarray) -> float:
    """Pearson's chi-squared test of whether rows with one code are more alike than chance."""
    from scipy.special import chdtrc

    rows, columns = np.bincount(codes), np.bincount(outcome)
    cells, counts = np.unique(codes * len(columns) + outcome, return_counts=True)
    expected = rows[cells // len(columns)] * columns[cells % len(columns)] / len(codes)
    statistic = (counts**2 / expected).sum() - len(codes)
    freedom = (len(rows) - 1) * (len(columns) - 1)
    return float(chdtrc(freedom, max(statistic, 0))) if freedom else 1.0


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
        f"The values of {listing(settings)} seem to mark different models, settings or data sets "
        "(training and test). If so, a score of all the rows describes none of them. Choose "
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
    """The columns under whose values the same samples come again, or that mark training rows."""
    sides = [each for each in table.side_columns(actual, predicted) if not _counts_rows(each)]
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
        if any(_crosses(codes, samples) for samples in names)
        or _same_order(codes, truth)
        or (codes.max() < 4 and _marks_training(table.cells[name]))
    ]


def _counts_rows(cells: pd.Series) -> bool:
    """Row numbers never repeat, and in a long file it is quicker to see that than to count them."""
    return cells.dtype.kind == "i" and bool((np.diff(cells.to_numpy()) > 0).all())


def _marks_training(cells: pd.Series) -> bool:
    values = [heading(str(value)) for value in cells.unique()]
    return any(map(TRAINING.fullmatch, values)) and any(map(HELD_OUT.match, values))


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
