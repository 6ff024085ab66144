"""Scores that differ only in their last binary digits are equal.

A computer's arithmetic is not exact. 0.1 + 0.2 is not 0.3, and on some processors a model gives
two identical samples probabilities that differ in the 16th digit. That must decide nothing.
"""

from typing import Any

import numpy as np

TOLERANCE = 1e-13  # as a proportion of the number: some hundreds of last digits of a float64


def tolerance_of(*numbers: Any) -> float:
    """How far apart equal numbers of these types can lie, as a proportion of their size."""
    types = (np.asarray(each).dtype for each in numbers)
    return max([TOLERANCE, *(2 * float(np.finfo(t).eps) for t in types if t.kind == "f")])


def lowest_equal(threshold: Any, tolerance: float) -> Any:
    """The lowest number that counts as equal to the `threshold`."""
    threshold = np.asarray(threshold, dtype=float)
    return threshold * (1 - np.sign(threshold) * tolerance)


def at_least(scores: Any, threshold: float) -> np.ndarray:
    """Which `scores` are at or above the `threshold`.

    >>> at_least([0.3, 0.2], 0.1 + 0.2).tolist()
    [True, False]
    """
    lowest = lowest_equal(threshold, tolerance_of(scores, threshold))
    return np.asarray(scores, dtype=float) >= lowest


def are_probabilities(scores: Any, tolerance: float = TOLERANCE) -> bool:
    """Whether all the `scores` lie from 0 to 1.

    >>> are_probabilities([0, 1.0000000000000002])
    True
    """
    values, margin = np.asarray(scores, dtype=float), max(tolerance, tolerance_of(scores))
    return bool(values.min() >= -margin and values.max() <= 1 + margin)


def are_rounded_from(shown: Any, exact: Any) -> bool:
    """Whether a table still holds the `exact` numbers, to two decimals or more."""
    values = np.asarray(shown)
    return values.dtype.kind in "if" and np.allclose(values, exact, 0, 0.00501, equal_nan=True)


def distinct_falling(scores: np.ndarray, tolerance: float) -> tuple[np.ndarray, np.ndarray]:
    """The different scores, from the highest, and the place of each sample's among them."""
    negated, places = np.unique(-scores, return_inverse=True)
    values, sizes = -negated, np.abs(negated)
    if values[0] > 0 > values[-1]:  # a sum whose terms cancel keeps the error of its terms
        sizes = np.maximum(sizes, np.median(sizes))
    starts = np.r_[True, np.diff(negated) > tolerance * sizes[1:]]
    # A long chain of close scores is a fine ranking, and not one score with rounding errors.
    first = np.flatnonzero(starts)
    last = np.r_[first[1:], len(values)] - 1
    is_chain = values[first] - values[last] > 2 * tolerance * sizes[first]
    starts |= is_chain[starts.cumsum() - 1]
    return values[starts], (starts.cumsum() - 1)[places]
