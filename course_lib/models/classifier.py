"""What our classifiers share, and what scikit-learn asks of a model in a pipeline or a search."""

import inspect
from typing import Any, Self

import numpy as np

from course_lib.metrics.labels import Labels
from course_lib.metrics.multiclass import multiclass_confusion
from course_lib.models.features import Features, Samples, samples
from course_lib.models.settings import one_of
from course_lib.refusal import Refusal


class Classifier:
    """A subclass takes its settings as arguments, and its `fit` keeps the samples."""

    _training: Samples

    def predict(self, X: Features) -> np.ndarray:
        raise NotImplementedError

    def score(self, X: Features, y: Labels) -> float:
        """The accuracy on these samples."""
        return multiclass_confusion(samples(X, y).actual, self.predict(X)).accuracy

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **settings: Any) -> Self:
        for name, value in settings.items():
            one_of(name, tuple(self.get_params()), "setting")
            setattr(self, name, value)
        return self

    @property
    def classes_(self) -> np.ndarray:
        """The labels, sorted: the order of `predict_proba`'s columns."""
        classes = self._training.classes  # before `fit`, scikit-learn expects an AttributeError
        return classes.decode(np.arange(len(classes.labels)))

    @property
    def n_features_in_(self) -> int:
        return self._training.values.shape[1]

    def _require_fit(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise Refusal("Call fit(X, y) first: the model has not learnt from any samples yet.")

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_training")

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, Tags, TargetTags  # only scikit-learn calls this

        return Tags("classifier", TargetTags(required=True), classifier_tags=ClassifierTags())
