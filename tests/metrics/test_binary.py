import dataclasses
import itertools
import math

import numpy as np
import pytest
from sklearn import metrics

import course_lib as cl
from course_lib.metrics.binary import METRICS

UNDEFINED = math.nan


def six_scores(table):
    return [table.score(name) for name in METRICS]


def test_the_lectures_six_people():
    people = cl.datasets.six_people()
    table = cl.confusion(people.actual, people.predicted, positive="Yes")
    assert table == cl.Confusion(tp=2, fn=2, fp=1, tn=1)
    assert table.classes == ("Yes", "No")
    assert six_scores(table) == [1 / 2, 2 / 3, 1 / 2, 4 / 7, 1 / 2, 1 / 2]
    assert (table.baseline.accuracy, table.baseline.f1) == (2 / 3, 0.8)


def test_a_good_test_for_a_rare_disease_has_poor_precision():
    table = cl.Confusion(tp=95, fn=5, fp=4_995, tn=94_905)
    assert (table.recall, table.specificity, round(table.precision, 3)) == (0.95, 0.95, 0.019)


def test_which_cell_is_which():
    table = cl.confusion([1, 1, 1, 0, 0, 0, 0, 0, 0, 0], [1, 0, 0, 1, 1, 1, 0, 0, 0, 0])
    assert (table.tp, table.fn, table.fp, table.tn) == (1, 2, 3, 4)


@pytest.mark.parametrize(
    ("actual", "predicted", "expected"),
    [
        ([1, 0, 0, 1, 0], [0] * 5, [3 / 5, UNDEFINED, 0, 0, 1, 1 / 2]),
        ([0, 0, 0], [0, 0, 0], [1, UNDEFINED, UNDEFINED, UNDEFINED, 1, UNDEFINED]),
        ([True, True], [True, True], [1, 1, 1, 1, UNDEFINED, UNDEFINED]),
    ],
    ids=["nothing predicted positive", "only negatives", "only positives"],
)
def test_zero_over_zero_is_undefined(actual, predicted, expected):
    np.testing.assert_equal(six_scores(cl.confusion(actual, predicted)), expected)


def test_every_small_table_agrees_with_scikit_learn():
    for counts in filter(any, itertools.product([0, 1, 3], repeat=4)):
        actual, predicted = np.repeat([[1, 1, 0, 0], [1, 0, 1, 0]], counts, axis=1)
        precision, recall, f1, _ = metrics.precision_recall_fscore_support(
            actual, predicted, labels=[1, 0], zero_division=np.nan
        )
        accuracy = metrics.accuracy_score(actual, predicted)
        table = cl.confusion(actual, predicted)
        assert table.counts == counts
        assert six_scores(table) == pytest.approx(
            [accuracy, precision[0], recall[0], f1[0], recall[1], recall.mean()], nan_ok=True
        )


@pytest.mark.parametrize("seed", range(5))
def test_naming_the_other_class_or_swapping_the_columns(seed):
    actual, predicted = np.random.RandomState(seed).choice(["ill", "well"], (2, 40))
    table = cl.confusion(actual, predicted, positive="ill")
    theirs = metrics.confusion_matrix(actual, predicted, labels=["ill", "well"])
    assert table.counts == tuple(theirs.ravel())
    other = cl.confusion(actual, predicted, positive="well")
    assert other == table.swapped() and other.classes == table.swapped().classes
    assert (other.recall, other.accuracy) == (table.specificity, table.accuracy)
    transposed = cl.confusion(predicted, actual, positive="ill")
    assert (transposed.precision, transposed.f1) == (table.recall, table.f1)
    assert min(table.precision, table.recall) <= table.f1 <= (table.precision + table.recall) / 2


@pytest.mark.parametrize("positive", [None, "Tumor", "Tumour", 1, ["tumour"]])
def test_an_unnamed_or_misspelt_positive_class_is_refused_with_the_labels(positive):
    with pytest.raises(ValueError, match="'normal', 'tumour'"):
        cl.confusion(["tumour", "normal"], ["normal", "normal"], positive=positive)


def test_a_batch_may_lack_the_positive_class_but_not_misspell_it():
    assert cl.confusion(["normal"] * 2, ["normal"] * 2, positive="tumour").counts == (0, 0, 0, 2)
    with pytest.raises(ValueError, match="not one of the labels"):
        cl.confusion(["tumour"] * 2, ["tumour"] * 2, positive="Tumor")


def test_only_booleans_and_zero_one_have_a_default_positive_class():
    assert cl.confusion([True, False], [1, 1]).counts == (1, 0, 1, 0)
    with pytest.raises(ValueError, match="Say which class"):
        cl.confusion([1, 2], [2, 1])


def test_three_classes_are_sent_to_multiclass_confusion():
    with pytest.raises(ValueError, match="multiclass_confusion"):
        cl.confusion(["a", "b"], ["a", "c"], positive="a")


@pytest.mark.parametrize("count", [-1, 1.5, "3", None, math.nan, math.inf])
def test_a_count_is_a_whole_number(count):
    with pytest.raises(ValueError, match="fp is a count"):
        cl.Confusion(1, 1, count, 1)


def test_counts_are_frozen_and_never_overflow():
    table = cl.Confusion(*np.full(4, 200, dtype=np.uint8))
    assert table.total == 800
    assert cl.Confusion(*np.full(4, 2**62 + 1)).total == 2**64 + 4
    with pytest.raises(dataclasses.FrozenInstanceError):
        table.tp = 0


def test_a_score_by_name():
    table = cl.Confusion(1, 2, 3, 4)
    assert table.score("Balanced accuracy") == table.balanced_accuracy
    with pytest.raises(ValueError, match="Choose from 'accuracy'"):
        table.score("total")
