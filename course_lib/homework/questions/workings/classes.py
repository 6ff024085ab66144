"""Workings for one class against the rest, and for the averages over classes."""

from collections.abc import Sequence
from typing import Any

from course_lib.homework.kinds.equation import Equation, filled
from course_lib.homework.questions.workings.steps import Steps, mean_of, share, total_of
from course_lib.homework.toolkit import Matrix, mean, one_vs_rest, ratio, weighted_mean


def one_against_the_rest(labels: Sequence[str], table: Matrix, which: int) -> Steps:
    label, c = labels[which], one_vs_rest(table)[which]
    others = [i for i in range(len(table)) if i != which]
    yield f"TP is where the row Actual {label} meets the column Predicted {label}."
    yield Equation("TP", c.tp)
    yield f"FN is the rest of that row: {label} cells that were predicted as another type."
    yield total_of("FN", [table[which][j] for j in others])
    yield f"FP is the rest of that column: other cells that were predicted as {label}."
    yield total_of("FP", [table[i][which] for i in others])
    yield "TN is every entry outside that row and that column, whether on the diagonal or not."
    yield total_of("TN", [table[i][j] for i in others for j in others])


def weighted(name: str, recalls: Sequence[Any], sizes: Sequence[int]) -> Equation:
    products = " + ".join(filled("{} × {}", *pair) for pair in zip(recalls, sizes, strict=True))
    average = weighted_mean(recalls, sizes)
    in_all = filled("{} / {}", average * sum(sizes), sum(sizes))
    return Equation(name, f"({products}) / {sum(sizes):,}", in_all, average)


def two_averages(recalls: Sequence[Any], sizes: Sequence[int]) -> Steps:
    yield "In the macro-average every class counts equally, so the sizes are not used."
    yield mean_of("macro", recalls)
    yield (
        "In the weighted average every cell counts equally. Recall × size is the number of a "
        "class's cells that are labelled correctly. Add these up, and divide by all the cells."
    )
    yield total_of("cells", sizes)
    yield weighted("weighted", recalls, sizes)


def _diagonal(table: Matrix) -> list[int]:
    return [row[i] for i, row in enumerate(table)]


def two_micro_averages(table: Matrix) -> Steps:
    right, cells = sum(_diagonal(table)), sum(map(sum, table))
    yield "Add up the rows to get all the cells. The correct labels are on the diagonal."
    yield total_of("cells", [sum(row) for row in table])
    yield total_of("correct", _diagonal(table))
    yield "Recall × size is a class's entry on the diagonal, so weighted recall is the accuracy."
    yield share("weighted", right, cells)
    yield Equation("wrong", filled("{} − {}", cells, right), cells - right)
    yield from pooled(len(table), cells, cells - right)


def pooled(classes: int, cells: int, wrong: int) -> Steps:
    decisions = classes * cells
    yield f"Each of the {classes} one-vs-rest tables holds all the cells."
    yield Equation("TP + FN + FP + TN", filled("{} × {}", classes, cells), decisions)
    yield (
        "A wrongly labelled cell is an error in two tables. It is an FN of its own class, and an "
        "FP of the class that it was given."
    )
    yield Equation("FN + FP", filled("2 × {}", wrong), 2 * wrong)
    yield Equation(
        "pooled",
        "(TP + TN) / (TP + FN + FP + TN)",
        filled("({0} − {1}) / {0}", decisions, 2 * wrong),
        1 - ratio(2 * wrong, decisions),
    )


def behind_the_headline(classes: int, pooled_accuracy: Any) -> Steps:
    decisions = 100 * classes
    errors = decisions * (1 - pooled_accuracy)
    yield f"Imagine 100 cells. Each of the {classes} tables holds a decision about each cell."
    yield Equation("decisions", filled("100 × {}", classes), decisions)
    yield Equation("wrong decisions", filled("{} × (1 − {})", decisions, pooled_accuracy), errors)
    yield "A wrongly labelled cell makes two wrong decisions: one FN and one FP."
    yield share("wrong cells", errors, 2)
    yield Equation("accuracy", filled("(100 − {}) / 100", errors / 2), 1 - errors / 200)


def kappa(table: Matrix) -> Steps:
    rows, columns = [sum(row) for row in table], [sum(each) for each in zip(*table, strict=True)]
    cells, right = sum(rows), sum(_diagonal(table))
    totals = list(zip(rows, columns, strict=True))
    accuracy, chance = ratio(right, cells), ratio(sum(a * b for a, b in totals), cells**2)
    yield share("accuracy", right, cells)
    yield (
        "Chance is the accuracy to expect if the same predictions were in a random order. For "
        "each class, multiply its row's total by its column's total. Add the products, and "
        "divide by the square of the number of cells."
    )
    products = " + ".join(filled("{} × {}", *pair) for pair in totals)
    yield Equation("chance", f"({products}) / {cells}²", chance)
    yield Equation(
        "kappa",
        "(accuracy − chance) / (1 − chance)",
        filled("({0} − {1}) / (1 − {1})", accuracy, chance),
        (accuracy - chance) / (1 - chance),
    )


def a_model_for_each_study(recalls: dict[str, list[Any]], sizes: Sequence[int]) -> Steps:
    yield "The archive counts every cell equally, so it needs the highest weighted recall."
    yield total_of("cells", sizes)
    for name, row in recalls.items():
        yield weighted(f"weighted recall of {name}", row, sizes)
    by_cell = max(recalls, key=lambda name: weighted_mean(recalls[name], sizes))
    yield f"The archive should choose model {by_cell}."
    yield "The atlas counts every type equally, so it needs the highest macro recall."
    for name, row in recalls.items():
        yield mean_of(f"macro recall of {name}", row)
    yield f"The atlas should choose model {max(recalls, key=lambda name: mean(recalls[name]))}."
