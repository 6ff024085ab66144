import numpy as np
import pytest
from sklearn.model_selection import KFold, StratifiedKFold

from course_lib.models.folds import deal_folds


@pytest.mark.parametrize("seed", [None, 0, 7])
@pytest.mark.parametrize(("n", "folds"), [(2, 2), (5, 2), (14, 5), (14, 14), (569, 10)])
def test_plain_folds_are_those_of_kfold(n, folds, seed):
    fold = deal_folds(n, folds, seed)
    theirs = KFold(folds, shuffle=seed is not None, random_state=seed).split(range(n))
    for number, (_, held_out) in enumerate(theirs):
        assert np.flatnonzero(fold == number).tolist() == held_out.tolist()


@pytest.mark.parametrize("folds", [2, 3, 5])
def test_stratified_folds_have_the_mix_of_stratified_kfold(folds):
    classes = np.repeat([0, 1, 2], [41, 7, 5])
    fold = deal_folds(len(classes), folds, classes=classes)
    for number, (_, held_out) in enumerate(StratifiedKFold(folds).split(classes, classes)):
        assert sorted(classes[fold == number]) == sorted(classes[held_out])


def test_a_class_with_one_sample_can_still_be_stratified():
    assert sorted(deal_folds(4, 4, classes=np.array([1, 0, 1, 1]))) == [0, 1, 2, 3]


def test_a_group_stays_in_one_fold():
    groups = np.random.RandomState(0).permutation(np.repeat(range(12), range(1, 13)))
    fold = deal_folds(len(groups), 5, groups=groups)
    assert len(set(zip(groups, fold, strict=True))) == 12
    assert set(fold) == set(range(5))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"folds": 1}, "2 or more"),
        ({"folds": 2.5}, "whole number"),
        ({"folds": 5}, "4 samples cannot fill 5 folds"),
        ({"folds": 2, "seed": -1}, "seed"),
        ({"folds": 3, "groups": np.array([0, 0, 1, 1])}, "2 groups cannot fill 3 folds"),
    ],
)
def test_impossible_deals_are_refused(settings, message):
    with pytest.raises(ValueError, match=message):
        deal_folds(4, **settings)
