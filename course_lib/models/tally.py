"""A score as a function of counts, so that a part or a redraw of the samples is quick to score."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from course_lib.metrics.binary import Confusion, find_positive
from course_lib.metrics.columns import CodedLabels, column, encode_classes, encode_pair, line_up
from course_lib.metrics.labels import Labels, refuse_too_many_classes
from course_lib.metrics.multiclass import MulticlassConfusion
from course_lib.metrics.pairs import adjusted_rand, pairs_from_sizes
from course_lib.metrics.roc import roc_and_steps
from course_lib.metrics.scoring import (
    Metric,
    Scorer,
    metric_kind,
    metric_name,
)
from course_lib.models.metric_functions import one_number, refuse_function_of_scores
from course_lib.refusal import Refusal

Score = Callable[[np.ndarray], float]


@dataclass(frozen=True, eq=False)
class Tally:
    """Samples that a metric cannot tell apart share a cell. `score` takes a count a cell."""

    cells: np.ndarray  # each sample's cell
    size: int  # how many cells there are
    score: Score
    cost: int  # of one score, in about the time that it takes to redraw one cell
    score_redrawn: Score | None = None  # where a sample's copies must not count as new samples

    def counts(self, chosen: Any = slice(None)) -> np.ndarray:
        return np.bincount(self.cells[chosen], minlength=self.size)

    def of(self, chosen: Any = slice(None)) -> float:
        """The score of the chosen samples, or of all."""
        return float(self.score(self.counts(chosen)))


def tally(actual: Labels, predicted: Labels, metric: Metric, positive: Any = None) -> Tally:
    kind, name = metric_kind(metric), metric_name(metric)
    if callable(metric):
        return _by_sample(actual, predicted, metric)
    if kind == "pairs":
        return _by_overlap(actual, predicted, adjusted=name.startswith("adjusted"))
    if kind == "scores":
        return _by_threshold(actual, predicted, name, positive)
    truth, guess = encode_classes(actual, predicted)
    classes = len(truth.labels)
    refuse_too_many_classes(classes)
    if name == "accuracy":
        wrong = (truth.codes != guess.codes).astype(int)
        return Tally(wrong, 2, lambda counts: counts[0] / (counts[0] + counts[1]), cost=100)
    if kind == "2×2":
        code, _ = find_positive(truth.labels, positive)
        cells = 2 * (truth.codes != code) + (guess.codes != code)
        return Tally(cells, 4, lambda counts: Confusion(*counts.tolist()).score(name), cost=100)

    def score(counts: np.ndarray) -> float:
        return MulticlassConfusion(truth.labels, counts.reshape(classes, classes)).score(name)

    return Tally(truth.codes * classes + guess.codes, classes**2, score, cost=300 * classes)


def class_to_score(classes: CodedLabels, metric: Metric, positive: Any) -> int | None:
    """The code of the class whose scores the metric judges, or None if it judges labels.

    Called before any training, it refuses a misnamed metric or positive class.
    """
    kind = metric_kind(metric)
    if callable(metric):
        refuse_function_of_scores(metric, classes)
    if kind not in ("2×2", "scores"):
        return None
    if len(classes.labels) > 2:
        raise Refusal(
            f"{metric_name(metric)} needs two classes, but y has {len(classes.labels):,}. Use an "
            f"average such as 'macro recall', or pick one class with y == {classes.labels[0]!r}."
        )
    code, _ = find_positive(classes.labels, positive)
    return code if kind == "scores" else None


def _by_threshold(actual: Labels, scores: Labels, name: str, positive: Any) -> Tally:
    """A cell for the positives at each threshold, then one for the negatives at each."""
    curve, is_positive, step = roc_and_steps(actual, scores, positive)
    steps = len(curve.thresholds)

    def score(counts: np.ndarray) -> float:
        tp, fp = counts.reshape(2, steps).cumsum(axis=1)
        return getattr(replace(curve, tp=tp, fp=fp), name.replace(" ", "_"))

    return Tally(step + steps * ~is_positive, 2 * steps, score, cost=300 + steps // 2)


def _by_sample(actual: Labels, predicted: Labels, metric: Scorer) -> Tally:
    """A function may take scores as well as labels, so it gets the samples as they came."""
    named = column(actual, "actual")
    pair = named, line_up(named, column(predicted, "predicted"), ("actual", "predicted"))
    # Through a list, because scikit-learn's metrics refuse numbers held as objects.
    truth, guess = (pd.Series(each.tolist()).to_numpy() for each in pair)

    def score(counts: np.ndarray) -> float:
        return one_number(metric(truth.repeat(counts), guess.repeat(counts)))

    return Tally(np.arange(len(truth)), len(truth), score, cost=100 + 2 * len(truth))


def _by_overlap(actual: Labels, predicted: Labels, adjusted: bool) -> Tally:
    """Only the filled cells of the cross-table, since clusters may be many."""
    truth, guess = encode_pair(actual, predicted)
    width = len(guess.labels)
    filled, cells = np.unique(truth.codes * width + guess.codes, return_inverse=True)
    owners, original = np.divmod(filled, width), np.bincount(cells)

    def score(counts: np.ndarray, copies: int = 0) -> float:
        groups, clusters = (np.bincount(owner, counts).astype(np.int64) for owner in owners)
        pairs = pairs_from_sizes(counts, groups, clusters)
        pairs = replace(pairs, tp=pairs.tp - copies)
        return adjusted_rand(pairs) if adjusted else pairs.accuracy

    def score_redrawn(counts: np.ndarray) -> float:
        # A sample always agrees with its own copy, which would flatter any clustering.
        # Of the pairs drawn from a cell of c samples, one in c is such a pair.
        return score(counts, round(np.sum(counts * (counts - 1) // 2 / original)))

    return Tally(cells, len(filled), score, 500 + 2 * len(filled), score_redrawn)
