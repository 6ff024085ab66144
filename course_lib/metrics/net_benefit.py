"""Whether acting on a model does more good than treating everyone, or no one."""

from collections.abc import Iterable
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from course_lib.metrics.calibration import probability_curve
from course_lib.metrics.labels import Labels
from course_lib.refusal import Refusal

STRATEGIES = ("model", "all", "none")
THRESHOLDS = tuple(hundredths / 100 for hundredths in range(1, 100))


def benefit(tp: Any, fp: Any, total: int, threshold: Any) -> Any:
    """The net benefit of `tp` and `fp` among `total` samples: (TP − FP × t / (1 − t)) / total.

    >>> benefit(tp=30, fp=20, total=100, threshold=0.5)
    0.1
    """
    return (tp - fp * threshold / (1 - threshold)) / total


def net_benefit(
    actual: Labels,
    probabilities: Iterable[float],
    positive: Any = None,
    thresholds: Iterable[float] | float | None = None,
) -> pd.DataFrame:
    """Does acting on the model do more good than treating everyone, or treating no one?

    net benefit = (TP − FP × t / (1 − t)) / all

    A patient is treated if the probability is at or above the threshold t. The odds t / (1 − t)
    say how much a needless treatment costs, compared with the benefit of a needed one.

    actual: each sample's true class.
    probabilities: each sample's probability of being positive.
    positive: the class that needs treatment. For True and False, or 1 and 0, leave it out.
    thresholds: the values of t. They are 0.01 to 0.99 unless you give others.

    The result is a DataFrame with a row for each threshold, and the columns "model", "all" and
    "none". Its plot is called a decision curve.

    >>> net_benefit([1, 1, 0, 0], [0.9, 0.6, 0.4, 0.1], thresholds=[0.5]).loc[0.5].to_dict()
    {'model': 0.5, 'all': 0.0, 'none': 0.0}
    """
    cuts = _checked(THRESHOLDS if thresholds is None else thresholds)
    curve = probability_curve(actual, probabilities, positive)
    steps = curve.steps_at(cuts)
    tp, fp, total = curve.tp[steps], curve.fp[steps], curve.positives + curve.negatives
    model = benefit(tp, fp, total, cuts)
    everyone = benefit(curve.positives, curve.negatives, total, cuts)
    table = pd.DataFrame(
        {"model": model, "all": everyone, "none": 0.0}, pd.Index(cuts, name="threshold")
    )
    # cl.explain needs the counts. As columns, they would spoil table.plot().
    table.attrs = {
        "classes": curve.classes,
        "sizes": (curve.positives, curve.negatives),
        "treated": {cut: (int(a), int(b)) for cut, a, b in zip(cuts.tolist(), tp, fp, strict=True)},
    }
    return table


def _checked(thresholds: Any) -> np.ndarray:
    several = np.iterable(thresholds) and not isinstance(thresholds, str)
    given = list(thresholds) if several else [thresholds]
    if not (given and all(isinstance(cut, Real) and 0 <= float(cut) < 1 for cut in given)):
        raise Refusal(
            "Each threshold is a probability, from 0 up to but not including 1, as in "
            f"thresholds=[0.1, 0.2]. These are {thresholds!r:.60}."
        )
    # So that the 0.30000000000000004 of np.arange can be looked up as 0.3.
    return np.array(
        [f"{cut:.7g}" if isinstance(cut, np.float32) else f"{float(cut):.15g}" for cut in given],
        float,
    )
