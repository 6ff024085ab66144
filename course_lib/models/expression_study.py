"""An expression study, and the two steps that come before any model: cleaning, and a test set."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from course_lib.refusal import Refusal

FEWEST_DETECTED = 0.01  # of the genes, in a sample that is kept
TOTAL = 10_000  # of each sample's counts, once they are normalised
LARGEST_LOGARITHM = 30  # 2 to this power is a billion, which no count reaches
FEWEST_PATIENTS, FEWEST_WORKING = 5, 10


@dataclass(frozen=True, eq=False, repr=False)
class ExpressionStudy:
    """What `read_expression` returns.

    >>> X = pd.DataFrame({"TP53": [30, 100, 0], "MYC": [70, 100, 0]}, ["a", "b", "c"])
    >>> study = ExpressionStudy(X, pd.Series(["ill", "well", "well"], X.index), None, [])
    >>> np.expm1(study.cleaned().X).round().to_numpy().tolist()
    [[3000.0, 7000.0], [5000.0, 5000.0]]
    """

    X: pd.DataFrame  # a row for each sample and a column for each gene; a missing value is NaN
    y: pd.Series
    groups: pd.Series | None  # each sample's patient
    notes: list[str]  # what was assumed, left out or changed

    def __repr__(self) -> str:
        size = f"{len(self.X):,} samples × {self.X.shape[1]:,} genes, {self.y.nunique()} classes"
        groups = "" if self.groups is None else f", {self.groups.nunique():,} groups"
        return "\n- ".join([size + groups, *self.notes])

    def cleaned(self, log: bool | None = None) -> "ExpressionStudy":
        """The study without its nearly empty samples, and with its values on a log scale.

        A sample is dropped if under 1% of its genes are detected. Counts or TPM become
        log(1 + 10,000 × value / the sample's total). Both steps treat each sample on its own, so
        they cause no data leakage. The result's notes say what was done.

        Args:
            log: Whether to normalise and take logarithms. By default the values decide.
        """
        is_detected = self.X.notna() & (self.X != 0)
        study = self._only(is_detected.mean(axis="columns") >= FEWEST_DETECTED)
        if study.X.empty:
            raise Refusal("In every sample, over 99% of the values are zero. Drop the empty genes.")
        notes = [f"{len(study.X):,} of the {len(self.X):,} samples are kept."]
        is_linear, reason = _is_linear(study.X) if log is None else (log, f"log={log} was given")
        if not is_linear:
            return replace(study, notes=[*notes, f"{reason}, so the values are not changed."])
        if (study.X < 0).any(axis=None):
            raise Refusal("Some values are negative, so they have no logarithm. Give log=False.")
        shares = study.X.div(study.X.sum(axis="columns"), axis="index")
        done = f"so each sample is normalised to a total of {TOTAL:,}, and put on a log scale"
        return replace(study, X=np.log1p(TOTAL * shares), notes=[*notes, f"{reason}, {done}."])

    def split(self) -> "tuple[ExpressionStudy, ExpressionStudy]":
        """The working set and the test set.

        The test set is a fifth of each class or, if there are groups, a fifth of the groups, and
        at least two. The same study always gives the same split.
        """
        if self.groups is None:
            tested = self.y.groupby(self.y).sample(frac=0.2, random_state=0).index
        elif self.groups.nunique() < FEWEST_PATIENTS:
            raise Refusal(
                f"There are {self.groups.nunique()} patients. To hold some of them out for the "
                f"test, {FEWEST_PATIENTS} or more are needed."
            )
        else:
            from sklearn.model_selection import StratifiedGroupKFold

            folds = StratifiedGroupKFold(min(5, (self.groups.nunique() + 1) // 2))
            parts = (self.groups.iloc[rows] for _, rows in folds.split(self.X, self.y, self.groups))
            tested = next(part.index for part in parts if part.nunique() > 1)  # for an interval
        if len(tested) == 0 or len(self.y) - len(tested) < FEWEST_WORKING:
            raise Refusal(f"{len(self.y)} samples are too few for a test set and a working set.")
        return self._only(self.y.index.drop(tested)), self._only(tested)

    def _only(self, rows: pd.Series | pd.Index) -> "ExpressionStudy":
        groups = None if self.groups is None else self.groups.loc[rows]
        return ExpressionStudy(self.X.loc[rows], self.y.loc[rows], groups, [])


def _is_linear(X: pd.DataFrame) -> tuple[bool, str]:
    """Whether the values are amounts, as opposed to logarithms, and the evidence."""
    values = np.nan_to_num(X.to_numpy())
    totals = values.sum(axis=1)
    if values.min() < 0:
        return False, "Counts cannot be negative, and some values are"
    if (values == values.round()).all():
        return True, "The values are whole numbers, as counts are"
    if values.max() > LARGEST_LOGARITHM:
        return True, "The values are too large to be logarithms"
    if np.allclose(totals, totals[0], rtol=1e-4):
        return True, "The values of each sample have the same total, as proportions do"
    return False, "The matrix is already on a log scale"
