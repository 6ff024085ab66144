"""A table of many classes, one class folded into its 2×2, and the averages over classes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from markupsafe import Markup

from course_lib.explore.kit.handles import click, drag_to
from course_lib.explore.kit.templating import macros, short
from course_lib.explore.two_by_two.view import worked as worked_two_by_two
from course_lib.metrics.multiclass import Average, MulticlassConfusion, Pooled

MOST_DRAWN = 12
Overall = list[tuple[str, float, float]]  # a score's name, its value and its baseline
_template = partial(macros, "explore/classes/view.html")


def worked(result: MulticlassConfusion) -> Markup:
    """The matrix, each class's counts and scores, and then every average over the classes."""
    drawn, known = drawable(result), set(result.labels)
    tables = {label: result.one_vs_rest(label) for label in drawn.labels if label in known}
    averages = result.macro("recall"), result.weighted("recall"), result.pooled("accuracy")
    return _template().worked(result, drawn, tables, *averages)


def table(result: MulticlassConfusion, chosen: Any) -> Markup:
    """The matrix, with each entry in the colour of the 2×2 cell that it is added to."""
    drawn = drawable(result, chosen)
    known = set(result.labels)  # "other classes" is not one to choose
    heads = [click({"class": label}) if label in known else "" for label in drawn.labels]
    html = _template().table(drawn, drawn.labels.index(chosen), heads=heads)
    return html if drawn is result else _template().partial(html, len(result.labels))


def editable(result: MulticlassConfusion, chosen: Any, names: Sequence[Sequence[str]]) -> Markup:
    """The matrix, with each entry's control in it. One sample can be dragged along its row."""
    rows = []
    for controls, counts in zip(names, result.rows, strict=True):
        row = dict(zip(controls, counts, strict=True))
        rows.append([(name, count, _one_sample(row, name)) for name, count in row.items()])
    heads = [click({"class": label}) for label in result.labels]
    return _template().editable(result, rows, result.labels.index(chosen), heads)


def _one_sample(row: dict[str, int], origin: str) -> Markup:
    lifted = row | {origin: row[origin] - 1}
    return drag_to({name: lifted | {name: lifted[name] + 1} for name in row}, "1 sample")


def folded(result: MulticlassConfusion, chosen: Any, matrix: Markup, whole: Overall) -> Markup:
    counts = result.one_vs_rest(chosen)
    if len(str(chosen)) > 9:  # no room above a column
        counts = replace(counts, classes=("this class", "the rest"))
    return _template().folded(matrix, counts, whole, result.macro("recall").left_out)


def overall(result: MulticlassConfusion) -> Overall:
    """Accuracy and macro recall, each with what the do-nothing model scores."""
    present = sum(size > 0 for size in result.sizes)
    return [
        ("Accuracy", result.accuracy, result.baseline),
        ("Macro recall", result.macro("recall"), 1 / max(present, 1)),
    ]


def worked_average(result: Average) -> Markup:
    return _template().average(result, MOST_DRAWN)


def worked_pooled(result: Pooled) -> Markup:
    note = Markup("<p>Every class’s one-vs-rest table, added up cell by cell:</p>")
    return note + worked_two_by_two(result.counts)


def three_averages(classes: Mapping[Any, tuple[float, int]], means: Mapping[str, float]) -> Markup:
    """`classes` gives each class's accuracy and size."""
    return _template().three_averages(classes, means)


def drawable(result: MulticlassConfusion, *kept: Any) -> MulticlassConfusion:
    """Past 12 classes, those with the most misses keep their rows, and the others share one."""
    if len(result.labels) <= MOST_DRAWN:
        return result
    misses = [size - right for size, right in zip(result.sizes, result.diagonal, strict=True)]
    worst = sorted(range(len(misses)), key=lambda i: (result.labels[i] not in kept, -misses[i]))
    shown = sorted(worst[: MOST_DRAWN - 1])

    def with_rest(row: Sequence[int]) -> list[int]:
        return [*(row[place] for place in shown), sum(row) - sum(row[place] for place in shown)]

    rows = [with_rest(result.rows[place]) for place in shown]
    columns = zip(with_rest(result.answers), *rows, strict=True)
    rows.append([total - sum(above) for total, *above in columns])
    others = short(f"{len(result.labels) - len(shown):,} other classes")
    return MulticlassConfusion([*(result.labels[place] for place in shown), others], rows)
