"""`cl.explain`: the worked arithmetic of any result."""

from importlib import import_module
from typing import Any

from markupsafe import Markup

from course_lib.explore.kit.portable import View
from course_lib.refusal import Refusal

# For each type of result: its subject, and the function in that subject's view.py. They are named
# and not imported, so that the lecture's results can be explained without numpy and pandas.
VIEWS = {
    "Confusion": ("two_by_two", "worked"),
    "MulticlassConfusion": ("classes", "worked"),
    "Average": ("classes", "worked_average"),
    "Pooled": ("classes", "worked_pooled"),
    "RandIndex": ("clusters", "worked"),
    "KSearch": ("neighbours", "worked"),
    "Roc": ("thresholds", "worked"),
    "MulticlassRoc": ("thresholds", "worked_classes"),
    "Calibration": ("calibration", "worked"),
    "CrossValidation": ("resampling", "worked"),
    "Interval": ("uncertainty", "worked_interval"),
    "Comparison": ("uncertainty", "worked_comparison"),
    "ScoreComparison": ("uncertainty", "worked_difference"),
}


def explain(result: Any) -> View:
    """Show how a result was worked out, with its own numbers in the formulas.

    result: what a call such as `cl.confusion`, `cl.from_counts`, `cl.rand_index` or `cl.choose_k`
        returned. Give the whole result, and not one score from it.

    Put the call on the last line of a notebook cell. Outside a notebook, print it.

    >>> import course_lib as cl
    >>> "(2 + 1) / 6 = 0.500" in str(cl.explain(cl.Confusion(tp=2, fn=2, fp=1, tn=1)))
    True
    """
    if can_explain(result):
        subject, function = VIEWS[type(result).__name__]
        return View(getattr(_view(subject), function)(result))
    if hasattr(result, "columns") and hasattr(result, "attrs"):  # a DataFrame
        return View(_worked_table(result))
    raise Refusal(
        f"cl.explain takes a whole result, not a {type(result).__name__}. For example, "
        "give it cl.confusion(actual, predicted) itself, without .accuracy after it."
    )


def can_explain(result: Any) -> bool:
    """Whether this is one of the library's own types of result."""
    return type(result).__name__ in VIEWS and type(result).__module__.startswith("course_lib.")


def _view(subject: str) -> Any:
    return import_module(f"course_lib.explore.{subject}.view")


def _worked_table(table: Any) -> Markup:
    for view in map(_view, ("groups", "net_benefit")):
        if len(table) and view.fits(table):
            return view.worked(table)
    raise Refusal(
        "cl.explain takes a table from cl.by_group or cl.net_benefit, with all its columns, its "
        "numbers unchanged, and at least one row. To see any other table, put it on a cell's last "
        "line."
    )
