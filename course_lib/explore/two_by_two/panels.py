"""Panels on the 2×2 table."""

from typing import Any

import numpy as np
from markupsafe import Markup

from course_lib.explore.kit.controls import (
    MOST_SAMPLE_CONTROLS,
    control_names,
    per_sample,
    share_slider,
    slider,
    switch,
)
from course_lib.explore.kit.handles import click, drag_to
from course_lib.explore.kit.panel import Panel, Scene, Values
from course_lib.explore.kit.templating import macros, short
from course_lib.explore.two_by_two import view as views
from course_lib.metrics.binary import CELLS, Confusion, count, find_positive, ratio
from course_lib.metrics.labels import Labels, column, encode_classes, sample_names
from course_lib.models.features import share
from course_lib.refusal import Refusal

LAYOUTS = {"positive first": "lecture", "scikit-learn": "scikit-learn"}


def binary(actual: Labels, predicted: Labels, positive: Any = None) -> Panel:
    """Edit each prediction. Past 12 samples, edit how many of each class are called positive."""
    columns = column(actual, "actual"), column(predicted, "predicted")
    truth, guess = encode_classes(*columns)
    code, classes = find_positive(truth.labels, positive)
    yes, no = _both_labels(truth.labels, code, positive, classes)
    is_yes, called_yes = truth.codes == code, guess.codes == code
    start = count(is_yes, called_yes, classes)

    names: list[str] = []
    if start.total <= MOST_SAMPLE_CONTROLS:
        names = control_names(sample_names(*columns), taken=["positive", "layout"])
        edits = per_sample(names, [no, yes], [yes if call else no for call in called_yes])
        always = {label: dict.fromkeys(names, label) for label in (yes, no)}
    else:
        most = {"tp": start.tp + start.fn, "fp": start.fp + start.tn}
        edits = {
            cell: slider(f"{short(label, 10)} called {short(yes, 10)}", value, 0, most[cell])
            for cell, label, value in (("tp", yes, start.tp), ("fp", no, start.fp))
        }
        always = {yes: most, no: {"tp": 0, "fp": 0}}

    def handle(name: str, called: Any, swap: bool) -> Markup:
        """A person stays in the row of their class, and a click sends them to the other column."""
        row = is_yes[names.index(name)] != swap
        zones = {views.cell_name(row, (to == yes) != swap): {name: to} for to in (yes, no)}
        return drag_to(zones, name) + click({name: no if called == yes else yes})

    def show(values: Values) -> Scene:
        swap = values["positive"] != yes
        cell_of, people = {}, None
        if names:
            calls = np.array([values[name] == yes for name in names])
            table = count(is_yes, calls, classes)
            cells = map(views.cell_name, is_yes != swap, calls != swap)
            cell_of = dict(zip(names, cells, strict=True))
            people = views.tokens(cell_of, lambda name: handle(name, values[name], swap))
        else:
            tp, fp = values["tp"], values["fp"]
            table = Confusion(tp, most["tp"] - tp, fp, most["fp"] - fp, classes=classes)
        table = table.swapped() if swap else table
        # scikit-learn sorts the labels, and does not care which one is positive.
        positive_first = values["layout"] == "lecture" or values["positive"] == min(yes, no)
        places = {name: cell.upper() for name, cell in cell_of.items()}
        html = views.worked(table, people, positive_first)
        return Scene(table, html, views.scores(table), places)

    switches = {
        "positive": switch("Positive class", [yes, no], yes),
        "layout": switch("Layout", LAYOUTS, "lecture"),
    }
    return Panel(
        "Edit the predictions",
        edits | switches,
        show,
        rows=[list(edits), list(switches)],
        presets={f"Always {short(label, 14)}": values for label, values in always.items()},
        hint="Drag a name to the other column, or click it." if names else "Move a slider.",
    )


def _both_labels(
    labels: list[Any], code: int, positive: Any, classes: tuple[str, str]
) -> tuple[Any, Any]:
    """The positive and the negative label, though the data may hold only one of them."""
    yes = labels[code] if code >= 0 else type(labels[0])(1) if positive is None else positive
    absent = classes[1] if isinstance(yes, str) else type(yes)(not yes)
    return yes, next((label for label in labels if label != yes), absent)


def counts(start: Confusion | None = None, *, confusion: Confusion | None = None) -> Panel:
    """A slider for each of the four counts. `confusion` is another name for `start`."""
    start = confusion if start is None else start
    if not isinstance(start, Confusion):
        raise Refusal("Give a table to start from, such as cl.Confusion(2, 2, 1, 1).")
    most = max(100, 2 * max(start.counts))
    controls = {cell: slider(cell.upper(), getattr(start, cell), 0, most) for cell in CELLS}

    def show(values: Values) -> Scene:
        table = Confusion(**values, classes=start.classes)
        return Scene(table, views.worked(table), views.scores(table))

    return Panel("Set the four counts", controls, show, rows=[["tp", "fn"], ["fp", "tn"]])


def f1(precision: float, recall: float) -> Panel:
    """F1 beside the arithmetic mean of the same precision and recall."""
    given = {"precision": precision, "recall": recall}
    controls = {name: share_slider(name.capitalize(), share(given[name], name)) for name in given}

    def show(values: Values) -> Scene:
        p, r = values["precision"], values["recall"]
        means = {"F1": ratio(2 * p * r, p + r) if p + r else 0.0, "the plain mean": (p + r) / 2}
        return Scene(
            means["F1"], macros("explore/two_by_two/view.html").means(p, r, *means.values()), means
        )

    presets = {"Flag everyone": {"precision": 0.01, "recall": 1.0}}
    return Panel("Two ways to average precision and recall", controls, show, presets=presets)
