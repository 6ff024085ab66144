import numpy as np
import pandas as pd
import pytest

import course_lib as cl
from course_lib.models.expression_study import ExpressionStudy

COUNTS = pd.DataFrame(np.random.RandomState(0).poisson(np.geomspace(1, 5_000, 30), (40, 30)))
SHARES = COUNTS.div(COUNTS.sum(axis="columns"), axis="index")
LOGGED = np.log1p(10_000 * SHARES)


def study(X=LOGGED, groups=None):
    return ExpressionStudy(X, pd.Series(X.index % 2), groups, [])


@pytest.mark.parametrize(
    "amounts", [COUNTS, COUNTS * 0.731, SHARES * 1e6, SHARES], ids=["raw", "RSEM", "TPM", "shares"]
)
def test_amounts_are_normalised_and_logged_and_it_says_so(amounts):
    cleaned = study(amounts).cleaned()
    assert np.allclose(cleaned.X, LOGGED) and "put on a log scale" in repr(cleaned)
    assert study(amounts).cleaned(log=False).X.equals(amounts)


@pytest.mark.parametrize("values", [LOGGED, np.log2(COUNTS + 1), COUNTS - 50])
def test_other_values_are_left_as_they_are_and_it_says_so(values):
    cleaned = study(values).cleaned()
    assert cleaned.X.equals(values) and "not changed" in repr(cleaned)


def test_an_empty_sample_is_dropped_but_not_one_with_a_missing_value():
    values = COUNTS.mask(np.eye(40, 30, dtype=bool))
    values.loc[3] = 0
    cleaned = study(values).cleaned()
    assert cleaned.X.index.equals(values.index.drop(3)) and cleaned.y.index.equals(cleaned.X.index)


@pytest.mark.parametrize("patients", [5, 6, 8, 20])
def test_the_test_set_has_two_or_more_patients_of_its_own(patients):
    working, test = study(groups=pd.Series(np.arange(40) * patients // 40)).split()
    assert set(working.groups).isdisjoint(test.groups) and test.groups.nunique() >= 2
    assert sorted([*working.X.index, *test.X.index]) == list(range(40))


def test_too_few_samples_or_patients_are_refused():
    with pytest.raises(cl.Refusal, match="There are 4 patients"):
        study(groups=pd.Series(np.arange(40) // 10)).split()
    with pytest.raises(cl.Refusal, match="too few"):
        study(LOGGED[:9]).split()
