import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.datasets import load_breast_cancer
from sklearn.neighbors import KNeighborsClassifier

import course_lib as cl


@pytest.fixture(scope="module")
def cells():
    return cl.datasets.pbmc()


def test_the_lectures_tables():
    people = cl.datasets.six_people()
    matrix = metrics.confusion_matrix(people.actual, people.predicted, labels=["Yes", "No"])
    assert matrix.tolist() == [[2, 2], [1, 1]]
    assert cl.datasets.four_people().gender.tolist() == ["M", "F", "M", "M"]
    assert cl.datasets.breast_study().value_counts().tolist() == [78, 4, 3]
    five = cl.datasets.five_cells()
    assert metrics.rand_score(five.actual, five.predicted) == 0.6


def test_the_six_classes_give_the_lectures_averages():
    rates = cl.datasets.six_classes()
    assert round(rates.accuracy.mean(), 2) == 0.73
    assert round(np.average(rates.accuracy, weights=rates.cells), 2) == 0.85


def test_breast_cancer_names_its_classes_the_right_way_round():
    cancer = cl.datasets.breast_cancer()
    assert cancer.X.shape == (569, 30)
    assert cancer.y.value_counts().to_dict() == {"benign": 357, "malignant": 212}
    assert ((cancer.y == "malignant") == (load_breast_cancer().target == 0)).all()


@pytest.mark.parametrize(("scaling", "right"), [(None, 531), ("zscore", 552)])
def test_z_scores_lift_knn_on_breast_cancer(scaling, right):
    cancer = cl.datasets.breast_cancer()
    predicted = cl.choose_k(cancer.X, cancer.y, ks=[5], scaling=scaling).predicted(5)
    assert sum(predicted == cancer.y) == right


def test_a_high_breast_cancer_score_means_malignant():
    lumps = cl.datasets.breast_cancer_scores()
    assert len(lumps) == 569 and lumps.score.between(0, 1).all()
    assert metrics.roc_auc_score(lumps.actual == "malignant", lumps.score) > 0.9


def test_the_blood_cells_shape_and_names(cells):
    assert cells.X.shape == (700, 765) and cells.umap.shape == (700, 2)
    assert (cells.y.nunique(), cells.louvain.nunique()) == (10, 11)
    assert cells.X.index.is_unique and (cells.X >= 0).all(axis=None)
    assert all(part.index.equals(cells.X.index) for part in (cells.y, cells.louvain, cells.umap))


def test_louvain_on_the_blood_cells(cells):
    assert round(metrics.rand_score(cells.y, cells.louvain), 3) == 0.843
    assert round(metrics.adjusted_rand_score(cells.y, cells.louvain), 3) == 0.415
    assert round(cl.rand_index(cells.y, range(700)), 3) == 0.809


def test_the_samples_predictions_are_those_of_knn_under_loocv(cells):
    sample = cl.read_predictions(cl.datasets.SAMPLE_PREDICTIONS)
    theirs = KNeighborsClassifier(5).fit(cells.X, cells.y).predict(None)  # each leaves itself out
    assert sample.predicted.tolist() == theirs.tolist()
    assert round(metrics.accuracy_score(sample.actual, theirs), 3) == 0.776
    assert round(metrics.balanced_accuracy_score(sample.actual, theirs), 3) == 0.616
    naive = sample[sample.actual.str.endswith("Naive T")]
    assert len(naive) == 8 and (naive.predicted != naive.actual).all()


def test_the_sample_is_what_its_script_derives():
    script = Path(__file__).parents[2] / "scripts" / "derive_sample_predictions.py"
    derived = runpy.run_path(str(script))["sample_predictions"]()
    shipped = pd.read_csv(cl.datasets.SAMPLE_PREDICTIONS, index_col="cell")
    pd.testing.assert_frame_equal(derived, shipped, check_dtype=False, atol=0.0011)
