"""Short questions for the later lessons, where the homework asks for code or for long sums."""

from typing import Any

from course_lib.homework import Draw, Mistake, Score, Table, Worked
from course_lib.homework.practice import sections
from course_lib.homework.practice.exercise import exercise
from course_lib.homework.questions.workings import medicine, models
from course_lib.homework.toolkit import mean, numbered, ratio


@exercise(
    "The p-value of a permutation test",
    sections.PERMUTATION,
    "Count the shuffles that score at least as well as the real labels. A tie counts.",
    "Add 1 to that count, and 1 to the number of shuffles.",
)
def permutation(draw: Draw) -> Worked:
    real = draw.integer(12, 14) / 20
    shuffled = draw.shuffled([real, *(n / 20 for n in draw.integers(7, 15, draw.integer(6, 10)))])
    runs, as_good = len(shuffled), sum(score >= real for score in shuffled)
    return Worked(
        task="Work out the p-value: the proportion of all the runs that score at least as well as "
        "the real labels. The run with the real labels counts as one of the runs.",
        shown=[
            f"With the real labels, a model's accuracy is {real:.2f}.",
            f"With shuffled labels, it is {', '.join(f'{score:.2f}' for score in shuffled)}.",
        ],
        data={"real": real, "shuffled": shuffled},
        parts=[Score("p", ratio(as_good + 1, runs + 1))],
        labels={"p": "p-value"},
        working=lambda: models.permutation_p(real, shuffled),
        mistakes=[
            Mistake(
                "the real labels not counted",
                "Add 1 above the line and 1 below it.",
                p=ratio(as_good, runs),
            ),
            Mistake(
                "ties not counted",
                "A shuffle that equals the real score does at least as well.",
                p=ratio(as_good - shuffled.count(real) + 1, runs + 1),
            ),
        ],
    )


@exercise(
    "Join two files by name",
    sections.OWN_FILE,
    "The two files are in different orders. Match the samples by name.",
    "The baseline is the accuracy of always answering the commonest true label.",
)
def join(draw: Draw) -> Worked:
    names = numbered("S", 7)
    truth = {name: draw.choice("TTB") for name in draw.shuffled(names)}
    predicted = {name: draw.choice([truth[name], truth[name], *"TB"]) for name in names}
    labels, answers = list(truth.values()), list(predicted.values())
    draw.require(len(set(labels)) > 1)

    def largest(column: list[str]) -> Any:
        return ratio(max(map(column.count, column)), len(column))

    return Worked(
        task="One file holds a model's predictions, and another holds the true labels. Work out "
        "the accuracy, and the baseline: the best accuracy of giving every sample one answer.",
        shown=[
            Table("Sample", names, {"Predicted": answers}),
            Table("Sample", list(truth), {"Label": labels}),
        ],
        data={"predicted": predicted, "truth": truth},
        parts=[
            Score("accuracy", mean(predicted[name] == truth[name] for name in names)),
            Score("baseline", largest(labels)),
        ],
        working=lambda: medicine.join_by_name(predicted, truth),
        mistakes=[
            Mistake(
                "joined by position",
                "You would get this by comparing the two rows as they stand. Match the names.",
                accuracy=mean(a == b for a, b in zip(labels, answers, strict=True)),
            ),
            Mistake(
                "the baseline from the predictions",
                "The baseline depends only on the true labels.",
                baseline=largest(answers),
            ),
        ],
    )


@exercise(
    "The Brier score",
    sections.BRIER,
    "For each patient, subtract the outcome from the risk, and square the result.",
    "The Brier score is the mean of those squares.",
)
def brier(draw: Draw) -> Worked:
    risks = [ratio(n, 10) for n in draw.sample(range(1, 10), 4)]
    outcomes = [int(draw.integer(0, 10) < 10 * risk) for risk in risks]
    draw.require(len(set(outcomes)) > 1)
    errors = [abs(risk - outcome) for risk, outcome in zip(risks, outcomes, strict=True)]
    right = mean(error**2 for error in errors)
    rows: dict[str, Any] = {"Risk": [*map(float, risks)], "Outcome": outcomes}
    return Worked(
        task="Work out the model's Brier score. An outcome of 1 means ill, and 0 means healthy.",
        shown=[Table("Patient", numbered("P", 4), rows)],
        data=rows,
        parts=[Score("brier", right)],
        labels={"brier": "Brier score"},
        working=lambda: medicine.brier(risks, outcomes),
        mistakes=[
            Mistake("errors not squared", "Square each error first.", brier=mean(errors)),
            Mistake("a sum for a mean", "Divide by the 4 patients.", brier=4 * right),
        ],
    )
