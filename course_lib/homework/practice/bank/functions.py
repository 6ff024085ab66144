"""The functions to write, one for each topic of the lecture. They are checked as homework's are."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, cast

from course_lib.homework import Coded, Draw, WrongCode
from course_lib.homework.practice import sections
from course_lib.homework.practice.bank.classes import small_matrix
from course_lib.homework.practice.exercise import STREAM
from course_lib.homework.question import Question
from course_lib.homework.questions.hw1 import FIXED_LABEL
from course_lib.homework.questions.hw2 import ALARMS_FROM_ALL, SPECIFICITY_AS_ALARMS
from course_lib.homework.questions.hw3 import MICRO_FOR_MACRO
from course_lib.homework.questions.hw5 import NO_TN, ORDERED, SELF_PAIRS
from course_lib.homework.toolkit import (
    SWAPPED,
    WRONG_POSITIVE,
    Counts,
    Matrix,
    counts_of,
    labels_with,
    mean,
    one_vs_rest,
    pair_counts,
    ratio,
)
from course_lib.models.by_hand import majority, nearest_first


@dataclass(frozen=True)
class FunctionToWrite:
    """`body` is one right way to fill the function in, for the student to read afterwards."""

    name: str
    arguments: str
    section: sections.Section
    task: str
    hints: Sequence[str]
    body: Sequence[str]
    pose: Callable[[Draw], Coded]

    @property
    def starter(self) -> str:
        return f"def {self.name}({self.arguments}):\n    return ..."

    @property
    def solution(self) -> str:
        return self.starter.replace("return ...", "\n    ".join(self.body))

    def problem(self) -> Coded:
        """Always on the same inputs, so that a saved lesson shows the same result on each run."""
        return cast(Coded, Question(STREAM, self.name, "", self.hints, "", self.pose).problem("1"))


def _recall(draw: Draw) -> Coded:
    def right(actual: list[Any], predicted: list[Any], positive: Any) -> Any:
        return counts_of(actual, predicted, positive).recall

    classes = [("Yes", "No"), ("ill", "healthy"), ("Yes", "No"), ("B", "T")]
    return Coded(
        right=right,
        cases=[(*labels_with(draw, Counts(*draw.integers(1, 3, 4)), *c), c[0]) for c in classes],
        edges={"nothing is predicted positive": (["Yes", "No"], ["No", "No"], "Yes")},
        mistakes=[
            WrongCode(SWAPPED, "This is precision.", lambda *case: counts_of(*case).precision),
            WrongCode(
                WRONG_POSITIVE, "This is specificity.", lambda *case: counts_of(*case).specificity
            ),
            WrongCode(
                "accuracy for recall",
                "Use only the samples that really are positive.",
                lambda *case: counts_of(*case).accuracy,
            ),
            WrongCode(
                FIXED_LABEL,
                "Compare each label with the argument `positive`.",
                lambda actual, predicted, positive: right(actual, predicted, "Yes"),
            ),
        ],
    )


def _false_alarms(draw: Draw) -> Coded:
    def right(people: int, prevalence: float, specificity: float) -> float:
        return people * (1 - prevalence) * (1 - specificity)

    return Coded(
        right=right,
        cases=[
            (1000 * draw.integer(1, 9), draw.integer(1, 30) / 100, draw.integer(80, 99) / 100)
            for _ in range(4)
        ],
        edges={"everybody is ill": (100, 1.0, 0.9)},
        mistakes=[
            WrongCode(
                SPECIFICITY_AS_ALARMS,
                "You count the true negatives.",
                lambda people, ill, cleared: right(people, ill, 1 - cleared),
            ),
            WrongCode(
                ALARMS_FROM_ALL,
                "Only a healthy person can be a false positive.",
                lambda people, ill, cleared: right(people, 0, cleared),
            ),
        ],
    )


def _macro_recall(draw: Draw) -> Coded:
    def right(table: Matrix) -> Any:
        return mean(c.recall for c in one_vs_rest(table))

    return Coded(
        right=right,
        cases=[(small_matrix(draw, size),) for size in [2, 3, 3, 4]],
        edges={"a class is never predicted": ([[8, 2, 0], [1, 5, 0], [3, 1, 0]],)},
        mistakes=[
            WrongCode(
                SWAPPED,
                "You divide by the columns' totals, which gives precision.",
                lambda table: mean(c.precision for c in one_vs_rest(table)),
            ),
            WrongCode(
                MICRO_FOR_MACRO,
                "You add up the counts before you divide.",
                lambda table: ratio(sum(c.tp for c in one_vs_rest(table)), sum(map(sum, table))),
            ),
            WrongCode(
                "a sum for a mean",
                "Divide by the number of classes.",
                lambda table: right(table) * len(table),
            ),
        ],
    )


def _knn_vote(draw: Draw) -> Coded:
    def right(distances: list[float], labels: list[str], k: int) -> Any:
        return majority([labels[i] for i in nearest_first(distances)[:k]])

    def case(k: int) -> tuple[list[float], list[str], int]:
        return [n / 10 for n in draw.sample(range(1, 30), 7)], draw.shuffled([*"MMMFFFF"]), k

    return Coded(
        right=right,
        cases=[case(k) for k in [1, 3, 3, 5, 1, 3, 3, 5, 1, 3, 3, 5]],
        edges={"there are three classes": ([0.1, 0.4, 0.2, 0.9], ["T", "NK", "NK", "B"], 3)},
        mistakes=[
            WrongCode(
                "K ignored",
                "You use only the nearest sample.",
                lambda distances, labels, k: right(distances, labels, 1),
            ),
            WrongCode(
                "the farthest for the nearest",
                "You take the largest distances.",
                lambda distances, labels, k: right([-d for d in distances], labels, k),
            ),
            WrongCode(
                "the samples not sorted",
                "You take the first k labels of the list. Sort them by distance first.",
                lambda distances, labels, k: majority(labels[:k]),
            ),
        ],
    )


def _pooled_folds(draw: Draw) -> Coded:
    def right(correct: list[int], sizes: list[int]) -> Any:
        return ratio(sum(correct), sum(sizes))

    def case(folds: int) -> tuple[list[int], list[int]]:
        sizes = draw.sample(range(3, 20), folds)
        return [draw.integer(1, size) for size in sizes], sizes

    return Coded(
        right=right,
        cases=[case(folds) for folds in [2, 3, 4, 5]],
        edges={"a whole fold is wrong": ([3, 0], [3, 2])},
        mistakes=[
            WrongCode(
                "the mean of folds for pooled",
                "Add up the counts first, and divide once.",
                lambda correct, sizes: mean(map(ratio, correct, sizes)),
            ),
        ],
    )


def _rand_index(draw: Draw) -> Coded:
    def right(actual: list[Any], predicted: list[Any]) -> Any:
        return pair_counts(actual, predicted).accuracy

    def with_self_pairs(actual: list[Any], predicted: list[Any], times: int) -> Any:
        c = Counts(*(times * count for count in pair_counts(actual, predicted)))
        return c._replace(tp=c.tp + len(actual)).accuracy

    return Coded(
        right=right,
        cases=[(draw.choices([0, 1], n), draw.choices([0, 1, 2], n)) for n in [4, 5, 6, 9]],
        edges={"the clusters are right, under other names": (["T", "T", "B"], [7, 7, 3])},
        mistakes=[
            WrongCode(
                "cluster names compared with group names",
                "Compare two samples with each other, within each list.",
                lambda actual, predicted: mean(
                    a == p for a, p in zip(actual, predicted, strict=True)
                ),
            ),
            WrongCode(
                NO_TN,
                "A pair that is apart in both lists is right too.",
                lambda *case: ratio(pair_counts(*case).tp, sum(pair_counts(*case))),
            ),
            WrongCode(
                SELF_PAIRS,
                "A pair is two different samples.",
                lambda actual, predicted: with_self_pairs(actual, predicted, 1),
            ),
            WrongCode(
                ORDERED,
                "You count each pair twice, and each sample with itself.",
                lambda actual, predicted: with_self_pairs(actual, predicted, 2),
            ),
        ],
    )


_FUNCTIONS = [
    FunctionToWrite(
        "recall_of",
        "actual, predicted, positive",
        sections.SCORES,
        "Return the recall. `actual` and `predicted` are lists of labels, and `positive` is the "
        "label of the positive class. At least one sample is positive. For example, "
        '`recall_of(["Yes", "Yes", "No"], ["Yes", "No", "No"], "Yes")` is 0.5.',
        [
            "`for truth, guess in zip(actual, predicted):` gives each sample's two labels.",
            "Count TP and FN among the samples whose `truth == positive`. Return TP / (TP + FN).",
        ],
        [
            "tp = fn = 0",
            "for truth, guess in zip(actual, predicted):",
            "    if truth == positive and guess == positive:",
            "        tp += 1",
            "    elif truth == positive:",
            "        fn += 1",
            "return tp / (tp + fn)",
        ],
        _recall,
    ),
    FunctionToWrite(
        "expected_false_alarms",
        "people, prevalence, specificity",
        sections.FALSE_ALARMS,
        "Return the number of false positives to expect, without rounding it. The prevalence and "
        "the specificity are from 0 to 1. For example, `expected_false_alarms(10000, 0.01, 0.95)` "
        "is 495.",
        [
            "First work out how many of the people are healthy.",
            "The test flags the proportion 1 − specificity of them.",
        ],
        ["healthy = people * (1 - prevalence)", "return healthy * (1 - specificity)"],
        _false_alarms,
    ),
    FunctionToWrite(
        "macro_recall_of",
        "table",
        sections.AVERAGES,
        "Return the macro-average of the recalls. `table` is a confusion matrix of any size, as a "
        "list of rows. The rows are the actual classes, and none is empty. For example, "
        "`macro_recall_of([[9, 1], [1, 1]])` is 0.7.",
        [
            "The recall of class `i` is `table[i][i]`, divided by the total of its row.",
            "Collect the recalls in a list. Return their sum, divided by their number.",
        ],
        [
            "recalls = []",
            "for i, row in enumerate(table):",
            "    recalls.append(row[i] / sum(row))",
            "return sum(recalls) / len(recalls)",
        ],
        _macro_recall,
    ),
    FunctionToWrite(
        "knn_vote",
        "distances, labels, k",
        sections.KNN,
        "Return the label that KNN predicts for a new sample. `distances[i]` is its distance to "
        "training sample `i`, whose label is `labels[i]`. There will be no ties. For example, "
        '`knn_vote([0.9, 0.2, 0.5], ["M", "F", "M"], 1)` is `"F"`.',
        [
            "`sorted(zip(distances, labels))` gives (distance, label) pairs, the nearest first.",
            "Put the first `k` labels in a list. `max(votes, key=votes.count)` is the most common "
            "item of the list `votes`.",
        ],
        [
            "nearest = sorted(zip(distances, labels))[:k]",
            "votes = [label for distance, label in nearest]",
            "return max(votes, key=votes.count)",
        ],
        _knn_vote,
    ),
    FunctionToWrite(
        "pooled_folds",
        "correct, sizes",
        sections.FOLDS,
        "Return the pooled accuracy of a cross-validation. Fold `i` holds `sizes[i]` samples, of "
        "which `correct[i]` are predicted correctly. For example, `pooled_folds([3, 1], [3, 2])` "
        "is 0.8.",
        [
            "In the pooled accuracy, every sample counts equally.",
            "Divide all the correct predictions by all the samples. `sum` adds up a list.",
        ],
        ["return sum(correct) / sum(sizes)"],
        _pooled_folds,
    ),
    FunctionToWrite(
        "rand_index_of",
        "actual, predicted",
        sections.PAIRS,
        "Return the Rand index. `actual` lists each sample's real group, and `predicted` lists "
        "its cluster. There are at least two samples. For example, "
        "`rand_index_of([0, 0, 0, 1, 1], [2, 2, 3, 3, 3])` is 0.6.",
        [
            "`for i in range(len(actual)):`, with `for j in range(i):` inside it, visits each "
            "pair once.",
            "A pair is right if `actual[i] == actual[j]` and `predicted[i] == predicted[j]` are "
            "both true, or both false.",
        ],
        [
            "right = pairs = 0",
            "for i in range(len(actual)):",
            "    for j in range(i):",
            "        same_group = actual[i] == actual[j]",
            "        same_cluster = predicted[i] == predicted[j]",
            "        right += same_group == same_cluster",
            "        pairs += 1",
            "return right / pairs",
        ],
        _rand_index,
    ),
]
FUNCTIONS = {function.name: function for function in _FUNCTIONS}
