"""Panels on clusterings, judged pair by pair."""

from collections import Counter
from functools import partial
from itertools import count, islice
from typing import Any

import numpy as np
from markupsafe import Markup

from course_lib.explore.clusters import view as views
from course_lib.explore.clusters.view import Sample
from course_lib.explore.kit.controls import control_names, per_sample, slider, steps, switch
from course_lib.explore.kit.handles import click
from course_lib.explore.kit.panel import Panel, Scene, Values
from course_lib.explore.kit.templating import macros, short
from course_lib.explore.two_by_two import view as binary
from course_lib.metrics.binary import CELLS, Confusion
from course_lib.metrics.labels import (
    Labels,
    column,
    encode_pair,
    line_up,
    natural_order,
    sample_names,
)
from course_lib.metrics.pairs import PAIR_CLASSES, pair_confusion, rand_index
from course_lib.models.features import Features, numeric_table
from course_lib.refusal import Refusal

MOST_DRAWN = 12
MOST_WALKED = 8  # 28 pairs


def rename(actual: Labels, predicted: Labels) -> Panel:
    """Give each cluster another name. `result` holds the "accuracy" and the "rand" index."""
    given, note = _first(actual, predicted, MOST_DRAWN)
    start = [Sample(name, str(group), str(cluster)) for name, group, cluster in given]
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
        renamed = [sample._replace(cluster=values[sample.cluster]) for sample in start]
        right = sum(sample.group == sample.cluster for sample in renamed)
        picture = views.picture(renamed, list(values.values()))
        html = macros("explore/clusters/view.html").renamed(picture, right, len(start), pair_counts)
        accuracy, index = right / len(start), pair_counts.accuracy
        figures = {"accuracy": accuracy, "the Rand index": index}
        return Scene({"accuracy": accuracy, "rand": index}, html + note, figures)

    links = {cluster: partial(trade, cluster) for cluster in clusters}
    return Panel("Rename the clusters", controls, show, links=links, hint="Choose other names.")


def pairs(actual: Labels, predicted: Labels) -> Panel:
    """Walk the pairs into the 2×2 table, one at a time. `result` is the table so far."""
    start, note = _first(actual, predicted, MOST_WALKED)
    walk, clusters = views.all_pairs(start), list(dict.fromkeys(each.cluster for each in start))
    stops = {f"{n} of {len(walk)}": n for n in range(1, len(walk) + 1)}

    def show(values: Values) -> Scene:
        seen = walk[: values["pair"]]
        tally = Counter(pair.cell for pair in seen)
        so_far = Confusion(*(tally[cell] for cell in CELLS), classes=PAIR_CLASSES)
        handles = {pair.name: click({"pair": n}) for n, pair in enumerate(walk, start=1)}
        names = binary.tokens({pair.name: pair.cell for pair in seen}, handles.__getitem__, 13)
        picture = views.picture(start, clusters, seen, arc=75)
        waiting = [(pair.name, handles[pair.name]) for pair in walk[len(seen) :]]
        html = macros("explore/clusters/view.html").walked(
            picture, seen[-1], so_far, names, waiting
        )
        return Scene(so_far, html + note, {cell.upper(): tally[cell] for cell in CELLS})

    presets = {"All pairs": {"pair": len(walk)}}
    controls = {"pair": steps("Pair", stops, 1)}
    return Panel("One pair at a time", controls, show, presets=presets, hint="Click a pair.")


def rand(actual: Labels, predicted: Labels) -> Panel:
    """Move each sample to any cluster. `result` is the Rand index."""
    start, note = _first(actual, predicted, MOST_WALKED)
    names = [sample.name for sample in start]
    clusters = _enough_clusters(list(dict.fromkeys(each.cluster for each in start)), len(start))
    controls = per_sample(names, clusters, [sample.cluster for sample in start])

    def show(values: Values) -> Scene:
        moved = [sample._replace(cluster=values[sample.name]) for sample in start]
        index = rand_index([each.group for each in moved], [values[name] for name in names])
        html = macros("explore/clusters/view.html").moved(
            views.trays(moved, clusters),
            views.shortcut(moved, clusters, index.pairs),
            views.indices(index.pairs),
        )
        places = {name: f"cluster {short(values[name])}" for name in names}
        return Scene(index, html + note, views.scores(index.pairs), places)

    groups = list(dict.fromkeys(sample.group for sample in start))
    presets = {
        "Perfect": {each.name: clusters[groups.index(each.group)] for each in start},
        "All in one": dict.fromkeys(names, clusters[0]),
        "One each": dict(zip(names, clusters, strict=True)),
    }
    hint = "Drag a sample into another cluster, or into an empty one."
    return Panel("Choose each sample’s cluster", controls, show, presets=presets, hint=hint)


def cluster_map(points: Features, actual: Labels, predicted: Labels) -> Panel:
    """A clustering on a map with two columns, beside useless ones. `result` is the Rand index."""
    from course_lib.explore.clusters.charts import ClusterMap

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
        maps = Markup('<div class="row unwrapped">{}{}</div>').format(
            plot.groups, plot.clusters(codes)
        )
        return Scene(index, maps + views.worked(index), views.scores(index.pairs))

    controls = {
        "shuffled": slider("Shuffled, %", 0, 0, 100, 5),
        "clusters": switch("Clusters", list(clusterings), "as given"),
    }
    return Panel("A clustering on the map", controls, show)


def _first(actual: Labels, predicted: Labels, most: int) -> tuple[list[Sample], Markup]:
    """As many samples as can be drawn, and a note on the whole if some are left out."""
    columns = column(actual, "actual"), column(predicted, "predicted")
    whole = pair_confusion(*columns)
    groups, clusters = (
        [coded.labels[code] for code in coded.codes[:most]] for coded in encode_pair(*columns)
    )
    drawn = list(map(Sample, control_names(sample_names(*columns)[:most]), groups, clusters))
    if len(drawn) == len(columns[0]):
        return drawn, Markup()
    return drawn, macros("explore/clusters/view.html").partial(
        most, len(columns[0]), whole.accuracy
    )


def _pair_counts(samples: list[Sample]) -> Confusion:
    return pair_confusion([each.group for each in samples], [each.cluster for each in samples])


def _enough_clusters(given: list[Any], wanted: int) -> list[Any]:
    """The clusters' own names, and new ones until every sample could have a cluster to itself."""
    taken = {str(name).strip() for name in given}
    fresh = (number for number in count(1) if str(number) not in taken)
    added = list(islice(fresh, wanted - len(given)))
    numbered = all(type(name) is int for name in given)
    return sorted([*given, *added]) if numbered else [*given, *map(str, added)]
