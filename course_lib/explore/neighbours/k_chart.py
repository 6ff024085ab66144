"""LOOCV accuracy against K, a line for each scaling."""

from collections.abc import Mapping

from markupsafe import Markup

from course_lib.explore.kit.chart import LEGEND_ABOVE, Chart, class_style
from course_lib.explore.kit.templating import COLOURS, macros, number
from course_lib.models.loocv import KSearch


class KCurves:
    def __init__(self, searches: Mapping[str, KSearch]) -> None:
        self._searches, self._ks = searches, next(iter(searches.values())).ks
        with Chart("", 34, 20) as self._chart:
            ax = self._chart.ax
            for place, (name, search) in enumerate(searches.items()):
                style = class_style(place) | {"linestyle": "-", "markersize": 4}
                ax.plot(search.accuracy, label=name, **style)
            ax.set(xlabel="K, the number of neighbours", ylabel="LOOCV accuracy")
            ax.set_xticks(search.ks[:: 1 + len(search.ks) // 10])
            ax.legend(**LEGEND_ABOVE, ncols=3)
            self._line = self._chart.moving(
                ax.axvline(search.ks[0], color=COLOURS["chosen"], lw=7, alpha=0.35)
            )

    def html(self, k: int) -> Markup:
        self._line.set_xdata([k, k])
        peaks = (
            f"{name} peaks at {number(search.accuracy.max())} with K = {search.best_k}"
            for name, search in self._searches.items()
        )
        chart, alt = self._chart, f"Accuracy against K for each scaling: {'; '.join(peaks)}."
        picture = chart.html(alt, {chart.ax: chart.columns(chart.ax, "k", self._ks)})
        return macros("explore/neighbours/view.html").by_k(picture, k, self._searches)
