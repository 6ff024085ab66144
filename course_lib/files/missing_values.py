"""Empty cells, and words such as NA, which may be a missing value or a class."""

import re

import pandas as pd

from course_lib.files.cell_values import NUMBER, distinct, holds_scores
from course_lib.files.choices import Choices
from course_lib.metrics.labels import listing
from course_lib.refusal import Refusal

NO_VALUE = re.compile(r"|#(N/A|REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!)")
# As R, pandas, Julia, databases, Weka, SAS and Stata write a missing value.
MISSING_WORD = re.compile(r"NA|na|N/A|n/a|<NA>|NaN|nan|None|missing|NULL|null|\\N|\?|\.[a-z]?")
MAYBE_MISSING = re.compile(f"{NO_VALUE.pattern}|{MISSING_WORD.pattern}")
NO_ANSWER_CODE = re.compile(r"-[0-9]+|99+")  # as a survey or a script marks a failure


def without_missing(
    truth: pd.Series, guess: pd.Series, choices: Choices, notes: list[str]
) -> tuple[pd.Series, pd.Series]:
    """The rows that have both values. No row is left out, and no NA is kept, without asking."""
    is_read = guess.dtype == float  # as scores, so it holds no words
    found = [
        (truth, value) for value in _suspects(truth, truth, [] if is_read else distinct(guess))
    ]
    scored = is_read
    if not is_read:
        blanks = list(filter(MAYBE_MISSING.fullmatch, distinct(guess)))
        scored = holds_scores(guess[~guess.isin(blanks)] if blanks else guess, truth)
        suspects = blanks if scored else _suspects(guess, truth, distinct(truth))
        found += [(guess, value) for value in suspects]
    if not found:
        return truth, guess
    sure = [
        (cells, value)
        for cells, value in found
        if NO_VALUE.fullmatch(value) or (scored and cells is guess)
    ]
    cells, value = (sure or found)[0]
    if sure:
        question = (
            f"{_fault(cells, value)}. Correct it, or set Missing values to “Leave out” "
            "(in code, gaps='drop')."
        )
    else:
        question = (
            f"Is {value!r} (first in row {cells.index[cells == value][0]}) a missing value or a "
            "class? Choose under Missing values (in code, gaps='drop' or 'keep')."
        )
    options = ["drop", "keep"] if len(sure) < len(found) else ["drop"]
    answer = choices.settle("gaps", options, None, question)
    missing = pd.Series(False, truth.index)
    for cells, value in found if answer == "drop" else sure:
        missing |= cells == value
    if missing.all():
        raise Refusal(f"Every row has a missing value under {truth.name!r} or {guess.name!r}.")
    if rows := missing.index[missing].tolist():
        many = len(rows) > 1
        count = (
            f"{len(rows):,} rows with a missing value are"
            if many
            else "1 row with a missing value is"
        )
        notes.append(f"{count} left out: row{'s' * many} {listing(rows)}.")
    return truth[~missing], guess[~missing]


def _suspects(cells: pd.Series, truth: pd.Series, beside: list[str]) -> list[str]:
    """The labels that may mean "no value". `beside` are the other column's labels."""
    values = distinct(cells)
    found = list(filter(MAYBE_MISSING.fullmatch, values))
    if "+" not in {*values, *beside}:
        found += [value for value in values if value in ("-", "--", "–")]
    rest = [value for value in values if value not in found]
    if "None" in found and _none_is_a_class(set(distinct(truth))):
        found.remove("None")
    words = [value for value in rest if not NUMBER.fullmatch(value)]
    if words and len(rest) - len(words) > 1 and 2 * cells.isin(words).sum() < len(cells):
        return found + words  # such as "unknown" among 0s and 1s
    strays = list(set(rest) - set(beside))
    if len(strays) == 1 and len(rest) > 2 and NO_ANSWER_CODE.fullmatch(strays[0]):
        return found + strays
    return found


def _none_is_a_class(classes: set[str]) -> bool:
    """It is one beside Mild and Severe. Beside 0 and 1, or yes and no, it may be Python's None."""
    return "None" in classes and classes.isdisjoint({"0", "1", "True", "False", "yes", "Yes"})


def _fault(cells: pd.Series, value: str) -> str:
    rows = cells.index[cells == value]
    if not NO_VALUE.fullmatch(value):
        fault = f"the score {value!r} in the column {cells.name!r} is not a number"
    else:
        fault = f"the column {cells.name!r} {f'holds the error {value}' if value else 'is empty'}"
    return f"In row {rows[0]}, {fault}" + (f" ({len(rows):,} rows in all)" if len(rows) > 1 else "")
