"""Homework 6: logistic regression, and how much of a score is luck."""

import bisect
import itertools
import math
from collections import Counter
from collections.abc import Sequence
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
from course_lib.homework.questions.workings import models
from course_lib.homework.toolkit import WRONG_TOTAL, mean, numbered, ratio, sigmoid
from course_lib.metrics.rounding import decimals

homework = Assignment("hw6", "Homework 6: models and uncertainty")
Weights = dict[str, list[int]]
NO_INTERCEPT = "the intercept left out"
WRONG_DIRECTION = "the nudge in the wrong direction"
CHOSEN_ON_HELD_OUT = "chosen on the fold held out"
PAIRED = ["Both right", "Only A right", "Only B right", "Both wrong"]
# Splits on each side of p = 0.05, for which every slip below gives a p of its own.
CLEAR_SPLITS = [(10, 2), (12, 3), (14, 4), (15, 5), (16, 5)]
UNCLEAR_SPLITS = [(8, 2), (9, 3), (10, 3), (11, 3), (11, 4), (12, 4), (14, 5)]


def _log_loss(risk_1: float, risk_2: float) -> float:
    """Of two patients, the first ill and the second healthy."""
    return -(math.log(risk_1) + math.log(1 - risk_2)) / 2


def _log_loss_slips(risk_1: float, risk_2: float) -> list[Mistake]:
    loss = _log_loss(risk_1, risk_2)
    return [
        Mistake(
            "the probability of the wrong class",
            "P2 is healthy, so the probability given to P2's true class is 1 − ŷ.",
            log_loss=_log_loss(risk_1, 1 - risk_2),
        ),
        Mistake(
            "log to base 10 for ln",
            "You used a calculator's log key. Use ln, which is `math.log` in Python.",
            log_loss=loss / math.log(10),
        ),
        Mistake("a sum for a mean", "You added the two costs. Take their mean.", log_loss=2 * loss),
        Mistake("the minus sign lost", "A cost is −ln, so it is never negative.", log_loss=-loss),
    ]


def _tail(tosses: int, at_most: int) -> Any:
    """The probability of so few heads from a fair coin."""
    return ratio(sum(math.comb(tosses, heads) for heads in range(at_most + 1)), 2**tosses)


def _mcnemar(only_a: int, only_b: int) -> Any:
    return min(1, 2 * _tail(only_a + only_b, min(only_a, only_b)))


def _resampled_counts(draw: Draw, right: int, total: int, resamples: int) -> list[int]:
    """How many are right in each resample: one draw each, among all the ways to resample."""
    ways = [math.comb(total, k) * right**k * (total - right) ** (total - k) for k in range(total)]
    bounds = list(itertools.accumulate(ways))
    return [bisect.bisect(bounds, way) for way in draw.integers(0, total**total - 1, resamples)]


@homework.question(
    "q1",
    "Weigh, add, squash",
    hints=[
        "For each patient, t = w₁ × age + w₂ × glucose + w₀. In Python, the sigmoid is "
        "`1 / (1 + math.exp(-t))`, after `import math`.",
        "P1 is ill, and costs −ln ŷ. P2 is healthy, and costs −ln(1 − ŷ). Take the mean.",
    ],
)
def weigh_add_squash(draw: Draw) -> Worked:
    w1, w2, w0 = *draw.sample(range(2, 6), 2), -draw.integer(2, 5)
    patients = [[tenths / 10 for tenths in draw.sample(range(1, 10), 2)] for _ in range(2)]
    sums = [w1 * age + w2 * glucose + w0 for age, glucose in patients]
    draw.require(all(0.25 < abs(t) < 1.55 for t in sums) and abs(abs(sums[0]) - abs(sums[1])) > 0.1)
    risks = [sigmoid(t) for t in sums]
    mistakes = _log_loss_slips(*risks)
    for part, t in zip(["risk_1", "risk_2"], sums, strict=True):
        mistakes += [
            Mistake(NO_INTERCEPT, f"Add w₀ = {w0} before you squash.", **{part: sigmoid(t - w0)}),
            Mistake(
                "the sign of t in the sigmoid",
                "This is the probability of being healthy. The power of e is −t, so it is "
                "positive when t is negative.",
                **{part: sigmoid(-t)},
            ),
            Mistake("the sum not squashed", "This is t. Put it through the sigmoid.", **{part: t}),
        ]
    rows: dict[str, Any] = {"P1": [*patients[0], "ill"], "P2": [*patients[1], "healthy"]}
    return Worked(
        task="A logistic regression gives the probability that a patient is ill. Work out that "
        "probability for each patient. Then work out the model's log-loss on the two "
        "patients.",
        shown=[
            f"The weights are w₁ = {w1} for age, w₂ = {w2} for glucose, and w₀ = {w0}.",
            Table("Patient", ["Age (scaled)", "Glucose (scaled)", "Truth"], rows),
        ],
        data={"w1": w1, "w2": w2, "w0": w0, "patients": patients},
        parts=[
            Score("risk_1", risks[0]),
            Score("risk_2", risks[1]),
            Score("log_loss", _log_loss(*risks), follows=_log_loss),
        ],
        labels={
            "risk_1": "Probability for P1",
            "risk_2": "Probability for P2",
            "log_loss": "Log-loss",
        },
        working=lambda: models.weigh_add_squash([w1, w2, w0], patients),
        mistakes=mistakes,
        later_mistakes=_log_loss_slips(*(round(risk, 3) for risk in risks)),
    )


@homework.question(
    "q2",
    "One step of gradient descent",
    hints=[
        "Start with the error, y − ŷ, and keep its sign. Should the weight rise or fall?",
        "Work out Δw by each rule, and add it to the old weight. For the intercept, x is 1.",
    ],
)
def one_step(draw: Draw) -> Worked:
    y, guess = draw.integer(0, 1), draw.choice([0.2, 0.3, 0.4, 0.6, 0.7, 0.8])
    x, rate = draw.integer(3, 9) / 10, draw.choice([0.4, 0.5, 0.6, 0.8])
    w1, w0 = draw.integer(4, 19) / 10, -draw.integer(2, 15) / 10
    step, slope = rate * (y - guess), guess * (1 - guess)
    updates = {
        "w1_squared": (w1, step * slope * x),
        "w1_log": (w1, step * x),
        "w0_log": (w0, step),
    }
    mistakes = [
        Mistake(
            "the two rules mixed up",
            "The squared-error rule also multiplies by the slope, ŷ(1 − ŷ).",
            w1_squared=w1 + step * x,
        ),
        Mistake(
            "the two rules mixed up",
            "The log-loss rule does not multiply by the slope, ŷ(1 − ŷ).",
            w1_log=w1 + step * slope * x,
        ),
        Mistake(
            "the two rules mixed up",
            "Use the log-loss rule for the intercept. It has no ŷ(1 − ŷ).",
            w0_log=w0 + step * slope,
        ),
        Mistake(
            "the intercept multiplied by a feature",
            f"The feature {x} belongs to w₁. For w₀, x is 1.",
            w0_log=w0 + step * x,
        ),
    ]
    backwards = (
        f"The error y − ŷ is {'positive' if y else 'negative'}, so the weight must "
        f"{'rise' if y else 'fall'}. Keep the sign, and add the nudge."
    )
    for part, (old, nudge) in updates.items():
        slips = [
            (WRONG_DIRECTION, backwards, old - nudge),
            ("the nudge for the new weight", f"This is Δw. Add it to {old}.", nudge),
            ("the learning rate left out", f"Multiply the nudge by {rate}.", old + nudge / rate),
        ]
        if part != "w0_log":
            slips += [("the feature left out", f"Multiply the nudge by {x}.", old + nudge / x)]
        mistakes += [Mistake(name, text, **{part: value}) for name, text, value in slips]
    return Worked(
        task="A logistic regression learns from one patient. The squared-error rule is Δw = α × "
        "(y − ŷ) × ŷ(1 − ŷ) × x. The log-loss rule is Δw = α × (y − ŷ) × x. Work out the new "
        "weights, starting from the old ones each time.",
        shown=[
            f"Before the step, w₁ = {w1} and w₀ = {w0}. The learning rate is α = {rate}.",
            f"The patient is {'ill' if y else 'healthy'}, so y = {y}. The model gave ŷ = {guess}. "
            f"The feature that w₁ multiplies is x = {x}.",
        ],
        data={"w1": w1, "w0": w0, "rate": rate, "y": y, "guess": guess, "x": x},
        parts=[Score(part, old + nudge) for part, (old, nudge) in updates.items()],
        labels={
            "w1_squared": "New w₁, by the squared-error rule",
            "w1_log": "New w₁, by the log-loss rule",
            "w0_log": "New w₀, by the log-loss rule",
        },
        working=lambda: models.one_step(w1, w0, rate, y, guess, x),
        mistakes=mistakes,
    )


@homework.question(
    "q3",
    "Find the bug in one model per class",
    function="winner",
    hints=[
        "Print each t for the example. Which is the highest? Why does the `if` pass over it?",
        "A t can be as low as you like. Start from something lower still: `-float('inf')`.",
    ],
)
def mend_winner(draw: Draw) -> Coded:
    def sums(weights: Weights, cell: list[int]) -> dict[str, int]:
        return {name: w1 * cell[0] + w2 * cell[1] + w0 for name, (w1, w2, w0) in weights.items()}

    def right(weights: Weights, cell: list[int]) -> str:
        t = sums(weights, cell)
        return max(t, key=t.__getitem__)

    def only_above_zero(weights: Weights, cell: list[int]) -> str | None:
        return right(weights, cell) if max(sums(weights, cell).values()) > 0 else None

    def farthest_from_zero(weights: Weights, cell: list[int]) -> str:
        t = sums(weights, cell)
        return max(t, key=lambda name: abs(t[name]))

    def case() -> tuple[Weights, list[int]]:
        while True:
            weights = {name: [*draw.integers(-3, 2, 2), -draw.integer(1, 4)] for name in "ABC"}
            cell = draw.integers(0, 3, 2)
            if len({abs(t) for t in sums(weights, cell).values()}) == len(weights):
                return weights, cell

    cases = [case() for _ in range(6)]
    # A function that only ever gave None would be told that it has no `return`.
    draw.require(any(only_above_zero(*each) for each in cases))
    return Coded(
        right=right,
        handed_out=only_above_zero,
        cases=cases,
        edges={
            "every t is far below 0": ({"A": [-9, -9, -9], "B": [-8, -8, -8]}, [7, 6]),
            "two models say yes": ({"A": [1, 0, 0], "B": [0, 1, 0], "C": [-1, -1, 0]}, [1, 2]),
        },
        mistakes=[
            WrongCode(
                "the size of t for its value",
                'A very negative t means "surely not mine", so it must not win.',
                farthest_from_zero,
            ),
            WrongCode(
                "the first class as a fallback",
                "When no t is above 0, you answer the first class. The highest t should still win.",
                lambda weights, cell: only_above_zero(weights, cell) or next(iter(weights)),
            ),
            WrongCode(
                NO_INTERCEPT,
                "Your t leaves out w₀.",
                lambda weights, cell: right({k: [*w[:2], 0] for k, w in weights.items()}, cell),
            ),
        ],
    )


@homework.question(
    "q4",
    "The bootstrap by hand",
    hints=[
        "A patient who is drawn twice counts twice. For the interval, 2.5% of 200 is 5 resamples: "
        "count them off from the lowest accuracy, and from the highest.",
        "The interval runs from the lowest to the highest accuracy that is left. To make it half "
        "as wide takes 2 × 2 times the patients.",
    ],
)
def bootstrap_by_hand(draw: Draw) -> Worked:
    total, errors, factor = 20, draw.integer(6, 8), draw.integer(2, 5)
    wrong = sorted(draw.sample(range(1, total + 1), errors))
    drawn = sorted(draw.integers(1, total, total))
    first = sum(patient not in wrong for patient in drawn)
    counts = sorted([first, *_resampled_counts(draw, total - errors, total, 199)])
    # Neighbours agree at each cut, so every definition of a percentile gives the same interval.
    draw.require(counts[4] == counts[5] and counts[-5] == counts[-6])

    def ends(cut: int) -> dict[str, Any]:
        return {"low": ratio(counts[cut], total), "high": ratio(counts[-1 - cut], total)}

    tally = {count / total: times for count, times in Counter(counts).items()}
    scores = list(tally)
    halves = scores[: len(scores) // 2], scores[len(scores) // 2 :]  # one row would be too wide
    share = {2: "half", 3: "a third", 4: "a quarter", 5: "a fifth"}[factor]
    return Worked(
        task="A team resampled its test set 200 times, with replacement. The table, in two "
        "halves, counts the resamples that had each accuracy. Work out the accuracy of the "
        "first resample, the 95% bootstrap interval, and how many test patients the next "
        "study needs in all.",
        shown=[
            f"The test patients are numbered 1 to {total}. The model is wrong on patients "
            f"{', '.join(map(str, wrong))}, and right on the others.",
            f"The first resample drew patients {', '.join(map(str, drawn))}.",
            *(
                Table(
                    "Accuracy", [f"{a:.2f}" for a in half], {"Resamples": [tally[a] for a in half]}
                )
                for half in halves
            ),
            f"The next study wants an interval that is {share} as wide.",
        ],
        data={"total": total, "wrong": wrong, "drawn": drawn, "tally": tally, "factor": factor},
        parts=[
            Score("first", ratio(first, total)),
            *(Score(name, value) for name, value in ends(5).items()),
            Count("patients", total * factor**2),
        ],
        labels={
            "first": "Accuracy of the first resample",
            "low": "Lower end of the interval",
            "high": "Upper end of the interval",
            "patients": "Patients in the next study",
        },
        working=lambda: models.bootstrap(wrong, drawn, counts, factor),
        mistakes=[
            Mistake(
                "repeats dropped from a resample",
                "You counted each patient once. One who is drawn twice counts twice.",
                first=mean(patient not in wrong for patient in set(drawn)),
            ),
            Mistake(
                "the test set for the resample",
                "This is the accuracy on the test set itself. Score the patients who were drawn.",
                first=ratio(total - errors, total),
            ),
            Mistake(
                "error rate for accuracy",
                "This is the share of the resample that the model gets wrong.",
                first=ratio(total - first, total),
            ),
            Mistake(
                "5% cut from each end",
                "That leaves a 90% interval. The two ends share the 5%, so each loses 2.5%.",
                **ends(10),
            ),
            Mistake(
                "the range for the interval",
                "These are the lowest and highest of all 200. Cut off 2.5% at each end first.",
                **ends(0),
            ),
            Mistake(
                "the square root forgotten",
                f"With {factor} times the patients, the width is divided by only √{factor}.",
                patients=total * factor,
            ),
            Mistake(
                "more resamples for more patients",
                f"You started from the 200 resamples. It is the {total} patients that set the "
                "width; more resamples only measure it more steadily.",
                patients=200 * factor**2,
            ),
        ],
        later_mistakes=[
            Mistake(
                "each wrong patient counted once",
                "A patient whom the model gets wrong, and who is drawn twice, makes two errors.",
                first=1 - ratio(len(set(wrong) & set(drawn)), total),
            ),
            Mistake(
                "each right patient counted once",
                "A patient whom the model gets right, and who is drawn twice, counts twice.",
                first=ratio(len(set(drawn) - set(wrong)), total),
            ),
        ],
    )


@homework.question(
    "q5",
    "Two models, the same patients",
    hints=[
        "A patient whom both get right, or both get wrong, favours neither. The others are the "
        "coin tosses.",
        "Add up the probabilities of 0 heads, 1 head, and so on, up to and including the smaller "
        "of the two counts. Double the sum, since either model could have led.",
    ],
)
def two_models(draw: Draw) -> Worked:
    more, fewer = draw.choice(draw.choice([CLEAR_SPLITS, UNCLEAR_SPLITS]))
    table = [draw.integer(120, 260), *draw.shuffled([more, fewer]), draw.integer(6, 25)]
    tosses, p = more + fewer, _mcnemar(more, fewer)
    beyond = 2 * _tail(tosses, fewer - 1)

    def verdict(p: Any) -> str:
        return "different" if p < 0.05 else "unclear"

    misread = "unclear" if p < 0.05 else "different"
    return Worked(
        task="Two models were tried on the same test patients. Compare them with McNemar's exact "
        "test. How many patients count as coin tosses, and what is the two-sided p-value? At "
        "the 0.05 level, do the data show that the accuracies are different, or that they "
        "are equal, or is it unclear?",
        shown=[Table("", PAIRED, {"Patients": table})],
        data=dict(zip(["both_right", "only_a", "only_b", "both_wrong"], table, strict=True)),
        parts=[
            Count("tosses", tosses),
            Score("p", p),
            Choice("verdict", verdict(p), ["different", "equal", "unclear"], follows=verdict),
        ],
        labels={"tosses": "Coin tosses", "p": "p-value"},
        working=lambda: models.mcnemar(table[1], table[2]),
        mistakes=[
            Mistake(
                "every patient as a toss",
                "Where the models agree, the patient favours neither.",
                tosses=sum(table),
            ),
            Mistake(
                "shared errors as tosses",
                f"The {table[3]} whom both get wrong favour neither model.",
                tosses=tosses + table[3],
            ),
            Mistake(
                "one side only",
                "This counts a lead for one model only. Luck could have favoured either.",
                p=p / 2,
            ),
            Mistake(
                "only the split that was seen",
                f"This counts only {more} to {fewer} and its reverse. Add the more uneven splits.",
                p=p - beyond,
            ),
            Mistake(
                "no evidence taken as proof of equality",
                "No p-value can show that two models are equal. A large one says only that luck "
                "could explain the lead.",
                verdict="equal",
            ),
            Mistake(
                "the p-value read the wrong way",
                "Compare p with 0.05. The smaller p is, the more rarely luck gives such a lead.",
                verdict=misread,
            ),
        ],
        later_mistakes=[
            Mistake(
                "only the split that was seen",
                f"This is the chance of exactly {fewer} heads. Add the more uneven splits, and "
                "count both ways round.",
                p=(p - beyond) / 2,
            ),
            Mistake(
                "the split that was seen left out",
                f"Count {more} to {fewer} itself too. Python's `range({fewer})` stops before it.",
                p=beyond,
            ),
        ],
    )


@homework.question(
    "q6",
    "The same accuracies, another verdict",
    hints=[
        "Choose how many only B gets right. The totals then fix the other three counts.",
        "A's lead is the same in both tables. It stands out among few disagreements, and is lost "
        "among many.",
    ],
)
def same_accuracies(draw: Draw) -> Built:
    total = 10 * draw.integer(15, 30)
    right_a = total - draw.integer(28, 45)
    right_b = right_a - draw.integer(7, 10)

    def faults(clear: Any, unclear: Any) -> Faults:
        p = {}
        for name, table in [("clear", clear), ("unclear", unclear)]:
            both, only_a, only_b, neither = read_counts(table, 4)
            if (size := both + only_a + only_b + neither) != total:
                yield WRONG_TOTAL, f"`{name}` holds {size} patients, and should hold {total}."
            if (both + only_b, both + only_a) == (right_a, right_b):
                yield "the two models swapped", f"In `{name}`, only A right must come second."
            if (both + only_a, both + only_b) != (right_a, right_b):
                yield (
                    "an accuracy changed",
                    f"In `{name}`, A is right on {both + only_a} and B on {both + only_b}. They "
                    f"must be right on {right_a} and {right_b}.",
                )
            p[name] = _mcnemar(only_a, only_b)
        if p["clear"] >= 0.05:
            yield "too many disagreements", f"`clear` has p = {decimals(p['clear'])}: too high."
        if p["unclear"] <= 0.2:
            yield "too few disagreements", f"`unclear` has p = {decimals(p['unclear'])}: too low."

    form = "a list of 4 counts: both right, only A right, only B right, both wrong"
    return Built(
        shown=[f"Of {total} test patients, model A is right on {right_a}, and B on {right_b}."],
        data={"total": total, "right_a": right_a, "right_b": right_b},
        forms={"clear": form, "unclear": form},
        faults=faults,
    )


@homework.question(
    "q7",
    "Write the permutation test's p",
    function="permutation_p",
    hints=[
        "Count the shuffled scores that are at least as high as the real one. A tie counts.",
        "The real labels are one more way to deal the labels, and they tie with themselves. So "
        "add 1 to that count, and 1 to the number of shuffles.",
    ],
)
def write_permutation_p(draw: Draw) -> Coded:
    def as_good(real: float, shuffled: list[float]) -> int:
        return sum(score >= real for score in shuffled)

    def right(real: float, shuffled: list[float]) -> Any:
        return ratio(as_good(real, shuffled) + 1, len(shuffled) + 1)

    def case(shuffles: int) -> tuple[float, list[float]]:
        real = draw.integer(12, 14) / 20
        return real, draw.shuffled([real, *(n / 20 for n in draw.integers(6, 15, shuffles - 1))])

    return Coded(
        right=right,
        cases=[case(shuffles) for shuffles in [4, 7, 9, 12, 19]],
        edges={
            "no shuffle does as well": (0.9, [0.5, 0.4, 0.6, 0.55]),
            "every shuffle ties": (0.5, [0.5, 0.5, 0.5]),
        },
        mistakes=[
            WrongCode(
                "ties not counted",
                "A shuffle that equals the real score does at least as well.",
                lambda real, shuffled: ratio(
                    sum(s > real for s in shuffled) + 1, len(shuffled) + 1
                ),
            ),
            WrongCode(
                "the real labels not counted",
                "Count the real labels too, above and below the line. Then p can never be 0.",
                lambda real, shuffled: ratio(as_good(real, shuffled), len(shuffled)),
            ),
            WrongCode(
                "the real labels counted only above the line",
                "Add 1 to the number of shuffles too. Are your brackets in the right place?",
                lambda real, shuffled: ratio(as_good(real, shuffled) + 1, len(shuffled)),
            ),
            WrongCode(
                "the wrong tail",
                "You count the shuffles that do no better than the real labels.",
                lambda real, shuffled: right(-real, [-score for score in shuffled]),
            ),
        ],
    )


@homework.question(
    "q8",
    "Nested cross-validation",
    hints=[
        "The fold held out must have no say in the choice. So which table chooses K?",
        "Each round chooses its own K from the first table. Look that K up in the same round of "
        "the second table, and take the mean of the three scores.",
    ],
)
def nested(draw: Draw) -> Worked:
    ks, rounds = [1, 3, 5, 7], numbered("Round ", 3)
    inner = [draw.sample(range(70, 87), len(ks)) for _ in rounds]
    outer = [draw.sample(range(66, 88, 2), len(ks)) for _ in rounds]

    def best(row: Sequence[int]) -> int:
        return row.index(max(row))

    def score(table: list[list[int]], columns: list[int]) -> Any:
        return mean(row[column] for row, column in zip(table, columns, strict=True)) / 100

    def one_for_all(table: list[list[int]]) -> list[int]:
        totals = [sum(column) for column in zip(*table, strict=True)]
        draw.require(totals.count(max(totals)) == 1)
        return [best(totals)] * len(rounds)

    def shown(corner: str, table: list[list[int]]) -> Table:
        cells = [[f"{n / 100:.2f}" for n in row] for row in table]
        return Table(corner, [f"K = {k}" for k in ks], dict(zip(rounds, cells, strict=True)))

    def by_k(table: list[list[int]]) -> list[dict[int, float]]:
        return [{k: n / 100 for k, n in zip(ks, row, strict=True)} for row in table]

    chosen, peeked = list(map(best, inner)), list(map(best, outer))
    draw.require(score(outer, chosen) < score(inner, chosen))
    return Worked(
        task="A study holds out one of three equal folds in each round. The first table gives "
        "each K's accuracy in an inner cross-validation on the other two folds. The second "
        "gives its accuracy on the fold held out. Which K does nested cross-validation "
        "choose in round 1? What is the nested accuracy of the whole study?",
        shown=[shown("Inner cross-validation", inner), shown("Fold held out", outer)],
        data={"inner": by_k(inner), "held_out": by_k(outer)},
        parts=[Choice("k", ks[chosen[0]], ks), Score("nested", score(outer, chosen))],
        labels={"k": "K in round 1", "nested": "Nested accuracy"},
        working=lambda: models.nested(ks, inner, outer),
        mistakes=[
            Mistake(
                CHOSEN_ON_HELD_OUT,
                "This K is best on the fold held out, which must have no say in the choice.",
                k=ks[peeked[0]],
            ),
            Mistake(
                CHOSEN_ON_HELD_OUT,
                "You took each round's best held-out score. That picks for luck as well as merit.",
                nested=score(outer, peeked),
            ),
            Mistake(
                "the winner's own score reported",
                "These inner scores chose K, so they have some luck in them. Score each winner "
                "on the fold held out.",
                nested=score(inner, chosen),
            ),
            Mistake(
                CHOSEN_ON_HELD_OUT,
                "This is the best column of held-out scores. They cannot both choose and judge.",
                nested=score(outer, one_for_all(outer)),
            ),
            Mistake(
                "one K for every round",
                "Each round chooses its own K. The other rounds' inner scores were worked out on "
                "patients that this round holds out.",
                nested=score(outer, one_for_all(inner)),
            ),
        ],
        later_mistakes=[
            Mistake(
                "round 1's K kept for every round",
                "Each round chooses its own K, from its own row of the first table.",
                nested=score(outer, chosen[:1] * len(rounds)),
            ),
            Mistake(
                "only round 1 scored",
                "This is round 1's score. Take the mean over all three rounds.",
                nested=score(outer[:1], chosen[:1]),
            ),
        ],
    )
