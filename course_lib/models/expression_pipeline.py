"""Impute, pick genes, scale, reduce, then classify or cluster. Each stage is worked out once."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.linalg import eigh
from scipy.spatial.distance import squareform

from course_lib.metrics.labels import Labels
from course_lib.models.distance import distances
from course_lib.models.features import Features, Samples, samples
from course_lib.models.folds import deal_folds
from course_lib.models.knn import KNN, vote
from course_lib.models.scaling import fit_scale
from course_lib.refusal import Refusal

FOLDS, GENES_KEPT = 5, 1_000
MOST_IN_TREE = 2_000  # a tree needs the distance between every two of its samples


@dataclass(frozen=True, eq=False)
class Outcome:
    actual: pd.Series
    predicted: pd.Series  # by KNN, while the sample was held out
    clusters: pd.Series


def samples_with_missing(X: Features, y: Labels) -> Samples:
    """As `samples`, but a missing value stays, as NaN."""
    is_table = isinstance(X, pd.DataFrame)
    values = np.empty(0)
    with suppress(TypeError, ValueError):  # `samples` says what is wrong with such an X
        values = X.to_numpy(float, na_value=np.nan) if is_table else np.asarray(X, float)
    is_missing = np.isnan(values)
    if values.ndim != 2 or not is_missing.any():
        return samples(X, y)
    zeroed = np.where(is_missing, 0, values)
    data = samples(pd.DataFrame(zeroed, X.index, X.columns) if is_table else zeroed, y)
    return replace(data, values=np.ascontiguousarray(values))


def at_random(n: int, most: int) -> np.ndarray:
    """At most so many of n rows, in their order."""
    return np.sort(np.random.RandomState(0).permutation(n)[:most])


def variable_genes(values: np.ndarray, is_training: np.ndarray) -> np.ndarray:
    """The genes that vary most in training. A missing value gets the gene's training mean."""
    training = values[is_training]
    is_missing = np.isnan(training)
    means = np.nansum(training, axis=0) / np.maximum((~is_missing).sum(axis=0), 1)
    varying = np.flatnonzero(np.fmax.reduce(training) > np.fmin.reduce(training))
    if not varying.size:
        raise Refusal("The samples to learn from are all alike. Give genes that vary.")
    variances = np.where(is_missing, means, training).var(axis=0)
    kept = np.sort(varying[np.argsort(variances[varying], kind="stable")[-GENES_KEPT:]])
    picked = values.take(kept, axis=1)
    return np.where(np.isnan(picked), means[kept], picked)


def principal_components(values: np.ndarray, is_training: np.ndarray, most: int) -> np.ndarray:
    """All samples, along the directions in which the training samples differ most."""
    centred = values - values[is_training].mean(axis=0)
    training = centred[is_training]
    is_wide = training.shape[1] > len(training)  # the smaller of two products has the same answer
    product = training @ training.T if is_wide else training.T @ training
    size = len(product)
    spreads, axes = eigh(product, subset_by_index=(max(size - most, 0), size - 1))
    if is_wide:
        axes = training.T @ axes / np.sqrt(np.where(spreads > 1e-12 * spreads[-1], spreads, np.inf))
    # An axis could point either way, which correlation would notice. This is scikit-learn's way.
    axes *= np.sign(axes[np.abs(axes).argmax(axis=0), range(axes.shape[1])])
    return centred @ axes[:, ::-1]


class ExpressionPipeline:
    """`components=None` skips PCA. Whatever a fold learns, it learns from its training samples.

    The folds are `cross_validate`'s: stratified, and by `groups` (codes) if there are any.
    """

    def __init__(
        self, data: Samples, most_components: int, most_k: int, groups: np.ndarray | None = None
    ) -> None:
        self._data, self._most_components = data, most_components
        n = len(data.values)
        if groups is None:
            self.fold = deal_folds(n, FOLDS, classes=data.classes.codes)
        elif groups.max() == 0:
            raise Refusal("All the samples are in one group, so no group can be held out.")
        else:
            self.fold = deal_folds(
                n, min(FOLDS, int(groups.max()) + 1), 0, data.classes.codes, groups
            )
        self.fewest_training = n - int(np.bincount(self.fold).max())
        self.most_k = min(most_k, self.fewest_training)
        self._reduced, self._voters = cache(self._reduce), cache(self._find_voters)
        self._genes, self._tree = cache(self._pick_genes), cache(self._grow_tree)

    def classify(
        self, scaling: str | None, components: int | None, distance: str, k: int
    ) -> np.ndarray:
        """Each sample's predicted class code."""
        return vote(self._voters(scaling, components, distance)[:, :k])

    def cluster(
        self, scaling: str | None, components: int | None, distance: str, clusters: int
    ) -> np.ndarray:
        """Each sample's cluster, from 1. No label is used, so no sample is held out."""
        tree, leaves = self._tree(scaling, components, distance)
        return fcluster(tree, clusters, "maxclust")[leaves]

    def _pick_genes(self, held_out: int | None) -> np.ndarray:
        return variable_genes(self._data.values, self.fold != held_out)

    def _scaled(self, scaling: str | None, held_out: int | None) -> np.ndarray:
        values = self._genes(held_out)
        return fit_scale(values[self.fold != held_out], scaling).apply(values)

    def _reduce(self, scaling: str | None, held_out: int | None) -> np.ndarray:
        scaled = self._scaled(scaling, held_out)
        return principal_components(scaled, self.fold != held_out, self._most_components)

    def _points(
        self, scaling: str | None, components: int | None, held_out: int | None
    ) -> np.ndarray:
        if components is None:
            return self._scaled(scaling, held_out)
        return self._reduced(scaling, held_out)[:, :components]

    def _find_voters(
        self, scaling: str | None, components: int | None, distance: str
    ) -> np.ndarray:
        voters = np.empty((len(self.fold), self.most_k), dtype=int)
        for number in range(self.fold.max() + 1):
            points, held_out = self._points(scaling, components, number), self.fold == number
            codes = self._data.classes.codes[~held_out]
            model = KNN(self.most_k, distance).fit(points[~held_out], codes)
            voters[held_out] = codes[model.neighbours(points[held_out])]
        return voters

    def _grow_tree(
        self, scaling: str | None, components: int | None, distance: str
    ) -> tuple[np.ndarray, np.ndarray]:
        """The tree, and each sample's leaf: its own or, in a large study, the nearest."""
        points = self._points(scaling, components, None)
        grown = points[at_random(len(points), MOST_IN_TREE)]
        tree = linkage(squareform(distances(grown, grown, distance), checks=False), "average")
        if len(grown) == len(points):
            return tree, np.arange(len(points))
        return tree, KNN(1, distance).fit(grown, np.zeros(len(grown))).neighbours(points)[:, 0]
