"""The AUC worked out, as the proportion of positive–negative pairs that are in order."""

from markupsafe import Markup

from course_lib.explore.kit.templating import macros
from course_lib.metrics.roc import MulticlassRoc, Roc

MOST_CLASSES = 20


def worked(curve: Roc) -> Markup:
    """The AUC of two classes."""
    return macros("explore/thresholds/view.html").area(curve)


def worked_classes(result: MulticlassRoc) -> Markup:
    """Each class's AUC against the rest, then their mean. Of many, the lowest are shown."""
    lowest = set(sorted(result.curves, key=lambda label: result.curves[label].auc)[:MOST_CLASSES])
    shown = {label: curve for label, curve in result.curves.items() if label in lowest}
    return macros("explore/thresholds/view.html").areas(shown, result.auc, len(result.curves))
