"""The fast way to the neighbours that by_hand.py finds by sorting every distance."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from course_lib.models.distance import distances, nearest, to_nine_digits
from course_lib.models.scaling import Scale, leave_one_out_scales
from course_lib.progress import progress

BLOCK_VALUES = 2_000_000  # distances held in memory at a time
SPARE_PLACES = 4  # shortlists this much longer than K are still sorted side by side


class Neighbours(NamedTuple):
    """A row a sample, nearest first."""

    places: np.ndarray
    distances: np.ndarray


Found = Iterator[tuple[Any, Neighbours]]  # some rows of the new samples, and their neighbours


def find_neighbours(new: np.ndarray, known: np.ndarray, k: int, distance: str) -> Neighbours:
    """For each new sample, the K nearest of the known ones."""
    return _Search(new, known, k, distance).run()


def find_neighbours_left_out(
    values: np.ndarray, k: int, distance: str, scaling: str | None
) -> Neighbours:
    """For each sample, the K nearest of the others, on a scale that was fitted without it."""
    scales = leave_one_out_scales(values, scaling) if scaling else None
    return _Search(values, values, k, distance, leave_out=True, scales=scales).run()


@dataclass
class _Search:
    new: np.ndarray
    known: np.ndarray
    k: int
    distance: str
    leave_out: bool = False  # new and known are the same, and nobody is their own neighbour
    scales: Scale | None = None  # a row for each new sample

    def run(self) -> Neighbours:
        n = len(self.new)
        places, apart = np.empty((n, self.k), dtype=np.int32), np.empty((n, self.k))
        quick = {"euclidean": self._by_shortlist, "correlation": self._by_correlation}
        search = quick.get(self.distance, self._by_every_distance)
        # The slower way takes smaller blocks, so that its progress bar keeps moving.
        size = max(1, BLOCK_VALUES // len(self.known) // (1 if self.distance in quick else 10))
        for start in progress(range(0, n, size), "Finding neighbours"):
            for rows, found in search(np.arange(start, min(start + size, n))):
                places[rows], apart[rows] = found
        return Neighbours(places, apart)

    def _by_every_distance(self, block: np.ndarray) -> Found:
        if self.scales is not None:
            for row in block:
                yield row, self._among(row, np.delete(np.arange(len(self.known)), row))
            return
        table = distances(self.new[block], self.known, self.distance)
        for row, apart in zip(block, table, strict=True):
            if self.leave_out:
                apart[row] = np.inf
            closest = nearest(apart, self.k)
            yield row, Neighbours(closest, apart[closest])

    def _by_shortlist(self, block: np.ndarray) -> Found:
        possible = self._shortlists(block)
        askers, listed = np.divmod(np.flatnonzero(possible), len(self.known))
        lengths = np.bincount(askers)
        short = lengths <= self.k + SPARE_PLACES
        for length in np.unique(lengths[short]):
            alike = lengths == length
            chosen = listed[alike[askers]].reshape(-1, length)
            yield block[alike], self._nearest_of(block[alike], chosen)
        for place in np.flatnonzero(~short):  # many tie for the last place, or nearly do
            yield block[place], self._among(block[place], np.flatnonzero(possible[place]))

    def _by_correlation(self, block: np.ndarray) -> Found:
        for row, possible in zip(block, self._correlation_shortlists(block), strict=True):
            yield row, self._among(row, np.flatnonzero(possible))

    @np.errstate(all="ignore")
    def _correlation_shortlists(self, block: np.ndarray) -> np.ndarray:
        """For each sample of the block, which known ones could be among its K most correlated.

        A known sample x is scaled to z = (x − offset) × weight, differently for each new sample.
        Pearson's r needs Σ z, Σ z² and Σ z × a, and each of these is a matrix product.
        """
        centre, x, x_squared = self._centred_known
        a, features = self._scaler(block)(self.new[block]), x.shape[1]
        a = a - a.mean(axis=1, keepdims=True)
        a /= np.linalg.norm(a, axis=1, keepdims=True)
        offset, weight = -centre[None], np.ones((1, features))
        if self.scales is not None:
            offset, weight = self.scales.offset[block] - centre, 1 / self.scales.spread[block]

        def summed(factor: np.ndarray) -> np.ndarray:
            return factor @ x.T - np.vecdot(factor, offset)[:, None]

        size = weight**2 @ x_squared.T + np.vecdot(offset**2, weight**2)[:, None]
        squares = size - 2 * (offset * weight**2) @ x.T - summed(weight) ** 2 / features
        rough = 1 - summed(weight * a) / np.sqrt(squares)
        error = 16 * (features + 16) * np.finfo(float).eps * size / np.abs(squares) + 1e-11
        own = (np.arange(len(block)), block) if self.leave_out else ([], [])
        at_most = rough + error
        at_most[own] = np.nan  # which sorts last, and rules out nobody
        possible = ~(rough - error > np.partition(at_most, self.k - 1)[:, [self.k - 1]])
        possible[own] = False
        return possible

    @cached_property
    def _centred_known(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        centre = self.known.mean(axis=0)
        return centre, self.known - centre, (self.known - centre) ** 2

    def _among(self, row: int, others: np.ndarray) -> Neighbours:
        scaled = self._scaler(row)
        [apart] = distances(scaled(self.new[[row]]), scaled(self.known[others]), self.distance)
        closest = nearest(apart, self.k)
        return Neighbours(others[closest], apart[closest])

    def _nearest_of(self, rows: np.ndarray, chosen: np.ndarray) -> Neighbours:
        """The K nearest of each row's chosen samples, by their exact Euclidean distance."""
        scaled = self._scaler(rows)
        samples, squares = scaled(self.new[rows]), np.empty(chosen.shape)
        for place, others in enumerate(chosen.T):
            differences = scaled(self.known.take(others, axis=0))
            differences -= samples
            squares[:, place] = np.einsum("ij,ij->i", differences, differences)
        apart = to_nine_digits(np.sqrt(squares))
        order = apart.argsort(axis=1, kind="stable")[:, : self.k]
        return Neighbours(*(np.take_along_axis(each, order, axis=1) for each in (chosen, apart)))

    def _scaler(self, rows: Any) -> Callable[[np.ndarray], np.ndarray]:
        if self.scales is None:
            return np.asarray
        return Scale(self.scales.offset[rows], self.scales.spread[rows]).apply

    @np.errstate(over="ignore", invalid="ignore")
    def _shortlists(self, block: np.ndarray) -> np.ndarray:
        """For each sample of the block, which known ones could be among its K nearest.

        (a − b)² = a² − 2ab + b² is a matrix product. In 32 bits it is fast but rough, so it only
        rules out those that are too far even when its error, a share of a² + b², is allowed for.
        """
        centre, unit, b, b_squared = self._rough_known
        a = weighted = (self.new[block] - centre) / unit
        if self.scales is not None:
            weights = (unit / self.scales.spread[block]) ** 2
            weighted, b_squared = weights * a, weights.astype(np.float32) @ b_squared.T
        a_squared = np.vecdot(weighted, a)[:, None].astype(np.float32)
        share = (b.shape[1] + 16) * np.finfo(np.float32).eps
        at_most = (-2 * weighted).astype(np.float32) @ b.T  # less a², which changes no order
        at_most += (1 + share) * b_squared
        if not a_squared.max() + b_squared.max() < 1e30:  # past 32 bits: rule out nobody
            at_most[:] = np.nan
        own = (np.arange(len(block)), block) if self.leave_out else ([], [])
        at_most[own] = np.inf
        cutoff = np.partition(at_most, self.k - 1)[:, [self.k - 1]] + 2 * share * a_squared
        at_least = np.subtract(at_most, 2 * share * b_squared, out=at_most)
        possible = ~(at_least > cutoff + 1e-30)  # smaller squares are lost in 32 bits
        possible[own] = False
        return possible

    @cached_property
    def _rough_known(self) -> tuple[np.ndarray, Any, np.ndarray, np.ndarray]:
        """A centre and a unit that suit 32 bits, the known samples in them, and their squares."""
        centre, rough = self.known.mean(axis=0), np.empty(self.known.shape, dtype=np.float32)
        if self.scales is None:
            np.subtract(self.known, centre, out=rough)
            return centre, 1, rough, np.vecdot(rough, rough)
        ranges = np.ptp(self.known, axis=0)
        unit = np.where(ranges, ranges, 1)
        np.divide(self.known - centre, unit, out=rough)
        return centre, unit, rough, rough**2  # each new sample weighs the features its own way
