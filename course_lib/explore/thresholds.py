"""A panel that turns scores into predictions."""

import math
from collections.abc import Iterable
from functools import cache
from typing import Any

from course_lib.explore.controls import slider
from course_lib.explore.panel import Panel, Scene, Values
from course_lib.metrics.labels import Labels
from course_lib.metrics.roc import roc
from course_lib.views import binary
from course_lib.views.thresholds import ThresholdChart

SHOWN = ("accuracy", "precision", "recall", "specificity")


def threshold(
    actual: Labels, scores: Iterable[float], positive: Any = None, *, curves: bool = False
) -> Panel:
    """Slide the threshold. `curves` adds its point on the ROC and precision–recall curves."""
    curve = roc(actual, scores, positive)
    low, high, decimals = _range(curve.thresholds[-1], curve.thresholds[1])
    chart = ThresholdChart(curve, low, high, curves)
    middle = round((low + high) / 2, decimals)
    control = slider("Threshold", middle, low, high, 10.0**-decimals, f".{max(decimals, 0)}f")

    @cache
    def scene(cut: float) -> Scene:
        counts = curve.at(cut)
        html = chart.html(cut) + binary.brief(counts, SHOWN)
        return Scene(counts, html, binary.scores(counts, SHOWN))

    def show(values: Values) -> Scene:
        return scene(round(values["threshold"], decimals))  # a slider can send 0.30000000000000004

    if (low, high) == (0, 1):  # few enough stops to draw now, so that a move is only a look-up
        for hundredths in range(101):
            scene(hundredths / 100)

    title = f"Call it “{curve.classes[0]}” at or above the threshold"
    return Panel(title, {"threshold": control}, show)


def _range(lowest: float, highest: float) -> tuple[float, float, int]:
    """Round ends that take in every score, and the decimals that give 100 to 1,000 steps."""
    if lowest >= 0 and highest <= 1:
        return 0.0, 1.0, 2
    decimals = 2 - math.floor(math.log10((highest - lowest) or abs(highest)))
    step = 10.0**-decimals
    low, high = math.floor(lowest / step) * step, (math.floor(highest / step) + 1) * step
    return round(low, decimals), round(high, decimals), decimals
