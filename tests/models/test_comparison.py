from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score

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
    assert (result.p_value, result.difference) == (1, 0)
    assert result.interval.low < -0.1 < 0.1 < result.interval.high  # ten samples prove little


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
        ({"metric": "recall"}, "positive="),
        ({"metric": "recall", "positive": "b"}, "undefined"),
        ({"metric": "auc", "positive": "a"}, "first model.*finite numbers"),
    ],
)
def test_bad_input_is_refused(changes, message):
    with pytest.raises(ValueError, match=message):
        cl.compare(**{"actual": ACTUAL, "first": FIRST, "second": SECOND} | changes)


def study(seed, n=400, lead=0.3):
    """The truth, and two models' correlated scores."""
    random = np.random.RandomState(seed)
    ill = (random.rand(n) < 0.4).astype(int)
    shared = random.normal(1.2 * ill)
    return ill, shared + random.normal(lead * ill, 0.6), shared + random.normal(0, 0.6, n)


def delong(ill, first, second):
    """DeLong, DeLong and Clarke-Pearson (1988): the difference of two AUCs, and its error."""
    wins = [(each[ill == 1, None] > each[ill == 0]).astype(float) for each in (first, second)]
    lead = wins[0] - wins[1]
    parts = (lead.mean(axis) for axis in (0, 1))
    return lead.mean(), sum(part.var(ddof=1) / len(part) for part in parts) ** 0.5


@pytest.mark.parametrize("seed", range(3))
def test_two_aucs_are_compared_as_by_delongs_test(seed):
    difference, error = delong(*study(seed))
    result = cl.compare(*study(seed), metric="auc")
    assert result.difference == pytest.approx(difference)
    assert stats.norm.isf(result.p_value / 2) == pytest.approx(abs(difference) / error, rel=0.06)
    ends = difference - 1.96 * error, difference + 1.96 * error
    assert (result.interval.low, result.interval.high) == pytest.approx(ends, abs=0.005)
    assert f"{result.difference:.3f}, with a 95% interval" in repr(cl.explain(result))


@pytest.mark.parametrize(
    ("metric", "formula"),
    [
        ("recall", lambda t, p: (t & p).sum(-1) / t.sum(-1)),
        ("specificity", lambda t, p: (~t & ~p).sum(-1) / (~t).sum(-1)),
        ("precision", lambda t, p: (t & p).sum(-1) / p.sum(-1)),
        ("f1", lambda t, p: 2 * (t & p).sum(-1) / (t.sum(-1) + p.sum(-1))),
        (
            "macro recall",
            lambda t, p: ((t & p).sum(-1) / t.sum(-1) + (~t & ~p).sum(-1) / (~t).sum(-1)) / 2,
        ),
    ],
)
def test_any_metric_has_the_interval_of_scipys_paired_bootstrap(metric, formula):
    ill, first, second = (each > 0.6 for each in study(0))
    theirs = stats.bootstrap(
        (ill, first, second),
        lambda t, a, b, axis: formula(t, a) - formula(t, b),
        n_resamples=2000,
        paired=True,
        method="percentile",
        random_state=np.random.RandomState(1),
    )
    result = cl.compare(ill, first, second, metric=metric)
    assert result.scores == pytest.approx((formula(ill, first), formula(ill, second)))
    ends = result.interval.low, result.interval.high
    assert ends == pytest.approx(theirs.confidence_interval, abs=0.01)


def test_recall_is_compared_on_the_positives_alone():
    ill, first, second = (each > 0.6 for each in study(0))
    result = cl.compare(ill, first, second, metric="recall")
    assert result.p_value == cl.compare(ill[ill], first[ill], second[ill]).p_value
    assert f"The {ill.sum()} positive samples" in repr(cl.explain(result))


def test_tables_of_probabilities_are_compared_by_the_macro_auc():
    random, kinds = np.random.RandomState(0), np.arange(90) % 3
    tables = [
        random.dirichlet([1] * 3, 90) * (1 - lead) + lead * np.eye(3)[kinds] for lead in (0.4, 0.1)
    ]
    result = cl.compare(kinds, *tables, metric="macro auc", resamples=200)
    expected = [roc_auc_score(kinds, each, multi_class="ovr") for each in tables]
    assert result.scores == pytest.approx(expected) and result.p_value < 0.01
    assert "A has the higher macro AUC" in repr(cl.explain(result))


@pytest.mark.parametrize("samples", [4, 60])
def test_a_perfect_ranking_of_a_few_samples_proves_little(samples):
    ill = np.arange(samples) % 2
    same = cl.compare(ill, ill, 2 * ill, metric="auc", resamples=200)
    assert same.p_value == 1 and same.interval.low < 0 < same.interval.high
    assert (cl.compare(ill, ill, 0 * ill, metric="auc").p_value < 0.05) == (samples == 60)


def test_by_patient_equally_good_models_seldom_look_different():
    random, patients, actual = (
        np.random.RandomState(0),
        np.repeat(range(20), 20),
        np.ones(400, bool),
    )
    studies = [random.rand(2, 400) < random.beta(4, 1, (2, 20))[:, patients] for _ in range(100)]
    by_patient = [cl.compare(actual, *each, groups=patients, resamples=300) for each in studies]
    assert np.mean([each.p_value < 0.05 for each in by_patient]) < 0.1
    assert np.mean([each.interval.low <= 0 <= each.interval.high for each in by_patient]) > 0.9
    assert np.mean([cl.compare(actual, *each).p_value < 0.05 for each in studies]) > 0.2
