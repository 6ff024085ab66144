"""The 2×2 table, and each score with the counts filled into its formula."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from markupsafe import Markup

from course_lib.explore.kit.templating import macros, number, short
from course_lib.metrics.binary import CELLS, METRICS, Confusion
from course_lib.metrics.formulas import FORMULAS

TERMS = re.compile(r"TP|FN|FP|TN|\ball\b|recall|spec\.")
ATTRIBUTES = {"all": "total", "spec.": "specificity"}
_template = partial(macros, "explore/two_by_two/view.html")


def worked(
    counts: Confusion,
    names: Mapping[str, Markup] | None = None,
    positive_first: bool = True,
    mirrored: bool = False,
) -> Markup:
    """The table beside all six scores.

    `names` says who is in each cell. `mirrored` turns the samples' sliders round, for a table
    whose columns have changed places.
    """
    return _template().worked(counts, _rows(counts, METRICS), names, positive_first, mirrored)


def brief(counts: Confusion, metrics: Sequence[str]) -> Markup:
    """The table beside a few of the scores."""
    return _template().brief(counts, _rows(counts, metrics))


def beside(picture: Markup, counts: Confusion, metrics: Sequence[str]) -> Markup:
    """A picture beside the table, with a few of the scores below them."""
    return _template().beside(picture, counts, arithmetic(counts, metrics))


def arithmetic(counts: Confusion, metrics: Sequence[str]) -> Markup:
    """Any of the scores, without the table."""
    return _template().arithmetic(counts, _rows(counts, metrics))


def means(precision: float, recall: float, f1: float, mean: float) -> Markup:
    return _template().means(precision, recall, f1, mean)


def _rows(counts: Confusion, metrics: Sequence[str]) -> list[tuple]:
    """For each score: its key, its record, and its fraction in letters and then in numbers."""
    rows = []
    for metric in metrics:
        formula = FORMULAS[metric]
        parts = formula.top, formula.bottom
        letters, numbers = ([_filled(part, each) for part in parts] for each in (None, counts))
        rows.append((metric, formula, letters, numbers))
    return rows


def _filled(text: str, counts: Confusion | None) -> Markup:
    """Part of a formula, with each cell in its colour. With counts, numbers replace the names."""

    def term(match: re.Match) -> str:
        name = ATTRIBUTES.get(match[0], match[0].lower())
        shown = match[0] if counts is None else number(getattr(counts, name))
        return macros("explore/kit/parts.html").chip(name, shown) if name in CELLS else shown

    return Markup(TERMS.sub(term, text))


def scores(counts: Confusion, metrics: Sequence[str] = METRICS) -> dict[str, float]:
    """Scores under the names that a sentence calls them by."""
    names = (FORMULAS[metric].name for metric in metrics)
    return {name if name.isupper() else name.lower(): counts.score(name) for name in names}


def tokens(
    cell_of: Mapping[str, str], handle_of: Callable[[str], Markup], letters: int = 8
) -> dict[str, Markup]:
    """Who is in each cell, each with the handle by which it is dragged or clicked."""
    token = macros("explore/kit/parts.html").token
    return {
        cell: Markup(" ").join(
            token(short(name, letters), handle_of(name))
            for name, place in cell_of.items()
            if place == cell
        )
        for cell in CELLS
    }


def cell_name(is_positive: bool, called_positive: bool) -> str:
    return CELLS[2 * (not is_positive) + (not called_positive)]
