"""Every score of a 2×2 table, with its written formula beside its arithmetic.

                 Predicted positive   Predicted negative
Actual positive  TP, true positive    FN, false negative
Actual negative  FP, false positive   TN, true negative
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from course_lib.metrics.labels import listing, spelling
from course_lib.refusal import Refusal

Method = TypeVar("Method", bound=Callable)


class Formula(NamedTuple):
    """How a score is shown. A view fills in TP, FN, FP, TN, "all", "recall" and "spec."."""

    name: str
    top: str
    bottom: str
    undefined: str  # why it can be 0/0


FORMULAS: dict[str, Formula] = {}  # by the name of the property


def formula(name: str, top: str, bottom: str, undefined: str) -> Callable[[Method], Method]:
    """Makes a score known by name to `score`, to the resampling tools and to the views."""

    def register(method: Method) -> Method:
        FORMULAS[method.__name__] = Formula(name, top, bottom, undefined)
        return method

    return register


def ratio(top: Any, bottom: Any) -> Any:
    """top / bottom. 0/0 is NaN, which means "undefined": the data say neither 0 nor 1.

    >>> ratio(1, 4), ratio(0, 0)
    (0.25, nan)
    """
    if getattr(bottom, "ndim", 0):  # an array of many tables' counts
        import numpy as np

        return top / np.where(bottom, bottom, np.nan)
    return top / bottom if bottom else math.nan


@dataclass(frozen=True)
class FourCounts:
    """The four counts of a 2×2 table, and the scores that are made of them.

    The counts are not checked here, as they are in `Confusion`. With Fractions the scores are
    exact, and with arrays each score is an array that holds a value for each table.

    >>> FourCounts(tp=6, fn=2, fp=4, tn=8).accuracy
    0.7
    """

    tp: Any
    fn: Any
    fp: Any
    tn: Any

    @property
    def counts(self) -> tuple[int, int, int, int]:
        """The counts in the order TP, FN, FP, TN: the lecture's a, b, c and d.

        >>> from course_lib import Confusion
        >>> Confusion(tp=6, fn=2, fp=4, tn=8).counts
        (6, 2, 4, 8)
        """
        return self.tp, self.fn, self.fp, self.tn

    @property
    def total(self) -> int:
        """The number of samples: TP + FN + FP + TN.

        >>> from course_lib import Confusion
        >>> Confusion(tp=6, fn=2, fp=4, tn=8).total
        20
        """
        return self.tp + self.fn + self.fp + self.tn

    @property
    @formula("Accuracy", "TP + TN", "all", undefined="there are no samples")
    def accuracy(self) -> float:
        """What proportion of all the predictions is right?

        accuracy = (TP + TN) / (TP + FN + FP + TN)

        >>> from course_lib import Confusion
        >>> Confusion(tp=6, fn=2, fp=4, tn=8).accuracy
        0.7
        """
        return ratio(self.tp + self.tn, self.total)

    @property
    @formula("Precision", "TP", "TP + FP", undefined="none predicted positive")
    def precision(self) -> float:
        """Of the samples that were predicted positive, what proportion really is positive?

        precision = TP / (TP + FP)

        It is also called the positive predictive value (PPV).

        >>> from course_lib import Confusion
        >>> Confusion(tp=6, fn=2, fp=4, tn=8).precision
        0.6
        """
        return ratio(self.tp, self.tp + self.fp)

    @property
    @formula("Recall", "TP", "TP + FN", undefined="none actually positive")
    def recall(self) -> float:
        """Of the samples that really are positive, what proportion did the model find?

        recall = TP / (TP + FN)

        It is also called sensitivity, or the true positive rate.

        >>> from course_lib import Confusion
        >>> Confusion(tp=6, fn=2, fp=4, tn=8).recall
        0.75
        """
        return ratio(self.tp, self.tp + self.fn)

    @property
    @formula("F1", "2×TP", "2×TP + FP + FN", undefined="no positives at all")
    def f1(self) -> float:
        """Are precision and recall both high? F1 is their harmonic mean.

        F1 = 2 × precision × recall / (precision + recall) = 2 TP / (2 TP + FP + FN)

        We use the second form, because it has a value even where precision is 0/0.

        >>> from course_lib import Confusion
        >>> round(Confusion(tp=6, fn=2, fp=4, tn=8).f1, 3)
        0.667
        """
        return ratio(2 * self.tp, 2 * self.tp + self.fp + self.fn)

    @property
    @formula("Specificity", "TN", "TN + FP", undefined="none actually negative")
    def specificity(self) -> float:
        """Of the samples that really are negative, what proportion was predicted negative?

        specificity = TN / (TN + FP)

        It is also called the true negative rate.

        >>> from course_lib import Confusion
        >>> Confusion(tp=6, fn=2, fp=3, tn=9).specificity
        0.75
        """
        return ratio(self.tn, self.tn + self.fp)

    @property
    @formula("Balanced accuracy", "recall + spec.", "2", undefined="a class has no samples")
    def balanced_accuracy(self) -> float:
        """What would the accuracy be if the two classes were equally large?

        balanced accuracy = (recall + specificity) / 2

        >>> from course_lib import Confusion
        >>> Confusion(tp=0, fn=1, fp=0, tn=99).balanced_accuracy
        0.5
        """
        return (self.recall + self.specificity) / 2

    @property
    @formula("NPV", "TN", "TN + FN", undefined="none predicted negative")
    def npv(self) -> float:
        """Of the samples that were predicted negative, what proportion really is negative?

        negative predictive value = TN / (TN + FN)

        >>> from course_lib import Confusion
        >>> Confusion(tp=6, fn=2, fp=4, tn=8).npv
        0.8
        """
        return ratio(self.tn, self.tn + self.fn)

    @property
    @formula(
        "MCC",
        "TP×TN − FP×FN",
        "√((TP + FP)×(TP + FN)×(TN + FP)×(TN + FN))",
        undefined="a row or a column is empty",
    )
    def mcc(self) -> float:
        """How strongly are the truth and the prediction correlated? 1 is perfect; 0 is chance.

        Matthews correlation = (TP × TN − FP × FN) / √((TP + FP)(TP + FN)(TN + FP)(TN + FN))

        >>> from course_lib import Confusion
        >>> round(Confusion(tp=6, fn=2, fp=4, tn=8).mcc, 3)
        0.408
        """
        tp, fn, fp, tn = self.counts
        margins = 1.0 * (tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)  # too large for an int64
        return ratio(tp * tn - fp * fn, margins**0.5)

    @property
    @formula(
        "Kappa",
        "2×(TP×TN − FP×FN)",
        "(TP + FP)×(FP + TN) + (TP + FN)×(FN + TN)",
        undefined="only one class occurs",
    )
    def kappa(self) -> float:
        """How much better than chance is the accuracy? 1 is perfect; 0 is chance.

        Cohen's kappa = (accuracy − chance) / (1 − chance)

        Chance is the mean accuracy of the same predictions in a random order. The code is this
        formula written in counts.

        >>> from course_lib import Confusion
        >>> Confusion(tp=6, fn=2, fp=4, tn=8).kappa
        0.4
        """
        tp, fn, fp, tn = self.counts
        return ratio(2 * (tp * tn - fp * fn), (tp + fp) * (fp + tn) + (tp + fn) * (fn + tn))

    def score(self, metric: str) -> float:
        """The score whose name is `metric`, such as "recall" or "balanced accuracy".

        >>> from course_lib import Confusion
        >>> Confusion(tp=6, fn=2, fp=4, tn=8).score("recall")
        0.75
        """
        name = spelling(str(metric)).replace(" ", "_")
        if name not in FORMULAS:
            choices = listing(list(FORMULAS), len(FORMULAS))
            raise Refusal(f"There is no metric {metric!r}. Choose from {choices}.")
        return getattr(self, name)
