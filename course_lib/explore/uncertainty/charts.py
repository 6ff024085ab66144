"""The charts on luck. Each function draws one, and returns a function that moves it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup
from scipy.special import gammaln

from course_lib.explore.kit.chart import FAINT, INK, LEGEND_ABOVE, Chart
from course_lib.explore.kit.templating import COLOURS, number
from course_lib.models.bootstrap import Interval

BLUE, AMBER, PURPLE = COLOURS["tp"], COLOURS["fp"], COLOURS["chosen"]
BARS = 70


def _line(chart: Chart, ax: Any, style: str, colour: str, **options: Any) -> Any:
    return chart.moving(ax.plot([], [], style, color=colour, solid_capstyle="butt", **options)[0])


def _stems(at: Any, low: Any, high: Any) -> tuple[np.ndarray, np.ndarray]:
    """Many upright strokes as one broken line, which is far quicker to draw than bars."""
    at, low, high, pen_up = np.broadcast_arrays(at, low, high, np.nan)
    return np.c_[at, at, pen_up].ravel(), np.c_[low, high, pen_up].ravel()


def _no_y_axis(ax: Any) -> None:
    ax.set_yticks([])
    ax.spines["left"].set_visible(False)


def interval_chart(
    intervals: Mapping[str, Mapping[int, Interval]],
) -> Callable[[str, int], Markup]:
    """It moves to a metric and a sample size."""
    sizes = list(intervals["accuracy"])
    lows = [each.low for by_size in intervals.values() for each in by_size.values()]
    floor = max(0.0, min(np.nanmin(lows) - 0.03, 0.8))
    with Chart(width=56, height=21, columns=2) as chart:
        left, right = chart.axes
        left.set(xlim=(floor - 0.01, 1.01), ylim=(0, 1.08), xlabel="score")
        left.set_title("The scores of 1,000 resamples")
        _no_y_axis(left)
        band = chart.moving(left.axvspan(0, 1, color=PURPLE, alpha=0.2, linewidth=0))
        bars = _line(chart, left, "-", BLUE, linewidth=2.5)
        right.set(xscale="log", xlim=(sizes[0] / 1.4, sizes[-1] * 1.4), ylim=(floor - 0.01, 1.01))
        right.set(xlabel="samples", ylabel="score", title="The 95% interval at each size")
        ticks = [25, 100, 400, 1600, 6400] if sizes[-1] <= 50_000 else [25, 1600, sizes[-1]]
        right.set_xticks(ticks, map(number, ticks))
        right.minorticks_off()
        spans = _line(chart, right, "-", FAINT, linewidth=2)
        chosen = _line(chart, right, "-", PURPLE, linewidth=7)
        centres = _line(chart, right, "o", INK, markersize=3)

    def draw(metric: str, size: int) -> Markup:
        result, every = intervals[metric][size], intervals[metric].values()
        scores, heights = np.unique(result.values[~np.isnan(result.values)], return_counts=True)
        if len(scores) > BARS:  # fewer get a bar each, since bins would catch them unevenly
            heights, edges = np.histogram(result.values, BARS, (floor, 1))
            scores = (edges[1:] + edges[:-1]) / 2
        bars.set_data(*_stems(scores, 0, heights / heights.max(initial=1)))
        band.set_bounds(result.low, 0, result.high - result.low, 1)
        spans.set_data(*_stems(sizes, [each.low for each in every], [each.high for each in every]))
        chosen.set_data([size, size], [result.low, result.high])
        centres.set_data(sizes, [result.estimate] * len(sizes))
        return chart.html(
            f"A histogram of {metric} over resamples of {size:,} samples, shaded from "
            f"{number(result.low)} to {number(result.high)}, beside the interval at every size."
        )

    return draw


def coin_chart(first: str, second: str) -> Callable[[int, int], Markup]:
    """It moves to the two counts of disagreements."""
    with Chart(width=35, height=11) as chart:
        ax = chart.ax
        ax.set(xlim=(-0.03, 1.03), ylim=(0, 1.25), title="How a fair coin splits the disagreements")
        ax.set_xticks([0, 0.5, 1], [f"all to {second}", "evenly", f"all to {first}"])
        ax.get_xticklabels()[0].set_ha("left")
        ax.get_xticklabels()[-1].set_ha("right")
        _no_y_axis(ax)
        tails = [chart.moving(ax.axvspan(0, 1, color=PURPLE, alpha=0.15, lw=0)) for _ in range(2)]
        usual, uneven = _line(chart, ax, "-", FAINT), _line(chart, ax, "-", PURPLE)
        seen = _line(chart, ax, "v", INK, markersize=7)
        label = chart.moving(ax.text(0, 1.13, "observed", va="center"))

    def draw(wins: int, losses: int) -> Markup:
        tosses = wins + losses
        heads = np.unique(np.linspace(0, tosses, 201).round())
        ways = -gammaln(heads + 1) - gammaln(tosses - heads + 1)
        heights = np.exp(ways - ways.max())
        shares, share = (heads / tosses, wins / tosses) if tosses else (heads + 0.5, 0.5)
        extreme = np.abs(2 * heads - tosses) >= abs(wins - losses)
        for line, chosen in ((usual, ~extreme), (uneven, extreme)):
            line.set_data(*_stems(shares[chosen], 0, heights[chosen]))
            line.set_linewidth(min(10, 240 / len(heads)))
        reach = min(share, 1 - share) + 0.03
        tails[0].set_bounds(-0.03, 0, reach, 1)
        tails[1].set_bounds(1.03 - reach, 0, reach, 1)
        seen.set_data([share], [1.13])
        label.set(x=share + (0.02 if share < 0.5 else -0.02), ha="left" if share < 0.5 else "right")
        return chart.html(
            f"The chance of each split of {tosses:,} coin tosses. "
            f"Splits at least as uneven as {wins:,} to {losses:,} are shaded."
        )

    return draw


def chance_chart(real: float, scores: np.ndarray, samples: int) -> Callable[[int], Markup]:
    """It moves to a number of shuffles. Each shuffle is a brick on the pile for its score."""
    step = -(-samples // 100) / samples  # one pile for each count, or for each few counts
    piles = np.floor((scores - real) / step + 1e-9)
    x, y = real + piles * step, pd.Series(piles).groupby(piles).cumcount().to_numpy() + 0.5
    with Chart(width=34, height=21) as chart:
        ax = chart.ax
        ax.set(xlim=(-0.02, 1.02), ylim=(0, 1.15 * y.max() + 1), ylabel="shuffles")
        ax.set_xlabel("cross-validated accuracy")
        ax.axvline(real, color=INK, linestyle="--", linewidth=1.2, label="the real labels")
        brick = {"markersize": min(12, 230 * step), "markeredgewidth": min(6, 95 / y.max())}
        worse = _line(chart, ax, "_", FAINT, **brick, label="a shuffle that did worse")
        as_good = _line(chart, ax, "_", AMBER, **brick, label="one that did as well, or better")
        latest = _line(chart, ax, "v", PURPLE, markersize=7, label="the latest")
        ax.legend(**LEGEND_ABOVE, ncols=2, columnspacing=1)

    def draw(count: int) -> Markup:
        good = piles[:count] >= 0
        worse.set_data(x[:count][~good], y[:count][~good])
        as_good.set_data(x[:count][good], y[:count][good])
        latest.set_data([x[count - 1]], [y[count - 1] + 0.5 + 0.04 * y.max()])
        return chart.html(
            f"The accuracies of the shuffles so far, from {number(scores[:count].min())} to "
            f"{number(scores[:count].max())}, piled up beside the real labels' {number(real)}."
        )

    return draw


def curse_chart(
    studies: Sequence[pd.DataFrame], means: pd.DataFrame
) -> Callable[[int, int], Markup]:
    """It moves to a study and a number of Ks tried, both counted from 1."""
    ks, counts = means.index.to_numpy(), np.arange(1, len(means) + 1)
    lowest = min(study[["loocv", "new"]].to_numpy().min() for study in studies)
    below = {"loc": "upper center", "bbox_to_anchor": (0.5, -0.2), "ncols": 3, "columnspacing": 1}
    with Chart(width=56, height=21, columns=2) as chart:
        left, right = chart.axes
        left.set(xlim=(0, ks[-1] + 1), ylim=(lowest - 0.02, 1.03), xticks=ks, xlabel="K")
        left.set(ylabel="accuracy", title="One study")
        untried = _line(chart, left, "o-", PURPLE, markersize=4, alpha=0.2)
        new = _line(chart, left, "s--", INK, markersize=3, linewidth=1, label="new samples")
        own = _line(chart, left, "o-", PURPLE, markersize=4, label="LOOCV")
        winner = _line(chart, left, "o", PURPLE, markersize=12, fillstyle="none", label="winner")
        left.legend(handles=[own, winner, new], **below)
        winners = {
            "own": _line(chart, right, "o-", PURPLE, markersize=4, label="own score"),
            "nested": _line(chart, right, "^:", "#009e73", markersize=4, label="nested"),
            "fresh": _line(chart, right, "s--", INK, markersize=3, lw=1, label="new samples"),
        }
        right.update_datalim([(1, means.to_numpy().min()), (len(means), means.to_numpy().max())])
        right.autoscale_view()
        right.set(xticks=counts, xlabel="values of K tried", title="The winners of all the studies")
        right.legend(**below)
        marker = chart.moving(right.axvline(1, color=PURPLE, linewidth=8, alpha=0.25))

    def draw(study: int, tried: int) -> Markup:
        table = studies[study - 1].iloc[:tried]
        untried.set_data(ks, studies[study - 1]["loocv"])
        own.set_data(table.index, table["loocv"])
        new.set_data(table.index, table["new"])
        winner.set_data(table["winner"].iloc[-1:], table["own"].iloc[-1:])
        marker.set_xdata([tried, tried])
        # Only so far, since the whole curves would answer the lesson's question.
        for name, line in winners.items():
            line.set_data(counts[:tried], means[name].iloc[:tried])
        return chart.html(
            f"Study {study}'s accuracy at each K, within the study and on new samples. Beside it, "
            "the three mean scores of the table below, against the number of Ks tried."
        )

    return draw
