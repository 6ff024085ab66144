"""Clusterings: the same 2×2 table, counting pairs of samples, with "same group" as positive."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from course_lib.metrics.binary import Confusion
from course_lib.metrics.labels import Labels, count_together
from course_lib.refusal import Refusal

PAIR_CLASSES = ("Same", "Different")


class RandIndex(float):
    """A Rand index, plain or adjusted. It is a number that remembers its working.

    `pairs` is the 2×2 table of pairs. `overlaps[group, cluster]` is the number of samples that
    are in both that true group and that cluster.
    """

    pairs: Confusion
    overlaps: Counter[tuple[Any, Any]]


def rand_index(actual: Labels, predicted: Labels) -> RandIndex:
    """On what proportion of the pairs of samples does a clustering agree with the true groups?

    Rand index = (TP + TN) / all pairs

    A pair is TP if its two samples share a group and share a cluster. It is TN if they share
    neither. The names of the clusters make no difference.

    actual: each sample's true group.
    predicted: each sample's cluster.

    >>> rand_index([0, 0, 0, 1, 1], [2, 2, 3, 3, 3])
    0.6
    """
    overlaps = count_together(actual, predicted)
    return _with_working(_pairs_of(overlaps).accuracy, overlaps)


def adjusted_rand_index(actual: Labels, predicted: Labels) -> RandIndex:
    """How much better than chance is a clustering? 1 is perfect; 0 is chance.

    adjusted Rand index = (Rand index − chance) / (1 − chance)

    Chance is the mean Rand index of clusters of the same sizes that are filled at random.

    actual: each sample's true group.
    predicted: each sample's cluster.

    >>> round(adjusted_rand_index([0, 0, 0, 1, 1], [2, 2, 3, 3, 3]), 3)
    0.167
    """
    overlaps = count_together(actual, predicted)
    return _with_working(adjusted_rand(_pairs_of(overlaps)), overlaps)


def pair_confusion(actual: Labels, predicted: Labels) -> Confusion:
    """Count the n(n − 1)/2 pairs of samples into a 2×2 table.

    TP pairs are rightly together, FN pairs are wrongly split, FP pairs are wrongly merged, and
    TN pairs are rightly apart.

    actual: each sample's true group.
    predicted: each sample's cluster.

    >>> pair_confusion([0, 0, 0, 1, 1], [2, 2, 3, 3, 3])
    Confusion(tp=2, fn=2, fp=2, tn=4)
    """
    return _pairs_of(count_together(actual, predicted))


def pairs_within(group_sizes: Any) -> int:
    """The number of pairs inside groups of these sizes. A group of n holds n(n − 1)/2 pairs.

    >>> pairs_within([3, 2])
    4
    """
    if hasattr(group_sizes, "ndim"):  # the same for an array, which is quicker without a loop
        return int((group_sizes * (group_sizes - 1) // 2).sum())
    return sum(n * (n - 1) // 2 for n in group_sizes)


def pairs_from_sizes(overlaps: Any, groups: Any, clusters: Any) -> Confusion:
    """The table of pairs, from the cells, row totals and column totals of a cross-table.

    >>> pairs_from_sizes(overlaps=[2, 1, 0, 2], groups=[3, 2], clusters=[2, 3])
    Confusion(tp=2, fn=2, fp=2, tn=4)
    """
    samples = int(sum(groups))
    if samples < 2:
        raise Refusal("One sample makes no pairs. The Rand index needs at least two.")
    tp = pairs_within(overlaps)
    fn = pairs_within(groups) - tp
    fp = pairs_within(clusters) - tp
    tn = pairs_within([samples]) - tp - fn - fp
    return Confusion(tp, fn, fp, tn, classes=PAIR_CLASSES)


def chance_rand(pairs: Confusion) -> float:
    """The mean Rand index of clusters of the same sizes that are filled at random.

    >>> chance_rand(Confusion(tp=2, fn=2, fp=2, tn=4))
    0.52
    """
    return _chance_agreements(pairs) / pairs.total**2


def adjusted_rand(pairs: Confusion) -> float:
    """(Rand − chance) / (1 − chance) of a table of pairs, in whole numbers until the division.

    >>> round(adjusted_rand(Confusion(tp=2, fn=2, fp=2, tn=4)), 3)
    0.167
    """
    if pairs.fn == pairs.fp == 0:  # perfect, even where chance could not have done worse
        return 1.0
    chance = _chance_agreements(pairs)
    return ((pairs.tp + pairs.tn) * pairs.total - chance) / (pairs.total**2 - chance)


def _chance_agreements(pairs: Confusion) -> int:
    tp, fn, fp, tn = pairs.counts
    return (tp + fn) * (tp + fp) + (fp + tn) * (fn + tn)


def _pairs_of(overlaps: Mapping[tuple[Any, Any], int]) -> Confusion:
    groups: Counter[Any] = Counter()
    clusters: Counter[Any] = Counter()
    for (group, cluster), size in overlaps.items():
        groups[group] += size
        clusters[cluster] += size
    return pairs_from_sizes(overlaps.values(), groups.values(), clusters.values())


def _with_working(value: float, overlaps: Counter[tuple[Any, Any]]) -> RandIndex:
    index = RandIndex(value)
    index.pairs, index.overlaps = _pairs_of(overlaps), overlaps
    return index
