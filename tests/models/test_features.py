import numpy as np
import pandas as pd
import pytest

import course_lib as cl
from course_lib.models.features import numeric_table, samples
from course_lib.models.settings import share, whole_number

PEOPLE = pd.DataFrame({"height": [1.79, 1.64, 1.70], "weight": [75, 54, 63]}, ["P1", "P2", "P3"])
USERS = {
    "KNN": lambda X, y: cl.KNN(1).fit(X, y),
    "choose_k": lambda X, y: cl.choose_k(X, y, [1]),
    "cross_validate": lambda X, y: cl.cross_validate(cl.KNN(1), X, y, folds=3),
}


@pytest.mark.parametrize(
    "X",
    [
        [0, 1],
        range(2),
        ((0,), (1,)),
        np.array([0, 1], dtype=np.uint8),
        np.array([[0], [1]], dtype=object),
        pd.Series([False, True]),
        pd.Series([0, 1], dtype="Int64"),
        pd.Series([0, 1], dtype="category"),
        pd.DataFrame({"gene": pd.arrays.SparseArray([0, 1])}),
    ],
)
def test_any_table_of_numbers_is_read(X):
    values = numeric_table(X)
    assert values.dtype == float and values.tolist() == [[0], [1]]


@pytest.mark.parametrize("use", USERS.values(), ids=USERS)
@pytest.mark.parametrize(
    ("weights", "sentence"),
    [
        ([75, np.nan, 63], "missing or infinite value for sample P2"),
        ([75, np.inf, 63], "missing or infinite value for sample P2"),
        (pd.array([75, None, 63]), "missing or infinite value for sample P2"),
        (np.array([75, pd.NA, 63], dtype=object), "missing or infinite value for sample P2"),
        ([75, "54 kg", 63], "holds '54 kg'"),
        (["75", "54", "63"], "holds '75'"),
        (pd.Categorical(["heavy", "light", "light"]), "holds 'heavy'"),
        (pd.date_range("2024", periods=3), "non-number"),
        ([75, 54j, 63], "non-number"),
        ([75, 1e200, 63], "too large"),
    ],
)
def test_a_bad_value_is_refused_naming_its_column(use, weights, sentence):
    with pytest.raises(ValueError, match=f"Column 'weight' .*{sentence}"):
        use(PEOPLE.assign(weight=weights), list("MFM"))


@pytest.mark.parametrize(
    ("X", "y", "sentence"),
    [
        ("people.csv", [0], "must be a DataFrame"),
        ([], [], "0 samples"),
        (PEOPLE[[]], list("MFM"), "0 features"),
        (np.zeros((2, 2, 2)), [0, 1], "a row a sample"),
        ([[1, 2], 3], [0, 1], "a row a sample"),
        ([[1, 2], [3]], [0, 1], "equally long"),
        (PEOPLE, list("MF"), "X has 3 samples and y has 2"),
        (PEOPLE, pd.Series(list("MFM")), "name different samples"),
        (PEOPLE, ["M", None, "M"], "position 1"),
        (PEOPLE, PEOPLE.height, "scores"),
        (range(2_001), range(2_001), "limit is 2,000"),
    ],
)
def test_tables_that_cannot_be_meant_are_refused(X, y, sentence):
    with pytest.raises(ValueError, match=sentence):
        samples(X, y)


def test_labels_are_paired_with_rows_by_name():
    data = samples(PEOPLE, pd.Series({"P2": "F", "P3": "M", "P1": "M"}))
    assert list(data.actual.items()) == [("P1", "M"), ("P2", "F"), ("P3", "M")]


def test_new_samples_are_matched_by_column_name():
    data = samples(PEOPLE, list("MFM"))
    assert np.array_equal(data.like_these(PEOPLE[["weight", "height"]].assign(note="")), PEOPLE)
    with pytest.raises(ValueError, match="lacks columns .* 'weight'"):
        data.like_these(PEOPLE[["height"]])
    with pytest.raises(ValueError, match="one sample as a row"):
        data.like_these([1.75, 70])


def test_settings_are_checked():
    assert (whole_number(np.int64(3), "K"), share(1, "level")) == (3, 1)
    for value in (0, 2.0, True, "3", None):
        with pytest.raises(ValueError, match="K must be a whole number"):
            whole_number(value, "K")
    for value in (-0.1, 95, np.nan, "0.5"):
        with pytest.raises(ValueError, match="level must be a number from 0 to 1"):
            share(value, "level")
