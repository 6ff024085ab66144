"""An interval and a paired comparison, with their arithmetic and what they do not show."""

import numpy as np
from markupsafe import Markup

from course_lib.explore.kit.templating import macros
from course_lib.models.bootstrap import Interval
from course_lib.models.comparison import Comparison

RARE = 0.05  # by convention, luck is a poor explanation of what it does less often than this


def worked_interval(result: Interval) -> Markup:
    """The score, and how its interval was cut from the resamples."""
    return macros("explore/uncertainty/view.html").interval(
        result, int(np.isnan(result.values).sum())
    )


def worked_comparison(result: Comparison, picture: str = "") -> Markup:
    """The table of who was right, the difference, and whether luck explains it."""
    return macros("explore/uncertainty/view.html").comparison(result, result.p_value, RARE, picture)
