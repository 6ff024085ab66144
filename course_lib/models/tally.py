"""A score as a function of counts, so that a fold or a resample is quick to score."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from course_lib.metrics.binary import CELLS, find_positive
from course_lib.metrics.columns import CodedLabels, column, encode_classes, encode_pair, line_up
from course_lib.metrics.formulas import FourCounts, ratio
from course_lib.metrics.groups import SHARES
from course_lib.metrics.labels import Labels, refuse_too_many_classes
from course_lib.metrics.multiclass import MulticlassConfusion, average
from course_lib.metrics.pairs import adjusted_rand, pairs_from_sizes
from course_lib.metrics.roc import (
    Counted,
    Scores,
    count_pairs_in_order,
    curves_by_class,
    roc_and_steps,
)
from course_lib.metrics.scoring import Metric, Scorer, metric_kind, metric_name
from course_lib.models.metric_functions import one_number, refuse_function_of_scores
from course_lib.refusal import Refusal

ScoreOfCounts = Callable[[np.ndarray], Any]
# Other names for the accuracy, which must get the same interval as it does.
ACCURACY = ("accuracy", "weighted recall", "pooled recall", "pooled precision", "pooled f1")
MOST_EXTRA_CLASSES = 8
MOST_BATCHED = 2_000  # with more samples, the macro AUC is quicker one resample at a time


@dataclass(frozen=True, eq=False)
class Tally:
    """Samples that a metric cannot tell apart share a cell. `score` takes each cell's count."""

    cells: np.ndarray  # each sample's cell
    size: int  # how many cells there are
    score: ScoreOfCounts
    cost: int  # of one score, in about the time that it takes to redraw one cell
    # By actual class, the cells in which one more sample could raise or lower the score the most.
    extras: dict[Any, list[int]]
    proportion: tuple[list[int], list[int]] | None = None  # the cells above and below its line
    takes_many: bool = False  # `score` also takes a column of counts for each of many tables
    score_redrawn: ScoreOfCounts | None = None  # where a sample's copies are not new samples

    def counts(self, chosen: Any = slice(None)) -> np.ndarray:
        """How many of the chosen samples, or of all, are in each cell."""
        return np.bincount(self.cells[chosen], minlength=self.size)

    def of(self, chosen: Any = slice(None)) -> float:
        """The score of the chosen samples, or of all."""
        return float(self.score(self.counts(chosen)))


def tally(
    actual: Labels, predicted: Labels | Scores, metric: Metric, positive: Any = None
) -> Tally:
    """Sort the samples into the cells that `metric` needs."""
    kind, name = metric_kind(metric), metric_name(metric)
    if callable(metric):
        return _by_sample(actual, predicted, metric)
    if kind == "pairs":
        return _by_overlap(actual, predicted, adjusted=name.startswith("adjusted"))
    if kind == "scores":
        return _by_threshold(roc_and_steps(actual, predicted, positive), name)
    if kind == "class scores":
        return _by_thresholds(curves_by_class(actual, predicted))
    truth, guess = encode_classes(actual, predicted)
    refuse_too_many_classes(len(truth.labels))
    if name in ACCURACY:
        cells = (truth.codes != guess.codes).astype(int)
        return Tally(cells, 2, _accuracy, 10, {None: [0, 1]}, ([0], [0, 1]), takes_many=True)
    if kind == "2×2":
        code, _ = find_positive(truth.labels, positive)
        return two_by_two(2 * (truth.codes != code) + (guess.codes != code), name)
    return _by_entry(truth, guess, name)


def two_by_two(cells: np.ndarray, name: str) -> Tally:
    """The tally of a 2×2 table's score. Each sample's cell is its place in `CELLS`."""
    parts = [[CELLS.index(cell) for cell in part] for part in SHARES.get(name, ())]

    def score(counts: np.ndarray) -> Any:
        return FourCounts(*counts.astype(float)).score(name)

    proportion = (parts[0], parts[1]) if parts else None
    return Tally(cells, 4, score, 10, {True: [0, 1], False: [2, 3]}, proportion, takes_many=True)


def judges_scores(classes: CodedLabels, metric: Metric, positive: Any) -> bool:
    """Whether the metric judges a model's scores, and not its labels.

    Called before any training, it refuses a misnamed metric or positive class.
    """
    kind = metric_kind(metric)
    if callable(metric):
        refuse_function_of_scores(metric, classes)
    if kind in ("2×2", "scores"):
        if len(classes.labels) > 2:
            mean = "macro auc" if kind == "scores" else "macro recall"
            raise Refusal(
                f"{metric_name(metric)} needs two classes, but y has {len(classes.labels):,}. Use "
                f"an average such as {mean!r}, or pick one class with y == {classes.labels[0]!r}."
            )
        find_positive(classes.labels, positive)
    return kind in ("scores", "class scores")


def scores_to_judge(table: np.ndarray, classes: CodedLabels, metric: Metric, positive: Any) -> Any:
    """Of a table with a column for each class, what the metric judges: all, or one column."""
    if metric_kind(metric) == "class scores":
        return table
    code, _ = find_positive(classes.labels, positive)
    return table[:, code] if code >= 0 else np.zeros(len(table))


def baseline_score(classes: CodedLabels, metric: Metric, positive: Any) -> float:
    """The metric's score for always answering with the largest class, or with the same score."""
    answers = classes.decode(np.full(len(classes.codes), classes.sizes.argmax()))
    if metric_kind(metric) in ("scores", "class scores"):
        same = np.zeros((len(answers), len(classes.labels)))
        answers = scores_to_judge(same, classes, metric, positive)
    return tally(classes.decode(classes.codes), answers, metric, positive).of()


def added_by_cell(amounts: np.ndarray, cells: np.ndarray, size: int) -> np.ndarray:
    """For each row of `amounts`, the total in each of `size` cells. Column i goes to `cells[i]`."""
    rows = len(amounts)  # a single row needs no shift, which would copy every cell
    places = (np.arange(rows)[:, None] * size + cells).ravel() if rows > 1 else cells
    return np.bincount(places, amounts.ravel(), rows * size).reshape(rows, size)


def _accuracy(counts: np.ndarray) -> Any:
    right, wrong = counts
    return ratio(right, right + wrong)


def _rarest(sizes: np.ndarray) -> list[int]:
    return np.argsort(sizes, kind="stable")[:MOST_EXTRA_CLASSES].tolist()


def _by_entry(truth: CodedLabels, guess: CodedLabels, name: str) -> Tally:
    """A cell for each entry of the confusion matrix."""
    k, sizes = len(truth.labels), truth.sizes

    def score(counts: np.ndarray) -> float:
        return MulticlassConfusion(truth.labels, counts.reshape(k, k).tolist()).score(name)

    rare = _rarest(np.where(sizes, sizes, np.inf))
    extras = {truth.labels[i]: [i * k + j for j in rare] for i in rare if sizes[i]}
    return Tally(truth.codes * k + guess.codes, k**2, score, 300 * k + k**2 // 4, extras)


def _by_threshold(counted: Counted, name: str) -> Tally:
    """A cell for the positives at each threshold, then one for the negatives at each."""
    curve, is_positive, step = counted
    steps = len(curve.thresholds)

    def score(counts: np.ndarray) -> Any:
        tp, fp = counts.reshape(2, steps, *counts.shape[1:]).cumsum(axis=1)
        if name == "auc":
            return ratio(count_pairs_in_order(tp, fp), tp[-1] * fp[-1])
        return getattr(replace(curve, tp=tp, fp=fp), name.replace(" ", "_"))

    extras = {True: [1, steps - 1], False: [steps + 1, 2 * steps - 1]}  # the top, and the bottom
    cells = step + steps * ~is_positive
    return Tally(cells, 2 * steps, score, 300 + steps // 2, extras, takes_many=name == "auc")


def _by_thresholds(curves: dict[Any, Counted]) -> Tally:
    """A cell for each sample, which is in one cell of each class's own tally."""
    labels, parts = list(curves), [_by_threshold(each, "auc") for each in curves.values()]
    rare, n = (
        _rarest(np.array([each[0].positives for each in curves.values()])),
        len(parts[0].cells),
    )
    cells = []
    for place, part in enumerate(parts):  # after the samples, a best and a worst of each rare class
        ends = [part.extras[True] if i == place else part.extras[False][::-1] for i in rare]
        cells.append(np.r_[part.cells, np.ravel(ends)])

    def score(counts: np.ndarray) -> Any:
        tables = np.atleast_2d(counts.T).astype(float)
        areas = [
            part.score(added_by_cell(tables, own, part.size).T).tolist()
            for part, own in zip(parts, cells, strict=True)
        ]
        means = [
            average("Macro AUC", dict(zip(labels, row, strict=True)), [1] * len(labels))
            for row in zip(*areas, strict=True)
        ]
        return np.array(means) if counts.ndim > 1 else means[0]

    extras = {labels[i]: [n + 2 * turn, n + 2 * turn + 1] for turn, i in enumerate(rare)}
    cost = sum(part.cost + n // 10 for part in parts)
    return Tally(np.arange(n), len(cells[0]), score, cost, extras, takes_many=n <= MOST_BATCHED)


def _by_sample(actual: Labels, predicted: Labels, metric: Scorer) -> Tally:
    """A function may take scores as well as labels, so it gets the samples as they came."""
    named = column(actual, "actual")
    given = line_up(named, column(predicted, "predicted"), ("actual", "predicted"))
    truths, guesses, n = named.tolist(), given.tolist(), len(named)
    possible = _extremes(truths if set(guesses) <= set(truths) else guesses)
    extras: dict[Any, list[int]] = {}
    for label, answer in product(_extremes(truths), possible):
        extras.setdefault(label, []).append(len(truths))
        truths.append(label)
        guesses.append(answer)
    # Through lists, because scikit-learn's metrics refuse numbers held as objects.
    truth, guess = pd.Series(truths).to_numpy(), pd.Series(guesses).to_numpy()

    def score(counts: np.ndarray) -> float:
        return one_number(metric(truth.repeat(counts), guess.repeat(counts)))

    return Tally(np.arange(n), len(truth), score, 100 + 2 * n, extras)


def _extremes(values: list[Any]) -> list[Any]:
    """The lowest and the highest of some scores, or the rarest of some labels."""
    if any(isinstance(value, float) and not value.is_integer() for value in values):
        return [min(values), max(values)]
    return pd.Series(values).value_counts(ascending=True).index[:MOST_EXTRA_CLASSES].tolist()


def _by_overlap(actual: Labels, predicted: Labels, adjusted: bool) -> Tally:
    """Only the filled cells of the cross-table, since clusters may be many."""
    truth, guess = encode_pair(actual, predicted)
    width, n = len(guess.labels), len(truth.codes)
    rows, columns = _rarest(-truth.sizes), _rarest(-guess.sizes)  # the largest make the most pairs
    more = [row * width + each for row, each in product(rows, columns)]
    filled, cells = np.unique(np.r_[truth.codes * width + guess.codes, more], return_inverse=True)
    owners = np.divmod(filled, width)
    original = np.bincount(cells[:n], minlength=len(filled)).clip(min=1)

    def score(counts: np.ndarray, copies: int = 0) -> float:
        groups, clusters = (np.bincount(owner, counts).astype(np.int64) for owner in owners)
        pairs = pairs_from_sizes(counts, groups, clusters)
        pairs = replace(pairs, tp=pairs.tp - copies)
        return adjusted_rand(pairs) if adjusted else pairs.accuracy

    def score_redrawn(counts: np.ndarray) -> float:
        # A sample always agrees with its own copy, which would flatter any clustering.
        # Of the pairs drawn from a cell of c samples, one in c is such a pair.
        return score(counts, round(np.sum(counts * (counts - 1) // 2 / original)))

    extras = dict(zip(rows, cells[n:].reshape(len(rows), -1).tolist(), strict=True))
    cost = 500 + 2 * len(filled)
    return Tally(cells[:n], len(filled), score, cost, extras, score_redrawn=score_redrawn)
