"""Panels on n-fold cross-validation."""

from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np

from course_lib.explore.kit.controls import slider, steps, switch
from course_lib.explore.kit.limits import MAX_REPEATED_VALUES, panel_samples
from course_lib.explore.kit.panel import Panel, Scene, Values
from course_lib.explore.kit.templating import macros
from course_lib.explore.resampling import view
from course_lib.metrics.labels import Labels
from course_lib.metrics.multiclass import baseline_accuracy
from course_lib.models.cross_validation import CrossValidation, cross_validate
from course_lib.models.features import Features
from course_lib.models.k_curves import training_and_validation
from course_lib.progress import progress
from course_lib.refusal import Refusal

DEALS: dict[str, dict[str, Any]] = {
    "in order": {"seed": None},
    "shuffled": {"seed": 0},
    "stratified": {"seed": 0, "stratify": True},
}
SMALL, MOST_LEFT_OUT = 20, 200  # samples: for a stop at every n, and for a stop at leave-one-out
SHUFFLES = 20
KS = (1, 3, 5, 7, 9, 15, 21, 31, 45, 61, 81, 101, 121, 151, 201)


def folds(model: Any, X: Features, y: Labels) -> Panel:
    """Deal the samples into folds, from two folds to leave-one-out, and look inside each round.

    The controls are "folds", "fold" and "deal". `result` is the cross-validation.

    model: anything with `fit` and `predict`, such as `cl.KNN(k=3)`.
    X: a row of features for each sample.
    y: each sample's class.

    >>> import course_lib as cl
    >>> panel = folds(cl.KNN(k=1), [[0], [1], [2], [7], [8], [9]], [0, 0, 0, 1, 1, 1])
    >>> panel.set({"folds": 2, "deal": "in order"})
    >>> float(panel.result.mean)
    0.0
    """
    n = len(panel_samples(X, y, least=2).values)
    counts = list(range(2, n + 1)) if n <= SMALL else [*range(2, 11), SMALL]
    if SMALL < n <= MOST_LEFT_OUT:
        counts.append(n)
    start = min(n, 5)

    @cache
    def validated(count: int, deal: str) -> CrossValidation:
        return cross_validate(model, X, y, count, **DEALS[deal])

    validated(start, "shuffled")  # a model that cannot run at all is the caller's error
    for count in counts if n <= SMALL else ():  # larger data wait until they are asked for
        for deal in DEALS:
            with suppress(Refusal):  # the panel says why when the slider gets there
                validated(count, deal)

    def show(values: Values) -> Scene:
        if values["fold"] > values["folds"]:
            raise Refusal(f"There are only {values['folds']} folds. Inspect one of those.")
        result = validated(values["folds"], values["deal"])
        html = view.inside_fold(result, values["fold"] - 1)
        figures = {"the mean": result.mean, "the pooled score": result.pooled}
        return Scene(result, html, figures, ends={"fold": values["folds"]})

    controls = {
        "folds": steps("Folds", counts, start),
        "fold": slider("Inspect fold", 1, 1, counts[-1]),
        "deal": switch("Rows", list(DEALS), "shuffled"),
    }
    presets = {"Leave one out": {"folds": n}} if n in counts else None
    rows = [["folds", "fold"], ["deal"]]
    links = {"folds": lambda now, count: {"fold": min(now["fold"], count)}}
    title = "Hold out each fold in turn"
    return Panel(
        title, controls, show, rows=rows, presets=presets, links=links, hint="Click a fold."
    )


def shuffles(model: Any, X: Features, y: Labels) -> Panel:
    """Cross-validate one model with 20 different shuffles, and see how far its score moves.

    The controls are "seed" and "folds". `result` is the chosen cross-validation.

    model: anything with `fit` and `predict`, such as `cl.KNN(k=3)`.
    X: a row of features for each sample.
    y: each sample's class.

    >>> import course_lib as cl
    >>> X, y = [[n] for n in [*range(10), *range(50, 60)]], [0] * 10 + [1] * 10
    >>> float(shuffles(cl.KNN(k=1), X, y).result.mean)
    1.0
    """
    from course_lib.explore.resampling.charts import shuffle_chart

    panel_samples(X, y, least=10, most_values=MAX_REPEATED_VALUES)
    results = {
        count: [cross_validate(model, X, y, count, seed) for seed in range(SHUFFLES)]
        for count in progress((2, 5, 10), "Shuffling")
    }
    scores = {count: np.array([run.scores for run in runs]) for count, runs in results.items()}
    draw = shuffle_chart(min(table.min() for table in scores.values()), SHUFFLES)

    def show(values: Values) -> Scene:
        result, table = results[values["folds"]][values["seed"]], scores[values["folds"]]
        means = table.mean(axis=1)
        picture = draw(table, values["seed"])
        html = macros("explore/resampling/view.html").shuffles(
            picture, view.worked(result), means.tolist()
        )
        figures = {"the mean": result.mean, "the range over shuffles": float(np.ptp(means))}
        return Scene(result, html, figures)

    controls = {
        "seed": slider("Shuffle (seed)", 0, 0, SHUFFLES - 1),
        "folds": switch("Folds", list(results), 5),
    }
    return Panel("Shuffle again", controls, show, hint="Click a shuffle.")


def overfitting(
    X: Features, y: Labels, distance: str = "euclidean", scaling: str | None = None
) -> Panel:
    """Compare KNN's accuracy on its training samples with its five-fold accuracy, for each K.

    The control is "k". `result` holds both accuracies. Two features are also drawn as a map.

    X: a row of features for each sample.
    y: each sample's class.
    distance, scaling: as in `cl.KNN`.

    >>> overfitting([[n] for n in range(20)], [0, 1] * 10).result["training"].item()
    1.0
    """
    from course_lib.explore.resampling.charts import overfitting_chart

    data = panel_samples(X, y, least=10)
    n, features = data.values.shape
    ks = [k for k in KS if k <= n * 4 // 5]
    curves = training_and_validation(data, ks, 5, distance, scaling)
    baseline = baseline_accuracy(data.classes.sizes)
    mapped = features == 2 and distance != "correlation"
    draw = overfitting_chart(data, curves, baseline, (distance, scaling) if mapped else None)
    best = curves["validation"].idxmax()

    def show(values: Values) -> Scene:
        row = curves.loc[values["k"]]
        html = macros("explore/resampling/view.html").overfitting(
            draw(row.name), row.name, row, best, baseline
        )
        return Scene(row, html, {f"{name} accuracy": score for name, score in row.items()})

    return Panel("Memorise or generalise?", {"k": steps("K", ks, 1)}, show, hint="Click a K.")
