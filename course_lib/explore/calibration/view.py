"""Probabilities beside what happened: the bins, the Brier score and the calibration line."""

from collections.abc import Mapping, Sequence

from markupsafe import Markup

from course_lib.explore.kit.templating import macros
from course_lib.metrics.calibration import Calibration
from course_lib.models.validation import Validation

MOST_BINS = 20


def worked(result: Calibration) -> Markup:
    """The reliability diagram beside its bins, then each score with what it means."""
    from course_lib.explore.calibration.charts import ReliabilityChart  # matplotlib loads slowly

    picture = ReliabilityChart(result.classes[0]).html(result)
    return macros("explore/calibration/view.html").worked(picture, result, MOST_BINS)


def compared(columns: Mapping[str, Validation], scores: Sequence[str], note: str = "") -> Markup:
    """The same scores before and after. The last column is the one to read."""
    by_column = {heading: each.scores for heading, each in columns.items()}
    return macros("explore/calibration/view.html").compared(by_column, scores, note)
