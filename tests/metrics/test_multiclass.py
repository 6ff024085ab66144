import math

import numpy as np
import pytest
from sklearn import metrics

import course_lib as cl
from course_lib.metrics.labels import MAX_CLASSES
from course_lib.metrics.multiclass import average


def test_always_saying_carcinoma():
    table = cl.multiclass_confusion(cl.datasets.breast_study(), ["carcinoma"] * 85)
    assert table.accuracy == table.baseline == 78 / 85
    assert table.macro("recall") == 1 / 3


def test_the_lectures_six_classes():
    rates = cl.datasets.six_classes()
    assert round(average("macro", rates.accuracy.to_dict(), [1] * 6), 2) == 0.73
    assert round(average("micro", rates.accuracy.to_dict(), rates.cells), 3) == 0.853
    actual = np.repeat(range(6), rates.cells)
    place_in_class = np.concatenate([np.arange(size) for size in rates.cells])
    right = place_in_class < np.take([135, 47, 85, 32, 14, 2], actual)
    table = cl.multiclass_confusion(actual, np.where(right, actual, (actual + 1) % 6))
    assert table.sizes == rates.cells.tolist()
    averages = table.macro("recall"), table.weighted("recall"), table.pooled("accuracy")
    assert [round(each, 2) for each in averages] == [0.73, 0.85, 0.95]


def test_pooled_accuracy_flatters_a_model_that_is_always_wrong():
    assert cl.multiclass_confusion(range(6), np.roll(range(6), 1)).pooled("accuracy") == 2 / 3


def test_which_average():
    table = cl.multiclass_confusion(list("AAAAABBC"), list("AAAABBAA"))
    assert table.table.loc["C", "A"] == 1 and table.table.index.name == "actual"
    assert table.macro("recall") == pytest.approx(13 / 30)
    assert table.weighted("recall") == pytest.approx(5 / 8)
    assert table.pooled("accuracy") == 3 / 4


def test_an_average_says_which_classes_it_left_out():
    precision = cl.multiclass_confusion(list("AAAAABBC"), list("AAAABBAA")).macro("precision")
    assert precision == pytest.approx((4 / 6 + 1 / 2) / 2)
    assert precision.left_out == ["C"] and "left out: 'C'" in repr(precision)
    assert math.isnan(cl.multiclass_confusion(["A"], ["A"]).macro("specificity"))


@pytest.mark.parametrize("seed", range(8))
def test_random_labels_agree_with_scikit_learn(seed):
    random = np.random.RandomState(seed)
    # Few samples, so that some classes are never predicted and others never occur.
    actual, predicted = random.randint(random.randint(3, 13), size=(2, random.randint(5, 30)))
    table = cl.multiclass_confusion(actual, predicted)
    assert table.counts.tolist() == metrics.confusion_matrix(actual, predicted).tolist()
    folded = metrics.multilabel_confusion_matrix(actual, predicted).reshape(-1, 4)[:, ::-1]
    assert [list(table.one_vs_rest(label).counts) for label in table.labels] == folded.tolist()
    for ours, theirs in (("macro", "macro"), ("weighted", "weighted"), ("pooled", "micro")):
        expected = metrics.precision_recall_fscore_support(
            actual, predicted, average=theirs, zero_division=np.nan
        )
        found = [getattr(table, ours)(name) for name in ("precision", "recall", "f1")]
        assert found == pytest.approx(expected[:3])
    assert table.weighted("recall") == pytest.approx(table.accuracy)
    assert table.pooled("accuracy") == pytest.approx(table.macro("accuracy"))
    assert table.pooled("accuracy") == pytest.approx(1 - 2 * (1 - table.accuracy) / len(folded))


def test_editing_the_table_leaves_the_result_alone():
    result = cl.multiclass_confusion([0, 1], [0, 1])
    table = result.table
    table.iloc[0, 0] = 9
    assert result.accuracy == 1


def test_an_unknown_class_is_refused_with_the_labels():
    with pytest.raises(ValueError, match="'A', 'B'"):
        cl.multiclass_confusion(["A", "B"], ["A", "B"]).one_vs_rest("a")


@pytest.mark.parametrize("classes", [1_000, MAX_CLASSES])
def test_many_classes(classes):
    actual = np.repeat(np.arange(classes), 4)
    table = cl.multiclass_confusion(actual, np.roll(actual, 1))
    assert table.table.shape == (classes, classes)
    assert table.macro("f1") == table.accuracy == 3 / 4


@pytest.mark.parametrize("classes", [MAX_CLASSES + 1, 1_000_000])
def test_too_many_classes_are_refused_before_they_are_sorted(classes, monkeypatch):
    monkeypatch.delattr("course_lib.metrics.columns.CodedLabels")
    with pytest.raises(ValueError, match=f"{classes:,} different labels, and the limit is 2,000"):
        cl.multiclass_confusion(np.arange(classes), np.arange(classes))
