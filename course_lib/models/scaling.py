"""Puts features on a common scale: (value − offset) / spread, learnt from training rows only."""

from typing import NamedTuple

import numpy as np


class Scale(NamedTuple):
    offset: np.ndarray
    spread: np.ndarray

    def apply(self, values: np.ndarray) -> np.ndarray:
        return (values - self.offset) / self.spread


def fit_scale(training: np.ndarray, scaling: str | None) -> Scale:
    if scaling is None:
        return Scale(np.zeros(training.shape[1:]), np.ones(training.shape[1:]))
    lowest, highest = training.min(axis=0), training.max(axis=0)
    if scaling == "minmax":
        offset, spread = lowest, highest - lowest
    else:
        offset, spread = training.mean(axis=0), training.std(axis=0)
    return Scale(offset, np.where(highest > lowest, spread, 1))  # a constant has no spread


def leave_one_out_scales(values: np.ndarray, scaling: str | None) -> Scale:
    """Row i of each array is `fit_scale` of all samples but i, without n separate fits."""
    whole = fit_scale(values, scaling)
    if scaling is None:
        return Scale(*(np.broadcast_to(part, values.shape) for part in whole))
    offset, spread = (np.tile(part, (len(values), 1)) for part in whole)
    if scaling == "zscore":  # take each sample back out of the mean and the sum of squares
        n, deviation = len(values), values - whole.offset
        offset -= deviation / (n - 1)
        squares = n * whole.spread**2 - deviation**2 * n / (n - 1)
        spread = np.sqrt(np.maximum(squares, 0) / (n - 1))
        spread[:, np.ptp(values, axis=0) == 0] = 1
    # Only a feature's extremes can move its range, or hold nearly all its variance, where the
    # subtraction above loses its digits. Those two folds of each feature are fitted afresh.
    features = np.arange(values.shape[1])
    for extreme in (values.argmin(axis=0), values.argmax(axis=0)):
        kept = np.arange(len(values)) != extreme[:, None]
        others = values.T[kept].reshape(len(features), -1).T
        offset[extreme, features], spread[extreme, features] = fit_scale(others, scaling)
    return Scale(offset, spread)
