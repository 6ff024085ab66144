"""A panel of your own, from any function."""

import io
from collections.abc import Callable
from numbers import Real
from typing import Any

import ipywidgets
import pandas as pd
from markupsafe import Markup

from course_lib.explore.explain import can_explain, explain
from course_lib.explore.kit.panel import Panel, Scene, Values
from course_lib.explore.kit.portable import View
from course_lib.explore.kit.templating import macros, number
from course_lib.explore.two_by_two.view import scores
from course_lib.metrics.binary import Confusion
from course_lib.refusal import Refusal


class Explorer(Panel):
    """A panel of your own. It calls your function again whenever a control moves.

    function: takes one argument for each control. It may return a result of course_lib, a
        DataFrame or Series, a dict of numbers, a `cl.Chart`, a matplotlib figure, a number or text.
        The first line of its docstring is the panel's title.
    controls: for each argument, a `(low, high)` or `(low, high, step)` range, a list of choices,
        True or False, or an ipywidget.

    >>> panel = Explorer(lambda tp, fn: tp / (tp + fn), tp=(1, 9), fn=[0, 1, 2])
    >>> panel.set({"tp": 3, "fn": 1})
    >>> panel.result
    0.75
    """

    pure = False  # the function may have effects

    def __init__(self, function: Callable[..., Any], /, **controls: Any) -> None:
        if not callable(function):
            raise Refusal("Give the function itself, without brackets: Explorer(f, x=(0, 9)).")
        title = (function.__doc__ or "").strip().partition("\n")[0] or "Explore"

        def show(values: Values) -> Scene:
            try:
                result = function(**values)
            except ValueError as problem:  # a lecturer's way to refuse a position
                raise Refusal(str(problem)) from problem
            except Exception as problem:  # in front of a class, a sentence beats a traceback
                raise Refusal(f"{type(problem).__name__}: {problem}") from problem
            return Scene(result, _html(result, title), _figures(result))

        made = {name: _control(name, given) for name, given in controls.items()}
        super().__init__(title, made, show)


def _control(name: str, given: Any) -> Any:
    choices = list(given) if isinstance(given, range) else given
    control = ipywidgets.interactive.widget_from_abbrev(choices)
    if not isinstance(control, ipywidgets.ValueWidget):
        raise Refusal(f"{name}={given!r} is no control. Give a range such as (0, 9), or a list.")
    control.description = control.description or name.replace("_", " ")
    return control


def _html(result: Any, title: str) -> Markup:
    if can_explain(result):
        return explain(result).html
    if isinstance(result, View):
        return result.html
    if isinstance(result, dict | pd.Series | pd.DataFrame):
        table = pd.Series(result, dtype=object) if isinstance(result, dict) else result
        return macros("explore/kit/parts.html").data_table(pd.DataFrame(table))
    if hasattr(result, "figure"):
        return _figure_html(result, title)
    text = number(float(result)) if isinstance(result, float) else result
    return Markup('<p class="verdict">{}</p>').format(text)


def _figure_html(drawn: Any, title: str) -> Markup:
    from matplotlib import pyplot
    from PIL import Image

    from course_lib.explore.kit.chart import INCHES_AN_EM, Chart, picture

    if isinstance(drawn, Chart):
        return drawn.html()
    file = io.BytesIO()
    drawn.figure.savefig(file, format="png", dpi=150, facecolor="white")
    pyplot.close(drawn.figure)  # or the notebook would show it a second time
    return picture(Image.open(file), title, drawn.figure.get_figwidth() / INCHES_AN_EM)


def _figures(result: Any) -> dict[str, Any]:
    if isinstance(result, Confusion):
        return scores(result)
    named = result if isinstance(result, dict) else {"the result": result}
    return {str(name): value for name, value in named.items() if isinstance(value, Real)}
