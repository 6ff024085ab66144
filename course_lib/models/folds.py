"""Deals samples into folds."""

import numpy as np

from course_lib.models.settings import whole_number
from course_lib.refusal import Refusal


def deal_folds(
    n: int,
    folds: int,
    seed: int | None = 0,
    classes: np.ndarray | None = None,
    groups: np.ndarray | None = None,
) -> np.ndarray:
    """Each sample's fold, from 0. With no seed the rows stay in their order.

    `classes` (codes) spreads each class evenly over the folds. `groups` (codes) keeps each
    group in one fold. With both, the groups that hold each class are spread evenly.
    With neither, the folds are those of scikit-learn's `KFold`.
    """
    units, noun = (n, "samples") if groups is None else (int(groups.max()) + 1, "groups")
    if whole_number(folds, "folds", least=2) > units:
        raise Refusal(f"{units} {noun} cannot fill {folds} folds. Choose {units} or fewer.")
    if classes is not None and groups is not None:
        classes = _rarest_class_of_each_group(classes, groups)
    order = np.arange(units)
    if seed is not None:  # RandomState, unlike Generator, shuffles alike in every numpy release
        np.random.RandomState(whole_number(seed, "seed", least=0)).shuffle(order)
    in_turn = np.arange(units) % folds
    fold = np.empty(units, dtype=int)
    if classes is None:
        fold[order] = np.sort(in_turn)
    else:
        fold[order[np.argsort(classes[order], kind="stable")]] = in_turn
    return fold if groups is None else fold[groups]


def _rarest_class_of_each_group(classes: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """A group may hold several classes. The rarest is the one that a fold could lack."""
    rarity = np.bincount(classes).argsort(kind="stable").argsort()  # 0 for the rarest class
    rarest = np.full(groups.max() + 1, len(rarity))
    np.minimum.at(rarest, groups, rarity[classes])
    return rarest
