"""Where the two columns seem to call the classes by different names: which is which."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from itertools import permutations
from typing import Any

import pandas as pd

from course_lib.files import name_evidence as evidence
from course_lib.files.choices import Choices, Guess, OpenChoice, among
from course_lib.files.column_choice import ChosenColumns
from course_lib.metrics.labels import listing, natural_order
from course_lib.refusal import Refusal

MOST_PERMUTED = 4  # with more classes, only the alphabetical matching is offered

Matching = tuple[tuple[Any, Any], ...]  # each predicted label, with the class that it stands for


def as_matching(matching: Mapping[Any, Any] | None) -> Matching | None:
    if not isinstance(matching, Mapping | None):
        raise Refusal("Give matching as a dict from predicted labels to classes, as in {0: 'ill'}.")
    return None if matching is None else tuple(matching.items())


def matched(chosen: ChosenColumns, data: pd.DataFrame, choices: Choices) -> pd.DataFrame:
    """The data, with each prediction spelt as the class that it stands for."""
    classes, guesses = (sorted(data[name].unique().tolist(), key=natural_order) for name in data)
    if matching := dict(_choose_matching(chosen, classes, guesses, choices)):
        return data.assign(predicted=data.predicted.map(lambda label: matching.get(label, label)))
    return data


def _choose_matching(
    chosen: ChosenColumns, classes: list[Any], guesses: list[Any], choices: Choices
) -> Matching:
    unrelated = set(classes).isdisjoint(guesses)
    shifted = all(type(label) is int for label in [*classes, *guesses]) and any(
        [label + step for label in classes] == guesses for step in (-1, 1)
    )
    renamed = len(classes) == len(guesses) > 1 and classes != guesses
    given = _given_matching(classes, guesses, choices.given.get("matching") or ())
    misspelt = _misspellings(classes, guesses)
    if not (given or misspelt or unrelated or (renamed and (shifted or len(classes) == 2))):
        return ()
    orders = permutations(classes, len(guesses)) if len(classes) <= MOST_PERMUTED else [classes]
    whole = [tuple(zip(guesses, each, strict=True)) for each in orders if len(each) == len(guesses)]
    options = list(dict.fromkeys(filter(None, [misspelt, *whole, given])))
    options += [] if unrelated and len(classes) > 1 else [()]
    differ = f"{chosen.actual!r} has {listing([label for _, label in misspelt] or classes, 3)}, "
    differ += f"but {chosen.predicted!r} has {listing(list(dict(misspelt)) or guesses, 3)}"
    if not options:
        raise OpenChoice(
            f"{differ}. Choose other columns, or spell the labels alike. If these are clusters, "
            "set the Task to Clustering (in code, task='clustering')."
        )
    guess = None
    if (ours := evidence.yes_and_no(classes)) and (theirs := evidence.yes_and_no(guesses)):
        same = dict(zip(theirs, ours, strict=True))
        guess = Guess(tuple((label, same[label]) for label in guesses), worded(tuple(same.items())))
    question = (
        f"{differ}. Say which is which under Matching (in code, matching={dict(options[0])}"
        f"{', or {} for as written' if () in options else ''}). If these are clusters, set the "
        "panel's Task to Clustering."
    )
    if given:
        choices.given["matching"] = given
    return choices.settle("matching", options, guess, question)


def _misspellings(classes: list[Any], guesses: list[Any]) -> Matching:
    """Predicted labels that are no class, but nearly spell one. "type 3" is not "type 2"."""
    names = [label for label in classes if isinstance(label, str)]
    strays = [label for label in guesses if isinstance(label, str) and label not in names]
    return tuple(
        (stray, name)
        for stray in strays[:20]
        for name in get_close_matches(stray, names, n=1, cutoff=0.8)
        if re.findall(r"\d+", stray) == re.findall(r"\d+", name)
    )


def _given_matching(classes: list[Any], guesses: list[Any], given: Matching) -> Matching:
    """In the columns' own spelling and order."""
    meant = {
        among(guesses, label, "matching"): among(classes, meaning, "matching")
        for label, meaning in given
    }
    return tuple((label, meant[label]) for label in guesses if label in meant)


def worded(matching: Matching) -> str:
    return ", ".join(f"{label} = {meaning}" for label, meaning in matching) or "As written"
