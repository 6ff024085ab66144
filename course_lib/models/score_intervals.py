"""95% intervals that stay honest for a small class.

The bootstrap cannot redraw an outcome that it has not seen, so it takes 0 of 8 for certain.
Wilson's interval does not, and these are built on it.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from statistics import NormalDist

import numpy as np

from course_lib.metrics.formulas import Counts
from course_lib.metrics.groups import SHARES
from course_lib.metrics.intervals import wilson
from course_lib.metrics.roc import Roc
from course_lib.models.bootstrap import Interval

LEVEL = 0.95


def of_table(table: Counts, metric: str) -> Interval:
    if metric == "balanced_accuracy":
        return of_mean(metric, [of_table(table, "recall"), of_table(table, "specificity")])
    if metric == "f1":  # it rises with the share of TP among TP, FN and FP, and with nothing else
        shares = wilson(table.tp, table.tp + table.fn + table.fp)
        low, high = (Counts(share, 1 - share, 0, 0).f1 for share in shares)
    else:
        top, bottom = (sum(getattr(table, cell) for cell in cells) for cells in SHARES[metric])
        low, high = wilson(top, bottom)
    return _interval(metric, table.score(metric), low, high)


def of_share(metric: str, successes: int, total: int) -> Interval:
    return _interval(metric, successes / total, *wilson(successes, total))


def of_mean(metric: str, parts: Sequence[Interval]) -> Interval:
    """Newcombe's square-and-add, for independent parts: on each side, their margins combine."""
    mean = math.fsum(part.estimate for part in parts) / len(parts)
    below = math.hypot(*(part.estimate - part.low for part in parts)) / len(parts)
    above = math.hypot(*(part.high - part.estimate for part in parts)) / len(parts)
    return _interval(metric, mean, mean - below, mean + above)


def of_macro_recall(classes: Sequence[Counts]) -> Interval:
    """Square-and-add is too narrow for many tiny classes. Wilson's for all of them is not."""
    present = [each for each in classes if each.tp + each.fn]
    added = of_mean("macro recall", [of_table(each, "recall") for each in present])
    # As many equally weighted rows as would vary as much as these unequally weighted ones.
    rows = round(len(present) ** 2 / sum(1 / (each.tp + each.fn) for each in present))
    return covering(added, of_share("", round(added.estimate * rows), rows))


def of_auc(curve: Roc) -> Interval:
    """Newcombe's (2006) score interval: each true AUC from which this one is no surprise."""
    if math.isnan(curve.auc):
        return _interval("auc", math.nan, math.nan, math.nan)
    true = np.append(np.linspace(0, 1, 10_001), curve.auc)
    others = (curve.positives + curve.negatives) / 2 - 1
    shared = 1 + others * ((1 - true) / (2 - true) + true / (1 + true))
    variance = true * (1 - true) * shared / (curve.positives * curve.negatives)
    z = NormalDist().inv_cdf((1 + LEVEL) / 2)
    plausible = true[abs(true - curve.auc) <= z * np.sqrt(variance)]
    return _interval("auc", curve.auc, plausible.min(), plausible.max())


def covering(first: Interval, other: Interval) -> Interval:
    """Each of the two methods is too narrow on some data, so each end is the farther one."""
    low, high = np.fmin(first.low, other.low), np.fmax(first.high, other.high)
    return replace(first, low=float(low), high=float(high))


def _interval(metric: str, estimate: float, low: float, high: float) -> Interval:
    name = metric.replace("_", " ")
    return Interval(name, float(estimate), float(low), float(high), LEVEL, np.empty(0), "Wilson")
