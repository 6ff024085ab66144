"""Every metric reads its labels by the same rules."""

import numpy as np
import pandas as pd
import pytest

import course_lib as cl

CLASS_METRICS = [cl.confusion, cl.multiclass_confusion]
PAIR_METRICS = [cl.pair_confusion, cl.rand_index, cl.adjusted_rand_index]
every_metric = pytest.mark.parametrize("metric", CLASS_METRICS + PAIR_METRICS)
class_metrics = pytest.mark.parametrize("metric", CLASS_METRICS)

ACTUAL, PREDICTED = [1, 1, 1, 0, 0, 0, 0, 0, 0, 0], [1, 0, 0, 1, 1, 1, 0, 0, 0, 0]
FORMS = {
    "tuple": tuple,
    "generator": iter,
    "dict": lambda labels: dict(enumerate(labels)),
    "column": lambda labels: np.array(labels)[:, None],
    "one-column table": pd.DataFrame,
    "Index": pd.Index,
    "Categorical": lambda labels: pd.Categorical(labels, sorted({*labels}, reverse=True)),
    "object Series": lambda labels: pd.Series(labels, dtype=object),
    "nullable Series": lambda labels: pd.Series(labels).convert_dtypes(),
    "category Series": lambda labels: pd.Series(labels, dtype="category"),
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
@pytest.mark.parametrize("names", [(0, 1), (0.0, 1.0), (False, True), ("None", "01"), (9, -1)])
def test_any_container_of_any_labels(form, names):
    actual, predicted = ([names[code] for code in codes] for codes in (ACTUAL, PREDICTED))
    assert cl.confusion(form(actual), predicted, positive=names[1]).counts == (1, 2, 3, 4)
    assert cl.confusion(actual, form(predicted), positive=names[1]).counts == (1, 2, 3, 4)


def test_an_unused_category_is_no_class():
    labels = pd.Series(pd.Categorical(["a", "b"], ["c", "b", "a"]))
    assert cl.multiclass_confusion(labels, labels).labels == ["a", "b"]


@class_metrics
@pytest.mark.parametrize("actual", [["2", "1", "2"], ["B", "T", "B"], ["B", 1, 2]])
def test_text_against_numbers_is_refused_naming_both(metric, actual):
    with pytest.raises(ValueError, match="(?=.*text)(?=.*numbers)"):
        metric(actual, [2, 1, 2])


def test_cluster_names_may_differ_in_type():
    assert cl.rand_index(["2", "1", "2"], [2, 1, 2]) == 1


@every_metric
@pytest.mark.parametrize("gap", [None, np.nan, pd.NA, pd.NaT, "", " "])
@pytest.mark.parametrize("form", [list, pd.Series, pd.Categorical])
def test_a_missing_label_is_refused_naming_its_position(metric, gap, form):
    gapped, whole = form(["B", gap, "T", "T"]), ["B", "B", "T", "T"]
    with pytest.raises(ValueError, match="actual has no label at position 1"):
        metric(gapped, whole)
    with pytest.raises(ValueError, match="predicted has no label at position 1"):
        metric(whole, gapped)


def test_series_are_paired_by_name():
    actual = pd.Series([1, 1, 1, 0], ["s1", "s2", "s3", "s4"])
    assert cl.confusion(actual, actual[::-1]).accuracy == 1
    assert cl.multiclass_confusion(actual, actual[::-1]).accuracy == 1
    assert cl.rand_index(actual, actual[::-1]) == 1
    assert cl.roc(actual, actual[::-1] / 2).auc == 1
    assert cl.confusion(actual, actual[::-1].to_numpy()).accuracy == 1 / 2


@every_metric
@pytest.mark.parametrize(
    ("actual", "predicted", "sentence"),
    [
        (pd.Series([0, 1], ["s1", "s2"]), pd.Series([0, 1], ["s1", "s9"]), "lacks 's2'"),
        (pd.Series(0, list("aab")), pd.Series(0, list("aba")), "repeat sample names"),
        ([0, 1, 1, 0], [0.2, 0.9, 0.4, 0.1], "threshold"),
        ([0] * 5_000, np.linspace(0, 1, 5_000), "threshold"),
        (["Yes", "yes "], ["Yes", "Yes"], "'Yes'.* and 'yes '"),
        ([], [], "actual has 0 samples and predicted has 0"),
        ([0, 1, 1], [0, 1], "actual has 3 samples and predicted has 2"),
        ("0110", "0110", "must be a list"),
        ({0, 1}, [0, 1], "must be a list"),
        (None, [0, 1], "must be a list"),
        ([0, 1], np.eye(2), "must be one column"),
        ([0, 1], [[0], [0, 1]], "one label a sample"),
    ],
)
def test_columns_that_cannot_be_meant_are_refused(metric, actual, predicted, sentence):
    with pytest.raises(ValueError, match=sentence):
        metric(actual, predicted)


@class_metrics
def test_two_spellings_across_the_columns_are_refused(metric):
    with pytest.raises(ValueError, match="'Yes'.* and 'yes '"):
        metric(["Yes", "No"], ["yes ", "No"])
