"""`cl.explain`: the worked arithmetic of any result."""

from collections.abc import Callable
from typing import Any

import pandas as pd
from markupsafe import Markup

from course_lib.explore.calibration import view as calibration
from course_lib.explore.classes import view as multiclass
from course_lib.explore.clusters import view as pairs
from course_lib.explore.groups import view as groups
from course_lib.explore.kit.portable import View
from course_lib.explore.kit.templating import macros
from course_lib.explore.net_benefit import view as net_benefit
from course_lib.explore.resampling import view as resampling
from course_lib.explore.two_by_two import view as binary
from course_lib.explore.uncertainty import view as uncertainty
from course_lib.metrics.binary import Confusion
from course_lib.metrics.calibration import Calibration
from course_lib.metrics.multiclass import Average, MulticlassConfusion, Pooled
from course_lib.metrics.pairs import RandIndex
from course_lib.metrics.roc import Roc
from course_lib.models.bootstrap import Interval
from course_lib.models.comparison import Comparison
from course_lib.models.cross_validation import CrossValidation
from course_lib.models.loocv import KSearch
from course_lib.refusal import Refusal

_VIEWS: dict[type, Callable[[Any], Markup]] = {
    Confusion: binary.worked,
    MulticlassConfusion: multiclass.worked,
    Average: multiclass.worked_average,
    Pooled: multiclass.worked_pooled,
    RandIndex: pairs.worked,
    Roc: lambda curve: macros("explore/two_by_two/view.html").area(curve),
    Calibration: calibration.worked,
    KSearch: lambda search: macros("explore/neighbours/view.html").worked(search),
    CrossValidation: resampling.worked,
    Interval: uncertainty.worked_interval,
    Comparison: uncertainty.worked_comparison,
}
EXPLAINED = tuple(_VIEWS)


def explain(result: Any) -> View:
    """Show how a result of course_lib was worked out, with its numbers in the formulas."""
    if isinstance(result, pd.DataFrame):
        return View(_worked_table(result))
    if type(result) not in _VIEWS:
        raise Refusal(
            f"cl.explain takes a whole result, not a {type(result).__name__}. For example, "
            "give it cl.confusion(actual, predicted) itself, without .accuracy after it."
        )
    return View(_VIEWS[type(result)](result))


def _worked_table(table: pd.DataFrame) -> Markup:
    for view in (groups, net_benefit):
        if len(table) and view.fits(table):
            return view.worked(table)
    raise Refusal(
        "cl.explain takes a table from cl.by_group or cl.net_benefit, with all its columns and "
        "at least one row. To see any other table, put it on a cell's last line."
    )
