"""How far would a score move on another test set of the same size?"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any

import numpy as np

from course_lib.metrics.labels import Labels
from course_lib.metrics.rounding import decimals
from course_lib.metrics.scoring import Metric, metric_name
from course_lib.models.settings import whole_number
from course_lib.models.tally import Score, tally
from course_lib.progress import progress
from course_lib.refusal import Refusal

MAX_COST = 100_000_000  # resamples × the cost of one: some seconds


@dataclass(frozen=True, eq=False)
class Interval:
    """A score, and the middle `level` of its values over the resamples in which it is defined."""

    metric: str
    estimate: float
    low: float
    high: float
    level: float
    values: np.ndarray = field(repr=False)  # one a resample; NaN where undefined

    def __repr__(self) -> str:
        return (
            f"Interval({self.metric} {decimals(self.estimate)}, "
            f"{100 * self.level:g}% from {decimals(self.low)} to {decimals(self.high)})"
        )


def resample_counts(
    metric: str,
    counts: np.ndarray,
    score: Score,
    resamples: int = 1000,
    seed: int = 0,
    level: float = 0.95,
    *,
    size: int | None = None,
) -> Interval:
    """Bootstrap a table of counts. Redrawing samples only ever changes the cells' counts.

    `size` asks what a test set of another size would give, if its mix of outcomes were the same.
    """
    if not (isinstance(level, Real) and 0 < level < 1):
        raise Refusal(f"level must lie between 0 and 1, such as 0.95, not {level!r}.")
    estimate = score(counts)
    draws = progress(redraws(counts, resamples, seed, size), "Resampling", resamples)
    values = [score(drawn) for drawn in draws]
    return interval_from(metric, estimate, values, level)


def redraws(
    counts: np.ndarray, resamples: int = 1000, seed: int = 0, size: int | None = None
) -> Iterator[np.ndarray]:
    """The table of each resample in turn. One array is used for them all."""
    random = np.random.RandomState(whole_number(seed, "seed", least=0))
    n, filled = counts.sum(), counts.nonzero()
    shares, drawn = counts[filled] / n, np.zeros_like(counts)
    batch = 1 + 10_000 // len(shares)  # many at a time is quicker, and gives the same draws
    for done in range(0, whole_number(resamples, "resamples"), batch):
        for cells in random.multinomial(size or n, shares, min(batch, resamples - done)):
            drawn[filled] = cells
            yield drawn


def interval_from(
    metric: str, estimate: float, scores: list[float] | np.ndarray, level: float = 0.95
) -> Interval:
    values = np.array(scores, dtype=float)
    defined = values[~np.isnan(values)]
    tails = [(1 - level) / 2, (1 + level) / 2]
    low, high = np.quantile(defined, tails) if len(defined) else (math.nan, math.nan)
    return Interval(metric, float(estimate), float(low), float(high), level, values)


def bootstrap(
    actual: Labels,
    predicted: Labels,
    metric: Metric = "accuracy",
    positive: Any = None,
    *,
    resamples: int = 1000,
    seed: int = 0,
    level: float = 0.95,
) -> Interval:
    """Redraw the samples with replacement, many times, and score each draw.

    `metric` is a name, such as "recall" or "macro f1", or a function of (actual, predicted).
    For "auc" and "average precision", and for a function that wants them, `predicted` is scores.
    """
    counted = tally(actual, predicted, metric, positive)
    counts = counted.counts()
    most = MAX_COST // (counted.cost + np.count_nonzero(counts))
    if whole_number(resamples, "resamples") > most:
        raise Refusal(
            f"{resamples:,} resamples of this metric would take too long on these data. "
            f"Ask for resamples={most} or fewer, or use a metric such as 'accuracy'."
        )
    estimate, score = float(counted.score(counts)), counted.score_redrawn or counted.score
    interval = resample_counts(metric_name(metric), counts, score, resamples, seed, level)
    return replace(interval, estimate=estimate)
