"""One line of a working: a quantity, its formula, the numbers put in, and the result."""

import math
import re
from numbers import Integral
from typing import Any

from course_lib.metrics.rounding import decimals, rounded


class Equation:
    """Expressions that are equal, written as on a calculator and typeset when they are shown.

    A `/` with a space on each side becomes a fraction, and `√(...)` a root. Put brackets round a
    top or a bottom that holds a space. A side that is a number is written to at most three
    decimals, after `≈` if it had to be rounded. NaN is written "undefined". Text that holds
    rounded numbers may begin with "≈ ".

    >>> Equation("precision", "TP / (TP + FP)", "2 / (2 + 1)", 2 / 3)
    precision = TP / (TP + FP) = 2 / (2 + 1) ≈ 0.667
    """

    def __init__(self, *sides: Any) -> None:
        self.sides = sides

    @property
    def written(self) -> list[tuple[str, str]]:
        """Each side as text, with the sign that stands before it."""
        return [
            (_sign_before(side) if place else "", figure(side).removeprefix("≈ "))
            for place, side in enumerate(self.sides)
        ]

    def __repr__(self) -> str:
        return " ".join(f"{sign} {side}" for sign, side in self.written).strip()


def figure(value: Any, places: int = 3) -> str:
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
    text = decimals(value, places).replace("-", "−")
    return text if _is_rounded(value, places) else text.rstrip("0").rstrip(".")


def filled(formula: str, *values: Any) -> str:
    """A side of an Equation, with a number in place of each `{}`.

    A number keeps four decimals, so that a reader who repeats the step gets the same result.

    >>> filled("{} × {}", 1200, -0.5), filled("1 − {}", 1 / 3)
    ('1,200 × (−0.5)', '≈ 1 − 0.3333')
    """
    written = [figure(value, 4) for value in values]
    text = formula.format(*(f"({each})" if each.startswith("−") else each for each in written))
    text = re.sub(r"\((\(−[\d.,]+\))\)", r"\1", text)  # exp(−2) needs only one pair of brackets
    return "≈ " * any(_is_rounded(value, 4) for value in values) + text


def _sign_before(side: Any) -> str:
    is_near = side.startswith("≈ ") if isinstance(side, str) else _is_rounded(side, 3)
    return "≈" if is_near else "="


def _is_rounded(value: Any, places: int) -> bool:
    return not isinstance(value, str) and abs(rounded(value, places) - value) > 1e-9
