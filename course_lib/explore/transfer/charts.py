"""Where a model was trained and where it is tested, and its learning curve."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup

from course_lib.explore.kit.chart import FAINT, INK, Chart
from course_lib.explore.kit.handles import click, drag_along
from course_lib.explore.kit.templating import COLOURS, macros, number, short
from course_lib.models.transfer import Study

OTHERS = "All the others"


def journey(study: Study, train: str, test: str) -> Markup:
    """Two columns of sites to click, with an arrow from each that trains to the one that tests."""
    sites = [
        {
            "name": name,
            "size": int(site.sum()),
            "prevalence": study.is_positive[site].mean(),
            "trains": name == train or (train == OTHERS and name != test),
            "train_here": click({"train": name}),
            "test_here": click({"test": name}),
        }
        for name, site in study.sites.items()
    ]
    others = (OTHERS, train == OTHERS, click({"train": OTHERS}))
    return macros("explore/transfer/view.html").journey(
        sites, others, train, list(study.sites).index(test), study.classes[0]
    )


def folds(study: Study, held_out: Sequence[np.ndarray], areas: pd.Series) -> Markup:
    """Who is in each fold, site by site, and the AUC that it gave."""
    counts = [[int(np.sum(fold & site)) for site in study.sites.values()] for fold in held_out]
    rows = zip(counts, areas, strict=True)
    return macros("explore/transfer/view.html").folds(
        list(study.sites), rows, areas, np.max(counts)
    )


class LearningChart:
    """Each training set's score is a dot, and a line joins their means."""

    SCORES = ("AUC", "mean probability")

    def __init__(self, sizes: Sequence[int], positive: str) -> None:
        self._sizes, self._positive = sizes, short(positive, 16)
        with Chart("", 56, 17, 2) as self._chart:
            ranking, level = self._chart.axes
            self._marks = [self._draw(ax) for ax in self._chart.axes]
            ranking.set(title="AUC", ylim=(0.4, 1))
            ranking.axhline(0.5, color=FAINT, linestyle=":")
            level.set(title="Mean probability", ylim=(0, 1.08))
            self._truth = self._chart.moving(level.axhline(0, color=COLOURS["fn"], linestyle="--"))
            self._label = self._chart.moving(level.text(sizes[-1], 0, "", ha="right"))

    def _draw(self, ax: Any) -> list[Any]:
        sizes, blue = self._sizes, COLOURS["tp"]
        ax.set(xscale="log", xlim=(sizes[0] / 1.3, sizes[-1] * 1.3), xlabel="Training samples")
        ticks = sizes[:: -(-len(sizes) // 7)]
        ax.set_xticks(ticks, [f"{size:,}" for size in ticks])
        ax.minorticks_off()
        dots = ax.plot([], [], "o", color=blue, markersize=4, alpha=0.45, markeredgewidth=0)
        means = ax.plot([], [], "o-", color=INK, linewidth=1.6, markersize=4)
        return [self._chart.moving(each) for each in (*dots, *means)]

    def _knob(self, ax: Any, size: int) -> Markup:
        """It runs along the foot of the chart, where it hides no dot."""
        bottom, top = ax.get_ylim()
        places = self._chart.place(ax, self._sizes, bottom + 0.07 * (top - bottom))
        stops = dict(zip(self._sizes, places, strict=True))
        handle = drag_along((at, {"size": each}) for each, at in stops.items())
        return macros("explore/kit/parts.html").knob(stops[size], handle)

    def html(self, scores: Mapping[int, pd.DataFrame]) -> Markup:
        """`scores` holds the sizes so far, each with a row per model."""
        chart, size, handles = self._chart, max(scores), {}
        latest = scores[size].mean()
        for ax, name, (dots, means) in zip(chart.axes, self.SCORES, self._marks, strict=True):
            values = np.array([table[name].to_numpy() for table in scores.values()])
            spread = np.geomspace(0.9, 1 / 0.9, values.shape[1])  # so that no dot hides another
            dots.set_data(
                np.outer(list(scores), spread).ravel(), values.clip(*ax.get_ylim()).ravel()
            )
            means.set_data(list(scores), values.mean(axis=1).clip(*ax.get_ylim()))
            handles[ax] = self._knob(ax, size)
        self._truth.set_ydata([latest["prevalence"]] * 2)
        above = latest["prevalence"] > latest["mean probability"]
        self._label.set(y=latest["prevalence"] + (0.03 if above else -0.09))
        self._label.set_text(f"really {self._positive}: {number(latest['prevalence'])}")
        alt = (
            f"Learning curves, as far as {size:,} training samples. There the AUC is "
            f"{number(latest['AUC'])}, and the mean probability is "
            f"{number(latest['mean probability'])}."
        )
        return chart.html(alt, handles) + macros("explore/transfer/view.html").learnt(
            scores[size], self.SCORES
        )
