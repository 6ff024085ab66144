import numpy as np
import pytest
from scipy.stats import pearsonr
from sklearn.feature_selection import SelectKBest
from sklearn.neighbors import KNeighborsClassifier

from course_lib.models.selection import correlations, select_and_predict

GENES = np.random.RandomState(0).normal(size=(40, 300))
CODES, HELD_OUT = np.repeat([0, 1], [25, 15]), np.arange(40) % 4 == 0


def test_correlations_are_pearsons():
    expected = [pearsonr(gene, CODES).statistic for gene in GENES.T[:20]]
    assert correlations(GENES[:, :20], CODES) == pytest.approx(expected)


def test_what_never_varies_has_no_correlation():
    assert not correlations(np.full((40, 2), 0.1), CODES).any()
    assert not correlations(GENES, np.ones(40, dtype=int)).any()


@pytest.mark.parametrize(("leak", "seen"), [(True, slice(None)), (False, ~HELD_OUT)])
def test_a_round_is_select_k_best_and_then_knn(leak, seen):
    selector = SelectKBest(k=10).fit(GENES[seen], CODES[seen])
    kept = selector.transform(GENES)
    model = KNeighborsClassifier(5).fit(kept[~HELD_OUT], CODES[~HELD_OUT])
    ours = select_and_predict(GENES, CODES, HELD_OUT, 10, leak)
    assert sorted(ours.genes) == selector.get_support(indices=True).tolist()
    assert ours.predicted.tolist() == model.predict(kept[HELD_OUT]).tolist()
