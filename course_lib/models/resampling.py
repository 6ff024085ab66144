"""Draws the bootstrap's resamples, of samples or of whole groups, and scores them.

A plain resample holds no kind of error that the data lack, so with few errors its interval is too
narrow. An adjusted resample is drawn from the data and one made-up sample. In half of the resamples
that is the sample which lowers the score the most, and in the others the one which raises it the
most. For a proportion, the result is close to the mid-p interval.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np

from course_lib.models.settings import whole_number
from course_lib.models.tally import Tally, added_by_cell
from course_lib.progress import progress
from course_lib.refusal import Refusal

MAX_COST = 100_000_000  # resamples × the cost of one: some seconds
TRIAL_RESAMPLES = 200  # to measure how alike the samples of one group are


@dataclass(frozen=True, eq=False)
class Resampler:
    """Resamples one model's score or, given two tallies, the first score minus the second."""

    tallies: Sequence[Tally]
    groups: np.ndarray | None = None  # each sample's group, as a code
    copies: np.ndarray | None = None  # how many samples each of a tally's entries stands for

    @property
    def counts(self) -> list[np.ndarray]:
        """For each tally, the number of samples in each cell."""
        return [np.bincount(t.cells, self.copies, t.size).astype(np.int64) for t in self.tallies]

    @property
    def scores(self) -> list[float]:
        """Each tally's score on the real samples."""
        return [float(t.score(n)) for t, n in zip(self.tallies, self.counts, strict=True)]

    @property
    def group_count(self) -> int | None:
        """How many groups are resampled, or None where the samples are independent."""
        return None if self.groups is None else int(self.groups.max()) + 1

    @property
    def degrees_of_freedom(self) -> float | None:
        """One less than the number of groups, where a few large groups count as a few."""
        if self.groups is None:
            return None
        sizes = np.bincount(self.groups).astype(float)
        return max(1, sizes.sum() ** 2 / (sizes @ sizes) - 1)

    def values(
        self, resamples: int, seed: int, *, adjusted: bool = True, size: int | None = None
    ) -> np.ndarray:
        """The score of each resample, which holds `size` samples if that is given."""
        random = np.random.RandomState(whole_number(seed, "seed", least=0))
        weights, entries = self._units()
        most = MAX_COST // (sum(each.cost for each in self.tallies) + len(weights))
        if whole_number(resamples, "resamples") > most:
            raise Refusal(
                f"{resamples:,} resamples of this metric would take too long on these data. "
                f"Ask for resamples={most} or fewer, or use a metric such as 'accuracy'."
            )
        total, units = size or int(weights.sum()), len(weights)
        weights = weights * (total / weights.sum()) if size else weights
        plans = [(weights, resamples)]
        if adjusted and (extremes := self._extremes()):
            samples = self._samples_per_unit(seed)
            made_up = [[units + turn, samples, *cells] for turn, cells in enumerate(extremes)]
            entries, total = np.vstack([entries, made_up]), total + 1
            half = resamples // 2
            plans = [(np.r_[weights, 1, 0], resamples - half), (np.r_[weights, 0, 1], half)]
        batch = 1 + 50_000 // max(len(entries), *(each.size for each in self.tallies))
        batches = [
            (chances / chances.sum(), min(batch, wanted - done))
            for chances, wanted in plans
            for done in range(0, wanted, batch)
        ]
        return np.concatenate(
            [
                self._score(random.multinomial(total, chances, draws), entries)
                for chances, draws in progress(batches, "Resampling")
            ]
        )

    def _units(self) -> tuple[np.ndarray, np.ndarray]:
        """What is drawn: groups, or kinds of sample. It gives how many of each unit there are.

        Each row of the second array is a unit, a number of its samples, and their cell in each
        tally.
        """
        kinds = np.zeros_like(self.tallies[0].cells) if self.groups is None else self.groups
        for each in self.tallies:
            _, first, kinds = np.unique(kinds * each.size + each.cells, True, True)
        sizes = np.bincount(kinds, self.copies).astype(np.int64)
        first, sizes = first[sizes > 0], sizes[sizes > 0]
        cells = [each.cells[first] for each in self.tallies]
        if self.groups is None:
            return sizes, np.column_stack([np.arange(len(sizes)), np.ones_like(sizes), *cells])
        return np.ones(self.groups.max() + 1), np.column_stack([self.groups[first], sizes, *cells])

    def _score(self, drawn: np.ndarray, entries: np.ndarray) -> np.ndarray:
        """The score of each row of `drawn`, which says how often each unit was drawn."""
        unit, samples, *cells = entries.T
        amounts, scores = drawn[:, unit] * samples, []
        for each, own in zip(self.tallies, cells, strict=True):
            tables = added_by_cell(amounts, own, each.size).astype(np.int64)
            score = each.score_redrawn or each.score
            scores.append(score(tables.T) if each.takes_many else np.array([*map(score, tables)]))
        return _combined(scores)

    def _extremes(self) -> list[tuple[int, ...]]:
        """The cells of the two made-up samples: the least and the most favourable."""
        with_extra = [
            {cell: _score_with(each, counts, cell) for own in each.extras.values() for cell in own}
            for each, counts in zip(self.tallies, self.counts, strict=True)
        ]
        options = {
            cells: _combined([scores[cell] for scores, cell in zip(with_extra, cells, strict=True)])
            for label in self.tallies[0].extras
            for cells in product(*(each.extras.get(label, []) for each in self.tallies))
        }
        ranked = sorted((key for key in options if not math.isnan(options[key])), key=options.get)  # type: ignore[arg-type]
        return ranked[:1] + ranked[-1:]

    def _samples_per_unit(self, seed: int) -> int:
        """How many samples of these groups tell as much as one independent sample does.

        This is the design effect. Data that lack their worst groups understate it, so its excess
        over 1 is doubled. Where the data cannot show it at all, it is the size of a group.
        """
        if self.groups is None:
            return 1
        size = len(self.groups) / (self.groups.max() + 1)
        grouped, single = (
            spread(each.values(TRIAL_RESAMPLES, seed, adjusted=False))
            for each in (self, replace(self, groups=None))
        )
        return round(min(size, max(1, 2 * (grouped / single) ** 2 - 1)) if single > 1e-12 else size)


def spread(values: np.ndarray) -> float:
    """The standard deviation of the resamples' scores that are defined."""
    defined = values[~np.isnan(values)]
    return float(defined.std()) if len(defined) else math.nan


def _combined(scores: Sequence[Any]) -> Any:
    return scores[0] - scores[1] if len(scores) == 2 else scores[0]


def _score_with(counted: Tally, counts: np.ndarray, cell: int) -> float:
    more = counts.copy()
    more[cell] += 1
    return float(counted.score(more))
