"""Homework 1: binary metrics."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from course_lib.homework import (
    Assignment,
    Built,
    Choice,
    Coded,
    Draw,
    Faults,
    Mistake,
    Score,
    Table,
    Worked,
    WrongCode,
    read_counts,
)
from course_lib.homework.questions.workings import binary
from course_lib.homework.toolkit import (
    BY_ACCURACY,
    SWAPPED,
    WRONG_POSITIVE,
    WRONG_TOTAL,
    Counts,
    counts_of,
    counts_table,
    labels_with,
    matrix_table,
    ratio,
    sole_best,
)
from course_lib.metrics.rounding import decimals

homework = Assignment("hw1", "Homework 1: binary metrics")
FIXED_LABEL = "the positive label written into the code"
ARITHMETIC_F1 = "F1 as an arithmetic mean"


def _label_cases(draw: Draw) -> list[tuple[Any, ...]]:
    classes = [("Yes", "No"), ("sick", "well"), ("B", "T")] * 2
    return [(*labels_with(draw, Counts(*draw.integers(1, 4, 4)), *c), c[0]) for c in classes]


@homework.question(
    "q1",
    "Fill in the table",
    hints=[
        "The second word, positive or negative, is what the model said. The first says whether "
        "it was right.",
        "Take the biopsies that are really M. Those called M are TP, and those called B are FN. "
        "Then do the same for the B biopsies. The four counts must add up to all of them.",
    ],
)
def fill_in_the_table(draw: Draw) -> Worked:
    tp, fn, fp, tn = counts = Counts(*draw.sample(range(1, 7), 4))
    actual, predicted = labels_with(draw, counts, "M", "B")
    missed = list(zip(actual, predicted, strict=True)).index(("M", "B")) + 1
    rows = {"Pathologist": actual, "Model": predicted}
    return Worked(
        task="A model labels breast biopsies as malignant (M) or benign (B). The pathologist's "
        "label is the truth, and M is the positive class. Count the four kinds of result.",
        shown=[Table("Biopsy", range(1, len(actual) + 1), dict(rows))],
        data={"actual": actual, "predicted": predicted},
        parts=counts.as_parts(),
        working=lambda: binary.sort_samples(range(1, len(actual) + 1), actual, predicted, "M", "B"),
        mistakes=[
            Mistake(
                SWAPPED,
                f"Biopsy {missed} is malignant and the model called it benign. Is that a "
                "false alarm or a miss?",
                fn=fp,
                fp=fn,
            ),
            Mistake(
                WRONG_POSITIVE,
                f"Your {tn} true positives are all benign. The class that we look for is M.",
                **counts.other_class._asdict(),
            ),
        ],
    )


@homework.question(
    "q2",
    "Precision, recall and F1",
    hints=[
        "Read the headings before you pick out TP: this table puts the negative class first.",
        "Precision divides TP by everyone predicted to have sepsis (a column). Recall divides "
        "it by everyone who has sepsis (a row). F1 is their harmonic mean.",
    ],
)
def three_scores(draw: Draw) -> Worked:
    c = Counts(*(draw.integer(*span) for span in [(20, 70), (5, 45), (5, 45), (150, 400)]))
    table = [[c.tn, c.fp], [c.fn, c.tp]]
    return Worked(
        task="A ward monitor raises an alarm when it predicts sepsis, which is the positive "
        "class. Work out its precision, recall and F1. Read the table's headings with care.",
        shown=[matrix_table(["no sepsis", "sepsis"], table)],
        data={"table": table},
        parts=[
            Score("precision", c.precision),
            Score("recall", c.recall),
            Score(
                "f1",
                c.f1,
                follows=lambda precision, recall: 2 * precision * recall / (precision + recall),
            ),
        ],
        working=lambda: binary.scores(c, "sepsis", ["precision", "recall", "f1"]),
        mistakes=[
            Mistake(
                SWAPPED,
                f"The {c.fn} patients whose sepsis was missed raised no alarm. Which of the two "
                "scores asks about alarms?",
                precision=c.recall,
                recall=c.precision,
            ),
            Mistake(
                WRONG_POSITIVE,
                f"You took the {c.tn} in the top left as TP. Those patients have no sepsis.",
                precision=c.other_class.precision,
                recall=c.other_class.recall,
            ),
            Mistake(
                ARITHMETIC_F1,
                "This is halfway between precision and recall. F1 is their harmonic mean, which "
                "lies nearer the lower one.",
                f1=(c.precision + c.recall) / 2,
            ),
            Mistake(
                "F1 without its factor of 2",
                "F1 always lies between precision and recall, and yours is below both.",
                f1=c.f1 / 2,
            ),
        ],
        later_mistakes=[
            Mistake(
                "specificity for recall",
                "This is the proportion of the patients without sepsis who raise no alarm.",
                recall=c.specificity,
            ),
            Mistake(
                "accuracy for precision",
                "This is the proportion of all the predictions that are right.",
                precision=c.accuracy,
            ),
        ],
    )


@homework.question(
    "q3",
    "The score that the paper left out",
    hints=[
        "Write the formula for F1, put in the two numbers that you know, and solve for recall.",
        "The harmonic mean can be written as 2 / F1 = 1 / precision + 1 / recall.",
    ],
)
def missing_recall(draw: Draw) -> Worked:
    precision, f1 = Fraction(draw.integer(85, 98), 100), Fraction(draw.integer(55, 76), 100)
    return Worked(
        task="A paper on detecting skin cancer reports its precision and its F1, but not its "
        "recall. Work out the recall.",
        shown=[f"The paper reports precision {float(precision)} and F1 {float(f1)}."],
        data={"precision": float(precision), "f1": float(f1)},
        parts=[Score("recall", 1 / (2 / f1 - 1 / precision))],
        working=lambda: binary.missing_recall(precision, f1),
        mistakes=[
            Mistake(
                ARITHMETIC_F1,
                f"{float(f1)} is halfway between your answer and {float(precision)}. F1 is the "
                "harmonic mean of the two scores, not the ordinary one.",
                recall=2 * f1 - precision,
            ),
            Mistake(
                "F1 as a product",
                f"Your answer times {float(precision)} is {float(f1)}, but F1 is not the product.",
                recall=f1 / precision,
            ),
        ],
    )


@homework.question(
    "q4",
    "Can a negative result be trusted?",
    function="negative_predictive_value",
    hints=[
        "Only the samples that were predicted negative matter. `zip(actual, predicted)` gives "
        "each sample's two labels together.",
        "Count TN and FN, comparing each label with `positive`. If both counts are zero, return "
        '`float("nan")`; if not, TN / (TN + FN).',
    ],
)
def negative_predictive_value(draw: Draw) -> Coded:
    def right(actual: list[Any], predicted: list[Any], positive: Any) -> Any:
        return counts_of(actual, predicted, positive).other_class.precision

    def with_positive(label: str) -> Callable[..., Any]:
        return lambda actual, predicted, positive: right(actual, predicted, label)

    def with_negative(label: str) -> Callable[..., Any]:
        return lambda actual, predicted, positive: counts_of(actual, predicted, label).precision

    fixed_label_text = "The labels change from case to case: compare with the `positive` argument."
    return Coded(
        right=right,
        cases=_label_cases(draw),
        edges={
            "nothing is predicted negative": (["Yes", "No", "No"], ["Yes"] * 3, "Yes"),
            "every negative result is wrong": (["Yes", "Yes", "No"], ["No", "No", "Yes"], "Yes"),
            "the positive label is 0": (*labels_with(draw, Counts(3, 1, 2, 4), 0, 1), 0),
        },
        mistakes=[
            WrongCode(
                SWAPPED,
                "You divide by those who are really negative, which gives specificity.",
                lambda *case: counts_of(*case).specificity,
            ),
            WrongCode(
                WRONG_POSITIVE,
                "You look at the positive results, which gives precision.",
                lambda *case: counts_of(*case).precision,
            ),
            WrongCode(
                FIXED_LABEL,
                'The positive label is not always "Yes": use the `positive` argument.',
                with_positive("Yes"),
            ),
        ],
        later_mistakes=[
            WrongCode(
                "the share that is wrong",
                "You return the share of the negative results that are wrong, not right.",
                lambda *case: 1 - right(*case),
            ),
            WrongCode(
                "divided by all the samples",
                "You divide TN by all the samples. Only the negative results matter.",
                lambda *case: ratio(counts_of(*case).tn, len(case[0])),
            ),
            *(WrongCode(FIXED_LABEL, fixed_label_text, with_positive(x)) for x in "MB"),
            *(WrongCode(FIXED_LABEL, fixed_label_text, with_negative(x)) for x in ["B", "No"]),
        ],
    )


@homework.question(
    "q5",
    "Find the bug in F1",
    function="f1_from_labels",
    hints=[
        "There are four kinds of sample. Follow one of each kind through the `if`.",
        "F1 does not use the true negatives. Where does a true negative end up here?",
    ],
)
def mend_f1(draw: Draw) -> Coded:
    def right(actual: list[Any], predicted: list[Any], positive: Any) -> Any:
        return counts_of(actual, predicted, positive).f1

    def handed_out(*case: Any) -> Any:
        c = counts_of(*case)
        return c._replace(fn=c.fn + c.tn).f1

    return Coded(
        right=right,
        handed_out=handed_out,
        cases=_label_cases(draw),
        edges={
            "nothing is predicted positive": (["Yes", "No"], ["No", "No"], "Yes"),
            "there are only true negatives": (["No", "No"], ["No", "No"], "Yes"),
        },
        mistakes=[
            WrongCode(
                ARITHMETIC_F1,
                "You now return the ordinary mean of precision and recall.",
                lambda *case: (counts_of(*case).precision + counts_of(*case).recall) / 2,
            ),
            WrongCode(
                "false negatives left out",
                "A missed positive no longer lowers the score.",
                lambda *case: counts_of(*case)._replace(fn=0).f1,
            ),
        ],
    )


@homework.question(
    "q6",
    "Equal accuracy, opposite worth",
    hints=[
        "The accuracy fixes how many errors each model makes. It does not say of which kind.",
        "Choose TP first. Then FN is the rest of the ill, FP is the rest of the errors, and TN "
        "is the rest of the healthy.",
    ],
)
def equal_accuracy(draw: Draw) -> Built:
    ill = draw.integer(20, 45)
    errors = ill + draw.integer(3, 15)
    healthy = 500 - ill
    accuracy = 1 - Fraction(errors, 500)

    def faults(useful: Any, useless: Any) -> Faults:
        good, bad = Counts(*read_counts(useful, 4)), Counts(*read_counts(useless, 4))
        for name, c in [("useful", good), ("useless", bad)]:
            if (c.tp + c.fn, c.fp + c.tn) != (ill, healthy):
                yield (
                    SWAPPED if (c.tp + c.fp, c.fn + c.tn) == (ill, healthy) else WRONG_TOTAL,
                    f"In `{name}`, TP + FN makes {c.tp + c.fn} ill and FP + TN makes "
                    f"{c.fp + c.tn} healthy. You need {ill} and {healthy}.",
                )
            if c.accuracy != accuracy:
                yield "accuracy off target", f"`{name}` has accuracy {decimals(c.accuracy)}."
        if good.recall < Fraction(9, 10):
            yield "recall off target", f"`useful` has recall {decimals(good.recall)}: too low."
        if bad.recall > Fraction(1, 10):
            yield "recall off target", f"`useless` has recall {decimals(bad.recall)}: too high."

    return Built(
        shown=[
            f"Of 500 people, {ill} are ill and {healthy} are healthy. Both models must have an "
            f"accuracy of exactly {decimals(float(accuracy))}."
        ],
        data={"ill": ill, "healthy": healthy, "accuracy": float(accuracy)},
        forms=dict.fromkeys(["useful", "useless"], "four whole numbers, [TP, FN, FP, TN]"),
        faults=faults,
    )


@homework.question(
    "q7",
    "A test for each job",
    hints=[
        "For each use, ask which error does the harm: a miss, or a false alarm.",
        "The blood bank needs to find as many of the infected as it can. The clinic needs as "
        "many of its positive results as possible to be true. Each need is one of your scores.",
    ],
)
def a_test_for_each_job(draw: Draw) -> Worked:
    ranges = [(95, 99, 70, 140), (45, 65, 1, 3), (80, 90, 8, 18)]
    drawn = [(draw.integer(a, b), draw.integer(c, d)) for a, b, c, d in draw.shuffled(ranges)]
    tests = {
        n: Counts(tp, 100 - tp, fp, 900 - fp) for n, (tp, fp) in zip("ABC", drawn, strict=True)
    }
    sensitive, precise, accurate = (
        sole_best({name: getattr(c, score) for name, c in tests.items()}) or ""
        for score in ["recall", "precision", "accuracy"]
    )
    draw.require({sensitive, precise, accurate} == set(tests))
    miss = "Test {0} lets {1.fn} infected donations in 100 through, and another does better."
    alarm = "Test {0} would have {1.fp} healthy people treated, and another does better."
    return Worked(
        task="Three tests for one infection were tried on the same 1,000 people. A blood bank "
        "must miss as few infected donations as it can. A clinic gives a harsh treatment "
        "after every positive result, so its positive results must be as reliable as "
        "possible. Choose a test for each.",
        shown=[counts_table("Test", tests)],
        data={"tests": {name: list(c) for name, c in tests.items()}},
        parts=[Choice("blood_bank", sensitive, "ABC"), Choice("clinic", precise, "ABC")],
        labels={"blood_bank": "Test for the blood bank", "clinic": "Test for the clinic"},
        working=lambda: binary.a_test_for_each_job(tests),
        mistakes=[
            Mistake(BY_ACCURACY, miss.format(accurate, tests[accurate]), blood_bank=accurate),
            Mistake(BY_ACCURACY, alarm.format(accurate, tests[accurate]), clinic=accurate),
            Mistake(
                "precision where recall matters",
                miss.format(precise, tests[precise]),
                blood_bank=precise,
            ),
            Mistake(
                "recall where precision matters",
                alarm.format(sensitive, tests[sensitive]),
                clinic=sensitive,
            ),
        ],
    )
