"""The same map of samples twice: coloured by real group, and by cluster."""

from typing import Any

import numpy as np
from markupsafe import Markup

from course_lib.explore.kit.chart import Chart, class_style
from course_lib.explore.kit.templating import CLASS_COLOURS, short
from course_lib.metrics.columns import CodedLabels

MOST_DOTS = 1_500


class ClusterMap:
    def __init__(self, points: np.ndarray, groups: CodedLabels) -> None:
        self._drawn = np.unique(np.linspace(0, len(points) - 1, MOST_DOTS).astype(int))
        self._points = points[self._drawn]
        part = f", {len(self._drawn):,} drawn" if len(points) > MOST_DOTS else ""
        with Chart("", 39, 17.5) as self._groups:
            dots = self._layers(self._groups.ax, f"Real groups{part}")
            self._fill(dots, groups.codes)
            if len(groups.labels) <= len(dots):
                names = [short(label, 24) for label in groups.labels]
                self._groups.figure.legend(
                    dots[: len(names)], names, loc="outside left center", markerscale=2
                )
        with Chart("", 18, 17.5) as self._clusters:
            self._dots = [*map(self._clusters.moving, self._layers(self._clusters.ax, "Clusters"))]
        self.groups = self._groups.html(
            f"A map of the samples, coloured by their {len(groups.labels):,} real groups."
        )

    def _layers(self, ax: Any, title: str) -> list[Any]:
        ax.set(title=title, xticks=[], yticks=[])
        ax.spines[:].set(visible=True, color="#dddddd")
        ax.update_datalim(self._points)
        style = {"markersize": 3, "markeredgewidth": 0}
        return [ax.plot([], [], **class_style(n), **style)[0] for n in range(len(CLASS_COLOURS))]

    def _fill(self, layers: list[Any], codes: np.ndarray) -> None:
        for place, dots in enumerate(layers):
            dots.set_data(*self._points[codes[self._drawn] % len(layers) == place].T)

    def clusters(self, codes: np.ndarray) -> Markup:
        self._fill(self._dots, codes)
        return self._clusters.html(f"The same map, coloured by {len(set(codes)):,} clusters.")
