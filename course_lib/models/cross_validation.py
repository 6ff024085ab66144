"""n-fold cross-validation of any model that has `fit` and `predict`."""

import copy
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from course_lib.metrics.columns import CodedLabels, column, encode, line_up
from course_lib.metrics.labels import Labels
from course_lib.metrics.rounding import decimals
from course_lib.metrics.scoring import Metric, metric_name
from course_lib.models.features import Features, any_table, labels_of, numeric_table
from course_lib.models.folds import deal_folds
from course_lib.models.knn import KNN
from course_lib.models.logistic import LogisticRegression
from course_lib.models.tally import baseline_score, judges_scores, scores_to_judge, tally
from course_lib.progress import progress
from course_lib.refusal import Refusal

OUR_MODELS = (KNN, LogisticRegression)


@dataclass(frozen=True, eq=False, repr=False)
class CrossValidation:
    """What `cross_validate` found.

    scores: the `metric` in each fold.
    pooled: the metric of all the held-out predictions together.
    actual, predicted: each sample's class, and its prediction while it was held out.
    fold: each sample's fold, as its place in `scores`.
    predicted_scores: the held-out probabilities, as a DataFrame with a column for each class. With
        the metric "auc" or "average precision", it is the positive class's column alone. A model
        with no `predict_proba` gives its `decision_function`, and one with neither gives None.

    >>> result = cross_validate(KNN(k=1), [0, 1, 2, 10, 11, 12], list("aaabbb"), folds=3)
    >>> result.scores.tolist(), result.predicted_scores["b"].tolist()
    ([1.0, 1.0, 1.0], [0.0, 0.0, 0.0, 1.0, 1.0, 1.0])
    """

    metric: str
    scores: np.ndarray
    pooled: float
    actual: pd.Series
    predicted: pd.Series
    fold: pd.Series
    predicted_scores: pd.DataFrame | pd.Series | None
    _judged: tuple[CodedLabels, Metric, Any]  # the classes, the metric and the positive class

    @property
    def mean(self) -> float:
        """The lecture's estimate: the mean of the folds' scores. It is NaN if any of them is.

        >>> cross_validate(KNN(k=1), [0, 1, 2, 3, 9], list("aaaab"), folds=2, seed=None).mean
        0.75
        """
        return float(np.mean(self.scores))

    @cached_property
    def baseline(self) -> float:
        """The same metric, for a model that always answers with the largest class.

        >>> cross_validate(KNN(k=1), [0, 1, 2, 3, 9], list("aaaab"), folds=2).baseline
        0.8
        """
        return baseline_score(*self._judged)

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
    """Estimate how well a method will do on new samples, by n-fold (k-fold) cross-validation.

    The samples are split into folds. Each fold is held out in turn, while a fresh copy of the
    model is trained on the others.

    estimate = the mean of the folds' scores

    model: anything with `fit` and `predict`, such as `KNN(k=3)` or a scikit-learn pipeline.
    X: a row of features for each sample.
    y: each sample's class.
    folds: the number of folds.
    seed: the same seed gives the same folds. None leaves the rows in their order.
    stratify: True gives every fold about the same mix of classes.
    groups: each sample's patient. A patient is then never in both the training and held-out data.
    metric: a name such as "macro recall" or "auc", or a function of (actual, predicted labels).
    positive: the positive class, for a metric of two classes.

    The result has `mean`, `pooled`, `baseline`, `predicted`, `predicted_scores` and more.

    >>> cross_validate(KNN(k=1), [0, 1, 2, 3, 9], list("aaaab"), folds=2, seed=None)
    CrossValidation(accuracy, 2 folds, mean=0.750, pooled=0.800)
    """
    if isinstance(model, type) or not (hasattr(model, "fit") and hasattr(model, "predict")):
        raise Refusal("The model must have fit and predict, as cl.KNN(k=3) has.")
    table = numeric_table(X) if type(model) in OUR_MODELS else any_table(X)
    classes, names = labels_of(X, table.shape[0], y)
    named = classes.series(names, "actual")
    actual = classes.decode(classes.codes)
    needs_scores = judges_scores(classes, metric, positive)
    group_codes = None
    if groups is not None:
        has_names = any(isinstance(each, pd.DataFrame | pd.Series | Mapping) for each in (X, y))
        given = line_up(named if has_names else actual, column(groups, "groups"), ("y", "groups"))
        group_codes = encode(given, "groups").codes
    fold = deal_folds(len(actual), folds, seed, classes.codes if stratify else None, group_codes)

    predicted = np.empty(len(actual), dtype=object)
    scores: Any = np.empty((len(actual), len(classes.labels)))
    for number in progress(range(folds), "Folds"):
        held_out = fold == number
        fresh, new = untrained_copy(model), table[held_out]
        with _passing_on_refusals(model, number):
            fresh.fit(table[~held_out], actual[~held_out])
            found = None if scores is None else _class_scores(fresh, new, classes, ~held_out)
            if type(model) is KNN and found is not None:  # so its neighbours are sought only once
                answers = classes.decode(found.argmax(axis=1))
            else:
                answers = column(fresh.predict(new), "The model's prediction")
        predicted[held_out] = line_up(actual[held_out], answers, ("A fold", "its prediction"))
        if found is not None:
            scores[held_out] = found
        elif needs_scores:
            raise Refusal(
                f"This metric needs scores, and {type(model).__name__} has no predict_proba or "
                "decision_function that gives a column for each class. Choose a metric of labels, "
                "such as 'balanced accuracy'."
            )
        else:
            scores = None
    labels = pd.Series(predicted, names, name="predicted").infer_objects()
    judged = scores_to_judge(scores, classes, metric, positive) if needs_scores else labels
    if needs_scores and judged.ndim == 1:
        scores = pd.Series(judged, names, name="score")
    elif scores is not None:
        scores = pd.DataFrame(scores, names, pd.Index(classes.labels, tupleize_cols=False))
    # Labels are checked on all the samples together, since one fold may lack a class.
    counted = tally(named, judged, metric, positive)
    return CrossValidation(
        metric=metric_name(metric),
        scores=np.array([counted.of(fold == number) for number in range(folds)]),
        pooled=counted.of(),
        actual=named,
        predicted=labels,
        fold=pd.Series(fold, names, name="fold"),
        predicted_scores=scores,
        _judged=(classes, metric, positive),
    )


def _class_scores(
    model: Any, X: Features, classes: CodedLabels, training: np.ndarray
) -> np.ndarray | None:
    """A column of scores for each of the classes, or None if the model cannot give that."""
    if hasattr(model, "predict_proba"):
        given, unseen = np.asarray(model.predict_proba(X)), 0
    elif hasattr(model, "decision_function"):
        given = np.asarray(model.decision_function(X))
        if given.size == len(given):  # one score, which is high for the second of two classes
            given = np.column_stack([-given, given])
        unseen = given.min()
    else:
        return None
    learnt = list(getattr(model, "classes_", classes.decode(np.unique(classes.codes[training]))))
    place = {label: code for code, label in enumerate(classes.labels)}
    if given.shape[1:] != (len(learnt),) or not set(learnt) <= set(place):
        return None
    scores = np.full((len(given), len(place)), unseen, dtype=float)
    scores[:, [place[label] for label in learnt]] = given
    return scores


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
    """A copy of the model's settings. A plain copy could start from what it learnt before."""
    if hasattr(model, "__sklearn_clone__"):
        return model.__sklearn_clone__()
    return copy.deepcopy(model)
