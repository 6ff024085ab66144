"""Two models on the same samples: is one really better?"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from course_lib.metrics.columns import encode
from course_lib.metrics.intervals import check_level
from course_lib.metrics.labels import Labels
from course_lib.metrics.roc import Scores
from course_lib.metrics.rounding import decimals
from course_lib.metrics.scoring import Metric, metric_kind, metric_name, score_range
from course_lib.models.bootstrap import Interval, middle, paired_columns
from course_lib.models.resampling import Resampler, spread
from course_lib.models.tally import Tally, tally
from course_lib.refusal import Refusal

# Below these counts, the plain paired bootstrap is too narrow, and the adjusted one is used.
FEW_DISAGREEMENTS = 5  # in favour of either model
FEW_IN_A_CLASS = 20  # for a metric of scores


@dataclass(frozen=True)
class Comparison:
    """How many samples both models, only the first, only the second and neither got right.

    `compare` gives this for accuracy. For recall it counts only the positive samples, and for
    specificity only the negative ones.

    >>> Comparison(both=80, only_first=13, only_second=3, neither=4).difference
    0.1
    """

    both: int
    only_first: int
    only_second: int
    neither: int
    names: tuple[str, str] = ("A", "B")
    metric: str = "accuracy"
    resampling: tuple[int, int, float] = field(default=(1000, 0, 0.95), repr=False)

    test = "McNemar's exact test"

    @property
    def total(self) -> int:
        """The number of samples that are compared.

        >>> Comparison(80, 13, 3, 4).total
        100
        """
        return self.both + self.only_first + self.only_second + self.neither

    @property
    def scores(self) -> tuple[float, float]:
        """Each model's score: the proportion of these samples that it got right.

        >>> Comparison(80, 13, 3, 4).scores
        (0.93, 0.83)
        """
        first, second = self.both + self.only_first, self.both + self.only_second
        return first / self.total, second / self.total

    @property
    def accuracies(self) -> tuple[float, float]:
        """Each model's accuracy, where that is the metric.

        >>> Comparison(80, 13, 3, 4).accuracies
        (0.93, 0.83)
        """
        if self.metric != "accuracy":
            raise Refusal(f"This compares the {self.metric}. The two values are in .scores.")
        return self.scores

    @property
    def difference(self) -> float:
        """The first model's score minus the second's: (only first − only second) / all.

        >>> Comparison(80, 13, 3, 4).difference
        0.1
        """
        return (self.only_first - self.only_second) / self.total

    @cached_property
    def interval(self) -> Interval:
        """The bootstrap interval of the difference. A sample is drawn with both of its answers.

        >>> Comparison(80, 13, 3, 4).interval.low > 0
        True
        """
        counted = Tally(np.arange(3), 3, _lead, 10, {None: [0, 1]}, takes_many=True)
        copies = np.array([self.only_first, self.only_second, self.both + self.neither])
        few = min(self.only_first, self.only_second) < FEW_DISAGREEMENTS
        resampler = Resampler([counted], copies=copies)
        return _paired_interval(resampler, self.difference, 1, few, *self.resampling)

    @property
    def p_value(self) -> float:
        """McNemar's exact test: how often would a fair coin split the disagreements so unevenly?

        p = 2 × P(at most m heads in n tosses), for n disagreements of which one model wins only m

        >>> round(Comparison(80, 13, 3, 4).p_value, 3)
        0.021
        """
        from scipy.special import bdtr

        tosses = self.only_first + self.only_second
        return min(1.0, 2 * float(bdtr(min(self.only_first, self.only_second), tosses, 0.5)))


@dataclass(frozen=True, eq=False, repr=False)
class ScoreComparison:
    """Two models' `scores` by any `metric`, and the `interval` of their difference.

    >>> actual, first, second = [0, 0, 1, 1], [0.1, 0.2, 0.7, 0.8], [0.1, 0.4, 0.35, 0.8]
    >>> compare(actual, first, second, metric="auc").scores
    (1.0, 0.75)
    """

    metric: str
    scores: tuple[float, float]
    interval: Interval
    names: tuple[str, str]
    degrees_of_freedom: float | None  # with groups: about one less than their number

    test = "paired bootstrap test"

    @property
    def difference(self) -> float:
        """The first model's score minus the second's.

        >>> compare([1, 1, 0], [1, 1, 0], [1, 0, 1], metric="f1").difference
        0.5
        """
        return self.scores[0] - self.scores[1]

    @property
    def standard_error(self) -> float:
        """How much the difference varies by chance: its standard deviation over the resamples.

        With g equally large groups, it is multiplied by √(g / (g − 1)).

        >>> compare([1, 1, 0], [1, 1, 0], [1, 0, 1], metric="f1").standard_error > 0.2
        True
        """
        freedom = self.degrees_of_freedom or math.inf
        return spread(self.interval.values) * math.sqrt(1 + 1 / freedom)

    @property
    def p_value(self) -> float:
        """If the models were equally good, how often would chance give so large a difference?

        p = 2 × P(Z > |difference| / standard error)

        Z is normal or, with groups, follows Student's t distribution. With few errors the resamples
        are not normal. So for an adjusted interval, p is at least twice the proportion of
        resamples that do not favour the winner.

        >>> compare([1, 1, 0], [1, 1, 0], [1, 0, 1], metric="f1").p_value > 0.05
        True
        """
        from scipy.special import ndtr, stdtr

        z = abs(self.difference) / max(self.standard_error, 1e-12)
        freedom = self.degrees_of_freedom
        tail = stdtr(freedom, -z) if freedom else ndtr(-z)
        if "adjusted" in self.interval.method:
            values = self.interval.values[~np.isnan(self.interval.values)]
            tail = max(tail, min(np.mean(values <= 0), np.mean(values >= 0), 0.5))
        return 2 * float(tail)

    def __repr__(self) -> str:
        (first, second), interval = map(decimals, self.scores), self.interval
        p = "p < 0.001" if self.p_value < 0.001 else f"p = {decimals(self.p_value)}"
        return (
            f"ScoreComparison({self.metric}: {self.names[0]} {first}, {self.names[1]} {second}, "
            f"difference {decimals(self.difference)}, {100 * interval.level:g}% from "
            f"{decimals(interval.low)} to {decimals(interval.high)}, {p}, {interval.method})"
        )


def compare(
    actual: Labels,
    first: Labels | Scores,
    second: Labels | Scores,
    names: Sequence[str] = ("A", "B"),
    *,
    metric: Metric = "accuracy",
    positive: Any = None,
    groups: Labels | None = None,
    resamples: int = 1000,
    seed: int = 0,
    level: float = 0.95,
) -> Comparison | ScoreComparison:
    """Is one model really better than another on the same samples, or could it be chance?

    The comparison is paired: each sample is resampled together with both models' answers.

    actual: each sample's true class.
    first, second: each model's predicted classes. For "auc" and "average precision" give their
        scores, and for "macro auc" their tables of probabilities.
    names: the models' names, for display.
    metric: a name such as "recall" or "auc", or a function of (actual, predicted).
    positive: the positive class, for a metric of two classes.
    groups: each sample's patient, if a patient gave several. Whole patients are then resampled.
    resamples, seed, level: as in `bootstrap`.

    The result has the two `scores`, their `difference` (the first minus the second), its
    `interval`, the `p_value`, and the name of the `test`. That is McNemar's exact test for the
    accuracy, recall or specificity of independent samples, and a paired bootstrap test otherwise.

    >>> result = compare([1] * 12, [1] * 9 + [0] * 3, [0] * 9 + [1] * 3, metric="recall")
    >>> result.difference, round(result.p_value, 3)
    (0.5, 0.146)
    """
    if not isinstance(names, list | tuple) or len(names) != 2 or str(names[0]) == str(names[1]):
        raise Refusal(f"names must be two different names, such as ['A', 'B'], not {names!r}.")
    check_level(level)
    titles, name, kind = (str(names[0]), str(names[1])), metric_name(metric), metric_kind(metric)
    truth, answers, codes = paired_columns(actual, groups, first=first, second=second)
    one, other = (
        _tally_of(role, truth, each, metric, positive)
        for role, each in zip(("first", "second"), answers, strict=True)
    )
    resampler, settings = Resampler([one, other], codes), (resamples, seed, level)
    first_score, second_score = resampler.scores
    if math.isnan(first_score - second_score):
        raise Refusal(
            f"{name} is undefined (0/0) for at least one of the models, so they cannot be compared "
            "by it. Check positive=, or choose another metric."
        )
    # Where both scores are proportions of the same samples, only the disagreements matter.
    if one.proportion and codes is None and name not in ("precision", "npv"):
        top, bottom = one.proportion
        wrong = [~np.isin(each.cells, top)[np.isin(each.cells, bottom)] for each in (one, other)]
        counts = np.bincount(2 * wrong[0] + wrong[1], minlength=4).tolist()
        return Comparison(*counts, titles, name, settings)  # type: ignore[call-arg]
    lowest, highest = score_range(metric)
    given = resampler, first_score - second_score, highest - lowest
    is_ranking = kind in ("scores", "class scores")
    few = not is_ranking or encode(truth, "actual").sizes.min() < FEW_IN_A_CLASS
    interval = _paired_interval(*given, few, *settings)
    if not few and spread(interval.values) < 1e-12:  # as when both models rank perfectly
        interval = _paired_interval(*given, True, *settings)
    return ScoreComparison(
        name, (first_score, second_score), interval, titles, resampler.degrees_of_freedom
    )


def _paired_interval(
    resampler: Resampler,
    difference: float,
    largest: float,
    adjusted: bool,
    resamples: int,
    seed: int,
    level: float,
) -> Interval:
    values, groups = resampler.values(resamples, seed, adjusted=adjusted), resampler.group_count
    low, high = middle(difference, values, level, resampler.degrees_of_freedom, (-largest, largest))
    method = f"{'adjusted ' if adjusted else ''}paired bootstrap{' of groups' if groups else ''}"
    return Interval("difference", difference, low, high, level, values, method, groups)


def _lead(counts: np.ndarray) -> Any:
    only_first, only_second, agreed = counts
    return (only_first - only_second) / (only_first + only_second + agreed)


def _tally_of(role: str, actual: Any, predicted: Any, metric: Metric, positive: Any) -> Tally:
    try:
        return tally(actual, predicted, metric, positive)
    except Refusal as problem:
        raise Refusal(f"With the {role} model's predictions: {problem}") from None
