"""The last binary digit of a score, a threshold or a bin's edge decides nothing."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import course_lib as cl
from course_lib.metrics.ties import at_least

ILL = np.arange(12) % 2


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("score", [0.5, 0.7, -3.1, 1e-30])
def test_scores_that_differ_in_the_last_digit_are_tied(score, dtype):
    scores = np.where(ILL, np.nextafter(dtype(score), dtype(9)), dtype(score))
    assert cl.roc(ILL, scores).auc == cl.bootstrap(ILL, scores, "auc", resamples=1).estimate == 0.5


def test_a_sum_that_cancels_is_tied_with_zero():
    assert cl.roc([0, 0, 1, 1, 1], [-1, 0, 0.1 + 0.2 - 0.3, 1, 2]).auc == 5.5 / 6


@pytest.mark.parametrize(
    "scores", [10.0 ** np.arange(-300, -288), 1e9 + np.arange(12) / 100, 1 - 4e-14 * np.arange(12)]
)
def test_scores_that_are_merely_tiny_or_close_keep_their_order(scores):
    assert cl.roc(ILL, scores).auc == pytest.approx(roc_auc_score(ILL, scores))


@pytest.mark.parametrize(
    "form", [np.array, list, pd.Series, lambda x: pd.Series(x, dtype="Float32")]
)
def test_a_score_of_32_bits_reaches_its_own_threshold(form):
    scores = form(np.float32([0.7, 0.2]))
    assert cl.roc([1, 0], scores).at(0.7).counts == (1, 0, 0, 1)
    assert cl.net_benefit([1, 0], scores, thresholds=0.7).model[0.7] == 0.5
    assert cl.calibration([1, 0], scores).table.index.tolist() == ["0.1 to 0.2", "0.6 to 0.7"]
    assert at_least(scores, 0.7).tolist() == [True, False]


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_a_computed_threshold_is_the_one_that_was_meant(dtype):
    cuts = np.arange(0.1, 0.5, 0.1).astype(dtype)
    assert cl.net_benefit([1, 1, 0, 0], [0.3, 0.3, 0.1, 0.1], thresholds=cuts).model[0.3] == 0.5
    assert cl.roc([1, 0], [0.3, 0.1]).at(cuts[2]).tp == 1


@pytest.mark.parametrize("bins", [3, 6, 7, 49])
def test_a_bin_includes_its_upper_edge(bins):
    edges = np.arange(1, bins + 1) / bins
    assert cl.calibration(edges > 0.5, edges, bins=bins).table.n.tolist() == [1] * bins


def test_a_probability_may_pass_0_or_1_by_its_last_digit():
    assert cl.calibration([1, 0], [1.0000000000000002, -1e-17]).brier == 0
    with pytest.raises(cl.Refusal, match="from 0 to 1"):
        cl.calibration([1, 0], [1.0001, 0])
