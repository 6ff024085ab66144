"""Homework 7: a study from its files to its claims, judged as medicine judges it."""

import math
from collections import Counter
from typing import Any, NamedTuple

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
from course_lib.homework.questions.workings import medicine
from course_lib.homework.toolkit import (
    WRONG_TOTAL,
    Counts,
    counts_table,
    mean,
    numbered,
    ratio,
    sigmoid,
    sole_best,
)
from course_lib.metrics.rounding import decimals

homework = Assignment("hw7", "Homework 7: evaluation in medicine")
Column = list[str]
BASE_10 = "log to base 10 for ln"
USE_LN = "You used a calculator's log key. Use ln, which is `math.log` in Python."
LINE_ON_PROBABILITY = "the line applied to the probability"
Z = 1.96


def _wilson(right: float, total: int) -> tuple[float, float]:
    """The interval's centre, and its margin to each side."""
    centre = (right + Z**2 / 2) / (total + Z**2)
    return centre, Z * math.sqrt(right * (total - right) / total + Z**2 / 4) / (total + Z**2)


def _together_and_alone(**values: Any) -> list[dict[str, Any]]:
    return [values, *({name: value} for name, value in values.items())]


def _around(centre: float, margin: float) -> dict[str, float]:
    return {"low": centre - margin, "high": centre + margin}


@homework.question(
    "q1",
    "Clean a count, and fill in a missing value",
    hints=[
        "Divide the count by the sample's total, multiply by 10,000, add 1, and take ln.",
        "The mean that replaces a missing value is learnt from the data. So which samples may it "
        "come from? A 0 is a measured value, so it is not missing.",
    ],
)
def clean_and_fill(draw: Draw) -> Worked:
    count, total = draw.integer(3, 19), draw.choice([1250, 2000, 2500, 4000, 5000, 8000])
    scaled = 10_000 * count / total
    known = [0, *(ratio(n, 10) for n in draw.sample(range(8, 40), 3))]
    held_out = [ratio(n, 10) for n in draw.sample(range(15, 50), 2)]
    training_row = draw.shuffled([*map(float, known), None])
    held_out_row = draw.shuffled([*map(float, held_out), None])
    rows: dict[str, Any] = {
        "Part": ["training"] * len(training_row) + ["held out"] * len(held_out_row),
        "Gene B": ["missing" if v is None else f"{v:.1f}" for v in training_row + held_out_row],
    }
    return Worked(
        task="Clean gene A's count: scale the sample's counts to a total of 10,000, and take ln(1 "
        "+ the scaled count). The table shows gene B, already cleaned, in one round of "
        "cross-validation. Missing values are replaced by the gene's mean. Which number "
        "replaces the held-out sample's missing value?",
        shown=[
            f"In one sample, gene A has a raw count of {count}. All that sample's counts add up "
            f"to {total:,}.",
            Table("Sample", numbered("S", len(rows["Part"])), rows),
        ],
        data={"count": count, "total": total, "training": training_row, "held_out": held_out_row},
        parts=[Score("cleaned", math.log1p(scaled)), Score("fill", mean(known))],
        labels={"cleaned": "Gene A after cleaning", "fill": "Value to fill in"},
        working=lambda: medicine.clean_and_fill(count, total, known),
        mistakes=[
            Mistake(
                "the 1 not added",
                "Add 1 before the logarithm. Without it, a count of 0 would have no logarithm.",
                cleaned=math.log(scaled),
            ),
            Mistake(BASE_10, USE_LN, cleaned=math.log10(1 + scaled)),
            Mistake(
                "the count not scaled",
                "Scale the sample to a total of 10,000 first, so that samples can be compared.",
                cleaned=math.log1p(count),
            ),
            Mistake("the logarithm left out", "Now add 1, and take ln.", cleaned=scaled),
            Mistake(
                "a missing value filled from all the samples",
                "The held-out samples helped to make this mean. That is a leak.",
                fill=mean(known + held_out),
            ),
            Mistake(
                "a missing value filled from the held-out samples",
                "This is the held-out samples' own mean. Nothing may be learnt from them.",
                fill=mean(held_out),
            ),
            Mistake(
                "a missing value counted as a zero",
                "You divided by 5, but only 4 training samples have a value.",
                fill=mean([*known, 0]),
            ),
            Mistake(
                "a zero counted as missing",
                "You left out the 0. It was measured, so it counts.",
                fill=mean(filter(None, known)),
            ),
        ],
    )


@homework.question(
    "q2",
    "Join by name, then score",
    function="evaluate",
    hints=[
        "`truth = dict(zip(label_names, labels))` lets you look up a sample's label by its name. "
        "Use it to make a list `actual`, in the order of `names`.",
        "Compare `actual` with `predicted`. The baseline needs only `actual`: its largest class "
        "has `max(actual.count(label) for label in actual)` samples.",
    ],
)
def join_and_score(draw: Draw) -> Coded:
    def largest(labels: Column) -> Any:
        return ratio(max(Counter(labels).values()), len(labels))

    def scores(actual: Column, predicted: Column) -> list[Any]:
        pairs = list(zip(actual, predicted, strict=False))
        return [mean(a == p for a, p in pairs), largest([a for a, _ in pairs])]

    def right(names: Column, predicted: Column, label_names: Column, labels: Column) -> list[Any]:
        return scores([labels[label_names.index(name)] for name in names], predicted)

    def each_sorted(names: Column, predicted: Column, label_names: Column, labels: Column) -> Any:
        return scores(
            [label for _, label in sorted(zip(label_names, labels, strict=True))],
            [label for _, label in sorted(zip(names, predicted, strict=True))],
        )

    def case(size: int, spare: int) -> tuple[Column, Column, Column, Column]:
        truth = {name: draw.choice("TTTBBM") for name in draw.shuffled(numbered("S", size + spare))}
        names = draw.sample(truth, size)
        predicted = [draw.choice([truth[name], truth[name], *"TB"]) for name in names]
        return names, predicted, list(truth), list(truth.values())

    return Coded(
        right=right,
        cases=[case(size, spare) for size, spare in [(3, 0), (4, 1), (5, 0), (6, 2), (8, 3)]],
        edges={
            "one name begins with another": (["S1", "S10"], ["T", "B"], ["S10", "S1"], ["B", "T"]),
            "a predicted class is never true": (["a", "b"], ["M", "T"], ["b", "a"], ["T", "T"]),
        },
        mistakes=[
            WrongCode(
                "joined by position",
                "You pair the first row with the first row, but the files are in different orders.",
                lambda names, predicted, label_names, labels: scores(labels, predicted),
            ),
            WrongCode(
                "sorted, then joined by position",
                "Sorting both files is not enough: one spare label shifts every row after it.",
                each_sorted,
            ),
            WrongCode(
                "the baseline from the predictions",
                "Your accuracy is right. The baseline is the largest true class, whatever the "
                "model said.",
                lambda *files: [right(*files)[0], largest(files[1])],
            ),
            WrongCode(
                "the baseline from other samples",
                "Your accuracy is right. The baseline must be scored on the same samples, so "
                "leave out the spare labels.",
                lambda *files: [right(*files)[0], largest(files[3])],
            ),
            WrongCode(
                "the two results swapped",
                "Return the accuracy first, and the baseline second.",
                lambda *files: right(*files)[::-1],
            ),
        ],
    )


@homework.question(
    "q3",
    "The Brier score, and a dot of the diagram",
    hints=[
        "Square each patient's risk − outcome, and take the mean. For the baseline, do the same "
        "with the prevalence in place of every risk.",
        "The dot uses only the patients in its bin. Take the mean of their risks, and the mean of "
        "their outcomes.",
    ],
)
def brier_and_dot(draw: Draw) -> Worked:
    tenths = draw.choices([1, 2, 3, 4, 6, 7, 8, 9], 10)
    risks, ill = [ratio(n, 10) for n in tenths], [int(draw.integer(0, 11) <= n) for n in tenths]
    patients = list(zip(risks, ill, strict=True))
    in_bin = [(risk, outcome) for risk, outcome in patients if risk > 0.5]
    found = sum(outcome for _, outcome in in_bin)
    draw.require(sum(ill) in (3, 4, 6, 7) and 4 <= len(in_bin) <= 6 and 1 < found < len(in_bin))
    brier, prevalence = mean((risk - outcome) ** 2 for risk, outcome in patients), mean(ill)
    across, up = mean(risk for risk, _ in in_bin), ratio(found, len(in_bin))
    lower = [(risk, outcome) for risk, outcome in patients if risk < 0.5]
    other_dots = {
        ("the lower bin", "This belongs to the lower bin. Use the risks above 0.5."): lower,
        ("all ten patients in the bin", "Use only the patients whose risk is above 0.5."): patients,
    }
    rows: dict[str, Any] = {"Risk": [n / 10 for n in tenths], "Outcome": ill}
    return Worked(
        task="Work out the model's Brier score on these ten patients. An outcome of 1 means ill. "
        "Then work out the baseline: the Brier score of the best single probability, given "
        "to all ten. A reliability diagram has two bins, 0 to 0.5 and 0.5 to 1. Where is the "
        "dot of the upper bin?",
        shown=[Table("Patient", numbered("P", 10), rows)],
        data={"risks": rows["Risk"], "outcomes": ill},
        parts=[
            Score("brier", brier),
            Score("baseline", prevalence * (1 - prevalence)),
            Score("across", across),
            Score("up", up),
        ],
        labels={
            "brier": "Brier score",
            "baseline": "Brier score of the baseline",
            "across": "The dot on the x-axis",
            "up": "The dot on the y-axis",
        },
        working=lambda: medicine.brier_and_dot(risks, ill),
        mistakes=[
            Mistake(
                "errors not squared",
                "You averaged the sizes of the errors. Square each one first.",
                brier=mean(abs(risk - outcome) for risk, outcome in patients),
            ),
            Mistake("a sum for a mean", "Divide by the 10 patients.", brier=10 * brier),
            Mistake("a square root taken", "The Brier score has no root.", brier=math.sqrt(brier)),
            Mistake(
                "risks turned into labels",
                "This is the error rate at a threshold of 0.5. Use the risks as they are.",
                brier=mean((risk > 0.5) != outcome for risk, outcome in patients),
            ),
            Mistake(
                "a baseline of 0.5 for everyone",
                "This is the score for giving everyone 0.5. The prevalence does better.",
                baseline=0.25,
            ),
            Mistake(
                "the prevalence for its score",
                "This is the prevalence. Give it to all ten, and work out their Brier score.",
                baseline=prevalence,
            ),
            Mistake(
                "the middle of the bin",
                "0.75 is the middle of the bin. The dot sits at the mean risk of its patients.",
                across=0.75,
            ),
            Mistake(
                "the axes swapped",
                "The mean risk goes across, on the x-axis. The proportion who are ill goes up.",
                across=up,
                up=across,
            ),
            Mistake(
                "a share of all the ill",
                f"You divided by all {sum(ill)} who are ill. Divide by the patients in the bin.",
                up=ratio(found, sum(ill)),
            ),
            Mistake(
                "a share of all the patients",
                "You divided by all 10. Divide by the patients in the bin.",
                up=ratio(found, 10),
            ),
        ],
        later_mistakes=[
            *(
                Mistake(*slip, **values)
                for slip, group in other_dots.items()
                for values in _together_and_alone(
                    across=mean(risk for risk, _ in group), up=mean(outcome for _, outcome in group)
                )
            ),
            Mistake(
                "the healthy counted for the ill",
                "This is the proportion of the bin who are healthy.",
                up=1 - up,
            ),
        ],
    )


@homework.question(
    "q4",
    "Repair a probability",
    hints=[
        "Go from the risk to its odds, and take ln. The line works on these log-odds.",
        "Put intercept + slope × log-odds through the sigmoid. For the verdict, ask whether this "
        "slope pulls log-odds towards 0 or pushes them away, and why that was needed.",
    ],
)
def repair(draw: Draw) -> Worked:
    risk = draw.integer(70, 95) / 100
    slope = draw.choice([0.4, 0.5, 0.6, 0.7, 1.4, 1.5, 1.6])
    intercept = draw.choice([-1, 1]) * draw.integer(2, 8) / 10
    odds = risk / (1 - risk)
    log_odds = math.log(odds)

    def repaired(log_odds: float) -> float:
        return sigmoid(intercept + slope * log_odds)

    verdicts = ["too sure", "too timid"]
    verdict, opposite = verdicts if slope < 1 else verdicts[::-1]
    on_log_odds = f"You put {risk} into the line. The line takes log-odds, and gives log-odds."
    return Worked(
        task="A hospital fits a calibration line to a model: true log-odds = intercept + slope × "
        "the model's log-odds. Work out the model's log-odds for a new patient, and the "
        "repaired risk. Judging by the slope alone, was the model too sure or too timid?",
        shown=[
            f"The calibration line has intercept {intercept} and slope {slope}.",
            f"The model gives a new patient a risk of {risk}.",
        ],
        data={"risk": risk, "slope": slope, "intercept": intercept},
        parts=[
            Score("log_odds", log_odds),
            Score("repaired", repaired(log_odds), follows=repaired),
            Choice("verdict", verdict, verdicts),
        ],
        labels={
            "log_odds": "Log-odds before the repair",
            "repaired": "Repaired risk",
            "verdict": "The model was",
        },
        working=lambda: medicine.repair(risk, intercept, slope),
        mistakes=[
            Mistake("odds for log-odds", "These are the odds. Now take ln.", log_odds=odds),
            Mistake(BASE_10, USE_LN, log_odds=math.log10(odds)),
            Mistake(
                "the logarithm of the probability",
                "You took ln of the risk. Turn the risk into odds first.",
                log_odds=math.log(risk),
            ),
            Mistake(
                "the odds upside down",
                "The odds are risk / (1 − risk). A risk above 0.5 has positive log-odds.",
                log_odds=-log_odds,
            ),
            Mistake(LINE_ON_PROBABILITY, on_log_odds, repaired=intercept + slope * risk),
            Mistake(LINE_ON_PROBABILITY, on_log_odds, repaired=repaired(risk)),
            Mistake(
                "log-odds for a probability",
                "These are the repaired log-odds. The sigmoid turns them into a probability.",
                repaired=intercept + slope * log_odds,
            ),
            Mistake(
                "the intercept left out",
                f"Add the intercept, {intercept}, before the sigmoid.",
                repaired=sigmoid(slope * log_odds),
            ),
            Mistake(
                "the slope read the wrong way",
                f"The slope is the cure: the model's log-odds must be multiplied by {slope}. So "
                "were they too far apart, or too close together?",
                verdict=opposite,
            ),
        ],
    )


@homework.question(
    "q5",
    "Does acting on it help?",
    hints=[
        "The odds of the threshold are the cost of a false alarm divided by the cost of a miss. "
        "Odds of 1 to 2 are a probability of 1/3.",
        "If you treat all, every ill patient is a TP, and every healthy patient is an FP. A net "
        "benefit can be negative.",
    ],
)
def net_benefit(draw: Draw) -> Worked:
    cost, total = draw.choice([3, 4, 5, 7, 9]), draw.choice([200, 250, 400, 500])
    ill = total * draw.integer(20, 45) // 100
    tp, tn = ill * draw.integer(70, 94) // 100, (total - ill) * draw.integer(40, 75) // 100
    model = Counts(tp, ill - tp, total - ill - tn, tn)
    treated = {"model": (model.tp, model.fp), "treat_all": (ill, total - ill)}
    threshold, odds = ratio(1, cost + 1), ratio(1, cost)

    def benefit(part: str, price: Any) -> Any:
        found, false_alarms = treated[part]
        return (found - false_alarms * price) / total

    def score(part: str) -> Score:
        return Score(
            part,
            benefit(part, odds),
            follows=lambda threshold: benefit(part, threshold / (1 - threshold)),
        )

    def by_plan(model: Any, treat_all: Any) -> dict[str, Any]:
        return {"model": model, "treat all": treat_all, "treat none": 0}

    def highest(model: Any, treat_all: Any) -> str:
        plans = by_plan(model, treat_all)
        return max(plans, key=plans.__getitem__)

    plans = by_plan(benefit("model", odds), benefit("treat_all", odds))
    best = sole_best(plans)
    draw.require(best)
    prices = [
        (
            "the threshold for its odds",
            "You multiplied FP by the threshold. Use its odds, threshold / (1 − threshold).",
            threshold,
        ),
        ("the odds upside down", "A false alarm costs less than a miss, not more.", cost),
        ("false alarms at full price", "Multiply FP by the odds of the threshold.", 1),
        ("false alarms not charged", "Take off the false alarms, at their price.", 0),
    ]
    return Worked(
        task="The clinic's threshold is the risk at which treating and doing nothing cost the "
        "same. Work it out. Then work out the net benefit of the model, and of treating all. "
        "Which plan is best for these patients?",
        shown=[
            f"The clinic says that a miss costs {cost}, and a false alarm costs 1.",
            counts_table("At the clinic's threshold", {"Patients": model}),
        ],
        data={"cost": cost, **model._asdict()},
        parts=[
            Score("threshold", threshold),
            *map(score, treated),
            Choice("best", best, list(plans), follows=highest),
        ],
        labels={
            "model": "Net benefit of the model",
            "treat_all": "Net benefit of treating all",
            "best": "The best plan",
        },
        working=lambda: medicine.net_benefit(model, cost),
        mistakes=[
            Mistake(
                "the odds for the threshold",
                f"1/{cost} is the odds of the threshold. Turn it into a probability.",
                threshold=odds,
            ),
            Mistake(
                "the two costs swapped",
                "A miss is the worse error, so the clinic should treat even at a low risk.",
                threshold=1 - threshold,
            ),
            *(
                Mistake(name, text, **{part: benefit(part, price)})
                for part in treated
                for name, text, price in prices
            ),
            Mistake(
                "divided by the treated",
                f"Divide by all {total} patients, not by those who are treated.",
                model=plans["model"] * total / (model.tp + model.fp),
            ),
            *(
                Mistake(
                    "a lower net benefit chosen",
                    "Compare all three, and take the highest. A model can lose to a baseline.",
                    best=plan,
                )
                for plan in plans
                if plan != best
            ),
        ],
    )


@homework.question(
    "q6",
    "A good AUC from the hospital alone",
    hints=[
        "Put most of the ill in A, and most of the healthy in B. An ill patient from A then ranks "
        "above a healthy one from B, and two patients from one hospital tie.",
        "With only two risks, the AUC is the mean of two shares: of the ill who are in the "
        "riskier hospital, and of the healthy who are in the other.",
    ],
)
def hospital_alone(draw: Draw) -> Built:
    ill, healthy = (20 * n for n in draw.sample(range(5, 13), 2))
    target = ratio(draw.integer(66, 84), 100)

    def faults(a: Any, b: Any) -> Faults:
        (ill_a, healthy_a), (ill_b, healthy_b) = read_counts(a, 2), read_counts(b, 2)
        placed = ill_a + ill_b, healthy_a + healthy_b
        if placed == (healthy, ill):
            yield "ill and healthy swapped", "In each list, the ill come first."
        if placed != (ill, healthy):
            text = f"You placed {placed[0]} ill and {placed[1]} healthy, not {ill} and {healthy}."
            yield WRONG_TOTAL, text
        if min(ill_a, healthy_a, ill_b, healthy_b) < 10:
            yield "a group too small", "Each hospital needs at least 10 ill and 10 healthy."
        above = ratio(max(ill_a * healthy_b, ill_b * healthy_a), ill * healthy)
        tied = ratio(ill_a * healthy_a + ill_b * healthy_b, ill * healthy)

        def on_target(worth_of_a_tie: Any) -> bool:
            return bool(abs(above + worth_of_a_tie * tied - target) <= ratio(1, 100))

        if not on_target(ratio(1, 2)):
            text = f"Your AUC is {decimals(above + tied / 2)}, and the target is {float(target)}."
            if on_target(0) or on_target(1):
                yield "ties not counted as half", f"{text} Did you count each tie as half a pair?"
            yield "AUC off target", text

    form = "a list of 2 counts: the ill, then the healthy"
    return Built(
        shown=[f"Place {ill} ill and {healthy} healthy patients, for an AUC of {float(target)}."],
        data={"ill": ill, "healthy": healthy, "target": float(target)},
        forms={"a": form, "b": form},
        faults=faults,
    )


@homework.question(
    "q7",
    "Who is missed?",
    hints=[
        "Recall rests on the ill alone. In Wilson's formula, correct is the younger patients' TP, "
        "and total is their TP + FN.",
        "The interval is the range of true recalls that the data leave open. Is the target above "
        "all of it, below all of it, or inside it?",
    ],
)
def who_is_missed(draw: Draw) -> Worked:
    ill, target = draw.integer(16, 36), draw.choice([0.75, 0.8])
    tp = ill * draw.integer(40, 74) // 100
    young = Counts(tp, ill - tp, draw.integer(4, 14), draw.integer(90, 130))
    old = Counts(*(draw.integer(*span) for span in [(150, 190), (15, 25), (20, 35), (110, 150)]))
    centre, margin = _wilson(tp, ill)
    ends, by_hand = _around(centre, margin), _around(round(centre, 3), round(margin, 3))
    draw.require(all(abs(by_hand[end] - ends[end]) < 0.0009 for end in ends))
    draw.require(abs(ends["high"] - target) > 0.015 and abs(young.accuracy - old.accuracy) < 0.02)

    def verdict(low: float, high: float) -> str:
        return "below" if high < target else "above" if low > target else "unclear"

    recall, right = young.recall, verdict(**ends)
    other_intervals = {
        ("precision for recall", "precision"): (tp, tp + young.fp),
        ("accuracy for recall", "accuracy"): (tp + young.tn, sum(young)),
        ("the other group", "the older group"): (old.tp, old.tp + old.fn),
        ("the groups pooled", "both groups"): (tp + old.tp, ill + old.tp + old.fn),
    }
    misreadings = {
        "below": (
            "a verdict without the interval",
            "The recall is below the target, but luck could explain that. Look at the interval.",
        ),
        "above": (
            "a target taken as met",
            "To show that, the whole interval would have to lie above the target.",
        ),
        "unclear": (
            "a wide interval taken as no evidence",
            "The interval is wide, but does any of it reach the target?",
        ),
    }
    return Worked(
        task="Work out the recall for the younger patients, and its 95% Wilson interval, which is "
        "centre ± margin. For c correct out of n, and z = 1.96, centre = (c + z²/2) / (n + z²), "
        "and margin = z × √(c × (n − c) / n + z²/4) / (n + z²). Do the data show that their true "
        "recall is below the target, or above it, or is it unclear?",
        shown=[
            counts_table("Patients", {"Younger": young, "Older": old}),
            f"The clinic's target is a recall of {target:.2f} in each group.",
        ],
        data={"younger": young._asdict(), "older": old._asdict(), "target": target},
        parts=[
            Score("recall", recall),
            *(Score(end, value) for end, value in ends.items()),
            Choice("verdict", right, list(misreadings), follows=verdict),
        ],
        labels={
            "recall": "Recall of the younger patients",
            "low": "Lower end of the interval",
            "high": "Upper end of the interval",
        },
        working=lambda: medicine.who_is_missed(young, Z, centre, margin, target),
        mistakes=[
            Mistake(
                "accuracy for recall",
                "This is their accuracy, which the many healthy hold up. Look only at the ill.",
                recall=young.accuracy,
            ),
            Mistake(
                "precision for recall",
                "You divided by those who were flagged. Divide by those who are ill.",
                recall=young.precision,
            ),
            Mistake(
                "the groups pooled",
                "This is the recall of both groups together, in which the older hide the younger.",
                recall=ratio(tp + old.tp, ill + old.tp + old.fn),
            ),
            Mistake(
                "the healthy counted in recall's interval",
                f"You used all {sum(young)} younger patients. Recall rests on the {ill} ill.",
                **_around(*_wilson(float(recall) * sum(young), sum(young))),
            ),
            Mistake(
                "the healthy counted in recall's interval",
                f"You took {sum(young)} as the total. Recall rests on the {ill} who are ill.",
                **_around(*_wilson(tp, sum(young))),
            ),
            Mistake(
                "a share for a count",
                "In Wilson's formula, correct is a count of patients, not the recall.",
                **_around(*_wilson(float(recall), ill)),
            ),
            *(Mistake(*why, verdict=v) for v, why in misreadings.items() if v != right),
            Mistake(
                "Wilson's interval centred on the recall",
                "Your margin is right. Put it on each side of Wilson's centre, not of the recall.",
                **_around(float(recall), margin),
            ),
            Mistake(
                "the simple interval for Wilson's",
                "This is recall ± 1.96 standard errors, which is poor for so few. Use Wilson's.",
                **_around(float(recall), Z * math.sqrt(recall * (1 - recall) / ill)),
            ),
        ],
        later_mistakes=[
            Mistake(
                "the other group", "This is the recall of the older patients.", recall=old.recall
            ),
            Mistake(
                "specificity for recall",
                "This is about the healthy. Look only at the ill.",
                recall=young.specificity,
            ),
            *(
                Mistake(
                    name,
                    f"This is the interval of {whose}. Use the younger patients' TP and FN.",
                    **_around(*_wilson(*counted)),
                )
                for (name, whose), counted in other_intervals.items()
            ),
        ],
    )


class StudyStep(NamedTuple):
    """One step of the made-up study: done soundly, or in either of two flawed ways."""

    flaw: str
    lies_in: str
    sound: str
    flawed: tuple[str, str]
    why_sound: str
    why_flawed: str


WHERE_IT_LIES = {
    "data": "No new analysis of these files can remove the flaw, so it lies in the data.",
    "analysis": "A correct method on the same files removes the flaw, so it lies in the analysis.",
}
STEPS = [
    StudyStep(
        "spectrum",
        "data",
        "We enrolled {people} people: everyone who came to our clinic with such symptoms.",
        (
            "We enrolled {people} people: ward patients with advanced disease, and blood donors.",
            "We enrolled {people} people: the clinic's most severe cases, and fit students.",
        ),
        "These are the people that the test is meant for, including the hard cases.",
        "Severe cases and fit people are much easier to tell apart than the patients who "
        "will take the test. This is the spectrum effect.",
    ),
    StudyStep(
        "labels",
        "data",
        "Specialists who never saw the gene data labelled each person ill or healthy, after full "
        "tests and a year of follow-up.",
        (
            "To save a year of follow-up, each person was labelled ill or healthy by an older "
            "program that reads the same genes.",
            "We clustered the people by their gene data, and labelled one cluster ill and the "
            "other healthy.",
        ),
        "The labels come from what happened to the people, and not from the gene data.",
        "The labels were made from the same genes that the model reads. So the AUC measures "
        "agreement with another algorithm, and not with the disease.",
    ),
    StudyStep(
        "batch",
        "data",
        "All the blood was stored in the same way, and measured on one machine in random order.",
        (
            "To avoid mix-ups, the laboratory measured the blood of the ill in March, and that of "
            "the healthy in June.",
            "Blood from the ill was measured on our new machine, and blood from the healthy on "
            "the old one.",
        ),
        "In a random order, the day of measuring is no clue to who is ill.",
        "The ill and the healthy were measured under different conditions. The model can "
        "learn the conditions in place of the disease. This is a batch effect.",
    ),
    StudyStep(
        "split",
        "analysis",
        "Each person gave {samples} samples. A random fifth of the people, with their samples, "
        "became the test set, and the others the training set.",
        (
            "Each person gave {samples} samples. A random fifth of the samples became the test "
            "set, and the others the training set.",
            "Each person gave {samples} samples. Everyone's last sample went into the test set, "
            "and the others into the training set.",
        ),
        "Several samples per person do no harm here, since nobody is on both sides of the split.",
        "The same people are on both sides of the split, so the model can score well by "
        "recognising the person.",
    ),
    StudyStep(
        "leak",
        "analysis",
        "Of 20,000 genes, we kept the {genes} that differed most between ill and healthy in the "
        "training set.",
        (
            "Of 20,000 genes, we kept the {genes} that differed most between ill and healthy in "
            "the whole study.",
            "Of 20,000 genes, we kept the {genes} that separated ill from healthy in both the "
            "training set and the test set.",
        ),
        "Genes may be picked by their labels, as long as the test set has no say.",
        "The test set's labels helped to choose the genes. This is a leak (data leakage).",
    ),
    StudyStep(
        "curse",
        "analysis",
        "We tried {models} models, chose one with the training set alone, and scored it once on "
        "the test set.",
        (
            "We fitted {models} models to the training set, and report the one with the highest "
            "AUC on the test set.",
            "We adjusted the model {models} times, scored it on the test set each time, and kept "
            "the best version.",
        ),
        "Trying many models is fair, when the set that judges the winner did not choose it.",
        "The test set both chose the model and scored it. The best of many scores tends to "
        "be too high. This is the winner's curse.",
    ),
]


@homework.question(
    "q8",
    "Find the flaw",
    hints=[
        "Ask lesson 12's questions of each step. Who was studied? Who gave the labels? Is "
        "anything but the disease a clue to the label? Did the test set help with any choice?",
        "Imagine that the team sends you all its files. Could you get a fair answer from them, or "
        "would somebody have to go back to the clinic or the laboratory?",
    ],
)
def find_the_flaw(draw: Draw) -> Worked:
    faulty = draw.choice(STEPS)
    disease = draw.choice(["liver cancer", "lung cancer", "tuberculosis", "rheumatoid arthritis"])
    figures = {
        "people": 50 * draw.integer(6, 12),
        "samples": draw.integer(2, 4),
        "genes": 10 * draw.integer(3, 9),
        "models": 10 * draw.integer(3, 8),
    }
    steps = [
        (draw.choice(step.flawed) if step is faulty else step.sound).format(**figures)
        for step in STEPS
    ]
    numbers = {step: number for number, step in enumerate(STEPS, 1)}
    sound = [step for step in STEPS if step is not faulty]
    if faulty.lies_in == "data":
        misplaced = Mistake(
            "a flaw in the data blamed on the analysis",
            "No new split or model can remove this flaw. It was there before the analysis began.",
            lies_in="analysis",
        )
    else:
        misplaced = Mistake(
            "a flaw in the analysis blamed on the data",
            "The people, labels and measurements are sound. Look at what was done with them.",
            lies_in="data",
        )
    return Worked(
        task="One of this study's six steps has a serious flaw. Which step is it, and which name "
        "fits it best? The names are: batch (a batch effect), curse (the winner's curse), "
        "labels (they are only another algorithm's opinion), leak (the test set helped to "
        "choose the features), spectrum (the cases are easier than those met in use) and "
        "split (the same people are in training and testing). Does the flaw lie in the "
        "analysis, which could be done again from the same files, or in the data?",
        shown=[
            f"A made-up study. Aim: to find early {disease} from gene expression in the blood, "
            "in new patients with unclear symptoms.",
            *(f"Step {number}. {text}" for number, text in enumerate(steps, 1)),
            f"Result: the AUC on the test set was 0.{draw.integer(88, 96)}. Next, we shall check "
            "its calibration, and try it in other hospitals.",
        ],
        data={"steps": steps},
        parts=[
            Choice("step", numbers[faulty], list(numbers.values())),
            Choice("flaw", faulty.flaw, sorted(step.flaw for step in STEPS)),
            Choice("lies_in", faulty.lies_in, ["data", "analysis"]),
        ],
        labels={"step": "The step with the flaw", "flaw": "Its name", "lies_in": "It lies in the"},
        working=lambda: [
            f"Step {numbers[faulty]} has the flaw, and its name is {faulty.flaw}.",
            faulty.why_flawed,
            *(f"Step {numbers[step]} is sound. {step.why_sound}" for step in sound),
            WHERE_IT_LIES[faulty.lies_in],
        ],
        mistakes=[
            *(
                Mistake(f"a sound step blamed: {step.flaw}", step.why_sound, step=numbers[step])
                for step in sound
            ),
            *(
                Mistake(
                    f"a flaw that is not there: {step.flaw}",
                    f"Step {numbers[step]} guards against that.",
                    flaw=step.flaw,
                )
                for step in sound
            ),
            misplaced,
        ],
    )
