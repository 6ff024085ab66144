"""n-fold cross-validation of any model that has `fit` and `predict`."""

import copy
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from course_lib.metrics.labels import Labels, column, encode, line_up
from course_lib.metrics.scoring import Metric, metric_name, scorer
from course_lib.models.features import Features, samples
from course_lib.models.folds import deal_folds


@dataclass(frozen=True, eq=False, repr=False)
class CrossValidation:
    metric: str
    scores: np.ndarray  # one a fold
    pooled: float  # the score of all the held-out predictions together
    actual: pd.Series
    predicted: pd.Series  # each made while its sample was held out
    fold: pd.Series  # each sample's fold: its place in `scores`

    @property
    def mean(self) -> float:
        """The lecture's estimate: the plain mean of the folds. Undefined if any fold's is."""
        return float(np.mean(self.scores))

    def __repr__(self) -> str:
        return (
            f"CrossValidation({self.metric}, {len(self.scores)} folds, "
            f"mean={self.mean:.3f}, pooled={self.pooled:.3f})"
        )


def cross_validate(
    model: Any,
    X: Features,
    y: Labels,
    folds: int = 5,
    seed: int | None = 0,
    *,
    stratify: bool = False,
    groups: Labels | None = None,
    metric: Metric = "accuracy",
    positive: Any = None,
) -> CrossValidation:
    """Hold out each fold in turn, and train a fresh copy of `model` on the rest.

    `seed=None` leaves the rows unshuffled. `stratify` gives every fold the same mix of classes.
    `groups`, such as patient IDs, are never split between training and validation.
    """
    if isinstance(model, type) or not (hasattr(model, "fit") and hasattr(model, "predict")):
        raise ValueError("The model must have fit and predict, as cl.KNN(k=3) has.")
    data, score = samples(X, y), scorer(metric, positive)
    named = data.actual
    actual = named.to_numpy()
    score(actual, actual)  # a misnamed positive class is refused before any training
    group_codes = None
    if groups is not None:
        lined_up = line_up(named, column(groups, "groups"), ("y", "groups"))
        group_codes = encode(lined_up, "groups").codes
    classes = data.classes.codes if stratify else None
    fold = deal_folds(len(actual), folds, seed, classes, group_codes)

    table = X if isinstance(X, pd.DataFrame) else data.values
    predicted, scores = np.empty(len(actual), dtype=object), []
    for number in range(folds):
        held_out = fold == number
        fresh = _untrained_copy(model)
        fresh.fit(table[~held_out], actual[~held_out])
        predicted[held_out] = list(column(fresh.predict(table[held_out]), "The prediction"))
        scores.append(score(actual[held_out], np.array(predicted[held_out].tolist())))
    out_of_fold = pd.Series(predicted, data.names, name="predicted").infer_objects()
    return CrossValidation(
        metric=metric_name(metric),
        scores=np.array(scores, dtype=float),
        pooled=float(score(actual, out_of_fold.to_numpy())),
        actual=named,
        predicted=out_of_fold,
        fold=pd.Series(fold, data.names, name="fold"),
    )


def _untrained_copy(model: Any) -> Any:
    """A plain copy of a fitted scikit-learn model could start from what it learnt before."""
    if hasattr(model, "__sklearn_clone__"):
        return model.__sklearn_clone__()
    return copy.deepcopy(model)
