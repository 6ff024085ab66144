"""The scores of both classes with a threshold through them, and the curves that it traces."""

from typing import Any

import numpy as np
from markupsafe import Markup

from course_lib.metrics.roc import Roc
from course_lib.views.chart import FAINT, INK, Chart
from course_lib.views.templating import COLOURS, number, short

BINS = 25
MOST_CORNERS = 2_000  # of a curve: more than the picture has pixels for


def _signed_root(count: np.ndarray) -> np.ndarray:
    return np.sign(count) * np.sqrt(np.abs(count))


class ThresholdChart:
    def __init__(self, curve: Roc, low: float, high: float, curves: bool) -> None:
        self._curve, self._edges = curve, np.linspace(low, high, BINS + 1)
        self._dots: list[Any] = []
        widths = [2, 1, 1] if curves else [1]
        size = (57, 14.5) if curves else (57, 13.5)
        with Chart("", *size, columns=len(widths), width_ratios=widths) as self._chart:
            self._draw_histogram(self._chart.ax)
            if curves:
                self._draw_curves(*self._chart.axes[1:])

    def _draw_histogram(self, ax: Any) -> None:
        curve, moving = self._curve, self._chart.moving
        up, down = (
            np.histogram(curve.thresholds[1:], self._edges, weights=np.diff(counts))[0]
            for counts in (curve.tp, curve.fp)
        )
        self._called = []  # painted over the bars, from the threshold rightwards
        for heights, below, above in ((up, "fn", "tp"), (-down, "tn", "fp")):
            ax.stairs(heights, self._edges, fill=True, color=COLOURS[below])
            self._called.append(
                moving(ax.stairs(heights, self._edges, fill=True, color=COLOURS[above]))
            )
        # A good model piles its scores up at the ends, which would dwarf the errors between.
        ax.set_yscale("function", functions=(_signed_root, lambda root: root * np.abs(root)))
        top = max(up.max(), down.max())
        tick = 10 ** int(np.log10(top))
        ax.set_yticks([-tick, 0, tick], [f"{tick:,}", "0", f"{tick:,}"])
        ax.set(xlim=self._edges[[0, -1]], ylim=(-top, top), xlabel="Score", ylabel="Count, √ scale")
        moving(ax.axhline(0, color=INK, linewidth=0.6))
        self._line = moving(ax.axvline(0, color=INK, linewidth=2, clip_on=False))
        positive, negative = (f"actually {short(name, 16)}" for name in curve.classes)
        ax.text(0.01, 0.99, positive, transform=ax.transAxes, va="top")
        ax.text(0.99, 0.02, negative, transform=ax.transAxes, ha="right")
        style = {"transform": ax.get_xaxis_transform(), "ha": "center", "weight": "bold"}
        self._cells = [
            moving(ax.text(0, y, cells, **style))
            for y, cells in ((0.72, "FN    TP"), (0.18, "TN    FP"))
        ]

    def _draw_curves(self, roc: Any, precision_recall: Any) -> None:
        curve = self._curve
        kept = np.unique(np.linspace(0, len(curve.tp) - 1, MOST_CORNERS).astype(int))
        roc.plot(curve.false_positive_rate[kept], curve.recall[kept])
        roc.plot([0, 1], [0, 1], ":", color=FAINT)
        roc.set(title=f"ROC: area {number(curve.auc)}", xlabel="1 − specificity", ylabel="Recall")
        precision_recall.plot(curve.recall[kept], curve.precision[kept])
        share = curve.positives / (curve.positives + curve.negatives)
        precision_recall.axhline(share, linestyle=":", color=FAINT)
        precision_recall.set(title="Precision–recall", xlabel="Recall", ylabel="Precision")
        for ax in (roc, precision_recall):
            ax.set(xlim=(-0.04, 1.04), ylim=(-0.04, 1.04), xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
            [dot] = ax.plot([], [], "o", color=INK, markersize=8, clip_on=False)
            self._dots.append(self._chart.moving(dot))

    def html(self, threshold: float) -> Markup:
        counts = self._curve.at(threshold)
        self._line.set_xdata([threshold, threshold])
        for cells in self._cells:
            cells.set_x(threshold)
        for bars in self._called:
            bars.set_data(edges=np.maximum(self._edges, threshold))
        alt = (
            f"Histograms of the scores of each class. {counts.tp + counts.fp:,} of "
            f"{counts.total:,} samples are at or above the threshold of {threshold:g}."
        )
        if self._dots:
            self._dots[0].set_data([1 - counts.specificity], [counts.recall])
            self._dots[1].set_data([counts.recall], [counts.precision])
            alt += (
                " A dot marks it on the precision–recall curve, and on the ROC curve, "
                f"whose area is {number(self._curve.auc)}."
            )
        return self._chart.html(alt)
