"""Workings for logistic regression, the bootstrap, McNemar's test and nested cross-validation."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

from course_lib.homework.kinds import Table
from course_lib.homework.kinds.equation import Equation, figure, filled
from course_lib.homework.questions.workings.steps import Steps, added, listed, mean_of, share
from course_lib.homework.toolkit import Matrix, ratio, sigmoid


def squashed(name: str, t: float) -> Equation:
    return Equation(name, "1 / (1 + exp(−t))", filled("1 / (1 + exp({}))", -t), sigmoid(t))


def weigh_add_squash(weights: Sequence[int], patients: Sequence[Sequence[float]]) -> Steps:
    w1, w2, w0 = weights
    yield "Work out each patient's weighted sum t. The sigmoid then turns t into a probability ŷ."
    yield Equation("t", "w₁ × age + w₂ × glucose + w₀")
    risks = []
    for number, (age, glucose) in enumerate(patients, 1):
        t = w1 * age + w2 * glucose + w0
        risks.append(sigmoid(t))
        yield Equation(
            f"t of P{number}", filled("{} × {} + {} × {} + {}", w1, age, w2, glucose, w0), t
        )
        yield squashed(f"ŷ of P{number}", t)
    yield (
        "The log-loss uses the probability that the model gave to each patient's true class. P1 "
        "is ill, so that is ŷ. P2 is healthy, so it is 1 − ŷ."
    )
    yield Equation(
        "log-loss",
        filled("(−ln({}) − ln(1 − {})) / 2", *risks),
        -(math.log(risks[0]) + math.log(1 - risks[1])) / 2,
    )


def one_step(w1: float, w0: float, rate: float, y: int, guess: float, x: float) -> Steps:
    error, slope = y - guess, guess * (1 - guess)
    yield f"Start with the error. Its sign says that the weights must {'rise' if y else 'fall'}."
    yield Equation("y − ŷ", filled("{} − {}", y, guess), error)
    yield "The squared-error rule multiplies the error by the slope of the sigmoid, ŷ × (1 − ŷ)."
    yield Equation(
        "new w₁",
        "w₁ + α × (y − ŷ) × ŷ × (1 − ŷ) × x",
        filled("{} + {} × {} × {} × {} × {}", w1, rate, error, guess, 1 - guess, x),
        w1 + rate * error * slope * x,
    )
    yield "The log-loss rule does not use the slope."
    yield Equation(
        "new w₁",
        "w₁ + α × (y − ŷ) × x",
        filled("{} + {} × {} × {}", w1, rate, error, x),
        w1 + rate * error * x,
    )
    yield "The intercept multiplies no feature, so its x is 1."
    written = filled("{} + {} × {}", w0, rate, error)
    yield Equation("new w₀", "w₀ + α × (y − ŷ)", written, w0 + rate * error)


def bootstrap(wrong: Sequence[int], drawn: Sequence[int], counts: list[int], factor: int) -> Steps:
    """`counts` holds the number of right predictions in each resample, in rising order."""
    total, errors = len(drawn), [patient for patient in drawn if patient in wrong]
    yield (
        "Look for the model's errors in the first resample. A patient who was drawn twice counts "
        f"twice. The errors are: {listed(errors)}."
    )
    written = filled("({0} − {1}) / {0}", total, len(errors))
    yield Equation("accuracy of the resample", written, ratio(total - len(errors), total))
    yield "A 95% interval leaves out 2.5% of the resamples at each end."
    yield Equation("left out at each end", filled("0.025 × {}", len(counts)), 5)
    for end, name, ordered in [("lowest", "lower", counts), ("highest", "upper", counts[::-1])]:
        dropped = Counter(ordered[:5]).items()
        groups = listed(f"{times} at {count / total:.2f}" for count, times in dropped)
        yield f"Leave out the five {end} resamples: {groups}. The next one is the {name} end."
        yield Equation(f"{name} end", ratio(ordered[5], total))
    yield (
        "The width is proportional to 1 / √n, where n is the number of patients. To divide the "
        f"width by {factor}, multiply n by {factor}²."
    )
    yield Equation("patients", filled("{} × {}²", total, factor), total * factor**2)


def mcnemar(only_a: int, only_b: int) -> Steps:
    tosses, fewer = only_a + only_b, min(only_a, only_b)
    ways = [math.comb(tosses, heads) for heads in range(fewer + 1)]
    p = ratio(2 * sum(ways), 2**tosses)
    yield (
        "Only the patients on whom the models disagree can favour one of them. If the models are "
        "equally accurate, each of these patients is like a toss of a fair coin."
    )
    yield Equation("tosses", added([only_a, only_b]), tosses)
    yield f"Count the ways in which {tosses} tosses can give {fewer} heads or fewer."
    choices = " + ".join(f"C({tosses}, {heads})" for heads in range(fewer + 1))
    yield Equation("ways", choices, added(ways), sum(ways))
    yield (
        f"There are {2**tosses:,} ways in all, which is 2 to the power {tosses}. Double the "
        "result, because either model could have had the lead."
    )
    yield Equation("p", filled("2 × {} / {}", sum(ways), 2**tosses), p)
    if p < 0.05:
        yield "p is below 0.05, so there is evidence that the accuracies are different."
    else:
        yield (
            "p is above 0.05, so luck could explain the lead. That does not show that the models "
            "are equal. The verdict is unclear."
        )


def nested(ks: Sequence[int], inner: Matrix, outer: Matrix) -> Steps:
    """The two tables hold percentages."""
    yield (
        "In each round, choose the K with the highest inner accuracy. Then read that K's accuracy "
        "on the fold held out, in the same round."
    )
    rows: dict[str, Any] = {}
    earned = []
    for number, (choosing, judging) in enumerate(zip(inner, outer, strict=True), 1):
        best = choosing.index(max(choosing))
        earned.append(ratio(judging[best], 100))
        rows[f"Round {number}"] = [figure(max(choosing) / 100), ks[best], figure(earned[-1])]
    yield Table("", ["Best inner accuracy", "K", "Held-out accuracy"], rows)
    yield f"Round 1 chooses K = {rows['Round 1'][1]}. Take the mean of the last column."
    yield mean_of("nested accuracy", earned)


def permutation_p(real: Any, shuffled: Sequence[Any]) -> Steps:
    as_good = [value for value in shuffled if value >= real]
    yield f"The shuffles that score at least {figure(real)} are: {listed(as_good)}. A tie counts."
    yield "The run with the real labels is one more run, and it counts above and below the line."
    yield Equation("at least as good", added([len(as_good), 1]), len(as_good) + 1)
    yield share("p", len(as_good) + 1, len(shuffled) + 1)
