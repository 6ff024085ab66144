"""Finds out what a user's metric function does, by calling it on answers of known quality.

Its name cannot tell us: a lambda has none.
"""

import math
import warnings
from numbers import Real

import numpy as np

from course_lib.metrics.columns import CodedLabels
from course_lib.metrics.scoring import Scorer, metric_name
from course_lib.refusal import Refusal

_NOISE = 1e-12  # of floating-point arithmetic


def refuse_function_of_scores(function: Scorer, classes: CodedLabels) -> None:
    """Given labels in place of scores, such a function would return a plausible, wrong number."""
    if len(classes.labels) != 2:
        return _refuse_failure_on_labels(function, classes)
    try:
        judges_scores = _judges_order(function, classes) or _judges_probability(function, classes)
    except Exception:  # a function of labels may fail on scores in any way
        return
    if judges_scores:
        raise Refusal(
            "The function in metric= judges scores, but here it would be given predicted labels. "
            'Use metric="auc" or metric="average precision", or apply your function to the '
            "predicted_scores of cl.cross_validate. If it is for labels, compare them with ==."
        )


def _judges_order(function: Scorer, classes: CodedLabels) -> bool:
    """As an AUC does: the order of the scores matters, and their sizes do not."""
    rising = 0.1 + 0.3 * classes.codes  # all under 0.5, so a threshold sees no change
    value = _call(function, classes, rising)
    sees_order = abs(value - _call(function, classes, 0.5 - rising)) > _NOISE
    uneven = rising + np.linspace(0, 0.05, len(rising))
    return sees_order and abs(value - _call(function, classes, uneven**2)) < _NOISE


def _judges_probability(function: Scorer, classes: CodedLabels) -> bool:
    """As log-loss does: of all single probabilities for everyone, the prevalence scores best."""
    prevalence = classes.codes.mean()
    lower, at, higher = (
        _call(function, classes, np.full(len(classes.codes), probability))
        for probability in (prevalence / 2, prevalence, (1 + prevalence) / 2)
    )
    return at < min(lower, higher) - _NOISE or at > max(lower, higher) + _NOISE


def _refuse_failure_on_labels(function: Scorer, classes: CodedLabels) -> None:
    try:
        _call(function, classes, classes.decode(classes.codes))
    except ValueError as problem:
        raise Refusal(
            "The function in metric= is given predicted labels here, and it fails on them. For "
            f'scores, use metric="macro auc". The function says: {problem}'
        ) from problem


def is_loss(function: Scorer, classes: CodedLabels) -> bool:
    """Whether the function gives perfect answers a lower value than answers with mistakes."""
    codes = classes.codes
    if len(classes.labels) < 2:
        return False
    every_other = np.argsort(codes, kind="stable")[::2]  # of each class
    wrong = (codes + 1) % len(classes.labels)
    half_wrong = codes.copy()
    half_wrong[every_other] = wrong[every_other]
    perfect = _call(function, classes, classes.decode(codes))
    for answers in (half_wrong, wrong):
        worse = _call(function, classes, classes.decode(answers))
        if not (math.isnan(perfect - worse) or math.isclose(perfect, worse)):
            return perfect < worse
    raise Refusal(
        f"The function in metric= ({metric_name(function)}) does not tell right predictions from "
        "wrong ones, so it cannot choose K. Check it, or name a metric such as 'accuracy'."
    )


def one_number(value: object) -> float:
    """What a metric function returned, which must be a single number."""
    if not isinstance(value, Real):
        raise Refusal(f"The metric must return one number, not {value!r:.60}.")
    return float(value)


def _call(function: Scorer, classes: CodedLabels, answers: np.ndarray) -> float:
    with warnings.catch_warnings(action="ignore"):
        return one_number(function(classes.decode(classes.codes), answers))
