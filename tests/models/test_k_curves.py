import numpy as np
import pytest
from sklearn.datasets import make_blobs
from sklearn.model_selection import (
    GridSearchCV,
    KFold,
    LeaveOneOut,
    cross_val_score,
    validation_curve,
)
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from course_lib.models.features import samples
from course_lib.models.k_curves import small_study, training_and_validation

X, Y = make_blobs(83, centers=3, cluster_std=2, random_state=0)


def test_both_curves_are_those_of_validation_curve():
    ks, folds = [1, 2, 5, 20], KFold(5, shuffle=True, random_state=0)
    model = make_pipeline(StandardScaler(), KNeighborsClassifier(metric="manhattan"))
    name = "kneighborsclassifier__n_neighbors"
    theirs = validation_curve(model, X, Y, param_name=name, param_range=ks, cv=folds)
    ours = training_and_validation(samples(X, Y), ks, 5, "manhattan", "zscore")
    assert ours.to_numpy() == pytest.approx(np.mean(theirs, axis=2).T)


@pytest.mark.parametrize("tried", [1, 3])
def test_a_small_study_is_a_grid_search(tried):
    ks, rows, folds = [1, 3, 5], np.arange(0, 75, 5), KFold(3, shuffle=True, random_state=0)
    ours = small_study(samples(X, Y), rows, ks, folds=3).iloc[tried - 1]
    search = GridSearchCV(KNeighborsClassifier(), {"n_neighbors": ks[:tried]}, cv=LeaveOneOut())
    search.fit(X[rows], Y[rows])
    assert ours.winner == search.best_params_["n_neighbors"]
    assert ours.own == pytest.approx(search.best_score_)
    assert ours.fresh == pytest.approx(search.score(np.delete(X, rows, 0), np.delete(Y, rows)))
    assert ours.nested == pytest.approx(cross_val_score(search, X[rows], Y[rows], cv=folds).mean())
