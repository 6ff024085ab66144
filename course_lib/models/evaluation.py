"""One model's predictions, judged in full: scores with baselines and intervals, and mistakes."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from course_lib.metrics.binary import METRICS, Confusion, count
from course_lib.metrics.calibration import Calibration, calibration
from course_lib.metrics.groups import by_group
from course_lib.metrics.labels import natural_order
from course_lib.metrics.multiclass import multiclass_confusion
from course_lib.metrics.pairs import adjusted_rand, chance_rand, pair_confusion
from course_lib.metrics.roc import roc
from course_lib.models import score_intervals as intervals
from course_lib.models.bootstrap import Interval, bootstrap

# Past these, resampling would take many seconds.
MOST_RESAMPLED_CLASSES = 40
MOST_RESAMPLED_CELLS = 10_000


class Estimate(NamedTuple):
    value: float
    baseline: float  # the best that a constant answer scores, or chance for a clustering
    interval: Interval | None


@dataclass(frozen=True, eq=False)
class Evaluation:
    task: str  # "binary", "multi-class" or "clustering"
    data: pd.DataFrame  # the columns "actual" and "predicted"
    table: Any  # a Confusion of samples or of pairs, or a MulticlassConfusion
    scores: dict[str, Estimate]
    mistakes: pd.DataFrame
    positive: Any = None
    threshold: float | None = None  # where the predictions are scores
    calibration: Calibration | None = None  # where they are probabilities
    groups: pd.Series | None = None  # each row's group, such as its hospital

    @cached_property
    def by_group(self) -> pd.DataFrame | None:
        """The table of `cl.by_group`. With many classes, only `n` and the accuracy are in it."""
        if self.groups is None or self.task == "clustering":
            return None
        wrong = self.data.index.isin(self.mistakes.index)
        if self.task == "multi-class":
            table = by_group(np.ones_like(wrong), ~wrong, self.groups)
            return table[["n", "accuracy", "accuracy_low", "accuracy_high"]]
        is_positive = (self.data.actual == self.positive).to_numpy()
        table = by_group(is_positive, is_positive != wrong, self.groups)
        table.attrs["classes"] = self.table.classes
        return table


def binary(
    data: pd.DataFrame,
    positive: Any,
    threshold: float | None = None,
    patients: pd.Series | None = None,
) -> Evaluation:
    """`positive` against every other class. With a threshold, the predictions are scores."""
    classes = _class_names(data, positive)
    is_positive = (data.actual == positive).to_numpy()
    if threshold is None:
        called = (data.predicted == positive).to_numpy()
    else:
        called = (data.predicted.astype(float) >= threshold).to_numpy()
    table = count(is_positive, called, classes)
    always, never = (count(is_positive, np.full_like(called, each), classes) for each in (1, 0))
    scores = {
        metric.replace("_", " "): Estimate(
            table.score(metric),
            float(np.fmax(always.score(metric), never.score(metric))),
            intervals.of_table(table, metric) if patients is None else None,
        )
        for metric in METRICS
    }
    wrong = is_positive != called
    mistakes = data[wrong].assign(kind=np.where(called[wrong], "FP", "FN"))
    if threshold is not None:
        margin = (mistakes.predicted.astype(float) - threshold).abs().to_numpy()
        mistakes = mistakes.iloc[np.argsort(-margin, kind="stable")]
    return Evaluation("binary", data, table, scores, mistakes, positive, threshold)


def auc(data: pd.DataFrame, positive: Any, patients: pd.Series | None = None) -> Estimate:
    """Kept apart from `binary`, as it is the same at every threshold."""
    columns = (data.actual == positive).to_numpy(), data.predicted.astype(float).to_numpy()
    curve = roc(*columns)
    interval = intervals.of_auc(curve)
    if len(curve.thresholds) <= MOST_RESAMPLED_CELLS:
        interval = intervals.covering(bootstrap(*columns, "auc"), interval)
    return Estimate(curve.auc, 0.5, interval if patients is None else None)


def calibrated(data: pd.DataFrame, positive: Any) -> Calibration:
    found = calibration(data.actual == positive, data.predicted.astype(float))
    return replace(found, classes=_class_names(data, positive))


def _class_names(data: pd.DataFrame, positive: Any) -> tuple[str, str]:
    others = [label for label in data.actual.unique() if label != positive]
    return str(positive), str(others[0]) if len(others) == 1 else "the rest"


def multiclass(
    data: pd.DataFrame, probabilities: pd.DataFrame | None = None, patients: pd.Series | None = None
) -> Evaluation:
    labels, columns = _coded(data)
    table = replace(multiclass_confusion(*columns), labels=labels)
    classes = [table.one_vs_rest(label) for label in labels]
    found: dict[str, Interval | None] = {
        "accuracy": intervals.of_share("accuracy", int(table.counts.trace()), table.total),
        "macro recall": intervals.of_macro_recall(classes),
        "macro f1": None,
    }
    # One mistake lowers two classes' F1, which only resampling takes into account.
    if len(labels) <= MOST_RESAMPLED_CLASSES:
        added = intervals.of_mean("macro f1", [intervals.of_table(each, "f1") for each in classes])
        found["macro f1"] = intervals.covering(bootstrap(*columns, "macro f1"), added)
    baseline = table.baseline_table
    scores = {
        name: Estimate(
            table.score(name), baseline.score(name), found[name] if patients is None else None
        )
        for name in found
    }
    return Evaluation("multi-class", data, table, scores, data[data.actual != data.predicted])


def clustering(data: pd.DataFrame, patients: pd.Series | None = None) -> Evaluation:
    """No one sample is wrong in a clustering. Those outside their cluster's majority stand in."""
    _, columns = _coded(data)
    pairs: Confusion = pair_confusion(*columns)
    overlaps = data.groupby(["predicted", "actual"]).size()
    quick = patients is None and len(overlaps) <= MOST_RESAMPLED_CELLS
    scores = {
        name: Estimate(value, chance, bootstrap(*columns, name) if quick else None)
        for name, value, chance in [
            ("rand", pairs.accuracy, chance_rand(pairs)),
            ("adjusted rand", adjusted_rand(pairs), 0.0),
        ]
    }
    commonest = dict(overlaps.groupby("predicted").idxmax().tolist())
    marked = data.assign(majority=data.predicted.map(commonest))
    return Evaluation("clustering", data, pairs, scores, marked[marked.actual != marked.majority])


def _coded(data: pd.DataFrame) -> tuple[list[Any], tuple[np.ndarray, np.ndarray]]:
    """The labels, and both columns as places among them.

    So no score need read the text again, and AA and Aa, which the scores would refuse, stay apart.
    """
    codes, found = pd.factorize(pd.concat([data.actual, data.predicted]))
    labels = sorted(found.tolist(), key=natural_order)
    places = pd.Index(labels).get_indexer(found)[codes]
    return labels, (places[: len(data)], places[len(data) :])
