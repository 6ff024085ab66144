"""Short questions for lesson 3."""

from course_lib.homework import Count, Draw, Mistake, Score, Table, Worked
from course_lib.homework.practice import sections
from course_lib.homework.practice.exercise import exercise
from course_lib.homework.questions.hw3 import (
    DIAGONAL_TN,
    DIVIDED_AGAIN,
    MACRO_FOR_MICRO,
    MICRO_FOR_MACRO,
    OTHER_YEAR,
    TP_AGAIN,
)
from course_lib.homework.questions.workings import classes
from course_lib.homework.toolkit import SWAPPED, Matrix, matrix_table, mean, ratio, weighted_mean
from course_lib.homework.toolkit import one_vs_rest as tables_of
from course_lib.metrics.multiclass import MulticlassConfusion

_TYPES = ["T", "B", "NK"]


def small_matrix(draw: Draw, size: int = 3) -> Matrix:
    return [
        [draw.integer(4, 12) if i == j else draw.integer(0, 3) for j in range(size)]
        for i in range(size)
    ]


@exercise(
    "One class against the rest",
    sections.ONE_VS_REST,
    "Find the row and the column of the positive class. TP is where they meet.",
    "The rest of the row is FN, and the rest of the column is FP. All other entries are TN.",
)
def one_vs_rest(draw: Draw) -> Worked:
    table, which = small_matrix(draw), draw.integer(0, 2)
    c = tables_of(table)[which]
    return Worked(
        task=f"A model labels blood cells. Take {_TYPES[which]} as the positive class, and work "
        "out the four counts.",
        shown=[matrix_table(_TYPES, table)],
        data={"table": table, "which": which},
        parts=[
            *c.as_parts()[:3],
            Count("tn", c.tn, follows=lambda tp, fn, fp: sum(c) - tp - fn - fp),
        ],
        working=lambda: classes.one_against_the_rest(_TYPES, table, which),
        mistakes=[
            Mistake(SWAPPED, "FN comes from the row, and FP from the column.", fn=c.fp, fp=c.fn),
            Mistake(TP_AGAIN, "Leave TP out of the row.", fn=c.fn + c.tp),
            Mistake(TP_AGAIN, "Leave TP out of the column.", fp=c.fp + c.tp),
            Mistake(
                DIAGONAL_TN,
                "A cell that is confused between the other two classes is a TN too.",
                tn=sum(table[i][i] for i in range(3)) - c.tp,
            ),
        ],
    )


@exercise(
    "Cohen's kappa",
    sections.KAPPA,
    "Kappa = (accuracy − chance) / (1 − chance).",
    "For chance, multiply each class's row total by its column total. Add the products, and "
    "divide by the square of the number of cells.",
)
def kappa(draw: Draw) -> Worked:
    table = small_matrix(draw, 2)
    matrix = MulticlassConfusion(_TYPES[:2], table)
    draw.require(matrix.total in (10, 20, 25) and matrix.accuracy < 1)
    accuracy, right = matrix.accuracy, matrix.kappa
    chance = (accuracy - right) / (1 - right)
    return Worked(
        task="Work out the accuracy that chance would give, and then Cohen's kappa.",
        shown=[matrix_table(_TYPES[:2], table)],
        data={"table": table},
        parts=[
            Score("chance", chance),
            Score("kappa", right, follows=lambda chance: (accuracy - chance) / (1 - chance)),
        ],
        labels={"chance": "Accuracy by chance"},
        working=lambda: classes.kappa(table),
        mistakes=[
            Mistake("a coin toss as chance", "Use the row and column totals.", chance=0.5),
            Mistake("the division left out", "Divide by 1 − chance.", kappa=accuracy - chance),
        ],
    )


@exercise(
    "Macro-average and micro-average",
    sections.AVERAGES,
    "In the macro-average every class counts equally. In the weighted one, every cell does.",
    "For the weighted average, multiply each recall by its class's size. Add the products, and "
    "divide by the number of cells.",
)
def averages(draw: Draw) -> Worked:
    sizes = draw.shuffled([10 * draw.integer(*span) for span in [(5, 12), (2, 4), (1, 1)]])
    recalls = [ratio(n, 10) for n in draw.sample(range(3, 10), 3)]
    macro, weighted = mean(recalls), weighted_mean(recalls, sizes)
    as_floats = [float(recall) for recall in recalls]
    return Worked(
        task="Work out the macro-average of the recalls. Then work out their average weighted by "
        "class size, which is the micro-average of the 2022 notes.",
        shown=[Table("Cell type", _TYPES, {"Recall": as_floats, "Cells": sizes})],
        data={"recalls": as_floats, "sizes": sizes},
        parts=[Score("macro", macro), Score("weighted", weighted)],
        labels={"macro": "Macro recall", "weighted": "Weighted recall"},
        working=lambda: classes.two_averages(recalls, sizes),
        mistakes=[
            Mistake(MICRO_FOR_MACRO, "The macro-average does not use the sizes.", macro=weighted),
            Mistake(MACRO_FOR_MICRO, "A large class must count for more.", weighted=macro),
            Mistake(DIVIDED_AGAIN, "Divide only by the number of cells.", weighted=weighted / 3),
        ],
    )


@exercise(
    "The pooled micro-average",
    sections.POOLED,
    "There is a one-vs-rest table for each class, and each table holds all the cells.",
    "A wrongly labelled cell is an error in two of the tables, and is correct in the others.",
)
def pooled(draw: Draw) -> Worked:
    types, cells = draw.integer(3, 8), draw.choice([50, 100, 200])
    wrong = draw.integer(cells // 10, cells // 2)
    errors = ratio(2 * wrong, types * cells)
    return Worked(
        task=f"A model sorts {cells} cells into {types} types, and labels {wrong} cells wrongly. "
        "Work out the pooled accuracy, which is the micro-average of the 2024 notes: the "
        "accuracy of the sum of all the one-vs-rest tables.",
        data={"types": types, "cells": cells, "wrong": wrong},
        parts=[Score("pooled", 1 - errors)],
        labels={"pooled": "Pooled accuracy"},
        working=lambda: classes.pooled(types, cells, wrong),
        mistakes=[
            Mistake(
                OTHER_YEAR,
                f"This is the plain accuracy. The pooled tables count each cell {types} times.",
                pooled=1 - ratio(wrong, cells),
            ),
            Mistake(
                "each error counted once",
                "A wrongly labelled cell is an FN of one class, and also an FP of another.",
                pooled=1 - errors / 2,
            ),
        ],
    )
