"""Many classes: a 2×2 table for each class, and three ways to average their scores."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from course_lib.metrics.binary import Confusion
from course_lib.metrics.formulas import ratio
from course_lib.metrics.labels import (
    Labels,
    count_together,
    display_order,
    listing,
    refuse_too_many_classes,
    spelling,
)
from course_lib.metrics.printed_matrix import read_counts
from course_lib.refusal import Refusal

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd

WHOLE_TABLE = ("accuracy", "mcc", "kappa")  # the scores that need no positive class and no average
AVERAGES = ("macro", "weighted", "pooled")


class Average(float):
    """A weighted mean of the classes' scores. It is a number that remembers its working.

    `terms` gives each class's score and weight. `left_out` lists the classes whose score is
    undefined (0/0), which are not in the mean.
    """

    name: str
    terms: dict[Any, tuple[float, int]]
    left_out: list[Any]

    def __repr__(self) -> str:
        note = f" (undefined, so left out: {listing(self.left_out)})" if self.left_out else ""
        return float.__repr__(self) + note

    __str__ = float.__repr__


class Pooled(float):
    """A score of the one-vs-rest tables added together. `counts` is their sum."""

    counts: Confusion


def average(name: str, scores: Mapping[Any, float], weights: Sequence[int]) -> Average:
    """The weighted mean Σ score × weight / Σ weight, of the `scores` that are defined.

    >>> average("Weighted recall", {"A": 1.0, "B": 0.5}, weights=[3, 1])
    0.875
    """
    terms = {
        label: (score, weight)
        for (label, score), weight in zip(scores.items(), weights, strict=True)
        if not math.isnan(score)
    }
    weighted_sum = math.fsum(score * weight for score, weight in terms.values())
    result = Average(ratio(weighted_sum, sum(weight for _, weight in terms.values())))
    result.name, result.terms = name, terms
    result.left_out = [label for label in scores if label not in terms]
    return result


@dataclass(frozen=True, eq=False)
class MulticlassConfusion:
    """A confusion matrix: `rows[i][j]` samples of class `labels[i]` were predicted as `labels[j]`.

    Make one with `multiclass_confusion` or `from_counts`.

    >>> from_counts([[4, 1], [2, 3]], labels=["A", "B"])
    MulticlassConfusion(labels=['A', 'B'], rows=[[4, 1], [2, 3]])
    """

    labels: list[Any]
    rows: list[list[int]]

    def __post_init__(self) -> None:
        if hasattr(self.rows, "tolist"):  # an array
            object.__setattr__(self, "rows", self.rows.tolist())

    @property
    def table(self) -> "pd.DataFrame":
        """The matrix as a DataFrame, with a row for each actual class.

        >>> from_counts([[4, 1], [2, 3]], ["A", "B"]).table.loc["B"].tolist()
        [2, 3]
        """
        import pandas as pd

        actual, predicted = (pd.Index(self.labels, name=name) for name in ("actual", "predicted"))
        return pd.DataFrame(self.counts, index=actual, columns=predicted)

    @property
    def counts(self) -> "np.ndarray":
        """The matrix as a numpy array.

        >>> from_counts([[4, 1], [2, 3]]).counts.shape
        (2, 2)
        """
        import numpy as np

        return np.array(self.rows, dtype=np.int64)

    @cached_property
    def sizes(self) -> list[int]:
        """How many samples each class really has: the totals of the rows.

        >>> from_counts([[4, 1], [2, 3]]).sizes
        [5, 5]
        """
        return [sum(row) for row in self.rows]

    @cached_property
    def answers(self) -> list[int]:
        """How often each class was predicted: the totals of the columns.

        >>> from_counts([[4, 1], [2, 3]]).answers
        [6, 4]
        """
        return [sum(column) for column in zip(*self.rows, strict=True)]

    @cached_property
    def diagonal(self) -> list[int]:
        """How many samples of each class were predicted rightly.

        >>> from_counts([[4, 1], [2, 3]]).diagonal
        [4, 3]
        """
        return [row[place] for place, row in enumerate(self.rows)]

    @property
    def right(self) -> int:
        """The number of right predictions: the sum of the diagonal.

        >>> from_counts([[4, 1], [2, 3]]).right
        7
        """
        return sum(self.diagonal)

    @cached_property
    def total(self) -> int:
        """The number of samples.

        >>> from_counts([[4, 1], [2, 3]]).total
        10
        """
        return sum(self.sizes)

    @property
    def accuracy(self) -> float:
        """What proportion of all the predictions is right?

        accuracy = the sum of the diagonal / all

        >>> from_counts([[4, 1], [2, 3]]).accuracy
        0.7
        """
        return ratio(self.right, self.total)

    @property
    def baseline(self) -> float:
        """The baseline of `accuracy`: the accuracy of always answering with the largest class.

        >>> from_counts([[7, 1], [1, 1]]).baseline
        0.8
        """
        return baseline_accuracy(self.sizes)

    @property
    def baseline_table(self) -> "MulticlassConfusion":
        """The matrix of always answering with the largest class, for any other score's baseline.

        >>> from_counts([[7, 1], [1, 1]]).baseline_table.macro("recall")
        0.5
        """
        largest = self.sizes.index(max(self.sizes))
        before, after = [0] * largest, [0] * (len(self.labels) - largest - 1)
        return MulticlassConfusion(self.labels, [[*before, size, *after] for size in self.sizes])

    @property
    def kappa(self) -> float:
        """How much better than chance is the accuracy? 1 is perfect; 0 is chance.

        Cohen's kappa = (accuracy − chance) / (1 − chance)
        chance = Σ row total × column total / all²

        >>> from_counts([[4, 1], [2, 3]]).kappa
        0.4
        """
        chance = _sum_of_products(self.sizes, self.answers)
        return ratio(self.right * self.total - chance, self.total**2 - chance)

    @property
    def mcc(self) -> float:
        """How strongly are the truth and the prediction correlated? 1 is perfect; 0 is chance.

        Matthews correlation = (accuracy − chance) / √((1 − Σ a²)(1 − Σ p²))

        Here a and p are a class's proportions of the actual and of the predicted labels, and
        chance is Σ a × p.

        >>> round(from_counts([[4, 1], [2, 3]]).mcc, 3)
        0.408
        """
        chance = _sum_of_products(self.sizes, self.answers)
        actual_spread = self.total**2 - _sum_of_products(self.sizes, self.sizes)
        predicted_spread = self.total**2 - _sum_of_products(self.answers, self.answers)
        spread = math.sqrt(actual_spread * predicted_spread)
        return ratio(self.right * self.total - chance, spread)

    def score(self, metric: str) -> float:
        """The score whose name is `metric`, such as "kappa" or "macro recall".

        >>> from_counts([[3, 1], [1, 1]]).score("macro recall")
        0.625
        """
        name = spelling(str(metric).replace("_", " "))
        how, _, rest = name.partition(" ")
        if name in WHOLE_TABLE:
            return getattr(self, name)
        if how in AVERAGES:
            return getattr(self, how)(rest)
        raise Refusal(
            f"A table of many classes has no score {metric!r}. Choose from "
            f"{listing(WHOLE_TABLE)}, or name an average, such as 'macro recall'."
        )

    def one_vs_rest(self, label: Any) -> Confusion:
        """The 2×2 table in which the class `label` is positive and every other class is negative.

        TP is the class's entry on the diagonal. FN is the rest of its row, FP is the rest of its
        column, and TN is everything else.

        >>> from_counts([[4, 1, 0], [1, 1, 0], [1, 0, 2]], ["A", "B", "C"]).one_vs_rest("A")
        Confusion(tp=4, fn=1, fp=2, tn=3)
        """
        if label not in self.labels:
            raise Refusal(f"{label!r} is not one of the labels: {listing(self.labels)}.")
        place = self.labels.index(label)
        tp = self.diagonal[place]
        fn = self.sizes[place] - tp
        fp = self.answers[place] - tp
        return Confusion(tp, fn, fp, self.total - tp - fn - fp, classes=(str(label), "the rest"))

    @cached_property
    def _tables(self) -> dict[Any, Confusion]:
        return {label: self.one_vs_rest(label) for label in self.labels}

    def per_class(self, metric: str) -> dict[Any, float]:
        """Each class's score against the rest. `metric` is a name such as "recall" or "f1".

        >>> from_counts([[3, 1], [1, 1]], ["A", "B"]).per_class("recall")
        {'A': 0.75, 'B': 0.5}
        """
        return {label: table.score(metric) for label, table in self._tables.items()}

    def macro(self, metric: str) -> Average:
        """The macro-average of `metric`, in which every class counts equally.

        macro-average = Σ score / the number of classes

        A class whose score is undefined (0/0) is left out, and is named in `left_out`.

        >>> from_counts([[3, 1], [1, 1]]).macro("recall")
        0.625
        """
        return average(f"Macro {metric}", self.per_class(metric), [1] * len(self.labels))

    def weighted(self, metric: str) -> Average:
        """The average of `metric` in which every class counts by its size.

        weighted average = Σ size × score / Σ size

        `weighted("recall")` is the micro-average of the 2022 notes, and equals the accuracy.

        >>> from_counts([[6, 2], [1, 1]]).weighted("recall")
        0.7
        """
        return average(f"Weighted {metric}", self.per_class(metric), self.sizes)

    def pooled(self, metric: str) -> Pooled:
        """Add the classes' one-vs-rest tables together, and take `metric` of the sum.

        pooled accuracy = Σ (TP + TN) / Σ (TP + FN + FP + TN)

        `pooled("accuracy")` is the micro-average of the 2024 notes.

        >>> from_counts([[4, 1, 0], [1, 1, 0], [1, 0, 2]]).pooled("accuracy")
        0.8
        """
        tables = [table.counts for table in self._tables.values()]
        tp, fn, fp, tn = (sum(cell) for cell in zip(*tables, strict=True))
        counts = Confusion(tp, fn, fp, tn, classes=("the class", "the rest"))
        result = Pooled(counts.score(metric))
        result.counts = counts
        return result


def multiclass_confusion(actual: Labels, predicted: Labels) -> MulticlassConfusion:
    """Count the samples by their actual class (the rows) and their predicted class (the columns).

    actual: each sample's true class, as a list, an array or a Series.
    predicted: the class that the model gave to each sample.

    The result has `accuracy`, `macro(metric)`, `weighted(metric)`, `pooled(metric)` and more.

    >>> matrix = multiclass_confusion(["A", "A", "B", "C"], ["A", "B", "B", "C"])
    >>> matrix.rows
    [[1, 1, 0], [0, 1, 0], [0, 0, 1]]
    >>> matrix.accuracy
    0.75
    """
    seen = count_together(actual, predicted, classes=True)
    labels = display_order({label for pair in seen for label in pair}, actual, predicted)
    refuse_too_many_classes(len(labels))
    place = {label: number for number, label in enumerate(labels)}
    rows = [[0] * len(labels) for _ in labels]
    for (truth, guess), samples in seen.items():
        rows[place[truth]][place[guess]] = samples
    return MulticlassConfusion(labels, rows)


def from_counts(table: Any, labels: Labels | None = None) -> MulticlassConfusion:
    """Make a confusion matrix from its counts, as a paper or an exam prints them.

    table: a row for each actual class and a column for each predicted class, with no totals.
        A DataFrame's columns are matched with its rows by name.
    labels: the names of the classes, in the order of the rows. If they are the DataFrame's own
        names, the matrix is put in this order.

    >>> from_counts([[8, 2], [1, 9]], labels=["tumour", "normal"]).accuracy
    0.85
    """
    return MulticlassConfusion(*read_counts(table, labels))


def baseline_accuracy(class_sizes: Iterable[int]) -> float:
    """The accuracy of always answering with the largest class: its size / all.

    >>> baseline_accuracy([6, 3, 1])
    0.6
    """
    sizes = [int(size) for size in class_sizes]
    return ratio(max(sizes), sum(sizes))


def _sum_of_products(first: list[int], second: list[int]) -> int:
    return sum(one * other for one, other in zip(first, second, strict=True))
