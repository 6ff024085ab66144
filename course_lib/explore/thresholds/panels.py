"""A panel that turns scores into predictions."""

import math
from collections.abc import Iterable
from typing import Any

from course_lib.explore.kit.controls import slider
from course_lib.explore.kit.panel import Panel, Scene, Values
from course_lib.explore.thresholds.charts import ThresholdChart
from course_lib.explore.two_by_two import view
from course_lib.metrics.labels import Labels
from course_lib.metrics.roc import roc

SHOWN = ("accuracy", "precision", "recall", "specificity")


def threshold(
    actual: Labels, scores: Iterable[float], positive: Any = None, *, curves: bool = False
) -> Panel:
    """Slide a threshold through the scores, and see the 2×2 table that it makes.

    A sample is predicted positive if its score is at or above the threshold. The control is
    "threshold", and `result` is the table.

    actual: each sample's true label.
    scores: each sample's score. A higher score means more likely positive.
    positive: the class that you are looking for. It may be left out for booleans and 0/1.
    curves: also mark the threshold on the ROC curve and the precision–recall curve.

    >>> panel = threshold([1, 1, 0, 0], [0.9, 0.4, 0.3, 0.1])
    >>> panel.set({"threshold": 0.35})
    >>> panel.result
    Confusion(tp=2, fn=0, fp=0, tn=2)
    """
    curve = roc(actual, scores, positive)
    low, high, decimals = _range(curve.thresholds[-1], curve.thresholds[1])
    step = 10.0**-decimals
    stops = [round(low + n * step, decimals) for n in range(round((high - low) / step) + 1)]
    chart = ThresholdChart(curve, stops, curves)
    middle = round((low + high) / 2, decimals)
    control = slider("Threshold", middle, low, high, step, f".{max(decimals, 0)}f")

    def show(values: Values) -> Scene:
        cut = round(values["threshold"], decimals + 6)  # code may give 0.30000000000000004
        counts, picture = curve.at(cut), chart.html(cut)
        html = (
            picture + view.brief(counts, SHOWN) if curves else view.beside(picture, counts, SHOWN)
        )
        return Scene(counts, html, view.scores(counts, SHOWN))

    title = f"Call it “{curve.classes[0]}” at or above the threshold"
    hint = "Drag the point along a curve, or drag the line." if curves else "Drag the line."
    return Panel(title, {"threshold": control}, show, hint=hint)


def _range(lowest: float, highest: float) -> tuple[float, float, int]:
    """Round ends that take in every score, and the decimals that give 100 to 1,000 steps."""
    if lowest >= 0 and 0.2 <= highest <= 1 and highest - lowest >= 0.1:
        return 0.0, 1.0, 2
    decimals = 2 - math.floor(math.log10((highest - lowest) or abs(highest) or 1))
    step = 10.0**-decimals
    low, high = math.floor(lowest / step) * step, (math.floor(highest / step) + 1) * step
    return round(low, decimals), round(high, decimals), decimals
