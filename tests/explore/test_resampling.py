"""The panels of lessons 5 and 8, on data other than the lessons'."""

from functools import partial

import numpy as np
import pytest
from scipy import stats

import course_lib as cl
from tests.explore.driving import drive

X = np.random.RandomState(0).normal(size=(60, 2))
AWKWARD = ["<script>x</script>"] * 57 + ["$a$ & b"] * 3
PANELS = {
    "folds": partial(cl.explore.folds, cl.KNN(3)),
    "shuffles": partial(cl.explore.shuffles, cl.KNN(3)),
    "chance": partial(cl.explore.chance, cl.KNN(3)),
    "patients": lambda X, y: cl.explore.patients(cl.KNN(3), X, y, np.arange(len(y)) // 3),
    "overfitting": cl.explore.overfitting,
    "gene_selection": cl.explore.gene_selection,
    "winners_curse": cl.explore.winners_curse,
}
every = pytest.mark.parametrize("panel", PANELS.values(), ids=PANELS)


@every
def test_a_rare_class_and_awkward_labels(panel):
    drive(panel(X, AWKWARD), mixes=2, refusing=["There are only"])


@every
@pytest.mark.parametrize(
    ("table", "labels", "message"),
    [
        (np.zeros((5000, 2)), [0, 1] * 2500, "fewer rows"),
        (X, ["ill"] * 60, "2 to 12 classes"),
        (X[:1], ["ill"], "more samples"),
    ],
)
def test_what_a_panel_cannot_show_is_refused(panel, table, labels, message):
    with pytest.raises(ValueError, match=message):
        panel(table, labels)


@pytest.mark.parametrize(
    ("actual", "predicted"),
    [([1], [1]), ([1, 0, 0], [0, 0, 0]), ([0, 0], [0, 0]), (AWKWARD, AWKWARD[::-1])],
)
def test_intervals_and_comparisons_of_extreme_predictions(actual, predicted):
    drive(cl.explore.interval(actual, predicted), mixes=2)
    compared = cl.explore.comparison(actual, predicted, actual, AWKWARD[-4:-2])
    drive(compared, mixes=2, refusing=["no samples left"])


def test_too_few_folds_for_k_give_a_sentence():
    people = cl.datasets.four_people()
    panel = cl.explore.folds(cl.KNN(3), people[["height", "weight"]], people.gender)
    assert panel.result.mean == 0.75
    panel.controls["folds"].value = 2
    assert panel.result is None
    assert "trains on 2 samples" in repr(panel)


def test_the_inspected_fold_stays_within_the_folds():
    panel = cl.explore.folds(cl.KNN(1), X, AWKWARD)
    panel.set({"folds": 60, "fold": 60})
    panel.controls["folds"].value = 3
    assert "Fold 3 of 3" in repr(panel)


def test_shuffled_labels_follow_the_exact_permutation_distribution():
    class Sign:
        """It learns nothing, so its number of right answers is hypergeometric."""

        def fit(self, X, y):
            pass

        def predict(self, X):
            return X[:, 0] > 0

    side = np.repeat([1, -1], 10)
    panel = cl.explore.chance(Sign(), side, np.repeat([True, False, True, False], [7, 3, 3, 7]))
    panel.buttons["All 199"].click()
    assert panel.result.real == 0.7
    assert panel.result.p_value == pytest.approx(stats.hypergeom.sf(6, 20, 10, 10), abs=0.04)
