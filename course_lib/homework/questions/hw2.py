"""Homework 2: imbalance and screening."""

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
)
from course_lib.homework.questions.workings import binary
from course_lib.homework.toolkit import (
    BY_ACCURACY,
    SWAPPED,
    WRONG_POSITIVE,
    WRONG_TOTAL,
    Counts,
    counts_table,
    matrix_table,
    ratio,
    tally,
)
from course_lib.metrics.rounding import decimals

homework = Assignment("hw2", "Homework 2: imbalance and screening")
NO_PREVALENCE = "prevalence ignored"
SPECIFICITY_AS_ALARMS = "specificity as the false-alarm rate"
ALARMS_FROM_ALL = "false alarms taken from everyone"


def _flagged(actual: list[int], scores: list[Any], threshold: Any) -> Counts:
    return tally((a == 1, s >= threshold) for a, s in zip(actual, scores, strict=True))


@homework.question(
    "q1",
    "Better than doing nothing?",
    hints=[
        "The baseline predicts the larger class for everyone. For whom is it correct?",
        "Balanced accuracy is the mean of recall and specificity. Each of them comes from one "
        "row of the table.",
    ],
)
def against_the_baseline(draw: Draw) -> Worked:
    tp, fn, fp = draw.integer(12, 40), draw.integer(8, 30), draw.integer(35, 90)
    draw.require(fp > tp)  # so that doing nothing is the more accurate
    c = Counts(tp, fn, fp, 1000 - tp - fn - fp)
    table = [[c.tp, c.fn], [c.fp, c.tn]]
    return Worked(
        task="A model looks for a rare eye disease in 1,000 people. Work out its accuracy and its "
        "balanced accuracy. Also work out the baseline: the best accuracy that you can get "
        "by giving everyone the same answer.",
        shown=[matrix_table(["disease", "healthy"], table)],
        data={"table": table},
        parts=[
            Score("accuracy", c.accuracy),
            Score("baseline", ratio(c.fp + c.tn, 1000)),
            Score("balanced", (c.recall + c.specificity) / 2),
        ],
        labels={"baseline": "Baseline accuracy", "balanced": "Balanced accuracy"},
        working=lambda: binary.against_the_baseline(c),
        mistakes=[
            Mistake(
                "error rate for accuracy",
                f"The {fn + fp} people that you counted are those the model got wrong.",
                accuracy=1 - c.accuracy,
            ),
            Mistake(
                "a coin toss as the baseline",
                "With classes this unequal, one fixed answer does far better than a coin.",
                baseline=0.5,
            ),
            Mistake(
                "the rare class as the baseline",
                f"Always saying disease is right for only {tp + fn} people. Try the other answer.",
                baseline=ratio(tp + fn, 1000),
            ),
            Mistake(
                "predicted totals for actual totals",
                f"The model calls {fn + c.tn} people healthy. How many really are?",
                baseline=ratio(fn + c.tn, 1000),
            ),
            Mistake(
                "predicted totals for actual totals",
                f"You divided TP by the {tp + fp} who were flagged. Work along the rows.",
                balanced=(c.precision + c.other_class.precision) / 2,
            ),
            Mistake(
                "precision for specificity",
                "This is the mean of recall and precision. The second share is about the healthy.",
                balanced=(c.recall + c.precision) / 2,
            ),
        ],
    )


@homework.question(
    "q2",
    "Screen a city",
    hints=[
        "Split the city into the ill and the healthy first. Sensitivity applies only to the "
        "first group, and specificity only to the second.",
        "Specificity is the proportion of the healthy who test negative. The rest are FP.",
    ],
)
def screen_a_city(draw: Draw) -> Worked:
    ill = 100 * draw.integer(3, 19)
    sensitivity, specificity = draw.integer(80, 98), draw.integer(88, 98)
    healthy = 100_000 - ill
    tp, fp = ill * sensitivity // 100, healthy * (100 - specificity) // 100
    return Worked(
        task="A city screens its people for a cancer. How many true positives and how many false "
        "positives should it expect? What is the precision?",
        shown=[
            f"100,000 people are screened. The prevalence is {ill / 1000}%, the sensitivity "
            f"{sensitivity}% and the specificity {specificity}%."
        ],
        data={
            "people": 100_000,
            "prevalence": ill / 100_000,
            "sensitivity": sensitivity / 100,
            "specificity": specificity / 100,
        },
        parts=[
            Count("tp", tp),
            Count("fp", fp),
            Score("precision", ratio(tp, tp + fp), follows=lambda tp, fp: tp / (tp + fp)),
        ],
        working=lambda: binary.screening(
            100_000, ill, ratio(sensitivity, 100), ratio(specificity, 100)
        ),
        mistakes=[
            Mistake(
                "every ill person counted as found",
                f"That is everyone who is ill. The test finds only {sensitivity}% of them.",
                tp=ill,
            ),
            Mistake(
                SPECIFICITY_AS_ALARMS,
                f"These are the {specificity}% of the healthy whom the test rightly clears.",
                fp=healthy - fp,
            ),
            Mistake(
                ALARMS_FROM_ALL,
                f"You took {100 - specificity}% of all 100,000. Someone who is ill cannot be a "
                "false positive.",
                fp=1000 * (100 - specificity),
            ),
            Mistake(
                "sensitivity for precision",
                f"{sensitivity}% is the chance of a positive result if you are ill. The question "
                "is the other way round.",
                precision=ratio(sensitivity, 100),
            ),
            Mistake(
                NO_PREVALENCE,
                f"That would hold if half of the city were ill, but only {ill / 1000}% are.",
                precision=ratio(sensitivity, sensitivity + 100 - specificity),
            ),
        ],
    )


@homework.question(
    "q3",
    "Precision in any population",
    function="precision_at",
    hints=[
        "Repeat question 2 for a population of size 1, so that the counts are proportions.",
        "The proportion of true positives is prevalence × sensitivity. Write that of false "
        "positives likewise, and look at their sum before you divide by it.",
    ],
)
def precision_at(draw: Draw) -> Coded:
    def right(prevalence: float, sensitivity: float, specificity: float) -> Any:
        found = prevalence * sensitivity
        return ratio(found, found + (1 - prevalence) * (1 - specificity))

    return Coded(
        right=right,
        cases=[
            (draw.integer(1, 40) / 100, *(n / 100 for n in draw.integers(60, 99, 2)))
            for _ in range(6)
        ],
        edges={
            "nobody is ill": (0.0, 0.9, 0.95),
            "everybody is ill": (1.0, 0.9, 0.95),
            "nobody tests positive": (0.0, 0.9, 1.0),
        },
        mistakes=[
            WrongCode(
                NO_PREVALENCE,
                "Your result does not change with the prevalence.",
                lambda p, sensitivity, specificity: right(0.5, sensitivity, specificity),
            ),
            WrongCode(
                SPECIFICITY_AS_ALARMS,
                "Specificity is the share of the healthy who are cleared, not flagged.",
                lambda p, sensitivity, specificity: right(p, sensitivity, 1 - specificity),
            ),
            WrongCode(
                ALARMS_FROM_ALL,
                "Only the healthy can be false positives.",
                lambda p, found, cleared: p * found / (p * found + 1 - cleared),
            ),
        ],
    )


@homework.question(
    "q4",
    "Put a price on the errors",
    hints=[
        "A miss is a false negative, and a false alarm is a false positive.",
        "For each test, cost = FN × the cost of a miss + FP × the cost of a false alarm.",
    ],
)
def price_the_errors(draw: Draw) -> Worked:
    miss, alarm = 10 * draw.integer(8, 30), draw.integer(2, 5)
    ranges = draw.shuffled([(1, 8, 500, 1200), (35, 55, 20, 90)])
    errors = [(draw.integer(a, b), draw.integer(c, d)) for a, b, c, d in ranges]
    a, b = (Counts(100 - fn, fn, fp, 9900 - fp) for fn, fp in errors)
    tests = {"A": a, "B": b}
    costs = {name: c.fn * miss + c.fp * alarm for name, c in tests.items()}
    draw.require(costs["A"] != costs["B"])
    accurate = "A" if a.accuracy > b.accuracy else "B"
    return Worked(
        task="Two screening tests were tried on the same 10,000 people. Right results cost "
        "nothing. Work out the total cost of each test, and choose the cheaper one.",
        shown=[
            counts_table("Test", tests),
            f"A miss costs {miss} units, and a false alarm costs {alarm}.",
        ],
        data={"tests": {"A": list(a), "B": list(b)}, "miss": miss, "false_alarm": alarm},
        parts=[
            Count("cost_a", costs["A"]),
            Count("cost_b", costs["B"]),
            Choice(
                "choice",
                min(costs, key=costs.__getitem__),
                "AB",
                follows=lambda cost_a, cost_b: "A" if cost_a < cost_b else "B",
            ),
        ],
        labels={
            "cost_a": "Total cost of test A",
            "cost_b": "Total cost of test B",
            "choice": "The cheaper test",
        },
        working=lambda: binary.costs(tests, miss, alarm),
        mistakes=[
            Mistake(
                SWAPPED,
                f"You charged {miss} for each of test A's {a.fp:,} false positives. Those people "
                "are healthy: nothing was missed.",
                cost_a=a.fp * miss + a.fn * alarm,
                cost_b=b.fp * miss + b.fn * alarm,
            ),
            Mistake(
                "errors counted, not priced",
                f"You counted the errors, but one kind costs {miss} and the other {alarm}.",
                cost_a=a.fn + a.fp,
                cost_b=b.fn + b.fp,
            ),
            Mistake(
                BY_ACCURACY,
                f"Test {accurate} makes fewer errors, but {tests[accurate].fn} of them are misses.",
                choice=accurate,
            ),
        ],
    )


@homework.question(
    "q5",
    "Set the threshold",
    hints=[
        "Write the patients out in order of score, highest first.",
        "Go down the list, flagging one more patient at a time, and stop as soon as enough of "
        "the ill are flagged. That patient's score is the threshold.",
    ],
)
def set_the_threshold(draw: Draw) -> Worked:
    actual = draw.shuffled([1] * 5 + [0] * 7)
    pool = draw.sample(range(5, 96), 12)
    ranked = sorted(range(12), key=lambda i: -(35 * actual[i] + draw.integer(0, 100)))
    scores = [sorted(pool, reverse=True)[ranked.index(i)] for i in range(12)]
    of_the_ill = sorted((s for s, a in zip(scores, actual, strict=True) if a), reverse=True)
    threshold, lowest = of_the_ill[3], of_the_ill[4]
    c = _flagged(actual, scores, threshold)
    draw.require(c.fp > 0)
    rows: dict[str, Any] = {"Ill?": ["Yes" if a else "No" for a in actual], "Score": scores}
    return Worked(
        task="A patient is flagged if their risk score is at or above a threshold. The clinic "
        "wants a recall of at least 0.8. What is the highest threshold that achieves this, "
        "and what is the precision at that threshold?",
        shown=[Table("Patient", range(1, 13), rows)],
        data={"actual": actual, "scores": scores},
        parts=[
            Count("threshold", threshold),
            Score(
                "precision",
                c.precision,
                follows=lambda threshold: _flagged(actual, scores, threshold).precision,
            ),
        ],
        working=lambda: binary.set_the_threshold(actual, scores),
        mistakes=[
            Mistake(
                "threshold lower than needed",
                "This flags all five of the ill. A higher threshold still meets the target.",
                threshold=lowest,
            ),
            Mistake(
                "threshold too high",
                "This flags only three of the five who are ill: a recall of 0.6.",
                threshold=of_the_ill[2],
            ),
            Mistake(
                "recall for precision",
                "This is the share of the ill who are flagged. What share of the flagged are ill?",
                precision=c.recall,
            ),
            Mistake(
                "a score at the threshold not flagged",
                "You left out the patient whose score equals the threshold.",
                precision=_flagged(actual, scores, threshold + 1).precision,
            ),
        ],
    )


@homework.question(
    "q6",
    "Find the bug in the alarm count",
    function="count_alarms",
    hints=[
        "The function is right for most thresholds. Read the rule in the question once more.",
        "What happens to a patient whose score is exactly the threshold?",
    ],
)
def mend_alarm_count(draw: Draw) -> Coded:
    def right(actual: list[int], scores: list[float], threshold: float) -> tuple[int, int]:
        c = _flagged(actual, scores, threshold)
        return c.tp, c.fp

    def case() -> tuple[Any, ...]:
        scores = [n / 10 for n in draw.integers(1, 9, 7)]
        return draw.shuffled([1, 1, 1, 0, 0, 0, 0]), scores, draw.choice(scores)

    return Coded(
        right=right,
        handed_out=lambda actual, scores, threshold: right(actual, scores, threshold + 0.01),
        cases=[case() for _ in range(6)],
        edges={
            "no score reaches the threshold": ([1, 0], [0.4, 0.2], 0.9),
            "all the scores are equal": ([1, 0, 0], [0.5, 0.5, 0.5], 0.5),
            "a score is just below the threshold": ([1, 0], [0.4999, 0.5], 0.5),
        },
        mistakes=[
            WrongCode(
                WRONG_POSITIVE,
                "Your two counts have changed places. In `actual`, 1 means ill.",
                lambda *case: right(*case)[::-1],
            ),
            WrongCode(
                "low scores flagged",
                "You now flag the scores at or below the threshold.",
                lambda actual, scores, limit: right(actual, [-s for s in scores], -limit),
            ),
        ],
    )


@homework.question(
    "q7",
    "An excellent test that is mostly wrong",
    hints=[
        "You are free to choose how many people are ill. What did that do in question 2?",
        "Allow as many false positives as the specificity lets you. Then make the disease rare.",
    ],
)
def mostly_wrong(draw: Draw) -> Built:
    people, floor, ceiling = 1000 * draw.integer(5, 20), draw.integer(95, 98), draw.integer(5, 15)

    def faults(counts: Any) -> Faults:
        c = Counts(*read_counts(counts, 4))
        if sum(c) != people:
            yield WRONG_TOTAL, f"Your counts add up to {sum(c):,}, not {people:,}."
        if not (c.tp + c.fn and c.fp + c.tn):
            yield "a class left empty", "There must be some ill people and some healthy ones."
        for name, score in [("sensitivity", c.recall), ("specificity", c.specificity)]:
            if score < Fraction(floor, 100):
                yield f"{name} off target", f"Your {name} is {float(score):.4f}, below {floor}%."
        if c.precision > Fraction(ceiling, 100):
            yield (
                "precision off target",
                f"Your precision is {decimals(c.precision)}: {c.tp:,} true alarms against "
                f"{c.fp:,} false ones.",
            )

    return Built(
        shown=[
            f"{people:,} people are tested. Sensitivity and specificity must both be at least "
            f"{floor}%, and precision at most {ceiling}%."
        ],
        data={"people": people, "at_least": floor / 100, "at_most": ceiling / 100},
        forms={"counts": "four whole numbers, [TP, FN, FP, TN]"},
        faults=faults,
    )
