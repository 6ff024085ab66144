"""A panel as JSON, so that the Python of a browser can build the same panel.

That Python has only the standard library and Jinja. So a public panel reads its labels or arrays,
and passes lists, numbers and text to a function that is marked `@rebuildable`.
"""

import json
from collections.abc import Callable
from functools import wraps
from importlib import import_module
from typing import Any

from course_lib.explore.kit.panel import Panel

_BUILDERS: dict[str, Callable[..., Panel]] = {}


def rebuildable(build: Callable[..., Panel]) -> Callable[..., Panel]:
    """Give the panels that `build` makes a `recipe`. It must be called with keywords."""
    subject = build.__module__.split(".")[-2]
    name = f"{subject}.{build.__name__.strip('_')}"

    @wraps(build)
    def with_recipe(**data: Any) -> Panel:
        panel = build(**data)
        panel.recipe = _as_json({"panel": name, "data": data})
        return panel

    _BUILDERS[name] = with_recipe
    return with_recipe


def rebuild(recipe: str) -> Panel:
    """The panel that gave this `recipe`, as it opened."""
    given = json.loads(recipe)
    import_module(f"course_lib.explore.{given['panel'].partition('.')[0]}.panels")
    return _BUILDERS[given["panel"]](**given["data"])


def _as_json(recipe: dict[str, Any]) -> str | None:
    """None if JSON would change the data, as it would a label that is a date or a tuple."""
    try:
        text = json.dumps(recipe, separators=(",", ":"), allow_nan=False)
    except (TypeError, ValueError):
        return None
    return text if json.loads(text) == recipe else None
