"""Homework 4: nearest neighbours and cross-validation."""

import itertools
import math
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
    Refusal,
    Score,
    Table,
    Worked,
    WrongCode,
    read_list,
    read_number,
)
from course_lib.homework.questions.workings import validation
from course_lib.homework.toolkit import Matrix, mean, numbered, ratio, sole_best
from course_lib.models import by_hand

homework = Assignment("hw4", "Homework 4: KNN and cross-validation")
OWN_NEIGHBOUR = "a point as its own neighbour"
NO_MINIMUM = "the minimum not subtracted"
MAXIMUM_FOR_RANGE = "divided by the maximum, not the range"
TRAINING_SCORE = "the training score reported"
POOLED_FOR_MEAN = "pooled for the mean of folds"


def draw_patients(draw: Draw, count: int) -> tuple[Matrix, list[str]]:
    """Manhattan distances, with no ties in any row, and labels that loosely follow them."""
    while True:
        labels = draw.shuffled((["R", "N"] * count)[:count])
        points = [(draw.integer(0, 60) + 18 * (x == "R"), draw.integer(0, 40)) for x in labels]
        table = [[abs(x - u) + abs(y - v) for u, v in points] for x, y in points]
        if all(len(set(row)) == count for row in table):
            return table, labels


def left_out_accuracy(
    distances: Matrix, labels: list[str], k: int, *, with_self: bool = False
) -> Any:
    if with_self:
        neighbours = [by_hand.nearest_first(row) for row in distances]
    else:
        neighbours = by_hand.left_out_neighbours(distances)
    predicted = by_hand.leave_one_out(neighbours, labels, k)
    return mean(guess == label for guess, label in zip(predicted, labels, strict=True))


def better_ks(accuracy_1: float, accuracy_3: float) -> set[str]:
    if math.isclose(accuracy_1, accuracy_3, abs_tol=0.001):
        return {"1", "3"}
    return {"1" if accuracy_1 > accuracy_3 else "3"}


@homework.question(
    "q1",
    "Scale, then measure",
    hints=[
        "Scaled value = (value − minimum) / (maximum − minimum), with the minimum and maximum "
        "of the four training patients. A new patient may be outside 0 to 1.",
        "Scale P1 in the same way. The supremum distance is the larger of the two differences.",
    ],
)
def scale_then_measure(draw: Draw) -> Worked:
    ages, glucoses = draw.sample(range(25, 70), 4), draw.sample(range(80, 160), 4)
    new_age, new_glucose = draw.integer(30, 60), max(glucoses) + draw.integer(5, 20)
    draw.require(min(ages) < new_age < max(ages) and max(glucoses) - min(glucoses) > 30)
    features = {"age": (new_age, ages), "glucose": (new_glucose, glucoses)}

    def scaled(value: int, among: list[int]) -> Any:
        return ratio(value - min(among), max(among) - min(among))

    def differences(age: Any, glucose: Any) -> list[Any]:
        return [abs(age - scaled(ages[0], ages)), abs(glucose - scaled(glucoses[0], glucoses))]

    age, glucose = scaled(new_age, ages), scaled(new_glucose, glucoses)
    across, up = differences(age, glucose)
    rows: dict[str, Any] = {"Age": [*ages, new_age], "Glucose (mg/dL)": [*glucoses, new_glucose]}
    return Worked(
        task="P1 to P4 are the training set, and a new patient arrives. Scale the new patient's "
        "age and glucose by min-max scaling that is fitted on the training set. Then work "
        "out the supremum distance from the new patient to P1, in scaled values.",
        shown=[Table("Patient", [*numbered("P", 4), "New"], rows)],
        data={"ages": ages, "glucoses": glucoses, "new_age": new_age, "new_glucose": new_glucose},
        parts=[
            Score("age", age),
            Score("glucose", glucose),
            Score(
                "distance",
                max(across, up),
                follows=lambda age, glucose: max(differences(age, glucose)),
            ),
        ],
        labels={
            "age": "Scaled age",
            "glucose": "Scaled glucose",
            "distance": "Supremum distance to P1",
        },
        working=lambda: validation.scale_then_measure(features),
        mistakes=[
            Mistake(
                "scaling fitted on the new patient too",
                f"You took {new_glucose} as the maximum. Only the training patients set the scale.",
                glucose=1,
            ),
            Mistake(
                NO_MINIMUM,
                f"You divided by the maximum, {max(ages)}. The youngest patient should land on 0.",
                age=ratio(new_age, max(ages)),
            ),
            Mistake(
                "Euclidean for supremum",
                "You combined the two differences by Pythagoras. The supremum keeps only one.",
                distance=math.sqrt(across**2 + up**2),
            ),
            Mistake(
                "Manhattan for supremum",
                "You added the two differences. The supremum keeps only one.",
                distance=across + up,
            ),
            Mistake(
                "distance before scaling",
                "This is in years or mg/dL. Measure between the scaled values.",
                distance=max(abs(new_age - ages[0]), new_glucose - glucoses[0]),
            ),
        ],
        later_mistakes=[
            Mistake(
                NO_MINIMUM,
                f"You divided by {max(glucoses)}. The lowest glucose should land on 0.",
                glucose=ratio(new_glucose, max(glucoses)),
            ),
            Mistake(
                MAXIMUM_FOR_RANGE,
                f"You divided by {max(ages)}. The oldest patient should land on 1.",
                age=ratio(new_age - min(ages), max(ages)),
            ),
            Mistake(
                MAXIMUM_FOR_RANGE,
                f"You divided by {max(glucoses)}. That training patient should land on 1.",
                glucose=ratio(new_glucose - min(glucoses), max(glucoses)),
            ),
            Mistake(
                "the smaller difference for the supremum",
                "You kept the smaller of the two differences. Supremum means the largest.",
                distance=min(across, up),
            ),
        ],
    )


@homework.question(
    "q2",
    "Leave one out by hand",
    hints=[
        "Take one row at a time. Ignore its 0, which belongs to the patient who is held out.",
        "In each row, mark the three smallest distances that remain. The smallest gives the "
        "prediction for K = 1, and the vote of all three gives it for K = 3.",
    ],
)
def leave_one_out(draw: Draw) -> Worked:
    distances, labels = draw_patients(draw, 7)
    one, three = left_out_accuracy(distances, labels, 1), left_out_accuracy(distances, labels, 3)
    draw.require(one != three and max(one, three) > Fraction(4, 7))
    names = [f"P{number} ({label})" for number, label in enumerate(labels, 1)]
    return Worked(
        task="The table gives the distances between seven patients. The label in brackets says "
        "whether a patient responds to a drug (R) or not (N). Work out the leave-one-out "
        "accuracy for K = 1 and for K = 3, and choose the better K.",
        shown=[Table("Distance", names, dict(zip(names, distances, strict=True)))],
        data={"distances": distances, "labels": labels},
        parts=[
            Score("accuracy_1", one),
            Score("accuracy_3", three),
            Choice("best_k", "1" if one > three else "3", ["1", "3"], follows=better_ks),
        ],
        labels={
            "accuracy_1": "Accuracy with K = 1",
            "accuracy_3": "Accuracy with K = 3",
            "best_k": "The better K",
        },
        working=lambda: validation.leave_one_out(distances, labels, [1, 3]),
        mistakes=[
            Mistake(
                OWN_NEIGHBOUR,
                f"You would get this by predicting {names[0]} from P1 itself, at distance 0. The "
                "patient who is left out has no vote.",
                accuracy_1=1,
            ),
            Mistake(
                OWN_NEIGHBOUR,
                "You would get this by letting the 0 in each row be one of the three neighbours.",
                accuracy_3=left_out_accuracy(distances, labels, 3, with_self=True),
            ),
            Mistake(
                "error rate for accuracy",
                "These are the shares of the seven who are predicted wrongly.",
                accuracy_1=1 - one,
                accuracy_3=1 - three,
            ),
            Mistake(
                "the lower accuracy chosen",
                "Choose the K that predicts more of the left-out patients rightly.",
                best_k="3" if one > three else "1",
            ),
        ],
        later_mistakes=[
            Mistake(
                "error rate for accuracy",
                "This is the proportion that is predicted wrongly.",
                accuracy_1=1 - one,
            ),
            Mistake(
                "error rate for accuracy",
                "This is the proportion that is predicted wrongly.",
                accuracy_3=1 - three,
            ),
            Mistake(
                "the two values of K swapped",
                "Each accuracy is right, but it belongs to the other K.",
                accuracy_1=three,
                accuracy_3=one,
            ),
        ],
    )


@homework.question(
    "q3",
    "Folds of unequal size",
    hints=[
        "In the mean, every hospital counts equally. In the pooled accuracy, every patient does.",
        "For the mean, divide first and then average. For the pooled score, add first and then "
        "divide.",
    ],
)
def unequal_folds(draw: Draw) -> Worked:
    sizes = draw.shuffled([draw.integer(*span) for span in [(6, 12), (15, 25), (30, 45), (60, 90)]])
    right = [draw.integer(size // 2, size - 1) for size in sizes]
    by_fold, pooled = mean(map(ratio, right, sizes)), ratio(sum(right), sum(sizes))
    return Worked(
        task="A study holds out each of four hospitals in turn, and trains on the other three. "
        "Work out the mean of the four folds' accuracies. Then work out the pooled accuracy, "
        "over all the predictions together.",
        shown=[Table("Hospital held out", "ABCD", {"Patients": sizes, "Predicted rightly": right})],
        data={"sizes": sizes, "right": right},
        parts=[Score("mean", by_fold), Score("pooled", pooled)],
        labels={"mean": "Mean of the folds", "pooled": "Pooled accuracy"},
        working=lambda: validation.folds(right, sizes),
        mistakes=[
            Mistake(
                POOLED_FOR_MEAN,
                f"You divided by all {sum(sizes)} patients at once. Give each hospital its own "
                "accuracy first.",
                mean=pooled,
            ),
            Mistake(
                "the mean of folds for pooled",
                f"This gives the hospital of {min(sizes)} as much say as that of {max(sizes)}.",
                pooled=by_fold,
            ),
        ],
    )


@homework.question(
    "q4",
    "Write leave-one-out",
    function="loocv_accuracy",
    hints=[
        "For each patient i, list the other patients' row numbers, and sort that list with "
        "`key=lambda j: distances[i][j]`.",
        "Take the labels of the first k. `max(votes, key=votes.count)` is the commonest item of "
        "the list `votes`. Count how often it equals `labels[i]`.",
    ],
)
def write_loocv(draw: Draw) -> Coded:
    def right(distances: Matrix, labels: list[str], k: int) -> Any:
        return left_out_accuracy(distances, labels, k)

    def with_self(distances: Matrix, labels: list[str], k: int) -> Any:
        return left_out_accuracy(distances, labels, k, with_self=True)

    def line(*places: int) -> Matrix:
        return [[abs(a - b) for b in places] for a in places]

    return Coded(
        right=right,
        cases=[(*draw_patients(draw, n), k) for n, k in [(4, 1), (5, 3), (6, 1), (7, 3), (8, 5)]],
        edges={
            "two patients are at distance 0": (line(0, 0, 10, 11), ["R", "N", "N", "N"], 1),
            "all the other patients vote": (line(0, 1, 3, 7), ["R", "R", "N", "R"], 3),
            "there are three classes": (line(0, 1, 5, 7, 15, 18), list("AABBCA"), 1),
        },
        mistakes=[
            WrongCode(OWN_NEIGHBOUR, "The patient who is left out still gets a vote.", with_self),
            WrongCode(
                "K ignored",
                "You use only the nearest neighbour, whatever `k` is.",
                lambda distances, labels, k: right(distances, labels, 1),
            ),
            WrongCode(
                "the farthest for the nearest",
                "You take the largest distances.",
                lambda table, labels, k: right([[-d for d in row] for row in table], labels, k),
            ),
            WrongCode(
                "a count for a share",
                "You return how many are right, not what share.",
                lambda distances, labels, k: right(distances, labels, k) * len(labels),
            ),
        ],
    )


@homework.question(
    "q5",
    "Find the bug in the mean of folds",
    function="mean_of_folds",
    hints=[
        "Print `scores` before the `return`, and compare each entry with its own fold.",
        "The first fold's score is right. What do the counters hold when the second begins?",
    ],
)
def mend_mean_of_folds(draw: Draw) -> Coded:
    def right(folds: Matrix) -> Any:
        return mean(map(mean, folds))

    def running(folds: Matrix) -> list[Any]:
        return [mean(so_far) for so_far in itertools.accumulate(folds)]

    return Coded(
        right=right,
        handed_out=lambda folds: mean(running(folds)),
        cases=[
            ([draw.choices([1, 1, 0], draw.integer(2, 6)) for _ in range(folds)],)
            for folds in [2, 3, 3, 4, 5]
        ],
        edges={
            "each fold holds one sample": ([[1], [0], [0], [1], [1]],),
            "a whole fold is wrong": ([[1, 1, 1], [0, 0]],),
        },
        mistakes=[
            WrongCode(
                POOLED_FOR_MEAN,
                "You now divide all the right predictions by all the samples.",
                lambda folds: running(folds)[-1],
            ),
            WrongCode(
                "only the last fold scored",
                "Your result is the last fold's accuracy alone.",
                lambda folds: mean(folds[-1]),
            ),
        ],
    )


@homework.question(
    "q6",
    "Perfect in training, always wrong when held out",
    hints=[
        "Every patient's nearest neighbour must be from the other class. Try two patients first.",
        "Build small groups far from each other. A group can be a pair, or one N between two "
        "R at slightly different distances.",
    ],
)
def always_wrong(draw: Draw) -> Built:
    fewer = draw.integer(3, 5)
    more = fewer + draw.integer(1, 3)

    def faults(responders: Any, non_responders: Any) -> Faults:
        points = [(read_number(x), "R") for x in read_list(responders, more)]
        points += [(read_number(x), "N") for x in read_list(non_responders, fewer)]
        places = [place for place, _ in points]
        if not all(map(math.isfinite, places)):
            raise Refusal("Every value must be an ordinary, finite number.")
        if len(set(places)) < len(places):
            yield "two patients with one value", "Give every patient a different value."
        for place, label in points:
            gaps = [(abs(place - other), its) for other, its in points if other != place]
            nearest = {its for gap, its in gaps if math.isclose(gap, min(gaps)[0])}
            if len(nearest) > 1:
                yield "a tie decides it", f"The {label} at {place:g} has R and N equally near."
            if nearest == {label}:
                yield (
                    "a patient predicted rightly",
                    f"The nearest neighbour of the {label} at {place:g} is also {label}.",
                )

    return Built(
        shown=[f"Place {more} responders (R) and {fewer} non-responders (N)."],
        data={"responders": more, "non_responders": fewer},
        forms={
            "responders": f"a list of {more} numbers",
            "non_responders": f"a list of {fewer} numbers",
        },
        faults=faults,
    )


@homework.question(
    "q7",
    "Choose K, and report honestly",
    hints=[
        "Each row has one job. Which row may be used to make a choice? Which must play no part "
        "in any choice, if it is to stay a fair estimate?",
        "Choose by cross-validation. Then look up the chosen K in the row that you have not used.",
    ],
)
def choose_and_report(draw: Draw) -> Worked:
    ks = ["1", "3", "5", "7", "9"]
    percents = {
        "Training": [100, *sorted(draw.sample(range(89, 97), 4), reverse=True)],
        "Cross-validation": draw.sample(range(76, 89), 5),
        "Test": draw.sample(range(70, 85), 5),
    }
    training, validated, test = (
        {k: Fraction(n, 100) for k, n in zip(ks, row, strict=True)} for row in percents.values()
    )
    best, best_on_test = sole_best(validated) or "", sole_best(test) or ""
    draw.require(validated[best] > test[best])
    already_seen = "The model has seen those patients. New ones will be harder."
    rows: dict[str, Any] = {name: [f"{n / 100:.2f}" for n in row] for name, row in percents.items()}
    return Worked(
        task="A team tried five values of K. They recorded the accuracy on the training patients, "
        "in cross-validation within those patients, and on separate test patients. Which K "
        "should they choose? Which accuracy should they report as the one to expect on new "
        "patients?",
        shown=[Table("Accuracy", [f"K = {k}" for k in ks], rows)],
        data={
            name: {int(k): float(score) for k, score in row.items()}
            for name, row in [("training", training), ("validation", validated), ("test", test)]
        },
        parts=[Choice("k", best, ks), Score("report", test[best], follows=lambda k: test[k])],
        labels={"k": "K to choose", "report": "Accuracy to report"},
        working=lambda: validation.choose_and_report(validated, test),
        mistakes=[
            Mistake(
                "chosen on the training data",
                "With K = 1 each training patient is their own neighbour, so 1.00 means nothing.",
                k="1",
            ),
            Mistake(
                "chosen on the test data",
                f"K = {best_on_test} is best on the test patients. Once they have made the "
                "choice, they can no longer judge it.",
                k=best_on_test,
            ),
            Mistake(
                "the winner's own score reported",
                f"{float(validated[best]):.2f} is the highest of five, so it has some luck in it.",
                report=validated[best],
            ),
            Mistake(TRAINING_SCORE, already_seen, report=training[best]),
        ],
        later_mistakes=[
            Mistake(
                "the best test score reported",
                f"This is the test score of K = {best_on_test}. Report that of the K you chose.",
                report=test[best_on_test],
            ),
            *(Mistake(TRAINING_SCORE, already_seen, report=score) for score in training.values()),
        ],
    )
