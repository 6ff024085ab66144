"""Takes the truth and the predictions from a user's table, or says which row is at fault."""

import re
import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from course_lib.files import probabilities
from course_lib.files.cell_values import (
    as_categories,
    distinct,
    holds_scores,
    keeps_spellings_apart,
    labels,
    numbers,
    scores,
)
from course_lib.files.choices import Choices
from course_lib.files.column_choice import ChosenColumns
from course_lib.files.delimited import Delimited
from course_lib.files.matching import as_matching, matched
from course_lib.files.missing_values import MAYBE_MISSING, without_missing
from course_lib.files.name_evidence import CLUSTER
from course_lib.files.repeats import Subset, one_setting, patient_names, with_name_starts
from course_lib.files.score_meaning import ScoreColumn
from course_lib.files.table import HEAD_ROWS, Table, heading
from course_lib.files.table_file import parse_table
from course_lib.files.text_file import read_bytes
from course_lib.metrics.labels import spelling
from course_lib.refusal import Refusal

SUMMARY = re.compile(r"(grand )?(totals?|sum|mean|average|count|overall|accuracy):?")
COLUMN_ROLES = {"class", "meta", "ignore", "weight", "discrete", "continuous", "string"}  # Orange's
FEWEST_FOR_EVIDENCE = 4  # rows; in fewer, any pattern may be chance


def read_predictions(
    path: str | PathLike[str],
    actual: str = "actual",
    predicted: str | Sequence[str] = "predicted",
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    gaps: str | None = None,
    letter_case: str | None = None,
    subset: Mapping[str, Any] | None = None,
    score_of: Any = None,
    matching: Mapping[Any, Any] | None = None,
    patient: str | None = None,
) -> pd.DataFrame:
    """Read a model's predictions from a CSV, TSV or xlsx file.

    The result is a DataFrame with the columns "actual" and "predicted". Where the file can be
    understood in two ways, a `Refusal` names the argument that decides.

    Args:
        path: The file.
        actual: The name of the column with the true classes.
        predicted: The name of the column with the predicted labels, clusters or scores. Or a list
            of names, with a column of probabilities for each class. Then "predicted" is the most
            probable class, and the result also has a column for each class.
        sheet: The sheet of a workbook.
        encoding: The encoding of a text file, such as "big5".
        gaps: "drop" leaves out the rows with a missing value. "keep" counts NA as a class.
        letter_case: "ignore" joins labels such as AA and Aa, or 01 and 1. "keep" does not.
        subset: The rows to read, such as {"k": 5}. {} reads all of them.
        score_of: If each score is the probability of the predicted class, the column that names
            that class. Otherwise, the class that a high score points to. With two classes, the
            result then has a column of scores for each class.
        matching: The class that each predicted label stands for, as in {0: "ill", 1: "well"}.
            {} keeps the labels as they are written.
        patient: A column to return as "patient", for the `groups` of `bootstrap` and `compare`.

    >>> import course_lib as cl
    >>> data = cl.read_predictions(cl.datasets.SAMPLE_PREDICTIONS, "treg_actual", "treg_score")
    >>> data.shape, data.iloc[0].tolist()[0]
    ((700, 2), 'No')
    """
    listed = list(predicted) if isinstance(predicted, list | tuple | pd.Index) else None
    names = [actual, *(listed or [predicted])]
    from_text = Delimited.table if patient else partial(_quickly, names=names)
    data = read_bytes(path)
    table = tidied(parse_table(data, names, sheet=sheet, encoding=encoding, from_text=from_text))
    answers = {"gaps": gaps, "letter_case": letter_case, "score_of": score_of}
    choices = Choices(answers | {"subset": as_subset(subset), "matching": as_matching(matching)})
    actual, columns = table.column(actual).name, None
    if listed:
        classes = probabilities.classes_in(table.column(actual))
        columns = probabilities.given_class_columns(table, listed, classes)
        table = probabilities.with_most_probable(table, columns)
        predicted = probabilities.most_probable_name(columns)
    chosen: str = table.column(str(predicted)).name
    result, notes = predictions(table, actual, chosen, choices)
    if columns:
        result = result.join(probabilities.read_probabilities(table, columns))
    else:
        result = _as_meant(ChosenColumns(table, actual, chosen, {}), result, choices)
    if patient:
        result["patient"] = patient_names(with_name_starts(table).column(patient))
    notes += [f"Assumed: {each}." for each in choices.assumed]
    result = result.reset_index(drop=True)
    result.attrs["notes"] = notes
    for note in notes:
        warnings.warn(note, stacklevel=2)
    return result


def _as_meant(chosen: ChosenColumns, data: pd.DataFrame, choices: Choices) -> pd.DataFrame:
    """The panel's questions about the predicted column, where that is not a column of clusters."""
    column, guesses = ScoreColumn(chosen, data), data.predicted
    if (matching := choices.given["matching"]) is not None:
        return matched(chosen, data, choices) if matching else data
    if len(data) < FEWEST_FOR_EVIDENCE and choices.given["score_of"] is None:
        return data
    if guesses.dtype == float or (guesses.dtype.kind == "i" and column.may_be_whole_scores):
        return column.by_class(choices)
    # Clusters may have any names. Where none is a class, `confusion` refuses them.
    found = set(guesses.unique().tolist())
    shared = found.intersection(column.classes)
    is_plain = CLUSTER.search(chosen.predicted) or shared == found or not shared
    return data if is_plain else matched(chosen, data, choices)


def _quickly(file: Delimited, names: list[str]) -> Table:
    """Of a long file, only the labels are read as text. Numbers are much quicker to read."""
    if file.lines < 10 * HEAD_ROWS:
        return file.table()
    header = [heading(name.strip() or f"column {at + 1}") for at, name in enumerate(file.header)]
    places = [at for name in names for at, each in enumerate(header) if each == heading(name)]
    if len(places) == len(names) == 2:
        truth, guess = (pd.Series(["".join(row[at : at + 1]) for row in file.top]) for at in places)
        if _complete_scores(guess, truth).dtype == float:
            table = file.table(places[:1])
            read = table.column(names[1])
            if read.dtype == float and np.isfinite(read).all():  # or else the text shows the fault
                return table
    return file.table(places)


def as_subset(subset: Mapping[str, Any] | None) -> Subset | None:
    if not isinstance(subset, Mapping | None):
        raise Refusal("Give subset as a dict from a column to its value, as in {'k': 5}.")
    return None if subset is None else tuple((name, str(value)) for name, value in subset.items())


def tidied(table: Table) -> Table:
    """The table without exact copies of a column. A last row of totals is refused."""
    cells = table.cells
    if cells.empty:
        raise Refusal(f"There are no rows below the header, row {table.header_row}.")
    first = str(next(cell for cell in cells.iloc[-1] if cell != "" and pd.notna(cell)))
    if SUMMARY.fullmatch(spelling(first)) and (cells == first).to_numpy().sum() == 1:
        raise Refusal(
            f"Row {cells.index[-1]} starts with {first!r}, so it looks like a summary. "
            "Delete it or, if it is a sample, move it up."
        )
    first_with: dict[str, int] = {}
    is_copy = [
        (earlier := first_with.setdefault(heading(name), place)) < place
        and cells.iloc[:, place].equals(cells.iloc[:, earlier])
        for place, name in enumerate(cells.columns)
    ]
    return replace(table, cells=cells.loc[:, ~np.array(is_copy)]) if any(is_copy) else table


def predictions(
    table: Table, actual: str, predicted: str, choices: Choices
) -> tuple[pd.DataFrame, list[str]]:
    """The two columns, indexed by row number in the file, and notes on them."""
    if actual == predicted:
        raise Refusal(f"{actual!r} cannot be both the actual and the predicted column.")
    _refuse_rows_of_types(table, actual)
    table = one_setting(table, actual, predicted, choices)
    truth, guess = as_categories(table.column(actual)), table.column(predicted)
    _refuse_repeated_header(truth, guess)
    guess = _complete_scores(guess, truth)
    notes = list(table.notes)
    truth, guess = without_missing(truth, guess, choices, notes)
    if holds_scores(guess, truth):
        columns = labels([truth], notes, keeps_spellings_apart([truth], choices))
        columns.append(guess if guess.dtype == float else scores(guess))
    else:
        columns = labels([truth, guess], notes, keeps_spellings_apart([truth, guess], choices))
    return pd.DataFrame(dict(zip(["actual", "predicted"], columns, strict=True))), notes


def _complete_scores(guess: pd.Series, truth: pd.Series) -> pd.Series:
    """Numbers, if the column plainly holds scores in every row. Otherwise its text."""
    with suppress(Refusal):  # the fault may be a missing value, about which the user is asked
        if holds_scores(guess.head(HEAD_ROWS), truth):
            return scores(guess).rename(guess.name)
    return as_categories(guess)


def _refuse_rows_of_types(table: Table, actual: str) -> None:
    """Some programs put each column's type, role or unit in the rows under the header."""
    truth, top = table.column(actual), table.cells.head(HEAD_ROWS)
    if len(top) < 4:
        return
    text = [cells.head(HEAD_ROWS) for cells in table.side_columns() if cells.dtype == object]
    numeric = [cells for cells in text if not np.isnan(numbers(cells.iloc[2:])).any()]

    def describes(place: int) -> bool:
        above_numbers = [cells.iloc[place] for cells in numeric if cells.name != actual]
        words = [cell for cell in above_numbers if not MAYBE_MISSING.fullmatch(cell)]
        has_roles = not COLUMN_ROLES.isdisjoint(cells.iloc[place] for cells in text)
        is_odd = has_roles or np.isnan(numbers(np.array(words))).any()
        return is_odd and not (truth.iloc[2:] == truth.iloc[place]).any()

    if last := max((place + 1 for place in (0, 1) if describes(place)), default=0):
        rows = " and ".join(map(str, top.index[:last]))
        start = f"Rows {rows} seem" if last > 1 else f"Row {rows} seems"
        raise Refusal(
            f"{start} to describe the columns, with their types or units. "
            "Delete every row between the header and the first sample."
        )


def _refuse_repeated_header(truth: pd.Series, guess: pd.Series) -> None:
    for value in distinct(truth):
        if value.casefold() == spelling(truth.name):
            beside = guess[truth == value].astype(str).map(spelling)
            if len(rows := beside.index[beside == spelling(guess.name)]):
                raise Refusal(f"In row {rows[0]}, the file repeats the header. Delete that row.")
