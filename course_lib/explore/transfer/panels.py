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
from course_lib.explore.transfer import charts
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
    """Train a model in one hospital and test it in another, beside its scores at home.

    At home, it is judged by five-fold cross-validation. The controls are "train" and "test".
    `result` has the test's `curve` and `calibration`.

    model: a model that gives probabilities, such as `cl.LogisticRegression()`.
    X: a row of features for each sample.
    y: each sample's class.
    groups: each sample's hospital or batch.
    positive: the class that you are looking for. It may be left out for booleans and 0/1.

    >>> import course_lib as cl
    >>> X, y, site = [[n % 20] for n in range(80)], ([0] * 10 + [1] * 10) * 4, ["a", "b"] * 40
    >>> float(hospitals(cl.LogisticRegression(), X, y, site).result.curve.auc)
    1.0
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
        sites = (
            tuple(name for name in study.sites if name != test)
            if train == charts.OTHERS
            else (train,)
        )
        home = at_home(sites)
        there = home if train == test else away(sites, test)
        note = "Home: cross-validation where the model was trained. The threshold is 0.5."
        parts = [
            charts.journey(study, train, test),
            chart.html(there.calibration, home.calibration),
            compared({"○ Home": home, "● Test": there}, SHOWN, note),
        ]
        figures = {f"the {name}": there.scores[name] for name in ("AUC", "specificity", "recall")}
        return Scene(there, macros("explore/calibration/view.html").side_by_side(parts), figures)

    first, second, *_ = names = list(study.sites)
    controls = {
        "train": switch("Train in", [*names, charts.OTHERS], first),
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
    """Cross-validate on shuffled folds, or with one fold for each group, and compare the AUCs.

    The controls are "folds" and, for several tables of features, "sees". `result` is each fold's
    AUC.

    model: a model that gives probabilities, such as `cl.LogisticRegression()`.
    X: a row of features for each sample, or a dict of such tables. The panel opens on the first.
    y: each sample's class.
    groups: each sample's hospital or batch.
    positive: the class that you are looking for. It may be left out for booleans and 0/1.

    >>> import course_lib as cl
    >>> X, y, site = [[n % 20] for n in range(80)], ([0] * 10 + [1] * 10) * 4, ["a", "b"] * 40
    >>> panel = batches(cl.LogisticRegression(), X, y, site)
    >>> panel.set({"folds": "groups"})
    >>> panel.result.tolist()
    [1.0, 1.0]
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
        return Scene(areas, charts.folds(study, folds, areas), {"the mean AUC": areas.mean()})

    def show(values: Values) -> Scene:
        return scene(values.get("sees", first), values["folds"] == "shuffled")

    unit = getattr(groups, "name", None) or "group"
    controls = {"sees": switch("The model sees", list(studies), first)} if len(studies) > 1 else {}
    controls["folds"] = switch(
        "Folds", {"shuffled": "shuffled", f"one per {unit}": "groups"}, "shuffled"
    )
    return Panel("Shuffled folds, or one fold for each group", controls, show)


def learning_curve(
    model: Any, X: Features, y: Labels, groups: Labels, positive: Any = None
) -> Panel:
    """Hold out one group, and train on more and more samples of the others.

    The controls are "test" and "size". `result` has a row of scores for each model trained.

    model: a model that gives probabilities, such as `cl.LogisticRegression()`.
    X: a row of features for each sample.
    y: each sample's class.
    groups: each sample's hospital or batch.
    positive: the class that you are looking for. It may be left out for booleans and 0/1.

    >>> import course_lib as cl
    >>> X, y, site = [[n % 20] for n in range(80)], ([0] * 10 + [1] * 10) * 4, ["a", "b"] * 40
    >>> float(learning_curve(cl.LogisticRegression(), X, y, site).result["AUC"].mean())
    1.0
    """
    study = Study(model, X, y, groups, positive)
    sizes, learn = study.learning_sizes(), cache(study.learn)
    chart = charts.LearningChart(sizes, study.classes[0])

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
