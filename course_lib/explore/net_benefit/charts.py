"""The decision curve: net benefit at every threshold, with a line through one of them."""

import numpy as np
import pandas as pd
from markupsafe import Markup

from course_lib.explore.kit.chart import FAINT, INK, Chart
from course_lib.explore.kit.handles import drag
from course_lib.explore.kit.templating import COLOURS, macros, number

_LOOKS = {"model": (COLOURS["tp"], "o"), "all": (COLOURS["fn"], "s"), "none": (FAINT, "D")}


class DecisionChart:
    """Treating all and treating none are the backdrop, since every model shares them."""

    def __init__(self, table: pd.DataFrame) -> None:
        positives, negatives = table.attrs["sizes"]
        top = 1.12 * (positives or 1) / (positives + negatives)  # no net benefit beats prevalence
        with Chart("", 33, 19) as self._chart:
            ax, moving = self._chart.ax, self._chart.moving
            self._gain = moving(ax.fill([], [], color=_LOOKS["model"][0], alpha=0.13, lw=0)[0])
            self._model = moving(ax.plot([], [], color=_LOOKS["model"][0], lw=2, label="Model")[0])
            ax.plot(table["all"], "--", color=_LOOKS["all"][0], label="Treat all")
            ax.axhline(0, color=_LOOKS["none"][0], linewidth=1.5, label="Treat none")
            ax.set(xlim=(0, 1), ylim=(-0.25 * top, top), xlabel="Threshold", ylabel="Net benefit")
            for sample in ax.legend(loc="upper right").legend_handles:
                sample.set_animated(False)
            self._line = moving(ax.axvline(0, color=INK, linewidth=1.5))
            self._dots = {
                name: moving(ax.plot([], [], marker, color=colour, markersize=6)[0])
                for name, (colour, marker) in reversed(_LOOKS.items())
            }

    def html(self, table: pd.DataFrame, row: pd.Series) -> Markup:
        """The line goes through `row`, which is one of the table's."""
        chart, cuts, threshold = self._chart, table.index.to_numpy(), row.name
        model, everyone, nobody = table.to_numpy().T
        baseline = np.maximum(everyone, nobody)
        outline = np.r_[np.maximum(model, baseline), baseline[::-1]]
        self._gain.set_xy(np.c_[np.r_[cuts, cuts[::-1]], outline])
        self._model.set_data(cuts, model)
        self._line.set_xdata([threshold] * 2)
        for name, dot in self._dots.items():
            dot.set_data([threshold], [row[name]])
        # The grip sits low, clear of the dots. The whole line can be dragged.
        bottom, top = chart.ax.get_ylim()
        handle = drag({"threshold": chart.scales(chart.ax)[0]})
        parts = macros("explore/kit/parts.html")
        grip = parts.grip(*chart.place(chart.ax, threshold, [bottom, 0]), handle)
        reach = macros("explore/net_benefit/view.html").reach(
            *chart.place(chart.ax, threshold, [0, top]), handle
        )
        alt = (
            f"A decision curve. At the threshold {threshold:g}, the model’s net benefit is "
            f"{number(row['model'])}, and that of treating all is {number(row['all'])}."
        )
        return chart.html(alt, {chart.ax: reach + grip})
