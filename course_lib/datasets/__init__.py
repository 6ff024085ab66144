"""Data for the lessons. Nothing is downloaded.

lecture   the lecture's small tables: six people, four people, six classes and five cells
real      breast tumours, heart patients and blood cells; data/CREDITS.md says whose they are
"""

from course_lib.datasets.lecture import (
    breast_study,
    five_cells,
    four_people,
    six_classes,
    six_people,
)
from course_lib.datasets.real import (
    PBMC_GENES,
    PBMC_TYPES,
    SAMPLE_PREDICTIONS,
    breast_cancer,
    breast_cancer_scores,
    heart,
    pbmc,
)

__all__ = [
    "PBMC_GENES",
    "PBMC_TYPES",
    "SAMPLE_PREDICTIONS",
    "breast_cancer",
    "breast_cancer_scores",
    "breast_study",
    "five_cells",
    "four_people",
    "heart",
    "pbmc",
    "six_classes",
    "six_people",
]
