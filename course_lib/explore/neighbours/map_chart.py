"""Samples on a plot of two features, with one of them joined to its nearest neighbours."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from markupsafe import Markup

from course_lib.explore.kit.chart import INK, LEGEND_ABOVE, Chart, class_style
from course_lib.explore.kit.handles import drag
from course_lib.explore.kit.templating import COLOURS, macros, short
from course_lib.models.features import Samples

MOST_NAMED = 12
_NORMS = {"manhattan": 1, "euclidean": 2, "supremum": np.inf}
_TURN = np.linspace(0, 2 * np.pi, 49)
_CIRCLE = np.c_[np.cos(_TURN), np.sin(_TURN)]


def feature_names(data: Samples) -> list[str]:
    numbered = [f"feature {n + 1}" for n in range(data.values.shape[1])]
    return numbered if data.columns is None else [str(name) for name in data.columns]


class NeighbourMap:
    """Drawn in the data's own units, so that scaling changes the shape of "near", not the dots."""

    def __init__(
        self, data: Samples, names: Sequence[str], reach: np.ndarray, new: str = ""
    ) -> None:
        """`reach` holds points that the axes must take in. `new` names a sample that moves."""
        self._points, self._flat = _plane(data.values), data.values.shape[1] == 2
        few = len(names) <= MOST_NAMED
        with Chart("", 24, 21) as self._chart:
            ax, moving = self._chart.ax, self._chart.moving
            [self._zone] = map(moving, ax.fill([], [], color=COLOURS["chosen"], alpha=0.16))
            [self._lines] = map(moving, ax.plot([], [], color=COLOURS["chosen"], linewidth=2))
            self._classes = [
                ax.plot([], [], **class_style(code), ms=9 if few else 2.5, label=short(label, 10))[
                    0
                ]
                for code, label in enumerate(data.classes.labels[:12])
            ]
            self._colour(data.classes.codes)
            for dots in self._classes if few else []:  # only a few samples' labels can be edited
                moving(dots)
            [self._ring] = map(moving, ax.plot([], [], "o", ms=15, mfc="none", mec=INK, mew=2))
            label = ax.annotate(short(new, 8), (0, 0), (-12, 12), textcoords="offset points")
            label.set(weight="bold", ha="right", annotation_clip=False)
            self._name = moving(label)
            for name, point in zip(names, self._points, strict=True) if few else []:
                ax.annotate(short(name, 8), point, (12, -15), textcoords="offset points")
            ax.update_datalim(_plane(reach))
            ax.margins(0.15 if few else 0.03)
            ax.autoscale_view()
            x, y = [*feature_names(data), ""][:2]
            features = data.values.shape[1]
            rest = f"\n({features - 2:,} more features not drawn)" if features > 2 else ""
            ax.set(xlabel=short(x) + rest, ylabel=short(y))
            if len(self._classes) <= 4:
                order = map(data.classes.labels.index, data.classes.for_display().labels)
                entries = [self._classes[code] for code in order]
                ax.legend(handles=entries, **LEGEND_ABOVE, ncols=2)

    def _colour(self, codes: np.ndarray) -> None:
        for code, dots in enumerate(self._classes):
            dots.set_data(*self._points[codes % 12 == code].T)

    def html(
        self,
        codes: np.ndarray,
        centre: np.ndarray,
        voters: np.ndarray,
        zone: Any,
        alt: str,
        *,
        moves: Sequence[str] = (),
        picks: Sequence[Markup] = (),
    ) -> Markup:
        """`zone` is the distance's name, and how far the last voter reaches along each feature.

        `moves` names the two controls that drag the centre. `picks` are the samples' handles.
        """
        self._colour(codes)
        [at] = _plane(centre[None])
        self._ring.set_data(at[:1], at[1:])
        self._name.xy = at
        self._lines.set_data(*np.array([end for to in self._points[voters] for end in (at, to)]).T)
        distance, radius = zone
        self._zone.set_visible(self._flat and distance in _NORMS)
        if self._zone.get_visible():
            unit = _CIRCLE / np.linalg.norm(_CIRCLE, _NORMS[distance], axis=1, keepdims=True)
            self._zone.set_xy(at + unit * radius)
        chart, parts = self._chart, macros("explore/kit/parts.html")
        places = zip(chart.place(chart.ax, *self._points[: len(picks)].T), picks, strict=True)
        handles = Markup().join(parts.knob(place, pick, around=True) for place, pick in places)
        if moves:
            scales = dict(zip(moves, chart.scales(chart.ax), strict=True))
            handles += parts.knob(*chart.place(chart.ax, *at), drag(scales))
        return chart.html(alt, {chart.ax: handles})


def _plane(values: np.ndarray) -> np.ndarray:
    return np.c_[values[:, :2], np.zeros(len(values))][:, :2]
