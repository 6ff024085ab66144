"""The live panels: controls wired to views. Each function returns a `Panel`."""

from course_lib.lazy import loader

_HOMES = {
    "two_by_two": ["binary", "counts", "f1"],
    "thresholds": ["threshold"],
    "rare_disease": ["screening", "costs"],
    "classes": ["multiclass", "averages"],
    "neighbours": ["knn", "loocv", "accuracy_by_k"],
    "resampling": ["folds", "shuffles", "overfitting"],
    "leakage": ["gene_selection", "patients"],
    "clusters": ["rename", "pairs", "rand", "cluster_map"],
    "logistic": ["boundary", "gradient_descent", "one_vs_rest", "network"],
    "uncertainty": ["interval", "comparison", "chance", "winners_curse"],
    "expression": ["cell_map", "project"],
    "own_data": ["own_predictions"],
}
__all__ = [name for names in _HOMES.values() for name in names]
__getattr__ = loader(__name__, _HOMES)


def __dir__() -> list[str]:
    return __all__
