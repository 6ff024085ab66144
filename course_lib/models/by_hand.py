"""K nearest neighbours and leave-one-out as the lecture does them, in plain Python.

Scale the features, measure the distances, take the K nearest samples, and let them vote. `KNN` and
`choose_k` use numpy on large data, and give the same answers as these functions.
"""

import math
import statistics
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from course_lib.metrics.labels import sorted_order
from course_lib.refusal import Refusal

Point = Sequence[float]  # one sample's features
DISTANCES = ("euclidean", "manhattan", "supremum", "correlation")
SCALINGS = (None, "minmax", "zscore")
FLAT_SAMPLE = (
    "Correlation distance is undefined for a sample whose features are all equal "
    "(after scaling). Choose another distance or scaling."
)


def scaled(points: Sequence[Point], training: Sequence[Point], scaling: str | None) -> list[Point]:
    """The `points` on a scale that is learnt from the `training` points alone.

    "minmax" gives (x − min) / (max − min), and "zscore" gives (x − mean) / standard deviation.

    >>> scaled([[5.0]], training=[[0], [20]], scaling="minmax")
    [[0.25]]
    """
    scales = [scale_of(feature, scaling) for feature in zip(*training, strict=True)]
    return [
        [(x - offset) / spread for x, (offset, spread) in zip(point, scales, strict=True)]
        for point in points
    ]


def scale_of(feature: Sequence[float], scaling: str | None) -> tuple[float, float]:
    """What `scaling` subtracts from a feature with these values, and what it then divides by.

    >>> scale_of([54, 63, 78], "minmax")
    (54, 24)
    """
    if scaling is None:
        return 0, 1
    if min(feature) == max(feature):  # a constant has no spread
        return feature[0], 1
    if scaling == "minmax":
        return min(feature), max(feature) - min(feature)
    return statistics.fmean(feature), statistics.pstdev(feature)


def distance_between(first: Point, second: Point, distance: str) -> float:
    """How far apart two points are.

    From the differences d of their features, "euclidean" is √Σ d², "manhattan" is Σ |d|, and
    "supremum" is the largest |d|. "correlation" is 1 − Pearson's r.

    >>> distance_between([0.625, 0.875], [1, 1], "supremum")
    0.375
    """
    differences = [abs(a - b) for a, b in zip(first, second, strict=True)]
    if distance == "euclidean":
        return math.hypot(*differences)
    if distance == "manhattan":
        return sum(differences)
    if distance == "supremum":
        return max(differences)
    if min(first) == max(first) or min(second) == max(second):
        raise Refusal(FLAT_SAMPLE)
    return round(1 - statistics.correlation(first, second), 12)


def nearest_first(distances: Sequence[float]) -> list[int]:
    """The positions of the `distances`, from the smallest. In a tie, the earlier one comes first.

    >>> nearest_first([0.5, 0.375, 0.375])
    [1, 2, 0]
    """
    return sorted(range(len(distances)), key=lambda place: nine_digits(distances[place]))


def majority(votes: Sequence[Any]) -> Any:
    """The commonest label among the `votes`. In a tie, the label that sorts first wins.

    >>> majority(["M", "F", "M"]), majority(["M", "F"])
    ('M', 'F')
    """
    tally = Counter(votes)
    return max(sorted(tally, key=sorted_order), key=lambda label: tally[label])


def left_out_distances(
    points: Sequence[Point], distance: str, scaling: str | None
) -> list[list[float]]:
    """Row i holds the distances from point i, on a scale that is learnt without point i.

    >>> left_out_distances([[0], [1], [4]], "manhattan", scaling=None)
    [[0.0, 1.0, 4.0], [1.0, 0.0, 3.0], [4.0, 3.0, 0.0]]
    """
    table = []
    for held_out in range(len(points)):
        training = [point for i, point in enumerate(points) if i != held_out]
        in_round = scaled(points, training, scaling)
        table.append([distance_between(in_round[held_out], other, distance) for other in in_round])
    return table


def left_out_neighbours(table: Sequence[Sequence[float]]) -> list[list[int]]:
    """For each row of a `table` of distances, the other samples, from the nearest.

    >>> left_out_neighbours([[0, 1, 4], [1, 0, 3], [4, 3, 0]])
    [[1, 2], [0, 2], [1, 0]]
    """
    return [[j for j in nearest_first(row) if j != i] for i, row in enumerate(table)]


def leave_one_out(neighbours: Sequence[Sequence[int]], actual: Sequence[Any], k: int) -> list[Any]:
    """Each sample's prediction: the majority of the `actual` labels of its `k` first `neighbours`.

    >>> leave_one_out([[1, 2], [0, 2], [1, 0]], actual=["F", "F", "M"], k=1)
    ['F', 'F', 'F']
    """
    return [majority([actual[other] for other in others[:k]]) for others in neighbours]


def ties(sorted_distances: Sequence[float], votes: Sequence[Any]) -> str:
    """Which rules for ties were needed: "distance", "vote", both or neither."""
    tallies = sorted(Counter(votes).values(), reverse=True)
    found = {
        "distance": any(a == b for a, b in pairwise(sorted_distances)),
        "vote": len(tallies) > 1 and tallies[0] == tallies[1],
    }
    return " and ".join(name for name, tied in found.items() if tied)


def nine_digits(distance: float) -> float:
    """A distance without its last binary digits, so that a tie on paper is a tie here.

    >>> 0.3 - 0.2 == 0.2 - 0.1, nine_digits(0.3 - 0.2) == nine_digits(0.2 - 0.1)
    (False, True)
    """
    digits, exponent = math.frexp(distance)
    return math.ldexp(round(digits * 2**30), exponent - 30)
