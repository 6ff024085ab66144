"""Panels on clusterings, judged pair by pair."""

from collections import Counter
from functools import partial
from itertools import count, islice
from typing import TYPE_CHECKING, Any

from course_lib.explore.clusters import view
from course_lib.explore.clusters.view import Sample
from course_lib.explore.kit.controls import control_names, per_sample, slider, steps, switch
from course_lib.explore.kit.handles import click
from course_lib.explore.kit.panel import Panel, Scene, Values
from course_lib.explore.kit.recipes import rebuildable
from course_lib.explore.kit.templating import macros, short
from course_lib.explore.two_by_two.view import tokens
from course_lib.metrics.binary import CELLS, Confusion
from course_lib.metrics.labels import Labels, natural_order
from course_lib.metrics.pairs import PAIR_CLASSES, pair_confusion, rand_index
from course_lib.refusal import Refusal

if TYPE_CHECKING:
    from course_lib.models.features import Features

MOST_DRAWN = 12
MOST_WALKED = 8  # 28 pairs


def rename(actual: Labels, predicted: Labels) -> Panel:
    """Give each cluster another name. Accuracy changes, and the Rand index does not.

    Each cluster's control has the cluster's first name, as text. `result` holds the "accuracy" and
    the "rand" index. The panel uses the first 12 samples.

    actual: each sample's true group.
    predicted: each sample's cluster.

    >>> panel = rename(["a", "a", "b"], ["b", "b", "a"])
    >>> panel.result
    {'accuracy': 0.0, 'rand': 1.0}
    >>> panel.set({"b": "a"})
    >>> panel.result
    {'accuracy': 1.0, 'rand': 1.0}
    """
    return _rename(**_first(actual, predicted, MOST_DRAWN))


@rebuildable
def _rename(samples: list[list[Any]], whole: list[float]) -> Panel:
    start = [Sample(name, str(group), str(cluster)) for name, group, cluster in samples]
    note = view.partial_note(len(start), *whole)
    clusters = sorted({sample.cluster for sample in start}, key=natural_order)
    names = sorted({*clusters, *(sample.group for sample in start)}, key=natural_order)
    # A switch is called by what is in its box, since the box's own name keeps changing.
    holds = {name: next(each.name for each in start if each.cluster == name) for name in clusters}
    controls = {
        name: switch(f"{short(holds[name], 10)}’s cluster", names, name) for name in clusters
    }
    pair_counts = _pair_counts(start)

    def trade(cluster: str, now: Values, name: str) -> Values:
        """Two clusters with one name would be merged, not renamed."""
        return {other: now[cluster] for other in clusters if now[other] == name}

    def show(values: Values) -> Scene:
        if len(set(values.values())) < len(values):
            raise Refusal("Two clusters have the same name. Give each a name of its own.")
        renamed = [sample._replace(cluster=values[sample.cluster]) for sample in start]
        right = sum(sample.group == sample.cluster for sample in renamed)
        picture = view.picture(renamed, list(values.values()))
        html = macros("explore/clusters/view.html").renamed(picture, right, len(start), pair_counts)
        accuracy, index = right / len(start), pair_counts.accuracy
        figures = {"accuracy": accuracy, "the Rand index": index}
        return Scene({"accuracy": accuracy, "rand": index}, html + note, figures)

    links = {cluster: partial(trade, cluster) for cluster in clusters}
    return Panel("Rename the clusters", controls, show, links=links, hint="Choose other names.")


def pairs(actual: Labels, predicted: Labels) -> Panel:
    """Count the pairs of samples into the 2×2 table, one pair at a time.

    The control "pair" says how many have been counted, and `result` is the table so far. The panel
    uses the first 8 samples.

    actual: each sample's true group.
    predicted: each sample's cluster.

    >>> panel = pairs([0, 0, 0, 1, 1], [2, 2, 3, 3, 3])
    >>> panel.set({"pair": 10})
    >>> panel.result
    Confusion(tp=2, fn=2, fp=2, tn=4)
    """
    return _pairs(**_first(actual, predicted, MOST_WALKED))


@rebuildable
def _pairs(samples: list[list[Any]], whole: list[float]) -> Panel:
    start, note = [Sample(*each) for each in samples], view.partial_note(len(samples), *whole)
    walk, clusters = view.all_pairs(start), list(dict.fromkeys(each.cluster for each in start))
    stops = {f"{n} of {len(walk)}": n for n in range(1, len(walk) + 1)}

    def show(values: Values) -> Scene:
        seen = walk[: values["pair"]]
        tally = Counter(pair.cell for pair in seen)
        so_far = Confusion(*(tally[cell] for cell in CELLS), classes=PAIR_CLASSES)
        handles = {pair.name: click({"pair": n}) for n, pair in enumerate(walk, start=1)}
        names = tokens({pair.name: pair.cell for pair in seen}, handles.__getitem__, 13)
        picture = view.picture(start, clusters, seen, arc=75)
        waiting = [(pair.name, handles[pair.name]) for pair in walk[len(seen) :]]
        html = macros("explore/clusters/view.html").walked(
            picture, seen[-1], so_far, names, waiting
        )
        return Scene(so_far, html + note, {cell.upper(): tally[cell] for cell in CELLS})

    presets = {"All pairs": {"pair": len(walk)}}
    controls = {"pair": steps("Pair", stops, 1)}
    return Panel("One pair at a time", controls, show, presets=presets, hint="Click a pair.")


def rand(actual: Labels, predicted: Labels) -> Panel:
    """Move each sample to any cluster, and watch the Rand index and its chance level.

    Each sample has a control under its own name, or else S1, S2 and so on. `result` is the Rand
    index. The panel uses the first 8 samples.

    actual: each sample's true group.
    predicted: each sample's cluster.

    >>> panel = rand([0, 0, 0, 1, 1], [2, 2, 3, 3, 3])
    >>> panel.set({"S3": 2})
    >>> panel.result
    1.0
    """
    return _rand(**_first(actual, predicted, MOST_WALKED))


@rebuildable
def _rand(samples: list[list[Any]], whole: list[float]) -> Panel:
    start, note = [Sample(*each) for each in samples], view.partial_note(len(samples), *whole)
    names = [sample.name for sample in start]
    clusters = _enough_clusters(list(dict.fromkeys(each.cluster for each in start)), len(start))
    controls = per_sample(names, clusters, [sample.cluster for sample in start])

    def show(values: Values) -> Scene:
        moved = [sample._replace(cluster=values[sample.name]) for sample in start]
        index = rand_index([each.group for each in moved], [values[name] for name in names])
        html = macros("explore/clusters/view.html").moved(
            view.trays(moved, clusters),
            view.shortcut(index, clusters),
            view.indices(index.pairs),
        )
        places = {name: f"cluster {short(values[name])}" for name in names}
        return Scene(index, html + note, view.scores(index.pairs), places)

    groups = list(dict.fromkeys(sample.group for sample in start))
    presets = {
        "Perfect": {each.name: clusters[groups.index(each.group)] for each in start},
        "All in one": dict.fromkeys(names, clusters[0]),
        "One each": dict(zip(names, clusters, strict=True)),
    }
    hint = "Drag a sample into another cluster, or into an empty one."
    return Panel("Choose each sample’s cluster", controls, show, presets=presets, hint=hint)


def cluster_map(points: "Features", actual: Labels, predicted: Labels) -> Panel:
    """See a clustering on a map, and compare its Rand index with those of useless clusterings.

    The control "shuffled" deals a percentage of the samples into clusters at random, and
    "clusters" chooses the clustering. `result` is the Rand index.

    points: two columns that place each sample on the map.
    actual: each sample's true group.
    predicted: each sample's cluster.

    >>> panel = cluster_map([[0, 0], [0, 1], [5, 5], [5, 6]], [0, 0, 1, 1], [7, 7, 8, 8])
    >>> panel.set({"clusters": "one each"})
    >>> round(panel.result, 3)
    0.667
    """
    import numpy as np

    from course_lib.explore.clusters.charts import ClusterMap
    from course_lib.metrics.columns import column, encode_pair, line_up
    from course_lib.models.features import numeric_table

    places = numeric_table(points)
    if places.shape[1] != 2:
        raise Refusal(f"A map needs two columns, and points has {places.shape[1]}.")
    truth, guess = encode_pair(
        line_up(points, column(actual, "actual"), ("points", "actual")),
        line_up(points, column(predicted, "predicted"), ("points", "predicted")),
    )
    n, plot = len(places), ClusterMap(places, truth.for_display())
    pair_confusion(truth.codes, guess.codes)  # refuses a single sample
    clusterings = {
        "as given": guess.codes,
        "all in one": np.zeros(n, int),
        "one each": np.arange(n),
    }
    order = np.random.RandomState(0).permutation(n)

    def show(values: Values) -> Scene:
        codes = clusterings[values["clusters"]].copy()
        mixed = order[: n * values["shuffled"] // 100]
        codes[mixed] = codes[np.sort(mixed)]
        index = rand_index(truth.codes, codes)
        maps = macros("explore/clusters/view.html").maps(plot.groups, plot.clusters(codes))
        return Scene(index, maps + view.brief(index.pairs), view.scores(index.pairs))

    controls = {
        "shuffled": slider("Shuffled, %", 0, 0, 100, 5),
        "clusters": switch("Clusters", list(clusterings), "as given"),
    }
    return Panel("A clustering on the map", controls, show)


def _first(actual: Labels, predicted: Labels, most: int) -> dict[str, Any]:
    """As many samples as can be drawn, with the number and the Rand index of all of them."""
    from course_lib.metrics.columns import column, encode_pair, sample_names

    columns = column(actual, "actual"), column(predicted, "predicted")
    whole = [len(columns[0]), pair_confusion(*columns).accuracy]
    groups, clusters = (
        [coded.labels[code] for code in coded.codes[:most]] for coded in encode_pair(*columns)
    )
    names = control_names(sample_names(*columns)[:most])
    samples = [list(each) for each in zip(names, groups, clusters, strict=True)]
    return {"samples": samples, "whole": whole}


def _pair_counts(samples: list[Sample]) -> Confusion:
    return pair_confusion([each.group for each in samples], [each.cluster for each in samples])


def _enough_clusters(given: list[Any], wanted: int) -> list[Any]:
    """The clusters' own names, and new ones until every sample could have a cluster to itself."""
    taken = {str(name).strip() for name in given}
    fresh = (number for number in count(1) if str(number) not in taken)
    added = list(islice(fresh, wanted - len(given)))
    numbered = all(type(name) is int for name in given)
    return sorted([*given, *added]) if numbered else [*given, *map(str, added)]
