"""Panels on a gene expression matrix: a row per sample, a column per gene."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from course_lib.explore.expression.charts import GeneMap
from course_lib.explore.kit.controls import slider, steps, switch
from course_lib.explore.kit.handles import click
from course_lib.explore.kit.panel import Panel, Scene, Values
from course_lib.explore.kit.templating import macros, short
from course_lib.metrics.columns import CodedLabels, column, cross_table, encode, line_up
from course_lib.metrics.labels import Labels, listing
from course_lib.metrics.multiclass import MulticlassConfusion
from course_lib.metrics.pairs import adjusted_rand, chance_rand, pairs_from_sizes
from course_lib.models.by_hand import DISTANCES
from course_lib.models.expression_pipeline import (
    GENES_KEPT,
    MOST_IN_TREE,
    ExpressionPipeline,
    Outcome,
    at_random,
    principal_components,
    samples_with_missing,
    variable_genes,
)
from course_lib.models.features import Features, Samples
from course_lib.models.settings import one_of
from course_lib.refusal import Refusal

MIN_SAMPLES, MAX_GENES, MAX_GENES_OFFERED = 10, 70_000, 100
MOST_SAMPLES, MOST_TYPES_LISTED = 20_000, 10
COMPONENTS, MOST_K, MOST_CLUSTERS = (2, 5, 10, 20, 50), 25, 30
SCALING_NAMES = {"none": "none", "min-max": "minmax", "z-score": "zscore"}


def cell_map(X: Features, y: Labels, genes: Iterable[Any] | None = None) -> Panel:
    """A map of the samples by their first two principal components, on which a gene stands out.

    Its `result` is the chosen gene's mean in each class.

    Args:
        X: A row for each sample and a column for each gene. It may have missing values.
        y: Each sample's class.
        genes: The genes to offer. By default, the two that best mark each class.

    >>> X = pd.DataFrame({"CD3D": [3, 2, 4, 3, 3, 0, 0, 1, 0, 0], "CD79A": [0] * 5 + [2] * 5})
    >>> cell_map(X, ["T"] * 5 + ["B"] * 5, genes=["CD3D"]).result.to_dict()
    {'B': 0.2, 'T': 3.0}
    """
    data, notes = _study(samples_with_missing(X, y))
    codes, labels = data.classes.codes, data.classes.labels
    listed, noun = _largest_types(data), _noun(data, y)
    table = pd.DataFrame(data.values, columns=data.columns, copy=False)
    means, overall, sizes = table.groupby(codes).mean(), table.mean(), np.bincount(codes)
    offered = _markers(means, listed) if genes is None else _checked_genes(genes, table.columns)
    everyone = np.ones(len(codes), dtype=bool)
    mapped = variable_genes(data.values, everyone)
    if mapped.shape[1] < 2:
        raise Refusal("Only one gene varies, and a map needs two. Give more genes.")
    chart = GeneMap(principal_components(mapped, everyone, 2))

    def show(values: Values) -> Scene:
        gene, chosen = values["gene"], labels.index(values["type"])
        mean, is_chosen = means[gene].to_numpy(), codes == chosen
        if np.isnan(mean).all():
            raise Refusal(f"{short(gene)} has no values. Choose another gene.")
        alt = (
            f"A map of {len(codes)} {noun}s, with the {sizes[chosen]} of type {labels[chosen]} "
            f"marked. {gene} is highest in {labels[np.nanargmax(mean)]}."
        )
        html = macros("explore/expression/view.html").cell_map(
            chart.html(table[gene].to_numpy(), is_chosen, alt),
            gene,
            labels[chosen],
            [(labels[i], sizes[i], mean[i], click({"type": labels[i]})) for i in listed],
            overall[gene],
            min(0, np.nanmin(mean)),
            np.nanmax(mean),
            noun,
            notes,
        )
        figures = {"the marked type's mean": mean[chosen]}
        return Scene(pd.Series(mean, labels, name=gene), html, figures)

    controls = {
        "gene": switch("Gene", offered, offered[0]),
        "type": switch("Mark the type", [labels[code] for code in listed], labels[listed[0]]),
    }
    return Panel(f"Which {noun}s use which genes?", controls, show, hint="Click a type.")


def project(
    X: Features, y: Labels, groups: Labels | None = None, components: int | None = None
) -> Panel:
    """Choose the scaling, components, distance, K and clusters, and see both evaluations.

    Its `result` has each sample's `actual` class, its `predicted` class from cross-validation,
    and its place among the `clusters`.

    Args:
        X: A row for each sample and a column for each gene. It may have missing values.
        y: Each sample's class.
        groups: Each sample's patient. A patient's samples are never split between folds.
        components: Where the slider of principal components starts.

    >>> X = [[n % 3, n % 2 + 10 * (n < 10)] for n in range(20)]
    >>> result = project(X, ["T"] * 10 + ["B"] * 10).result
    >>> len(result.predicted), result.clusters.nunique()
    (20, 2)
    """
    whole = samples_with_missing(X, y)
    data, notes = _study(whole)
    (n, genes), truth, actual = data.values.shape, data.classes, data.actual
    listed, noun = _largest_types(data), _noun(data, y)
    pipeline = ExpressionPipeline(data, max(COMPONENTS), MOST_K, _group_codes(groups, whole, X, y))
    reductions = [c for c in COMPONENTS if c <= max(2, min(pipeline.fewest_training, genes))]
    start = max(c for c in reductions if c <= 10) if components is None else components
    one_of(start, tuple(reductions), "number of components")
    most_clusters = min(MOST_CLUSTERS, n)
    if n > MOST_IN_TREE:
        notes.append(f"A random {MOST_IN_TREE:,} are clustered, and the rest join their nearest.")

    def show(values: Values) -> Scene:
        # A control cannot hold None, which ipywidgets reads as "nothing selected".
        scaling = None if values["scaling"] == "none" else values["scaling"]
        components = None if values["components"] == "no PCA" else values["components"]
        choices = scaling, components, values["distance"]
        guess = pipeline.classify(*choices, values["k"])
        cluster = pipeline.cluster(*choices, values["clusters"])
        table = MulticlassConfusion(
            truth.labels, cross_table(truth, CodedLabels(truth.labels, guess)).tolist()
        )
        overlap = cross_table(truth, CodedLabels(list(range(cluster.max())), cluster - 1))
        pairs = pairs_from_sizes(overlap, overlap.sum(axis=1), overlap.sum(axis=0))
        classified = [
            ("Accuracy", table.accuracy, table.baseline),
            ("Macro recall", table.macro("recall"), 1 / len(truth.labels)),
        ]
        clustered = [
            ("Rand index", pairs.accuracy, chance_rand(pairs)),
            ("Adjusted Rand", adjusted_rand(pairs), 0.0),
        ]
        folds = np.bincount(pipeline.fold, guess == truth.codes) / np.bincount(pipeline.fold)
        right, main = table.counts.diagonal(), overlap.argmax(axis=1)
        rows = [
            (truth.labels[i], table.sizes[i], right[i], main[i] + 1, overlap[i].max())
            for i in listed
        ]
        html = macros("explore/expression/view.html").project(
            classified, clustered, folds, overlap.sum(axis=0), rows, groups is not None, noun, notes
        )
        clusters = pd.Series(cluster, data.names, name="cluster")
        names = "accuracy", "macro recall", "Rand", "adjusted Rand"
        figures = {name: row[1] for name, row in zip(names, classified + clustered, strict=True)}
        return Scene(Outcome(actual, data.series(guess, "predicted"), clusters), html, figures)

    controls = {
        "k": slider("K", min(5, pipeline.most_k), 1, pipeline.most_k),
        "clusters": slider("Clusters", min(len(truth.labels), most_clusters), 2, most_clusters),
        "components": steps("Components", [*reductions, "no PCA"], start),
        "scaling": switch("Scaling", SCALING_NAMES, "zscore"),
        "distance": switch("Distance", DISTANCES, "euclidean"),
    }
    rows = [["scaling", "distance"], ["components", "k", "clusters"]]
    every = {"k": range(1, pipeline.most_k + 1), "clusters": [most_clusters]}
    return Panel("Make the choices", controls, show, rows=rows, steps=every, most_recorded=1100)


def _study(data: Samples) -> tuple[Samples, list[str]]:
    """The samples to work on, and notes on what is done to them."""
    (n, genes), notes = data.values.shape, []
    if n < MIN_SAMPLES or not 2 <= genes <= MAX_GENES:
        raise Refusal(
            f"This panel takes {MIN_SAMPLES} or more cells or samples (rows) and 2 to "
            f"{MAX_GENES:,} genes (columns), and X is {n:,} × {genes:,}. If its rows are genes, "
            "pass X.T; if it has too many genes, drop the rarely detected ones."
        )
    if data.columns is not None and not data.columns.is_unique:
        repeated = data.columns[data.columns.duplicated()].tolist()
        raise Refusal(f"X has more than one column for {listing(repeated)}. Keep one of each.")
    if n > MOST_SAMPLES:
        kept = at_random(n, MOST_SAMPLES)
        table = pd.DataFrame(data.values[kept], data.names[kept], data.columns)
        data = samples_with_missing(table, data.actual.iloc[kept])
        notes.append(f"A random {MOST_SAMPLES:,} of the {n:,} rows are used.")
    if np.isnan(data.values).any():
        notes.append("Each fit fills a missing value with its gene's mean.")
    if genes > GENES_KEPT:
        notes.append(f"Each fit keeps its {GENES_KEPT:,} most variable genes.")
    types = len(data.classes.labels)
    if types < 2:
        raise Refusal(f"Every row is {short(data.classes.labels[0])}. Give two types or more.")
    if types > MOST_TYPES_LISTED:
        notes.append(f"The largest {MOST_TYPES_LISTED} of {types:,} types are listed.")
    return data, notes


def _group_codes(
    groups: Labels | None, whole: Samples, X: Features, y: Labels
) -> np.ndarray | None:
    if groups is None:
        return None
    has_names = any(isinstance(each, pd.DataFrame | pd.Series | Mapping) for each in (X, y))
    rows = whole.actual if has_names else whole.classes.codes
    given = pd.Series(line_up(rows, column(groups, "groups"), ("y", "groups")))
    return encode(given.iloc[at_random(len(given), MOST_SAMPLES)], "groups").codes


def _largest_types(data: Samples) -> list[int]:
    return np.argsort(-np.bincount(data.classes.codes), kind="stable")[:MOST_TYPES_LISTED].tolist()


def _noun(data: Samples, y: Labels) -> str:
    """A row may be a tumour, so it is called a cell only where the data call it one."""
    return "cell" if "cell" in f"{data.names.name} {getattr(y, 'name', '')}".lower() else "sample"


def _markers(means: pd.DataFrame, types: list[int]) -> list[Any]:
    """For each type, the two genes in which it most exceeds the average type."""
    excess = means - means.mean()
    return list(
        dict.fromkeys(gene for code in types for gene in excess.loc[code].nlargest(2).index)
    )


def _checked_genes(genes: Iterable[Any], known: pd.Index) -> list[Any]:
    given = list(dict.fromkeys([genes] if isinstance(genes, str) else genes))
    if unknown := [gene for gene in given if gene not in known]:
        raise Refusal(f"X has no column {listing(unknown)}. It has {listing(known.tolist())}.")
    if not 1 <= len(given) <= MAX_GENES_OFFERED:
        raise Refusal(f"Name 1 to {MAX_GENES_OFFERED} genes, not {len(given):,}.")
    return given
