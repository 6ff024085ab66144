import itertools

import numpy as np
import pytest
from sklearn import metrics

import course_lib as cl
from course_lib.metrics.pairs import chance_rand


def test_the_lectures_five_cells():
    cells = cl.datasets.five_cells()
    pairs = cl.pair_confusion(cells.actual, cells.predicted)
    assert pairs.counts == (2, 2, 2, 4)
    assert cl.rand_index(cells.actual, cells.predicted) == 0.6
    assert cl.adjusted_rand_index(cells.actual, cells.predicted) == 1 / 6
    assert cl.rand_index(cells.actual, range(5)) == 0.6
    shuffles = itertools.permutations(cells.predicted)
    shuffled = np.mean([cl.rand_index(cells.actual, order) for order in shuffles])
    assert chance_rand(pairs) == 0.52 == pytest.approx(shuffled)


def test_splitting_is_a_false_negative_and_merging_a_false_positive():
    assert cl.pair_confusion([0, 0, 0], [0, 0, 1]) == cl.Confusion(tp=1, fn=2, fp=0, tn=0)
    assert cl.pair_confusion([0, 0, 1], [0, 0, 0]) == cl.Confusion(tp=1, fn=0, fp=2, tn=0)


def test_louvain_on_the_blood_cells():
    blood = cl.datasets.pbmc()
    assert round(cl.rand_index(blood.y, blood.louvain), 3) == 0.843
    assert round(cl.adjusted_rand_index(blood.y, blood.louvain), 3) == 0.415
    assert round(cl.rand_index(blood.y, range(700)), 3) == 0.809


def test_atlas_sized_pair_counts_are_exact():
    sizes = [90_000, 10_000, 30_000, 70_000]
    actual, predicted = np.repeat(np.int8([[0, 0, 1, 1], [0, 1, 0, 1]]), sizes, axis=1)
    assert cl.rand_index(actual, predicted) == 135_999 / 199_999
    assert cl.adjusted_rand_index(actual, predicted) == 1_799_967 / 4_999_951


def test_very_many_clusters_need_no_full_cross_table():
    cells = np.arange(100_000)
    assert cl.pair_confusion(cells // 2, cells).counts[:3] == (0, 50_000, 0)


@pytest.mark.parametrize("metric", [cl.pair_confusion, cl.rand_index, cl.adjusted_rand_index])
def test_one_sample_is_refused(metric):
    with pytest.raises(ValueError, match="no pairs"):
        metric([0], [0])


@pytest.mark.parametrize("labels", [[0, 1, 2], [7, 7, 7]], ids=["singletons", "one cluster"])
def test_trivial_agreement_is_perfect(labels):
    assert cl.rand_index(labels, labels) == cl.adjusted_rand_index(labels, labels) == 1


@pytest.mark.parametrize("seed", range(12))
def test_random_clusterings_agree_with_scikit_learn(seed):
    random = np.random.RandomState(seed)
    n = random.randint(2, 40)
    actual, predicted = (random.randint(random.randint(1, 8), size=n) for _ in range(2))
    pairs = cl.pair_confusion(actual, predicted)
    ordered = metrics.pair_confusion_matrix(actual, predicted)
    assert pairs.counts == tuple(ordered.ravel()[::-1] // 2)
    assert cl.rand_index(actual, predicted) == pytest.approx(metrics.rand_score(actual, predicted))
    assert cl.adjusted_rand_index(actual, predicted) == pytest.approx(
        metrics.adjusted_rand_score(actual, predicted)
    )
    renamed, order = random.permutation(list("abcdefg"))[predicted], random.permutation(n)
    assert cl.pair_confusion(actual[order], renamed[order]) == pairs
