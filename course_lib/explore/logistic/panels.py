"""Panels on logistic regression, for samples with two features."""

import math
from collections.abc import Iterable
from functools import cache
from itertools import islice
from typing import Any

import numpy as np

from course_lib.explore.kit.controls import slider, steps, switch
from course_lib.explore.kit.limits import MAX_SAMPLES
from course_lib.explore.kit.panel import Panel, Scene, Values
from course_lib.explore.kit.templating import macros, number, short
from course_lib.explore.logistic import charts
from course_lib.metrics.binary import count, find_positive
from course_lib.metrics.calibration import sigmoid
from course_lib.metrics.labels import Labels, listing
from course_lib.metrics.multiclass import baseline_accuracy, multiclass_confusion
from course_lib.models.descent import RULES, descend, train_network
from course_lib.models.features import Features, Samples, samples
from course_lib.models.folds import deal_folds
from course_lib.models.logistic import LogisticRegression, best_weights, log_loss, with_ones
from course_lib.models.scaling import fit_scale
from course_lib.refusal import Refusal

MAX_CLASSES = 6
WEIGHTS, LARGEST_WEIGHT = ("w1", "w2", "w0"), 20
# The site records these weights, because dragging the line stays among them.
NEAR_THE_START: dict[str, Iterable[float]] = {
    "w1": range(-3, 4),
    "w2": range(-3, 4),
    "w0": [halves / 2 for halves in range(-16, 9)],
}
RATES = (0.1, 0.3, 1, 3, 10, 30, 100)
STARTS = {"near zero": np.array([0.5, -0.5, 0.1]), "far off": np.array([-2.0, -2.0, -2.0])}
UNITS, TRAINING_STEPS = (0, 1, 2, 3, 4, 8), (0, 10, 30, 100, 300, 1000, 3000)


def boundary(X: Features, y: Labels, positive: Any = None) -> Panel:
    """Set the weights of a logistic unit by hand, and see the line that they draw.

    ŷ = σ(w₁x₁ + w₂x₂ + w₀), where both features are min-max scaled.

    The controls are "w1", "w2" and "w0". `result` is the 2×2 table.

    X: a row of two features for each sample.
    y: each sample's class.
    positive: the class that you are looking for. It may be left out for booleans and 0/1.

    >>> X, y = [[0, 0], [1, 2], [8, 9], [10, 10]], ["a", "a", "b", "b"]
    >>> panel = boundary(X, y, positive="b")
    >>> panel.set({"w0": 1})
    >>> panel.result
    Confusion(tp=2, fn=0, fp=2, tn=0)
    """
    data = _in_a_plane(X, y)
    code, classes = find_positive(data.classes.labels, positive)
    x, is_positive = _scaled(data), data.classes.codes == code
    chart, features = charts.BoundaryChart(data, x[:, :2], code), charts.feature_names(data)
    baseline_loss = _baselines(is_positive)[1]
    named = range(len(x) if len(x) <= charts.MOST_NAMED else 0)

    def show(values: Values) -> Scene:
        w = np.array([values[name] for name in WEIGHTS])
        t = (x @ w).round(12)  # a sample on the line on paper is on it here
        counts, loss = count(is_positive, t > 0, classes), log_loss(t, is_positive).mean()
        actual, predicted = (np.where(yes, *classes) for yes in (is_positive, t > 0))
        rows = [
            (charts.sample_name(data, i), x[i], t[i], sigmoid(t[i]), actual[i], predicted[i])
            for i in named
        ]
        alt = (
            f"The samples in a plane, and on the sigmoid. {counts.tp + counts.fp} of {len(x)} "
            f"are on the side of the line that is predicted {classes[0]}."
        )
        html = macros("explore/logistic/view.html").boundary(
            chart.html(w, t, alt), w, features, rows, counts, loss, baseline_loss
        )
        return Scene(counts, html, {"accuracy": counts.accuracy, "log-loss": loss})

    labels = [f"w₁ ({short(features[0], 8)})", f"w₂ ({short(features[1], 8)})", "w₀"]
    controls = {
        name: slider(label, start, -LARGEST_WEIGHT, LARGEST_WEIGHT, 0.5, ".1f")
        for name, label, start in zip(WEIGHTS, labels, (2, 2, -2), strict=True)
    }
    fitted = best_weights(x[:, :2], is_positive, penalty=0.01)
    fitted *= LARGEST_WEIGHT / max(LARGEST_WEIGHT, *abs(fitted))  # the same line, within reach
    presets = {"Triple the start": [6, 6, -6], "Fitted": (fitted * 2).round() / 2}
    return Panel(
        "Set the weights by hand",
        controls,
        show,
        presets={label: dict(zip(WEIGHTS, w, strict=True)) for label, w in presets.items()},
        hint="Drag the line to shift it, or the dot to turn it.",
        steps=NEAR_THE_START,
        most_recorded=4500,
    )


def gradient_descent(X: Features, y: Labels, positive: Any = None) -> Panel:
    """Step through gradient descent, by the squared-error rule and by the log-loss rule.

    The controls are "update", "rate", "rule" and "start". `result` is the weights after the chosen
    update, with w₀ last.

    X: a row of two features for each sample.
    y: each sample's class.
    positive: the class that you are looking for. It may be left out for booleans and 0/1.

    >>> X, y = [[0, 0], [1, 2], [8, 9], [10, 10]], ["a", "a", "b", "b"]
    >>> gradient_descent(X, y, positive="b").result.round(2).tolist()
    [0.5, -0.5, -0.03]
    """
    data = _in_a_plane(X, y)
    code, classes = find_positive(data.classes.labels, positive)
    x, target = _scaled(data), (data.classes.codes == code).astype(int)
    updates, baselines = max(240, len(x)), _baselines(target)

    @cache
    def run(start: str, rate: float, rule: str) -> tuple[np.ndarray, ...]:
        path = descend(STARTS[start], x, target, rate, rule, updates)
        t = path @ x.T
        each = (target - sigmoid(t)) ** 2, log_loss(t, target), (t > 0) == target
        return path, *(scores.mean(axis=1) for scores in each)

    by_start = {}  # one a start, since the two need different scales
    for start in STARTS:
        losses = [curve[0] for curve in run(start, 1, "lecture")[1:3]]
        by_start[start] = charts.DescentChart(data, x[:, :2], code, updates, baselines[:2], losses)

    def show(values: Values) -> Scene:
        update, rate, rule = values["update"], values["rate"], values["rule"]
        runs = {each: run(values["start"], rate, each) for each in RULES}
        before, after = runs[rule][0][update - 1 : update + 1]
        turn = (update - 1) % len(x)
        now = {each: [scores[update] for scores in runs[each][1:]] for each in RULES}
        ends = " and ".join(
            f"{number(runs[each][1][-1])} by the {charts.RULE_NAMES[each].lower()}"
            for each in RULES
        )
        alt = f"Each rule's line, and its loss curves. The squared error ends at {ends}."
        curves = {each: runs[each][:3] for each in RULES}
        html = macros("explore/logistic/view.html").descent(
            by_start[values["start"]].html(curves, rule, update, x[turn, :2], alt),
            classes[0],
            charts.sample_name(data, turn),
            charts.feature_names(data),
            x[turn],
            target[turn],
            sigmoid(x[turn] @ before),
            rate,
            rule == "lecture",
            before,
            after,
            {charts.RULE_NAMES[each]: now[each] for each in RULES} | {"Baseline": baselines},
        )
        figures = dict(zip(("squared error", "log-loss", "accuracy"), now[rule], strict=True))
        return Scene(after.copy(), html, figures)

    controls = {
        "update": slider("Update", 1, 1, updates),
        "rate": steps("Learning rate α", RATES, 1),
        "rule": switch("Arithmetic of", {charts.RULE_NAMES[r]: r for r in RULES}, "lecture"),
        "start": switch("Starting weights", list(STARTS), "near zero"),
    }
    rows = [["update", "rate"], ["rule", "start"]]
    title, first_updates = "Gradient descent, one update at a time", {"update": range(1, 11)}
    return Panel(title, controls, show, rows=rows, steps=first_updates, most_recorded=750)


def one_vs_rest(X: Features, y: Labels) -> Panel:
    """Move a new sample, and see which class's logistic model gives it the highest value.

    The controls "x1" and "x2" are its features. `result` is the class that wins.

    X: a row of two features for each sample.
    y: each sample's class, of 2 to 6.

    >>> X, y = [[0, 0], [1, 2], [8, 9], [10, 10]], ["a", "a", "b", "b"]
    >>> panel = one_vs_rest(X, y)
    >>> panel.set({"x1": 9, "x2": 9})
    >>> panel.result
    'b'
    """
    data = _in_a_plane(X, y, MAX_CLASSES)
    model, labels = LogisticRegression().fit(data.values, data.actual), data.classes.labels
    fit = multiclass_confusion(data.actual, model.predict(data.values))
    weights = model.weights.to_numpy()
    chart, order = charts.RegionsChart(data, weights), charts.display_order(data)

    def show(values: Values) -> Scene:
        point = np.array([values["x1"], values["x2"]], dtype=float)
        t = weights @ [*point, 1]
        winner, each = int(t.argmax()), sigmoid(t)
        alt = f"The plane in one region per class. The star is in that of {labels[winner]}."
        worded = [f"{value:g}".replace("-", "−") for value in point]
        models = [(labels[code], weights[code], float(each[code])) for code in order]
        html = macros("explore/logistic/view.html").one_vs_rest(
            chart.html(point, alt), models, worded, labels[winner], fit
        )
        figures = {"the winner": short(labels[winner]), "its value": each[winner]}
        return Scene(labels[winner], html, figures)

    controls = {}
    names = zip(("x1", "x2"), charts.feature_names(data), data.values.T, strict=True)
    for name, label, column in names:
        digits = 1 - math.floor(math.log10(np.ptp(column) / 2))  # 20 to 200 positions
        low, start, high = (round(at(column) * 10**digits) for at in (np.min, np.mean, np.max))
        # Listed stops, because a browser nudges a plain slider from 4.4 to 4.400000000000001.
        stops = [round(tick / 10**digits, digits) for tick in range(low, high + 1)]
        options = {f"{stop:.{max(digits, 0)}f}": stop for stop in stops}
        controls[name] = steps(label, options, stops[start - low])
    return Panel(
        "One model per class", controls, show, hint="Drag the star, which is a new sample."
    )


def network(X: Features, y: Labels) -> Panel:
    """Add hidden units to a network and train it for longer, and see its boundary bend.

    The controls are "units" and "steps". `result` is the accuracy on a held-out third.

    X: a row of two features for each sample.
    y: each sample's class.

    >>> X, y = [[0, 0], [0, 1], [1, 0], [9, 9], [9, 8], [8, 9]], [0, 0, 0, 1, 1, 1]
    >>> network(X, y).result
    1.0
    """
    data = _in_a_plane(X, y)
    target = data.classes.codes
    if np.bincount(target).min() < 3:
        raise Refusal("Each class needs at least 3 samples, so that a third can be held out.")
    held_out = deal_folds(len(target), 3, classes=target) == 0
    scale = fit_scale(data.values[~held_out], "zscore")
    x, parts = with_ones(scale.apply(data.values)), (~held_out, held_out)
    baseline = [_baselines(target[part])[2] for part in parts]
    chart, label = charts.NetworkChart(data, scale), data.classes.labels[1]
    trained = {}
    for units in UNITS:
        stages = islice(
            train_network(x[~held_out], target[~held_out], units), max(TRAINING_STEPS) + 1
        )
        trained[units] = {n: stage for n, stage in enumerate(stages) if n in TRAINING_STEPS}

    def show(values: Values) -> Scene:
        units, model = values["units"], trained[values["units"]][values["steps"]]
        called = model.sums(x) > 0
        scores = [float((called == target)[part].mean()) for part in parts]
        alt = f"The region predicted {label} holds {called.sum()} of the {len(x)} samples."
        html = macros("explore/logistic/view.html").network(
            chart.html(model, alt),
            charts.feature_names(data),
            label,
            units,
            model.hidden.size + model.output.size,
            scores,
            baseline,
        )
        figures = {"held-out accuracy": scores[1], "training accuracy": scores[0]}
        return Scene(scores[1], html, figures)

    controls = {
        "units": steps("Hidden units", UNITS, 0),
        "steps": steps("Training steps", TRAINING_STEPS, max(TRAINING_STEPS)),
    }
    return Panel("From one unit to a network", controls, show)


def _in_a_plane(X: Features, y: Labels, most_classes: int = 2) -> Samples:
    data = samples(X, y)
    (n, features), labels = data.values.shape, data.classes.labels
    if features != 2:
        raise Refusal(
            f"This panel draws two features, and X has {features:,}. Pick two, as in "
            'X[["height", "weight"]].'
        )
    if n > MAX_SAMPLES:
        raise Refusal(f"This panel draws up to {MAX_SAMPLES:,} samples, not {n:,}. Take fewer.")
    if not 2 <= len(labels) <= most_classes:
        wanted = "two" if most_classes == 2 else f"2 to {most_classes}"
        raise Refusal(f"This panel needs {wanted} classes, and y holds {listing(labels)}.")
    for name, column in zip(charts.feature_names(data), data.values.T, strict=True):
        if not np.ptp(column):
            raise Refusal(f"Every sample has the same {name}. Pick a feature that varies.")
    return data


def _scaled(data: Samples) -> np.ndarray:
    return with_ones(fit_scale(data.values, "minmax").apply(data.values))


def _baselines(target: np.ndarray) -> list[float]:
    """The squared error, log-loss and accuracy of giving everyone the prevalence."""
    p = float(target.mean())
    accuracy = baseline_accuracy(np.bincount(target))
    return [p * (1 - p), -p * math.log(p) - (1 - p) * math.log(1 - p), accuracy]
