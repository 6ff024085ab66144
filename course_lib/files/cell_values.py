"""Turns columns of text into labels or scores. Each column is indexed by row number."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

from course_lib.metrics.labels import listing, spelling
from course_lib.refusal import Refusal

# Not 01, which is a name, or 1E5, which may be a well.
WHOLE = re.compile(
    r"-?(0|[1-9][0-9]{0,17})([.,]0{1,2}|\.0+)?"  # 1, 1.0 and 1,0
    r"|[.,]0+"  # SPSS's zero
    r"|-?[0-9](\.[0-9]+)?e\+0[0-9]"  # NumPy's 1.000e+00
)
NUMBER = re.compile(r"[-+−]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]{1,3})? ?%?")
THOUSANDS = re.compile(r"[-+−]?[1-9][0-9]{0,2}[.,][0-9]{3}")
SUMMARY = re.compile(r"(grand )?(totals?|sum|mean|average|count|overall|accuracy):?")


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
    return bool(found) and found.isdisjoint(distinct(truth))


def fractions(values: Iterable[str]) -> set[str]:
    marked = (value for value in values if re.search("[.,%]|e[-+]", _key(value)))
    return {value for value in marked if NUMBER.fullmatch(_key(value)) and _whole(value) is None}


def scores(cells: pd.Series) -> pd.Series:
    if cells.dtype == float:
        return cells
    codes, written = pd.factorize(cells)
    values = [normalize("NFKC", value) for value in written.tolist()]

    def refuse(value: str, fault: str) -> Refusal:
        place = int(np.argmax(codes == values.index(value)))
        return Refusal(
            f"In row {cells.index[place]}, the score {cells.iloc[place]!r} "
            f"in the column {cells.name!r} {fault}."
        )

    def read(value: str) -> float:
        if not NUMBER.fullmatch(value):
            raise refuse(value, "is not a number. Correct it, or delete the row")
        plain = value.replace(",", ".").replace("−", "-")
        return float(plain[:-1]) / 100 if plain.endswith("%") else float(plain)

    # Some score, such as 0,5, must show that a comma is the decimal mark. If one does, the point
    # is in doubt instead.
    for mark in ",.":
        marked = [value for value in values if mark in value]
        if not marked:
            break
        if all(map(THOUSANDS.fullmatch, marked)):
            raise refuse(marked[0], "could be a decimal or a thousand. Write 1234 or 1.2340")
    numbers = np.array([read(value) for value in values])
    if np.isinf(numbers).any():
        raise refuse(values[np.isinf(numbers).argmax()], "is too large")
    return pd.Series(numbers[codes], cells.index)


def labels(columns: list[pd.Series], notes: list[str], keep_case: bool = False) -> list[pd.Series]:
    """One spelling a label: the commonest in the first column that has it."""
    meaning: dict[str, str] = {}
    unified: dict[str, str] = {}
    for cells in columns:
        counts = _counts(cells)
        for label, _ in counts.most_common():
            unified[label] = meaning.setdefault(_tidy(label) if keep_case else _key(label), label)
        notes += _words_among_numbers(cells, counts)
    if all(_whole(label) is not None for label in unified):
        return [_mapped(cells, {each: _whole(each) for each in unified}) for cells in columns]
    if set(meaning) <= {"true", "false"}:
        truths = {label: _key(label) == "true" for label in unified}
        return [_mapped(cells, truths) for cells in columns]
    if respelt := [f"{old} as {new}" for old, new in unified.items() if old != new]:
        notes.append(f"Labels that differ only in case or spaces were joined: {listing(respelt)}.")
    notes += _lookalikes(meaning)
    return [_mapped(cells, unified) for cells in columns]


def differing_in_case(values: Iterable[str]) -> list[list[str]]:
    """The sets of labels that letter case alone tells apart."""
    spellings: dict[str, list[str]] = {}
    for label in dict.fromkeys(map(_tidy, values)):
        spellings.setdefault(_key(label), []).append(label)
    return [each for each in spellings.values() if len(each) > 1]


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


def _words_among_numbers(cells: pd.Series, counts: Counter[str]) -> list[str]:
    """NA may be a class. Among 0s and 1s it is more likely a gap, which the user should know."""
    words = [label for label in counts if not NUMBER.fullmatch(_key(label))]
    if not 0 < 2 * sum(counts[word] for word in words) < len(cells):
        return []
    return [
        f"The column {cells.name!r} holds numbers, but also {listing(words, 4)} (first in row "
        f"{(cells == words[0]).idxmax()}). Each counts as a class: delete any row with no label."
    ]


def _lookalikes(meaning: dict[str, str]) -> list[str]:
    """A spreadsheet turns 01 into 1 and 1.10 into 1.1, but they may truly be two classes."""
    seen: dict[str | float, str] = {}
    for key, label in meaning.items():
        likeness = float(key) if re.fullmatch(r"[0-9]{1,15}\.?[0-9]*", key) else key.rstrip(".")
        if (other := seen.setdefault(likeness, label)) != label:
            return [f"{other!r} and {label!r} count as two labels. If they are one, respell it."]
    return []
