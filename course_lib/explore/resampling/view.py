"""Cross-validation on show: the mean of the folds beside the pooled score, and the fold diagram."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
from markupsafe import Markup

from course_lib.explore.kit.handles import click
from course_lib.explore.kit.templating import macros, number, short
from course_lib.metrics.labels import natural_order
from course_lib.models.cross_validation import CrossValidation

MOST_TERMS = 10
MOST_LISTED = 8  # held-out samples
GRID = 380, 200  # the fold diagram's samples by folds, in diagram units


def worked(result: CrossValidation) -> Markup:
    """Both ways to make one number of the folds, with each fold's score filled in."""
    right, sizes = fold_counts(result)
    if result.metric != "accuracy":
        terms, pooled = _sum(map(number, result.scores)), None
    else:
        terms = _sum(f"{top}/{bottom}" for top, bottom in zip(right, sizes, strict=True))
        pooled = _sum(map(str, right)), number(sum(sizes))
    return macros("explore/resampling/view.html").worked(result, terms, pooled)


def is_right(result: CrossValidation) -> np.ndarray:
    return result.actual.to_numpy() == result.predicted.to_numpy()


def fold_counts(result: CrossValidation) -> tuple[list[int], list[int]]:
    """How many samples each fold got right, and how many it holds."""
    fold = result.fold.to_numpy()
    sizes = np.bincount(fold)
    return np.bincount(fold[is_right(result)], minlength=len(sizes)).tolist(), sizes.tolist()


def _sum(terms: Iterable[str]) -> str:
    """A long sum gathers its equal terms, and a still longer one is cut short."""
    parts = list(terms)
    if len(parts) > MOST_TERMS or sum(map(len, parts)) > 40:
        parts = [f"{times}×{term}" if times > 1 else term for term, times in Counter(parts).items()]
    if len(parts) > MOST_TERMS or sum(map(len, parts)) > 40:
        parts = [*parts[:3], "…", parts[-1]]
    return " + ".join(parts)


def inside_fold(result: CrossValidation, chosen: int) -> Markup:
    """A row per fold and a column per sample, beside what fold `chosen` (from 0) saw and said."""
    fold, right = result.fold.to_numpy(), is_right(result)
    actual, predicted = result.actual.to_numpy(), result.predicted.to_numpy()
    width, height = GRID[0] / len(fold), min(GRID[1] / len(result.scores), 30)
    left, top = np.arange(len(fold)) * width, fold * height
    box = max(0.88 * width, 1), max(0.84 * height, 1.5)
    arm = max(min(box) * 0.3, 2.5)  # so that an error shows, however many samples there are
    centres = zip(left[~right] + box[0] / 2, top[~right] + box[1] / 2, strict=True)
    paths = {
        "right": _boxes(left[right], top[right], *box),
        "wrong": _boxes(left[~right], top[~right], *box),
        "crosses": "".join(
            f"M{x - arm:.1f} {y - arm:.1f}l{2 * arm:.1f} {2 * arm:.1f}"
            f"m0 {-2 * arm:.1f}l{-2 * arm:.1f} {2 * arm:.1f}"
            for x, y in centres
        ),
    }
    held_out = np.flatnonzero(fold == chosen)
    listed = sorted(held_out, key=right.__getitem__)[:MOST_LISTED]  # errors first
    return macros("explore/resampling/view.html").inside_fold(
        chosen,
        list(zip(*fold_counts(result), strict=True)),
        paths,
        (width, height),
        _runs(actual, width),
        (_mix(actual[fold != chosen]), _mix(actual[held_out])),
        [(result.actual.index[place], actual[place], predicted[place]) for place in listed],
        worked(result),
        [
            (-50, (row - 0.08) * height, GRID[0] + 96, height, click({"fold": row + 1}))
            for row in range(len(result.scores))
        ],
    )


def _boxes(lefts: np.ndarray, tops: np.ndarray, width: float, height: float) -> str:
    shape = f"h{width:.1f}v{height:.1f}h{-width:.1f}z"
    return "".join(f"M{x:.1f} {y:.1f}{shape}" for x, y in zip(lefts, tops, strict=True))


def _runs(labels: np.ndarray, width: float) -> list[tuple[float, float, str]]:
    """The start, length and name of each stretch of one class, if the table is sorted enough."""
    starts = np.flatnonzero(np.r_[True, labels[1:] != labels[:-1]])
    if len(starts) > 24:
        return []
    lengths = np.diff(starts, append=len(labels)) * width
    return [
        (start * width, length, short(labels[start], int(length / 8)) if length >= 32 else "")
        for start, length in zip(starts, lengths, strict=True)
    ]


def _mix(labels: np.ndarray) -> str:
    counts = Counter(labels.tolist())
    if len(counts) > 2:
        return f"{len(labels):,}, in {len(counts)} classes"
    return " + ".join(
        f"{counts[label]:,} {short(label, 12)}" for label in sorted(counts, key=natural_order)
    )
