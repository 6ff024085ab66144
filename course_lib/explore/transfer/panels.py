"""Panels on taking a model to another hospital, or another batch."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold

from course_lib.explore.calibration.charts import ReliabilityChart
from course_lib.explore.calibration.view import compared
from course_lib.explore.kit.controls import steps, switch
from course_lib.explore.kit.panel import Panel, Scene, Values
from course_lib.explore.kit.templating import macros
from course_lib.explore.transfer import charts as view
from course_lib.explore.transfer.charts import OTHERS
from course_lib.metrics.labels import Labels
from course_lib.models.features import Features
from course_lib.models.transfer import Study
from course_lib.models.validation import Validation
from course_lib.refusal import Refusal

FOLDS = 5
SHOWN = (
    *("AUC", "recall", "specificity", "Brier score", "Brier baseline"),
    *("mean probability", "prevalence"),
)


def hospitals(model: Any, X: Features, y: Labels, groups: Labels, positive: Any = None) -> Panel:
    """Choose where to train and where to test. `result` has the test's `curve` and `calibration`.

    At home, the model is judged by five-fold cross-validation.
    """
    study = Study(model, X, y, groups, positive)
    chart = ReliabilityChart(study.classes[0], width=17.5)

    @cache
    def at_home(sites: tuple[str, ...]) -> Validation:
        return study.cross_validate(_shuffled_folds(study, study.rows_of(sites)))

    @cache
    def away(sites: tuple[str, ...], test: str) -> Validation:
        return study.validate(study.rows_of(sites), study.sites[test])

    def show(values: Values) -> Scene:
        train, test = values["train"], values["test"]
        sites = tuple(name for name in study.sites if name != test) if train == OTHERS else (train,)
        home = at_home(sites)
        there = home if train == test else away(sites, test)
        note = "Home is by cross-validation where the model was trained. The threshold is 0.5."
        parts = [
            view.journey(study, train, test),
            chart.html(there.calibration, home.calibration),
            compared({"○ Home": home, "● Test": there}, SHOWN, note),
        ]
        figures = {f"the {name}": there.scores[name] for name in ("AUC", "specificity", "recall")}
        return Scene(there, macros("explore/calibration/view.html").side_by_side(parts), figures)

    first, second, *_ = names = list(study.sites)
    controls = {
        "train": switch("Train in", [*names, OTHERS], first),
        "test": switch("Test in", names, second),
    }
    return Panel(
        "Train here, test there", controls, show, hint="Click a hospital in either column."
    )


def batches(
    model: Any,
    X: Features | Mapping[str, Features],
    y: Labels,
    groups: Labels,
    positive: Any = None,
) -> Panel:
    """Cross-validate on shuffled folds, or a fold per group. `result` is each fold's AUC.

    `X` may be a dict of several tables of features, to choose among.
    """
    inputs = X if isinstance(X, Mapping) else {"X": X}
    if not inputs:
        raise Refusal("X is an empty dict. Give a table of features, or a dict of tables.")
    studies = {str(name): Study(model, each, y, groups, positive) for name, each in inputs.items()}
    first = next(iter(studies))

    @cache
    def scene(sees: str, shuffled: bool) -> Scene:
        study = studies[sees]
        everyone = study.rows_of(study.sites)
        folds = _shuffled_folds(study, everyone) if shuffled else list(study.sites.values())
        areas = pd.Series([study.validate(~fold, fold).curve.auc for fold in folds], name="AUC")
        return Scene(areas, view.folds(study, folds, areas), {"the mean AUC": areas.mean()})

    def show(values: Values) -> Scene:
        return scene(values.get("sees", first), values["folds"] == "shuffled")

    unit = getattr(groups, "name", None) or "group"
    controls = {"sees": switch("The model sees", list(studies), first)} if len(studies) > 1 else {}
    controls["folds"] = switch(
        "Folds", {"shuffled": "shuffled", f"one per {unit}": "groups"}, "shuffled"
    )
    return Panel("What can cross-validation see?", controls, show)


def learning_curve(
    model: Any, X: Features, y: Labels, groups: Labels, positive: Any = None
) -> Panel:
    """Hold out a group, and train on more and more of the others. `result` has a row per model."""
    study = Study(model, X, y, groups, positive)
    sizes, learn = study.learning_sizes(), cache(study.learn)
    chart = view.LearningChart(sizes, study.classes[0])

    def show(values: Values) -> Scene:
        so_far = {size: learn(values["test"], size) for size in sizes if size <= values["size"]}
        models = so_far[values["size"]]
        figures = {f"the {name}": models[name].mean() for name in chart.SCORES}
        return Scene(models, chart.html(so_far), figures)

    controls = {
        "test": switch("Hold out", list(study.sites), next(iter(study.sites))),
        "size": steps("Train on", {f"{size:,}": size for size in sizes}, sizes[0]),
    }
    return Panel("Would more samples help?", controls, show, hint="Drag a handle to the right.")


def _shuffled_folds(study: Study, among: np.ndarray) -> list[np.ndarray]:
    """scikit-learn's own, so that a student's code can give the panel's numbers."""
    rows, outcomes = np.flatnonzero(among), study.is_positive[among]
    fewest = min(outcomes.sum(), (~outcomes).sum())
    if fewest < FOLDS:
        raise Refusal(
            f"{FOLDS} folds need {FOLDS} samples of each class, and one class has {fewest} here."
        )
    splits = StratifiedKFold(FOLDS, shuffle=True, random_state=0).split(rows, outcomes)
    return [np.isin(np.arange(len(among)), rows[held_out]) for _, held_out in splits]
