"""The Jinja environment. Whatever a template prints is escaped unless it is `Markup`."""

import math
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup


def number(value: float) -> str:
    """A count with thousands separators, or a score to three decimals."""
    if isinstance(value, int):
        return f"{value:,}"
    return "undefined" if math.isnan(value) else f"{value:z.3f}".replace("-", "−")


environment = Environment(
    loader=PackageLoader("course_lib.views"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
environment.filters["number"] = number


def render(template: str, /, **values: Any) -> Markup:
    return Markup(environment.get_template(template).render(values))
