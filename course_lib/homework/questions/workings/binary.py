"""Workings for the 2×2 table, its scores, thresholds and screening."""

import math
from collections.abc import Sequence
from typing import Any

from course_lib.homework.kinds import Table
from course_lib.homework.kinds.equation import Equation, figure, filled
from course_lib.homework.questions.workings.steps import (
    Steps,
    four_counts,
    listed,
    score,
    share,
    total_of,
)
from course_lib.homework.toolkit import Counts, counts_of, ratio

_MEANINGS = {
    "accuracy": "Accuracy is the proportion of all the predictions that are correct.",
    "precision": "Precision divides TP by everyone who was predicted positive.",
    "recall": "Recall divides TP by everyone who really is positive.",
    "specificity": "Specificity divides TN by everyone who really is negative.",
    "f1": "F1 is the harmonic mean of precision and recall. You can find it from the counts.",
    "npv": "The negative predictive value divides TN by everyone who was predicted negative.",
}


def sort_samples(
    names: Sequence[Any], actual: Sequence[str], predicted: Sequence[str], yes: str, no: str
) -> Steps:
    def entry(count: str, truth: str, answer: str) -> str:
        samples = zip(names, actual, predicted, strict=True)
        return f"{count}: {listed(name for name, *pair in samples if pair == [truth, answer])}"

    yield (
        f"The positive class is {yes}. Put each sample in the row of its actual label, and in "
        "the column of its predicted label."
    )
    yield Table(
        "",
        [f"Predicted {yes}", f"Predicted {no}"],
        {
            f"Actual {yes}": [entry("TP", yes, yes), entry("FN", yes, no)],
            f"Actual {no}": [entry("FP", no, yes), entry("TN", no, no)],
        },
    )
    yield f"Count the samples in each entry. The four counts must add up to {len(names)}."
    yield from four_counts(counts_of(actual, predicted, yes))


def read_counts(c: Counts, positive: str) -> Steps:
    yield (
        f'The positive class is "{positive}". Its row holds TP = {c.tp:,} and FN = {c.fn:,}. The '
        f"other row holds FP = {c.fp:,} and TN = {c.tn:,}."
    )


def scores(c: Counts, positive: str, metrics: Sequence[str]) -> Steps:
    yield from read_counts(c, positive)
    for metric in metrics:
        if metric == "balanced":
            yield from _balanced(c)
        else:
            yield _MEANINGS[metric]
            yield score(metric, c)


def _balanced(c: Counts) -> Steps:
    yield "Balanced accuracy is the mean of recall and specificity. Each comes from one row."
    yield Equation(
        "balanced accuracy",
        "(recall + specificity) / 2",
        filled("({} / {} + {} / {}) / 2", c.tp, c.tp + c.fn, c.tn, c.tn + c.fp),
        (c.recall + c.specificity) / 2,
    )


def mcc(c: Counts, positive: str) -> Steps:
    top, totals = c.tp * c.tn - c.fp * c.fn, [c.tp + c.fn, c.fp + c.tn, c.tp + c.fp, c.fn + c.tn]
    yield from read_counts(c, positive)
    products = filled("{} × {} − {} × {}", c.tp, c.tn, c.fp, c.fn)
    yield Equation("numerator", "TP × TN − FP × FN", products, top)
    yield "For the denominator, multiply the totals of the two rows and of the two columns."
    yield Equation("product", filled("{} × {} × {} × {}", *totals), math.prod(totals))
    written = filled("{} / √({})", top, math.prod(totals))
    yield Equation("MCC", "numerator / √(product)", written, top / math.sqrt(math.prod(totals)))


def harmonic_mean(precision: Any, recall: Any) -> Steps:
    yield "F1 is the harmonic mean of the two scores, so it is nearer to the lower one."
    yield Equation(
        "F1",
        "(2 × precision × recall) / (precision + recall)",
        filled("(2 × {0} × {1}) / ({0} + {1})", precision, recall),
        filled("{} / {}", 2 * precision * recall, precision + recall),
        2 * precision * recall / (precision + recall),
    )


def missing_recall(precision: Any, f1: Any) -> Steps:
    yield "F1 is the harmonic mean of precision and recall. Write it with reciprocals."
    yield Equation("2 / F1", "1 / precision + 1 / recall")
    yield "Subtract 1 / precision from both sides, and put in the two scores that you know."
    inverse = 2 / f1 - 1 / precision
    yield Equation("1 / recall", filled("2 / {} − 1 / {}", f1, precision), filled("{}", inverse))
    yield share("recall", 1, inverse)


def a_test_for_each_job(tests: dict[str, Counts]) -> Steps:
    yield "A miss is what harms the blood bank, so it needs the highest recall, TP / (TP + FN)."
    for name, c in tests.items():
        yield Equation(f"recall of {name}", filled("{0} / ({0} + {1})", c.tp, c.fn), c.recall)
    yield f"The blood bank should choose test {max(tests, key=lambda name: tests[name].recall)}."
    yield "A false alarm is what harms the clinic, so it needs the highest precision."
    for name, c in tests.items():
        yield Equation(f"precision of {name}", filled("{0} / ({0} + {1})", c.tp, c.fp), c.precision)
    yield f"The clinic should choose test {max(tests, key=lambda name: tests[name].precision)}."


def against_the_baseline(c: Counts) -> Steps:
    yield from scores(c, "disease", ["accuracy"])
    yield "The baseline always predicts the larger class, healthy. That whole row is then correct."
    yield Equation(
        "baseline", filled("({} + {}) / {}", c.fp, c.tn, sum(c)), ratio(c.fp + c.tn, sum(c))
    )
    yield from _balanced(c)


def do_nothing(ill: int, healthy: int) -> Steps:
    c = Counts(0, ill, 0, healthy)
    yield (
        f"Nobody is predicted positive, so TP = 0 and FP = 0. Everyone who is ill is missed, so "
        f"FN = {ill:,}. The others are all true negatives, so TN = {healthy:,}."
    )
    yield score("accuracy", c)
    yield score("recall", c)
    yield from _balanced(c)


def screening(people: int, ill: int, sensitivity: Any, specificity: Any) -> Steps:
    healthy = people - ill
    tp, fp = ill * sensitivity, healthy * (1 - specificity)
    yield "First divide the people into the ill and the healthy."
    yield Equation("ill", "people × prevalence", filled("{} × {}", people, ill / people), ill)
    yield Equation("healthy", filled("{} − {}", people, ill), healthy)
    yield "Sensitivity applies only to the ill. It is the proportion of them who test positive."
    yield Equation("TP", "ill × sensitivity", filled("{} × {}", ill, sensitivity), tp)
    yield "Specificity is the proportion of the healthy who test negative. The rest test positive."
    yield Equation(
        "FP", "healthy × (1 − specificity)", filled("{} × {}", healthy, 1 - specificity), fp
    )
    yield "Precision is the proportion of all the positive results that are true."
    yield score("precision", Counts(tp, ill - tp, fp, healthy - fp))


def costs(tests: dict[str, Counts], miss: int, alarm: int) -> Steps:
    yield "A miss is a false negative, and a false alarm is a false positive."
    yield Equation("cost", "FN × cost of a miss + FP × cost of a false alarm")
    totals = {name: c.fn * miss + c.fp * alarm for name, c in tests.items()}
    for name, c in tests.items():
        products = filled("{} × {} + {} × {}", c.fn, miss, c.fp, alarm)
        yield Equation(f"cost of {name}", products, totals[name])
    yield f"Test {min(totals, key=totals.__getitem__)} has the lower cost."


def set_the_threshold(actual: Sequence[int], risks: Sequence[int]) -> Steps:
    ranked = sorted(zip(risks, actual, strict=True), reverse=True)
    threshold = [risk for risk, is_ill in ranked if is_ill][3]
    yield "Five patients are ill, so a recall of 0.8 needs four of them. Sort the scores."
    yield Table(
        "Score",
        [risk for risk, _ in ranked],
        {"Ill?": ["Yes" if is_ill else "No" for _, is_ill in ranked]},
    )
    yield "Start at the highest score, and stop at the fourth patient who is ill."
    yield Equation("threshold", threshold)
    yield from flag_patients(actual, risks, threshold, ["precision"])


def flag_patients(
    actual: Sequence[int], risks: Sequence[Any], threshold: Any, metrics: Sequence[str]
) -> Steps:
    c = counts_of(actual, [int(risk >= threshold) for risk in risks], 1)
    flagged = sorted((risk for risk in risks if risk >= threshold), reverse=True)
    yield (
        f"The scores at or above {figure(threshold)} are {listed(flagged)}. The ill among these "
        f"patients give TP = {c.tp}, and the healthy give FP = {c.fp}. The ill who have a lower "
        f"score give FN = {c.fn}."
    )
    for metric in metrics:
        yield score(metric, c)


def auc(ill: Sequence[Any], healthy: Sequence[Any]) -> Steps:
    yield "Pair each ill patient with each healthy one. Is the ill patient's score the higher?"
    yield Table(
        "",
        [f"Healthy, {figure(other)}" for other in healthy],
        {
            f"Ill, {figure(own)}": ["yes" if own > other else "no" for other in healthy]
            for own in ill
        },
    )
    wins = [sum(own > other for other in healthy) for own in ill]
    yield Equation("pairs", filled("{} × {}", len(ill), len(healthy)), len(ill) * len(healthy))
    yield total_of("pairs with yes", wins)
    yield share("AUC", sum(wins), len(ill) * len(healthy))
