"""An interval and a paired comparison, with their arithmetic and what they do not show."""

import numpy as np
from markupsafe import Markup

from course_lib.explore.kit.templating import macros
from course_lib.models.bootstrap import Interval, middle
from course_lib.models.comparison import Comparison, ScoreComparison

RARE = 0.05  # by convention, luck is a poor explanation of what it does less often than this


def worked_interval(result: Interval) -> Markup:
    """The score, its interval, and the method that gave it."""
    plain = middle(result.estimate, result.values, result.level, None, (-np.inf, np.inf))
    return macros("explore/uncertainty/view.html").interval(result, _undefined(result), plain)


def worked_comparison(result: Comparison, picture: str = "") -> Markup:
    """The table of who was right, the difference, and whether luck explains it."""
    return macros("explore/uncertainty/view.html").comparison(result, result.p_value, RARE, picture)


def worked_difference(result: ScoreComparison) -> Markup:
    """Both scores, their difference with its interval, and whether luck explains it."""
    view = macros("explore/uncertainty/view.html")
    return view.difference(result, RARE, _undefined(result.interval))


def _undefined(result: Interval) -> int:
    return int(np.isnan(result.values).sum())
