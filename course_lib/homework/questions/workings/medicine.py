"""Workings for cleaning, calibration, net benefit, and the recall of one group."""

import math
from collections.abc import Sequence
from typing import Any

from course_lib.homework.kinds import Table
from course_lib.homework.kinds.equation import Equation, figure, filled
from course_lib.homework.questions.workings.models import squashed
from course_lib.homework.questions.workings.steps import Steps, listed, mean_of, score, share
from course_lib.homework.toolkit import Counts, mean, numbered, ratio


def clean_and_fill(count: int, total: int, training: Sequence[Any]) -> Steps:
    scaled = ratio(10_000 * count, total)
    yield "Scale the count, as if the sample's total were 10,000. Then add 1, and take ln."
    yield Equation("scaled count", filled("{} / {} × 10,000", count, total), scaled)
    yield Equation("cleaned", filled("ln(1 + {})", scaled), math.log1p(scaled))
    yield (
        "The mean is learnt from data, so it must come from the training samples only. The 0 was "
        "measured, so it counts. The missing value does not."
    )
    yield mean_of("value to fill in", training)


def brier(risks: Sequence[Any], outcomes: Sequence[int]) -> Steps:
    squares = [(risk - outcome) ** 2 for risk, outcome in zip(risks, outcomes, strict=True)]
    yield "For each patient, subtract the outcome from the risk, and square the result."
    yield Table("Patient", numbered("P", len(risks)), {"Square": list(map(figure, squares))})
    yield f"The Brier score is the mean of the squares, which add up to {figure(sum(squares))}."
    yield share("Brier score", sum(squares), len(squares))


def brier_and_dot(risks: Sequence[Any], outcomes: Sequence[int]) -> Steps:
    patients, ill, prevalence = len(risks), sum(outcomes), mean(outcomes)
    yield from brier(risks, outcomes)
    yield f"The best single probability is the prevalence, {figure(prevalence)}. Give it to all."
    yield Equation(
        "baseline",
        filled("({1} × ({0} − 1)² + {2} × {0}²) / {3}", prevalence, ill, patients - ill, patients),
        prevalence * (1 - prevalence),
    )
    upper = [i for i, risk in enumerate(risks) if risk > 0.5]
    yield (
        f"The upper bin holds {listed(f'P{i + 1}' for i in upper)}. Its dot has their mean risk on "
        "the x-axis, and the proportion of them who are ill on the y-axis."
    )
    yield mean_of("x", [risks[i] for i in upper])
    yield share("y", sum(outcomes[i] for i in upper), len(upper))


def repair(risk: float, intercept: float, slope: float) -> Steps:
    log_odds = math.log(risk / (1 - risk))
    t = intercept + slope * log_odds
    yield "The calibration line works on log-odds, so convert the risk first."
    yield Equation(
        "log-odds", "ln(risk / (1 − risk))", filled("ln({} / {})", risk, 1 - risk), log_odds
    )
    yield "Apply the line. The sigmoid then turns the new log-odds t back into a probability."
    yield Equation(
        "t", "intercept + slope × log-odds", filled("{} + {} × {}", intercept, slope, log_odds), t
    )
    yield squashed("repaired risk", t)
    if slope < 1:
        yield "The slope is below 1, so it shrinks the log-odds. The model was too sure."
    else:
        yield "The slope is above 1, so it stretches the log-odds. The model was too timid."


def net_benefit(c: Counts, cost: int) -> Steps:
    ill, healthy, odds = c.tp + c.fn, c.fp + c.tn, ratio(1, cost)
    yield (
        f"At a risk p, doing nothing costs {cost} × p on average, and treating costs 1 − p. The "
        "threshold is the risk at which the two are equal."
    )
    yield Equation("threshold", filled("1 / ({} + 1)", cost), ratio(1, cost + 1))
    yield f"The odds of this threshold are 1/{cost}. Each false alarm is weighted by these odds."
    yield Equation("net benefit", "(TP − FP × odds) / all")
    plans = {"model": (c.tp - c.fp * odds) / sum(c), "treat all": (ill - healthy * odds) / sum(c)}
    formula = "({} − {} × 1 / {}) / {}"
    yield Equation("model", filled(formula, c.tp, c.fp, cost, sum(c)), plans["model"])
    yield f"If everyone is treated, the {ill} ill are all TP, and the {healthy} healthy are all FP."
    yield Equation("treat all", filled(formula, ill, healthy, cost, sum(c)), plans["treat all"])
    best = max(plans, key=plans.__getitem__) if max(plans.values()) > 0 else "treat none"
    yield f"Treating nobody has a net benefit of 0. The highest of the three is: {best}."


def who_is_missed(c: Counts, z: float, centre: float, margin: float, target: float) -> Steps:
    ill, low, high = c.tp + c.fn, centre - margin, centre + margin
    yield "Use only the younger patients who are ill."
    yield score("recall", c)
    yield f"For Wilson's interval, {c.tp} are correct out of a total of {ill}, and z is {z}."
    yield Equation("centre", filled("({0} + {2}² / 2) / ({1} + {2}²)", c.tp, ill, z), centre)
    root = "√(({0} × {1}) / {2} + {3}² / 4)"
    yield Equation(
        "margin", filled(f"({{3}} × {root}) / ({{2}} + {{3}}²)", c.tp, c.fn, ill, z), margin
    )
    yield Equation("lower end", filled("{} − {}", centre, margin), low)
    yield Equation("upper end", filled("{} + {}", centre, margin), high)
    if low <= target <= high:
        yield f"The target of {target} is inside the interval, so the verdict is unclear."
    else:
        side = "below" if high < target else "above"
        yield f"The target is {target}, and the whole interval is {side} it."


def join_by_name(predicted: dict[str, str], truth: dict[str, str]) -> Steps:
    actual = [truth[name] for name in predicted]
    right = [predicted[name] == truth[name] for name in predicted]
    yield "The files are in different orders, so look up each sample's label by its name."
    yield Table(
        "Sample",
        list(predicted),
        {
            "Predicted": list(predicted.values()),
            "Label": actual,
            "Right?": ["yes" if is_right else "no" for is_right in right],
        },
    )
    yield share("accuracy", sum(right), len(right))
    largest = max(actual, key=actual.count)
    yield f"The baseline always answers {largest}, which is the commonest true label."
    yield share("baseline", actual.count(largest), len(actual))
