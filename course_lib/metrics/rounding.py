"""The one rule by which a score is rounded for show."""

import math


def rounded(value: float, places: int = 3) -> float:
    """Round to `places` decimals as by hand: a half goes away from zero.

    >>> rounded(13 / 16), round(13 / 16, 3)
    (0.813, 0.812)
    """
    nudge = math.copysign(1e-11, value)  # also lifts a half that binary fractions left just short
    return round(float(value) + nudge, places)


def decimals(value: float, places: int = 3) -> str:
    """The rounded value as text, with all its `places`.

    >>> decimals(0.5)
    '0.500'
    """
    return f"{rounded(value, places):z.{places}f}"
