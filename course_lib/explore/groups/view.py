"""Each group's scores side by side, with the counts and the interval behind each."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from markupsafe import Markup

from course_lib.explore.kit.templating import macros
from course_lib.metrics.binary import CELLS
from course_lib.metrics.formulas import ratio
from course_lib.metrics.groups import SHARES, share_counts
from course_lib.metrics.intervals import wilson
from course_lib.metrics.ties import are_rounded_from

MOST_GROUPS = 20
MOST_DOTS = 400  # in all the groups together
DOT_ROWS = 10
SHOWN = ("accuracy", "recall", "specificity", "precision")


class Share(NamedTuple):
    top: int
    bottom: int
    low: float
    high: float


def fits(table: pd.DataFrame) -> bool:
    """Whether this is a table from `by_group`, or some rows of one, perhaps rounded."""
    if not ("level" in table.attrs and {"n", *CELLS, *SHARES} <= set(table.columns)):
        return False
    if any(table[cell].dtype.kind != "i" for cell in CELLS):
        return False
    counts = {cell: table[cell].to_numpy() for cell in CELLS}
    exact = [sum(counts.values()), *(ratio(*share_counts(counts, score)) for score in SHARES)]
    return are_rounded_from(table[["n", *SHARES]].T, exact)


def shares(counts: dict[str, np.ndarray], score: str, level: float) -> list[Share]:
    top, bottom = share_counts(counts, score)
    ends = wilson(top, bottom, level)
    return [Share(*each) for each in zip(top, bottom, *ends, strict=True)]


def worked(table: pd.DataFrame, scores: Sequence[str] = SHOWN) -> Markup:
    """A row per group and a column per score. Of many groups, the largest are shown."""
    shown = table if len(table) <= MOST_GROUPS else table.nlargest(MOST_GROUPS, "n")
    counts = {cell: shown[cell].to_numpy() for cell in CELLS}
    columns = {score: shares(counts, score, table.attrs["level"]) for score in scores}
    return macros("explore/groups/view.html").worked(shown, columns, len(table))


def found_and_missed(table: pd.DataFrame) -> Markup:
    """Each group's positives as a crowd of dots, so that a small group looks small."""
    found, missed = table["tp"].to_numpy(), table["fn"].to_numpy()
    per_dot = math.ceil((found + missed).sum() / MOST_DOTS) or 1
    crowds = [
        (name, tp, fn, round(tp / per_dot), round(fn / per_dot))
        for name, tp, fn in zip(table.index, found, missed, strict=True)
    ]
    return macros("explore/groups/view.html").crowds(
        crowds, DOT_ROWS, per_dot, table.attrs["classes"][0]
    )
