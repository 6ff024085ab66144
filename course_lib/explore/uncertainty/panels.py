"""Panels on how far a score can be trusted."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple, cast

import numpy as np
import pandas as pd

from course_lib.explore.kit.controls import slider, steps, switch
from course_lib.explore.kit.limits import MAX_CLASSES, MAX_REPEATED_VALUES, panel_samples
from course_lib.explore.kit.panel import Panel, Scene, Values
from course_lib.explore.kit.templating import macros, short
from course_lib.explore.uncertainty import charts
from course_lib.explore.uncertainty.view import worked_comparison, worked_interval
from course_lib.metrics.columns import encode_classes
from course_lib.metrics.labels import Labels
from course_lib.metrics.multiclass import baseline_accuracy
from course_lib.metrics.rounding import rounded
from course_lib.models.bootstrap import score_interval
from course_lib.models.comparison import Comparison, compare
from course_lib.models.cross_validation import cross_validate
from course_lib.models.features import Features
from course_lib.models.k_curves import small_study
from course_lib.models.resampling import Resampler
from course_lib.models.tally import tally
from course_lib.progress import progress
from course_lib.refusal import Refusal

SIZES = (25, 50, 100, 200, 400, 800, 1600, 3200, 6400)
SHUFFLES = 199  # with the real labels, 200
STUDIES, STUDY_SIZE, STUDY_KS = 200, 30, range(1, 16, 2)


def interval(actual: Labels, predicted: Labels, positive: Any = None) -> Panel:
    """See a score's confidence interval, and how it would narrow with more samples.

    The controls are "size" and "metric". `result` is the interval.

    actual: each sample's true label.
    predicted: each sample's predicted label.
    positive: the class that you are looking for. Without it, recall is macro-averaged.

    >>> float(interval([1, 1, 0, 0] * 10, [1, 0, 0, 0] * 10).result.estimate)
    0.75
    """
    truth, guess = encode_classes(actual, predicted)
    n, largest = len(truth.codes), np.bincount(truth.codes).argmax()
    metrics = ["accuracy", "precision", "recall", "F1"]
    if positive is None and not set(truth.labels) <= {0, 1}:
        metrics[1:] = ["macro recall"] if len(truth.labels) <= MAX_CLASSES else []
    sizes = sorted({*SIZES, n})
    labels, always = truth.decode(truth.codes), truth.decode(np.full(n, largest))
    intervals, baselines = {}, {}
    for metric in metrics:
        resampler = Resampler([tally(labels, guess.decode(guess.codes), metric, positive)])
        intervals[metric] = {size: score_interval(resampler, metric, size=size) for size in sizes}
        idle = tally(labels, always, metric, positive)
        baselines[metric] = float(idle.score(idle.counts()))
    draw = charts.interval_chart(intervals)

    def show(values: Values) -> Scene:
        size, metric = values["size"], values["metric"]
        result = intervals[metric][size]
        html = macros("explore/uncertainty/view.html").sized_interval(
            draw(metric, size), worked_interval(result), size, n, baselines[metric]
        )
        width = rounded(result.high) - rounded(result.low)
        return Scene(result, html, {"the score": result.estimate, "the width": width})

    controls = {
        "size": steps("Samples", {f"{size:,}": size for size in sizes}, n),
        "metric": switch("Metric", metrics, "accuracy"),
    }
    return Panel("Which true scores are plausible?", controls, show)


def comparison(
    actual: Labels, first: Labels, second: Labels, names: Sequence[str] = ("A", "B")
) -> Panel:
    """Compare two models on the same samples, where only their disagreements count.

    The controls are "only_first", "only_second" and "both": how many samples one model, or both,
    classify correctly. `result` is as from `cl.compare`.

    actual: each sample's true label.
    first, second: the two models' predictions.
    names: what to call the two models.

    >>> panel = comparison([1, 1, 0, 0], [1, 1, 0, 0], [1, 0, 0, 0])
    >>> panel.set({"only_first": 6})
    >>> round(float(panel.result.p_value), 3)
    0.031
    """
    start = cast(Comparison, compare(actual, first, second, names))  # as always for accuracy
    most = max(40, 2 * start.only_first, 2 * start.only_second)
    one, other = (short(name, 12) for name in start.names)
    controls = {
        "only_first": slider(f"Only {one} correct", start.only_first, 0, most),
        "only_second": slider(f"Only {other} correct", start.only_second, 0, most),
        "both": slider("Both correct", start.both, 0, max(1000, 2 * start.both)),
    }
    draw = charts.coin_chart(one, other)

    def show(values: Values) -> Scene:
        result = replace(start, **values)
        if result.total == 0:
            raise Refusal("There are no samples left to compare. Move a slider up.")
        html = worked_comparison(result, draw(result.only_first, result.only_second))
        return Scene(result, html, {"the difference": result.difference, "p": result.p_value})

    rows = [["only_first", "only_second"], ["both"]]
    return Panel("Only the disagreements count", controls, show, rows=rows)


class Chance(NamedTuple):
    real: float
    shuffled: np.ndarray
    p_value: float


def chance(model: Any, X: Features, y: Labels) -> Panel:
    """Shuffle the labels and cross-validate again, up to 199 times, to see what chance scores.

    p = (shuffles that score as well as the real labels + 1) / (shuffles + 1)

    The control is "shuffles". `result` has the `real` score, the `shuffled` ones and the `p_value`.

    model: anything with `fit` and `predict`, such as `cl.KNN(k=3)`.
    X: a row of features for each sample.
    y: each sample's class.

    >>> import course_lib as cl
    >>> X, y = [[n] for n in [*range(10), *range(50, 60)]], [0] * 10 + [1] * 10
    >>> panel = chance(cl.KNN(k=1), X, y)
    >>> panel.set({"shuffles": 19})
    >>> panel.result.p_value
    0.05
    """
    data = panel_samples(X, y, least=10, most_values=MAX_REPEATED_VALUES)
    labels, random = data.actual.to_numpy(), np.random.RandomState(0)
    table = X if isinstance(X, pd.DataFrame) else data.values
    real = cross_validate(model, table, labels)
    turns = progress(range(SHUFFLES), "Shuffling")
    runs = (cross_validate(model, table, random.permutation(labels)) for _ in turns)
    scores = np.array([run.pooled for run in runs])  # pooled, so that equal counts tie exactly
    draw = charts.chance_chart(real.pooled, scores, len(labels))

    def show(values: Values) -> Scene:
        so_far = scores[: values["shuffles"]]
        as_good = int(np.sum(so_far >= real.pooled))
        result = Chance(real.pooled, so_far, (as_good + 1) / (len(so_far) + 1))
        html = macros("explore/uncertainty/view.html").chance(
            draw(len(so_far)), real.pooled, so_far, as_good, result.p_value, real.baseline
        )
        return Scene(result, html, {"p": result.p_value, "the shuffles’ mean": so_far.mean()})

    controls = {"shuffles": slider("Shuffles", 10, 1, SHUFFLES)}
    presets = {f"All {SHUFFLES}": {"shuffles": SHUFFLES}}
    return Panel("What does chance score?", controls, show, presets=presets)


def winners_curse(X: Features, y: Labels) -> Panel:
    """See why the score of the best of several models tends to be too high.

    Each of 200 studies draws 30 samples and picks K by leave-one-out, with Euclidean distance and
    no scaling. The controls are "tried" and "study". `result` is the winners' mean score: their
    `own`, by `nested` cross-validation, and on `fresh` samples.

    X: a row of features for each sample.
    y: each sample's class.

    >>> panel = winners_curse(np.random.RandomState(0).randn(60, 1), [0, 1] * 30)
    >>> panel.set({"tried": 8})
    >>> bool(panel.result["own"] > panel.result["fresh"])
    True
    """
    data = panel_samples(X, y, least=2 * STUDY_SIZE)
    n, random = len(data.values), np.random.RandomState(0)
    studies = [
        small_study(data, random.permutation(n)[:STUDY_SIZE], STUDY_KS, folds=10)
        for _ in progress(range(STUDIES), "Studies")
    ]
    means = pd.concat(studies).groupby("K")[["own", "nested", "fresh"]].mean()
    baseline = baseline_accuracy(data.classes.sizes)
    draw = charts.curse_chart(studies, means)

    def show(values: Values) -> Scene:
        study, tried = values["study"], values["tried"]
        one, mean = studies[study - 1].iloc[tried - 1], means.iloc[tried - 1]
        html = macros("explore/uncertainty/view.html").winners_curse(
            draw(study, tried), study, int(one["winner"]), one, mean, STUDIES, baseline
        )
        figures = {
            "the winners’ own score": mean["own"],
            "their score on new samples": mean["fresh"],
            "this study’s own score": one["own"],
        }
        return Scene(mean, html, figures)

    controls = {
        "tried": slider("Values of K tried", 1, 1, len(STUDY_KS)),
        "study": slider("Study", 1, 1, STUDIES),
    }
    return Panel("The winner’s curse", controls, show, steps={"study": range(1, 11)})
