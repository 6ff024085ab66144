"""Charts of samples in a plane, and of the lines that logistic units draw through it."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.patches import PathPatch, Polygon
from matplotlib.path import Path

from course_lib.explore.kit.chart import CLASS_COLOURS, FAINT, INK, LEGEND_ABOVE, Chart, class_style
from course_lib.explore.kit.handles import drag
from course_lib.explore.kit.templating import COLOURS, macros, short
from course_lib.metrics.calibration import sigmoid
from course_lib.models.descent import Network
from course_lib.models.features import Samples
from course_lib.models.logistic import with_ones
from course_lib.models.scaling import Scale

MOST_NAMED = 6  # samples that get a name on the chart and a row of arithmetic
RULE_NAMES = {"lecture": "Squared-error rule", "log-loss": "Log-loss rule"}
_RULE_LINES: dict[str, Any] = {
    "lecture": {"color": COLOURS["chosen"], "linewidth": 2},
    "log-loss": {"color": CLASS_COLOURS[2], "linewidth": 2, "linestyle": (0, (3, 1))},
}
_RING: dict[str, Any] = {"marker": "o", "markerfacecolor": "none", "color": INK, "linestyle": ""}
_ARM = 0.28  # from the line to the dot that turns it
_ANCHORS = np.array([[0.5, 0.5], [0.8, 0.2], [0.2, 0.8]])
_EDGE = 8  # the sigmoid is drawn from −8 to 8


def feature_names(data: Samples) -> list[str]:
    return ["x1", "x2"] if data.columns is None else [short(name, 16) for name in data.columns]


def sample_name(data: Samples, place: int) -> str:
    name = data.names[place]
    return short(name, 10) if isinstance(name, str) else f"row {short(name, 10)}"


def display_order(data: Samples) -> list[int]:
    return [data.classes.labels.index(label) for label in data.classes.for_display().labels]


def _scatter(ax: Axes, data: Samples, values: np.ndarray, suffix: str = "") -> None:
    few = len(values) <= MOST_NAMED
    for code in display_order(data):
        dots, label = values[data.classes.codes == code].T, data.classes.labels[code]
        style = class_style(code)
        ax.plot(*dots, label=short(label, 16), markersize=8 if few else 4, mew=0, **style)
    for place, point in enumerate(values if few else []):
        ax.annotate(sample_name(data, place), point, (9, -4), textcoords="offset points")
    across, up = feature_names(data)
    ax.margins(0.2 if few else 0.05)
    ax.set(xlabel=across + suffix, ylabel=up + suffix, xlim=ax.get_xlim(), ylim=ax.get_ylim())


def _class_legend(ax: Axes, columns: int = 2) -> None:
    ax.legend(**LEGEND_ABOVE, ncols=columns, handletextpad=0, columnspacing=0.6)


def _grid(ax: Axes, side: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    across, up = np.meshgrid(np.linspace(*ax.get_xlim(), side), np.linspace(*ax.get_ylim(), side))
    return across, up, np.column_stack([across.ravel(), up.ravel()])


def positive_side(w: np.ndarray, far: float = 50) -> np.ndarray:
    """The corners of a large box in which t > 0. The first two lie on the line t = 0."""
    length = np.hypot(w[0], w[1])
    towards = w[:2] / length if length else np.array([1.0, 0.0])
    distance = -w[2] / length if length else -far if w[2] > 0 else far
    foot = towards * np.clip(distance, -far / 2, far / 2)
    along = far * np.array([-towards[1], towards[0]])
    return foot + np.array([-along, along, along + far * towards, far * towards - along])


class BoundaryChart:
    """The plane beside the sigmoid. `values` are min-max scaled."""

    def __init__(self, data: Samples, values: np.ndarray, positive: int) -> None:
        self._data, label = data, short(data.classes.labels[positive], 16)
        few = len(values) <= MOST_NAMED
        # The handles slide along a diagonal through this point, which keeps clear of named samples.
        self._anchor = max(
            _ANCHORS if few else _ANCHORS[:1], key=lambda at: abs((values - at) @ [1, -1]).min()
        )
        with Chart(width=56, height=19, columns=2, width_ratios=[4, 5]) as self._chart:
            plane, curve = self._chart.axes
            _scatter(plane, data, values, ", scaled")
            _class_legend(plane)
            tint = (CLASS_COLOURS[positive], 0.14)
            side = Polygon([(0, 0)], facecolor=tint, edgecolor=INK, linewidth=1.5)
            self._side = plane.add_patch(self._chart.moving(side))
            t = np.linspace(-_EDGE, _EDGE, 200)
            curve.plot(t, sigmoid(t), color=FAINT)
            curve.axvspan(0, _EDGE + 1, color=tint, linewidth=0)
            curve.axvline(0, color=INK, linewidth=1.5)
            curve.set(xlabel="t, the weighted sum", ylabel="ŷ = σ(t)", yticks=[0, 0.5, 1])
            curve.set(xlim=(-_EDGE - 1, _EDGE + 1), ylim=(-0.08, 1.18))
            curve.set_title(f"Shaded: t > 0, so predict {label}")
            self._dots = [
                self._chart.moving(curve.plot([], markersize=8 if few else 4, **style)[0])
                for style in map(class_style, (0, 1))
            ]
            self._names = [
                self._chart.moving(curve.text(0, 0, sample_name(data, place), ha="right"))
                for place in range(len(values) if few else 0)
            ]

    def html(self, w: np.ndarray, t: np.ndarray, alt: str) -> Markup:
        self._side.set_xy(positive_side(w))
        points = np.column_stack([t.clip(-_EDGE, _EDGE), sigmoid(t)])
        for code, dots in enumerate(self._dots):
            dots.set_data(*points[self._data.classes.codes == code].T)
        for name, (across, up) in zip(self._names, points, strict=False):
            name.set_position((across - 0.1, up + 0.06))
        return self._chart.html(alt, {self._chart.ax: self._handles(w)} if w[:2].any() else None)

    def _handles(self, w: np.ndarray) -> Markup:
        """A grip that keeps the line under the hand, and a dot at the tip of (w₁, w₂)."""
        chart, ax, parts = self._chart, self._chart.ax, macros("explore/kit/parts.html")
        hand, length = chart.scales(ax), np.hypot(*w[:2])
        towards, (low, high) = w[:2] / length, ax.get_xlim()
        # The line's nearest point to the anchor, kept in view even when the line is not.
        pivot = self._anchor - towards * (w @ [*self._anchor, 1]) / length
        pivot = pivot.clip(low + 0.15, high - 0.2)
        along = 0.45 * np.array([-towards[1], towards[0]])
        ends = chart.place(ax, *np.transpose([pivot - along, pivot + along]))
        turned = (hand - np.outer(pivot, [0, 0, 1])) * length / _ARM
        shift = drag({"w0": -w[:2] @ hand})
        turn = drag({"w1": turned[0], "w2": turned[1], "w0": -pivot @ turned})
        start, tip = chart.place(ax, *np.transpose([pivot, pivot + _ARM * towards]))
        return parts.lever(start, tip) + parts.grip(*ends, shift) + parts.knob(tip, turn)


class DescentChart:
    """Each rule's line in the plane, and its squared error and log-loss along the way.

    `baselines` and `starts` give those two losses for the baseline and the starting weights.
    """

    def __init__(
        self,
        data: Samples,
        values: np.ndarray,
        positive: int,
        updates: int,
        baselines: Sequence[float],
        starts: Sequence[float],
    ) -> None:
        with Chart(width=56, height=17, columns=3) as self._chart:
            plane, *losses = self._chart.axes
            _scatter(plane, data, values, ", scaled")
            _class_legend(plane)
            side = Polygon([(0, 0)], facecolor=(CLASS_COLOURS[positive], 0.14))
            self._side = plane.add_patch(self._chart.moving(side))
            titles = "Mean squared error", "Mean log-loss"
            for ax, title, baseline, start in zip(losses, titles, baselines, starts, strict=True):
                top = 1.6 * max(baseline, start)
                ax.set(title=title, xlabel="updates", xlim=(0, updates), ylim=(-top / 40, top))
                ax.axhline(baseline, color=FAINT, linestyle=":", label="Baseline")
            self._lines = {
                rule: [
                    self._chart.moving(ax.plot([], label=RULE_NAMES[rule], **style)[0])
                    for ax in self._chart.axes
                ]
                for rule, style in _RULE_LINES.items()
            }
            losses[-1].legend(loc="upper right", borderaxespad=0)
            self._ring = self._chart.moving(plane.plot([], markersize=14, **_RING)[0])
            self._now = [self._chart.moving(ax.axvline(0, color=INK, lw=1)) for ax in losses]

    def html(
        self,
        runs: Mapping[str, Sequence[np.ndarray]],
        shaded: str,
        update: int,
        point: np.ndarray,
        alt: str,
    ) -> Markup:
        """A run is a rule's weights, squared error and log-loss after each update."""
        self._side.set_xy(positive_side(runs[shaded][0][update]))
        for rule, (path, *losses) in runs.items():
            line, *curves = self._lines[rule]
            line.set_data(*positive_side(path[update])[:2].T)
            for curve, loss in zip(curves, losses, strict=True):
                curve.set_data(np.arange(len(loss)), loss)
        self._ring.set_data(*point[:, None])
        for now in self._now:
            now.set_xdata([update, update])
        return self._chart.html(alt)


class RegionsChart:
    """Where each class's model wins, and a star for a new sample."""

    def __init__(self, data: Samples, weights: np.ndarray) -> None:
        with Chart(width=27, height=23) as self._chart:
            ax = self._chart.ax
            _scatter(ax, data, data.values)
            _class_legend(ax)
            across, up, points = _grid(ax, 400)
            sums = (with_ones(points) @ weights.T).T.reshape(-1, *across.shape)
            tints = ListedColormap(CLASS_COLOURS[: len(weights)])
            ax.pcolormesh(
                across, up, sums.argmax(axis=0), cmap=tints, vmin=0, vmax=len(sums) - 1, alpha=0.14
            )
            for colour, t in zip(CLASS_COLOURS, sums, strict=False):
                if t.min() < 0 < t.max():
                    ax.contour(across, up, t, [0], colors=colour, linestyles="--", linewidths=1.2)
            star = ax.plot([], marker="*", markersize=20, color=INK, markeredgecolor="white")
            self._star = self._chart.moving(star[0])

    def html(self, point: np.ndarray, alt: str) -> Markup:
        self._star.set_data(*point[:, None])
        chart, ax = self._chart, self._chart.ax
        handle = drag(dict(zip(("x1", "x2"), chart.scales(ax), strict=True)))
        return chart.html(
            alt, {ax: macros("explore/kit/parts.html").knob(*chart.place(ax, *point), handle, True)}
        )


class NetworkChart:
    """The region that a network gives to the second class, and its hidden units' lines."""

    def __init__(self, data: Samples, scale: Scale) -> None:
        self._scale = scale
        with Chart(width=27, height=23) as self._chart:
            ax = self._chart.ax
            _scatter(ax, data, data.values)
            _class_legend(ax)
            *self._mesh, points = _grid(ax, 60)
            self._x = with_ones(scale.apply(points))
            self._units = self._chart.moving(ax.plot([], color=FAINT, ls="--", lw=1)[0])
            region = PathPatch(Path([(0, 0)]), fc=(CLASS_COLOURS[1], 0.14), ec=INK, lw=1.5)
            self._region = self._chart.moving(region)
            ax.add_patch(region)

    def html(self, network: Network, alt: str) -> Markup:
        t = network.sums(self._x).reshape(self._mesh[0].shape)
        filled = self._chart.ax.contourf(*self._mesh, t, [0, np.abs(t).max() + 1])
        self._region.set_path(filled.get_paths()[0])
        filled.remove()  # only its outline was wanted
        pen_up = np.full((1, 2), np.nan)
        ends = [part for w in network.hidden.T for part in (positive_side(w)[:2], pen_up)]
        self._units.set_data(
            *(np.vstack([pen_up, *ends]) * self._scale.spread + self._scale.offset).T
        )
        return self._chart.html(alt)
