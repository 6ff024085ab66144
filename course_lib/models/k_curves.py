"""KNN's accuracy at every K, measured in ways that flatter it and in ways that do not."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from course_lib.models.distance import distances
from course_lib.models.features import Samples
from course_lib.models.folds import deal_folds
from course_lib.models.knn import KNN, votes_by_k


def training_and_validation(
    data: Samples, ks: Sequence[int], folds: int, distance: str, scaling: str | None
) -> pd.DataFrame:
    """Each round's model is scored on the samples it learnt from, and on the fold held out."""
    values, codes = data.values, data.classes.codes
    fold, rounds = deal_folds(len(codes), folds), []
    for number in range(folds):
        trains = fold != number
        model = KNN(max(ks), distance, scaling).fit(values[trains], codes[trains])
        right = votes_by_k(codes[trains][model.neighbours(values)], ks) == codes[:, None]
        rounds.append([right[trains].mean(axis=0), right[~trains].mean(axis=0)])
    means = np.mean(rounds, axis=0).T.round(12)  # so that equal accuracies tie
    return pd.DataFrame(means, pd.Index(ks, name="K"), ["training", "validation"])


def small_study(data: Samples, rows: np.ndarray, ks: Sequence[int], folds: int) -> pd.DataFrame:
    """A study has only `rows`, and picks K by leave-one-out. The other samples show the truth.

    Row K of the table is for a study that tries every value up to K. `loocv` and `new` are that
    K's accuracy within the study and outside it. `winner` is the best K so far, and `own` and
    `fresh` are its two accuracies. `nested` repeats the choice inside each of `folds` rounds.
    """
    codes = data.classes.codes
    apart = distances(data.values, data.values[rows], "euclidean")
    apart[rows, np.arange(len(rows))] = np.inf  # nobody is their own neighbour

    def is_right(asked: np.ndarray, trains: np.ndarray) -> np.ndarray:
        order = apart[asked][:, trains].argsort(axis=1, kind="stable")
        return votes_by_k(codes[rows[trains]][order], ks) == codes[asked, None]

    everyone = np.ones(len(rows), dtype=bool)
    loocv = is_right(rows, everyone).mean(axis=0)
    new = is_right(np.setdiff1d(np.arange(len(codes)), rows), everyone).mean(axis=0)
    fold, nested = deal_folds(len(rows), folds), np.zeros(len(ks))
    for number in range(folds):
        trains = fold != number
        right = is_right(rows, trains)
        nested += right[~trains].sum(axis=0)[_best_so_far(right[trains].sum(axis=0))]
    best = _best_so_far(loocv)
    columns = {"loocv": loocv, "new": new, "winner": np.take(ks, best)}
    columns |= {"own": loocv[best], "nested": nested / len(rows), "fresh": new[best]}
    return pd.DataFrame(columns, pd.Index(ks, name="K"))


def _best_so_far(scores: np.ndarray) -> list[int]:
    return [int(scores[: last + 1].argmax()) for last in range(len(scores))]
