"""Leave-one-out worked out: the distances, each round's vote, and the score of each K."""

import math
from collections.abc import Sequence

from markupsafe import Markup

from course_lib.explore.kit.templating import macros, short
from course_lib.metrics.rounding import decimals
from course_lib.models import by_hand
from course_lib.models.loocv import KSearch

MOST_WORKED = 10  # samples; with more, only the scores are shown
MOST_FEATURES = 4  # with more, only the distances are shown, and not their arithmetic
MOST_ROUNDS = 5  # values of K whose votes are shown
MOST_KS = 20  # values of K whose scores are shown


def worked(search: KSearch) -> Markup:
    """Each K's score. For a few samples, the whole working comes before it."""
    view, ranked = macros("explore/neighbours/view.html"), search.ranked_ks
    scores = view.scores_by_k(search, sorted(ranked[:MOST_KS]))
    if len(search.actual) > MOST_WORKED:
        return scores
    numbered = list(search.names) == list(range(len(search.actual)))
    names = [f"S{name + 1}" if numbered else short(name, 12) for name in search.names]
    rounds = {k: search.rounds(k) for k in sorted(ranked[:MOST_ROUNDS])}
    table = [
        dict(zip(others, lengths, strict=True))
        for others, lengths in zip(search.neighbours, search.distances, strict=True)
    ]
    few = search.points is not None and len(search.points[0]) <= MOST_FEATURES
    steps = [_step(search, row) for row in range(len(names))] if few else []
    return view.working(search, names, numbered, steps, table, rounds) + scores


def _step(search: KSearch, held_out: int) -> tuple[list[str], list[str], list[str]]:
    """One round's scaling of each feature, its scaled points, and its distances as sums."""
    points = search.points or []
    training = points[:held_out] + points[held_out + 1 :]
    scales = [by_hand.scale_of(each, search.scaling) for each in zip(*training, strict=True)]
    scaled = by_hand.scaled(points, training, search.scaling)
    return (
        [f"(x − {_term(offset)}) / {_figure(spread)}" for offset, spread in scales],
        [f"({', '.join(map(_figure, point))})" for point in scaled],
        [_sum(scaled[held_out], point, search.distance) for point in scaled],
    )


def _sum(first: Sequence[float], second: Sequence[float], distance: str) -> str:
    differences = [_figure(abs(a - b)) for a, b in zip(first, second, strict=True)]
    if distance == "euclidean":
        return f"√({' + '.join(f'{each}²' for each in differences)})"
    if distance == "manhattan":
        return " + ".join(differences)
    if distance == "supremum":
        return f"max({', '.join(differences)})"
    return f"1 − {_term(1 - by_hand.distance_between(first, second, distance))}"


def _figure(value: float) -> str:
    """As written by hand: three decimals at most, but never fewer than three digits."""
    places = max(3, 2 - math.floor(math.log10(abs(value)))) if abs(value) > 1e-9 else 3
    return decimals(value, places).rstrip("0").removesuffix(".").replace("-", "−")


def _term(value: float) -> str:
    text = _figure(value)
    return f"({text})" if text.startswith("−") else text
