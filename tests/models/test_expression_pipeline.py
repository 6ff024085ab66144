import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest
from sklearn.impute import SimpleImputer
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from course_lib.models.expression_pipeline import (
    GENES_KEPT,
    ExpressionPipeline,
    principal_components,
    samples_with_missing,
)


@pytest.mark.parametrize(
    ("scaling", "scaler", "components", "distance", "metric"),
    [
        (None, "passthrough", 5, "manhattan", "manhattan"),
        ("minmax", MinMaxScaler(), 10, "supremum", "chebyshev"),
        ("zscore", StandardScaler(), 20, "euclidean", "euclidean"),
        ("zscore", StandardScaler(), 10, "correlation", "correlation"),
        ("zscore", StandardScaler(), None, "correlation", "correlation"),
    ],
)
def test_every_step_learns_inside_each_fold(scaling, scaler, components, distance, metric):
    # On noise, any part that a held-out sample took in preparing the data moves votes.
    random = np.random.RandomState(0)
    X, y = random.lognormal(size=(60, GENES_KEPT + 300)), np.arange(60) % 3
    X[random.random(X.shape) < 0.1] = np.nan
    ours = ExpressionPipeline(samples_with_missing(X, y), most_components=20, most_k=3)
    steps = (
        SimpleImputer(),
        SelectKBest(lambda genes, _: genes.var(axis=0), k=GENES_KEPT),
        scaler,
        PCA(components, svd_solver="full") if components else "passthrough",
    )
    knn, folds = KNeighborsClassifier(3, metric=metric), PredefinedSplit(ours.fold)
    honest = cross_val_predict(make_pipeline(*steps, knn), X, y, cv=folds)
    leaky = cross_val_predict(knn, make_pipeline(*steps).fit_transform(X, y), y, cv=folds)
    predicted = ours.classify(scaling, components, distance, 3)
    assert predicted.tolist() == honest.tolist() != leaky.tolist()


@pytest.mark.parametrize("shape", [(30, 8), (12, 40)])
def test_the_components_are_scikit_learns(shape):
    values = np.random.RandomState(0).normal(size=shape)
    is_training = np.arange(len(values)) > 2
    expected = PCA(5, svd_solver="full").fit(values[is_training]).transform(values)
    assert np.allclose(principal_components(values, is_training, 5), expected)
