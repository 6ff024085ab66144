"""K nearest neighbours: scale, measure, take the K nearest, vote.

by_hand.py has the lecture's algorithm in plain Python. `KNN` gives the same answers for many
samples at once.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from course_lib.metrics.labels import Labels
from course_lib.models.by_hand import DISTANCES, SCALINGS
from course_lib.models.classifier import Classifier
from course_lib.models.features import Features, samples
from course_lib.models.neighbour_search import find_neighbours
from course_lib.models.scaling import fit_scale
from course_lib.models.settings import one_of, whole_number
from course_lib.refusal import Refusal


@dataclass
class KNN(Classifier):
    """The K nearest neighbours classifier: a sample gets the commonest class of its neighbours.

    k: how many neighbours vote.
    distance: "euclidean", "manhattan", "supremum" or "correlation".
    scaling: None, "minmax" or "zscore". It is learnt in `fit`, from the training samples alone.

    Of two equally near samples, the earlier row is nearer. A split vote goes to the label that
    sorts first.

    >>> model = KNN(k=3).fit([[1.79, 75], [1.64, 54], [1.70, 63], [1.88, 78]], list("MFMM"))
    >>> model.predict([[1.75, 70]]).tolist()
    ['M']
    """

    k: int = 5
    distance: str = "euclidean"
    scaling: str | None = None

    def __post_init__(self) -> None:
        whole_number(self.k, "K")
        one_of(self.distance, DISTANCES, "distance")
        one_of(self.scaling, SCALINGS, "scaling")

    def fit(self, X: Features, y: Labels) -> Self:
        """Store the training samples: a row of features in `X`, and a class in `y`, for each.

        >>> KNN(k=2).fit([0, 1, 9], ["a", "b", "b"])
        KNN(k=2, distance='euclidean', scaling=None)
        """
        self.__post_init__()  # a setting may have been changed since
        training = samples(X, y)
        if self.k > len(training.values):
            raise Refusal(
                f"K={self.k} needs {self.k} neighbours, but the model trains on "
                f"{len(training.values)} samples. Choose a smaller K."
            )
        self._training, self._scale = training, fit_scale(training.values, self.scaling)
        self._known = self._scaled(training.values)
        return self

    def _scaled(self, values: np.ndarray) -> np.ndarray:
        return self._scale.apply(values) if self.scaling else values

    def neighbours(self, X: Features) -> np.ndarray:
        """For each sample in `X`, the row numbers of its K nearest training samples.

        >>> KNN(k=2).fit([0, 1, 9], ["a", "b", "b"]).neighbours([8]).tolist()
        [[2, 1]]
        """
        self._require_fit()
        new = self._scaled(self._training.like_these(X))
        return find_neighbours(new, self._known, self.k, self.distance).places

    def predict(self, X: Features) -> np.ndarray:
        """For each sample in `X`, the commonest class among its K nearest neighbours.

        >>> KNN(k=2).fit([0, 1, 9], ["a", "b", "b"]).predict([8]).tolist()
        ['b']
        """
        neighbours = self.neighbours(X)
        classes = self._training.classes
        return classes.decode(vote(classes.codes[neighbours]))

    def predict_proba(self, X: Features) -> np.ndarray:
        """For each sample in `X`, each class's votes / K. The columns follow `classes_`.

        >>> KNN(k=2).fit([0, 1, 9], ["a", "b", "b"]).predict_proba([0, 8]).tolist()
        [[0.5, 0.5], [0.0, 1.0]]
        """
        neighbours = self.neighbours(X)
        classes = self._training.classes
        return vote_shares(classes.codes[neighbours], len(classes.labels))


def vote(neighbour_codes: np.ndarray) -> np.ndarray:
    """Each row's commonest class. A split vote goes to the label that sorts first."""
    return votes_by_k(neighbour_codes, [neighbour_codes.shape[1]])[:, 0]


def vote_shares(neighbour_codes: np.ndarray, classes: int) -> np.ndarray:
    """For each row of neighbours, each class's share of the votes."""
    n, k = neighbour_codes.shape
    ballots = np.arange(n)[:, None] * classes + neighbour_codes
    return np.bincount(ballots.ravel(), minlength=n * classes).reshape(n, classes) / k


def votes_by_k(neighbour_codes: np.ndarray, ks: Sequence[int]) -> np.ndarray:
    """A row a sample, a column a K: the commonest class among its first K neighbours."""
    everyone, wanted, winners = np.arange(len(neighbour_codes)), set(ks), {}
    votes = np.zeros((len(everyone), neighbour_codes.max() + 1), np.min_scalar_type(max(ks)))
    for k in range(1, max(ks) + 1):  # each K adds one vote
        votes[everyone, neighbour_codes[:, k - 1]] += 1
        if k in wanted:
            winners[k] = votes.argmax(axis=1)
    return np.column_stack([winners[k] for k in ks])
