"""Panels on leaks: ways in which a held-out sample helps to make its own prediction."""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from course_lib.explore.kit.controls import slider, steps, switch
from course_lib.explore.kit.limits import panel_samples
from course_lib.explore.kit.panel import Panel, Scene, Values
from course_lib.explore.leakage import view
from course_lib.metrics.columns import column, encode, line_up
from course_lib.metrics.labels import Labels
from course_lib.models.cross_validation import cross_validate
from course_lib.models.features import Features
from course_lib.models.folds import deal_folds
from course_lib.models.selection import select_and_predict
from course_lib.refusal import Refusal

FOLDS = 5
GENE_COUNTS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000)
CHOOSING = {"before the split (wrong)": "outside", "in each round (right)": "inside"}
SPLITS = {"by sample (wrong)": "sample", "by patient (right)": "patient"}


def gene_selection(X: Features, y: Labels) -> Panel:
    """Choose the best genes before the split, or inside each fold, and compare the accuracies.

    The model is KNN with K = 5, in five folds. The controls are "where", "keep" and "fold".
    `result` is the mean accuracy.

    X: a row of gene values for each sample.
    y: each sample's class, of two.

    >>> noise = np.random.RandomState(0).randn(40, 500)
    >>> panel = gene_selection(noise, [0, 1] * 20)
    >>> leaked = panel.result
    >>> panel.set({"where": "inside"})
    >>> leaked > 0.8 and panel.result < 0.7
    True
    """
    data = panel_samples(X, y, least=10)
    if len(data.classes.labels) != 2:
        raise Refusal('This panel takes two classes. Pick one out, as in y == "T cell".')
    codes, genes = data.classes.codes, data.values.shape[1]
    fold = deal_folds(len(codes), FOLDS)
    held_out = [fold == number for number in range(FOLDS)]
    counts = sorted({min(count, genes) for count in GENE_COUNTS})
    rounds = {
        (keep, where): [
            select_and_predict(data.values, codes, held, keep, leak=where == "outside")
            for held in held_out
        ]
        for keep in counts
        for where in CHOOSING.values()
    }

    def show(values: Values) -> Scene:
        keep, where, number = values["keep"], values["where"], values["fold"] - 1
        runs = rounds[keep, where]
        right = [run.predicted == codes[held] for run, held in zip(runs, held_out, strict=True)]
        accuracy = float(np.mean([each.mean() for each in right]))
        html = view.gene_selection(data.classes, runs, fold, number, where, accuracy)
        return Scene(accuracy, html, {"accuracy": accuracy})

    controls = {
        "where": switch("Choice of genes", CHOOSING, "outside"),
        "keep": steps("Genes kept", counts, min(50, genes)),
        "fold": slider("Inspect fold", 1, 1, FOLDS),
    }
    return Panel(
        "Who helps to choose the genes?", controls, show, rows=[["where"], ["keep", "fold"]]
    )


def patients(model: Any, X: Features, y: Labels, groups: Labels) -> Panel:
    """Cross-validate with folds of samples, or folds of whole patients, and compare the scores.

    The controls are "split", "each" (samples per patient) and "fold". `result` is the
    cross-validation.

    model: anything with `fit` and `predict`, such as `cl.KNN(k=3)`.
    X: a row of features for each sample.
    y: each sample's class.
    groups: each sample's patient.

    >>> import course_lib as cl
    >>> patient = [n // 2 for n in range(20)]
    >>> panel = patients(cl.KNN(k=1), [[p] for p in patient], [p % 2 for p in patient], patient)
    >>> leaked = panel.result.mean
    >>> panel.set({"split": "patient"})
    >>> bool(panel.result.mean < leaked)
    True
    """
    data = panel_samples(X, y, least=FOLDS)
    named = X if isinstance(X, pd.DataFrame | pd.Series) else column(y, "y")
    owners = encode(line_up(named, column(groups, "groups"), ("X", "groups")), "groups")
    if len(owners.labels) < FOLDS:
        raise Refusal(f"{FOLDS} folds need {FOLDS} patients, and there are {len(owners.labels)}.")
    turn = pd.Series(owners.codes).groupby(owners.codes).cumcount().to_numpy()
    table, most = X if isinstance(X, pd.DataFrame) else data.values, int(turn.max()) + 1
    counts = sorted({*range(1, min(most, view.MOST_EACH)), most})

    def both_splits(each: int) -> dict[str, Any]:
        kept = turn < each
        given = model, table[kept], data.actual.to_numpy()[kept], FOLDS
        by_patient = cross_validate(*given, groups=owners.codes[kept])
        return {"sample": cross_validate(*given), "patient": by_patient}

    results = {most: both_splits(most)}
    for each in counts[:-1]:
        with suppress(Refusal):  # too few samples for this model: the slider skips that stop
            results[each] = both_splits(each)

    def show(values: Values) -> Scene:
        kept, result = turn < values["each"], results[values["each"]][values["split"]]
        html = view.patients(result, values["fold"] - 1, owners.codes[kept], turn[kept])
        return Scene(result, html, {"accuracy": result.mean})

    controls = {
        "split": switch("Split", SPLITS, "sample"),
        "each": steps("Samples per patient", sorted(results), most),
        "fold": slider("Inspect fold", 1, 1, FOLDS),
    }
    return Panel("One patient on both sides", controls, show, rows=[["split"], ["each", "fold"]])
