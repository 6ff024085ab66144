"""The scores of both classes with a threshold through them, and the curves that it traces."""

from typing import Any

import numpy as np
from markupsafe import Markup

from course_lib.metrics.roc import Roc
from course_lib.views.chart import FAINT, INK, Chart, data_uri
from course_lib.views.templating import macros, number, short

BINS = 25
MOST_CORNERS = 2_000  # of a curve: more than the picture has pixels for


def _signed_root(count: np.ndarray) -> np.ndarray:
    return np.sign(count) * np.sqrt(np.abs(count))


class ThresholdChart:
    """matplotlib draws it once. What moves is laid over that, so no move makes a new image."""

    def __init__(self, curve: Roc, low: float, high: float, curves: bool) -> None:
        self._curve, self._edges = curve, np.linspace(low, high, BINS + 1)
        widths = [2, 1, 1] if curves else [1]
        size = (57, 14.5) if curves else (57, 13.5)
        with Chart("", *size, columns=len(widths), width_ratios=widths) as chart:
            self._draw_histogram(chart.ax)
            if curves:
                self._draw_curves(*chart.axes[1:])
        self._axes, self._backdrop = chart.axes, data_uri(chart.image())
        self._size = np.multiply(size, 14)  # in the units of a diagram

    def _draw_histogram(self, ax: Any) -> None:
        curve = self._curve
        up, down = (
            np.histogram(curve.thresholds[1:], self._edges, weights=np.diff(counts))[0]
            for counts in (curve.tp, curve.fp)
        )
        self._heights = up, -down
        # A good model piles its scores up at the ends, which would dwarf the errors between.
        ax.set_yscale("function", functions=(_signed_root, lambda root: root * np.abs(root)))
        top = max(up.max(), down.max())
        tick = 10 ** int(np.log10(top))
        ax.set_yticks([-tick, 0, tick], [f"{tick:,}", "0", f"{tick:,}"])
        ax.set(xlim=self._edges[[0, -1]], ylim=(-top, top), xlabel="Score", ylabel="Count, √ scale")
        positive, negative = (f"actually {short(name, 16)}" for name in curve.classes)
        ax.text(0.01, 0.99, positive, transform=ax.transAxes, va="top")
        ax.text(0.99, 0.02, negative, transform=ax.transAxes, ha="right")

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

    def _place(self, ax: Any, x: Any, y: Any) -> list[list[float]]:
        """Where these points of an axes lie in the diagram, whose y runs downwards."""
        shares = ax.transData.transform(np.column_stack([x, y])) / ax.figure.bbox.size
        return (np.abs([0, 1] - shares) * self._size).round(1).tolist()

    def _outline(self, edges: np.ndarray, heights: np.ndarray) -> list[list[float]]:
        return self._place(self._axes[0], edges.repeat(2), [0, *heights.repeat(2), 0])

    def html(self, threshold: float) -> Markup:
        counts, (histogram, *curves) = self._curve.at(threshold), self._axes
        left, right = np.minimum(self._edges, threshold), np.maximum(self._edges, threshold)
        up, down = self._heights
        cells = {"fn": (left, up), "tp": (right, up), "tn": (left, down), "fp": (right, down)}
        bars = {cell: self._outline(*part) for cell, part in cells.items()}
        line = self._place(histogram, [threshold] * 2, histogram.get_ylim())
        points = (1 - counts.specificity, counts.recall), (counts.recall, counts.precision)
        dots = [
            self._place(ax, x, y)[0]
            for ax, (x, y) in zip(curves, points, strict=False)
            if not np.isnan(x + y)
        ]
        alt = (
            f"Histograms of the scores of each class. {counts.tp + counts.fp:,} of "
            f"{counts.total:,} samples are at or above the threshold of {threshold:g}."
        )
        if curves:
            alt += (
                " A dot marks it on the precision–recall curve, and on the ROC curve, "
                f"whose area is {number(self._curve.auc)}."
            )
        return macros("binary.html").threshold(
            self._backdrop, *self._size, alt, bars, line, dots, INK
        )
