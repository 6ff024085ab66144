import numpy as np
import pytest
from sklearn import metrics

from course_lib.metrics.scoring import metric_kind, metric_name
from course_lib.models.tally import tally

ACTUAL, PREDICTED = np.random.RandomState(0).choice(["a", "b"], (2, 30))


@pytest.mark.parametrize(
    ("name", "theirs", "options"),
    [
        ("accuracy", metrics.accuracy_score, {}),
        ("F1", metrics.f1_score, {"pos_label": "a"}),
        ("specificity", metrics.recall_score, {"pos_label": "b"}),
        ("balanced_accuracy", metrics.balanced_accuracy_score, {}),
        ("NPV", metrics.precision_score, {"pos_label": "b"}),
        ("MCC", metrics.matthews_corrcoef, {}),
        ("kappa", metrics.cohen_kappa_score, {}),
        ("macro recall", metrics.recall_score, {"average": "macro"}),
        ("weighted_precision", metrics.precision_score, {"average": "weighted"}),
        ("pooled f1", metrics.f1_score, {"average": "micro"}),
        ("Rand index", metrics.rand_score, {}),
        ("adjusted_rand_index", metrics.adjusted_rand_score, {}),
        (metrics.matthews_corrcoef, metrics.matthews_corrcoef, {}),
    ],
)
def test_a_name_finds_its_metric(name, theirs, options):
    found = tally(ACTUAL, PREDICTED, name, positive="a").of()
    assert found == pytest.approx(theirs(ACTUAL, PREDICTED, **options))


@pytest.mark.parametrize("name", ["area", "micro f1", "macro", "weighted auc", None])
def test_an_unknown_name_is_refused_with_the_choices(name):
    with pytest.raises(ValueError, match="Choose from 'accuracy'"):
        metric_kind(name)


def test_a_metric_has_a_name_to_show():
    shown = map(metric_name, ["Macro_F1", metrics.f1_score, lambda actual, predicted: 0])
    assert list(shown) == ["macro f1", "f1_score", "score"]
