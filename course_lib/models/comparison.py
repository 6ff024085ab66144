"""Two models on the same samples: is one really more accurate?"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from course_lib.metrics.columns import column, encode_classes, line_up
from course_lib.metrics.labels import Labels
from course_lib.models.bootstrap import Interval, resample_counts
from course_lib.refusal import Refusal


@dataclass(frozen=True)
class Comparison:
    """How many samples both models, only the first, only the second and neither got right."""

    both: int
    only_first: int
    only_second: int
    neither: int
    names: tuple[str, str] = ("A", "B")

    @property
    def total(self) -> int:
        return self.both + self.only_first + self.only_second + self.neither

    @property
    def accuracies(self) -> tuple[float, float]:
        first, second = self.both + self.only_first, self.both + self.only_second
        return first / self.total, second / self.total

    @property
    def difference(self) -> float:
        """The first model's accuracy minus the second's."""
        return (self.only_first - self.only_second) / self.total

    @cached_property
    def interval(self) -> Interval:
        """The 95% bootstrap interval of the difference. A sample is redrawn with both answers."""
        total = self.total
        counts = np.array([self.only_first, self.only_second, self.both + self.neither])
        return resample_counts("difference", counts, lambda drawn: (drawn[0] - drawn[1]) / total)

    @property
    def p_value(self) -> float:
        """McNemar's exact test: how often a fair coin splits the disagreements this unevenly."""
        from scipy.special import bdtr

        tosses = self.only_first + self.only_second
        return min(1.0, 2 * float(bdtr(min(self.only_first, self.only_second), tosses, 0.5)))


def compare(
    actual: Labels, first: Labels, second: Labels, names: Sequence[str] = ("A", "B")
) -> Comparison:
    """Compare the accuracy of two models' predictions for the same samples."""
    if not isinstance(names, list | tuple) or len(names) != 2 or str(names[0]) == str(names[1]):
        raise Refusal(f"names must be two different names, such as ['A', 'B'], not {names!r}.")
    truth, one = column(actual, "actual"), column(first, "first")
    one = line_up(truth, one, ("actual", "first"))
    # Where only the predictions have sample names, they must still be paired with each other.
    role, anchor = ("actual", truth) if hasattr(truth, "index") else ("first", one)
    other = line_up(anchor, column(second, "second"), (role, "second"))
    both, only_first, only_second, neither = np.bincount(
        2 * _wrong(truth, one, "first") + _wrong(truth, other, "second"), minlength=4
    ).tolist()
    return Comparison(both, only_first, only_second, neither, (str(names[0]), str(names[1])))


def _wrong(actual: Labels, predicted: Labels, role: str) -> np.ndarray:
    try:
        truth, guess = encode_classes(actual, predicted)
    except Refusal as problem:
        raise Refusal(f"With the {role} model's predictions: {problem}") from None
    return truth.codes != guess.codes
