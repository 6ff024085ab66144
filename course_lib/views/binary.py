"""The 2×2 table, and each score with the counts filled into its formula."""

from collections.abc import Mapping, Sequence
from textwrap import wrap
from typing import NamedTuple

from markupsafe import Markup

from course_lib.metrics.binary import CELLS, Confusion
from course_lib.views.templating import macros, short


class Formula(NamedTuple):
    name: str
    top: list[str]
    bottom: list[str]  # empty for "all"
    undefined: str  # why it can be 0/0


FORMULAS = {
    "accuracy": Formula("Accuracy", ["tp", "tn"], [], "there are no samples"),
    "precision": Formula("Precision", ["tp"], ["tp", "fp"], "none predicted positive"),
    "recall": Formula("Recall", ["tp"], ["tp", "fn"], "none actually positive"),
    "f1": Formula("F1", ["2tp"], ["2tp", "fp", "fn"], "no positives at all"),
    "specificity": Formula("Specificity", ["tn"], ["tn", "fp"], "none actually negative"),
    "balanced_accuracy": Formula("Balanced accuracy", [], [], "a class has no samples"),
}


def worked(
    counts: Confusion, cell_of: Mapping[str, str] | None = None, positive_first: bool = True
) -> Markup:
    """The table beside all six scores. `cell_of` maps a sample's name to its cell, as in "tp"."""
    names = None if cell_of is None else names_by_cell(cell_of)
    return macros("binary.html").worked(counts, FORMULAS, names, positive_first)


def brief(counts: Confusion, metrics: Sequence[str]) -> Markup:
    """The table beside a few of the scores."""
    return macros("binary.html").brief(counts, {name: FORMULAS[name] for name in metrics})


def scores(counts: Confusion, metrics: Sequence[str] = tuple(FORMULAS)) -> dict[str, float]:
    """Scores under the names that a sentence calls them by."""
    return {name.replace("_", " ").replace("f1", "F1"): counts.score(name) for name in metrics}


def names_by_cell(cell_of: Mapping[str, str], letters: int = 9) -> dict[str, str]:
    """Who is in each cell: the names that fit three lines of `letters`, and how many more."""
    lists = {}
    for cell in CELLS:
        names = [short(name, 12) for name, place in cell_of.items() if place == cell]
        lists[cell], shown = " ".join(names), len(names)
        while len(wrap(lists[cell], letters, break_long_words=False)) > 3:
            shown -= 1
            lists[cell] = " ".join([*names[:shown], f"+{len(names) - shown}\xa0more"])
    return lists


def cell_name(is_positive: bool, called_positive: bool) -> str:
    return CELLS[2 * (not is_positive) + (not called_positive)]
