"""Wilson's confidence interval for a proportion, such as a recall."""

from numbers import Real
from statistics import NormalDist
from typing import Any

import numpy as np

from course_lib.refusal import Refusal


def check_level(level: Any) -> None:
    """A confidence level must lie between 0 and 1."""
    if not (isinstance(level, Real) and 0 < float(level) < 1):
        raise Refusal(f"level must be between 0 and 1, such as 0.95, not {level!r}.")


def wilson(
    successes: Any, total: Any, level: float = 0.95, *, whole: bool = True
) -> tuple[Any, Any]:
    """The low and the high end of Wilson's interval for the proportion `successes` / `total`.

    For x of n, the ends are (x + z²/2 ± z √(x (n − x) / n + z²/4)) / (n + z²), with z = 1.96 for
    a `level` of 0.95. Both arguments are counts, or arrays of counts; `whole=False` allows parts
    of a sample. The interval has a width even at 0 of 8. It is NaN at 0 of 0.

    >>> [round(end, 3) for end in wilson(0, 8)]
    [0.0, 0.324]
    """
    check_level(level)
    hits, n = np.asarray(successes), np.asarray(total)
    valid = hits.dtype.kind in "iuf" and n.dtype.kind in "iuf" and np.all((hits >= 0) & (hits <= n))
    if not valid or (whole and (np.any(hits % 1) or np.any(n % 1))):
        raise Refusal(
            "A Wilson interval needs two counts, such as 10 found of 25 ill, "
            f"not {successes!r:.40} of {total!r:.40}."
        )
    z = NormalDist().inv_cdf((1 + level) / 2)
    n = np.where(n > 0, n, np.nan)
    centre = (hits + z**2 / 2) / (n + z**2)
    reach = z * np.sqrt(hits * (n - hits) / n + z**2 / 4) / (n + z**2)
    # Rounding must not leave a share of 0 or 1 just outside its own interval.
    low, high = np.clip(centre - reach, 0, hits / n), np.clip(centre + reach, hits / n, 1)
    return (low, high) if low.ndim else (float(low), float(high))
