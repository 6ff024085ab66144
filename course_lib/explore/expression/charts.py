"""A map of cells, on which one gene and one cell type stand out."""

import numpy as np
from markupsafe import Markup

from course_lib.explore.kit.chart import CLASS_COLOURS, Chart

_SIZES = (2, 4.5, 7.5)  # for a gene's low, middle and high third


class GeneMap:
    def __init__(self, points: np.ndarray) -> None:
        self._points = points
        with Chart(width=24, height=22) as self._chart:
            ax = self._chart.ax
            ax.update_datalim(points)
            ax.autoscale_view()
            ax.set(xlabel="principal component 1", ylabel="principal component 2")
            ax.set(xticks=[], yticks=[], xlim=ax.get_xlim(), ylim=ax.get_ylim())
            self._dots = {
                (chosen, level): self._chart.moving(
                    ax.plot([], marker, color=colour, ms=size, mec="white", mew=0.3 * level)[0]
                )
                for chosen, marker, colour in ((0, "o", "#8795a6"), (1, "^", CLASS_COLOURS[1]))
                for level, size in enumerate(np.add(_SIZES, 1.5 * chosen))
            }

    def html(self, expression: np.ndarray, is_chosen: np.ndarray, alt: str) -> Markup:
        low, high = np.nanmin(expression), np.nanmax(expression)
        cuts = np.linspace(low, high, len(_SIZES) + 1)[1:-1]
        levels = np.digitize(np.nan_to_num(expression, nan=low), cuts, right=True)
        for (chosen, level), dots in self._dots.items():
            dots.set_data(*self._points[(is_chosen == chosen) & (levels == level)].T)
        return self._chart.html(alt)
