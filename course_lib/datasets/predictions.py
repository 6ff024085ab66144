"""Turns the text of a user's table into labels and scores."""

import re
import warnings
from collections import Counter
from os import PathLike

import pandas as pd

from course_lib.datasets.table_file import Table, read_table
from course_lib.metrics.labels import listing, spelling

WHOLE = re.compile(r"(0|-?[1-9][0-9]{0,17})([.,]0{1,2}|\.0+)?")
NUMBER = re.compile(r"[-+−]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]{1,2})? ?%?")
THOUSANDS = re.compile(r"[-+−]?[1-9][0-9]{0,2},[0-9]{3}")
SPREADSHEET_ERROR = re.compile(r"#(N/A|REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!)")


def read_predictions(
    path: str | PathLike[str],
    actual: str = "actual",
    predicted: str = "predicted",
    *,
    sheet: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Two columns of a CSV, TSV or xlsx file, as a DataFrame with "actual" and "predicted".

    The predicted column may hold labels, cluster names or scores. Whatever had to be decided,
    such as which spellings are one label, is given as a warning and kept in `.attrs["notes"]`.
    """
    table = read_table(path, [actual, predicted], sheet=sheet, encoding=encoding)
    result = predictions(table, actual, predicted).reset_index(drop=True)
    for note in result.attrs["notes"]:
        warnings.warn(note, stacklevel=2)
    return result


def predictions(table: Table, actual: str, predicted: str) -> pd.DataFrame:
    """The two columns, indexed by row number in the file."""
    truth, guess = _filled(table, actual), _filled(table, predicted)
    if truth.name == guess.name:
        raise ValueError(f"{truth.name!r} cannot be both the actual and the predicted column.")
    notes = list(table.notes)
    if _holds_scores(guess, truth):
        columns = [*_labels([truth], notes), _scores(guess)]
    else:
        columns = _labels([truth, guess], notes)
    result = pd.DataFrame(dict(zip(["actual", "predicted"], columns, strict=True)))
    result.attrs["notes"] = notes
    return result


def _filled(table: Table, name: str) -> pd.Series:
    cells = table.column(name)
    if cells.empty:
        raise ValueError(f"There are no rows below the header, row {table.header_row}.")
    for value in cells.unique():
        if not value or SPREADSHEET_ERROR.fullmatch(value):
            fault = f"holds the error {value}" if value else "is empty"
        elif spelling(value) == spelling(cells.name) and _repeats_header(table, cells == value):
            fault = "repeats the header"
        else:
            continue
        rows = cells.index[cells == value]
        others = f" (so do {len(rows) - 1:,} more rows)" if len(rows) > 1 else ""
        raise ValueError(
            f"In row {rows[0]}, the column {cells.name!r} {fault}{others}. "
            "Correct it, or delete the row."
        )
    return cells


def _repeats_header(table: Table, rows: pd.Series) -> bool:
    first = table.cells[rows].iloc[0]
    return sum(spelling(name) == spelling(cell) for name, cell in first.items()) > 1


def _holds_scores(guess: pd.Series, truth: pd.Series) -> bool:
    """Mostly numbers, some with fractions, and not the class names (think of stages 1.1, 1.2)."""
    values = guess.unique()[:1000]
    numbers = [value for value in values if NUMBER.fullmatch(value)]
    fractions = {
        each for each in numbers if re.search("[.,%eE]", each) and not WHOLE.fullmatch(each)
    }
    return (
        2 * len(numbers) > len(values) and bool(fractions) and fractions.isdisjoint(truth.unique())
    )


def _scores(cells: pd.Series) -> pd.Series:
    values = cells.unique()

    def refuse(value: str, fault: str) -> ValueError:
        return ValueError(f"In row {(cells == value).idxmax()}, the score {value!r} {fault}.")

    def read(value: str) -> float:
        if not NUMBER.fullmatch(value):
            raise refuse(value, f"in the column {cells.name!r} is not a number")
        plain = value.replace(",", ".").replace("−", "-")
        return float(plain[:-1]) / 100 if plain.endswith("%") else float(plain)

    with_comma = [value for value in values if "," in value]
    if with_comma and all(map(THOUSANDS.fullmatch, with_comma)):
        raise refuse(with_comma[0], "could be a decimal or a thousand. Write it without a comma")
    return cells.map({value: read(value) for value in values})


def _labels(columns: list[pd.Series], notes: list[str]) -> list[pd.Series]:
    """One spelling a label: the commonest in the first column that has it."""
    meaning: dict[str, str] = {}
    counts = [Counter(cells.tolist()) for cells in columns]
    for counter in counts:
        for label, _ in counter.most_common():
            meaning.setdefault(spelling(label), label)
    unified = {label: meaning[spelling(label)] for counter in counts for label in counter}
    respelt = [f"{old} as {new}" for old, new in unified.items() if old != new]
    if respelt:
        notes.append(f"Labels that differ only in case or spaces were joined: {listing(respelt)}.")
    whole = {label: WHOLE.fullmatch(label) for label in unified}
    if all(whole.values()):  # "01" is not among these, so it stays as written
        return [cells.map({k: int(v[1]) for k, v in whole.items() if v}) for cells in columns]
    if set(meaning) <= {"true", "false"}:
        return [cells.map({k: spelling(k) == "true" for k in unified}) for cells in columns]
    return [cells.map(unified) for cells in columns]
