"""Diagrams of who is on which side of a split."""

from collections.abc import Sequence

import numpy as np
from markupsafe import Markup

from course_lib.explore.kit.templating import macros
from course_lib.metrics.columns import CodedLabels
from course_lib.metrics.multiclass import baseline_accuracy
from course_lib.models.cross_validation import CrossValidation
from course_lib.models.selection import Selection

MOST_PATIENTS, MOST_EACH = 30, 6  # that the diagram draws


def gene_selection(
    classes: CodedLabels,
    rounds: Sequence[Selection],
    fold: np.ndarray,
    chosen: int,
    where: str,
    accuracy: float,
) -> Markup:
    """Each sample at the height of its signature: the training folds, then the one held out."""
    held_out, signature = fold == chosen, rounds[chosen].signature
    x = np.empty(len(fold))
    x[~held_out] = np.linspace(12, 318, np.count_nonzero(~held_out))
    x[held_out] = np.linspace(352, 468, np.count_nonzero(held_out))
    y = 205 - 120 * (signature - signature.min()) / (np.ptp(signature) or 1)
    marks = [_dots(x[classes.codes == code], y[classes.codes == code]) for code in (0, 1)]
    shared = set.intersection(*(set(each.genes.tolist()) for each in rounds))
    right = np.count_nonzero(rounds[chosen].predicted == classes.codes[held_out])
    return macros("explore/leakage/view.html").gene_selection(
        marks,
        classes.labels,
        where,
        (chosen + 1, right, np.count_nonzero(held_out), np.count_nonzero(~held_out)),
        (len(shared), len(rounds[chosen].genes)),
        accuracy,
        baseline_accuracy(classes.sizes),
    )


def patients(result: CrossValidation, chosen: int, owner: np.ndarray, turn: np.ndarray) -> Markup:
    """A column per patient, a mark per sample. `turn` numbers each patient's samples from 0."""
    held_out = result.fold.to_numpy() == chosen
    torn = np.intersect1d(owner[held_out], owner[~held_out])
    everyone = int(owner.max()) + 1
    step = 460 / min(everyone, MOST_PATIENTS)
    x, y = 10 + step * (owner + 0.5), 16 + 22 * turn
    drawn = (owner < MOST_PATIENTS) & (turn < MOST_EACH)
    flagged = 10 + step * (torn[torn < MOST_PATIENTS] + 0.5)
    return macros("explore/leakage/view.html").patients(
        [_dots(x[drawn & side], y[drawn & side]) for side in (~held_out, held_out)],
        (flagged.round(1).tolist(), min(0.85 * step, 26), 22 * int(turn[drawn].max() + 1)),
        (chosen + 1, int(np.isin(owner[held_out], torn).sum()), int(held_out.sum()), len(torn)),
        everyone,
        drawn.all(),
        result.mean,
        result.baseline,
    )


def _dots(x: np.ndarray, y: np.ndarray) -> str:
    """Strokes of no length. The path's line cap makes them circles or squares."""
    return "".join(f"M{across:.0f} {down:.0f}h.01" for across, down in zip(x, y, strict=True))
