import io

import pandas as pd
import pytest
from sklearn import metrics


def ends(estimate):
    return f"{estimate.interval.low:.3f} to {estimate.interval.high:.3f}"


def test_the_figures_in_the_prose(lesson):
    page = lesson("10")
    types, treg, own = page.panels
    table, mistakes = types.result.table, types.result.mistakes
    assert own.result.table.accuracy == table.accuracy and len(types.result.curves) == 10
    recall, sizes = pd.Series(table.per_class("recall")), table.table.sum(axis=1)
    worst = recall.nsmallest(2).index
    assert (sizes[recall.nsmallest(4).index] < sizes.mean()).all()
    assert sizes.nlargest(2).index.tolist() == ["Dendritic", "CD14+ Monocyte"]
    confusions = mistakes.value_counts()
    assert confusions.index[:2].tolist() == [
        ("CD14+ Monocyte", "Dendritic"),
        ("Dendritic", "CD14+ Monocyte"),
    ]

    opening = treg.result
    right, found, precise = (opening.scores[name] for name in ("accuracy", "recall", "precision"))
    assert found.baseline == 1 and ends(found) in treg.html
    treg.set({"group": "actual"})
    alarms = treg.result.by_group.fp
    treg.set({"page": "Calibration"})
    top = treg.result.calibration.table.iloc[-1]
    treg.set({"versus": "treg_knn_score"})
    accuracies, recalls, aucs = (treg.result.comparison[n] for n in ("accuracy", "recall", "auc"))
    assert ends(recalls) in treg.html
    positives = opening.table.tp + opening.table.fn
    page.claims(
        f"with {right.value:.0%} accuracy",
        f"the {table.total} blood cells",
        f"give only {mistakes.actual.isin(worst).sum()} of the {len(mistakes)} mistakes",
        f"{confusions.iloc[0]} monocytes were called dendritic, and {confusions.iloc[1]} dendritic",
        f"At a threshold of {opening.threshold} its accuracy is indeed {right.value:.3f}",
        f"Of the {opening.table.total} cells, {positives} are regulatory",
        f"its interval is wide: {ends(found)}",
        f"Always answering No already has an accuracy of {right.baseline:.3f}",
        f"Of the {alarms.sum()} false positives, {alarms.filter(regex='^CD[48]').sum()} are other",
        f"Of the {top.n:.0f} cells with a probability above 0.9, {top.positives:.0f} are",
        f"accuracy is only {accuracies.difference:.3f} higher",
        f"recall is {recalls.difference:.3f} higher (95% interval {ends(recalls)})",
        "the AUCs too: {:.3f} against {:.3f}".format(*aucs.scores),
        f"found {opening.table.tp} of the {positives} regulatory T cells, "
        f"with {opening.table.fp} false positives",
        f"Recall was {found.value:.3f} (95% {found.interval.method} interval {ends(found)})",
        f"precision was {precise.value:.3f} ({ends(precise)})",
        f"{right.value:.3f}, against {right.baseline:.3f}",
        given="35",
    )


def test_the_table_for_the_report_is_the_panels_and_scikit_learns(lesson):
    page = lesson("10")
    names, scores = page.names, page.panels[1].result.scores
    for metric, value, low, high, _ in names["rows"]:
        shown = scores[metric]
        assert (value, low, high) == pytest.approx(
            (shown.value, shown.interval.low, shown.interval.high)
        )
    theirs = metrics.roc_auc_score(names["actual"], names["scores"])
    assert scores["auc"].value == pytest.approx(theirs)


def test_pandas_changes_the_label_that_the_lesson_says_it_does():
    assert pd.read_csv(io.StringIO("a,b\nNone,1")).a.isna().all()
