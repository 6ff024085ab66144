"""Panels on the 2×2 table."""

from collections import Counter
from typing import Any

from markupsafe import Markup

from course_lib.explore.kit.controls import (
    MOST_SAMPLE_CONTROLS,
    Control,
    control_names,
    count_slider,
    per_sample,
    share_slider,
    slider,
    switch,
)
from course_lib.explore.kit.handles import click, drag_to
from course_lib.explore.kit.panel import Panel, Scene, Values
from course_lib.explore.kit.recipes import rebuildable
from course_lib.explore.kit.templating import short
from course_lib.explore.two_by_two import view
from course_lib.metrics.binary import CELLS, Confusion, find_positive
from course_lib.metrics.labels import Labels
from course_lib.models.settings import share
from course_lib.refusal import Refusal

LAYOUTS = {"positive first": "lecture", "scikit-learn": "scikit-learn"}


def binary(actual: Labels, predicted: Labels, positive: Any = None) -> Panel:
    """Edit each prediction, and watch the 2×2 table and its six scores change.

    Up to 12 samples, each has a control under its own name, or else S1, S2 and so on. For more
    samples, the controls "tp" and "fp" say how many of each class are called positive. The
    controls "positive" and "layout" turn the table. `result` is the table.

    actual: each sample's true label.
    predicted: each sample's predicted label.
    positive: the class that you are looking for. It may be left out for booleans and 0/1.

    >>> panel = binary(["ill", "ill", "well"], ["ill", "well", "well"], positive="ill")
    >>> panel.set({"S2": "ill"})
    >>> panel.result
    Confusion(tp=2, fn=0, fp=0, tn=1)
    """
    from course_lib.metrics.columns import column, encode_classes, sample_names

    columns = column(actual, "actual"), column(predicted, "predicted")
    truth, guess = encode_classes(*columns)
    code, classes = find_positive(truth.labels, positive)
    yes, no = _both_labels(truth.labels, code, positive, classes)
    cells = list(
        map(view.cell_name, (truth.codes == code).tolist(), (guess.codes == code).tolist())
    )
    if len(cells) > MOST_SAMPLE_CONTROLS:
        counts = [cells.count(cell) for cell in CELLS]
        return _many_samples(yes=yes, no=no, classes=list(classes), counts=counts)
    names = control_names(sample_names(*columns), taken=["positive", "layout"])
    start = dict(zip(names, cells, strict=True))
    return _few_samples(yes=yes, no=no, classes=list(classes), start=start)


@rebuildable
def _few_samples(yes: Any, no: Any, classes: list[str], start: dict[str, str]) -> Panel:
    """`start` gives each sample's cell, with `yes` as the positive class."""
    is_yes = {name: cell in ("tp", "fn") for name, cell in start.items()}
    calls = [yes if cell in ("tp", "fp") else no for cell in start.values()]

    def show(values: Values) -> Scene:
        swap = values["positive"] != yes

        def cell(name: str, called: Any) -> str:
            return view.cell_name(is_yes[name] != swap, (called == yes) != swap)

        def handle(name: str) -> Markup:
            """A sample stays in the row of its class, and a click sends it to the other column."""
            zones = {cell(name, to): {name: to} for to in (yes, no)}
            return drag_to(zones, name) + click({name: no if values[name] == yes else yes})

        cell_of = {name: cell(name, values[name]) for name in start}
        tally = Counter(cell_of.values())
        heads = (classes[1], classes[0]) if swap else (classes[0], classes[1])
        table = Confusion(*(tally[each] for each in CELLS), classes=heads)
        first = _positive_first(values, yes, no)
        html = view.worked(table, view.tokens(cell_of, handle), first, mirrored=first == swap)
        places = {name: each.upper() for name, each in cell_of.items()}
        return Scene(table, html, view.scores(table), places)

    edits = per_sample(list(start), [yes, no], calls)
    always = {label: dict.fromkeys(start, label) for label in (yes, no)}
    return _with_switches(edits, show, always, "Drag a name to the other column, or click it.")


@rebuildable
def _many_samples(yes: Any, no: Any, classes: list[str], counts: list[int]) -> Panel:
    start = Confusion(*counts)
    most = {"tp": start.tp + start.fn, "fp": start.fp + start.tn}

    def show(values: Values) -> Scene:
        tp, fp = values["tp"], values["fp"]
        heads = classes[0], classes[1]
        table = Confusion(tp, most["tp"] - tp, fp, most["fp"] - fp, classes=heads)
        table = table if values["positive"] == yes else table.swapped()
        html = view.worked(table, None, _positive_first(values, yes, no))
        return Scene(table, html, view.scores(table))

    edits: dict[str, Control] = {
        cell: slider(f"{short(label, 10)} called {short(yes, 10)}", value, 0, most[cell])
        for cell, label, value in (("tp", yes, start.tp), ("fp", no, start.fp))
    }
    return _with_switches(edits, show, {yes: most, no: {"tp": 0, "fp": 0}}, "Move a slider.")


def _with_switches(edits: dict[str, Control], show: Any, always: Any, hint: str) -> Panel:
    """`always` holds the values that predict each label for everyone, the positive label first."""
    yes, no = always
    switches = {
        "positive": switch("Positive class", [yes, no], yes),
        "layout": switch("Layout", LAYOUTS, "lecture"),
    }
    return Panel(
        "Edit the predictions",
        edits | switches,
        show,
        rows=[*_even_rows(list(edits)), list(switches)],
        presets={f"Always {short(label, 14)}": values for label, values in always.items()},
        hint=hint,
    )


def _positive_first(values: Values, yes: Any, no: Any) -> bool:
    """scikit-learn sorts the labels, whichever one is positive."""
    return values["layout"] == "lecture" or values["positive"] == min(yes, no)


def _both_labels(
    labels: list[Any], code: int, positive: Any, classes: tuple[str, str]
) -> tuple[Any, Any]:
    """The positive and the negative label, though the data may hold only one of them."""
    yes = labels[code] if code >= 0 else type(labels[0])(1) if positive is None else positive
    absent = classes[1] if isinstance(yes, str) else type(yes)(not yes)
    return yes, next((label for label in labels if label != yes), absent)


def _even_rows(names: list[str]) -> list[list[str]]:
    """Six sliders fit in a row. More than six share two rows equally."""
    half = (len(names) + 1) // 2
    return [names] if len(names) <= 6 else [names[:half], names[half:]]


def counts(confusion: Confusion) -> Panel:
    """Set the four counts, and watch the six scores change.

    The controls are "tp", "fn", "fp" and "tn". A count that is typed, or set by code, may be
    larger than its slider's end. `result` is the table.

    confusion: the table to start from.

    >>> panel = counts(Confusion(tp=30, fn=10, fp=20, tn=15))
    >>> panel.set({"tn": 5000})
    >>> panel.result
    Confusion(tp=30, fn=10, fp=20, tn=5000)
    """
    if not isinstance(confusion, Confusion):
        raise Refusal("Give a table to start from, such as cl.Confusion(2, 2, 1, 1).")
    return _counts(start=list(confusion.counts), classes=list(confusion.classes))


@rebuildable
def _counts(start: list[int], classes: list[str]) -> Panel:
    most = max(100, 2 * max(start))
    controls = {
        cell: count_slider(cell.upper(), count, 0, most)
        for cell, count in zip(CELLS, start, strict=True)
    }

    def show(values: Values) -> Scene:
        table = Confusion(**values, classes=(classes[0], classes[1]))
        return Scene(table, view.worked(table), view.scores(table))

    return Panel("Set the four counts", controls, show, rows=[["tp", "fn"], ["fp", "tn"]])


def f1(precision: float, recall: float) -> Panel:
    """Compare F1 with the plain mean of the same precision and recall.

    F1 = 2 × precision × recall / (precision + recall)

    The controls are "precision" and "recall", and they start at the arguments. `result` is F1.

    >>> round(f1(precision=0.2, recall=0.8).result, 3)
    0.32
    """
    return _f1(precision=share(precision, "precision"), recall=share(recall, "recall"))


@rebuildable
def _f1(precision: float, recall: float) -> Panel:
    controls = {
        "precision": share_slider("Precision", precision),
        "recall": share_slider("Recall", recall),
    }

    def show(values: Values) -> Scene:
        p, r = values["precision"], values["recall"]
        means = {"F1": 2 * p * r / (p + r) if p + r else 0.0, "the plain mean": (p + r) / 2}
        return Scene(means["F1"], view.means(p, r, *means.values()), means)

    presets = {"Flag everyone": {"precision": 0.01, "recall": 1.0}}
    return Panel("Two ways to average precision and recall", controls, show, presets=presets)
