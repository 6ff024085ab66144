"""Exact arithmetic, tables and mistakes' names for writing questions.

The scores are the library's own formulas, worked out in Fractions. A question's draw compares
them, and with exact values every computer makes the same choice.
"""

import itertools
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from course_lib.homework.draws import Draw
from course_lib.homework.kinds import Count, Table
from course_lib.metrics import formulas
from course_lib.metrics.multiclass import MulticlassConfusion
from course_lib.metrics.pairs import pairs_from_sizes

Matrix = list[list[int]]
SWAPPED = "FP and FN swapped"
WRONG_POSITIVE = "the wrong positive class"
BY_ACCURACY = "chosen by accuracy"
WRONG_TOTAL = "the wrong number of samples"


def ratio(top: Any, bottom: Any) -> Any:
    """top / bottom as an exact fraction, or NaN when there is nothing to divide by.

    >>> ratio(2, 6), ratio(0, 0)
    (Fraction(1, 3), nan)
    """
    return Fraction(top) / Fraction(bottom) if bottom else math.nan


def mean(values: Iterable[Any]) -> Any:
    """The sum of the `values` divided by their number, exactly. It is NaN if there are none.

    >>> mean([1, 1, 0])
    Fraction(2, 3)
    """
    listed = list(values)
    return ratio(sum(listed), len(listed))


def weighted_mean(values: Sequence[Any], weights: Sequence[int]) -> Any:
    """Σ value × weight / Σ weight, exactly.

    >>> weighted_mean([1, 0], weights=[30, 10])
    Fraction(3, 4)
    """
    return ratio(sum(v * w for v, w in zip(values, weights, strict=True)), sum(weights))


def sigmoid(t: float) -> float:
    """The probability whose log-odds are `t`: 1 / (1 + exp(−t)).

    >>> sigmoid(0)
    0.5
    """
    return 1 / (1 + math.exp(-t))


def decimals(value: Any) -> str:
    """A score with three decimals, as teachers' issued questions show it.

    A half goes to the even digit, and must go on doing so: the text is part of their numbers.
    New questions use `course_lib.metrics.rounding.decimals`, as the rest of the course does.

    >>> decimals(ratio(2, 3))
    '0.667'
    """
    return f"{float(value):.3f}"


class Counts(NamedTuple):
    """The four counts of a 2×2 table, with exact scores. A score of 0/0 is NaN.

    >>> counts = Counts(tp=2, fn=2, fp=1, tn=1)
    >>> counts.f1, counts.score("npv"), sum(counts)
    (Fraction(4, 7), Fraction(1, 3), 6)
    """

    tp: int
    fn: int
    fp: int
    tn: int

    def score(self, metric: str) -> Any:
        """Any score that `cl.Confusion` has, by its name."""
        return getattr(formulas.FourCounts(*map(Fraction, self)), metric)

    @property
    def accuracy(self) -> Any:
        """(TP + TN) / all."""
        return self.score("accuracy")

    @property
    def precision(self) -> Any:
        """TP / (TP + FP)."""
        return self.score("precision")

    @property
    def recall(self) -> Any:
        """TP / (TP + FN)."""
        return self.score("recall")

    @property
    def specificity(self) -> Any:
        """TN / (TN + FP)."""
        return self.score("specificity")

    @property
    def f1(self) -> Any:
        """2 TP / (2 TP + FP + FN)."""
        return self.score("f1")

    @property
    def other_class(self) -> "Counts":
        """The same table with the other class taken as positive."""
        return Counts(self.tn, self.fp, self.fn, self.tp)

    def as_parts(self) -> list[Count]:
        """The parts "tp", "fn", "fp" and "tn" of a `Worked` problem."""
        return [Count(name, value) for name, value in self._asdict().items()]


def tally(outcomes: Iterable[tuple[bool, bool]]) -> Counts:
    """Count pairs of (is positive, is predicted positive).

    >>> tally([(True, True), (True, False), (True, False)])
    Counts(tp=1, fn=2, fp=0, tn=0)
    """
    seen = Counter(outcomes)
    return Counts(seen[True, True], seen[True, False], seen[False, True], seen[False, False])


def counts_of(actual: Sequence[Any], predicted: Sequence[Any], positive: Any) -> Counts:
    """The 2×2 table of two lists of labels. Every label but `positive` is negative.

    >>> counts_of("MMB", "MBB", positive="M")
    Counts(tp=1, fn=1, fp=0, tn=1)
    """
    return tally((a == positive, p == positive) for a, p in zip(actual, predicted, strict=True))


def one_vs_rest(table: Matrix) -> list[Counts]:
    """Each class's 2×2 table, from a confusion matrix whose rows are the actual classes.

    >>> one_vs_rest([[5, 1, 0], [2, 3, 0], [0, 1, 4]])[0]
    Counts(tp=5, fn=1, fp=2, tn=8)
    """
    matrix = MulticlassConfusion(list(range(len(table))), table)
    return [Counts(*matrix.one_vs_rest(label).counts) for label in matrix.labels]


def pair_counts(actual: Sequence[Any], predicted: Sequence[Any]) -> Counts:
    """The 2×2 table of all pairs, from each sample's true group and its cluster.

    >>> pair_counts([0, 0, 0, 1, 1], [2, 2, 3, 3, 3])
    Counts(tp=2, fn=2, fp=2, tn=4)
    """
    pairs = itertools.combinations(zip(actual, predicted, strict=True), 2)
    return tally((one[0] == other[0], one[1] == other[1]) for one, other in pairs)


def pair_counts_from_table(table: Matrix) -> Counts:
    """The same, from a cross-table with a row for each group and a column for each cluster.

    >>> pair_counts_from_table([[2, 1], [0, 2]])
    Counts(tp=2, fn=2, fp=2, tn=4)
    """
    groups, clusters = [sum(row) for row in table], [sum(each) for each in zip(*table, strict=True)]
    if sum(groups) < 2:
        return Counts(0, 0, 0, 0)
    return Counts(*pairs_from_sizes(itertools.chain(*table), groups, clusters).counts)


def labels_with(draw: Draw, counts: Counts, yes: Any, no: Any) -> tuple[list[Any], list[Any]]:
    """Actual and predicted labels, in a random order, that give these counts."""
    outcomes = [(yes, yes), (yes, no), (no, yes), (no, no)]
    pairs = draw.shuffled([o for o, n in zip(outcomes, counts, strict=True) for _ in range(n)])
    return [pair[0] for pair in pairs], [pair[1] for pair in pairs]


def counts_table(corner: str, rows: dict[str, Counts]) -> Table:
    """A Table to show, with a row of TP, FN, FP and TN for each name in `rows`.

    >>> counts_table("Test", {"A": Counts(95, 5, 495, 9405)}).rows
    {'A': ['95', '5', '495', '9,405']}
    """
    cells: dict[str, Sequence[object]] = {k: [f"{n:,}" for n in row] for k, row in rows.items()}
    return Table(corner, ["TP", "FN", "FP", "TN"], cells)


def matrix_table(labels: Sequence[str], matrix: Sequence[Sequence[int]]) -> Table:
    """A confusion matrix as a Table to show. The rows are the actual classes.

    >>> matrix_table(["ill", "healthy"], [[8, 2], [5, 85]]).rows
    {'Actual ill': [8, 2], 'Actual healthy': [5, 85]}
    """
    rows = {f"Actual {label}": row for label, row in zip(labels, matrix, strict=True)}
    return Table("", [f"Predicted {label}" for label in labels], dict(rows))


def numbered(prefix: str, count: int) -> list[str]:
    """Names for `count` samples.

    >>> numbered("P", 3)
    ['P1', 'P2', 'P3']
    """
    return [f"{prefix}{number}" for number in range(1, count + 1)]


def sole_best(scores: dict[str, Any]) -> str | None:
    """The name with the highest score, or None if the top two are less than 0.01 apart.

    >>> sole_best({"A": 0.8, "B": 0.9}), sole_best({"A": 0.8, "B": 0.805})
    ('B', None)
    """
    first, second = sorted(scores, key=scores.__getitem__, reverse=True)[:2]
    return first if scores[first] - scores[second] >= Fraction(1, 100) else None
