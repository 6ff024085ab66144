"""Logistic regression: weigh the features, add them up, and squash the sum into a probability."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Self

import numpy as np
import pandas as pd

from course_lib.metrics.calibration import sigmoid
from course_lib.metrics.labels import Labels
from course_lib.models.by_hand import SCALINGS
from course_lib.models.classifier import Classifier
from course_lib.models.features import Features, samples
from course_lib.models.scaling import fit_scale
from course_lib.models.settings import one_of
from course_lib.progress import progress
from course_lib.refusal import Refusal


def log_loss(t: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Each sample's −log(the probability given to its true class), from its sum t."""
    return np.logaddexp(0, np.where(y, -t, t))


def with_ones(values: np.ndarray) -> np.ndarray:
    """A last column of ones, so that the intercept w0 is one more weight."""
    return np.column_stack([values, np.ones(len(values))])


def best_weights(values: np.ndarray, y: np.ndarray, penalty: float) -> np.ndarray:
    """The weights, w0 last, with the least total log-loss + penalty × Σw² / 2. y is 0 or 1."""
    from scipy.optimize import minimize

    # The search crawls when features differ in size, so it runs on standardised ones.
    centre, size = values.mean(axis=0), np.sqrt(values.var(axis=0) + penalty / len(y))
    x = with_ones((values - centre) / size)
    cost = np.append(penalty / size**2, 0)  # the same penalty in those units; w0 goes free

    def loss_and_gradient(w: np.ndarray) -> tuple[float, np.ndarray]:
        t = x @ w
        return log_loss(t, y).sum() + cost @ w**2 / 2, (sigmoid(t) - y) @ x + cost * w

    # Gradient descent with a well-chosen step each time, in place of one learning rate.
    start, until = np.zeros(x.shape[1]), {"ftol": 1e-13, "gtol": 1e-7}
    w = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", options=until).x
    return np.append(w[:-1] / size, w[-1] - centre @ (w[:-1] / size))


@dataclass
class LogisticRegression(Classifier):
    """Logistic regression: a weighted sum of the features, turned into a probability.

    probability = 1 / (1 + e^−t), where t = w₁x₁ + w₂x₂ + … + w₀

    Two classes need one model. More get one model for each class, and the highest value wins.

    penalty: how strongly the weights are kept small. It is 1 / C in scikit-learn.
    scaling: None, "minmax" or "zscore". It is learnt in `fit`, from the training samples alone.

    >>> LogisticRegression().fit([1, 2, 8, 9], list("aabb")).predict([0, 7]).tolist()
    ['a', 'b']
    """

    penalty: float = 1.0
    scaling: str | None = None

    def __post_init__(self) -> None:
        if not (isinstance(self.penalty, Real) and 0 < self.penalty < math.inf):
            raise Refusal(
                f"penalty must be a number above 0, not {self.penalty!r}. With none, the weights "
                "can grow for ever: for almost none, use 0.001."
            )
        one_of(self.scaling, SCALINGS, "scaling")

    def fit(self, X: Features, y: Labels) -> Self:
        """Learn the weights from a row of features in `X`, and a class in `y`, for each sample.

        They minimise the total log-loss + penalty × Σ w² / 2.

        >>> LogisticRegression().fit([1, 2, 8, 9], list("aabb"))
        LogisticRegression(penalty=1.0, scaling=None)
        """
        self.__post_init__()  # a setting may have been changed since
        training = samples(X, y)
        labels, codes = training.classes.labels, training.classes.codes
        if len(labels) < 2:
            raise Refusal(
                f"Every training sample is {labels[0]!r}, and logistic regression needs two "
                "classes. Add samples of another or, in cross-validation, use stratify=True."
            )
        self._training, self._scale = training, fit_scale(training.values, self.scaling)
        values = self._scale.apply(training.values)
        modelled = range(len(labels)) if len(labels) > 2 else [1]
        rows = [
            best_weights(values, codes == code, self.penalty)
            for code in progress(modelled, "Fitting each class")
        ]
        # Of two classes, the first one's model is the second one's with every sign turned.
        self._weights = np.array(rows if len(labels) > 2 else [-rows[0], rows[0]])
        return self

    @property
    def weights(self) -> pd.DataFrame:
        """A row for each class's model: a weight for each (scaled) feature, then the intercept.

        >>> model = LogisticRegression().fit([1, 2, 8, 9], list("aabb"))
        >>> model.weights.columns.tolist()
        [0, 'intercept']
        """
        self._require_fit()
        names = self._training.columns
        features = range(self._weights.shape[1] - 1) if names is None else names
        labels = self._training.classes.labels
        return pd.DataFrame(self._weights, labels, [*features, "intercept"], copy=True)

    def predict_proba(self, X: Features) -> np.ndarray:
        """For each sample in `X`, each class's probability. The columns follow `classes_`.

        With more than two classes, each model's value is divided by the total of the row.

        >>> model = LogisticRegression().fit([1, 2, 8, 9], list("aabb"))
        >>> model.predict_proba([5]).round(2).tolist()
        [[0.5, 0.5]]
        """
        from scipy.special import log_expit, softmax

        return softmax(log_expit(self._sums(X)), axis=1)  # in logs, as every value may be tiny

    def predict(self, X: Features) -> np.ndarray:
        """For each sample in `X`, the class with the highest probability.

        >>> model = LogisticRegression().fit([1, 2, 8, 9], list("aabb"))
        >>> model.predict([7]).tolist()
        ['b']
        """
        winners = self._sums(X).argmax(axis=1)  # the highest sum has the highest sigmoid
        return self._training.classes.decode(winners)

    def decision_function(self, X: Features) -> np.ndarray:
        """For each sample in `X`, the sum t: a column a class or, of two, only the second's.

        >>> model = LogisticRegression().fit([1, 2, 8, 9], list("aabb"))
        >>> (model.decision_function([0, 7]) > 0).tolist()
        [False, True]
        """
        sums = self._sums(X)
        return sums[:, 1] if sums.shape[1] == 2 else sums

    def _sums(self, X: Features) -> np.ndarray:
        self._require_fit()
        return with_ones(self._scale.apply(self._training.like_these(X))) @ self._weights.T
