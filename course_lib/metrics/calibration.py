"""Whether probabilities mean what they say: of those given 0.3, are 3 in 10 positive?"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from course_lib.metrics.intervals import wilson
from course_lib.metrics.labels import Labels
from course_lib.metrics.roc import Roc, roc_and_steps
from course_lib.metrics.rounding import decimals
from course_lib.metrics.ties import TOLERANCE, are_probabilities
from course_lib.refusal import Refusal

MAX_BINS = 1_000


def log_odds(probability: Any) -> Any:
    """The natural logarithm of the odds: ln(p / (1 − p)).

    >>> round(float(log_odds(0.75)), 3)
    1.099
    """
    with np.errstate(divide="ignore"):  # 0 and 1 are infinitely sure
        return np.log(probability) - np.log1p(-probability)


def sigmoid(t: Any) -> Any:
    """1 / (1 + e^−t), which turns log-odds back into a probability.

    >>> float(sigmoid(0))
    0.5
    """
    return np.exp(-np.logaddexp(0, -t))  # written so that a huge t does not overflow


@dataclass(frozen=True, eq=False, repr=False)
class Calibration:
    """Probabilities beside what happened. Make one with `calibration`.

    `positives[i]` positive and `negatives[i]` negative samples were given `probabilities[i]`.
    """

    probabilities: np.ndarray  # distinct, and rising
    positives: np.ndarray
    negatives: np.ndarray
    bins: int
    classes: tuple[str, str]
    tolerance: float = TOLERANCE  # see ties.py

    @property
    def total(self) -> int:
        """The number of samples.

        >>> result = calibration([0, 0, 1, 0, 1, 1], [0.25, 0.25, 0.25, 0.75, 0.75, 0.75])
        >>> result.total
        6
        """
        return int(self.positives.sum() + self.negatives.sum())

    @property
    def prevalence(self) -> float:
        """The proportion of the samples that is positive.

        >>> result = calibration([0, 0, 1, 0, 1, 1], [0.25, 0.25, 0.25, 0.75, 0.75, 0.75])
        >>> result.prevalence
        0.5
        """
        return float(self.positives.sum() / self.total)

    @property
    def mean(self) -> float:
        """The mean probability. It is near the prevalence if the model is right on average.

        >>> result = calibration([0, 0, 1, 0, 1, 1], [0.25, 0.25, 0.25, 0.75, 0.75, 0.75])
        >>> result.mean
        0.5
        """
        return float(self.probabilities @ (self.positives + self.negatives) / self.total)

    @property
    def brier(self) -> float:
        """How far are the probabilities from what happened? Lower is better, and 0 is perfect.

        Brier score = the mean of (probability − outcome)², where the outcome is 1 or 0

        >>> result = calibration([0, 0, 1, 0, 1, 1], [0.25, 0.25, 0.25, 0.75, 0.75, 0.75])
        >>> round(result.brier, 3)
        0.229
        """
        p = self.probabilities
        return float((self.positives @ (1 - p) ** 2 + self.negatives @ p**2) / self.total)

    @property
    def baseline(self) -> float:
        """The Brier score of giving everyone the prevalence: prevalence × (1 − prevalence).

        >>> result = calibration([0, 0, 1, 0, 1, 1], [0.25, 0.25, 0.25, 0.75, 0.75, 0.75])
        >>> result.baseline
        0.25
        """
        return self.prevalence * (1 - self.prevalence)

    @cached_property
    def table(self) -> pd.DataFrame:
        """The reliability table: a row for each bin that holds a sample.

        A bin includes its upper edge. `predicted` is its mean probability, and `observed` is the
        proportion that is positive, whose 95% Wilson interval runs from `low` to `high`.

        >>> result = calibration([0, 0, 1, 0, 1, 1], [0.25, 0.25, 0.25, 0.75, 0.75, 0.75])
        >>> result.table["positives"].to_dict()
        {'0.2 to 0.3': 1, '0.7 to 0.8': 2}
        """
        edges = np.linspace(0, 1, self.bins + 1)
        place = np.searchsorted(edges[1:-1] * (1 + self.tolerance), self.probabilities)
        sizes = self.positives + self.negatives
        filled = np.unique(place)
        n, positives, expected = (
            np.bincount(place, weights)[filled]
            for weights in (sizes, self.positives, sizes * self.probabilities)
        )
        low, high = wilson(positives, n)
        counts = {"n": n.astype(int), "positives": positives.astype(int)}
        shares = {"predicted": expected / n, "observed": positives / n, "low": low, "high": high}
        names = [f"{edges[i]:.3g} to {edges[i + 1]:.3g}" for i in filled]
        return pd.DataFrame(counts | shares, pd.Index(names, name="bin"))

    @property
    def slope(self) -> float:
        """Is the model too sure of itself? The slope is 1 at best, and under 1 if it is.

        true log-odds = intercept + slope × the model's log-odds

        It is NaN where no line fits best: with one class, with one probability, where a threshold
        separates the classes perfectly, or where a probability of exactly 0 or 1 was wrong.

        >>> result = calibration([0, 0, 1, 0, 1, 1], [0.25, 0.25, 0.25, 0.75, 0.75, 0.75])
        >>> round(result.slope, 3)
        0.631
        """
        return self._line[1]

    @property
    def intercept(self) -> float:
        """The intercept of the same line as `slope`. It is 0 at best.

        >>> result = calibration([0, 0, 1, 0, 1, 1], [0.25, 0.25, 0.25, 0.75, 0.75, 0.75])
        >>> result.intercept < 0.001
        True
        """
        return self._line[0]

    @cached_property
    def shift(self) -> float:
        """Are the probabilities too low (above 0) or too high (below 0) on average?

        This is calibration-in-the-large: the intercept when the slope is held at 1. Added to every
        log-odds, it makes the mean probability equal the prevalence.

        >>> result = calibration([0, 0, 1, 0, 1, 1], [0.25, 0.25, 0.25, 0.75, 0.75, 0.75])
        >>> result.shift < 0.001
        True
        """
        x, positives, negatives = self._uncertain
        given_one = (self.positives + self.negatives)[self.probabilities == 1].sum()
        target, sizes = self.positives.sum() - given_one, positives + negatives
        if not 0 < target < sizes.sum():
            return math.nan
        low, high = log_odds(target / sizes.sum()) - x[[-1, 0]]
        while high - low > 1e-10:
            middle = (low + high) / 2
            low, high = (middle, high) if sigmoid(x + middle) @ sizes < target else (low, middle)
        return float(low + high) / 2

    @property
    def certain(self) -> int:
        """The number of samples that were given exactly 0 or 1, which have no log-odds.

        >>> calibration([0, 1, 1], [0, 0.5, 0]).certain
        2
        """
        _, positives, negatives = self._uncertain
        return self.total - int(positives.sum() + negatives.sum())

    @property
    def certain_and_wrong(self) -> int:
        """The number of positives that were given 0, and of negatives that were given 1.

        >>> calibration([0, 1, 1], [0, 0.5, 0]).certain_and_wrong
        1
        """
        p = self.probabilities
        return int(self.positives[p == 0].sum() + self.negatives[p == 1].sum())

    @cached_property
    def _uncertain(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        kept = (self.probabilities > 0) & (self.probabilities < 1)
        return log_odds(self.probabilities[kept]), self.positives[kept], self.negatives[kept]

    @cached_property
    def _line(self) -> tuple[float, float]:
        if self.certain_and_wrong:  # every rising line calls what happened impossible
            return math.nan, math.nan
        return _logistic_line(*self._uncertain)

    def __repr__(self) -> str:
        return (
            f"Calibration({self.total:,} samples, brier={decimals(self.brier)}, "
            f"slope={decimals(self.slope)}, intercept={decimals(self.intercept)})"
        )


def calibration(
    actual: Labels, probabilities: Iterable[float], positive: Any = None, bins: int = 10
) -> Calibration:
    """Are the probabilities right? Of the samples that were given 0.3, are 3 in 10 positive?

    actual: each sample's true class.
    probabilities: each sample's probability of being positive.
    positive: the class that they are for. For True and False, or 1 and 0, leave it out.
    bins: the number of equally wide bins in the reliability table.

    The result has `brier`, `baseline`, `table`, `slope`, `intercept` and `shift`.

    >>> calibration([0, 0, 1, 1], [0.25, 0.5, 0.5, 0.75]).brier
    0.15625
    """
    if isinstance(bins, bool) or not isinstance(bins, Integral) or not 1 <= bins <= MAX_BINS:
        raise Refusal(f"bins must be a whole number from 1 to {MAX_BINS:,}, not {bins!r:.60}.")
    curve = probability_curve(actual, probabilities, positive)
    positives, negatives = np.diff(curve.tp)[::-1], np.diff(curve.fp)[::-1]
    return Calibration(
        curve.thresholds[:0:-1], positives, negatives, int(bins), curve.classes, curve.tolerance
    )


def probability_curve(actual: Labels, probabilities: Iterable[float], positive: Any) -> Roc:
    """The counts at every threshold, of scores that must be probabilities."""
    curve, _, _ = roc_and_steps(actual, probabilities, positive)
    lowest, highest = float(curve.thresholds[-1]), float(curve.thresholds[1])
    if not are_probabilities([lowest, highest], curve.tolerance):
        raise Refusal(
            f"Probabilities lie from 0 to 1, but these run from {lowest} to {highest}. "
            "Divide percentages by 100. For scores of another kind, use cl.roc."
        )
    return replace(curve, thresholds=np.r_[np.inf, curve.thresholds[1:].clip(0, 1)])


def _logistic_line(
    x: np.ndarray, positives: np.ndarray, negatives: np.ndarray
) -> tuple[float, float]:
    """The intercept and slope with the least log-loss, by Newton's method."""
    ones, zeros = x[positives > 0], x[negatives > 0]
    if not (len(ones) and len(zeros) and ones.min() < zeros.max() and zeros.min() < ones.max()):
        return math.nan, math.nan  # unless the classes overlap, a steeper line is always better
    centre, spread = x.mean(), x.std()
    design = np.column_stack([np.ones(len(x)), (x - centre) / spread])
    sizes = positives + negatives

    def loss(line: np.ndarray) -> float:
        t = design @ line
        return sizes @ np.logaddexp(0, t) - positives @ t

    line = np.zeros(2)
    least, gain = loss(line), math.inf
    while gain > 1e-12 * least:
        fitted = sigmoid(design @ line)
        curvature = (design.T * (sizes * fitted * (1 - fitted))) @ design
        step = np.linalg.lstsq(curvature, (positives - sizes * fitted) @ design)[0]
        while (reached := loss(line + step)) > least * (1 + 1e-12):  # it overshot
            step /= 2
        line, least, gain = line + step, reached, least - reached
    return float(line[0] - line[1] * centre / spread), float(line[1] / spread)
