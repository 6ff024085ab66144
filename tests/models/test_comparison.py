from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import course_lib as cl
from course_lib.models.comparison import Comparison

ACTUAL = ["a"] * 10
FIRST, SECOND = list("aaabbbbbbb"), list("abbaaabbbb")


def test_which_cell_is_which():
    result = cl.compare(ACTUAL, FIRST, SECOND)
    assert result == Comparison(both=1, only_first=2, only_second=3, neither=4)
    assert (result.accuracies, result.difference) == ((0.3, 0.4), -0.1)


def test_p_is_that_of_the_exact_binomial_test():
    for wins, losses in product([0, 1, 9, 13, 400], [1, 9, 21, 350]):
        expected = stats.binomtest(wins, wins + losses).pvalue
        assert Comparison(5, wins, losses, 5).p_value == pytest.approx(expected)


def test_models_that_always_agree_do_not_differ():
    result = cl.compare(ACTUAL, FIRST, FIRST)
    assert (result.p_value, result.interval.low, result.interval.high) == (1, 0, 0)


def test_the_interval_is_that_of_a_paired_bootstrap():
    gains, random = np.repeat([0, 1, -1], [250, 35, 15]), np.random.RandomState(1)
    theirs = stats.bootstrap([gains], np.mean, method="percentile", random_state=random)
    ours = Comparison(200, 35, 15, 50).interval
    assert (ours.low, ours.high) == pytest.approx(theirs.confidence_interval, abs=0.007)


def test_predictions_in_another_order_are_paired_by_name():
    first, second = (pd.Series(each).rename("s{}".format) for each in (FIRST, SECOND))
    assert cl.compare(ACTUAL, first, second[::-1]) == cl.compare(ACTUAL, FIRST, SECOND)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"second": SECOND[1:]}, "10.*9"),
        ({"second": [1] * 10}, "second model"),
        ({"names": ["KNN", "KNN"]}, "two different names"),
        ({"names": "AB"}, "two different names"),
    ],
)
def test_bad_input_is_refused(changes, message):
    with pytest.raises(ValueError, match=message):
        cl.compare(**{"actual": ACTUAL, "first": FIRST, "second": SECOND} | changes)
