"""Any metric, by name or as a function, for the tools that repeat an evaluation."""

import inspect
import math
from collections.abc import Callable
from typing import Any

from course_lib.metrics.formulas import FORMULAS
from course_lib.metrics.labels import listing, spelling
from course_lib.metrics.multiclass import AVERAGES, WHOLE_TABLE
from course_lib.refusal import Refusal

Scorer = Callable[[Any, Any], float]
Metric = str | Scorer

OF_PAIRS = ("rand", "adjusted rand")
OF_SCORES = ("auc", "average precision")  # these judge scores, where the others judge labels


def metric_name(metric: Metric) -> str:
    """The name under which a metric is shown, such as "macro f1"."""
    if isinstance(metric, str):
        return spelling(metric.replace("_", " ")).replace("roc auc", "auc")  # scikit-learn's name
    return getattr(metric, "__name__", "score").replace("<lambda>", "score")


def metric_kind(metric: Metric) -> str:
    """What a metric is worked out from.

    That is a "2×2" table, a "matrix" of many classes, "pairs", one class's "scores", the
    "class scores" of every class, or whatever a "function" wants.
    """
    if callable(metric):
        _refuse_other_arguments(metric)
        return "function"
    name = metric_name(str(metric))
    how, _, rest = name.partition(" ")
    if name.removesuffix(" index") in OF_PAIRS:
        return "pairs"
    if name in OF_SCORES:
        return "scores"
    if name == "macro auc":
        return "class scores"
    if name in WHOLE_TABLE or (how in AVERAGES and rest.replace(" ", "_") in FORMULAS):
        return "matrix"
    if name.replace(" ", "_") in FORMULAS:
        return "2×2"
    raise Refusal(
        f"There is no metric {metric!r}. Choose from {listing(list(FORMULAS), len(FORMULAS))}; "
        f"one of those after any of {listing(AVERAGES)}; {listing(OF_PAIRS + OF_SCORES)}; "
        "'macro auc'; or pass a function."
    )


def score_range(metric: Metric) -> tuple[float, float]:
    """The lowest and the highest value that a metric can have."""
    if callable(metric):
        return -math.inf, math.inf
    is_signed = {"mcc", "kappa", "adjusted"} & set(metric_name(metric).split())
    return -1 if is_signed else 0, 1


def _refuse_other_arguments(function: Scorer) -> None:
    try:
        inspect.signature(function).bind("actual", "predicted")
    except ValueError:  # written in C, so it has no signature to check
        pass
    except TypeError:
        raise Refusal(
            "A function in metric= must take two arguments, (actual, predicted). In place of "
            "make_scorer(f1_score), pass f1_score itself, or a name such as 'f1'."
        ) from None
