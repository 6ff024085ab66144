import math

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import expit, logit
from scipy.stats import binomtest
from sklearn.calibration import calibration_curve
from sklearn.metrics import brier_score_loss

import course_lib as cl

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def sample(seed):
    chance = np.random.default_rng(seed)
    t = chance.normal(chance.uniform(-1, 1), 1.5, chance.integers(60, 400))
    p = expit(chance.uniform(-2, 2) + chance.uniform(0.3, 3) * t)
    return chance.uniform(size=len(t)) < expit(t), p.round([1, 2, 15][seed % 3])


@pytest.mark.parametrize("seed", range(10))
def test_it_agrees_with_scikit_learn_scipy_and_statsmodels(seed):
    actual, p = sample(seed)
    bins = [10, 1, 5, 7, 50][seed % 5]
    result = cl.calibration(actual, p, bins=bins)
    observed, predicted = calibration_curve(actual, p, n_bins=bins)
    assert result.table.observed.tolist() == pytest.approx(observed)
    assert result.table.predicted.tolist() == pytest.approx(predicted)
    assert result.table.n.sum() == result.total == len(p)
    row = next(result.table.itertuples())
    ends = binomtest(row.positives, row.n).proportion_ci(method="wilson")
    assert (row.low, row.high) == pytest.approx(tuple(ends))
    assert result.brier == pytest.approx(brier_score_loss(actual, p))
    assert result.baseline == pytest.approx(brier_score_loss(actual, [actual.mean()] * len(p)))
    assert result.mean == pytest.approx(p.mean())

    assert expit(result.shift + logit(p)).mean() == pytest.approx(actual.mean())

    kept = (p > 0) & (p < 1)
    result = cl.calibration(np.where(kept, actual, p == 1), p)  # certain, and never wrongly
    y, x = actual[kept].astype(int), logit(p[kept])
    line = sm.Logit(y, sm.add_constant(x)).fit(disp=False).params
    held = sm.GLM(y, np.ones(len(y)), sm.families.Binomial(), offset=x).fit().params
    assert [result.intercept, result.slope, result.shift] == pytest.approx([*line, *held], abs=1e-6)
    assert result.certain == sum(~kept)


@pytest.mark.parametrize(
    ("actual", "p"),
    [
        ([0, 0, 0], [0.1, 0.2, 0.3]),
        ([1], [0.4]),
        ([0, 0, 1, 1], [0.1, 0.2, 0.7, 0.9]),
        ([1, 1, 0, 0], [0.1, 0.2, 0.7, 0.9]),
        ([0, 0, 1, 1], [0.1, 0.5, 0.5, 0.9]),
        ([0, 1, 0, 1], [0.3, 0.3, 0.3, 0.3]),
        ([0, 1, 0, 1], [0, 0, 1, 1]),
    ],
    ids=["one class", "one sample", "parted", "backwards", "touching", "constant", "certain"],
)
def test_where_no_line_is_best_the_slope_is_undefined(actual, p):
    result = cl.calibration(actual, p)
    assert math.isnan(result.slope) and math.isnan(result.intercept)
    assert result.brier == pytest.approx(np.mean((np.array(p) - actual) ** 2))
    assert "No line fits best" in repr(cl.explain(result))


@pytest.mark.parametrize("seed", range(20))
def test_the_fit_settles_on_extreme_and_nearly_parted_probabilities(seed):
    chance = np.random.default_rng(seed)
    p = np.sort(expit(chance.normal(-3, [0.001, 3, 12, 200][seed % 4], 60).clip(-700, 30)))
    p = np.unique(p)
    actual = np.arange(len(p)) >= len(p) // 2
    actual[[len(p) // 2 - 1, len(p) // 2]] = True, False
    result = cl.calibration(actual, p)
    errors = actual - expit(result.intercept + result.slope * logit(p))
    assert [errors.sum(), errors @ logit(p)] == pytest.approx([0, 0], abs=1e-4)
    assert expit(result.shift + logit(p)).mean() == pytest.approx(actual.mean())


def test_being_certain_and_wrong_is_counted_and_said():
    result = cl.calibration([1, 0, 1, 0, 1, 0, 1], [0, 0, 0.3, 0.4, 0.6, 0.2, 1])
    assert (result.certain, result.certain_and_wrong) == (3, 1)
    assert math.isnan(result.slope)  # that of the others alone would flatter the model
    assert "certain and wrong about 1" in repr(cl.explain(result))


def test_series_are_paired_by_name():
    actual = pd.Series(["ill", "well", "well"], list("abc"))
    p = pd.Series([0.1, 0.2, 0.9], list("cba"))
    assert cl.calibration(actual, p, "ill").brier == pytest.approx(0.02)


@pytest.mark.parametrize("measure", [cl.calibration, cl.net_benefit])
@pytest.mark.parametrize(
    ("given", "message"),
    [
        (([0, 1], [20, 80]), "Divide percentages"),
        (([0, 1], [-0.1, 0.8]), "from -0.1 to 0.8"),
        (([0, 1], [0.1, 1.0000001]), "to 1.0000001"),
        (([0, 1], [0.1, None]), "position 1"),
        (([0, 1], [[0.8, 0.1, 0.1], [0.2, 0.7, 0.1]]), "one column"),
        (([0, 1, 1], [0.1, 0.8]), "3 samples"),
        ((["a", "b"], [0.1, 0.8]), "which class"),
        ((["a", "b", "c"], [0.1, 0.8, 0.3], "a"), "two classes"),
    ],
)
def test_bad_input_is_refused(measure, given, message):
    with pytest.raises(cl.Refusal, match=message):
        measure(*given)


@pytest.mark.parametrize("bins", [0, 2.5, "10", True, 10**9])
def test_bad_bins_are_refused(bins):
    with pytest.raises(cl.Refusal, match="bins must"):
        cl.calibration([0, 1], [0.2, 0.8], bins=bins)
