"""Cells with no value, and words such as NA, which may be a gap or a class."""

import re

import pandas as pd

from course_lib.files.cell_values import distinct, holds_scores
from course_lib.files.choices import Choices, Guess
from course_lib.metrics.labels import listing
from course_lib.refusal import Refusal

NO_VALUE = re.compile(r"|#(N/A|REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!)")
# As R, pandas, Julia, databases, Weka, SAS and Stata write a gap.
GAP_WORD = re.compile(r"NA|na|N/A|n/a|<NA>|NaN|nan|None|missing|NULL|null|\\N|\?|\.[a-z]?")
SUSPECT = re.compile(f"{NO_VALUE.pattern}|{GAP_WORD.pattern}")
DROP = "set Gaps to “Leave out” (in code, gaps='drop')"


def without_gaps(
    truth: pd.Series, guess: pd.Series, choices: Choices, notes: list[str], as_written: bool
) -> tuple[pd.Series, pd.Series]:
    """`as_written` takes a doubtful word for a class, and says so, rather than ask."""
    columns = [cells for cells in (truth, guess) if cells.dtype != float]
    found = [(cells, value) for cells in columns for value in _suspects(cells, truth)]
    if not found:
        return truth, guess
    scored = holds_scores(guess[~guess.isin([value for _, value in found])], truth)
    sure = [
        (cells, value)
        for cells, value in found
        if NO_VALUE.fullmatch(value) or (scored and cells is guess)
    ]
    cells, value = (sure or found)[0]
    if sure:
        question, kept = f"{_fault(cells, value)}: correct it, or {DROP}.", None
    else:
        where = f"{value!r} (first in row {cells.index[cells == value][0]})"
        question = (
            f"Is {where} a gap or a class? Choose under Gaps (in code, gaps='drop' or 'keep')."
        )
        kept = Guess("keep", f"{where} counts as a class. If it is a gap, give gaps='drop'")
    options = ["drop", "keep"] if len(sure) < len(found) else ["drop"]
    answer = choices.settle("gaps", options, kept if as_written else None, question)
    gap = pd.Series(False, truth.index)
    for cells, value in found if answer == "drop" else sure:
        gap |= cells == value
    if gap.all():
        raise Refusal(f"Every row has a gap under {truth.name!r} or {guess.name!r}.")
    if rows := gap.index[gap].tolist():
        count = "1 row with a gap is" if len(rows) == 1 else f"{len(rows):,} rows with a gap are"
        notes.append(f"{count} left out: row{'s' * (len(rows) > 1)} {listing(rows)}.")
    return truth[~gap], guess[~gap]


def _suspects(cells: pd.Series, truth: pd.Series) -> list[str]:
    found = list(filter(SUSPECT.fullmatch, distinct(cells)))
    if "None" in found and _none_is_a_class(set(distinct(truth))):
        found.remove("None")
    return found


def _none_is_a_class(classes: set[str]) -> bool:
    """It is one beside Mild and Severe. Beside 0 and 1, or yes and no, it may be Python's gap."""
    return "None" in classes and classes.isdisjoint({"0", "1", "True", "False", "yes", "Yes"})


def _fault(cells: pd.Series, value: str) -> str:
    rows = cells.index[cells == value]
    if not NO_VALUE.fullmatch(value):
        fault = f"the score {value!r} in the column {cells.name!r} is not a number"
    else:
        fault = f"the column {cells.name!r} {f'holds the error {value}' if value else 'is empty'}"
    return f"In row {rows[0]}, {fault}" + (f" ({len(rows):,} rows in all)" if len(rows) > 1 else "")
