"""How far would a score move on another test set of the same size?"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from course_lib.metrics.labels import Labels, encode_pair
from course_lib.metrics.scoring import Metric, metric_name, scorer
from course_lib.models.features import whole_number


@dataclass(frozen=True, eq=False)
class Interval:
    """A score, and the middle `level` of its values over the resamples in which it is defined."""

    metric: str
    estimate: float
    low: float
    high: float
    level: float
    values: np.ndarray = field(repr=False)  # one a resample; NaN where undefined


def resample_counts(
    metric: str,
    counts: np.ndarray,
    score: Callable[[np.ndarray], float],
    resamples: int = 1000,
    seed: int = 0,
    level: float = 0.95,
) -> Interval:
    """Bootstrap a table of counts. Redrawing n samples only ever changes the cells' counts."""
    if not 0 < level < 1:
        raise ValueError(f"level must lie between 0 and 1, such as 0.95, not {level!r}.")
    random = np.random.RandomState(whole_number(seed, "seed", least=0))
    n, filled = counts.sum(), counts > 0
    shares, drawn = counts[filled] / n, np.zeros_like(counts)
    values = np.empty(whole_number(resamples, "resamples"))
    for number in range(resamples):
        drawn[filled] = random.multinomial(n, shares)
        values[number] = score(drawn)
    defined = values[~np.isnan(values)]
    tails = [(1 - level) / 2, (1 + level) / 2]
    low, high = np.quantile(defined, tails) if len(defined) else (math.nan, math.nan)
    return Interval(metric, float(score(counts)), float(low), float(high), level, values)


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
    """Redraw the samples with replacement, many times, and score each draw."""
    truth, guess = encode_pair(actual, predicted)
    score, width = scorer(metric, positive), len(guess.labels)
    cells, counts = np.unique(truth.codes * width + guess.codes, return_counts=True)
    rows, columns = truth.decode(cells // width), guess.decode(cells % width)
    score(rows.repeat(counts), columns.repeat(counts))  # refuse bad labels on the whole data
    return resample_counts(
        metric_name(metric),
        counts,
        lambda drawn: score(rows.repeat(drawn), columns.repeat(drawn)),
        resamples,
        seed,
        level,
    )
