"""Trains a model in some hospitals, or batches, and tests it in others."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from course_lib.metrics.binary import find_positive
from course_lib.metrics.columns import column, encode, line_up
from course_lib.metrics.labels import Labels, listing
from course_lib.models.cross_validation import untrained_copy
from course_lib.models.features import Features
from course_lib.models.validation import Validation, validate
from course_lib.refusal import Refusal

MAX_SITES = 8
REPEATS = 10  # training sets of each size, in a learning curve
SMALLEST_SIZE = 10
BINS = 5  # one site seldom has enough samples for ten


class Study:
    """A model, and samples from several sites. X may lack values, if the model fills them."""

    def __init__(self, model: Any, X: Features, y: Labels, groups: Labels, positive: Any) -> None:
        if isinstance(model, type) or not (
            hasattr(model, "fit") and hasattr(model, "predict_proba")
        ):
            raise Refusal("The model needs fit and predict_proba, as cl.LogisticRegression() has.")
        if not isinstance(X, pd.DataFrame | pd.Series | np.ndarray | list):
            raise Refusal(f"X must be a DataFrame, an array or a list of rows, not {type(X)}.")
        labels = line_up(X, column(y, "y"), ("X", "y"))
        named = labels if isinstance(labels, pd.Series) else X
        sites = encode(line_up(named, column(groups, "groups"), ("y", "groups")), "groups")
        if not 2 <= len(sites.labels) <= MAX_SITES:
            raise Refusal(
                f"groups must name 2 to {MAX_SITES} hospitals or batches, but it names "
                f"{len(sites.labels):,}: {listing(sites.labels)}."
            )
        truth = encode(labels, "y", classes=True)
        code, self.classes = find_positive(truth.labels, positive)
        self.model, self.X, self.is_positive = model, pd.DataFrame(X), truth.codes == code
        # Which samples each site has, in the order in which the sites first appear.
        self.sites = {str(sites.labels[at]): sites.codes == at for at in pd.unique(sites.codes)}

    def rows_of(self, sites: Iterable[str]) -> np.ndarray:
        return np.any([self.sites[name] for name in sites], axis=0)

    def probabilities(self, training: np.ndarray, test: np.ndarray) -> np.ndarray:
        """What a fresh model, trained on some rows, gives to others."""
        outcomes = self.is_positive[training]
        if outcomes.all() or not outcomes.any():
            raise Refusal("The training samples are all of one class, and a model needs both.")
        fresh = untrained_copy(self.model)
        fresh.fit(self.X.iloc[training], outcomes)
        return np.asarray(fresh.predict_proba(self.X.iloc[test]))[:, 1]

    def validate(self, training: np.ndarray, test: np.ndarray) -> Validation:
        return self._judged(test, self.probabilities(training, test))

    def cross_validate(self, folds: list[np.ndarray]) -> Validation:
        """Hold out each of these masks from the others in turn, and pool the probabilities."""
        everyone, pooled = np.any(folds, axis=0), np.empty(len(self.X))
        for fold in folds:
            pooled[fold] = self.probabilities(everyone & ~fold, fold)
        return self._judged(everyone, pooled[everyone])

    def learning_sizes(self) -> list[int]:
        """Sizes that double, as far as every site's others can supply."""
        most = len(self.X) - max(site.sum() for site in self.sites.values())
        if most < 2 * SMALLEST_SIZE:
            raise Refusal(f"A learning curve needs {2 * SMALLEST_SIZE} samples outside each site.")
        doublings = math.ceil(math.log2(most / SMALLEST_SIZE) - 0.5)
        return [*(SMALLEST_SIZE * 2**step for step in range(doublings)), int(most)]

    def learn(self, site: str, size: int) -> pd.DataFrame:
        """The scores at `site` of models trained on `size` samples of the others, a row each.

        Each model's training set holds the one that it had at any smaller size.
        """
        test, chance = self.sites[site], np.random.RandomState(0)
        orders = (self._shuffled_evenly(~test, chance) for _ in range(REPEATS))
        return pd.DataFrame(self.validate(order[:size], test).scores for order in orders)

    def _shuffled_evenly(self, mask: np.ndarray, chance: np.random.RandomState) -> np.ndarray:
        """Rows in a random order whose every start has both classes, in nearly their shares."""
        rows = chance.permutation(np.flatnonzero(mask))
        by_class = pd.Series(rows).groupby(self.is_positive[rows])
        return rows[np.argsort(by_class.cumcount() / by_class.transform("size"), kind="stable")]

    def _judged(self, test: np.ndarray, probabilities: np.ndarray) -> Validation:
        return validate(self.is_positive[test], probabilities, bins=BINS)
