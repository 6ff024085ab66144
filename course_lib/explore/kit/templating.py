"""The Jinja environment. Whatever a template prints is escaped unless it is `Markup`."""

import math
from numbers import Integral
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from course_lib.metrics.rounding import decimals, rounded

# For lines and dots. views.css has the paler tints that go behind text.
COLOURS = {"tp": "#0072b2", "fn": "#d55e00", "fp": "#e69f00", "tn": "#9fb0a6", "chosen": "#7b52c7"}
# Okabe and Ito's colours, then some of Paul Tol's.
CLASS_COLOURS = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"),
    *("#332288", "#999933", "#882255", "#555555", "#44aa99", "#aa4499"),
)


def number(value: float) -> str:
    """A count with thousands separators, or a score to three decimals."""
    if isinstance(value, Integral):
        return f"{value:,}"
    return "undefined" if math.isnan(value) else decimals(value).replace("-", "−")


def percent(share: float) -> str:
    """The length of a bar."""
    return f"{min(share, 1):.1%}" if share > 0 else "0%"


def short(label: Any, most: int = 28) -> str:
    """Both ends of a long label, since names often differ only in their last letters."""
    text = str(label)
    return text if len(text) <= most else f"{text[: most // 2]}…{text[1 - most // 2 :]}"


environment = Environment(
    loader=PackageLoader("course_lib", "."),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
environment.filters.update(number=number, percent=percent, rounded=rounded, short=short)
environment.globals.update(COLOURS=COLOURS, zip=zip)


def render(template: str, /, **values: Any) -> Markup:
    return Markup(environment.get_template(template).render(values))


def macros(template: str) -> Any:
    """A template's macros, as functions that return `Markup`."""
    return environment.get_template(template).module
