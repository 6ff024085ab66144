"""Short questions for lessons 4 and 5."""

import math
from typing import Any

from course_lib.homework import Choice, Count, Draw, Mistake, Score, Table, Worked
from course_lib.homework.practice import sections
from course_lib.homework.practice.exercise import exercise
from course_lib.homework.questions import hw4
from course_lib.homework.questions.workings import validation
from course_lib.homework.toolkit import mean, numbered, ratio
from course_lib.models.by_hand import majority, nearest_first


@exercise(
    "Min-max scaling",
    sections.KNN,
    "Find the minimum and the maximum among the training patients.",
    "Scaled value = (value − minimum) / (maximum − minimum).",
)
def scaling(draw: Draw) -> Worked:
    weights, new = draw.sample(range(50, 96), 4), draw.integer(55, 99)
    low, high = min(weights), max(weights)
    draw.require(high - low in (20, 25, 30, 40) and low < new != high and new < high + 8)
    refitted = Mistake(
        "scaling fitted on the new patient too",
        "Only the training patients set the minimum and the maximum.",
        weight=1,
    )
    return Worked(
        task="P1 to P4 are the training set. Scale the new patient's weight by min-max scaling.",
        shown=[Table("", [*numbered("P", 4), "New"], {"Weight (kg)": [*weights, new]})],
        data={"training": weights, "new": new},
        parts=[Score("weight", ratio(new - low, high - low))],
        labels={"weight": "Scaled weight"},
        working=lambda: validation.scale({"weight": (new, weights)}),
        mistakes=[
            Mistake(hw4.NO_MINIMUM, f"Subtract {low}, above and below.", weight=ratio(new, high)),
            Mistake(
                hw4.MAXIMUM_FOR_RANGE, f"Divide by {high} − {low}.", weight=ratio(new - low, high)
            ),
            *([refitted] if new > high else []),
        ],
    )


@exercise(
    "Three distances",
    sections.KNN,
    "First find the absolute difference in each feature.",
    "The supremum distance is the larger difference. The Manhattan distance is the sum. The "
    "Euclidean distance is the square root of the sum of the squares.",
)
def distance(draw: Draw) -> Worked:
    heights, weights = ([ratio(n, 10) for n in draw.sample(range(11), 2)] for _ in range(2))
    first, second = zip(heights, weights, strict=True)
    across, up = abs(heights[0] - heights[1]), abs(weights[0] - weights[1])
    right = {"supremum": max(across, up), "manhattan": across + up}
    right["euclidean"] = math.hypot(across, up)
    rows: dict[str, Any] = {"P1": [*map(float, first)], "P2": [*map(float, second)]}
    return Worked(
        task="The features are already scaled. Work out three distances between P1 and P2.",
        shown=[Table("", ["Height", "Weight"], rows)],
        data=rows,
        parts=[Score(name, value) for name, value in right.items()],
        labels={name: f"{name.capitalize()} distance" for name in right},
        working=lambda: validation.distances(first, second),
        mistakes=[
            *(
                Mistake(
                    "one distance for another",
                    f"This is the {other.capitalize()} distance.",
                    **{name: right[other]},
                )
                for name in right
                for other in right
                if other != name
            ),
            Mistake(
                "the smaller difference for the supremum",
                "Supremum means the largest.",
                supremum=min(across, up),
            ),
            Mistake("the root left out", "Now take the square root.", euclidean=across**2 + up**2),
        ],
    )


@exercise(
    "Let the nearest vote",
    sections.KNN,
    "Put the patients in the order of their distance, with the smallest first.",
    "Take the first K of them. The prediction is their most common label.",
)
def vote(draw: Draw) -> Worked:
    away = [n / 100 for n in draw.sample(range(5, 100, 5), 7)]
    labels = draw.shuffled(["M", "F"] * 3 + [draw.choice("MF")])
    nearest = [labels[i] for i in nearest_first(away)]
    right = {k: majority(nearest[:k]) for k in (1, 3, 5)}
    draw.require(len(set(right.values())) > 1)
    rows: dict[str, Any] = {"Distance": [f"{d:.2f}" for d in away], "Label": labels}
    return Worked(
        task="The table gives each training patient's distance to a new patient. Which label does "
        "KNN predict for the new patient?",
        shown=[Table("", numbered("P", 7), rows)],
        data={"distances": away, "labels": labels},
        parts=[Choice(f"k{k}", label, "FM") for k, label in right.items()],
        labels={f"k{k}": f"With K = {k}" for k in right},
        working=lambda: validation.vote(away, labels, list(right)),
    )


def _left_out(draw: Draw, ks: list[int]) -> Worked:
    table, labels = hw4.draw_patients(draw, 5 if len(ks) == 1 else 6)
    right = {k: hw4.left_out_accuracy(table, labels, k) for k in ks}
    draw.require(len(set(right.values())) == len(ks) and min(right.values()) > 0)
    draw.require(len(ks) == 1 or max(right.values()) > 0.5)  # the better K should be of some use
    names = [f"P{number} ({label})" for number, label in enumerate(labels, 1)]
    better = Choice(
        "best_k", str(max(right, key=right.__getitem__)), ["1", "3"], follows=hw4.better_ks
    )
    return Worked(
        task="The table gives the distances between patients. The label in brackets says whether "
        "a patient responds to a drug (R) or not (N). Work out the leave-one-out accuracy of KNN.",
        shown=[Table("", names, dict(zip(names, table, strict=True)))],
        data={"distances": table, "labels": labels},
        parts=[*(Score(f"accuracy_{k}", right[k]) for k in ks), *[better][: len(ks) - 1]],
        labels={"best_k": "The better K"} | {f"accuracy_{k}": f"Accuracy with K = {k}" for k in ks},
        working=lambda: validation.leave_one_out(table, labels, ks),
        mistakes=[
            Mistake(
                hw4.OWN_NEIGHBOUR,
                "You would get this by counting the 0 in each row. The patient who is held out "
                "has no vote.",
                **{f"accuracy_{k}": hw4.left_out_accuracy(table, labels, k, with_self=True)},
            )
            for k in ks
        ],
        later_mistakes=[
            Mistake(
                "error rate for accuracy", "You counted the errors.", **{f"accuracy_{k}": 1 - value}
            )
            for k, value in right.items()
            if value != 0.5
        ],
    )


_LEFT_OUT_HINTS = (
    "Take one row at a time. Ignore its 0, which belongs to the patient who is held out.",
    "The K smallest distances that remain are the voters. Compare their most common label with "
    "the row's own label.",
)


@exercise("Leave one out", sections.LEAVE_ONE_OUT, *_LEFT_OUT_HINTS)
def leave_one_out(draw: Draw) -> Worked:
    return _left_out(draw, [1])


@exercise(
    "Choose K by leaving one out", sections.LEAVE_ONE_OUT, *_LEFT_OUT_HINTS, last_answers="13"
)
def choose_k(draw: Draw) -> Worked:
    return _left_out(draw, [1, 3])


@exercise(
    "The mean of the folds, and the pooled score",
    sections.FOLDS,
    "In the mean, every fold counts equally. In the pooled accuracy, every patient does.",
    "For the mean, divide first and then average. To pool, add first and then divide.",
)
def folds(draw: Draw) -> Worked:
    small = draw.integer(3, 5)
    sizes = [small + 1] * draw.integer(1, 2)
    sizes += [small] * (3 - len(sizes))
    right = [draw.integer(size // 2, size) for size in sizes]
    by_fold, together = mean(map(ratio, right, sizes)), ratio(sum(right), sum(sizes))
    return Worked(
        task="These are the results of 3-fold cross-validation. Work out the mean of the folds' "
        "accuracies, and the pooled accuracy.",
        shown=[Table("Fold", "123", {"Patients": sizes, "Predicted correctly": right})],
        data={"sizes": sizes, "right": right},
        parts=[Score("mean", by_fold), Score("pooled", together)],
        labels={"mean": "Mean of the folds", "pooled": "Pooled accuracy"},
        working=lambda: validation.folds(right, sizes),
        mistakes=[
            Mistake(hw4.POOLED_FOR_MEAN, "Work out each fold's accuracy first.", mean=together),
            Mistake("the mean of folds for pooled", "Add up the counts first.", pooled=by_fold),
        ],
    )


@exercise(
    "Plan a cross-validation",
    sections.PURPOSE,
    "The folds are equally large. Each round holds out one of them.",
    "Each fold is held out once, and that is done again for every value of K.",
)
def rounds(draw: Draw) -> Worked:
    fold_count, size, settings = draw.choice([4, 5, 10]), draw.integer(6, 30), draw.integer(2, 6)
    patients = fold_count * size
    return Worked(
        task=f"A study of {patients} patients compares {settings} values of K by "
        f"{fold_count}-fold cross-validation. How many patients does each round hold out, and "
        "how many does it train on? How many rounds does it take to try every K?",
        data={"patients": patients, "folds": fold_count, "settings": settings},
        parts=[
            Count("held_out", size),
            Count("training", patients - size, follows=lambda held_out: patients - held_out),
            Count("rounds", fold_count * settings),
        ],
        labels={
            "held_out": "Patients held out",
            "training": "Training patients",
            "rounds": "Rounds in all",
        },
        working=lambda: validation.rounds(patients, fold_count, settings),
        mistakes=[
            Mistake(
                "the number of folds for their size",
                f"There are {fold_count} folds. How many patients are in each?",
                held_out=fold_count,
            ),
            Mistake("the held-out fold trained on", "Leave that fold out.", training=patients),
            Mistake("only one K tried", "Every K needs all the rounds.", rounds=fold_count),
            Mistake("one round for each K", "Each fold is held out once.", rounds=settings),
        ],
    )


@exercise(
    "Training accuracy or validation accuracy?",
    sections.OVERFITTING,
    "Which row was measured on patients that the model had not seen?",
    "A model can score well in training by memorising. Choose by the other row.",
)
def overfitting(draw: Draw) -> Worked:
    ks, best = ["1", "3", "9", "25", "75"], draw.integer(1, 3)
    training = [100, *sorted(draw.sample(range(88, 98), 4), reverse=True)]
    peak = draw.integer(82, 87)
    validated = [peak - 4 * abs(i - best) + (i != best) * draw.integer(0, 2) for i in range(5)]
    rows: dict[str, Any] = {
        name: [f"{n / 100:.2f}" for n in row]
        for name, row in [("Training", training), ("Cross-validation", validated)]
    }
    by_k = {k: ratio(n, 100) for k, n in zip(ks, validated, strict=True)}
    return Worked(
        task="The table gives the accuracy of KNN for five values of K. Which K should you choose?",
        shown=[Table("K", ks, rows)],
        data={"validation": validated},
        parts=[Choice("k", ks[best], ks)],
        working=lambda: validation.choose_k(by_k),
        mistakes=[
            Mistake(
                "chosen on the training data",
                "With K = 1, each training patient is their own nearest neighbour.",
                k="1",
            ),
        ],
    )
