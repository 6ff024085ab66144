"""Workings for nearest neighbours, leave-one-out and folds."""

import math
from collections.abc import Sequence
from typing import Any

from course_lib.homework.kinds import Table
from course_lib.homework.kinds.equation import Equation, figure, filled
from course_lib.homework.questions.workings.steps import Steps, listed, share
from course_lib.homework.toolkit import Matrix, mean, numbered, ratio
from course_lib.models.by_hand import left_out_neighbours, majority, nearest_first


def _scaled(value: int, training: Sequence[int]) -> Any:
    return ratio(value - min(training), max(training) - min(training))


def _scaling(name: str, value: int, training: Sequence[int]) -> Equation:
    written = filled("({0} − {1}) / ({2} − {1})", value, min(training), max(training))
    return Equation(name, written, _scaled(value, training))


def scale(features: dict[str, tuple[int, list[int]]]) -> Steps:
    """`features` holds the new patient's value and the training patients' values."""
    yield "Take the minimum and the maximum from the training patients only."
    yield Equation("scaled value", "(value − minimum) / (maximum − minimum)")
    for name, (value, training) in features.items():
        yield _scaling(f"scaled {name}", value, training)
    if any(not 0 <= _scaled(*feature) <= 1 for feature in features.values()):
        yield "A new patient's value may be outside 0 to 1, since it did not help to set the scale."


def scale_then_measure(features: dict[str, tuple[int, list[int]]]) -> Steps:
    yield from scale(features)
    yield "Scale P1 in the same way. Then take the absolute difference in each feature."
    differences = []
    for name, (value, training) in features.items():
        new, first = _scaled(value, training), _scaled(training[0], training)
        differences.append(abs(new - first))
        yield _scaling(f"P1's scaled {name}", training[0], training)
        yield Equation(f"difference in {name}", filled("|{} − {}|", new, first), differences[-1])
    yield "The supremum distance is the larger of the two differences."
    yield Equation("distance", max(differences))


def distances(first: Sequence[Any], second: Sequence[Any]) -> Steps:
    yield "Take the absolute difference in each feature."
    across, up = (abs(a - b) for a, b in zip(first, second, strict=True))
    yield Equation("difference in height", filled("|{} − {}|", first[0], second[0]), across)
    yield Equation("difference in weight", filled("|{} − {}|", first[1], second[1]), up)
    yield "The supremum distance is the larger difference. The Manhattan distance is their sum."
    yield Equation("supremum", max(across, up))
    yield Equation("Manhattan", filled("{} + {}", across, up), across + up)
    yield "The Euclidean distance is the length of the straight line between the two points."
    yield Equation("Euclidean", filled("√({}² + {}²)", across, up), math.hypot(across, up))


def vote(away: Sequence[Any], labels: Sequence[str], ks: Sequence[int]) -> Steps:
    order = nearest_first(away)
    yield "Sort the patients by their distance, with the nearest first."
    yield Table(
        "Patient",
        [f"P{i + 1}" for i in order],
        {"Distance": [figure(away[i]) for i in order], "Label": [labels[i] for i in order]},
    )
    for k in ks:
        votes = [labels[i] for i in order[:k]]
        voters = f"the votes are {listed(votes)}" if k > 1 else f"only P{order[0] + 1} votes"
        yield f"With K = {k}, {voters}. The prediction is {majority(votes)}."


def leave_one_out(table: Matrix, labels: Sequence[str], ks: Sequence[int]) -> Steps:
    names, neighbours = numbered("P", len(labels)), left_out_neighbours(table)
    yield (
        "Hold out one patient at a time, and read that patient's row. Ignore the 0, because the "
        "patient who is held out has no vote."
    )
    right = {}
    for k in ks:
        rows: dict[str, Sequence[object]] = {}
        for name, label, others in zip(names, labels, neighbours, strict=True):
            voters = ", ".join(f"{names[j]} ({labels[j]})" for j in others[:k])
            predicted = majority([labels[j] for j in others[:k]])
            rows[f"{name} ({label})"] = [voters, predicted, "yes" if predicted == label else "no"]
        right[k] = sum(row[-1] == "yes" for row in rows.values())
        rule = f"the {k} nearest patients vote" if k > 1 else "the nearest patient gives the label"
        yield f"With K = {k}, {rule}."
        yield Table("Held out", ["Nearest", "Predicted", "Correct?"], rows)
        yield share("accuracy", right[k], len(labels))
    if len(ks) > 1:
        yield f"Choose K = {max(right, key=right.__getitem__)}, which has the higher accuracy."


def folds(right: Sequence[int], sizes: Sequence[int]) -> Steps:
    yield "For the mean, first work out each fold's own accuracy. Every fold counts equally."
    each = " + ".join(filled("{} / {}", *pair) for pair in zip(right, sizes, strict=True))
    accuracies = list(map(ratio, right, sizes))
    in_decimals = filled(f"({' + '.join(['{}'] * len(sizes))}) / {len(sizes)}", *accuracies)
    yield Equation("mean", f"({each}) / {len(sizes)}", in_decimals, mean(accuracies))
    yield "For the pooled accuracy, add up the counts first. Every patient counts equally."
    yield Equation(
        "pooled",
        f"({' + '.join(map(str, right))}) / ({' + '.join(map(str, sizes))})",
        filled("{} / {}", sum(right), sum(sizes)),
        ratio(sum(right), sum(sizes)),
    )


def rounds(patients: int, fold_count: int, settings: int) -> Steps:
    held_out = patients // fold_count
    yield "Each round holds out one fold, and trains on all the others."
    yield share("held out", patients, fold_count)
    yield Equation("training", filled("{} − {}", patients, held_out), patients - held_out)
    yield "There is one round for each fold, and every value of K needs all the rounds."
    yield Equation("rounds", filled("{} × {}", fold_count, settings), fold_count * settings)


def choose_k(validation: dict[str, Any]) -> Steps:
    best = max(validation, key=validation.__getitem__)
    yield (
        "Do not choose K by training accuracy. With K = 1 it is always 1, because each patient "
        "is their own nearest neighbour."
    )
    yield (
        f"Use the cross-validation accuracy. Its highest value is {figure(validation[best])}, so "
        f"choose K = {best}."
    )


def choose_and_report(validation: dict[str, Any], test: dict[str, Any]) -> Steps:
    best = max(validation, key=validation.__getitem__)
    yield from choose_k(validation)
    yield (
        "That value tends to be too high, because we chose it for being the highest. The test "
        f"patients had no part in the choice, so report their accuracy for K = {best}."
    )
    yield Equation("accuracy to report", test[best])
