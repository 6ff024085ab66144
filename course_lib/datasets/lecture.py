"""The lecture's worked examples."""

import pandas as pd


def six_people() -> pd.DataFrame:
    """The lecture's P1 to P6: height, weight, whether each is male, and what a model predicted.

    >>> six_people()["predicted"].tolist()
    ['Yes', 'No', 'No', 'Yes', 'No', 'Yes']
    """
    return pd.DataFrame(
        {
            "height": [1.79, 1.64, 1.70, 1.88, 1.75, 1.65],
            "weight": [75, 54, 63, 78, 70, 52],
            "actual": ["Yes", "No", "Yes", "Yes", "Yes", "No"],
            "predicted": ["Yes", "No", "No", "Yes", "No", "Yes"],
        },
        index=["P1", "P2", "P3", "P4", "P5", "P6"],
    )


def four_people() -> pd.DataFrame:
    """The lecture's P1 to P4, the training set for KNN, in metres and kilograms.

    >>> four_people()["gender"].tolist()
    ['M', 'F', 'M', 'M']
    """
    people = six_people().iloc[:4]
    return people[["height", "weight"]].assign(gender=people.actual.map({"Yes": "M", "No": "F"}))


def breast_study() -> pd.Series:
    """A label for each sample of Sørlie et al., PNAS 2001. We have only the class sizes.

    >>> breast_study().value_counts().to_dict()
    {'carcinoma': 78, 'normal': 4, 'fibroadenoma': 3}
    """
    return pd.Series(["carcinoma"] * 78 + ["fibroadenoma"] * 3 + ["normal"] * 4, name="actual")


def six_classes() -> pd.DataFrame:
    """Six cell types: the proportion of each that was predicted rightly, and its number of cells.

    >>> six_classes()["cells"].tolist()
    [150, 50, 100, 40, 20, 10]
    """
    return pd.DataFrame(
        {"accuracy": [0.9, 0.95, 0.85, 0.8, 0.7, 0.2], "cells": [150, 50, 100, 40, 20, 10]},
        index=pd.RangeIndex(1, 7, name="class"),
    )


def five_cells() -> pd.DataFrame:
    """The lecture's C1 to C5: each cell's real group, and the cluster it was put in.

    >>> five_cells()["predicted"].tolist()
    [2, 2, 3, 3, 3]
    """
    return pd.DataFrame(
        {"actual": [0, 0, 0, 1, 1], "predicted": [2, 2, 3, 3, 3]},
        index=["C1", "C2", "C3", "C4", "C5"],
    )
