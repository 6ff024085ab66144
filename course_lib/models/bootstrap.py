"""Confidence intervals: which true values of a score are plausible, given these samples?

Each score has one method, wherever the course gives it an interval:

    a proportion of independent samples   Wilson's interval (metrics/intervals.py)
    any other score, or grouped samples   the adjusted bootstrap (resampling.py)
"""

import math
from dataclasses import dataclass, field
from statistics import NormalDist
from typing import Any

import numpy as np

from course_lib.metrics.columns import column, encode, line_up_all
from course_lib.metrics.formulas import FourCounts
from course_lib.metrics.intervals import check_level, wilson
from course_lib.metrics.labels import Labels
from course_lib.metrics.roc import Scores, is_table
from course_lib.metrics.rounding import decimals
from course_lib.metrics.scoring import Metric, metric_name, score_range
from course_lib.models.resampling import Resampler
from course_lib.models.tally import tally, two_by_two
from course_lib.refusal import Refusal


@dataclass(frozen=True, eq=False)
class Interval:
    """A score with its confidence interval. Make one with `bootstrap`.

    `estimate` is the score itself, and the interval runs from `low` to `high`. `method` names how
    it was made. `values` has each resample's score, which is NaN where it is undefined.

    >>> result = bootstrap([1] * 10, [1] * 10)
    >>> result.method, round(result.low, 3), result.high
    ('Wilson', 0.722, 1.0)
    """

    metric: str
    estimate: float
    low: float
    high: float
    level: float
    values: np.ndarray = field(repr=False)
    method: str
    groups: int | None = None  # how many, where whole groups were resampled
    fraction: tuple[float, float] | None = None  # the proportion's two counts, for Wilson's method

    def __repr__(self) -> str:
        return (
            f"Interval({self.metric} {decimals(self.estimate)}, {100 * self.level:g}% from "
            f"{decimals(self.low)} to {decimals(self.high)}, {self.method})"
        )


def bootstrap(
    actual: Labels,
    predicted: Labels | Scores,
    metric: Metric = "accuracy",
    positive: Any = None,
    *,
    groups: Labels | None = None,
    resamples: int = 1000,
    seed: int = 0,
    level: float = 0.95,
) -> Interval:
    """A confidence interval for a score: which true values are plausible, given these samples?

    The bootstrap draws the samples again with replacement, scores each such resample, and keeps
    the middle 95% of the scores. With few errors that is too narrow, so we adjust it with one
    made-up sample. For a proportion of independent samples (accuracy, precision, recall,
    specificity or NPV) the ends come from Wilson's formula. The result names its `method`.

    actual: each sample's true class.
    predicted: each sample's predicted class. For "auc" and "average precision" give the scores,
        and for "macro auc" a table with a column of probabilities for each class.
    metric: a name such as "recall" or "macro f1", or a function of (actual, predicted).
    positive: the positive class, for a metric of two classes.
    groups: each sample's patient, if a patient gave several. Whole patients are then resampled.
    resamples: how many resamples to draw.
    seed: the same seed draws the same resamples.
    level: the confidence level.

    >>> bootstrap([1] * 20 + [0] * 30, [1] * 15 + [0] * 35, "recall")
    Interval(recall 0.750, 95% from 0.531 to 0.888, Wilson)
    """
    truth, [answers], codes = paired_columns(actual, groups, predicted=predicted)
    resampler = Resampler([tally(truth, answers, metric, positive)], codes)
    return score_interval(resampler, metric, resamples, seed, level)


def table_interval(table: FourCounts, metric: str) -> Interval:
    """What `bootstrap` gives for a score of the samples that a 2×2 `table` counts.

    >>> table_interval(FourCounts(tp=15, fn=5, fp=0, tn=30), "recall")
    Interval(recall 0.750, 95% from 0.531 to 0.888, Wilson)
    """
    counted = two_by_two(np.arange(4), metric_name(metric))
    return score_interval(Resampler([counted], copies=np.array(table.counts)), metric)


def score_interval(
    resampler: Resampler,
    metric: Metric,
    resamples: int = 1000,
    seed: int = 0,
    level: float = 0.95,
    *,
    size: int | None = None,
) -> Interval:
    """One score's interval. `size` asks for that of another number of samples with the same mix."""
    check_level(level)
    name, [estimate], [counts] = metric_name(metric), resampler.scores, resampler.counts
    proportion = resampler.tallies[0].proportion
    if proportion and resampler.groups is None:
        values = resampler.values(resamples, seed, adjusted=False, size=size)
        scale = size / counts.sum() if size else 1
        top, bottom = (float(counts[cells].sum() * scale) for cells in proportion)
        low, high = wilson(top, bottom, level, whole=False)
        return Interval(name, estimate, low, high, level, values, "Wilson", fraction=(top, bottom))
    values, groups = resampler.values(resamples, seed, size=size), resampler.group_count
    low, high = middle(estimate, values, level, resampler.degrees_of_freedom, score_range(metric))
    method = "adjusted bootstrap of groups" if groups else "adjusted bootstrap"
    return Interval(name, estimate, low, high, level, values, method, groups)


def middle(
    estimate: float,
    values: np.ndarray,
    level: float,
    freedom: float | None,
    ends: tuple[float, float],
) -> tuple[float, float]:
    """The range of the middle `level` of the resamples' scores, kept within the possible `ends`."""
    defined = values[~np.isnan(values)]
    if math.isnan(estimate) or not len(defined):
        return math.nan, math.nan
    low, high = np.quantile(defined, [(1 - level) / 2, (1 + level) / 2])
    stretch = 1.0
    if freedom:  # a few groups show less spread than all patients have, as in Student's t-test
        from scipy.special import stdtrit

        t, z = stdtrit(freedom, (1 + level) / 2), NormalDist().inv_cdf((1 + level) / 2)
        stretch = t / z * math.sqrt(1 + 1 / freedom)
    low -= (stretch - 1) * (estimate - low)
    high += (stretch - 1) * (high - estimate)
    return float(max(ends[0], min(low, estimate))), float(min(ends[1], max(high, estimate)))


def paired_columns(
    actual: Labels, groups: Labels | None, **predictions: Any
) -> tuple[Any, list[Any], np.ndarray | None]:
    """The truth, the predictions and the groups' codes, with their samples in the same order."""
    given = {
        role: each if is_table(each) else column(each, role) for role, each in predictions.items()
    }
    owners = None if groups is None else column(groups, "groups")
    truth, *answers, owners = line_up_all(actual=column(actual, "actual"), **given, groups=owners)
    if owners is None:
        return truth, answers, None
    coded = encode(owners, "groups")
    if len(coded.labels) < 2:
        raise Refusal(
            f"groups names only {coded.labels[0]!r}, and one group cannot show how groups differ. "
            "Give at least two or, if the samples are independent, leave groups out."
        )
    return truth, answers, coded.codes if len(coded.labels) < len(truth) else None
