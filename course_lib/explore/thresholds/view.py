"""The AUC worked out, as the proportion of positive–negative pairs that are in order."""

from markupsafe import Markup

from course_lib.explore.kit.templating import macros
from course_lib.metrics.roc import Roc


def worked(curve: Roc) -> Markup:
    """The AUC of two classes."""
    return macros("explore/thresholds/view.html").area(curve)
