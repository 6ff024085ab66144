"""For whom does a model fail? A 2×2 table for each group, such as each hospital."""

from typing import Any

import numpy as np
import pandas as pd

from course_lib.metrics.binary import CELLS, find_positive
from course_lib.metrics.columns import column, encode, encode_classes, line_up
from course_lib.metrics.formulas import ratio
from course_lib.metrics.intervals import wilson
from course_lib.metrics.labels import Labels

# Each is a share of samples, so Wilson's interval suits it: the cells on top, and those below.
SHARES = {
    "prevalence": (("tp", "fn"), CELLS),
    "accuracy": (("tp", "tn"), CELLS),
    "recall": (("tp",), ("tp", "fn")),
    "specificity": (("tn",), ("tn", "fp")),
    "precision": (("tp",), ("tp", "fp")),
    "npv": (("tn",), ("tn", "fn")),
}


def share_counts(counts: dict[str, np.ndarray], score: str) -> tuple[np.ndarray, np.ndarray]:
    """The top and the bottom of a score's fraction in each group, from its four counts."""
    top, bottom = (np.sum([counts[cell] for cell in cells], axis=0) for cells in SHARES[score])
    return top, bottom


def by_group(
    actual: Labels, predicted: Labels, groups: Labels, positive: Any = None, *, level: float = 0.95
) -> pd.DataFrame:
    """Does the model work equally well for every group, such as each hospital or each sex?

    actual: each sample's true class.
    predicted: the class that the model gave to each sample.
    groups: each sample's group.
    positive: the class that you are looking for. For True and False, or 1 and 0, leave it out.
    level: the confidence level of the intervals.

    The result is a DataFrame with a row for each group. Its columns are `n`, the four counts, and
    the prevalence, accuracy, recall, specificity, precision and NPV. Each score has its Wilson
    interval, as in `recall_low` and `recall_high`. All three are NaN where the score is 0/0.

    >>> table = by_group([1, 1, 1, 1], [1, 1, 1, 0], ["men", "men", "women", "women"])
    >>> table["recall"].to_dict()
    {'men': 1.0, 'women': 0.5}
    """
    labels, answers = column(actual, "actual"), column(predicted, "predicted")
    truth, guess = encode_classes(labels, answers)
    code, classes = find_positive(truth.labels, positive)
    named = labels if isinstance(labels, pd.Series) else answers
    given = line_up(named, column(groups, "groups"), ("actual", "groups"))
    group = encode(given, "groups", classes=True).for_display()

    cell = 2 * (truth.codes != code) + (guess.codes != code)  # its place in CELLS
    counts = np.bincount(4 * group.codes + cell, minlength=4 * len(group.labels)).reshape(-1, 4)
    name = getattr(given, "name", None) or "group"
    index = pd.Index(group.labels, name=name, tupleize_cols=False)
    cells = dict(zip(CELLS, counts.T, strict=True))
    scores = {}
    for score in SHARES:
        top, bottom = share_counts(cells, score)
        scores[score] = ratio(top, bottom)
        scores[f"{score}_low"], scores[f"{score}_high"] = wilson(top, bottom, level)
    table = pd.DataFrame({"n": counts.sum(axis=1), **cells, **scores}, index)
    table.attrs = {"classes": classes, "level": level}  # for cl.explain
    return table
