"""Choosing the genes that best separate two classes, with or without the held-out samples."""

from typing import NamedTuple

import numpy as np

from course_lib.models.knn import KNN


class Selection(NamedTuple):
    genes: np.ndarray  # column numbers, the best first
    signature: np.ndarray  # a number a sample; high where it resembles the second class
    predicted: np.ndarray  # for the held-out samples


def correlations(values: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Of each gene with the class (0 or 1). Their sizes rank the genes as a t-test does."""
    genes, label = values - values.mean(axis=0), codes - codes.mean()
    lengths = np.linalg.norm(genes, axis=0) * np.linalg.norm(label)
    varies = np.ptp(values, axis=0) * np.ptp(codes) > 0
    return np.divide(label @ genes, lengths, out=np.zeros(len(lengths)), where=varies)


def select_and_predict(
    values: np.ndarray, codes: np.ndarray, held_out: np.ndarray, keep: int, leak: bool
) -> Selection:
    """One round of KNN on the `keep` best genes. With `leak`, the held-out labels help choose."""
    seen = slice(None) if leak else ~held_out
    strength = correlations(values[seen], codes[seen])
    genes = np.argsort(-np.abs(strength), kind="stable")[:keep]
    kept = values[:, genes]
    model = KNN(k=5).fit(kept[~held_out], codes[~held_out])
    return Selection(genes, kept @ np.sign(strength[genes]), model.predict(kept[held_out]))
