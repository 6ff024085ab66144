"""Derives course_lib/datasets/data/sample_predictions.csv from the shipped blood cells.

python scripts/derive_sample_predictions.py
"""

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier

import course_lib as cl

REGULATORY_T = "CD4+/CD25 T Reg"


def sample_predictions() -> pd.DataFrame:
    """No cell's type or score comes from a model that trained on that cell."""
    cells = cl.datasets.pbmc()
    is_treg = cells.y == REGULATORY_T
    scores = cross_val_predict(
        LogisticRegression(solver="newton-cg", tol=1e-10),
        cells.X,
        is_treg,
        cv=StratifiedKFold(5, shuffle=True, random_state=0),
        method="predict_proba",
    )[:, 1].round(3)
    votes = KNeighborsClassifier(5).fit(cells.X, cells.y).predict_proba(None)  # leave-one-out
    by_type = pd.DataFrame(votes.round(1), cells.y.index, sorted(cells.y.unique()))
    return pd.DataFrame(
        {
            "actual": cells.y,
            "predicted": cl.choose_k(cells.X, cells.y, ks=[5]).predicted(5),
            "cluster": cells.louvain,
            "treg_actual": np.where(is_treg, "Yes", "No"),
            "treg_predicted": np.where(scores >= 0.5, "Yes", "No"),
            "treg_score": scores,
            "treg_knn_score": by_type[REGULATORY_T],
        }
    ).join(by_type.add_prefix("prob "))


if __name__ == "__main__":
    sample_predictions().to_csv(cl.datasets.SAMPLE_PREDICTIONS, lineterminator="\n")
