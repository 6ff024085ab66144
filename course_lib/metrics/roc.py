"""Scores in place of labels: a 2×2 table for every threshold, the ROC curve and the AUC."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from course_lib.metrics.binary import Confusion, find_positive
from course_lib.metrics.columns import CodedLabels, column, encode, line_up
from course_lib.metrics.formulas import ratio
from course_lib.metrics.labels import Labels, listing, spelling
from course_lib.metrics.multiclass import Average, average
from course_lib.metrics.rounding import decimals
from course_lib.metrics.ties import TOLERANCE, distinct_falling, lowest_equal, tolerance_of
from course_lib.refusal import Refusal

Scores = Any  # a score for each sample, or a table with a column of scores for each class


def count_pairs_in_order(tp: np.ndarray, fp: np.ndarray) -> Any:
    """`Roc.pairs_in_order`, from the counts at each threshold. Each column may be one curve.

    >>> float(count_pairs_in_order(np.array([0, 1, 1, 2, 2]), np.array([0, 0, 1, 1, 2])))
    3.0
    """
    return np.einsum("i...,i...->...", fp[1:] - fp[:-1], tp[1:] + tp[:-1]) / 2


@dataclass(frozen=True, eq=False)
class Roc:
    """The counts at every threshold. Make one with `roc`.

    When every score at or above `thresholds[i]` is predicted positive, there are `tp[i]` true
    positives and `fp[i]` false positives. The first threshold is infinity, which no score reaches.

    >>> curve = roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])
    >>> curve.thresholds.tolist(), curve.tp.tolist()
    ([inf, 0.8, 0.4, 0.35, 0.1], [0, 1, 1, 2, 2])
    """

    thresholds: np.ndarray
    tp: np.ndarray
    fp: np.ndarray
    classes: tuple[str, str] = field(repr=False)
    tolerance: float = field(default=TOLERANCE, repr=False)  # see ties.py

    @property
    def positives(self) -> int:
        """The number of samples that really are positive.

        >>> roc([0, 0, 1], [0.1, 0.4, 0.8]).positives
        1
        """
        return int(self.tp[-1])

    @property
    def negatives(self) -> int:
        """The number of samples that really are negative.

        >>> roc([0, 0, 1], [0.1, 0.4, 0.8]).negatives
        2
        """
        return int(self.fp[-1])

    @property
    def recall(self) -> np.ndarray:
        """TP / (TP + FN) at each threshold: the y-axis of the ROC curve.

        >>> roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]).recall.tolist()
        [0.0, 0.5, 0.5, 1.0, 1.0]
        """
        return self.tp / (self.positives or np.nan)

    @property
    def false_positive_rate(self) -> np.ndarray:
        """FP / (FP + TN), or 1 − specificity, at each threshold: the x-axis of the ROC curve.

        >>> roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]).false_positive_rate.tolist()
        [0.0, 0.0, 0.5, 0.5, 1.0]
        """
        return self.fp / (self.negatives or np.nan)

    @property
    def precision(self) -> np.ndarray:
        """TP / (TP + FP) at each threshold.

        >>> roc([0, 1], [0.1, 0.8]).precision.tolist()
        [nan, 1.0, 0.5]
        """
        return ratio(self.tp, self.tp + self.fp)

    @property
    def pairs_in_order(self) -> float:
        """The positive–negative pairs in which the positive scores higher. A tie counts as half.

        >>> roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]).pairs_in_order
        3.0
        """
        return float(count_pairs_in_order(self.tp, self.fp))

    @property
    def auc(self) -> float:
        """How often does a positive sample score higher than a negative one? 0.5 is chance.

        AUC = pairs in order / (positives × negatives)

        This equals the area under the ROC curve.

        >>> roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]).auc
        0.75
        """
        return ratio(self.pairs_in_order, self.positives * self.negatives)

    @property
    def average_precision(self) -> float:
        """The area under the precision–recall curve. Chance is about the prevalence.

        average precision = Σ rise in recall × precision, over the thresholds

        >>> round(roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]).average_precision, 3)
        0.833
        """
        return ratio(float(np.nansum(np.diff(self.tp) * self.precision[1:])), self.positives)

    def at(self, threshold: float) -> Confusion:
        """The 2×2 table when every score at or above `threshold` is predicted positive.

        >>> roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]).at(0.4)
        Confusion(tp=1, fn=1, fp=1, tn=1)
        """
        if not pd.api.types.is_number(threshold) or np.isnan(float(threshold)):
            raise Refusal(f"The threshold must be a number, not {threshold!r}.")
        step = self.steps_at(threshold)
        tp, fp = self.tp[step], self.fp[step]
        return Confusion(tp, self.positives - tp, fp, self.negatives - fp, classes=self.classes)

    def steps_at(self, cuts: Any) -> Any:
        """For each of the `cuts`, the place of the last threshold that is at or above it.

        >>> roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]).steps_at([0.5, 0.2]).tolist()
        [1, 3]
        """
        lowest = lowest_equal(cuts, max(self.tolerance, tolerance_of(cuts)))
        return len(self.thresholds) - np.searchsorted(self.thresholds[::-1], lowest) - 1


@dataclass(frozen=True, eq=False, repr=False)
class MulticlassRoc:
    """`curves[label]` is the `Roc` of that class against the rest. Make one with `roc`.

    >>> table = {"A": [0.7, 0.2, 0.3], "B": [0.2, 0.4, 0.5], "C": [0.1, 0.4, 0.2]}
    >>> roc(["A", "B", "C"], pd.DataFrame(table)).curves["A"].auc
    1.0
    """

    curves: dict[Any, Roc]

    @property
    def auc(self) -> Average:
        """The macro AUC: the mean of the AUCs of each class against the rest.

        >>> round(roc(["A", "B", "C"], [[0.7, 0.2, 0.1], [0.2, 0.4, 0.4], [0.3, 0.5, 0.2]]).auc, 3)
        0.667
        """
        areas = {label: curve.auc for label, curve in self.curves.items()}
        return average("Macro AUC", areas, [1] * len(areas))

    def __repr__(self) -> str:
        return f"MulticlassRoc({len(self.curves):,} classes, auc={decimals(self.auc)})"


def roc(actual: Labels, scores: Scores, positive: Any = None) -> Any:
    """How well do a model's scores rank the samples, whatever the threshold?

    actual: each sample's true class.
    scores: a number for each sample, which is higher where the positive class is more likely.
        Or a table with a column of probabilities for each class. A DataFrame's columns are named
        after the classes; an array's are in sorted order, as `predict_proba` gives them.
    positive: the class that you are looking for. For True and False, or 1 and 0, leave it out.

    The result is a `Roc`, with `auc`, `average_precision` and `at(threshold)`. For a table with no
    `positive` it is a `MulticlassRoc`, with each class's `curves` and their mean `auc`.

    >>> roc(["well", "well", "ill", "ill"], [0.1, 0.4, 0.35, 0.8], positive="ill").auc
    0.75
    """
    if positive is None and is_table(scores):
        curves = curves_by_class(actual, scores)
        return MulticlassRoc({label: curve for label, (curve, _, _) in curves.items()})
    return roc_and_steps(actual, scores, positive)[0]


Counted = tuple[Roc, np.ndarray, np.ndarray]  # a curve, who is positive, and each sample's step


def roc_and_steps(actual: Labels, scores: Scores, positive: Any) -> Counted:
    """One class's curve, which samples are positive, and each score's place in `thresholds`."""
    if not is_table(scores):
        labels = column(actual, "actual")
        values = _numbers(line_up(labels, column(scores, "scores"), ("actual", "scores")))
        truth = encode(labels, "actual", classes=True)
        code, classes = find_positive(truth.labels, positive)
        return _counted(truth.codes == code, values, classes)
    truth, columns = _columns_by_class(actual, scores)
    if positive is None and not set(truth.labels) <= {0, 1}:
        raise Refusal(
            f"Say which class you are looking for, as in positive={truth.labels[-1]!r}. For the "
            "mean AUC of all the classes, use metric='macro auc'."
        )
    wanted = 1 if positive is None else positive
    if np.ndim(wanted) or wanted not in truth.labels:
        raise Refusal(f"positive={wanted!r} is not one of the labels: {listing(truth.labels)}.")
    return _against_the_rest(truth, wanted, columns[wanted])


def curves_by_class(actual: Labels, table: Scores) -> dict[Any, Counted]:
    """What `roc_and_steps` gives, for each class against the rest."""
    if not is_table(table):
        raise Refusal(
            "The macro AUC needs a table with a column of probabilities for each class, such as "
            "the predicted_scores of cl.cross_validate. For one column, use metric='auc'."
        )
    truth, columns = _columns_by_class(actual, table)
    labels = truth.for_display().labels
    return {label: _against_the_rest(truth, label, columns[label]) for label in labels}


def is_table(scores: Scores) -> bool:
    """Whether there are several scores for each sample."""
    if isinstance(scores, list | tuple):
        return bool(scores) and np.ndim(scores[0]) == 1 and len(scores[0]) > 1
    return getattr(scores, "ndim", 1) == 2 and scores.shape[1] > 1


def _against_the_rest(truth: CodedLabels, label: Any, scores: Any) -> Counted:
    others = [each for each in truth.labels if each != label]
    classes = str(label), str(others[0]) if len(others) == 1 else "the rest"
    return _counted(truth.codes == truth.labels.index(label), _numbers(scores), classes)


def _columns_by_class(actual: Labels, scores: Scores) -> tuple[CodedLabels, dict[Any, pd.Series]]:
    labels = column(actual, "actual")
    if isinstance(scores, list | tuple) and len({np.shape(row) for row in scores}) > 1:
        raise Refusal("Every row of scores must be equally long, with a number for each class.")
    table = pd.DataFrame(line_up(labels, scores, ("actual", "scores")))
    truth = encode(labels, "actual", classes=True)
    names = [spelling(str(name)) for name in table.columns]
    places = []
    for label in truth.labels:  # a file's header is text, even where its labels are numbers
        spelt = spelling(str(label))
        places += [i for i, name in enumerate(table.columns) if name == label or names[i] == spelt]
    is_numbered = table.columns.equals(pd.RangeIndex(len(names)))
    if is_numbered and len(names) == len(truth.labels):
        places = list(range(len(names)))
    elif (
        not isinstance(scores, pd.DataFrame)
        or len(places) != len(truth.labels)
        or len(set(names)) < len(names)
    ):
        raise Refusal(
            f"scores must have one column for each class: {listing(truth.labels)}. Its columns "
            f"are {listing(table.columns.tolist())}. Name them after the classes, as in "
            "pd.DataFrame(model.predict_proba(X), columns=model.classes_)."
        )
    return truth, {label: table.iloc[:, i] for label, i in zip(truth.labels, places, strict=True)}


def _numbers(given: Any) -> np.ndarray:
    """The scores as floats. Those of 32 bits stay so, as their last digit is a coarser one."""
    numbers = pd.to_numeric(pd.Series(given), errors="coerce")
    first = np.asarray(given)[0]
    is_short = isinstance(first, np.float32 | np.float16) or numbers.dtype == "Float32"
    values = numbers.to_numpy(np.float32 if is_short else float, na_value=np.nan)
    if not np.isfinite(values).all():
        position = int(np.isfinite(values).argmin())
        raise Refusal(
            f"scores must be finite numbers, but position {position} (counting from 0) "
            f"holds {np.asarray(given, dtype=object)[position]!r}."
        )
    return values


def _counted(is_positive: np.ndarray, scores: np.ndarray, classes: tuple[str, str]) -> Counted:
    tolerance = tolerance_of(scores)
    distinct, step = distinct_falling(scores.astype(float), tolerance)
    tp, fp = (
        np.r_[0, np.bincount(step[chosen], minlength=len(distinct)).cumsum()]
        for chosen in (is_positive, ~is_positive)
    )
    return Roc(np.r_[np.inf, distinct], tp, fp, classes, tolerance), is_positive, step + 1
