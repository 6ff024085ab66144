"""Answers the page's requests. No answer depends on an earlier one, so a worker can be replaced.

Each function imports what it needs, since the browser compiles every module that it imports.
"""

import json
from collections.abc import Callable
from functools import cache
from typing import Any


def answer(request: str) -> str:
    """The reply, as JSON, to the JSON of a function's name and its arguments."""
    kind, arguments = json.loads(request)
    return json.dumps(_ANSWERERS[kind](**arguments), allow_nan=False)


def _frame(recipe: str, position: list[Any]) -> dict[str, Any]:
    return _panel(recipe).frame(position)


@cache
def _panel(recipe: str) -> Any:
    from course_lib.explore.kit.recipes import rebuild

    return rebuild(recipe)


def _practice(request: dict[str, Any]) -> dict[str, Any]:
    from course_lib.homework.practice import engine

    return engine.answer(request, may_run_code=True)


def _work_out(kind: str, fields: dict[str, str]) -> dict[str, str]:
    from course_lib.tools.site.in_browser.work_it_out import work_out

    return work_out(kind, fields)


_ANSWERERS: dict[str, Callable[..., Any]] = {
    "frame": _frame,
    "practice": _practice,
    "work out": _work_out,
}
