"""The charts on cross-validation. Each function draws one, and returns a function that moves it."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from markupsafe import Markup
from matplotlib.artist import Artist

from course_lib.explore.kit.chart import FAINT, INK, LEGEND_ABOVE, Chart, class_style
from course_lib.explore.kit.templating import CLASS_COLOURS, COLOURS, number, short
from course_lib.models.features import Samples
from course_lib.models.knn import KNN, votes_by_k

MAP_STEPS = 90  # across, and up


def shuffle_chart(lowest: float, shuffles: int) -> Callable[[np.ndarray, int], Markup]:
    """It moves to a table of scores (a row per shuffle, a column per fold) and one of its rows."""
    with Chart(width=37, height=18) as chart:
        ax = chart.ax
        ax.set(xlim=(-0.7, shuffles - 0.3), ylim=(lowest - 0.01, 1.01))
        ax.set(xlabel="shuffle (seed)", ylabel="accuracy", xticks=range(0, shuffles, 2))
        band = chart.moving(ax.axvspan(0, 0.8, color=COLOURS["chosen"], alpha=0.2, linewidth=0))
        [folds] = ax.plot([], [], "_", color=FAINT, markersize=10, label="one fold")
        [means] = ax.plot([], [], "o", color=COLOURS["tp"], markersize=6, label="mean of the folds")
        chart.moving(folds), chart.moving(means)
        ax.legend(**LEGEND_ABOVE, ncols=2)

    def draw(scores: np.ndarray, seed: int) -> Markup:
        seeds = np.arange(shuffles)
        folds.set_data(seeds.repeat(scores.shape[1]), scores.ravel())
        means.set_data(seeds, scores.mean(axis=1))
        band.set_x(seed - 0.4)
        alt = (
            f"Each fold's accuracy, and their mean, for {shuffles} shuffles. "
            f"Single folds run from {number(scores.min())} to {number(scores.max())}."
        )
        return chart.html(alt, {ax: chart.columns(ax, "seed", range(shuffles))})

    return draw


def overfitting_chart(
    data: Samples, curves: pd.DataFrame, baseline: float, settings: tuple[str, str | None] | None
) -> Callable[[int], Markup]:
    """It moves to a K. With KNN's `settings`, a map of its answers goes beside the curves."""
    ks = curves.index.tolist()
    widths = [4, 3] if settings else [1]
    with Chart(
        width=56 if settings else 36, height=25, columns=len(widths), width_ratios=widths
    ) as chart:
        ax = chart.axes[-1]
        ax.plot(curves["training"], "s--", color=INK, markersize=3, linewidth=1, label="training")
        ax.plot(curves["validation"], "o-", color="#009e73", markersize=4, label="validation")
        ax.axhline(baseline, color=FAINT, linestyle=":", label="baseline")
        ax.set(xscale="log", xlabel="K", ylabel="accuracy", title="Accuracy over 5 folds")
        ticks = [k for k in ks if k in (1, 3, 5, 9, 21, 45, 101, 201)]
        ax.set_xticks(ticks, map(str, ticks))
        ax.minorticks_off()
        ax.legend(loc="lower center", bbox_to_anchor=(0.5, 0.06))
        marker = chart.moving(ax.axvline(1, color=COLOURS["chosen"], linewidth=5, alpha=0.4))
        if settings:
            regions = _map(chart, data, KNN(ks[-1], *settings), ks)

    def draw(k: int) -> Markup:
        marker.set_xdata([k, k])
        alt = f"Training and validation accuracy against K, with K = {k} marked."
        if settings:
            for its_k, region in regions:
                region.set_visible(its_k == k)
            alt += " Beside it, the samples on a map of the class that this K predicts."
        return chart.html(alt, {ax: chart.columns(ax, "k", ks)})

    return draw


def _map(chart: Chart, data: Samples, model: KNN, ks: list[int]) -> list[tuple[int, Artist]]:
    """Draw the samples. Returns the tinted regions, one for each class at each K."""
    ax, codes = chart.ax, data.classes.codes
    for code, label in enumerate(data.classes.labels):
        points = data.values[codes == code].T
        ax.plot(*points, **class_style(code), markersize=2.2, label=short(label, 14))
    across, up = ("feature 1", "feature 2") if data.columns is None else map(short, data.columns)
    ax.set(xlabel=across, ylabel=up, title="What KNN answers, trained on them all")
    if len(data.classes.labels) <= 4:
        ax.legend(loc="upper center", bbox_to_anchor=(0.5, -0.16), ncols=4, markerscale=2)
    (left, right), (bottom, top) = ax.get_xlim(), ax.get_ylim()
    ax.set(xlim=(left, right), ylim=(bottom, top))  # or the regions would widen them
    x, y = np.meshgrid(np.linspace(left, right, MAP_STEPS), np.linspace(bottom, top, MAP_STEPS))
    neighbours = model.fit(data.values, codes).neighbours(np.c_[x.ravel(), y.ravel()])
    regions = []
    for k, answers in zip(ks, votes_by_k(codes[neighbours], ks).T, strict=True):
        for code in np.unique(answers):
            inside = (answers == code).reshape(x.shape)
            region = ax.contourf(x, y, inside, [0.5, 1.5], colors=CLASS_COLOURS[code], alpha=0.25)
            regions.append((k, chart.moving(region)))
    return regions
