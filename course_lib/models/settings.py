"""Checks of single settings, such as K or the name of a distance."""

from numbers import Integral, Real
from typing import Any

from course_lib.metrics.labels import listing
from course_lib.refusal import Refusal


def whole_number(value: Any, name: str, least: int = 1) -> int:
    """The setting called `name` as an int, which must be `least` or more."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise Refusal(f"{name} must be a whole number, {least} or more, not {value!r}.")
    return int(value)


def share(value: Any, name: str) -> float:
    """The setting called `name` as a float, which must be from 0 to 1."""
    if not (isinstance(value, Real) and 0 <= float(value) <= 1):
        raise Refusal(f"{name} must be a number from 0 to 1, not {value!r}.")
    return float(value)


def one_of(value: Any, choices: tuple[Any, ...], name: str) -> None:
    """The setting called `name` must be among the `choices`."""
    if value not in choices:
        raise Refusal(f"There is no {name} {value!r}. Choose from {listing(choices)}.")
