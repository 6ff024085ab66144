"""Panels on K nearest neighbours, and on choosing K by leaving one out."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from course_lib.explore.kit.controls import (
    Control,
    Slider,
    control_names,
    per_sample,
    slider,
    steps,
    switch,
)
from course_lib.explore.kit.handles import click
from course_lib.explore.kit.panel import Panel, Scene, Values
from course_lib.explore.kit.templating import macros
from course_lib.explore.neighbours.k_chart import KCurves
from course_lib.explore.neighbours.map_chart import NeighbourMap, feature_names
from course_lib.metrics.labels import Labels
from course_lib.metrics.multiclass import baseline_accuracy
from course_lib.models.by_hand import DISTANCES, ties
from course_lib.models.distance import distances, nearest
from course_lib.models.features import Features, Samples, samples
from course_lib.models.knn import vote
from course_lib.models.loocv import KSearch, choose_k
from course_lib.models.scaling import fit_scale
from course_lib.models.settings import one_of, whole_number
from course_lib.refusal import Refusal

SCALINGS = {"none": None, "min-max": "minmax", "z-score": "zscore"}
LECTURE = "lecture"  # min-max, fitted once on all the rows
MAX_SAMPLES, MAX_VALUES = 2_000, 600_000  # a new distance redoes the search while you wait
MAX_K, MOST_IN_MATRIX, MOST_LISTED = 15, 6, 7
MOST_CLICKED = 60  # samples: more lie too close together
USUAL_KS = range(1, 32, 2)


def knn(
    X: Features,
    y: Labels,
    new: Sequence[float],
    name: str = "New",
    *,
    k: int = 1,
    distance: str = "euclidean",
    scaling: str | None = None,
) -> Panel:
    """Move a new sample among known ones, and see its K nearest neighbours vote.

    The controls are "x", "y", "k", "distance" and "scaling". `result` is the predicted label.

    X: a row of two features for each sample.
    y: each sample's class.
    new: the two features of the new sample, which is called `name`.
    k, distance, scaling: where those controls start, as in `cl.KNN`.

    >>> X, y = [[0, 0], [1, 2], [8, 9], [10, 10]], ["a", "a", "b", "b"]
    >>> panel = knn(X, y, new=[2, 2])
    >>> panel.set({"x": 9, "y": 8})
    >>> panel.result
    'b'
    """
    data = _small_enough(X, y)
    if data.values.shape[1] != 2:
        raise Refusal(f"This panel draws two features, and X has {data.values.shape[1]}.")
    names, features = control_names(data.names), feature_names(data)
    [start] = data.like_these([new])
    reach = np.vstack([data.values, start])
    moves = {axis: _mover(features[n], start[n], reach[:, n]) for n, axis in enumerate("xy")}
    settings = _settings(len(names), k, distance, scaling, SCALINGS, DISTANCES[:3])
    corners = [[each.min for each in moves.values()], [each.max for each in moves.values()]]
    plot = NeighbourMap(data, names, np.array(corners), name)
    labels, codes = data.classes.labels, data.classes.codes

    def show(values: Values) -> Scene:
        k, at = values["k"], np.array([values["x"], values["y"]])
        scale = fit_scale(data.values, values["scaling"])
        known, point = scale.apply(data.values), scale.apply(at)
        [away] = distances(point[None], known, values["distance"])
        order = nearest(away, min(len(away), MAX_K + 1))
        verdict, tally, tie = _poll(labels, codes[order[:k]], away[order])
        zone = values["distance"], away[order[k - 1]] * scale.spread
        alt = f"{name} is joined to its nearest: {', '.join(names[row] for row in order[:k])}."
        picture = plot.html(codes, at, order[:k], zone, alt, moves=("x", "y"))
        rows = [(names[i], labels[codes[i]], known[i], away[i]) for i in order[:MOST_LISTED]]
        html = macros("explore/neighbours/view.html").classified(
            picture, name, features, point, rows, k, tally, verdict, tie
        )
        figures = {"the prediction": str(verdict), "the nearest neighbour": names[order[0]]}
        return Scene(verdict, html, figures)

    rows = [["x", "y", "k"], ["distance", "scaling"]]
    title, hint = f"Classify {name}", f"Drag {name}."
    # On the site, a drag needs finer steps than the usual number of positions would give.
    return Panel(title, moves | settings, show, rows=rows, hint=hint, most_recorded=4200)


def loocv(
    X: Features, y: Labels, *, k: int = 1, distance: str = "euclidean", scaling: str | None = None
) -> Panel:
    """Hold out each sample in turn, and predict it from the others with KNN.

    The controls are "held out" (a row number), "k", "distance" and "scaling". Up to 6 samples, each
    one's label is a control too, and the whole table of distances is shown. `result` is the
    prediction for each sample.

    X: a row of features for each sample.
    y: each sample's class.
    k, distance, scaling: where those controls start. The scaling "lecture" is min-max, fitted once
        on all the rows.

    >>> X, y = [[0, 0], [1, 2], [8, 9], [10, 10]], ["a", "a", "b", "b"]
    >>> panel = loocv(X, y)
    >>> panel.set({"k": 3})
    >>> panel.result.tolist()
    ['b', 'b', 'a', 'a']
    """
    data = _small_enough(X, y)
    n, labels = len(data.values), data.classes.labels
    scalings = {"min-max, once": LECTURE, **SCALINGS}
    usable = DISTANCES if data.values.shape[1] > 2 else DISTANCES[:3]
    settings = _settings(n - 1, k, distance, scaling, scalings, usable)
    names = control_names(data.names, taken=["held out", *settings])
    edits = per_sample(names, labels, data.actual.tolist()) if n <= MOST_IN_MATRIX else {}
    plot, view = NeighbourMap(data, names, data.values), macros("explore/neighbours/view.html")
    picks = [click({"held out": row}) for row in range(n)] if n <= MOST_CLICKED else []

    @cache
    def search(distance: str, scaling: str | None) -> KSearch:  # the labels make no difference
        values = data.values
        if scaling == LECTURE:
            values, scaling = fit_scale(values, "minmax").apply(values), None
        return choose_k(values, data.classes.codes, [min(n - 1, MAX_K)], distance, scaling)

    def show(values: Values) -> Scene:
        k, row, scaling = values["k"], values["held out"], values["scaling"]
        found = search(values["distance"], scaling)
        codes = np.array([labels.index(values[name]) for name in edits] or data.classes.codes)
        voters, away = found.neighbours[:, :k], found.distances
        predicted = vote(codes[voters])
        verdict, tally, tie = _poll(labels, codes[voters[row]], away[row])
        if edits:
            matrix = np.zeros((n, n))
            np.put_along_axis(matrix, found.neighbours, away, axis=1)
            actual, called = map(data.classes.decode, (codes, predicted))
            table = view.distance_matrix(
                [*zip(names, actual, matrix, voters, called, picks, strict=True)], row
            )
        else:
            close = zip(found.neighbours[row, :MOST_LISTED], away[row], strict=False)
            table = view.nearest_list([(names[i], labels[codes[i]], far) for i, far in close], k)
        fitted_on = data.values if scaling == LECTURE else np.delete(data.values, row, axis=0)
        spread = fit_scale(fitted_on[:, :2], "minmax" if scaling == LECTURE else scaling).spread
        alt = f"{names[row]} is held out. Its nearest: {', '.join(names[i] for i in voters[row])}."
        zone = values["distance"], away[row, k - 1] * spread
        picture = plot.html(codes, data.values[row], voters[row], zone, alt, picks=picks)
        right = int(np.sum(predicted == codes))
        score = view.score(right, n, baseline_accuracy(np.bincount(codes)))
        html = view.held_out(
            picture, table, names[row], labels[codes[row]], tally, verdict, tie, score
        )
        return Scene(data.series(predicted, "predicted"), html, {"LOOCV accuracy": right / n})

    held_out = steps("Hold out", {name: row for row, name in enumerate(names)}, 0)
    rows = [["held out", "k"], ["distance", "scaling"], list(edits)]
    controls = {"held out": held_out} | settings | edits
    hint = "Click a sample to hold it out." if picks else "Move a control."
    return Panel("Leave one out", controls, show, rows=rows, hint=hint)


def accuracy_by_k(X: Features, y: Labels, ks: Iterable[int] = USUAL_KS) -> Panel:
    """Plot KNN's leave-one-out accuracy against K, with a curve for each scaling.

    The controls are "k" and "distance". `result` is each scaling's accuracy at the chosen K.

    X: a row of features for each sample.
    y: each sample's class.
    ks: the values of K to try.

    >>> X, y = [[0, 0], [1, 2], [8, 9], [10, 10]], ["a", "a", "b", "b"]
    >>> accuracy_by_k(X, y, ks=[1, 3]).result.to_dict()
    {'none': 1.0, 'min-max': 1.0, 'z-score': 1.0}
    """
    data = _small_enough(X, y)
    ks = [k for k in ks if k < len(data.values)] if ks is USUAL_KS else ks
    tried = choose_k(data.values, data.classes.codes, ks).ks

    @cache
    def curves(distance: str) -> tuple[dict[str, KSearch], KCurves]:
        searches = {
            name: choose_k(data.values, data.classes.codes, tried, distance, scaling)
            for name, scaling in SCALINGS.items()
        }
        return searches, KCurves(searches)

    def show(values: Values) -> Scene:
        k, (searches, chart) = values["k"], curves(values["distance"])
        result = {name: each.correct[k] / len(data.values) for name, each in searches.items()}
        figures = {f"accuracy with scaling “{name}”": score for name, score in result.items()}
        return Scene(pd.Series(result), chart.html(k), figures)

    controls = {
        "k": steps("K", tried, tried[0]),
        "distance": switch("Distance", DISTANCES[:3], "euclidean"),
    }
    return Panel("Accuracy against K", controls, show, hint="Click a K on the chart.")


def _small_enough(X: Features, y: Labels) -> Samples:
    data = samples(X, y)
    if not 2 <= len(data.values) <= MAX_SAMPLES or data.values.size > MAX_VALUES:
        raise Refusal(
            f"This panel takes 2 to {MAX_SAMPLES:,} samples and {MAX_VALUES:,} values, and X is "
            f"{len(data.values):,} × {data.values.shape[1]:,}. cl.choose_k(X, y) takes more."
        )
    return data


def _settings(
    training: int, k: int, distance: str, scaling: Any, scalings: Values, usable: tuple[str, ...]
) -> dict[str, Control]:
    one_of(distance, usable, "distance")
    one_of(scaling, tuple(scalings.values()), "scaling")
    most = min(training, MAX_K)
    if whole_number(k, "K") > most:
        raise Refusal(f"K={k} is too large: with these samples the panel goes up to {most}.")
    return {
        "k": replace(slider("K", k, 1, most), classes=("cl-narrow",)),
        "distance": switch("Distance", usable, distance),
        "scaling": switch("Scaling", scalings, scaling),
    }


def _mover(feature: str, start: float, values: np.ndarray) -> Slider:
    """A slider a little wider than the data, in round steps from where the sample starts."""
    decimals = -math.floor(math.log10((np.ptp(values) or 1) / 20))
    step = 10.0**-decimals
    below, above = (
        math.ceil(span / step) + 2 for span in (start - values.min(), values.max() - start)
    )
    low, high = (round(start + count * step, 10) for count in (-below, above))
    return slider(feature, start, low, high, step, f".{max(decimals, 0)}f")


def _poll(
    labels: list[Any], voters: np.ndarray, away: np.ndarray
) -> tuple[Any, list[tuple[Any, int]], str]:
    """The winning label, each label's votes, and any tie."""
    votes = [labels[code] for code in voters]
    tally = Counter(sorted(votes, key=labels.index)).most_common()
    return labels[vote(voters[None])[0]], tally, ties(away[: len(votes) + 1].tolist(), votes)
