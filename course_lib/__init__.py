"""How good is this model? The helpers behind the notebooks: `import course_lib as cl`."""

from course_lib.lazy import loader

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
    "models.comparison": ["compare"],
    "datasets.predictions": ["read_predictions"],
    "views.explain": ["explain"],
    "views.chart": ["Chart"],
    "explore.explorer": ["Explorer"],
    "homework": ["Homework"],
    "": ["datasets", "explore"],
}
__all__ = [name for names in _HOMES.values() for name in names]
__getattr__ = loader(__name__, _HOMES)


def __dir__() -> list[str]:
    return __all__
