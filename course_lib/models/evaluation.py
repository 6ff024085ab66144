"""One model's predictions, judged in full: scores with baselines and intervals, and mistakes."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from course_lib.metrics.binary import Confusion, count
from course_lib.metrics.multiclass import MulticlassConfusion, multiclass_confusion
from course_lib.metrics.pairs import adjusted_rand, chance_rand, pair_confusion
from course_lib.metrics.roc import roc
from course_lib.models.bootstrap import Interval, bootstrap, interval_from, redraws, resample_counts

# Past these an interval would take many seconds, so the score is given without one.
MOST_RESAMPLED_CLASSES = 40
MOST_RESAMPLED_CELLS = 10_000


class Score(NamedTuple):
    value: float
    baseline: float
    interval: Interval | None


@dataclass(frozen=True, eq=False)
class Evaluation:
    task: str  # "binary", "multi-class" or "clustering"
    data: pd.DataFrame  # the columns "actual" and "predicted"
    table: Any  # a Confusion of samples or of pairs, or a MulticlassConfusion
    scores: dict[str, Score]
    mistakes: pd.DataFrame
    positive: Any = None
    threshold: float | None = None  # where the predictions are scores


def binary(data: pd.DataFrame, positive: Any, threshold: float | None = None) -> Evaluation:
    """`positive` against every other class. With a threshold, the predictions are scores."""
    others = [label for label in data.actual.unique() if label != positive]
    classes = str(positive), str(others[0]) if len(others) == 1 else "the rest"
    is_positive = (data.actual == positive).to_numpy()
    if threshold is None:
        called = (data.predicted == positive).to_numpy()
    else:
        called = (data.predicted.astype(float) >= threshold).to_numpy()
    table = count(is_positive, called, classes)
    scores = {}
    for metric, redrawn in _redrawn_scores(table).items():
        name, value = metric.replace("_", " "), table.score(metric)
        interval = interval_from(name, value, redrawn)
        scores[name] = Score(value, table.baseline.score(metric), interval)
    wrong = is_positive != called
    mistakes = data[wrong].assign(kind=np.where(called[wrong], "FP", "FN"))
    if threshold is not None:
        margin = (mistakes.predicted.astype(float) - threshold).abs().to_numpy()
        mistakes = mistakes.iloc[np.argsort(-margin, kind="stable")]
    return Evaluation("binary", data, table, scores, mistakes, positive, threshold)


def _redrawn_scores(table: Confusion) -> dict[str, np.ndarray]:
    """All six scores of every resample at once, so that a threshold can be moved live."""
    tp, fn, fp, tn = np.transpose([each.tolist() for each in redraws(np.array(table.counts))])
    with np.errstate(invalid="ignore"):  # 0/0 is NaN here too
        recall, specificity = tp / (tp + fn), tn / (tn + fp)
        return {
            "accuracy": (tp + tn) / table.total,
            "precision": tp / (tp + fp),
            "recall": recall,
            "f1": 2 * tp / (2 * tp + fp + fn),
            "specificity": specificity,
            "balanced_accuracy": (recall + specificity) / 2,
        }


def auc(data: pd.DataFrame, positive: Any) -> Score:
    """Kept apart from `binary`, as it is the same at every threshold."""
    curve = roc((data.actual == positive).to_numpy(), data.predicted.astype(float))

    def redrawn(counts: np.ndarray) -> float:
        tp, fp = counts.cumsum(axis=1)
        return replace(curve, tp=tp, fp=fp).auc

    at_each_score = np.diff([curve.tp, curve.fp], prepend=0)
    quick = np.count_nonzero(at_each_score) <= MOST_RESAMPLED_CELLS
    return Score(curve.auc, 0.5, resample_counts("auc", at_each_score, redrawn) if quick else None)


def multiclass(data: pd.DataFrame) -> Evaluation:
    table = multiclass_confusion(data.actual, data.predicted)
    always_largest = np.zeros_like(table.counts)
    always_largest[:, np.argmax(table.sizes)] = table.sizes
    baseline = MulticlassConfusion(table.labels, always_largest)
    columns = _codes(data)
    scores = {"accuracy": Score(table.accuracy, table.baseline, bootstrap(*columns))}
    for name in ("recall", "f1"):
        quick = len(table.labels) <= MOST_RESAMPLED_CLASSES
        interval = bootstrap(*columns, f"macro {name}") if quick else None
        scores[f"macro {name}"] = Score(table.macro(name), baseline.macro(name), interval)
    return Evaluation("multi-class", data, table, scores, data[data.actual != data.predicted])


def clustering(data: pd.DataFrame) -> Evaluation:
    """No one sample is wrong in a clustering. Those outside their cluster's majority stand in."""
    columns = _codes(data)
    pairs: Confusion = pair_confusion(*columns)
    overlaps = data.groupby(["predicted", "actual"]).size()
    quick = len(overlaps) <= MOST_RESAMPLED_CELLS
    scores = {
        name: Score(value, chance, bootstrap(*columns, name) if quick else None)
        for name, value, chance in [
            ("rand", pairs.accuracy, chance_rand(pairs)),
            ("adjusted rand", adjusted_rand(pairs), 0.0),
        ]
    }
    commonest = dict(overlaps.groupby("predicted").idxmax().tolist())
    marked = data.assign(majority=data.predicted.map(commonest))
    return Evaluation("clustering", data, pairs, scores, marked[marked.actual != marked.majority])


def _codes(data: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Labels as numbers, in the same order, so that each score need not read the text again."""
    codes, _ = pd.factorize(pd.concat([data.actual, data.predicted]), sort=True)
    return codes[: len(data)], codes[len(data) :]
