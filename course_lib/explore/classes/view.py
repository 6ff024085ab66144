"""A table of many classes, one class folded into its 2×2, and the averages over classes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from markupsafe import Markup

from course_lib.explore.kit.handles import click, drag_to
from course_lib.explore.kit.templating import macros, short
from course_lib.explore.two_by_two import view as binary
from course_lib.metrics.multiclass import Average, MulticlassConfusion, Pooled

MOST_DRAWN = 12
Overall = list[tuple[str, float, float]]  # a score's name, its value and its baseline


def worked(result: MulticlassConfusion) -> Markup:
    return macros("explore/classes/view.html").worked(result, drawable(result), overall(result))


def table(result: MulticlassConfusion, chosen: Any) -> Markup:
    """The matrix, with each entry in the colour of the 2×2 cell that it is added to."""
    drawn = drawable(result, chosen)
    known = set(result.labels)  # "other classes" is not one to choose
    heads = [click({"class": label}) if label in known else "" for label in drawn.labels]
    html = macros("explore/classes/view.html").table(drawn, drawn.labels.index(chosen), heads=heads)
    return (
        html
        if drawn is result
        else macros("explore/classes/view.html").partial(html, len(result.labels))
    )


def editable(result: MulticlassConfusion, chosen: Any, names: Sequence[Sequence[str]]) -> Markup:
    """The matrix, with each entry's control in it. One sample can be dragged along its row."""
    rows = []
    for controls, counts in zip(names, result.counts.tolist(), strict=True):
        row = dict(zip(controls, counts, strict=True))
        rows.append([(name, count, _one_sample(row, name)) for name, count in row.items()])
    heads = [click({"class": label}) for label in result.labels]
    return macros("explore/classes/view.html").editable(
        result, rows, result.labels.index(chosen), heads
    )


def _one_sample(row: dict[str, int], origin: str) -> Markup:
    lifted = row | {origin: row[origin] - 1}
    return drag_to({name: lifted | {name: lifted[name] + 1} for name in row}, "1 sample")


def folded(result: MulticlassConfusion, chosen: Any, matrix: Markup, whole: Overall) -> Markup:
    counts = result.one_vs_rest(chosen)
    if len(str(chosen)) > 9:  # no room above a column
        counts = replace(counts, classes=("this class", "the rest"))
    return macros("explore/classes/view.html").folded(
        matrix, counts, whole, result.macro("recall").left_out
    )


def overall(result: MulticlassConfusion) -> Overall:
    """Accuracy and macro recall, each with what the do-nothing model scores."""
    present = int(np.count_nonzero(result.sizes))
    return [
        ("Accuracy", result.accuracy, result.baseline),
        ("Macro recall", result.macro("recall"), 1 / max(present, 1)),
    ]


def worked_average(result: Average) -> Markup:
    return macros("explore/classes/view.html").average(result, MOST_DRAWN)


def worked_pooled(result: Pooled) -> Markup:
    note = Markup("<p>Every class’s one-vs-rest table, added up cell by cell:</p>")
    return note + binary.worked(result.counts)


def three_averages(classes: Mapping[Any, tuple[float, int]], means: Mapping[str, float]) -> Markup:
    """`classes` gives each class's accuracy and size."""
    return macros("explore/classes/view.html").three_averages(classes, means)


def drawable(result: MulticlassConfusion, *kept: Any) -> MulticlassConfusion:
    """Past 12 classes, those with the most misses keep their rows, and the others share one."""
    if len(result.labels) <= MOST_DRAWN:
        return result
    misses = np.array(result.sizes, dtype=float) - result.counts.diagonal()
    misses[[result.labels.index(label) for label in kept]] = np.inf
    shown = np.sort(np.argsort(-misses, kind="stable")[: MOST_DRAWN - 1])

    def merge_rows(counts: np.ndarray) -> np.ndarray:
        return np.vstack([counts[shown], counts.sum(axis=0) - counts[shown].sum(axis=0)])

    others = short(f"{len(result.labels) - len(shown):,} other classes")
    labels = [*(result.labels[place] for place in shown), others]
    return MulticlassConfusion(labels, merge_rows(merge_rows(result.counts).T).T)
