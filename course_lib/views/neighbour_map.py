"""Samples on a plot of two features, with one of them joined to its nearest neighbours."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from markupsafe import Markup

from course_lib.models.features import Samples
from course_lib.views.chart import INK, Chart, class_style
from course_lib.views.templating import COLOURS, short

MOST_NAMED = 12
_NORMS = {"manhattan": 1, "euclidean": 2, "supremum": np.inf}
_TURN = np.linspace(0, 2 * np.pi, 97)
_CIRCLE = np.c_[np.cos(_TURN), np.sin(_TURN)]


def feature_names(data: Samples) -> list[str]:
    numbered = [f"feature {n + 1}" for n in range(data.values.shape[1])]
    return numbered if data.columns is None else [str(name) for name in data.columns]


class NeighbourMap:
    """Drawn in the data's own units, so that scaling changes the shape of "near", not the dots."""

    def __init__(self, data: Samples, names: Sequence[str], reach: np.ndarray) -> None:
        """`reach` holds points that the axes must take in."""
        self._points, self._flat = _plane(data.values), data.values.shape[1] == 2
        few = len(names) <= MOST_NAMED
        with Chart("", 23, 20) as self._chart:
            ax, moving = self._chart.ax, self._chart.moving
            [self._zone] = map(moving, ax.fill([], [], color=COLOURS["chosen"], alpha=0.16))
            [self._lines] = map(moving, ax.plot([], [], color=COLOURS["chosen"], linewidth=2))
            self._classes = [
                moving(ax.plot([], [], **class_style(code), ms=9 if few else 2.5, label=label)[0])
                for code, label in enumerate(short(each, 10) for each in data.classes.labels[:12])
            ]
            [self._ring] = map(moving, ax.plot([], [], "o", ms=15, mfc="none", mec=INK, mew=2))
            for name, point in zip(names, self._points, strict=True) if few else []:
                ax.annotate(short(name, 8), point, (9, -12), textcoords="offset points")
            ax.update_datalim(_plane(reach))
            ax.margins(0.15 if few else 0.03)
            ax.autoscale_view()
            x, y = [*feature_names(data), ""][:2]
            features = data.values.shape[1]
            rest = f"\n({features - 2:,} more features not drawn)" if features > 2 else ""
            ax.set(xlabel=short(x) + rest, ylabel=short(y))
            if len(self._classes) <= 4:
                ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2, borderaxespad=0)

    def html(
        self, codes: np.ndarray, centre: np.ndarray, voters: np.ndarray, zone: Any, alt: str
    ) -> Markup:
        """`zone` is the distance's name, and how far the last voter reaches along each feature."""
        for code, dots in enumerate(self._classes):
            dots.set_data(*self._points[codes % 12 == code].T)
        [at] = _plane(centre[None])
        self._ring.set_data(at[:1], at[1:])
        self._lines.set_data(*np.array([end for to in self._points[voters] for end in (at, to)]).T)
        distance, radius = zone
        self._zone.set_visible(self._flat and distance in _NORMS)
        if self._zone.get_visible():
            unit = _CIRCLE / np.linalg.norm(_CIRCLE, _NORMS[distance], axis=1, keepdims=True)
            self._zone.set_xy(at + unit * radius)
        return self._chart.html(alt)


def _plane(values: np.ndarray) -> np.ndarray:
    return np.c_[values[:, :2], np.zeros(len(values))][:, :2]
