"""How good is this model? The helpers behind the notebooks: `import course_lib as cl`."""

import importlib
from typing import Any

# Loaded on first use, so that a homework or a script pays only for what it calls.
_HOMES = {
    "metrics.binary": ["Confusion", "confusion"],
    "metrics.multiclass": ["multiclass_confusion"],
    "metrics.pairs": ["pair_confusion", "rand_index", "adjusted_rand_index"],
    "metrics.roc": ["roc"],
    "models.knn": ["KNN"],
    "models.loocv": ["choose_k"],
    "models.cross_validation": ["cross_validate"],
    "models.logistic": ["LogisticRegression"],
    "models.bootstrap": ["bootstrap"],
    "datasets.predictions": ["read_predictions"],
    "views.explain": ["explain"],
    "explore.explorer": ["Explorer"],
    "homework": ["Homework"],
}
_MODULE_OF = {name: module for module, names in _HOMES.items() for name in names}
_PACKAGES = ["datasets", "explore"]
__all__ = [*_MODULE_OF, *_PACKAGES]


def __getattr__(name: str) -> Any:
    if name in _PACKAGES:
        return importlib.import_module(f"course_lib.{name}")
    if name in _MODULE_OF:
        return getattr(importlib.import_module(f"course_lib.{_MODULE_OF[name]}"), name)
    raise AttributeError(f"module 'course_lib' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
