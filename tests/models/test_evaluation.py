import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics

from course_lib.models import evaluation


def data(actual, predicted):
    return pd.DataFrame({"actual": actual, "predicted": predicted})


def ends(interval):
    return pytest.approx((interval.low, interval.high))


@pytest.mark.filterwarnings("error", "default::ResourceWarning")
@pytest.mark.parametrize("counts", [(30, 7, 12, 51), (0, 8, 1, 3), (5, 0, 0, 5)])
def test_intervals_agree_with_scipy(counts):
    tp, fn, fp, tn = counts
    pairs = data(np.repeat([1, 1, 0, 0], counts), np.repeat([1, 0, 1, 0], counts))
    scores = evaluation.binary(pairs, 1).scores
    for name, top, rest in [
        ("recall", tp, fn),
        ("precision", tp, fp),
        ("accuracy", tp + tn, fn + fp),
    ]:
        theirs = stats.binomtest(top, top + rest).proportion_ci(method="wilson")
        assert tuple(theirs) == ends(scores[name].interval)


def test_a_baseline_is_the_best_constant_answer():
    actual = np.repeat([1, 0], [10, 90])
    scores = evaluation.binary(data(actual, actual), 1).scores
    for name in ("accuracy", "precision", "recall", "f1", "balanced accuracy"):
        score = getattr(metrics, f"{name.replace(' ', '_')}_score")
        options = {"zero_division": 0} if name in ("precision", "f1") else {}
        best = max(score(actual, [answer] * 100, **options) for answer in (0, 1))
        assert scores[name].baseline == pytest.approx(best)
    actual = list("aaabbc")
    scores = evaluation.multiclass(data(actual, actual)).scores
    assert [score.baseline for score in scores.values()] == pytest.approx(
        [1 / 2, 1 / 3, metrics.f1_score(actual, ["a"] * 6, average="macro")]
    )


def test_a_perfect_score_on_few_rows_is_not_certain():
    labels = list("aaabbbccc")
    scores = [*evaluation.multiclass(data(labels, labels)).scores.values()]
    scores += [evaluation.ranking(data([0, 0, 0, 1, 1], [0.1, 0.2, 0.3, 0.8, 0.9]), 1)[1]]
    assert all(
        score.value == score.interval.high == 1 and score.interval.low < 0.9 for score in scores
    )


def test_intervals_by_patient_cover_the_true_accuracy():
    chance, patients = np.random.RandomState(0), pd.Series(np.arange(1000) // 50)
    covered = 0
    for _ in range(40):
        is_right = chance.rand(1000) < chance.beta(4, 1, 20)[patients]
        rows = data(np.ones(1000, int), is_right.astype(int))
        interval = evaluation.binary(rows, 1, patients=patients).scores["accuracy"].interval
        covered += interval.low <= 4 / 5 <= interval.high
    assert covered >= 35


def test_two_models_are_compared_on_the_rows_that_both_have():
    chance = np.random.RandomState(0)
    actual = chance.randint(2, size=200)
    first, second = (data(actual, actual * gain + chance.rand(200)) for gain in (0.6, 0.3))
    results = evaluation.binary(first, 1, 0.7), evaluation.binary(second[20:], 1, 0.7)
    found = evaluation.compared(*results, ["recall", "auc"])
    truth, scores = actual[20:], [each.predicted[20:] for each in (first, second)]
    recalls = [metrics.recall_score(truth, each >= 0.7) for each in scores]
    assert found["recall"].scores == pytest.approx(recalls)
    assert found["auc"].scores == pytest.approx([metrics.roc_auc_score(truth, s) for s in scores])
