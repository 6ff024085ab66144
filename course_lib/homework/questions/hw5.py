"""Homework 5: the Rand index."""

import itertools
from fractions import Fraction
from math import comb
from typing import Any

from course_lib.homework import (
    Assignment,
    Built,
    Choice,
    Coded,
    Count,
    Draw,
    Faults,
    Mistake,
    Score,
    Table,
    Worked,
    WrongCode,
    read_choice,
    read_counts,
    read_list,
)
from course_lib.homework.questions.workings import pairs
from course_lib.homework.toolkit import (
    SWAPPED,
    WRONG_TOTAL,
    Counts,
    Matrix,
    counts_of,
    counts_table,
    mean,
    numbered,
    pair_counts,
    pair_counts_from_table,
    ratio,
)
from course_lib.metrics.pairs import pairs_within
from course_lib.metrics.rounding import decimals

homework = Assignment("hw5", "Homework 5: the Rand index")
ORDERED = "ordered pairs"
SELF_PAIRS = "a cell paired with itself"
NO_TN = "pairs rightly kept apart left out"
PAIR_LABELS = {
    "pairs": "All pairs",
    "tp": "TP (a): rightly together",
    "fn": "FN (b): wrongly split",
    "fp": "FP (c): wrongly merged",
    "tn": "TN (d): rightly apart",
    "rand": "Rand index",
}


def _cross_table(draw: Draw, rows: int, columns: int, most: int) -> Matrix:
    return [
        [draw.integer(4, most) if i == j else draw.integer(0, 3) for j in range(columns)]
        for i in range(rows)
    ]


@homework.question(
    "q1",
    "Judge every pair",
    hints=[
        "List the pairs in order: C1 with each later cell, then C2 with each later cell, and so "
        "on. Six cells make 15 pairs.",
        "Ask two things of each pair: same real group? same cluster? Yes and yes is TP, yes and "
        "no is FN, no and yes is FP. The Rand index is the accuracy of that table.",
    ],
)
def judge_every_pair(draw: Draw) -> Worked:
    actual, predicted = sorted(draw.choices([1, 2, 3], 6)), draw.choices([1, 2, 3], 6)
    c = pair_counts(actual, predicted)
    draw.require(min(c) > 0)
    split = next(
        f"C{i + 1} and C{j + 1}"
        for i, j in itertools.combinations(range(6), 2)
        if actual[i] == actual[j] and predicted[i] != predicted[j]
    )
    return Worked(
        task="Six cells have been clustered. Count the four kinds of pair, with being together as "
        "the positive class. Then work out the Rand index.",
        shown=[Table("Cell", numbered("C", 6), {"Real group": actual, "Cluster": predicted})],
        data={"actual": actual, "predicted": predicted},
        parts=[
            *c.as_parts(),
            Score(
                "rand", c.accuracy, follows=lambda tp, fn, fp, tn: Counts(tp, fn, fp, tn).accuracy
            ),
        ],
        labels=PAIR_LABELS,
        working=lambda: pairs.judge_every_pair(actual, predicted),
        mistakes=[
            Mistake(
                ORDERED,
                "Your counts add up to 30. C1 with C2 is the same pair as C2 with C1.",
                **{name: 2 * count for name, count in c._asdict().items()},
            ),
            Mistake(SELF_PAIRS, "A pair is two different cells.", tp=c.tp + 6),
            Mistake(
                SWAPPED,
                f"{split} belong together and were split. Is that a miss or a false alarm?",
                fn=c.fp,
                fp=c.fn,
            ),
            Mistake(
                "cluster names compared with group names",
                "This is the share of cells whose two numbers match. Cluster names mean nothing.",
                rand=mean(a == p for a, p in zip(actual, predicted, strict=True)),
            ),
            Mistake(
                NO_TN,
                "Keeping two different cells apart is a right decision too.",
                rand=ratio(c.tp, 15),
            ),
        ],
        later_mistakes=[
            Mistake(
                "the wrong pairs counted",
                "This is the proportion of the pairs that are wrong.",
                rand=1 - c.accuracy,
            ),
        ],
    )


@homework.question(
    "q2",
    "Count pairs without listing them",
    hints=[
        "A group of n cells holds n × (n − 1) / 2 pairs. Two cells agree in both type and cluster "
        "if they are in the same entry of the table.",
        "The pairs within the rows are TP + FN, and those within the columns are TP + FP. TN is "
        "whatever is left of all the pairs.",
    ],
)
def pairs_from_a_table(draw: Draw) -> Worked:
    table = _cross_table(draw, 2, 3, 14)
    draw.require(table[0][2] + table[1][2] > 1)
    c, cells = pair_counts_from_table(table), sum(map(sum, table))
    draw.require(c.tn > c.tp)
    in_rows, in_columns = c.tp + c.fn, c.tp + c.fp
    return Worked(
        task="This cross-table says how many cells of each real type went into each cluster. "
        "Without listing the pairs, work out how many there are, then TP, TN and the Rand "
        "index.",
        shown=[Table("Cells", numbered("Cluster ", 3), {"T cells": table[0], "B cells": table[1]})],
        data={"table": table},
        parts=[
            Count("pairs", sum(c)),
            Count("tp", c.tp),
            Count("tn", c.tn, follows=lambda pairs, tp: pairs - in_rows - in_columns + tp),
            Score("rand", c.accuracy, follows=lambda pairs, tp, tn: (tp + tn) / pairs),
        ],
        labels=PAIR_LABELS,
        working=lambda: pairs.pairs_from_a_table(table),
        mistakes=[
            Mistake(ORDERED, f"{cells} × {cells - 1} counts each pair twice.", pairs=2 * sum(c)),
            Mistake(ORDERED, "Within a box, too, each pair counts once.", tp=2 * c.tp),
            Mistake(ORDERED, "You counted each of these pairs from both ends.", tn=2 * c.tn),
            Mistake(
                SELF_PAIRS,
                f"Each cell has {cells - 1} partners, not {cells}.",
                pairs=sum(c) + cells,
            ),
            Mistake(
                "only the diagonal counted",
                "Cluster names mean nothing. Any box with two or more cells holds such pairs.",
                tp=pairs_within([table[0][0], table[1][1]]),
            ),
            Mistake(
                "TP taken away twice",
                "The pairs within the rows and those within the columns both include TP.",
                tn=c.tn - c.tp,
            ),
            Mistake(
                NO_TN,
                "Keeping a T cell and a B cell apart is a right decision too.",
                rand=ratio(c.tp, sum(c)),
            ),
        ],
    )


@homework.question(
    "q3",
    "Write the Rand index for an atlas",
    function="rand_from_table",
    hints=[
        "Do what you did in question 2. `math.comb(n, 2)` is the number of pairs among n cells, "
        "and `zip(*table)` gives the columns.",
        "Add up the pairs within boxes (TP), within rows (TP + FN) and within columns (TP + FP). "
        "Then the index is 1 − (FN + FP) / all pairs.",
    ],
)
def rand_from_table(draw: Draw) -> Coded:
    def right(table: Matrix) -> Any:
        return pair_counts_from_table(table).accuracy

    def with_self_pairs(table: Matrix, times: int) -> Any:
        c = Counts(*(times * count for count in pair_counts_from_table(table)))
        return c._replace(tp=c.tp + sum(map(sum, table))).accuracy

    shapes = [(2, 2), (2, 3), (3, 2), (3, 3), (4, 5)]
    return Coded(
        right=right,
        cases=[(_cross_table(draw, *shape, 9),) for shape in shapes],
        edges={
            "there is one cluster": ([[4], [3]],),
            "each cell is a cluster": ([[1, 1, 0], [0, 0, 1]],),
            "there is one cell, and so no pair": ([[1]],),
            "there are thousands of cells": ([[900, 100], [300, 700]],),
        },
        mistakes=[
            WrongCode(
                SELF_PAIRS,
                "n cells make n × (n − 1) / 2 pairs, not n × (n + 1) / 2.",
                lambda table: with_self_pairs(table, 1),
            ),
            WrongCode(
                ORDERED,
                "n × n counts each pair twice, and each cell with itself.",
                lambda table: with_self_pairs(table, 2),
            ),
            WrongCode(
                NO_TN,
                "You count only TP as right.",
                lambda table: ratio(
                    pair_counts_from_table(table).tp, sum(pair_counts_from_table(table))
                ),
            ),
        ],
    )


@homework.question(
    "q4",
    "Find the bug in the pair counts",
    function="count_pairs",
    hints=[
        "Try it on three cells. How many pairs should the four counts add up to?",
        "Print `i` and `j` inside the inner loop.",
    ],
)
def mend_pair_counts(draw: Draw) -> Coded:
    def right(actual: list[Any], predicted: list[Any]) -> Counts:
        return pair_counts(actual, predicted)

    def handed_out(actual: list[Any], predicted: list[Any]) -> Counts:
        c = pair_counts(actual, predicted)
        return c._replace(tp=c.tp + len(actual))

    return Coded(
        right=right,
        handed_out=handed_out,
        cases=[(draw.choices("TB", n), draw.choices([1, 2, 3], n)) for n in [4, 5, 6, 8, 12]],
        edges={
            "there is one cell, and so no pair": (["T"], [1]),
            "all the cells are alike": (["T"] * 4, [7] * 4),
        },
        mistakes=[
            WrongCode(
                ORDERED,
                "You now visit each pair twice, as (i, j) and as (j, i).",
                lambda *case: [2 * count for count in pair_counts(*case)],
            ),
            WrongCode(
                SWAPPED,
                "Your split pairs and merged pairs have changed places.",
                lambda actual, predicted: pair_counts(predicted, actual),
            ),
        ],
    )


@homework.question(
    "q5",
    "Every label wrong, every pair right",
    hints=[
        "The Rand index sees only who is with whom. Accuracy sees only the names.",
        "Keep the groups as they are, and give each one another group's name.",
    ],
)
def wrong_labels_right_pairs(draw: Draw) -> Built:
    names = ["T", "B", "NK"]
    actual = draw.shuffled(names * 2 + draw.choices(names, 2))

    def faults(predicted: Any) -> Faults:
        labels = [read_choice(label, names) for label in read_list(predicted, len(actual))]
        if hits := sum(counts_of(actual, labels, name).tp for name in names):
            yield "a label is right", f"{hits} of your 8 labels are right, so accuracy is not 0."
        c = pair_counts(actual, labels)
        if c.fn or c.fp:
            yield (
                "the grouping changed",
                f"You split {c.fn} and merged {c.fp} of the 28 pairs, so the Rand index is "
                f"{decimals(c.accuracy)}.",
            )

    return Built(
        shown=[Table("Cell", numbered("C", 8), {"Real type": actual})],
        data={"actual": actual},
        forms={"predicted": 'a list of 8 labels, each "T", "B" or "NK"'},
        faults=faults,
    )


@homework.question(
    "q6",
    "A high score for doing nothing",
    hints=[
        "With a cluster for each cell, TP and FP are 0. The only errors are the pairs within "
        "the real groups.",
        "Pairs grow with the square of a group's size, so many small groups hold fewer than a "
        "few large ones.",
    ],
)
def high_score_for_nothing(draw: Draw) -> Built:
    cells, smallest = draw.integer(60, 99), draw.integer(4, 5)

    def faults(sizes: Any) -> Faults:
        groups = read_counts(sizes)
        if sum(groups) != cells:
            yield WRONG_TOTAL, f"Your groups hold {sum(groups)} cells, not {cells}."
        if min(groups) < smallest:
            yield "a group too small", f"You have a group of {min(groups)}."
        rand = 1 - ratio(pairs_within(groups), comb(cells, 2))
        if rand < Fraction(92, 100):
            yield (
                "Rand index off target",
                f"{pairs_within(groups):,} pairs are split, which gives {float(rand):.4f}.",
            )

    return Built(
        shown=[f"There are {cells} cells, and each real group must have at least {smallest}."],
        data={"cells": cells, "smallest": smallest},
        forms={"sizes": "a list of whole numbers, one for each real group"},
        faults=faults,
    )


@homework.question(
    "q7",
    "When merging is worse than splitting",
    hints=[
        "The pairs that share a cluster are TP and FP. Which of those are of one type?",
        "The proportion that you need is the precision on pairs.",
    ],
)
def merging_or_splitting(draw: Draw) -> Worked:
    def halves(size: int) -> list[int]:
        half = draw.integer(size // 3, size // 2)
        return [half, size - half]

    common, middling, rare = draw.integer(50, 70), draw.integer(25, 35), draw.integer(10, 18)
    stray = draw.integer(1, 3)
    merging = [[common, 0], [0, middling], [0, rare]]
    splitting = [[*halves(common), 0, 0], [0, 0, middling - stray, stray], [0, 0, 0, rare]]
    a, b = map(pair_counts_from_table, draw.shuffled([merging, splitting]))
    draw.require(abs(a.accuracy - b.accuracy) > Fraction(1, 100))
    by_rand = "A" if a.accuracy > b.accuracy else "B"
    return Worked(
        task="A lab will mix the cells of each cluster in one tube. One type in two tubes does no "
        "harm, but two types in one tube spoil the result. For each clustering, what "
        "proportion of the pairs that share a cluster also share a type? Which clustering "
        "should the lab use?",
        shown=[counts_table("Pairs in clustering", {"A": a, "B": b})],
        data={"pairs": {"A": list(a), "B": list(b)}},
        parts=[
            Score("share_a", a.precision),
            Score("share_b", b.precision),
            Choice(
                "choice",
                "A" if a.precision > b.precision else "B",
                "AB",
                follows=lambda share_a, share_b: "A" if share_a > share_b else "B",
            ),
        ],
        labels={
            "share_a": "Proportion in A",
            "share_b": "Proportion in B",
            "choice": "Clustering to use",
        },
        working=lambda: pairs.merging_or_splitting({"A": a, "B": b}),
        mistakes=[
            Mistake(
                SWAPPED,
                f"You divided by the {a.tp + a.fn:,} pairs that share a type. The question is "
                "about those that share a cluster.",
                share_a=a.recall,
                share_b=b.recall,
            ),
            Mistake(
                "the Rand index for precision",
                f"These are shares of all {sum(a):,} pairs, not of those that share a cluster.",
                share_a=a.accuracy,
                share_b=b.accuracy,
            ),
            Mistake(
                "chosen by the Rand index",
                f"{by_rand} has the higher Rand index, which charges a split pair as much as a "
                "merged one. This experiment does not.",
                choice=by_rand,
            ),
        ],
    )
