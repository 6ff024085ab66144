"""Short questions for lesson 6."""

import math

from course_lib.homework import Count, Draw, Mistake, Score, Table, Worked
from course_lib.homework.practice import sections
from course_lib.homework.practice.exercise import exercise
from course_lib.homework.questions.hw5 import NO_TN, ORDERED, PAIR_LABELS
from course_lib.homework.questions.workings import pairs as workings
from course_lib.homework.questions.workings.steps import listed
from course_lib.homework.toolkit import (
    SWAPPED,
    Counts,
    mean,
    numbered,
    pair_counts,
    pair_counts_from_table,
    ratio,
)


def _rand_part(c: Counts) -> Score:
    return Score("rand", c.accuracy, follows=lambda tp, fn, fp, tn: Counts(tp, fn, fp, tn).accuracy)


def _pair_slips(c: Counts) -> list[Mistake]:
    return [
        Mistake(
            ORDERED,
            "You counted each pair twice. The order of its two cells does not matter.",
            **{name: 2 * count for name, count in c._asdict().items()},
        ),
        Mistake(SWAPPED, "FN pairs are split, and FP pairs are merged.", fn=c.fp, fp=c.fn),
        Mistake(NO_TN, "A TN pair is correct too.", rand=ratio(c.tp, sum(c))),
    ]


@exercise(
    "Count the pairs",
    sections.PAIRS,
    "List the ten pairs: C1 with each later cell, then C2 with each later cell, and so on.",
    "Same group and same cluster is TP. Same group only is FN. Same cluster only is FP.",
)
def pairs(draw: Draw) -> Worked:
    actual, predicted = sorted(draw.choices("BT", 5)), draw.choices([1, 2, 3], 5)
    c = pair_counts(actual, predicted)
    draw.require(c.tp and c.tn and c.fn + c.fp)
    return Worked(
        task="Five cells have been clustered. Count the four kinds of pair, and work out the Rand "
        "index.",
        shown=[Table("Cell", numbered("C", 5), {"Real group": actual, "Cluster": predicted})],
        data={"actual": actual, "predicted": predicted},
        parts=[*c.as_parts(), _rand_part(c)],
        labels=PAIR_LABELS,
        working=lambda: workings.judge_every_pair(actual, predicted),
        mistakes=_pair_slips(c),
    )


@exercise(
    "Pairs from a cross-table",
    sections.CROSS_TABLE,
    "A group of n cells holds n × (n − 1) / 2 pairs. The pairs inside the entries are TP.",
    "The pairs inside the rows are TP + FN. Those inside the columns are TP + FP. The rest are TN.",
)
def cross_table(draw: Draw) -> Worked:
    table = [draw.shuffled([draw.integer(2, 4), draw.integer(0, 2)]) for _ in range(2)]
    draw.require(all(map(sum, zip(*table, strict=True))))
    c = pair_counts_from_table(table)
    return Worked(
        task="The table says how many cells of each real type went into each cluster. Count the "
        "four kinds of pair without listing them, and work out the Rand index.",
        shown=[Table("", numbered("Cluster ", 2), {"T cells": table[0], "B cells": table[1]})],
        data={"table": table},
        parts=[
            Count("tp", c.tp),
            Count("fn", c.fn, follows=lambda tp: c.tp + c.fn - tp),
            Count("fp", c.fp, follows=lambda tp: c.tp + c.fp - tp),
            Count("tn", c.tn, follows=lambda tp, fn, fp: sum(c) - tp - fn - fp),
            _rand_part(c),
        ],
        labels=PAIR_LABELS,
        working=lambda: workings.pairs_from_a_table(table),
        mistakes=[
            *_pair_slips(c),
            Mistake("TP not subtracted", "The pairs inside the rows include TP.", fn=c.fn + c.tp),
            Mistake("TP not subtracted", "The pairs in the columns include TP.", fp=c.fp + c.tp),
        ],
    )


@exercise(
    "The adjusted Rand index",
    sections.CHANCE,
    "The adjusted index is 0 at the chance level, and 1 for a perfect clustering.",
    "Adjusted index = (Rand index − chance) / (1 − chance).",
)
def adjusted_rand(draw: Draw) -> Worked:
    chance = ratio(draw.integer(50, 80), 100)
    rand = chance + ratio(draw.integer(3, 18), 100)
    return Worked(
        task=f"A clustering has a Rand index of {float(rand)}. With its labels shuffled, it "
        f"scores {float(chance)} on average. Work out the adjusted Rand index.",
        data={"rand": float(rand), "chance": float(chance)},
        parts=[Score("adjusted", (rand - chance) / (1 - chance))],
        labels={"adjusted": "Adjusted Rand index"},
        working=lambda: workings.adjusted(rand, chance),
        mistakes=[
            Mistake("the division left out", "Divide by 1 − chance.", adjusted=rand - chance),
            Mistake("divided by chance", "Divide by 1 − chance.", adjusted=rand / chance - 1),
        ],
    )


@exercise(
    "The silhouette of one cell",
    sections.SILHOUETTE,
    "You need two mean distances: to the rest of the cell's own cluster, and to the other cluster.",
    "Subtract the first from the second, and divide by the larger of the two.",
)
def silhouette(draw: Draw) -> Worked:
    left, right = sorted(draw.sample(range(6), 3)), sorted(draw.sample(range(7, 14), 2))
    cell = draw.choice(left)
    own = [place for place in left if place != cell]
    near, far = (mean(abs(cell - place) for place in cluster) for cluster in (own, right))
    draw.require(near < far)
    return Worked(
        task=f"Five cells lie on a line. One cluster has its cells at {listed(left)}, and the "
        f"other at {listed(right)}. Work out the silhouette of the cell at {cell}.",
        data={"left": left, "right": right, "cell": cell},
        parts=[Score("silhouette", 1 - near / far)],
        working=lambda: workings.silhouette(cell, own, right),
        mistakes=[
            Mistake(
                "the cell counted in its own mean",
                "Take the mean over the two other cells of its cluster.",
                silhouette=1 - near * 2 / 3 / far,
            ),
            Mistake(
                "divided by the smaller distance",
                "Divide by the larger of the two means.",
                silhouette=far / near - 1,
            ),
        ],
    )


@exercise(
    "The entropy of a clustering",
    sections.ENTROPY,
    "First work out the proportion p of the cells that is in each cluster.",
    "Entropy = −Σ p × ln p.",
)
def entropy(draw: Draw) -> Worked:
    sizes = draw.integers(1, 9, draw.integer(2, 3))
    draw.require(sum(sizes) in (4, 5, 8, 10))
    right = -sum(size / sum(sizes) * math.log(size / sum(sizes)) for size in sizes)
    return Worked(
        task="Work out the entropy of this clustering. Use the natural logarithm, ln.",
        shown=[Table("Cluster", range(1, len(sizes) + 1), {"Cells": sizes})],
        data={"sizes": sizes},
        parts=[Score("entropy", right)],
        working=lambda: workings.entropy(sizes),
        mistakes=[
            Mistake("log to base 10 for ln", "Use the ln key.", entropy=right / math.log(10)),
            Mistake("log to base 2 for ln", "Use the ln key.", entropy=right / math.log(2)),
            Mistake("the minus sign lost", "Entropy is never negative.", entropy=-right),
        ],
    )
