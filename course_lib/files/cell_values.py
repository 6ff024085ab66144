"""Turns columns of text into labels or scores. Each column is indexed by row number."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

from course_lib.files.choices import Choices, Guess
from course_lib.files.number_text import read_decimal, with_decimal_point
from course_lib.metrics.labels import listing, spelling
from course_lib.refusal import Refusal

# Not 01, which is a name, or 1E5, which may be a well.
WHOLE = re.compile(
    r"-?(0|[1-9][0-9]{0,17})([.,]0{1,2}|\.0+)?"  # 1, 1.0 and 1,0
    r"|[.,]0+"  # SPSS's zero
    r"|-?[0-9](\.[0-9]+)?e\+0[0-9]"  # NumPy's 1.000e+00
)
# Weka puts a star before the probability of the class that it predicts.
NUMBER = re.compile(r"\*?[-+−]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]{1,3})? ?%?")
THOUSANDS = re.compile(r"[-+−]?[1-9][0-9]{0,2}[.,][0-9]{3}")
DECIMAL_COMMA = re.compile(r"^-?(0,[0-9]+|[0-9]+,([0-9]{1,2}|[0-9]{4,}))$", re.MULTILINE)
ROUNDING_ERROR = 1e-6  # by which a computed probability may lie outside 0 to 1


def as_categories(cells: pd.Series) -> pd.Series:
    """The same text, stored so that later steps read each different value only once."""
    codes, written = pd.factorize(cells.to_numpy())
    categories = pd.Categorical.from_codes(codes, pd.Index(written, dtype=object), validate=False)
    return pd.Series(categories, cells.index, name=cells.name)


def distinct(cells: pd.Series) -> list[str]:
    """In order of appearance. A long column of categories mostly shows them all at its top."""
    top = cells.head(10_000).unique()
    complete = isinstance(top, pd.Categorical) and len(top) == len(top.categories)
    return (top if complete else cells.unique()).tolist()


def holds_scores(guess: pd.Series, truth: pd.Series) -> bool:
    """Mostly numbers, some with fractions, and not the class names (think of stages 1.1, 1.2)."""
    if guess.dtype == float:
        return True
    values = distinct(guess)[:1000]
    numbers = [value for value in values if NUMBER.fullmatch(_key(value))]
    if 2 * len(numbers) <= len(values):
        return False
    found = fractions(numbers)
    return bool(found) and {*map(likeness, found)}.isdisjoint(map(likeness, distinct(truth)[:1000]))


def fractions(values: Iterable[str]) -> set[str]:
    marked = (value for value in values if re.search("[.,%]|e[-+]", _key(value)))
    return {value for value in marked if NUMBER.fullmatch(_key(value)) and _whole(value) is None}


def numbers(cells: pd.Series | np.ndarray) -> np.ndarray:
    """Each cell's number, or NaN where it holds none.

    >>> numbers(pd.Series(["0,5", "25%", "high"])).tolist()
    [0.5, 0.25, nan]
    """
    if cells.dtype.kind in "iuf" or not len(cells):
        return np.asarray(cells, dtype=float)
    # Python's float would read the name 1_2 as 12.
    plain = with_decimal_point("\0".join(cells.tolist())).replace("_", "?").split("\0")
    try:
        return np.fromiter(map(float, plain), float, len(plain))
    except ValueError:
        known = {text: _number_or_nan(text) for text in set(plain)}
        return np.array([known[text] for text in plain])


def _number_or_nan(text: str) -> float:
    try:
        return read_decimal(text.removeprefix("*"))
    except ValueError:
        return np.nan


def decimal_or_thousand(values: Sequence[str]) -> str | None:
    """A value such as 1,250, if no other value, such as 0,5, shows what its mark means."""
    for mark in ",.":  # once the comma is the decimal mark, the point is in doubt instead
        first = next((value for value in values if mark in value), None)
        if first is None:
            return None
        if all(THOUSANDS.fullmatch(value) for value in values if mark in value):
            # Among many counts, some would be under a thousand, and so have no mark.
            is_fixed_format = len(values) >= 10 and all(mark in value for value in values)
            return None if is_fixed_format else first
    return None


def scores(cells: pd.Series) -> pd.Series:
    """A column's numbers. A cell that holds none is refused, with its row."""

    def refuse(place: Any, fault: str) -> Refusal:
        return Refusal(
            f"In row {cells.index[place]}, the score {cells.iloc[place]!r} "
            f"in the column {cells.name!r} {fault}."
        )

    values = numbers(cells)
    if np.isnan(values).any():
        raise refuse(np.isnan(values).argmax(), "is not a number. Correct it")
    if np.isinf(values).any():
        raise refuse(np.isinf(values).argmax(), "is too large")
    if doubtful := decimal_or_thousand(written := [] if cells.dtype == float else cells.tolist()):
        fault = "could be a decimal or a thousand. Write 1234 or 1.2340"
        raise refuse(written.index(doubtful), fault)
    if values.min() >= -ROUNDING_ERROR and values.max() <= 1 + ROUNDING_ERROR:
        values = values.clip(0, 1)
    return pd.Series(values, cells.index)


def labels(columns: list[pd.Series], notes: list[str], keep_apart: bool = False) -> list[pd.Series]:
    """The columns with one spelling for each label: the commonest in the first column that has it.

    Labels that are all whole numbers become integers. With `keep_apart`, spellings that differ in
    more than their spaces remain different labels.
    """
    meaning: dict[str, str] = {}
    unified: dict[str, str] = {}
    for cells in columns:
        for label, _ in _counts(cells).most_common():
            key = _tidy(label) if keep_apart else likeness(label)
            unified[label] = meaning.setdefault(key, label)
    if all(_whole(label) is not None for label in unified):
        return [_mapped(cells, {each: _whole(each) for each in unified}) for cells in columns]
    if set(meaning) <= {"true", "false"}:
        truths = {label: likeness(label) == "true" for label in unified}
        return [_mapped(cells, truths) for cells in columns]
    if respelt := [f"{old} as {new}" for old, new in unified.items() if old != new]:
        notes.append(f"Different spellings of one label were joined: {listing(respelt)}.")
    return [_mapped(cells, unified) for cells in columns]


def keeps_spellings_apart(columns: list[pd.Series], choices: Choices) -> bool:
    """Whether labels that look alike are different classes.

    Yes and YES are one word, and so are 01 in one column and 1 in another. But in a single column,
    AA and Aa may be two genotypes, and 1.1 and 1.10 two codes. Only the user knows.
    """
    if not _lookalikes(label for cells in columns for label in distinct(cells)):
        return False
    doubtful = [each for each in _lookalikes(distinct(columns[0])) if _may_differ(each)]
    question = (
        f"Are {listing(doubtful[0] if doubtful else [])} one label or several? "
        "Choose under Spelling (in code, letter_case='ignore' or 'keep')."
    )
    guess = None if doubtful else Guess("ignore", "")  # `labels` says which were joined
    return choices.settle("letter_case", ["ignore", "keep"], guess, question) == "keep"


def _lookalikes(values: Iterable[str]) -> list[list[str]]:
    spellings: dict[str, list[str]] = {}
    for label in dict.fromkeys(map(_tidy, values)):
        spellings.setdefault(likeness(label), []).append(label)
    several = [each for each in spellings.values() if len(each) > 1]
    return [each for each in several if None in map(_whole, each)]  # 1 and 1.0 are one number


def _may_differ(spellings: list[str]) -> bool:
    letters = [letter for letter in spellings[0].casefold() if letter.isalpha()]
    doubled = letters[::2] == letters[1::2]  # a pair of alleles for each gene: AaBb
    return doubled or (len(letters) < 3 and "".join(letters) not in ("no", "ja", "y", "n"))


@lru_cache(maxsize=2**12)
def likeness(label: str) -> str:
    """What two spellings of a label share. A spreadsheet turns 01 into 1, and 1.10 into 1.1."""
    key = _key(label)
    if (whole := _whole(label)) is not None:
        return str(whole)
    if re.fullmatch(r"[0-9]{1,15}\.?[0-9]{0,9}", key):
        return f"{Decimal(key).normalize():f}"
    return key.rstrip(".") or key


def _counts(cells: pd.Series) -> Counter[str]:
    """In order of appearance, which settles a draw between two spellings."""
    codes, written = _coded(cells)
    return +Counter(dict(zip(written, np.bincount(codes).tolist(), strict=False)))


def _mapped(cells: pd.Series, meaning: Mapping[str, Any]) -> pd.Series:
    codes, written = _coded(cells)
    values = pd.Series(list(meaning.values()))
    places = pd.Index(list(meaning)).get_indexer(written)
    return pd.Series(values.array.take(places)[codes], cells.index, values.dtype, cells.name)


def _coded(cells: pd.Series) -> tuple[np.ndarray, list[str]]:
    """Each cell's place in a list of labels. A categorical's list may hold unused ones."""
    if isinstance(cells.dtype, pd.CategoricalDtype):
        return cells.array.codes, cells.cat.categories.tolist()
    codes, written = pd.factorize(cells)
    return codes, written.tolist()


def _tidy(label: str) -> str:
    """NFKC makes one of the ways to type a letter: full-width, or with its accent apart."""
    return " ".join(normalize("NFKC", label).split())


def _key(label: str) -> str:
    return spelling(_tidy(label))


def _whole(label: str) -> int | None:
    if not WHOLE.fullmatch(text := _key(label)):
        return None
    number = Decimal(text.replace(",", "."))
    return int(number) if number == int(number) else None
