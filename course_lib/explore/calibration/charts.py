"""The reliability diagram, and the errors that the Brier score squares."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from markupsafe import Markup

from course_lib.explore.kit.chart import FAINT, INK, Chart
from course_lib.explore.kit.handles import Values, drag, drag_along
from course_lib.explore.kit.templating import COLOURS, macros, number, short
from course_lib.metrics.calibration import Calibration, log_odds, sigmoid
from course_lib.metrics.roc import Roc

BLUE, PURPLE, RED = COLOURS["tp"], COLOURS["chosen"], COLOURS["fn"]
UNIT_SQUARE: Any = {
    "xlim": (-0.04, 1.04),
    "ylim": (-0.04, 1.04),
    "xticks": [0, 0.5, 1],
    "yticks": [0, 0.5, 1],
}
MOST_CORNERS = 2_000  # of a curve: more than the picture has pixels for
MOST_SAMPLES = 30
_CROWD_EDGES, _CROWD_HEIGHT = np.linspace(0, 1, 21), 0.2
_ALONG_THE_LINE = sigmoid(np.linspace(-6, 6, 41))


def _stems(x: Any, bottoms: Any, tops: Any) -> tuple[np.ndarray, np.ndarray]:
    """Many upright strokes as one line, which NaN breaks."""
    return np.repeat(x, 3), np.column_stack(np.broadcast_arrays(bottoms, tops, np.nan)).ravel()


def _bins(result: Calibration) -> list[np.ndarray]:
    """As arrays, which matplotlib takes far sooner than it takes Series."""
    return [result.table[name].to_numpy() for name in ("predicted", "observed", "low", "high")]


class ReliabilityChart:
    """With a `curve`, its ROC stands beside the diagram, and never moves."""

    def __init__(self, positive: str, curve: Roc | None = None, width: float = 20) -> None:
        columns = 1 if curve is None else 2
        with Chart("", width * columns, 19, columns) as self._chart:
            self._draw_diagram(self._chart.ax, positive)
            if curve is not None:
                self._draw_roc(self._chart.axes[1], curve)

    def _draw_diagram(self, ax: Any, positive: str) -> None:
        moving = self._chart.moving
        ax.plot([0, 1], [0, 1], ":", color=FAINT)
        ax.set(title="Reliability diagram", xlabel="Probability given", **UNIT_SQUARE)
        ax.set_ylabel(f"Proportion “{short(positive, 16)}”")
        ax.text(0.02, 0.98, "risk too low", color="#666666", style="italic", size=8.5, va="top")
        ax.text(0.98, 0.23, "risk too high", color="#666666", style="italic", size=8.5, ha="right")
        self._crowd = moving(ax.fill([], [], color=FAINT, alpha=0.25, linewidth=0)[0])
        self._before = moving(ax.plot([], [], "o", color=FAINT, mfc="none", markersize=5)[0])
        self._line = moving(ax.plot([], [], color=PURPLE, linewidth=1.6)[0])
        self._intervals = moving(ax.plot([], [], color=BLUE, linewidth=1.2, alpha=0.55)[0])
        self._dots = moving(ax.plot([], [], "o", color=BLUE, markersize=5.5)[0])

    def _draw_roc(self, ax: Any, curve: Roc) -> None:
        kept = np.unique(np.linspace(0, len(curve.tp) - 1, MOST_CORNERS).astype(int))
        corners = curve.false_positive_rate[kept], curve.recall[kept]
        ax.fill_between(*corners, color=BLUE, alpha=0.1, linewidth=0)
        ax.plot(*corners, color=BLUE)
        ax.plot([0, 1], [0, 1], ":", color=FAINT)
        ax.set(title="ROC curve", xlabel="1 − specificity", ylabel="Recall", **UNIT_SQUARE)

    def knob(self, at: tuple[float, float], stops: Iterable[tuple[float, Values]]) -> Markup:
        """A point that slides sideways. Each stop is a probability, and the values it gives."""
        chart, (across, values) = self._chart, zip(*stops, strict=True)
        handle = drag_along(zip(chart.place(chart.ax, across, at[1]), values, strict=True))
        return macros("explore/kit/parts.html").knob(*chart.place(chart.ax, *at), handle)

    def html(
        self, result: Calibration, before: Calibration | None = None, knobs: Markup | None = None
    ) -> Markup:
        """`before` is drawn as rings. `knobs` lie on the fitted line, which is drawn with them."""
        sizes = result.positives + result.negatives
        crowd = np.histogram(result.probabilities, _CROWD_EDGES, weights=sizes)[0]
        heights = np.r_[0, (crowd / crowd.max()).repeat(2) * _CROWD_HEIGHT, 0]
        self._crowd.set_xy(np.c_[_CROWD_EDGES.repeat(2), heights - 0.04])
        predicted, observed, low, high = _bins(result)
        self._dots.set_data(predicted, observed)
        self._intervals.set_data(*_stems(predicted, low, high))
        self._before.set_data(([], []) if before is None else _bins(before)[:2])
        self._line.set_visible(bool(knobs))
        if knobs:
            fitted = sigmoid(result.intercept + result.slope * log_odds(_ALONG_THE_LINE))
            self._line.set_data(_ALONG_THE_LINE, fitted)
        above, below = sum(low > predicted), sum(high < predicted)
        alt = (
            f"A reliability diagram of {len(predicted):,} bins. The interval lies wholly above "
            f"the diagonal in {above:,} of them, and wholly below it in {below:,}."
        )
        return self._chart.html(alt, {self._chart.ax: knobs or Markup()})


class ErrorChart:
    """One probability for everyone: each sample's error, and its square."""

    def __init__(self, everyone: Calibration) -> None:
        shown = min(everyone.total, MOST_SAMPLES)
        self._places = np.arange(shown)
        self._ill = self._places >= round(shown * (1 - everyone.prevalence))
        xlabel = "Samples" if shown == everyone.total else f"{shown} typical samples"
        with Chart("", 54, 14, 2) as self._chart:
            errors, squares = self._chart.axes
            moving = self._chart.moving
            errors.set(title="Errors", ylabel="Outcome", ylim=(-0.07, 1.07))
            squares.set(title="Squared errors", ylim=(0, 1.07))
            for ax in self._chart.axes:
                ax.set(xlim=(-0.7, shown - 0.3), xticks=[], yticks=[0, 0.5, 1], xlabel=xlabel)
            self._strokes = []
            for outcome, colour, marker in ((0, BLUE, "o"), (1, RED, "s")):
                places = self._places[self._ill == outcome]
                errors.plot(places, [outcome] * len(places), marker, color=colour)
                stem = errors.plot([], [], color=colour)[0]
                bar = squares.plot([], [], color=colour, alpha=0.6, linewidth=min(30, 150 / shown))
                self._strokes.append((places, moving(stem), moving(bar[0])))
            self._given = moving(errors.axhline(0, color=INK, linewidth=2))
            self._mean = moving(squares.axhline(0, color=INK, linestyle="--"))
            self._label = moving(squares.text(0, 0, "", weight="bold"))

    def html(self, result: Calibration) -> Markup:
        chart, given = self._chart, result.mean
        for outcome, (places, stem, bar) in enumerate(self._strokes):
            stem.set_data(*_stems(places, [outcome] * len(places), given))
            bar.set_data(*_stems(places, [0] * len(places), (given - outcome) ** 2))
        self._given.set_ydata([given] * 2)
        self._mean.set_ydata([result.brier] * 2)
        x, side = (-0.5, "left") if given < 0.5 else (self._places[-1] + 0.5, "right")
        self._label.set(x=x, y=min(result.brier + 0.04, 1), ha=side)
        self._label.set_text(f"mean {number(result.brier)}")
        ends = chart.place(chart.ax, chart.ax.get_xlim(), given)
        grip = macros("explore/kit/parts.html").grip(
            *ends, drag({"probability": chart.scales(chart.ax)[1]})
        )
        alt = (
            f"Each sample’s distance from a probability of {given:g}, and the square of it. "
            f"The mean of the squares is {number(result.brier)}."
        )
        return chart.html(alt, {chart.ax: grip})
