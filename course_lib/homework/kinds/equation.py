"""One line of a working: a quantity, its formula, the numbers put in, and the result."""

import math
from numbers import Integral
from typing import Any

from course_lib.metrics.rounding import decimals, rounded


class Equation:
    """Expressions that are equal, written as on a calculator and typeset when they are shown.

    A `/` with a space on each side becomes a fraction, and `√(...)` a root. Put brackets round a
    top or a bottom that holds a space. A side that is a number is written to at most three
    decimals, after `≈` if it had to be rounded. NaN is written "undefined".

    >>> Equation("precision", "TP / (TP + FP)", "2 / (2 + 1)", 2 / 3)
    precision = TP / (TP + FP) = 2 / (2 + 1) ≈ 0.667
    """

    def __init__(self, *sides: Any) -> None:
        self.sides = sides

    @property
    def written(self) -> list[tuple[str, str]]:
        """Each side as text, with the sign that stands before it."""
        return [
            ("" if place == 0 else "≈" if _is_rounded(side) else "=", figure(side))
            for place, side in enumerate(self.sides)
        ]

    def __repr__(self) -> str:
        return " ".join(f"{sign} {side}" for sign, side in self.written).strip()


def figure(value: Any) -> str:
    """A number as a working writes it. Text stays as it is.

    >>> figure(12500), figure(0.5), figure(13 / 16), figure(0.7999), figure(-2.0)
    ('12,500', '0.5', '0.813', '0.800', '−2')
    """
    if isinstance(value, str):
        return value
    if math.isnan(value):
        return "undefined"
    if isinstance(value, Integral) or value % 1 == 0:
        return f"{int(value):,}".replace("-", "−")
    text = decimals(value).replace("-", "−")
    return text if _is_rounded(value) else text.rstrip("0").rstrip(".")


def _is_rounded(value: Any) -> bool:
    return not isinstance(value, str) and abs(rounded(value) - value) > 1e-9
