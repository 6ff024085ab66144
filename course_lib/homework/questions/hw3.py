"""Homework 3: many classes, and how their scores are averaged."""

from collections.abc import Callable
from fractions import Fraction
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
    read_counts,
    read_list,
)
from course_lib.homework.questions.workings import classes
from course_lib.homework.toolkit import (
    SWAPPED,
    WRONG_TOTAL,
    Counts,
    Matrix,
    matrix_table,
    mean,
    one_vs_rest,
    ratio,
    sole_best,
    weighted_mean,
)
from course_lib.metrics.rounding import decimals

homework = Assignment("hw3", "Homework 3: averaging over many classes")
CELL_TYPES = ["T", "B", "NK", "DC"]
MACRO_FOR_MICRO = "macro for micro"
MICRO_FOR_MACRO = "micro for macro"
OTHER_YEAR = "the other year's micro-average"
TP_AGAIN = "TP counted again among the errors"
DIVIDED_AGAIN = "divided by the number of classes as well"
DIVIDED_AGAIN_TEXT = "Weights that add up to 1 have done the averaging. Do not also divide by 4."
DIAGONAL_TN = "TN taken from the diagonal alone"


def _matrix(draw: Draw, size: int) -> Matrix:
    """A fair classifier's table, with one common class."""
    right = [draw.integer(60, 120), *draw.integers(5, 30, size - 1)]
    return [[right[i] if i == j else draw.integer(1, 9) for j in range(size)] for i in range(size)]


def _accuracy(table: Matrix) -> Any:
    return ratio(sum(row[i] for i, row in enumerate(table)), sum(map(sum, table)))


def _macro_recall(table: Matrix) -> Any:
    return mean(c.recall for c in one_vs_rest(table) if c.tp + c.fn)


def _pooled_accuracy(table: Matrix, tn: Callable[[Counts], int] = lambda c: c.tn) -> Any:
    tables = [c._replace(tn=tn(c)) for c in one_vs_rest(table)]
    return Counts(*map(sum, zip(*tables, strict=True))).accuracy


def _pooled_with_diagonal_tn(table: Matrix) -> Any:
    return _pooled_accuracy(table, lambda c: sum(row[i] for i, row in enumerate(table)) - c.tp)


@homework.question(
    "q1",
    "One class against the rest",
    hints=[
        "Cross out the row and the column of your class. TP is where the two lines meet.",
        "The rest of the row is FN, and the rest of the column is FP. Everything that you did "
        "not cross out is TN.",
    ],
)
def one_against_the_rest(draw: Draw) -> Worked:
    table, which = _matrix(draw, 3), draw.integer(0, 2)
    labels, c = CELL_TYPES[:3], one_vs_rest(table)[which]
    label = labels[which]
    first, second = (other for other in labels if other != label)
    return Worked(
        task="A model labels blood cells as T, B or NK. Reduce its confusion matrix to the four "
        "counts of one class against the rest.",
        shown=[matrix_table(labels, table), f"Take {label} cells as the positive class."],
        data={"labels": labels, "table": table, "positive": label},
        parts=[
            *c.as_parts()[:3],
            Count("tn", c.tn, follows=lambda tp, fn, fp: sum(c) - tp - fn - fp),
        ],
        working=lambda: classes.one_against_the_rest(labels, table, which),
        mistakes=[
            Mistake(
                SWAPPED,
                f"The row Actual {label} holds only real {label} cells. Can any of them be a "
                "false positive?",
                fn=c.fp,
                fp=c.fn,
            ),
            Mistake(
                DIAGONAL_TN,
                f"A cell of type {first} that is called {second} is mislabelled, but it is still "
                f"rightly called not {label}.",
                tn=sum(table[i][i] for i in range(3)) - c.tp,
            ),
            Mistake(
                TP_AGAIN,
                f"You used the whole row and column. Both hold the {label} cells called {label}.",
                fn=c.fn + c.tp,
                fp=c.fp + c.tp,
            ),
        ],
        later_mistakes=[
            Mistake(
                TP_AGAIN,
                f"You used the whole row. It holds the {label} cells called {label} too.",
                fn=c.fn + c.tp,
            ),
            Mistake(
                TP_AGAIN,
                f"You used the whole column. It holds the {label} cells called {label} too.",
                fp=c.fp + c.tp,
            ),
            Mistake(
                "TN as everything but TP",
                "This counts the misses and the false alarms too. Each cell is in one box only.",
                tn=sum(c) - c.tp,
            ),
        ],
    )


@homework.question(
    "q2",
    "Two averages of one table",
    hints=[
        "In the macro-average every class counts equally. In the weighted one, every cell does.",
        "Multiply each recall by its class's size, add up, and divide by the number of cells.",
    ],
)
def two_averages(draw: Draw) -> Worked:
    sizes = [10 * draw.integer(*span) for span in [(30, 60), (10, 25), (4, 9), (1, 3)]]
    recalls = [
        Fraction(draw.integer(*span), 10) for span in [(8, 9), (7, 9), (4, 8), (1, 5)]
    ]  # tenths of tens, so that each class has a whole number of cells found
    macro, weighted = mean(recalls), weighted_mean(recalls, sizes)
    as_floats = [float(recall) for recall in recalls]
    return Worked(
        task="A report gives the recall and the size of each class. Work out the macro-average of "
        "the recalls, and their average weighted by class size (the micro-average of the "
        "2022 notes).",
        shown=[Table("Cell type", CELL_TYPES, {"Recall": as_floats, "Cells": sizes})],
        data={"recalls": as_floats, "sizes": sizes},
        parts=[Score("macro", macro), Score("weighted", weighted)],
        labels={"macro": "Macro recall", "weighted": "Weighted recall"},
        working=lambda: classes.two_averages(recalls, sizes),
        mistakes=[
            Mistake(
                MICRO_FOR_MACRO,
                f"Here the {sizes[0]} T cells count for more than the {sizes[3]} DCs. In a "
                "macro-average the classes count equally.",
                macro=weighted,
            ),
            Mistake(
                MACRO_FOR_MICRO,
                f"Here the {sizes[3]} DCs count for as much as the {sizes[0]} T cells.",
                weighted=macro,
            ),
            Mistake(DIVIDED_AGAIN, DIVIDED_AGAIN_TEXT, weighted=weighted / 4),
        ],
    )


@homework.question(
    "q3",
    "The two micro-averages",
    hints=[
        "Recall × class size is the number of that class's cells on the diagonal.",
        "Each of the four one-against-the-rest tables holds every cell. A mislabelled cell is "
        "an error in two of them, and is right in the others.",
    ],
)
def two_micro_averages(draw: Draw) -> Worked:
    table = _matrix(draw, 4)
    accuracy, pooled, cells = _accuracy(table), _pooled_accuracy(table), sum(map(sum, table))
    return Worked(
        task="Work out both micro-averages of this matrix. The weighted recall (2022 notes) "
        "weights each class by its size. The pooled accuracy (2024 notes) is the accuracy of "
        "the sum of the four one-vs-rest tables.",
        shown=[matrix_table(CELL_TYPES, table)],
        data={"labels": CELL_TYPES, "table": table},
        parts=[Score("weighted", accuracy), Score("pooled", pooled)],
        labels={"weighted": "Weighted recall", "pooled": "Pooled accuracy"},
        working=lambda: classes.two_micro_averages(table),
        mistakes=[
            Mistake(
                OTHER_YEAR,
                "This is the pooled score of 2024. The score of 2022 has no true negatives in it.",
                weighted=pooled,
            ),
            Mistake(
                OTHER_YEAR,
                f"This is the weighted score of 2022. The pooled one counts each of your {cells} "
                "cells four times, once in each class's table.",
                pooled=accuracy,
            ),
            Mistake(
                MACRO_FOR_MICRO,
                f"You averaged the four recalls equally, though {sum(table[0])} of the {cells} "
                "cells are T cells.",
                weighted=_macro_recall(table),
            ),
            Mistake(
                "each error counted once",
                "A mislabelled cell is an FN of its own class and also an FP of another.",
                pooled=1 - (1 - accuracy) / 4,
            ),
        ],
        later_mistakes=[
            Mistake(
                DIAGONAL_TN,
                "A cell that is confused between two other classes is a true negative too.",
                pooled=_pooled_with_diagonal_tn(table),
            ),
            Mistake(DIVIDED_AGAIN, DIVIDED_AGAIN_TEXT, weighted=accuracy / 4),
        ],
    )


@homework.question(
    "q4",
    "Behind a headline figure",
    hints=[
        "Imagine 100 cells of which w are mislabelled. How many decisions do the pooled tables "
        "hold, and how many of those are wrong?",
        "With k classes there are 100 × k decisions, and 2 × w are wrong. Solve for w.",
    ],
)
def behind_the_headline(draw: Draw) -> Worked:
    kinds, pooled = draw.integer(8, 16), Fraction(draw.integer(925, 965), 1000)
    reported = decimals(float(pooled))
    return Worked(
        task="A cell atlas reports only its pooled accuracy: the accuracy of the sum of all its "
        "one-vs-rest tables. What proportion of its cells have the right label?",
        shown=[f"There are {kinds} cell types, and the pooled accuracy is {reported}."],
        data={"classes": kinds, "pooled": float(pooled)},
        parts=[Score("accuracy", 1 - kinds * (1 - pooled) / 2)],
        labels={"accuracy": "Proportion with the right label"},
        working=lambda: classes.behind_the_headline(kinds, pooled),
        mistakes=[
            Mistake(
                OTHER_YEAR,
                f"The micro-average of 2022 equals the accuracy, but {reported} is the "
                "pooled one of 2024, which is swollen by true negatives.",
                accuracy=pooled,
            ),
            Mistake(
                "each error counted once",
                f"A mislabelled cell is wrong in two of the {kinds} tables, not one.",
                accuracy=1 - kinds * (1 - pooled),
            ),
            Mistake(
                "error rate for accuracy",
                "This is the share of cells that are mislabelled.",
                accuracy=kinds * (1 - pooled) / 2,
            ),
        ],
    )


@homework.question(
    "q5",
    "Write macro precision",
    function="macro_precision",
    hints=[
        "Column j holds the samples predicted as class j: `sum(row[j] for row in table)`.",
        "Collect `table[j][j] / column_total` in a list, skipping any column whose total is "
        "zero. Divide by the length of that list, not by the number of classes.",
    ],
)
def macro_precision(draw: Draw) -> Coded:
    def right(table: Matrix) -> Any:
        return mean(c.precision for c in one_vs_rest(table) if c.tp + c.fp)

    return Coded(
        right=right,
        cases=[(_matrix(draw, size),) for size in [3, 2, 3, 4, 5]],
        edges={
            "a class is never predicted": ([[8, 2, 0], [1, 5, 0], [3, 1, 0]],),
            "a class is predicted, but never rightly": ([[8, 1, 1], [1, 5, 2], [3, 1, 0]],),
            "a predicted class has no real samples": ([[8, 1, 1], [1, 5, 2], [0, 0, 0]],),
        },
        mistakes=[
            WrongCode(SWAPPED, "You divide by row totals, which gives recall.", _macro_recall),
            WrongCode(MICRO_FOR_MACRO, "You add up the counts before you divide.", _accuracy),
        ],
    )


@homework.question(
    "q6",
    "Find the bug in pooled accuracy",
    function="pooled_accuracy",
    hints=[
        "For any one class, TP + FN + FP + TN must be the number of samples. Is it?",
        "The row and the column overlap. How many times is the overlap taken away?",
    ],
)
def mend_pooled_accuracy(draw: Draw) -> Coded:
    def right(table: Matrix) -> Any:
        return _pooled_accuracy(table)

    return Coded(
        right=right,
        handed_out=lambda table: _pooled_accuracy(table, lambda c: c.tn - c.tp),
        cases=[(_matrix(draw, size),) for size in [3, 3, 4, 5, 6]],
        edges={
            "there are only two classes": ([[7, 3], [1, 9]],),
            "every prediction is wrong": ([[0, 4, 1], [2, 0, 3], [5, 1, 0]],),
        },
        mistakes=[
            WrongCode(OTHER_YEAR, "You now return the weighted recall of 2022.", _accuracy),
            WrongCode(
                DIAGONAL_TN,
                "A sample confused between two other classes is a true negative too.",
                _pooled_with_diagonal_tn,
            ),
        ],
    )


@homework.question(
    "q7",
    "Pull the averages apart",
    hints=[
        "Which class decides the weighted recall? Which classes can pull down the macro recall?",
        "Get nearly all of the big class right, and as few of the small ones as you may.",
    ],
)
def pull_the_averages_apart(draw: Draw) -> Built:
    sizes = [draw.integer(300, 500), draw.integer(10, 16), draw.integer(8, 12)]

    def faults(table: Any) -> Faults:
        rows = [read_counts(row, 3) for row in read_list(table, 3)]
        if (totals := [sum(row) for row in rows]) != sizes:
            turned = [sum(column) for column in zip(*rows, strict=True)] == sizes
            yield (
                "rows and columns swapped" if turned else WRONG_TOTAL,
                f"Your rows add up to {totals}. They are the actual classes, of sizes {sizes}.",
            )
        if not all(rows[i][i] for i in range(3)):
            yield "a class never found", "Each class needs at least one sample labelled rightly."
        if _accuracy(rows) < Fraction(9, 10):
            yield "weighted recall off target", f"Yours is {decimals(_accuracy(rows))}: too low."
        if _macro_recall(rows) > Fraction(45, 100):
            yield "macro recall off target", f"Yours is {decimals(_macro_recall(rows))}: too high."

    return Built(
        shown=[Table("Class", ["carcinoma", "fibroadenoma", "normal"], {"Samples": sizes})],
        data={"sizes": sizes},
        forms={"table": "three rows of three whole numbers; the rows are the actual classes"},
        faults=faults,
    )


@homework.question(
    "q8",
    "A model for each study",
    hints=[
        "Ask what counts equally in each study: every cell, or every cell type.",
        "One study wants the recall weighted by size, and the other the macro recall. Work out "
        "both for each model.",
    ],
)
def a_model_for_each_study(draw: Draw) -> Worked:
    sizes = [100 * draw.integer(*span) for span in [(60, 80), (10, 20), (1, 3)]]
    styles = [
        [(95, 99), (80, 90), (10, 35)],
        [(82, 89), (82, 92), (72, 85)],
        [(55, 70), (60, 75), (90, 98)],
    ]
    recalls = {
        name: [Fraction(draw.integer(*span), 100) for span in style]
        for name, style in zip("ABC", draw.shuffled(styles), strict=True)
    }
    by_cell = sole_best({name: weighted_mean(row, sizes) for name, row in recalls.items()})
    by_type = sole_best({name: mean(row) for name, row in recalls.items()})
    by_rarest = sole_best({name: row[2] for name, row in recalls.items()})
    draw.require({by_cell, by_type, by_rarest} == set(recalls))
    as_floats = {name: [float(recall) for recall in row] for name, row in recalls.items()}
    rows: dict[str, Any] = {f"Recall of model {name}": row for name, row in as_floats.items()}
    one_class = f"Model {by_rarest} is best on the {sizes[2]} DCs, but the other types count too."
    return Worked(
        task="Three models were tried on the same blood sample. An archive wants as few wrongly "
        "labelled cells as possible, whatever their type. For an atlas, a rare type matters "
        "just as much as a common one. Choose a model for each.",
        shown=[Table("Cell type", ["T", "B", "DC"], {"Cells": sizes, **rows})],
        data={"sizes": sizes, "recalls": as_floats},
        parts=[Choice("archive", by_cell, "ABC"), Choice("atlas", by_type, "ABC")],
        labels={"archive": "Model for the archive", "atlas": "Model for the atlas"},
        working=lambda: classes.a_model_for_each_study(recalls, sizes),
        mistakes=[
            Mistake(
                MACRO_FOR_MICRO,
                f"Model {by_type} wins if the types count equally. But the archive counts cells, "
                f"and {sizes[0]:,} of them are T cells.",
                archive=by_type,
            ),
            Mistake(
                MICRO_FOR_MACRO,
                f"Model {by_cell} gets the most cells right. How does it do on the rarest type?",
                atlas=by_cell,
            ),
            Mistake("chosen by one class", one_class, archive=by_rarest),
            Mistake("chosen by one class", one_class, atlas=by_rarest),
        ],
    )
