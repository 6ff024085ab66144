"""Real data, all on disk. data/CREDITS.md says whose they are."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

DATA = Path(__file__).parent / "data"
PBMC_GENES = DATA / "pbmc_genes.csv.gz"
PBMC_TYPES = DATA / "pbmc_types.csv"
SAMPLE_PREDICTIONS = DATA / "sample_predictions.csv"
HEART_FILES = {
    "Cleveland": "processed.cleveland.data",
    "Budapest": "processed.hungarian.data",
    "Switzerland": "processed.switzerland.data",
    "Long Beach": "processed.va.data",
}
HEART_COLUMNS = (
    *("age", "sex", "chest pain", "blood pressure", "cholesterol", "high sugar", "resting ECG"),
    *("highest heart rate", "exercise angina", "ST depression", "ST slope", "vessels", "thallium"),
)


@dataclass(frozen=True, eq=False)
class Dataset:
    """`X` has a row of features for each sample, and `y` has each sample's class."""

    X: pd.DataFrame
    y: pd.Series


@dataclass(frozen=True, eq=False)
class BloodCells(Dataset):
    """Cells with their genes in `X`, their types in `y`, a clustering and a map."""

    louvain: pd.Series  # the cluster that the Louvain method gave each cell
    umap: pd.DataFrame  # two coordinates a cell, for drawing


@dataclass(frozen=True, eq=False)
class Patients(Dataset):
    """Patients with their findings in `X`, their diagnoses in `y`, and their hospitals."""

    groups: pd.Series  # each patient's hospital
    grade: pd.Series  # the angiogram's: 0 for no disease, else 1 to 4


def breast_cancer() -> Dataset:
    """569 breast masses × 30 measurements of their cell nuclei: "malignant" or "benign".

    >>> breast_cancer().y.value_counts().to_dict()
    {'benign': 357, 'malignant': 212}
    """
    from sklearn.datasets import load_breast_cancer

    source = load_breast_cancer(as_frame=True)
    diagnosis = source.target.map(dict(enumerate(source.target_names.tolist())))
    return Dataset(source.data, diagnosis.rename("diagnosis"))


def breast_cancer_scores() -> pd.DataFrame:
    """Each mass's diagnosis, and a model's probability that it is malignant.

    The model is logistic regression on mean radius and mean texture: only two measurements, so
    that it makes errors worth studying. Each score is from a fold that did not train on it.

    >>> breast_cancer_scores().columns.tolist()
    ['actual', 'score']
    """
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import KFold, cross_val_predict
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    cancer = breast_cancer()
    probabilities = cross_val_predict(
        make_pipeline(StandardScaler(), LogisticRegression(tol=1e-8)),
        cancer.X[["mean radius", "mean texture"]],
        cancer.y == "malignant",
        cv=KFold(5, shuffle=True, random_state=0),
        method="predict_proba",
    )
    return pd.DataFrame({"actual": cancer.y, "score": probabilities[:, 1].round(4)})


def heart() -> Patients:
    """920 patients of four hospitals × 13 findings: "ill" or "healthy" by coronary angiography.

    What was not measured is NaN. `sex` is 1 for a man. data/CREDITS.md has the other codes.

    >>> heart().groups.value_counts().to_dict()
    {'Cleveland': 303, 'Budapest': 294, 'Long Beach': 200, 'Switzerland': 123}
    """
    names = [*HEART_COLUMNS, "grade"]
    hospitals = [
        pd.read_csv(DATA / "heart" / file, names=names, na_values="?").assign(hospital=hospital)
        for hospital, file in HEART_FILES.items()
    ]
    table = pd.concat(hospitals, ignore_index=True).rename_axis("patient")
    findings = table[list(HEART_COLUMNS)].astype(float)
    never_zero = ["blood pressure", "cholesterol"]  # in the living, so 0 means "not measured"
    findings[never_zero] = findings[never_zero].where(findings[never_zero] > 0)
    diagnosis = (table.grade > 0).map({True: "ill", False: "healthy"}).rename("diagnosis")
    return Patients(findings, diagnosis, table.hospital, table.grade)


def pbmc() -> BloodCells:
    """700 blood cells × 765 genes (log-normalised), in 10 types assigned by computation.

    >>> pbmc().X.shape
    (700, 765)
    """
    genes = pd.read_csv(PBMC_GENES, index_col="cell").astype(float).copy()
    types = pd.read_csv(PBMC_TYPES, index_col="cell").loc[genes.index]
    clusters = pd.read_csv(DATA / "pbmc_clusters.csv", index_col="cell").loc[genes.index]
    return BloodCells(genes, types["cell type"], clusters.louvain, clusters[["UMAP 1", "UMAP 2"]])
