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
        """The predicted class of each sample in `X`."""
        raise NotImplementedError

    def score(self, X: Features, y: Labels) -> float:
        """The accuracy of the predictions for `X`, whose true classes are `y`.

        >>> import course_lib as cl
        >>> cl.KNN(k=1).fit([0, 9], ["b", "a"]).score([1, 8], ["b", "b"])
        0.5
        """
        return multiclass_confusion(samples(X, y).actual, self.predict(X)).accuracy

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The settings, by name. scikit-learn passes `deep`, which makes no difference here.

        >>> import course_lib as cl
        >>> cl.KNN(k=1).get_params()
        {'k': 1, 'distance': 'euclidean', 'scaling': None}
        """
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **settings: Any) -> Self:
        """Change some `settings`, as scikit-learn's searches do. Call `fit` afterwards.

        >>> import course_lib as cl
        >>> cl.KNN(k=1).set_params(k=3).k
        3
        """
        for name, value in settings.items():
            one_of(name, tuple(self.get_params()), "setting")
            setattr(self, name, value)
        return self

    @property
    def classes_(self) -> np.ndarray:
        """The labels, sorted: the order of the columns of `predict_proba`.

        >>> import course_lib as cl
        >>> cl.KNN(k=1).fit([0, 9], ["b", "a"]).classes_.tolist()
        ['a', 'b']
        """
        classes = self._training.classes  # before `fit`, scikit-learn expects an AttributeError
        return classes.decode(np.arange(len(classes.labels)))

    @property
    def n_features_in_(self) -> int:
        """The number of features that the model learnt from.

        >>> import course_lib as cl
        >>> cl.KNN(k=1).fit([0, 9], ["b", "a"]).n_features_in_
        1
        """
        return self._training.values.shape[1]

    def _require_fit(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise Refusal("Call fit(X, y) first: the model has not learnt from any samples yet.")

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_training")

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, Tags, TargetTags  # only scikit-learn calls this

        return Tags("classifier", TargetTags(required=True), classifier_tags=ClassifierTags())
