"""n-fold cross-validation of any model that has `fit` and `predict`."""

import copy
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from course_lib.metrics.columns import column, encode, line_up
from course_lib.metrics.labels import Labels
from course_lib.metrics.multiclass import baseline_accuracy
from course_lib.metrics.rounding import decimals
from course_lib.metrics.scoring import Metric, metric_name
from course_lib.models.features import Features, any_table, labels_of, numeric_table
from course_lib.models.folds import deal_folds
from course_lib.models.knn import KNN
from course_lib.models.logistic import LogisticRegression
from course_lib.models.tally import class_to_score, tally
from course_lib.progress import progress
from course_lib.refusal import Refusal

OUR_MODELS = (KNN, LogisticRegression)


@dataclass(frozen=True, eq=False, repr=False)
class CrossValidation:
    metric: str
    scores: np.ndarray  # one a fold
    pooled: float  # the score of all the held-out predictions together
    actual: pd.Series
    predicted: pd.Series  # each made while its sample was held out
    fold: pd.Series  # each sample's fold: its place in `scores`
    predicted_scores: pd.Series | None = None  # for the positive class, if the metric judges them

    @property
    def mean(self) -> float:
        """The lecture's estimate: the plain mean of the folds. Undefined if any fold's is."""
        return float(np.mean(self.scores))

    @cached_property
    def baseline(self) -> float:
        """The accuracy of always answering with the largest class."""
        return baseline_accuracy(self.actual.value_counts())

    def __repr__(self) -> str:
        return (
            f"CrossValidation({self.metric}, {len(self.scores)} folds, "
            f"mean={decimals(self.mean)}, pooled={decimals(self.pooled)})"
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
    "auc" and "average precision" judge the model's `predict_proba` or `decision_function`; any
    other metric, and any function, is given predicted labels.
    """
    if isinstance(model, type) or not (hasattr(model, "fit") and hasattr(model, "predict")):
        raise Refusal("The model must have fit and predict, as cl.KNN(k=3) has.")
    table = numeric_table(X) if type(model) in OUR_MODELS else any_table(X)
    classes, names = labels_of(X, table.shape[0], y)
    named = classes.series(names, "actual")
    actual = classes.decode(classes.codes)
    scored_class = class_to_score(classes, metric, positive)
    group_codes = None
    if groups is not None:
        has_names = any(isinstance(each, pd.DataFrame | pd.Series | Mapping) for each in (X, y))
        given = line_up(named if has_names else actual, column(groups, "groups"), ("y", "groups"))
        group_codes = encode(given, "groups").codes
    fold = deal_folds(len(actual), folds, seed, classes.codes if stratify else None, group_codes)

    predicted, scores = np.empty(len(actual), dtype=object), np.empty(len(actual))
    for number in progress(range(folds), "Folds"):
        held_out = fold == number
        fresh, new = untrained_copy(model), table[held_out]
        with _passing_on_refusals(model, number):
            fresh.fit(table[~held_out], actual[~held_out])
            answers = column(fresh.predict(new), "The model's prediction")
            if scored_class is not None:
                seen = classes.decode(np.unique(classes.codes[~held_out]))
                learnt = list(getattr(fresh, "classes_", seen))
                wanted = classes.labels[scored_class] if scored_class >= 0 else positive
                scores[held_out] = _scores(fresh, new, [label == wanted for label in learnt])
        predicted[held_out] = line_up(actual[held_out], answers, ("A fold", "its prediction"))
    labels = pd.Series(predicted, names, name="predicted").infer_objects()
    predicted_scores = None if scored_class is None else pd.Series(scores, names, name="score")
    # Labels are checked on all the samples together, since one fold may lack a class.
    counted = tally(named, labels if scored_class is None else scores, metric, positive)
    return CrossValidation(
        metric=metric_name(metric),
        scores=np.array([counted.of(fold == number) for number in range(folds)]),
        pooled=counted.of(),
        actual=named,
        predicted=labels,
        fold=pd.Series(fold, names, name="fold"),
        predicted_scores=predicted_scores,
    )


def _scores(model: Any, X: Features, is_positive: list[bool]) -> np.ndarray:
    """`is_positive` has an entry for each class that the model learnt, in its own order."""
    if hasattr(model, "predict_proba"):
        probabilities = np.asarray(model.predict_proba(X))
        if probabilities.ndim != 2 or probabilities.shape[1] < len(is_positive):
            raise Refusal("predict_proba must give a column per class, in sorted order.")
        return probabilities[:, np.flatnonzero(is_positive)].sum(axis=1)  # 0 if it met none
    if hasattr(model, "decision_function"):  # high for the second class
        return np.ravel(model.decision_function(X)) * (1 if is_positive[-1] else -1)
    raise Refusal(
        f"This metric needs scores, and {type(model).__name__} has neither predict_proba nor "
        "decision_function. Choose a metric of labels, such as 'balanced accuracy'."
    )


@contextmanager
def _passing_on_refusals(model: Any, fold: int) -> Iterator[None]:
    """Other libraries refuse data with a plain ValueError. From our own models, that is a bug."""
    try:
        yield
    except ValueError as problem:
        if isinstance(problem, Refusal) or type(model) in OUR_MODELS:
            raise
        name = type(model).__name__
        raise Refusal(
            f"{name} refused the data in fold {fold + 1}. It says: {problem}"
        ) from problem


def untrained_copy(model: Any) -> Any:
    """A plain copy of a fitted scikit-learn model could start from what it learnt before."""
    if hasattr(model, "__sklearn_clone__"):
        return model.__sklearn_clone__()
    return copy.deepcopy(model)
