"""Panels on many classes."""

from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from course_lib.explore.classes import view as views
from course_lib.explore.kit.controls import Control, count_box, share_slider, slider, switch
from course_lib.explore.kit.panel import Panel, Scene, Values
from course_lib.explore.kit.templating import macros, short
from course_lib.metrics.labels import Labels
from course_lib.metrics.multiclass import MulticlassConfusion, average, multiclass_confusion
from course_lib.models.features import share, whole_number
from course_lib.refusal import Refusal

MAX_EDITED = 6  # classes


def multiclass(actual: Labels | MulticlassConfusion, predicted: Labels | None = None) -> Panel:
    """Choose a class, and see its 2×2 table. It takes the labels, or the result of `from_counts`.

    Up to 6 classes, every count can be edited. Past that, a slider corrects the class's misses.
    """
    if isinstance(actual, MulticlassConfusion) and predicted is None:
        start = actual
    elif isinstance(actual, MulticlassConfusion) or predicted is None:
        raise Refusal("Give the actual and the predicted labels, or else cl.from_counts(table).")
    else:
        start = multiclass_confusion(actual, predicted)
    chooser = switch("Class", start.labels, start.labels[0])
    return (_correcting if len(start.labels) > MAX_EDITED else _editing)(start, chooser)


def _editing(start: MulticlassConfusion, chooser: Control) -> Panel:
    pairs = list(product(start.labels, repeat=2))
    boxes = {
        f"{row} → {column}": count_box(f"{short(row)} predicted as {short(column)}", count)
        for (row, column), count in zip(pairs, start.counts.ravel().tolist(), strict=True)
    }
    names = np.reshape(list(boxes), start.counts.shape).tolist()

    def show(values: Values) -> Scene:
        counts = np.array([[values[name] for name in row] for row in names])
        result = MulticlassConfusion(start.labels, counts)
        matrix = views.editable(result, values["class"], names)
        if not result.total:  # not a Refusal, which would hide the boxes
            return Scene(None, macros("explore/classes/view.html").empty(matrix))
        return _scene(result, values["class"], matrix)

    largest = np.zeros_like(start.counts)
    largest[:, np.argmax(start.sizes)] = start.sizes
    presets = {"Always the largest": largest, "Perfect": np.diag(start.sizes)}
    return Panel(
        "Edit the matrix",
        {"class": chooser, **boxes},
        show,
        rows=[["class"]],
        presets={
            label: dict(zip(boxes, counts.ravel().tolist(), strict=True))
            for label, counts in presets.items()
        },
        hint="Drag a ● along its row to move one sample, or click a class.",
    )


def _correcting(start: MulticlassConfusion, chooser: Control) -> Panel:
    def show(values: Values) -> Scene:
        place, counts = start.labels.index(values["class"]), start.counts.copy()
        corrected = np.rint(counts[place] * values["corrected"] / 100).astype(int)
        counts[place] -= corrected
        counts[place, place] += corrected.sum()
        result = MulticlassConfusion(start.labels, counts)
        return _scene(result, values["class"], views.table(result, values["class"]))

    return Panel(
        "One class against the rest",
        {"class": chooser, "corrected": slider("Misses corrected, %", 0, 0, 100, 10)},
        show,
        links={"class": lambda now, chosen: {"corrected": 0}},
        hint="Click a class in the matrix.",
    )


def _scene(result: MulticlassConfusion, chosen: Any, matrix: Any) -> Scene:
    overall = views.overall(result)
    figures = {name.lower(): value for name, value, _ in overall}
    figures["this class’s recall"] = result.one_vs_rest(chosen).recall
    return Scene(result, views.folded(result, chosen, matrix, overall), figures)


def averages(classes: pd.DataFrame) -> Panel:
    """`classes` has a row per class and two columns: its accuracy (its recall), and its size.

    `result` holds the "macro", "weighted" and "pooled" averages.
    """
    if not isinstance(classes, pd.DataFrame) or classes.shape[1] != 2:
        raise Refusal("Give a table like cl.datasets.six_classes(): an accuracy and a size.")
    if not 2 <= len(classes) <= MAX_EDITED or not classes.index.is_unique:
        raise Refusal(
            f"This panel has room for 2 to {MAX_EDITED} different classes, and the table has "
            f"{len(classes):,} rows. For more, use cl.explore.multiclass(actual, predicted)."
        )
    controls, rows = {}, []
    for label, accuracy, size in classes.itertuples():
        rows.append([f"accuracy {label}", f"size {label}"])
        name, most = f"Class {short(label, 10)}", max(300, 2 * whole_number(size, "A size"))
        controls[rows[-1][0]] = share_slider(f"{name} accuracy", share(accuracy, "An accuracy"))
        controls[rows[-1][1]] = slider(f"{name} size", size, 1, most)

    def show(values: Values) -> Scene:
        scores = {label: values[f"accuracy {label}"] for label in classes.index}
        sizes = [values[f"size {label}"] for label in classes.index]
        weighted = average("Weighted", scores, sizes)
        means = {
            "macro": float(average("Macro", scores, [1] * len(sizes))),
            "weighted": float(weighted),
            # Each error is an FN in one class's table and an FP in another's.
            "pooled": 1 - 2 * (1 - weighted) / len(sizes),
        }
        return Scene(means, views.three_averages(weighted.terms, means), means)

    presets: dict[str, Values] = {
        "Equal sizes": {size: 50 for _, size in rows},
        "All wrong": {accuracy: 0.0 for accuracy, _ in rows},
    }
    return Panel("Three averages of one table", controls, show, rows=rows, presets=presets)
