import math

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import course_lib as cl


@pytest.mark.parametrize("seed", range(6))
def test_tied_scores_agree_with_scikit_learn(seed):
    random = np.random.RandomState(seed)
    actual = np.arange(random.randint(4, 60)) % 3 == 0
    scores = random.normal(actual).round(seed % 3)
    curve = cl.roc(actual, scores)
    np.testing.assert_allclose(
        [curve.false_positive_rate, curve.recall, curve.thresholds],
        metrics.roc_curve(actual, scores, drop_intermediate=False),
    )
    assert curve.auc == pytest.approx(metrics.roc_auc_score(actual, scores))
    assert curve.average_precision == pytest.approx(metrics.average_precision_score(actual, scores))
    assert cl.roc(actual, np.exp(scores)).auc == curve.auc
    assert cl.roc(actual, scores, positive=False).auc == pytest.approx(1 - curve.auc)
    for threshold in (-math.inf, scores[0], 0.123, math.inf):
        assert curve.at(threshold) == cl.confusion(actual, scores >= threshold)


def test_one_score_for_everyone_is_chance():
    assert cl.roc(["Yes", "No", "No"], [3, 3, 3], positive="Yes").auc == 0.5


@pytest.mark.filterwarnings("error", "default::ResourceWarning")
def test_one_class_has_no_curve():
    curve = cl.roc([0, 0], [0.1, 0.9])
    assert np.isnan([curve.auc, curve.average_precision, *curve.recall]).all()


@pytest.mark.parametrize(
    ("mistake", "sentence"),
    [
        (lambda: cl.roc([0, 1], [0.1, None]), "position 1"),
        (lambda: cl.roc([0, 1], [0.1, math.inf]), "position 1"),
        (lambda: cl.roc([0, 1], ["No", "Yes"]), "holds 'No'"),
        (lambda: cl.roc([0, 1], np.ones((2, 3))), "one column for each class"),
        (lambda: cl.roc(list("ab"), pd.DataFrame({"p_a": [1, 0], "p_b": [0, 1]})), "Name them"),
        (lambda: cl.roc(list("ab"), [[1, 0], [0]]), "equally long"),
        (lambda: cl.roc(list("ab"), np.eye(2), "c"), "not one of the labels"),
        (lambda: cl.roc([0, 1], [0.1]), "2 samples and scores has 1"),
        (lambda: cl.roc([0.1, 0.9], [0, 1]), "actual holds scores"),
        (lambda: cl.roc(["ill", "well"], [0.1, 0.9]), "Say which class"),
        (lambda: cl.roc([0, 1], [0.1, 0.9]).at(math.nan), "must be a number"),
        (lambda: cl.roc([0, 1], [0.1, 0.9]).at("0.5"), "must be a number"),
    ],
)
def test_mistakes_get_a_sentence(mistake, sentence):
    with pytest.raises(ValueError, match=sentence):
        mistake()


@pytest.mark.parametrize("labels", [["c1", "c10", "c2"], [1, 2, 3], [False, True]])
def test_a_table_of_probabilities_gives_each_class_against_the_rest(labels):
    random = np.random.RandomState(0)
    actual, table = random.choice(labels, 40), random.dirichlet([1] * len(labels), 40)
    each = {
        label: metrics.roc_auc_score(actual == label, table[:, i]) for i, label in enumerate(labels)
    }
    mean = metrics.roc_auc_score(
        actual, table if len(labels) > 2 else table[:, 1], multi_class="ovr"
    )
    named = pd.DataFrame(table, columns=labels)
    for given in (
        table,
        table.tolist(),
        named,
        named.iloc[:, ::-1].rename(columns=str).assign(id="x"),
    ):
        result = cl.roc(actual, given)
        assert {label: curve.auc for label, curve in result.curves.items()} == pytest.approx(each)
        assert result.auc == pytest.approx(mean)
        assert cl.roc(actual, given, labels[1]).auc == pytest.approx(each[labels[1]])
    assert f"/ {len(labels)} = {mean:.3f}" in repr(cl.explain(result))
    assert cl.bootstrap(actual, named, "macro auc", resamples=9).estimate == pytest.approx(mean)
