"""One model's predictions, judged in full: scores with baselines and intervals, and mistakes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from course_lib.metrics.binary import METRICS, Confusion, count
from course_lib.metrics.calibration import Calibration, calibration
from course_lib.metrics.groups import by_group
from course_lib.metrics.labels import natural_order
from course_lib.metrics.multiclass import multiclass_confusion
from course_lib.metrics.pairs import adjusted_rand, chance_rand, pair_confusion
from course_lib.metrics.roc import Roc, roc
from course_lib.metrics.ties import at_least
from course_lib.models.bootstrap import Interval, bootstrap, table_interval
from course_lib.models.comparison import Comparison, ScoreComparison, compare
from course_lib.refusal import Refusal

# Past these, resampling would take many seconds.
MOST_RESAMPLED_CLASSES = 40
MOST_RESAMPLED_CELLS = 10_000


class Estimate(NamedTuple):
    value: float
    baseline: float  # the best that a constant answer scores, or chance for a clustering
    interval: Interval | None  # None where the data are too large to resample


@dataclass(frozen=True, eq=False)
class Evaluation:
    """The `result` of lesson 10's panel.

    >>> data = pd.DataFrame({"actual": ["ill", "ill", "well"], "predicted": [0.9, 0.4, 0.2]})
    >>> result = binary(data, "ill", threshold=0.5)
    >>> result.scores["recall"].value, result.mistakes.kind.tolist()
    (0.5, ['FN'])
    """

    task: str  # "binary", "multi-class" or "clustering"
    data: pd.DataFrame  # the columns "actual" and "predicted"
    table: Any  # a Confusion of samples or of pairs, or a MulticlassConfusion
    scores: dict[str, Estimate]
    mistakes: pd.DataFrame
    patients: pd.Series | None = None  # a code for each row, where some patients have several
    positive: Any = None
    threshold: float | None = None  # where the predictions are scores
    probabilities: pd.DataFrame | None = None  # a column for each class
    curves: dict[Any, Roc] | None = None  # the ROC curve of each class that has scores
    calibration: Calibration | None = None  # where the scores are probabilities
    groups: pd.Series | None = None  # each row's group, such as its hospital
    comparison: dict[str, Comparison | ScoreComparison] | None = None  # with a second model

    @cached_property
    def is_right(self) -> pd.Series:
        return pd.Series(~self.data.index.isin(self.mistakes.index), self.data.index)

    @cached_property
    def by_group(self) -> pd.DataFrame | None:
        """The table of `cl.by_group`. With many classes, only `n` and the accuracy are in it."""
        if self.groups is None or self.task == "clustering":
            return None
        if self.task == "multi-class":
            truth, called = pd.Series(True, self.data.index), self.is_right
        else:
            truth, called = self.columns_for("recall")
        table = by_group(truth, called, self.groups)
        if self.patients is not None:
            _resample_patients(table, truth, called, self.groups, self.patients)
        if self.task == "multi-class":
            return table[["n", "accuracy", "accuracy_low", "accuracy_high"]]
        table.attrs["classes"] = self.table.classes
        return table

    def columns_for(self, metric: str) -> tuple[pd.Series, pd.Series | pd.DataFrame]:
        """The truth and the predictions, in the form that this metric takes."""
        actual, predicted = self.data.actual, self.data.predicted
        if self.task != "binary":
            return actual, self.probabilities if metric == "macro auc" else predicted
        is_positive = actual == self.positive
        return is_positive, predicted if metric == "auc" else is_positive == self.is_right


def _resample_patients(
    table: pd.DataFrame, truth: pd.Series, called: pd.Series, groups: pd.Series, patients: pd.Series
) -> None:
    """Replace `by_group`'s intervals, which take the rows to be independent."""
    for score in [name.removesuffix("_low") for name in table if name.endswith("_low")]:
        for name in table.index:
            rows = groups == name
            # The prevalence is the accuracy of always answering "positive".
            guess, metric = (rows, "accuracy") if score == "prevalence" else (called, score)
            found = _interval(truth[rows], guess[rows], metric, patients[rows])
            ends = (found.low, found.high) if found else np.nan
            table.loc[name, [f"{score}_low", f"{score}_high"]] = ends


def _interval(actual: Any, predicted: Any, metric: str, patients: Any) -> Interval | None:
    try:
        return bootstrap(actual, predicted, metric, groups=patients)
    except Refusal:  # too many samples to resample, or only one patient
        return None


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
        called = np.asarray(at_least(data.predicted.to_numpy(float), threshold))
    table = count(is_positive, called, classes)
    always, never = (count(is_positive, np.full_like(called, each), classes) for each in (1, 0))
    interval: Callable[[str], Interval | None] = partial(table_interval, table)
    if patients is not None:
        interval = partial(_interval, is_positive, called, patients=patients)
    scores = {
        metric.replace("_", " "): Estimate(
            table.score(metric),
            float(np.fmax(always.score(metric), never.score(metric))),
            interval(metric),
        )
        for metric in METRICS
    }
    wrong = is_positive != called
    mistakes = data[wrong].assign(kind=np.where(called[wrong], "FP", "FN"))
    if threshold is not None:
        margin = (mistakes.predicted.astype(float) - threshold).abs().to_numpy()
        mistakes = mistakes.iloc[np.argsort(-margin, kind="stable")]
    return Evaluation("binary", data, table, scores, mistakes, patients, positive, threshold)


def ranking(
    data: pd.DataFrame, positive: Any, patients: pd.Series | None = None
) -> tuple[Roc, Estimate]:
    """The ROC curve and the AUC. They are kept apart from `binary`, as no threshold moves them."""
    columns = (data.actual == positive).to_numpy(), data.predicted.to_numpy(float)
    curve = roc(*columns)
    return curve, Estimate(curve.auc, 0.5, _interval(*columns, "auc", patients))


def calibrated(data: pd.DataFrame, positive: Any) -> Calibration:
    found = calibration(data.actual == positive, data.predicted.astype(float))
    return replace(found, classes=_class_names(data, positive))


def _class_names(data: pd.DataFrame, positive: Any) -> tuple[str, str]:
    others = [label for label in data.actual.unique() if label != positive]
    return str(positive), str(others[0]) if len(others) == 1 else "the rest"


def multiclass(
    data: pd.DataFrame, probabilities: pd.DataFrame | None = None, patients: pd.Series | None = None
) -> Evaluation:
    """With a column of probabilities for each class, the scores include the macro AUC."""
    labels, columns = _coded(data)
    table = replace(multiclass_confusion(*columns), labels=labels)
    is_quick = len(labels) <= MOST_RESAMPLED_CLASSES
    intervals = {
        name: _interval(*columns, name, patients) if is_quick else None
        for name in ("macro recall", "macro f1")
    }
    is_right = columns[0] == columns[1]
    accuracy = _interval(np.ones_like(is_right), is_right, "accuracy", patients)
    scores = {
        name: Estimate(table.score(name), table.baseline_table.score(name), interval)
        for name, interval in ({"accuracy": accuracy} | intervals).items()
    }
    result = Evaluation("multi-class", data, table, scores, data[~is_right], patients)
    if probabilities is None or data.actual.nunique() < 2:
        return result
    found = roc(data.actual, probabilities)
    interval = _interval(data.actual, probabilities, "macro auc", patients) if is_quick else None
    scores["macro auc"] = Estimate(found.auc, 0.5, interval)
    return replace(result, probabilities=probabilities, curves=found.curves)


def clustering(data: pd.DataFrame, patients: pd.Series | None = None) -> Evaluation:
    """No one sample is wrong in a clustering. Those outside their cluster's majority stand in."""
    _, columns = _coded(data)
    pairs: Confusion = pair_confusion(*columns)
    overlaps = data.groupby(["predicted", "actual"]).size()
    is_quick = len(overlaps) <= MOST_RESAMPLED_CELLS
    scores = {
        name: Estimate(value, chance, _interval(*columns, name, patients) if is_quick else None)
        for name, value, chance in [
            ("rand", pairs.accuracy, chance_rand(pairs)),
            ("adjusted rand", adjusted_rand(pairs), 0.0),
        ]
    }
    commonest = dict(overlaps.groupby("predicted").idxmax().tolist())
    marked = data.assign(majority=data.predicted.map(commonest))
    mistakes = marked[marked.actual != marked.majority]
    return Evaluation("clustering", data, pairs, scores, mistakes, patients)


def compared(
    first: Evaluation, second: Evaluation, metrics: list[str]
) -> dict[str, Comparison | ScoreComparison]:
    """A paired comparison of two models by each metric, on the rows that both have."""
    rows = first.data.index.intersection(second.data.index)
    patients = None if first.patients is None else first.patients[rows]
    found = {}
    for metric in metrics:
        (actual, one), (_, other) = first.columns_for(metric), second.columns_for(metric)
        columns = (each.loc[rows] for each in (actual, one, other))
        found[metric] = compare(*columns, metric=metric, groups=patients)
    return found


def _coded(data: pd.DataFrame) -> tuple[list[Any], tuple[np.ndarray, np.ndarray]]:
    """The labels, and both columns as places among them.

    So no score need read the text again, and AA and Aa, which the scores would refuse, stay apart.
    """
    codes, found = pd.factorize(pd.concat([data.actual, data.predicted]))
    labels = sorted(found.tolist(), key=natural_order)
    places = pd.Index(labels).get_indexer(found)[codes]
    return labels, (places[: len(data)], places[len(data) :])
