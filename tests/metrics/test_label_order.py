"""The order of the labels in a table, and of the samples in two Series."""

import numpy as np
import pandas as pd
import pytest

import course_lib as cl

GRADES = pd.CategoricalDtype(["low", "unused", "mid", "high"], ordered=True)
ACTUAL, PREDICTED = np.random.RandomState(0).choice(["low", "mid", "high"], (2, 40))


@pytest.mark.parametrize("form", [pd.Series, pd.Categorical, pd.CategoricalIndex])
def test_a_table_follows_an_ordered_categorical(form):
    plain, order = cl.multiclass_confusion(ACTUAL, PREDICTED), ["low", "mid", "high"]
    for pair in (form(ACTUAL, dtype=GRADES), PREDICTED), (ACTUAL, form(PREDICTED, dtype=GRADES)):
        table = cl.multiclass_confusion(*pair)
        assert table.table.equals(plain.table.loc[order, order])
        assert (table.macro("f1"), table.kappa) == (plain.macro("f1"), plain.kappa)


@pytest.mark.parametrize(
    "labels", [["c1", "c2", "c10"], ["2", "10", "x"], ["0.25 mg", "0.5 mg", "10 mg"], [-1, 2, 10]]
)
def test_numbers_in_labels_are_ordered_as_numbers(labels):
    assert cl.multiclass_confusion(labels[::-1], labels).labels == labels


def test_the_order_changes_no_tie_fold_or_draw():
    X, graded = np.arange(40) % 7, pd.Series(ACTUAL, dtype=GRADES)
    ordered, plain = (cl.cross_validate(cl.KNN(2), X, y, stratify=True) for y in (graded, ACTUAL))
    assert ordered.predicted.equals(plain.predicted) and ordered.fold.equals(plain.fold)
    assert cl.multiclass_confusion(ordered.actual, ordered.predicted).labels[0] == "low"
    ordered, plain = (cl.choose_k(X, y, [2]).trace(2) for y in (graded, ACTUAL))
    assert ordered.correct.equals(plain.correct)
    ordered, plain = (cl.bootstrap(y, PREDICTED, "macro f1", resamples=9) for y in (graded, ACTUAL))
    assert ordered.values.tolist() == plain.values.tolist()
    assert cl.KNN(2).fit([0, 2], ["c2", "c10"]).predict([1]) == ["c10"]


@pytest.mark.parametrize("numbers", [range(4), range(1, 5), list("1234"), [1.0, 2.0, 3.0, 4.0]])
@pytest.mark.parametrize(
    "call",
    [
        cl.confusion,
        cl.roc,
        lambda a, b: cl.cross_validate(cl.KNN(1), a, b, folds=2),
        lambda a, b: cl.choose_k(a, b, [1]),
    ],
)
def test_row_numbers_in_another_order_are_a_question(call, numbers):
    shuffled = pd.Series([0, 0, 1, 1], numbers).iloc[[2, 0, 3, 1]]
    fresh = pd.Series(shuffled.to_numpy(), numbers)
    for pair in (shuffled, fresh), (fresh, shuffled):
        with pytest.raises(cl.Refusal, match=r"by index, or by position.*\.loc.*to_numpy"):
            call(*pair)


@pytest.mark.parametrize("names", [list("wxyz"), [3, 17, 20, 41], pd.RangeIndex(4, name="patient")])
def test_samples_with_names_are_paired_by_name(names):
    named = pd.Series(list("aabb"), names)
    assert cl.multiclass_confusion(named, named[::-1]).accuracy == 1
