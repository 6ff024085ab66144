import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import f1_score

import course_lib as cl
from course_lib.metrics.formulas import FourCounts
from course_lib.models.bootstrap import score_interval, table_interval
from course_lib.models.resampling import Resampler
from course_lib.models.tally import tally

ACTUAL = np.repeat([1, 1, 0, 0], [60, 20, 30, 190])
PREDICTED = np.repeat([1, 0, 1, 0], [60, 20, 30, 190])


def scipy_interval(statistic, *samples, **options):
    random = np.random.RandomState(1)
    options |= {"paired": True, "method": "percentile", "random_state": random}
    return stats.bootstrap(samples, statistic, n_resamples=3000, **options).confidence_interval


def coverage(intervals, truth):
    return np.mean([each.low <= truth <= each.high for each in intervals])


def f1(actual, predicted, axis=-1):
    return 2 * (actual & predicted).sum(axis) / (actual + predicted).sum(axis)


def auc(actual, scores, axis=-1):
    positives, ranks = actual.sum(axis), (stats.rankdata(scores, axis=axis) * actual).sum(axis)
    return (ranks - positives * (positives + 1) / 2) / (positives * (1 - actual).sum(axis))


@pytest.mark.parametrize("level", [0.8, 0.95])
def test_with_many_errors_it_is_scipys_bootstrap(level):
    ours = cl.bootstrap(ACTUAL, PREDICTED, "f1", resamples=4000, level=level)
    theirs = scipy_interval(f1, ACTUAL, PREDICTED, confidence_level=level)
    assert (ours.estimate, ours.method) == (
        pytest.approx(f1(ACTUAL, PREDICTED)),
        "adjusted bootstrap",
    )
    assert (ours.low, ours.high) == pytest.approx(theirs, abs=0.007)


@pytest.mark.parametrize("metric", ["auc", auc])
def test_the_auc_of_many_samples_has_scipys_interval(metric):
    scores = ACTUAL + np.random.RandomState(0).normal(size=len(ACTUAL))
    ours = cl.bootstrap(ACTUAL, scores, metric, resamples=500)
    assert (ours.low, ours.high) == pytest.approx(scipy_interval(auc, ACTUAL, scores), abs=0.015)


@pytest.mark.parametrize("metric", ["accuracy", "precision", "recall", "specificity", "npv"])
def test_a_proportion_has_wilsons_interval_everywhere(metric):
    result = cl.bootstrap(ACTUAL, PREDICTED, metric)
    theirs = stats.binomtest(*map(int, result.fraction)).proportion_ci(method="wilson")
    row = cl.by_group(ACTUAL, PREDICTED, ["all"] * len(ACTUAL)).loc["all"]
    ends = pytest.approx((result.low, result.high))
    assert tuple(theirs) == ends and (row[f"{metric}_low"], row[f"{metric}_high"]) == ends
    assert "Wilson" in repr(result) and "Wilson" in repr(cl.explain(result))


@pytest.mark.parametrize("metric", ["recall", "f1", "balanced_accuracy"])
def test_a_table_gives_the_interval_of_its_samples(metric):
    from_table = table_interval(cl.confusion(ACTUAL, PREDICTED), metric)
    assert repr(from_table) == repr(cl.bootstrap(ACTUAL, PREDICTED, metric))


@pytest.mark.parametrize("size", [100, 1600])
def test_another_size_gives_the_interval_of_that_many_samples(size):
    resampler = Resampler([tally([1] * 50, [1] * 40 + [0] * 10, "accuracy")])
    ours = score_interval(resampler, "accuracy", size=size)
    theirs = stats.binomtest(size * 4 // 5, size).proportion_ci(method="wilson")
    assert (ours.low, ours.high) == pytest.approx(tuple(theirs))
    assert ours.values.std() == pytest.approx(0.4 / size**0.5, rel=0.1)


@pytest.mark.parametrize("samples", [50, 114])
@pytest.mark.parametrize("metric", ["f1", "balanced accuracy"])
def test_it_covers_with_few_errors(metric, samples):
    shares = [0.355, 0.015, 0.015, 0.615]  # F1 is 0.96
    tables = np.random.RandomState(0).multinomial(samples, shares, 150)
    intervals = [table_interval(FourCounts(*each), metric) for each in tables]
    assert coverage(intervals, FourCounts(*shares).score(metric)) >= 0.93


def test_it_covers_with_small_classes():
    random, ill = np.random.RandomState(0), np.repeat([1, 0], [8, 30])
    areas = [cl.bootstrap(ill, random.normal(2.5 * ill), "auc", resamples=100) for _ in range(60)]
    assert coverage(areas, stats.norm.cdf(2.5 / 2**0.5)) >= 0.93
    kinds, recalls = np.repeat([0, 1, 2], [60, 4, 4]), np.array([0.97, 0.8, 0.8])
    studies = (
        np.where(random.rand(68) < recalls[kinds], kinds, (kinds + 1) % 3) for _ in range(60)
    )
    means = [cl.bootstrap(kinds, each, "macro recall", resamples=100) for each in studies]
    assert coverage(means, recalls.mean()) >= 0.93


@pytest.mark.parametrize(
    "metric", ["f1", "mcc", "macro f1", "auc", "average precision", "adjusted rand", f1_score]
)
def test_no_errors_on_ten_samples_is_not_certainty(metric):
    result = cl.bootstrap([0, 1] * 5, [0, 1] * 5, metric, resamples=100)
    assert result.low < 0.9 and result.estimate == result.high == 1


@pytest.mark.parametrize(("right", "wrong"), [(4, 1), (0.00095, 0.00005)], ids=["mixed", "alike"])
def test_resampling_patients_covers_where_resampling_rows_does_not(right, wrong):
    random, patients = np.random.RandomState(0), np.repeat(range(20), 50)
    actual, truth = np.ones(1000, bool), right / (right + wrong)
    studies = [random.rand(1000) < random.beta(right, wrong, 20)[patients] for _ in range(100)]
    assert coverage([cl.bootstrap(actual, each, groups=patients) for each in studies], truth) > 0.9
    assert coverage([cl.bootstrap(actual, each) for each in studies], truth) < 0.7


def test_groups_are_paired_by_name_and_named_in_the_working():
    actual, predicted, patients = (
        pd.Series(each).rename("s{}".format) for each in (ACTUAL, PREDICTED, np.arange(300) // 10)
    )
    result = cl.bootstrap(actual, predicted, groups=patients[::-1])
    assert repr(result) == repr(cl.bootstrap(ACTUAL, PREDICTED, groups=patients.to_numpy()))
    assert "Draw the 30 groups again" in repr(cl.explain(result))
    assert cl.bootstrap(ACTUAL, PREDICTED, groups=range(300)).method == "Wilson"


def test_copies_of_a_sample_do_not_flatter_a_random_clustering():
    actual, clusters = np.random.RandomState(0).randint(10, size=(2, 100))
    result = cl.bootstrap(actual, clusters, "adjusted rand")
    assert result.low < result.estimate < result.high
    assert result.values.mean() == pytest.approx(result.estimate, abs=0.01)


def test_the_seed_decides_the_resamples():
    first, again, other = (cl.bootstrap(ACTUAL, PREDICTED, seed=seed).values for seed in (0, 0, 1))
    assert first.tolist() == again.tolist() != other.tolist()


def test_undefined_resamples_are_left_out_and_counted():
    result = cl.bootstrap([1, 0, 0, 0, 0], [1, 0, 0, 0, 0], "f1")
    assert np.isnan(result.values).any() and result.low < 0.5
    assert "left out" in repr(cl.explain(result))


@pytest.mark.parametrize("metric", ["precision", "mcc"])
def test_an_undefined_score_has_no_interval(metric):
    result = cl.bootstrap([1, 0, 0], [0, 0, 0], metric)
    assert np.isnan([result.estimate, result.low, result.high]).all()
    assert "has no interval" in repr(cl.explain(result))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"level": 95}, "such as 0.95"),
        ({"resamples": 0}, "resamples"),
        ({"resamples": 10**9}, "too long"),
        ({"seed": None}, "seed"),
        ({"metric": "auroc"}, "no metric"),
        ({"metric": "macro auc"}, "a column of probabilities for each class"),
        ({"groups": ["one"] * 300}, "at least two"),
        ({"groups": [1, 2]}, "groups has 2"),
        ({"groups": [None] * 300}, "groups has no label"),
    ],
)
def test_bad_settings_are_refused(options, message):
    with pytest.raises(cl.Refusal, match=message):
        cl.bootstrap(ACTUAL, PREDICTED, **options)
