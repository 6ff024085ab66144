"""The scores of both classes with a threshold through them, and the curves that it traces."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from markupsafe import Markup

from course_lib.explore.kit.chart import FAINT, INK, Chart
from course_lib.explore.kit.handles import drag, drag_along
from course_lib.explore.kit.templating import COLOURS, macros, number, short
from course_lib.metrics.binary import Confusion
from course_lib.metrics.roc import Roc

BINS = 25
MOST_CORNERS = 2_000  # of a curve: more than the picture has pixels for
MOST_STOPS = 101  # along a curve, for the point that is dragged
_NAMES = {"fn": (-1, 0.72), "tp": (1, 0.72), "tn": (-1, 0.18), "fp": (1, 0.18)}  # side, and height


def _signed_root(count: np.ndarray) -> np.ndarray:
    return np.sign(count) * np.sqrt(np.abs(count))


def _on_curves(counts: Confusion) -> list[tuple[float, float]]:
    return [(1 - counts.specificity, counts.recall), (counts.recall, counts.precision)]


class ThresholdChart:
    """`stops` are the thresholds that the slider has."""

    def __init__(self, curve: Roc, stops: Sequence[float], curves: bool) -> None:
        self._curve, self._edges = curve, np.linspace(stops[0], stops[-1], BINS + 1)
        widths = [2, 1, 1] if curves else [1]
        width, height = (57, 14.5) if curves else (36, 16)
        with Chart("", width, height, len(widths), width_ratios=widths) as self._chart:
            histogram, *self._curve_axes = self._chart.axes
            self._draw_histogram(histogram)
            if curves:
                self._draw_curves(*self._curve_axes)
            self._dots: list[Any] = [
                self._chart.moving(ax.plot([], [], "o", color=INK, markersize=7)[0])
                for ax in self._curve_axes
            ]
        self._across = self._chart.scales(histogram)[0]
        kept = stops[:: -(-len(stops) // MOST_STOPS)] if curves else []
        paths = zip(*(_on_curves(curve.at(stop)) for stop in kept), strict=True)
        self._dot_handles = [
            drag_along(
                (at, {"threshold": stop})
                for at, stop in zip(self._chart.place(ax, *np.array(path).T), kept, strict=True)
                if not np.isnan(at).any()
            )
            for ax, path in zip(self._curve_axes, paths, strict=True)
        ]

    def _draw_histogram(self, ax: Any) -> None:
        curve, moving = self._curve, self._chart.moving
        up, down = (
            np.histogram(curve.thresholds[1:], self._edges, weights=np.diff(counts))[0]
            for counts in (curve.tp, curve.fp)
        )
        # A good model piles its scores up at the ends, which would dwarf the errors between.
        self._heights = _signed_root(up), _signed_root(-down)
        top = max(up.max(), down.max())
        tick = 10 ** int(np.log10(top))
        ax.set_yticks(_signed_root(np.array([-tick, 0, tick])), [f"{tick:,}", "0", f"{tick:,}"])
        ax.set(xlim=self._edges[[0, -1]], ylim=(-1.2 * top**0.5, 1.2 * top**0.5))
        ax.set(xlabel="Score", ylabel="Count, √ scale")
        self._bars = {
            cell: moving(ax.fill([], [], color=COLOURS[cell], lw=0)[0]) for cell in _NAMES
        }
        moving(ax.axhline(0, color=INK, linewidth=0.6))
        self._line = moving(ax.axvline(0, color=INK, linewidth=2, clip_on=False))
        self._names = {
            cell: moving(ax.text(0, 0, cell.upper(), weight="bold", ha="center")) for cell in _NAMES
        }
        # Above the axes, where the threshold's line cannot cross them.
        for arrow, name, side in zip("▲▼", curve.classes, ("left", "right"), strict=True):
            ax.set_title(f"{arrow} actually {short(name, 12)}", loc=side, size=9, weight="normal")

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

    def _move_histogram(self, threshold: float) -> Markup:
        ax, (low, high) = self._chart.ax, self._edges[[0, -1]]
        bottom, top = ax.get_ylim()
        for cell, (side, height) in _NAMES.items():
            edges = (np.maximum if side > 0 else np.minimum)(self._edges, threshold)
            heights = self._heights[height < 0.5]
            self._bars[cell].set_xy(np.c_[edges.repeat(2), [0, *heights.repeat(2), 0]])
            x = threshold + side * 20 * self._across[0]
            self._names[cell].set(x=x, y=bottom + height * (top - bottom), visible=low < x < high)
        self._line.set_xdata([threshold] * 2)
        ends = self._chart.place(ax, threshold, [bottom, top])
        return macros("explore/kit/parts.html").grip(*ends, drag({"threshold": self._across}))

    def html(self, threshold: float) -> Markup:
        counts, chart = self._curve.at(threshold), self._chart
        handles = {chart.ax: self._move_histogram(threshold)}
        for dot, handle, at in zip(self._dots, self._dot_handles, _on_curves(counts), strict=False):
            dot.set_data(at[:1], at[1:])
            if not np.isnan(at).any():
                handles[dot.axes] = macros("explore/kit/parts.html").knob(
                    *chart.place(dot.axes, *at), handle
                )
        alt = (
            f"Histograms of the scores of each class. {counts.tp + counts.fp:,} of "
            f"{counts.total:,} samples are at or above the threshold of {threshold:g}."
        )
        if self._dots:
            alt += (
                " A dot marks it on the precision–recall curve, and on the ROC curve, "
                f"whose area is {number(self._curve.auc)}."
            )
        return chart.html(alt, handles)
