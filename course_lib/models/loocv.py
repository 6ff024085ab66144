"""Choosing K by leave-one-out cross-validation (LOOCV).

A few samples in lists, or a table of distances, go through the lecture's algorithm in by_hand.py.
Other data go through fast_loocv.py, which needs numpy and gives the same answers.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from course_lib.metrics.labels import Labels, is_plain, listing, refuse_unequal_lengths
from course_lib.metrics.rounding import rounded
from course_lib.metrics.scoring import Metric, metric_name
from course_lib.models import by_hand
from course_lib.models.distance_table import labels_and_names, read_distances
from course_lib.models.settings import one_of, whole_number
from course_lib.refusal import Refusal

if TYPE_CHECKING:
    import pandas as pd

MAX_SAMPLES = 20_000
MAX_VALUES = 20_000_000  # samples × features, and samples × the largest K
# Samples² × features, for the distances that no matrix product can speed up. Scaling slows them.
MAX_SLOW_WORK, MAX_SLOW_SCALED_WORK = 100_000_000_000, 20_000_000_000
MOST_BY_HAND = 20  # samples, and features


class Round(NamedTuple):
    """One sample is held out, and its K nearest neighbours vote. `neighbours` are positions."""

    actual: Any
    neighbours: list[int]
    distances: list[float]
    votes: list[Any]
    predicted: Any
    tie: str


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    """Row i of `neighbours` and of `distances` belongs to sample i, with the nearest first."""

    names: Any
    actual: list[Any]
    neighbours: Any
    distances: Any
    distance: str
    scaling: str | None
    points: list[list[float]] | None  # the features, where they are few enough to show


@dataclass(frozen=True, eq=False, repr=False)
class KSearch(Neighbourhood):
    """What `choose_k` found.

    `ks` are the values of K that were tried, and `metric` names the score that judged them.
    `baseline` is that score for always answering with the largest class. `right` and `score_of`
    are plain dicts with the numbers of `correct` and `scores`.

    >>> search = choose_k([0, 1, 3, 10, 11], ["a", "a", "a", "b", "b"], ks=[1, 3])
    >>> search.score_of, search.baseline
    ({1: 1.0, 3: 0.6}, 0.6)
    """

    ks: list[int]
    metric: str
    right: dict[int, int]
    score_of: dict[int, float]
    baseline: float
    lower_is_better: bool

    @property
    def best_k(self) -> int:
        """The K with the best score. Among equally good values, it is the smallest.

        >>> choose_k([0, 1, 3, 10, 11], ["a", "a", "a", "b", "b"], ks=[1, 3]).best_k
        1
        """
        return self.ranked_ks[0]

    @property
    def ranked_ks(self) -> list[int]:
        """The values of K from the best to the worst. Those with an undefined score come last.

        >>> choose_k([0, 1, 3, 10, 11], ["a", "a", "a", "b", "b"], ks=[1, 3]).ranked_ks
        [1, 3]
        """

        def badness(k: int) -> float:
            score = round(self.score_of[k], 12)  # so that scores that are equal on paper tie
            return math.inf if math.isnan(score) else score if self.lower_is_better else -score

        return sorted(self.ks, key=badness)

    @cached_property
    def correct(self) -> "pd.Series":
        """For each K, the number of held-out samples that were predicted rightly.

        >>> choose_k([0, 1, 3, 10, 11], ["a", "a", "a", "b", "b"], ks=[1, 3]).correct.to_dict()
        {1: 5, 3: 3}
        """
        return _by_k(self.right, "correct")

    @cached_property
    def accuracy(self) -> "pd.Series":
        """For each K, the LOOCV accuracy: right predictions / all samples.

        >>> choose_k([0, 1, 3, 10, 11], ["a", "a", "a", "b", "b"], ks=[1, 3]).accuracy.to_dict()
        {1: 1.0, 3: 0.6}
        """
        return _by_k({k: right / len(self.actual) for k, right in self.right.items()}, "accuracy")

    @cached_property
    def scores(self) -> "pd.Series":
        """For each K, the metric's score of all the held-out predictions together.

        >>> choose_k([0, 1, 3, 10, 11], [0, 0, 0, 1, 1], [1, 3], metric="recall").scores.to_dict()
        {1: 1.0, 3: 0.0}
        """
        return _by_k(self.score_of, self.metric)

    def predicted(self, k: int) -> "pd.Series":
        """Each sample's prediction by its `k` nearest neighbours, made while it was held out.

        >>> choose_k([0, 1, 3, 10, 11], ["a", "a", "a", "b", "b"], [3]).predicted(3).tolist()
        ['a', 'a', 'a', 'a', 'a']
        """
        import pandas as pd

        labels = by_hand.leave_one_out(self.neighbours, self.actual, self._tried(k))
        return pd.Series(labels, self.names, name="predicted")

    def rounds(self, k: int) -> list[Round]:
        """The working for one `k`, as a list with a `Round` for each held-out sample.

        >>> choose_k([0, 1, 3, 10, 11], ["a", "a", "a", "b", "b"], [3]).rounds(3)[4].votes
        ['b', 'a', 'a']
        """
        k, found = self._tried(k), []
        for label, others, lengths in zip(
            self.actual, self.neighbours, self.distances, strict=True
        ):
            voters, distances = list(map(int, others[:k])), list(map(float, lengths[: k + 1]))
            votes = [self.actual[voter] for voter in voters]
            tie = by_hand.ties(distances, votes)
            found.append(Round(label, voters, distances[:k], votes, by_hand.majority(votes), tie))
        return found

    def trace(self, k: int) -> "pd.DataFrame":
        """The working for one `k`, as a DataFrame with a row for each held-out sample.

        >>> list(choose_k([0, 1, 3, 10, 11], ["a", "a", "a", "b", "b"], [3]).trace(3).columns)
        ['actual', 'neighbours', 'distances', 'votes', 'predicted', 'correct', 'tie']
        """
        import pandas as pd

        table, names = pd.DataFrame(self.rounds(k), self.names), list(self.names)
        table["neighbours"] = [[names[place] for place in row] for row in table["neighbours"]]
        table["distances"] = [list(map(rounded, row)) for row in table["distances"]]
        table.insert(5, "correct", table["predicted"] == table["actual"])
        return table.rename_axis(["held out"] * table.index.nlevels)

    def _tried(self, k: int) -> int:
        if k not in self.ks:
            raise Refusal(f"K={k!r} was not tried. This search tried {listing(self.ks)}.")
        return int(k)

    def __repr__(self) -> str:
        scores = {k: rounded(score) for k, score in self.score_of.items()}
        return f"KSearch(best_k={self.best_k}, {self.metric}={scores})"


def choose_k(
    X: Any,
    y: Labels,
    ks: Iterable[int] = (1, 3, 5),
    distance: str = "euclidean",
    scaling: str | None = None,
    *,
    metric: Metric = "accuracy",
    positive: Any = None,
) -> KSearch:
    """Which K is best for K nearest neighbours? Leave-one-out cross-validation decides.

    Each sample is held out in turn, and the K nearest of the other samples vote on its class.

    LOOCV accuracy = right predictions / all samples

    X: a row of features for each sample. With distance="precomputed", it is a square table of
        the distances between the samples.
    y: each sample's class. A dict or a Series also gives the samples their names.
    ks: the values of K to try.
    distance: "euclidean", "manhattan", "supremum", "correlation" or "precomputed".
    scaling: None, "minmax" or "zscore". It is learnt again in each round, without the held-out
        sample.
    metric: the score that decides, such as "macro recall", or a function of (actual, predicted).
        If the function counts errors, the lowest value wins.
    positive: the positive class, for a metric of two classes such as "recall".

    The result has `best_k`, `accuracy`, `trace(k)` and more. `cl.explain` shows its working.

    >>> table = [[0, 0.875, 0.5, 0.375], [0.875, 0, 0.375, 1], [0.5, 0.375, 0, 0.75],
    ...          [0.375, 1, 0.75, 0]]
    >>> choose_k(table, ["M", "F", "M", "M"], ks=[1, 3], distance="precomputed")
    KSearch(best_k=3, accuracy={1: 0.5, 3: 0.75})
    """
    one_of(distance, (*by_hand.DISTANCES, "precomputed"), "distance")
    one_of(scaling, by_hand.SCALINGS, "scaling")
    found, is_loss = _by_hand(X, y, distance, scaling), False
    if found and metric == "accuracy":
        tried = _checked_ks(ks, len(found.actual), 1)
        right = {k: _right(found, k) for k in tried}
        scores = {k: right[k] / len(found.actual) for k in tried}
        baseline = found.actual.count(by_hand.majority(found.actual)) / len(found.actual)
    else:
        from course_lib.models import fast_loocv, neighbour_search  # these load numpy and pandas
        from course_lib.models.features import samples

        data = samples(range(len(found.actual)), found.actual) if found else samples(X, y)
        n, features = data.values.shape
        tried = _checked_ks(ks, n, features)
        judge = fast_loocv.Judge(data.classes, metric, positive)
        if not found:
            _refuse_slow_work(n, features, distance, scaling)
            few = max(n, features) <= MOST_BY_HAND
            # One neighbour more than K shows a tie for the last place.
            depth = n - 1 if few else min(tried[-1] + 1, n - 1)
            nearest = neighbour_search.find_neighbours_left_out(
                data.values, depth, distance, scaling
            )
            actual = [data.classes.labels[code] for code in data.classes.codes.tolist()]
            points = data.values.tolist() if few else None
            found = Neighbourhood(data.names, actual, *nearest, distance, scaling, points)
        right, scores, baseline = judge.scores(found.neighbours, tried)
        is_loss = judge.lower_is_better
    name = metric_name(metric)
    if all(map(math.isnan, scores.values())):
        raise Refusal(
            f"{name} is undefined (0/0) at every K, so no K is best. "
            "Try a smaller K, or another metric."
        )
    return KSearch(
        **vars(found),
        ks=tried,
        metric=name,
        right=right,
        score_of=scores,
        baseline=baseline,
        lower_is_better=is_loss,
    )


def _by_hand(X: Any, y: Labels, distance: str, scaling: str | None) -> Neighbourhood | None:
    """Everyone's neighbours, if X is a table of distances or a short list of points."""
    points = None
    if distance == "precomputed":
        if scaling:
            raise Refusal("A table of distances has no features to scale. Leave scaling out.")
        table, actual, names = read_distances(X, y)
    elif (points := _few_points(X)) and (is_plain(y) or isinstance(y, Mapping)):
        actual, names = labels_and_names(y)
        refuse_unequal_lengths(points, actual, ("X", "y"))
        table = by_hand.left_out_distances(points, distance, scaling)
    else:
        return None
    neighbours = by_hand.left_out_neighbours(table)
    distances = [
        [by_hand.nine_digits(row[other]) for other in others]
        for row, others in zip(table, neighbours, strict=True)
    ]
    return Neighbourhood(names, actual, neighbours, distances, distance, scaling, points)


def _few_points(X: Any) -> list[list[float]] | None:
    """X as rows, if it is a short list of ordinary numbers. A flat list is one feature."""
    if not (isinstance(X, list | tuple | range) and 2 <= len(X) <= MOST_BY_HAND):
        return None
    rows: Sequence[Any] = [row if isinstance(row, list | tuple) else [row] for row in X]
    if len(set(map(len, rows))) > 1 or not 1 <= len(rows[0]) <= MOST_BY_HAND:
        return None
    if not all(isinstance(x, int | float) and abs(x) < 1e100 for row in rows for x in row):
        return None
    return [list(map(float, row)) for row in rows]


def _right(found: Neighbourhood, k: int) -> int:
    predicted = by_hand.leave_one_out(found.neighbours, found.actual, k)
    return sum(guess == truth for guess, truth in zip(predicted, found.actual, strict=True))


def _by_k(values: Mapping[int, float], name: str) -> "pd.Series":
    import pandas as pd

    return pd.Series(values, name=name).rename_axis("K")


def _refuse_slow_work(n: int, features: int, distance: str, scaling: str | None) -> None:
    most = math.isqrt((MAX_SLOW_SCALED_WORK if scaling else MAX_SLOW_WORK) // features)
    if distance in ("manhattan", "supremum") and n > most:
        raise Refusal(
            f"With {features:,} features, this distance and this scaling, LOOCV takes up to "
            f"{most:,} samples, and X has {n:,}. Use distance='euclidean', or fewer features."
        )


def _checked_ks(ks: Any, n: int, features: int) -> list[int]:
    if n > MAX_SAMPLES or n * features > MAX_VALUES:
        raise Refusal(
            f"LOOCV takes up to {MAX_SAMPLES:,} samples and {MAX_VALUES:,} values, and X is "
            f"{n:,} × {features:,}. Use cl.cross_validate with 5 folds, or fewer features."
        )
    tried = set()
    for given in ks if isinstance(ks, Iterable) else [ks]:
        k = whole_number(given, "K")
        if k > n - 1:
            raise Refusal(
                f"K={k} is too large: with {n} samples, each fold trains on {n - 1}. "
                "Choose smaller values for ks."
            )
        if k * n > MAX_VALUES:
            raise Refusal(f"With {n:,} samples, K can be at most {MAX_VALUES // n:,}.")
        tried.add(k)
    if not tried:
        raise Refusal("ks is empty. Give the values to try, such as ks=[1, 3, 5].")
    return sorted(tried)
