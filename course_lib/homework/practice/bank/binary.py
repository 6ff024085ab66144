"""Short questions for lessons 1 and 2."""

from typing import Any

from course_lib.homework import Choice, Count, Draw, Mistake, Score, Table, Worked
from course_lib.homework.practice import sections
from course_lib.homework.practice.exercise import exercise
from course_lib.homework.questions.hw2 import ALARMS_FROM_ALL, SPECIFICITY_AS_ALARMS
from course_lib.homework.questions.workings import binary
from course_lib.homework.toolkit import (
    SWAPPED,
    WRONG_POSITIVE,
    Counts,
    counts_of,
    labels_with,
    matrix_table,
    numbered,
    ratio,
)

_A_TEST = 'A test looks for a disease, so the positive class is "ill".'


def _small_counts(draw: Draw) -> Counts:
    return Counts(*(draw.integer(*span) for span in [(5, 14), (1, 6), (1, 6), (6, 20)]))


def _table(c: Counts) -> Table:
    return matrix_table(["ill", "healthy"], [[c.tp, c.fn], [c.fp, c.tn]])


@exercise(
    "Count the four kinds of result",
    sections.COUNTS,
    "The second word, positive or negative, is what the model said. The first word says whether "
    "the model was correct.",
    "Among the actual Yes, those predicted Yes are TP, and the others are FN. Among the actual "
    "No, those predicted Yes are FP, and the others are TN.",
)
def counts(draw: Draw) -> Worked:
    c = Counts(*draw.integers(1, 3, 4))
    draw.require(sum(c) in (7, 8) and c.accuracy > 0.5)
    actual, predicted = labels_with(draw, c, "Yes", "No")
    names = numbered("P", sum(c))
    return Worked(
        task="A model predicts whether a person is ill. Yes is the positive class.",
        shown=[Table("", names, {"Actual": actual, "Predicted": predicted})],
        data={"actual": actual, "predicted": predicted},
        parts=c.as_parts(),
        working=lambda: binary.sort_samples(names, actual, predicted, "Yes", "No"),
        mistakes=[
            Mistake(SWAPPED, "An ill person who is predicted No is a miss: FN.", fn=c.fp, fp=c.fn),
        ],
        later_mistakes=[
            Mistake(WRONG_POSITIVE, "You took No as positive.", **c.other_class._asdict()),
        ],
    )


@exercise(
    "Accuracy, precision and recall",
    sections.SCORES,
    "Precision looks at the column of those predicted ill. Recall looks at the row of those who "
    "are ill.",
    "Accuracy = (TP + TN) / all. Precision = TP / (TP + FP). Recall = TP / (TP + FN).",
)
def scores(draw: Draw) -> Worked:
    c = _small_counts(draw)
    return Worked(
        task=f"{_A_TEST} Work out its accuracy, precision and recall.",
        shown=[_table(c)],
        data=c._asdict(),
        parts=[Score(name, c.score(name)) for name in ["accuracy", "precision", "recall"]],
        working=lambda: binary.scores(c, "ill", ["accuracy", "precision", "recall"]),
        mistakes=[
            Mistake("TN left out", "A TN is right too.", accuracy=ratio(c.tp, sum(c))),
            Mistake("error rate for accuracy", "You counted the errors.", accuracy=1 - c.accuracy),
            Mistake("recall for precision", "Divide by those predicted ill.", precision=c.recall),
            Mistake("precision for recall", "Divide by those who are ill.", recall=c.precision),
            Mistake("specificity for recall", "Use the row of the ill.", recall=c.specificity),
        ],
    )


@exercise(
    "Specificity, F1 and balanced accuracy",
    sections.SCORES,
    "Specificity is the recall of the healthy, so it uses only their row.",
    "F1 = 2 TP / (2 TP + FP + FN). Balanced accuracy = (recall + specificity) / 2.",
)
def more_scores(draw: Draw) -> Worked:
    c = _small_counts(draw)
    balanced = c.score("balanced_accuracy")
    return Worked(
        task=f"{_A_TEST} Work out its specificity, F1 and balanced accuracy.",
        shown=[_table(c)],
        data=c._asdict(),
        parts=[Score("specificity", c.specificity), Score("f1", c.f1), Score("balanced", balanced)],
        labels={"balanced": "Balanced accuracy"},
        working=lambda: binary.scores(c, "ill", ["specificity", "f1", "balanced"]),
        mistakes=[
            Mistake(SWAPPED, "Divide TN by those who are healthy.", specificity=c.score("npv")),
            Mistake(WRONG_POSITIVE, "This is the recall of the ill.", specificity=c.recall),
            Mistake(
                "F1 as an arithmetic mean",
                "This is halfway between precision and recall. F1 is their harmonic mean.",
                f1=(c.precision + c.recall) / 2,
            ),
            Mistake("F1 without its factor of 2", "Your result is half of F1.", f1=c.f1 / 2),
            Mistake(
                "plain accuracy for balanced accuracy",
                "Score each row by itself, and then take the mean of the two.",
                balanced=c.accuracy,
            ),
            Mistake(
                "precision for specificity",
                "This is the mean of recall and precision.",
                balanced=(c.recall + c.precision) / 2,
            ),
        ],
    )


@exercise(
    "F1 from precision and recall",
    sections.F1,
    "F1 lies between the two scores, and nearer to the lower one.",
    "F1 = 2 × precision × recall / (precision + recall).",
)
def f1(draw: Draw) -> Worked:
    precision, recall = (ratio(n, 20) for n in draw.sample(range(2, 20), 2))
    right = 2 * precision * recall / (precision + recall)
    return Worked(
        task=f"A model's precision is {float(precision)}, and its recall is {float(recall)}. Work "
        "out its F1.",
        data={"precision": float(precision), "recall": float(recall)},
        parts=[Score("f1", right)],
        working=lambda: binary.harmonic_mean(precision, recall),
        mistakes=[
            Mistake(
                "F1 as an arithmetic mean",
                "This is halfway between the two. F1 is their harmonic mean.",
                f1=(precision + recall) / 2,
            ),
            Mistake("F1 without its factor of 2", "Your result is half of F1.", f1=right / 2),
            Mistake("F1 as a product", "You only multiplied the two.", f1=precision * recall),
        ],
    )


@exercise(
    "Apply a threshold",
    sections.THRESHOLD,
    "First mark each patient whose score is at or above the threshold. They are predicted ill.",
    "Of the marked patients, the ill are TP and the healthy are FP. The other ill are FN.",
)
def threshold(draw: Draw) -> Worked:
    actual = draw.shuffled([1, 1, 1, 0, 0, 0, draw.integer(0, 1)])
    risks = [n / 10 for n in draw.sample(range(1, 10), 7)]
    limit = draw.integer(3, 7) / 10
    c = counts_of(actual, [int(risk >= limit) for risk in risks], 1)
    strict = counts_of(actual, [int(risk > limit) for risk in risks], 1)
    draw.require(c.tp > 1 and c.accuracy > 0.5)
    rows: dict[str, Any] = {"Ill?": ["Yes" if a else "No" for a in actual], "Score": risks}
    left_out = Mistake(
        "a score at the threshold not flagged",
        f"The patient whose score is exactly {limit} is predicted ill too.",
        precision=strict.precision,
        recall=strict.recall,
    )
    return Worked(
        task=f"A patient is predicted ill if their risk score is at or above {limit}. Work out "
        "the precision and the recall.",
        shown=[Table("", numbered("P", 7), rows)],
        data={"actual": actual, "risks": risks, "threshold": limit},
        parts=[Score("precision", c.precision), Score("recall", c.recall)],
        working=lambda: binary.flag_patients(actual, risks, limit, ["precision", "recall"]),
        mistakes=[
            Mistake(
                SWAPPED,
                "Precision divides by those predicted ill, and recall by those who are ill.",
                precision=c.recall,
                recall=c.precision,
            ),
        ],
        later_mistakes=[left_out] if strict != c else [],
    )


@exercise(
    "The Matthews correlation coefficient",
    sections.MCC,
    "The numerator is TP × TN − FP × FN.",
    "The denominator is the square root of the product of the row totals and the column totals.",
)
def mcc(draw: Draw) -> Worked:
    c = Counts(*(draw.integer(*span) for span in [(3, 8), (1, 3), (1, 3), (3, 8)]))
    top, right = c.tp * c.tn - c.fp * c.fn, c.score("mcc")
    draw.require(top > 0)
    return Worked(
        task=f"{_A_TEST} Work out its Matthews correlation coefficient.",
        shown=[_table(c)],
        data=c._asdict(),
        parts=[Score("mcc", right)],
        labels={"mcc": "MCC"},
        working=lambda: binary.mcc(c, "ill"),
        mistakes=[
            Mistake("the root left out", "Take the square root.", mcc=right**2 / top),
            Mistake(
                "the errors added",
                "Subtract FP × FN from TP × TN.",
                mcc=right * (c.tp * c.tn + c.fp * c.fn) / top,
            ),
        ],
    )


@exercise(
    "A model that does nothing",
    sections.BASELINE,
    "Write down the four counts first. Two of them are 0.",
    "Every healthy person is a TN, and every ill person is an FN.",
)
def baseline(draw: Draw) -> Worked:
    people = draw.choice([200, 400, 500, 1000, 2000])
    ill = draw.integer(people // 100, people // 8)
    accuracy = 1 - ratio(ill, people)
    return Worked(
        task=f"Of {people:,} people, {ill} are ill. A model says that everyone is healthy. Score "
        "the model, with the ill as the positive class.",
        data={"people": people, "ill": ill},
        parts=[Score("accuracy", accuracy), Score("recall", 0), Score("balanced", ratio(1, 2))],
        labels={"balanced": "Balanced accuracy"},
        working=lambda: binary.do_nothing(ill, people - ill),
        mistakes=[
            Mistake("error rate for accuracy", "You counted the errors.", accuracy=1 - accuracy),
            Mistake("specificity for recall", "How many of the ill does it find?", recall=1),
            Mistake(
                "plain accuracy for balanced accuracy",
                "Take the mean of recall and specificity.",
                balanced=accuracy,
            ),
        ],
    )


@exercise(
    "True alarms and false alarms",
    sections.FALSE_ALARMS,
    "Divide the people into the ill and the healthy first.",
    "TP = ill × sensitivity. FP = healthy × (1 − specificity). Precision = TP / (TP + FP).",
)
def screening(draw: Draw) -> Worked:
    people, ill = 10_000, 100 * draw.choice([1, 2, 4, 5, 10, 20])
    found, cleared = draw.choice([70, 80, 90, 95]), draw.choice([80, 90, 95, 98, 99])
    healthy = people - ill
    tp, fp = ill * found // 100, healthy * (100 - cleared) // 100
    return Worked(
        task=f"{people:,} people are tested, and {ill // 100}% of them are ill. The sensitivity "
        f"is {found}%, and the specificity is {cleared}%. How many true and false positives do "
        "you expect? What is the precision?",
        data={"ill": ill, "healthy": healthy, "sensitivity": found, "specificity": cleared},
        parts=[
            Count("tp", tp),
            Count("fp", fp),
            Score("precision", ratio(tp, tp + fp), follows=lambda tp, fp: tp / (tp + fp)),
        ],
        working=lambda: binary.screening(people, ill, ratio(found, 100), ratio(cleared, 100)),
        mistakes=[
            Mistake("every ill person counted as found", f"It finds only {found}%.", tp=ill),
            Mistake(SPECIFICITY_AS_ALARMS, "These are the true negatives.", fp=healthy - fp),
            Mistake(
                ALARMS_FROM_ALL,
                "Only a healthy person can be a false positive.",
                fp=100 * (100 - cleared),
            ),
            Mistake(
                "sensitivity for precision",
                "Precision divides TP by all the positive results.",
                precision=ratio(found, 100),
            ),
        ],
    )


@exercise(
    "Can a negative result be trusted?",
    sections.NPV,
    "Only the column of those predicted healthy matters.",
    "NPV = TN / (TN + FN).",
)
def npv(draw: Draw) -> Worked:
    c = Counts(*(draw.integer(*span) for span in [(10, 40), (2, 15), (5, 40), (50, 150)]))
    return Worked(
        task=f"{_A_TEST} Work out its negative predictive value.",
        shown=[_table(c)],
        data=c._asdict(),
        parts=[Score("npv", c.score("npv"))],
        labels={"npv": "NPV"},
        working=lambda: binary.scores(c, "ill", ["npv"]),
        mistakes=[
            Mistake("specificity for NPV", "Divide by those predicted healthy.", npv=c.specificity),
            Mistake(WRONG_POSITIVE, "This is about the positive results.", npv=c.precision),
        ],
    )


@exercise(
    "Choose a test by its cost",
    sections.COSTS,
    "A miss is a false negative, and a false alarm is a false positive.",
    "For each test, cost = FN × the cost of a miss + FP × the cost of a false alarm.",
)
def costs(draw: Draw) -> Worked:
    miss = draw.choice([3, 5, 10, 20, 50])
    errors = [(draw.integer(1, 5), 10 * draw.integer(10, 30)), (draw.integer(15, 30), 10)]
    a, b = (Counts(0, fn, fp, 0) for fn, fp in draw.shuffled(errors))
    cost_a, cost_b = (c.fn * miss + c.fp for c in (a, b))
    draw.require(cost_a != cost_b)

    def cheaper(cost_a: int, cost_b: int) -> str:
        return "A" if cost_a < cost_b else "B"

    return Worked(
        task=f"Two tests were tried on the same people. A miss costs {miss} units, and a false "
        "alarm costs 1. Which test is cheaper?",
        shown=[Table("Test", ["FN", "FP"], {"A": [a.fn, a.fp], "B": [b.fn, b.fp]})],
        data={"miss": miss, "errors": [[a.fn, a.fp], [b.fn, b.fp]]},
        parts=[
            Count("cost_a", cost_a),
            Count("cost_b", cost_b),
            Choice("choice", cheaper(cost_a, cost_b), "AB", follows=cheaper),
        ],
        labels={"cost_a": "Cost of test A", "cost_b": "Cost of test B", "choice": "Cheaper test"},
        working=lambda: binary.costs({"A": a, "B": b}, miss, 1),
        mistakes=[
            Mistake(
                SWAPPED,
                f"The cost of {miss} belongs to each FN.",
                cost_a=a.fp * miss + a.fn,
                cost_b=b.fp * miss + b.fn,
            ),
            Mistake(
                "errors counted, not priced",
                f"Multiply FN by {miss} first.",
                cost_a=a.fn + a.fp,
                cost_b=b.fn + b.fp,
            ),
        ],
    )


@exercise(
    "The AUC from pairs",
    sections.AUC,
    "Pair every ill patient with every healthy patient.",
    "The AUC is the proportion of those pairs in which the ill patient has the higher score.",
)
def auc(draw: Draw) -> Worked:
    risks = [n / 10 for n in draw.sample(range(1, 10), draw.integer(5, 7))]
    ill, healthy = sorted(risks[:3]), sorted(risks[3:])
    wins = sum(own > other for own in ill for other in healthy)
    right = ratio(wins, len(ill) * len(healthy))
    draw.require(0.5 < right < 1)
    return Worked(
        task="A model gives each patient a risk score. Work out its AUC on these patients.",
        shown=[
            f"The ill patients have the scores {', '.join(map(str, ill))}.",
            f"The healthy patients have the scores {', '.join(map(str, healthy))}.",
        ],
        data={"ill": ill, "healthy": healthy},
        parts=[Score("auc", right)],
        labels={"auc": "AUC"},
        working=lambda: binary.auc(ill, healthy),
        mistakes=[
            Mistake(WRONG_POSITIVE, "The ill patient must score higher.", auc=1 - right),
            Mistake("a count for a proportion", "Divide by the number of pairs.", auc=wins),
        ],
    )
