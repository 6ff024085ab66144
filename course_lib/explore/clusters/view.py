"""Samples in their clusters, the pairs between them, and the Rand index worked out."""

from collections.abc import Sequence
from functools import partial
from itertools import combinations
from typing import Any, NamedTuple

from markupsafe import Markup

from course_lib.explore.kit.handles import drag_to
from course_lib.explore.kit.templating import CLASS_COLOURS, macros
from course_lib.explore.two_by_two.view import cell_name
from course_lib.metrics.binary import Confusion
from course_lib.metrics.labels import natural_order
from course_lib.metrics.pairs import RandIndex, adjusted_rand, chance_rand

MOST_IN_CROSS_TABLE = 8  # groups, or clusters
_template = partial(macros, "explore/clusters/view.html")


class Sample(NamedTuple):
    name: str
    group: Any
    cluster: Any


class Pair(NamedTuple):
    first: Sample
    second: Sample

    @property
    def name(self) -> str:
        return f"{self.first.name}\N{NON-BREAKING HYPHEN}{self.second.name}"

    @property
    def cell(self) -> str:
        first, second = self
        return cell_name(first.group == second.group, first.cluster == second.cluster)


def all_pairs(samples: Sequence[Sample]) -> list[Pair]:
    return [Pair(*two) for two in combinations(samples, 2)]


def scores(pairs: Confusion) -> dict[str, float]:
    return {
        "the Rand index": pairs.accuracy,
        "the chance level": chance_rand(pairs),
        "the adjusted index": adjusted_rand(pairs),
    }


def worked(result: RandIndex) -> Markup:
    """The pairs counted from the cross-table, if that is small, and then the indices."""
    groups, clusters = ({key[side] for key in result.overlaps} for side in (0, 1))
    if max(len(groups), len(clusters)) > MOST_IN_CROSS_TABLE:
        return brief(result.pairs)
    counted = shortcut(result, sorted(clusters, key=natural_order))
    return _template().counted(counted, brief(result.pairs))


def brief(pairs: Confusion) -> Markup:
    """The table of pairs beside the indices."""
    return _template().worked(pairs, *scores(pairs).values())


def partial_note(drawn: int, total: float, rand: float) -> Markup:
    return _template().partial(drawn, total, rand) if drawn < total else Markup()


def indices(pairs: Confusion) -> Markup:
    """The Rand index, its chance level and the adjusted index, without the table."""
    return _template().indices(pairs, *scores(pairs).values())


def shortcut(index: RandIndex, clusters: Sequence[Any]) -> Markup:
    """The cross-table, and the pair counts that its cells and totals give."""
    groups = sorted({group for group, _ in index.overlaps}, key=natural_order)
    rows = [[index.overlaps[group, cluster] for cluster in clusters] for group in groups]
    return _template().shortcut(groups, clusters, rows, index.pairs)


def picture(
    samples: Sequence[Sample], clusters: Sequence[Any], joined: Sequence[Pair] = (), arc: int = 0
) -> Markup:
    """Each cluster is a box of samples. Arcs, `arc` high at most, join pairs; the last is bold."""
    step, space = min(76, (440 if arc else 520) // len(samples)), 12
    boxes, x = [], 4
    place: dict[str, float] = {}
    for cluster in clusters:
        if members := [sample for sample in samples if sample.cluster == cluster]:
            boxes.append((cluster, members, x, step * len(members)))
            place |= {each.name: x + step * (n + 0.5) for n, each in enumerate(members)}
            x += step * len(members) + space
    return _template().picture(boxes, place, _colours(samples), joined, x, arc, step)


def trays(samples: Sequence[Sample], clusters: Sequence[Any]) -> Markup:
    """A tray for each cluster, empty or not, so that none moves while a sample is dragged."""
    zones = [str(place) for place in range(len(clusters))]
    handles = {
        name: drag_to({zone: {name: to} for zone, to in zip(zones, clusters, strict=True)}, name)
        for name, _, _ in samples
    }
    members = [[each for each in samples if each.cluster == cluster] for cluster in clusters]
    boxes = zip(zones, clusters, members, strict=True)
    return _template().trays(list(boxes), handles, _colours(samples))


def _colours(samples: Sequence[Sample]) -> dict[Any, str]:
    groups = dict.fromkeys(sample.group for sample in samples)
    return dict(zip(groups, CLASS_COLOURS, strict=False))
