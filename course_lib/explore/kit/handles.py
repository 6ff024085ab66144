"""Attributes that make a part of a view a control. `values` are by the name of the control."""

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from typing import Any

from markupsafe import Markup

Values = Mapping[str, Any]


def page_value(value: Any) -> float | str:
    """The page finds a number's nearest step, and anything else by its text."""
    if isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value):
        return int(float(value)) if float(value).is_integer() else float(value)
    return str(value)


def click(values: Values) -> Markup:
    """A click gives these values."""
    return _attribute("data-set", _for_page(values))


def drag(scales: Mapping[str, Iterable[float]]) -> Markup:
    """With the hand at (x, y) in the diagram, a control's (a, b, c) gives it a·x + b·y + c."""
    rounded = {name: [float(f"{each:.7g}") for each in scale] for name, scale in scales.items()}
    return _attribute("data-drag", {"scales": rounded})


def drag_along(stops: Iterable[tuple[Sequence[float], Values]]) -> Markup:
    """The point of the diagram that is nearest to the hand gives its values."""
    return _attribute("data-drag", {"stops": [[*at, _for_page(values)] for at, values in stops]})


def drag_to(zones: Mapping[str, Values], carried: str) -> Markup:
    """The element under the hand gives the values of its `data-zone`. Include the zone of origin.

    `carried` is the text that follows the hand.
    """
    given = {zone: _for_page(values) for zone, values in zones.items()}
    return _attribute("data-drag", {"zones": given, "carried": carried})


def _for_page(values: Values) -> dict[str, float | str]:
    return {name: page_value(value) for name, value in values.items()}


def _attribute(name: str, content: Any) -> Markup:
    return Markup(' {}="{}"').format(name, json.dumps(content, separators=(",", ":")))
