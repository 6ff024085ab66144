"""Panels on many classes."""

from itertools import product
from typing import TYPE_CHECKING, Any

from course_lib.explore.classes import view
from course_lib.explore.kit.controls import count_box, count_slider, share_slider, slider, switch
from course_lib.explore.kit.panel import Panel, Scene, Values
from course_lib.explore.kit.recipes import rebuildable
from course_lib.explore.kit.templating import macros, short
from course_lib.metrics.labels import Labels
from course_lib.metrics.multiclass import MulticlassConfusion, average, multiclass_confusion
from course_lib.metrics.rounding import rounded
from course_lib.models.settings import share, whole_number
from course_lib.refusal import Refusal

if TYPE_CHECKING:
    import pandas as pd

MAX_EDITED = 6  # classes


def multiclass(actual: Labels | MulticlassConfusion, predicted: Labels | None = None) -> Panel:
    """Choose one class of a confusion matrix, and see its 2×2 table against the rest.

    The control "class" chooses it. Up to 6 classes, every count can be edited, and has a name such
    as "a → b". For more classes, the control "corrected" puts right a percentage of the chosen
    class's misses. `result` is the matrix.

    actual: each sample's true label, or else a whole matrix from `cl.from_counts`.
    predicted: each sample's predicted label.

    >>> panel = multiclass(["a", "a", "b", "c"], ["a", "b", "b", "c"])
    >>> panel.set({"a → b": 0})
    >>> panel.result.accuracy
    1.0
    """
    if isinstance(actual, MulticlassConfusion) and predicted is None:
        start = actual
    elif isinstance(actual, MulticlassConfusion) or predicted is None:
        raise Refusal("Give the actual and the predicted labels, or else cl.from_counts(table).")
    else:
        start = multiclass_confusion(actual, predicted)
    build = _correcting if len(start.labels) > MAX_EDITED else _editing
    return build(labels=list(start.labels), rows=start.rows)


@rebuildable
def _editing(labels: list[Any], rows: list[list[int]]) -> Panel:
    start, places = MulticlassConfusion(labels, rows), range(len(labels))
    names = [[f"{actual} → {predicted}" for predicted in labels] for actual in labels]
    boxes = {
        names[i][j]: count_box(f"{short(labels[i])} predicted as {short(labels[j])}", rows[i][j])
        for i, j in product(places, places)
    }

    def show(values: Values) -> Scene:
        result = MulticlassConfusion(labels, [[values[name] for name in row] for row in names])
        matrix = view.editable(result, values["class"], names)
        if not result.total:
            return Scene(None, macros("explore/classes/view.html").empty(matrix))
        return _scene(result, values["class"], matrix)

    presets = {
        "Always the largest": start.baseline_table.rows,
        "Perfect": [[start.sizes[i] * (i == j) for j in places] for i in places],
    }
    return Panel(
        "Edit the matrix",
        {"class": switch("Class", labels, labels[0]), **boxes},
        show,
        rows=[["class"]],
        presets={
            label: {names[i][j]: counts[i][j] for i, j in product(places, places)}
            for label, counts in presets.items()
        },
        hint="Drag a ● along its row to move one sample, or click a class.",
    )


@rebuildable
def _correcting(labels: list[Any], rows: list[list[int]]) -> Panel:
    def show(values: Values) -> Scene:
        place = labels.index(values["class"])
        row = [count - int(rounded(count * values["corrected"] / 100, 0)) for count in rows[place]]
        row[place] += sum(rows[place]) - sum(row)
        result = MulticlassConfusion(labels, [*rows[:place], row, *rows[place + 1 :]])
        return _scene(result, values["class"], view.table(result, values["class"]))

    controls = {
        "class": switch("Class", labels, labels[0]),
        "corrected": slider("Misses corrected, %", 0, 0, 100, 10),
    }
    return Panel(
        "One class against the rest",
        controls,
        show,
        links={"class": lambda now, chosen: {"corrected": 0}},
        hint="Click a class in the matrix.",
    )


def _scene(result: MulticlassConfusion, chosen: Any, matrix: Any) -> Scene:
    overall = view.overall(result)
    figures = {name.lower(): value for name, value, _ in overall}
    figures["this class’s recall"] = result.one_vs_rest(chosen).recall
    return Scene(result, view.folded(result, chosen, matrix, overall), figures)


def averages(classes: "pd.DataFrame") -> Panel:
    """Set each class's accuracy and size, and compare three averages over the classes.

    The macro-average counts every class equally. The weighted average counts each by its size. The
    pooled one is the accuracy of all the one-vs-rest tables added up. `result` holds all three.
    The controls have names such as "accuracy a" and "size a".

    classes: a row for each of 2 to 6 classes, with its accuracy (its recall) and its size.

    >>> import pandas as pd
    >>> averages(pd.DataFrame({"accuracy": [1.0, 0.5], "size": [30, 10]})).result
    {'macro': 0.75, 'weighted': 0.875, 'pooled': 0.875}
    """
    import pandas as pd

    if not isinstance(classes, pd.DataFrame) or classes.shape[1] != 2:
        raise Refusal("Give a table like cl.datasets.six_classes(): an accuracy and a size.")
    if not 2 <= len(classes) <= MAX_EDITED or not classes.index.is_unique:
        raise Refusal(
            f"This panel has room for 2 to {MAX_EDITED} different classes, and the table has "
            f"{len(classes):,} rows. For more, use cl.explore.multiclass(actual, predicted)."
        )
    return _averages(
        classes=[
            [str(label), share(accuracy, "An accuracy"), whole_number(size, "A size")]
            for label, accuracy, size in classes.itertuples()
        ]
    )


@rebuildable
def _averages(classes: list[list[Any]]) -> Panel:
    labels = [label for label, _, _ in classes]
    rows = [[f"accuracy {label}", f"size {label}"] for label in labels]
    controls = {}
    for label, accuracy, size in classes:
        name = f"Class {short(label, 10)}"
        controls[f"accuracy {label}"] = share_slider(f"{name} accuracy", accuracy)
        controls[f"size {label}"] = count_slider(f"{name} size", size, 1, max(300, 2 * size))

    def show(values: Values) -> Scene:
        scores = {label: values[f"accuracy {label}"] for label in labels}
        sizes = [values[f"size {label}"] for label in labels]
        weighted = average("Weighted", scores, sizes)
        means = {
            "macro": float(average("Macro", scores, [1] * len(sizes))),
            "weighted": float(weighted),
            # Each error is an FN in one class's table and an FP in another's.
            "pooled": 1 - 2 * (1 - weighted) / len(sizes),
        }
        return Scene(means, view.three_averages(weighted.terms, means), means)

    presets: dict[str, Values] = {
        "Equal sizes": {size: 50 for _, size in rows},
        "All wrong": {accuracy: 0.0 for accuracy, _ in rows},
    }
    return Panel("Three averages of one table", controls, show, rows=rows, presets=presets)
