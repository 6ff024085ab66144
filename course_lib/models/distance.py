"""How far apart samples are, and which are nearest."""

import numpy as np

from course_lib.models.by_hand import FLAT_SAMPLE
from course_lib.refusal import Refusal

SCIPY_NAMES = {
    "euclidean": "euclidean",
    "manhattan": "cityblock",
    "supremum": "chebyshev",
    "correlation": "correlation",
}


def distances(rows: np.ndarray, others: np.ndarray, distance: str) -> np.ndarray:
    """From each of `rows` to each of `others`, rounded so that ties on paper are ties here."""
    from scipy.spatial.distance import cdist

    exact = cdist(rows, others, SCIPY_NAMES[distance])
    if distance != "correlation":
        return to_nine_digits(exact)
    if _has_a_flat_row(rows) or _has_a_flat_row(others):
        raise Refusal(FLAT_SAMPLE)
    return exact.round(12)


def nearest(row: np.ndarray, k: int) -> np.ndarray:
    """The places of the k smallest distances, nearest first. In a tie the earlier row is nearer."""
    close = np.flatnonzero(row <= np.partition(row, k - 1)[k - 1])
    return close[np.argsort(row[close], kind="stable")[:k]]


def to_nine_digits(exact: np.ndarray) -> np.ndarray:
    """0.3 − 0.2 and 0.2 − 0.1 differ in their last few bits, so only the first 30 are kept."""
    digits, exponent = np.frexp(exact)
    return np.ldexp(np.rint(digits * 2**30), exponent - 30)


def _has_a_flat_row(values: np.ndarray) -> bool:
    suspects = values[values[:, 0] == values[:, -1]]  # LOOCV asks once a fold, so look at few
    return not np.ptp(suspects, axis=1).all()
