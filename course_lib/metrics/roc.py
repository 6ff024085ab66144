"""Scores instead of labels: one 2×2 table for every threshold."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from course_lib.metrics.binary import Confusion, find_positive
from course_lib.metrics.columns import column, encode, line_up
from course_lib.metrics.formulas import ratio
from course_lib.metrics.labels import Labels
from course_lib.refusal import Refusal


@dataclass(frozen=True, eq=False)
class Roc:
    """With `score >= thresholds[i]` called positive, there are `tp[i]` hits and `fp[i]` alarms."""

    thresholds: np.ndarray  # falling, from infinity, at which nobody is called positive
    tp: np.ndarray
    fp: np.ndarray
    classes: tuple[str, str] = field(repr=False)

    @property
    def positives(self) -> int:
        return int(self.tp[-1])

    @property
    def negatives(self) -> int:
        return int(self.fp[-1])

    @property
    def recall(self) -> np.ndarray:
        return self.tp / (self.positives or np.nan)

    @property
    def false_positive_rate(self) -> np.ndarray:
        return self.fp / (self.negatives or np.nan)

    @property
    def precision(self) -> np.ndarray:
        return ratio(self.tp, self.tp + self.fp)

    @property
    def pairs_in_order(self) -> float:
        """Positive–negative pairs in which the positive scores higher. A draw counts half."""
        return float(np.trapezoid(self.tp, self.fp))

    @property
    def auc(self) -> float:
        return ratio(self.pairs_in_order, self.positives * self.negatives)

    @property
    def average_precision(self) -> float:
        return ratio(float(np.nansum(np.diff(self.tp) * self.precision[1:])), self.positives)

    def at(self, threshold: float) -> Confusion:
        """The table when every score at or above `threshold` is called positive."""
        if not pd.api.types.is_number(threshold) or np.isnan(threshold):
            raise Refusal(f"The threshold must be a number, not {threshold!r}.")
        step = np.count_nonzero(self.thresholds >= threshold) - 1
        tp, fp = self.tp[step], self.fp[step]
        return Confusion(tp, self.positives - tp, fp, self.negatives - fp, classes=self.classes)


def roc(actual: Labels, scores: Iterable[float], positive: Any = None) -> Roc:
    """Sweep the threshold down the scores. A higher score must mean "more likely positive"."""
    return roc_and_steps(actual, scores, positive)[0]


def roc_and_steps(
    actual: Labels, scores: Iterable[float], positive: Any
) -> tuple[Roc, np.ndarray, np.ndarray]:
    """The curve, which samples are positive, and the place of each one's score in `thresholds`."""
    labels = column(actual, "actual")
    given = line_up(labels, column(scores, "scores"), ("actual", "scores"))
    values = pd.to_numeric(pd.Series(given), errors="coerce").to_numpy(float, na_value=np.nan)
    if not np.isfinite(values).all():
        position = int(np.isfinite(values).argmin())
        raise Refusal(
            f"scores must be finite numbers, but position {position} (counting from 0) "
            f"holds {np.asarray(given, dtype=object)[position]!r}."
        )
    truth = encode(labels, "actual", classes=True)
    code, classes = find_positive(truth.labels, positive)
    distinct, step = np.unique(-values, return_inverse=True)
    tp, fp = (
        np.r_[0, np.bincount(step[chosen], minlength=len(distinct)).cumsum()]
        for chosen in (truth.codes == code, truth.codes != code)
    )
    return Roc(np.r_[np.inf, -distinct], tp, fp, classes), truth.codes == code, step + 1
