"""The ROC curves of a user's scores."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from markupsafe import Markup

from course_lib.explore.kit.chart import FAINT, INK, Chart
from course_lib.explore.kit.templating import number, short
from course_lib.metrics.binary import Confusion
from course_lib.metrics.roc import Roc

MOST_CURVES = 10
MOST_CORNERS = 2_000  # of a curve: more than the picture has pixels for
LINE_STYLES = ("-", "--", "-.")  # so that colour is not the only cue


class RocChart:
    """A curve for each class. Of many classes, the largest are drawn."""

    def __init__(self, curves: Mapping[Any, Roc]) -> None:
        largest = sorted(curves, key=lambda label: -curves[label].positives)[:MOST_CURVES]
        areas = {short(label, 32): number(curves[label].auc) for label in largest}
        alt = "; ".join(f"{label}: AUC {area}" for label, area in areas.items())
        with Chart(
            f"ROC curves. {alt}.", width=46 if len(curves) > 1 else 32, height=17
        ) as self._chart:
            ax = self._chart.ax
            for place, label in enumerate(largest):
                curve, style = curves[label], LINE_STYLES[place % len(LINE_STYLES)]
                kept = np.unique(np.linspace(0, len(curve.tp) - 1, MOST_CORNERS).astype(int))
                name = f"AUC {number(curve.auc)}: {short(label, 32)}"
                ax.plot(curve.false_positive_rate[kept], curve.recall[kept], style, label=name)
            ax.plot([0, 1], [0, 1], ":", color=FAINT, label="chance")
            ax.set(xlabel="False positive rate (1 − specificity)", ylabel="Recall (sensitivity)")
            ax.set(xlim=(-0.03, 1.03), ylim=(-0.03, 1.03))
            self._dot = self._chart.moving(ax.plot([], [], "o", color=INK, markersize=7)[0])
            title = "Each class against the rest" if len(curves) > 1 else None
            self._chart.figure.legend(loc="outside right center", title=title)

    def html(self, at: Confusion | None) -> Markup:
        """`at` is the table at the chosen threshold, which a dot marks."""
        points = ([], []) if at is None else ([1 - at.specificity], [at.recall])
        self._dot.set_data(*points)
        return self._chart.html()
