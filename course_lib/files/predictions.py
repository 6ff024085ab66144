"""Takes the truth and the predictions from a user's table, or says which row is at fault."""

import warnings
from functools import partial
from os import PathLike

import pandas as pd

from course_lib.files.cell_values import (
    SUMMARY,
    differing_in_case,
    distinct,
    holds_scores,
    labels,
    scores,
)
from course_lib.files.choices import Choices, Guess
from course_lib.files.gaps import without_gaps
from course_lib.files.table_file import Table, parse_table
from course_lib.files.text_file import read_bytes
from course_lib.files.two_columns import two_columns
from course_lib.metrics.labels import listing, spelling
from course_lib.refusal import Refusal


def read_predictions(
    path: str | PathLike[str],
    actual: str = "actual",
    predicted: str = "predicted",
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    gaps: str | None = None,
    letter_case: str | None = None,
) -> pd.DataFrame:
    """Two columns of a CSV, TSV or xlsx file, as a DataFrame with "actual" and "predicted".

    The predicted column may hold labels, cluster names or scores. `gaps` is "drop", to leave out
    the rows with a gap, or "keep", where NA is a class. `letter_case` is "ignore" or "keep".
    Whatever had to be assumed is given as a warning, and kept in `.attrs["notes"]`.
    """
    table = parse_table(
        read_bytes(path),
        [actual, predicted],
        sheet=sheet,
        encoding=encoding,
        from_text=partial(two_columns, actual=actual, predicted=predicted),
    )
    choices = Choices({"gaps": gaps, "letter_case": letter_case})
    result, notes = predictions(table, actual, predicted, choices, as_written=gaps is None)
    result = result.reset_index(drop=True)
    result.attrs["notes"] = notes + [f"{because}." for because in choices.assumed.values()]
    for note in result.attrs["notes"]:
        warnings.warn(note, stacklevel=2)
    return result


def predictions(
    table: Table, actual: str, predicted: str, choices: Choices, as_written: bool = False
) -> tuple[pd.DataFrame, list[str]]:
    """The two columns, indexed by row number in the file, and notes on them."""
    _refuse_summary_row(table)
    truth, guess = table.column(actual), table.column(predicted)
    if truth.name == guess.name:
        raise Refusal(f"{truth.name!r} cannot be both the actual and the predicted column.")
    _refuse_repeated_header(truth, guess)
    notes = list(table.notes)
    truth, guess = without_gaps(truth, guess, choices, notes, as_written)
    if holds_scores(guess, truth):
        columns = [*labels([truth], notes, _keeps_case([truth], choices)), scores(guess)]
    else:
        columns = labels([truth, guess], notes, _keeps_case([truth, guess], choices))
    return pd.DataFrame(dict(zip(["actual", "predicted"], columns, strict=True))), notes


def _keeps_case(columns: list[pd.Series], choices: Choices) -> bool:
    """Yes and YES are one word. AA and Aa, both among the actual labels, may be two genotypes."""
    if not differing_in_case(label for cells in columns for label in distinct(cells)):
        return False
    doubtful = next(filter(_may_be_symbols, differing_in_case(distinct(columns[0]))), [])
    question = (
        f"Are {listing(doubtful)} one label or several? "
        "Choose under Letter case (in code, letter_case='ignore' or 'keep')."
    )
    guess = None if doubtful else Guess("ignore", "")  # `labels` says which were joined
    return choices.settle("letter_case", ["ignore", "keep"], guess, question) == "keep"


def _may_be_symbols(spellings: list[str]) -> bool:
    letters = [letter for letter in spellings[0].casefold() if letter.isalpha()]
    doubled = letters[::2] == letters[1::2]  # a pair of alleles for each gene: AaBb
    return doubled or (len(letters) < 3 and "".join(letters) not in ("no", "ja", "y", "n"))


def _refuse_summary_row(table: Table) -> None:
    """A last row of totals would pass for one more sample."""
    if table.cells.empty:
        raise Refusal(f"There are no rows below the header, row {table.header_row}.")
    first = str(next(cell for cell in table.cells.iloc[-1] if cell != ""))
    if SUMMARY.fullmatch(spelling(first)) and (table.cells == first).to_numpy().sum() == 1:
        raise Refusal(
            f"Row {table.cells.index[-1]} starts with {first!r}, so it looks like a summary. "
            "Delete it or, if it is a sample, move it up."
        )


def _refuse_repeated_header(truth: pd.Series, guess: pd.Series) -> None:
    for value in distinct(truth):
        if value.casefold() == spelling(truth.name):
            beside = guess[truth == value].astype(str).map(spelling)
            if len(rows := beside.index[beside == spelling(guess.name)]):
                raise Refusal(f"In row {rows[0]}, the file repeats the header. Delete that row.")
