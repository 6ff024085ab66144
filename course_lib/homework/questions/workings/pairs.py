"""Workings for the Rand index, and the other ways to judge a clustering."""

import itertools
import math
from collections.abc import Iterable, Sequence
from typing import Any

from course_lib.homework.kinds import Table
from course_lib.homework.kinds.equation import Equation, filled
from course_lib.homework.questions.workings.steps import (
    Steps,
    added,
    four_counts,
    listed,
    mean_of,
    score,
)
from course_lib.homework.toolkit import Counts, Matrix, mean, pair_counts, pair_counts_from_table


def _all_pairs(cells: int) -> Equation:
    written = filled("({} × {}) / 2", cells, cells - 1)
    return Equation("pairs", "(n × (n − 1)) / 2", written, math.comb(cells, 2))


def judge_every_pair(actual: Sequence[Any], predicted: Sequence[Any]) -> Steps:
    def entry(count: str, same_group: bool, same_cluster: bool) -> str:
        pairs = [
            f"C{i + 1}–C{j + 1}"
            for i, j in itertools.combinations(range(len(actual)), 2)
            if (actual[i] == actual[j], predicted[i] == predicted[j]) == (same_group, same_cluster)
        ]
        return f"{count}: {', '.join(pairs) or 'none'}"

    c = pair_counts(actual, predicted)
    yield "A pair is two different cells, and their order does not matter."
    yield _all_pairs(len(actual))
    yield "Ask two questions about each pair. Is it in one real group? Is it in one cluster?"
    yield Table(
        "",
        ["Same cluster", "Different clusters"],
        {
            "Same group": [entry("TP", True, True), entry("FN", True, False)],
            "Different groups": [entry("FP", False, True), entry("TN", False, False)],
        },
    )
    yield from four_counts(c)
    yield "The Rand index is the accuracy of this table."
    yield score("accuracy", c, "Rand index")


def _pairs_within(name: str, sizes: Iterable[int]) -> Equation:
    large = [size for size in sizes if size > 1]
    pairs = [math.comb(size, 2) for size in large]
    return Equation(name, " + ".join(f"C({size}, 2)" for size in large), added(pairs), sum(pairs))


def pairs_from_a_table(table: Matrix) -> Steps:
    c = pair_counts_from_table(table)
    rows, columns = [sum(row) for row in table], [sum(each) for each in zip(*table, strict=True)]
    yield f"There are {sum(rows)} cells. A group of n cells holds C(n, 2) = n × (n − 1) / 2 pairs."
    yield _all_pairs(sum(rows))
    yield (
        "Two cells in one entry have the same type and the same cluster, so they are a TP pair. "
        "An entry of 0 or 1 holds no pair."
    )
    yield _pairs_within("TP", itertools.chain(*table))
    yield f"Two cells in one row have the same type. The rows add up to {listed(rows)}."
    yield _pairs_within("TP + FN", rows)
    yield Equation("FN", filled("{} − {}", c.tp + c.fn, c.tp), c.fn)
    yield f"Two cells in one column have the same cluster. The columns add up to {listed(columns)}."
    yield _pairs_within("TP + FP", columns)
    yield Equation("FP", filled("{} − {}", c.tp + c.fp, c.tp), c.fp)
    yield "All the other pairs are TN."
    yield Equation("TN", filled("{} − {} − {} − {}", sum(c), c.tp, c.fn, c.fp), c.tn)
    yield score("accuracy", c, "Rand index")


def merging_or_splitting(clusterings: dict[str, Counts]) -> Steps:
    yield (
        "The pairs that share a cluster are TP and FP. Only the TP pairs also share a type. So "
        "the proportion that we need is the precision on pairs."
    )
    for name, c in clusterings.items():
        yield score("precision", c, f"proportion in {name}")
    best = max(clusterings, key=lambda name: clusterings[name].precision)
    yield f"Clustering {best} has the higher proportion, so it suits this experiment."


def adjusted(rand: Any, chance: Any) -> Steps:
    yield "Subtract the chance level. Then divide by 1 − chance, so that a perfect score is 1."
    yield Equation(
        "adjusted Rand index",
        "(Rand index − chance) / (1 − chance)",
        filled("({0} − {1}) / (1 − {1})", rand, chance),
        (rand - chance) / (1 - chance),
    )


def silhouette(cell: int, own: Sequence[int], other: Sequence[int]) -> Steps:
    near, far = ([abs(cell - place) for place in cluster] for cluster in (own, other))
    a, b = mean(near), mean(far)
    yield "First take the mean distance from this cell to the other cells of its own cluster."
    yield mean_of("own", near)
    yield "Then take its mean distance to the cells of the other cluster."
    yield mean_of("other", far)
    yield "Subtract the first from the second, and divide by the larger of the two."
    yield Equation("silhouette", filled("({} − {}) / {}", b, a, max(a, b)), (b - a) / max(a, b))


def entropy(sizes: Sequence[int]) -> Steps:
    shares = [size / sum(sizes) for size in sizes]
    yield f"There are {sum(sizes)} cells, so the clusters' proportions are {listed(shares)}."
    yield "Multiply each proportion by its logarithm. Add the products, and change the sign."
    products = " + ".join(filled("{0} × ln({0})", p) for p in shares)
    yield Equation("entropy", f"−({products})", -sum(p * math.log(p) for p in shares))
