import re

import numpy as np
import pytest
from scipy import ndimage

import course_lib as cl
from tests.lessons.shown import figure


def at(panel, **values):
    panel.reset()
    panel.set(values)
    return panel.result


def change_the_folds(panel):
    yield f"among all {len(panel.result.actual)} lumps"
    yield f"The mean of the folds is {figure(panel, 'the mean')}"
    yield f"the pooled accuracy is {figure(panel, 'the pooled score')}"
    panel.buttons["Leave one out"].click()
    yield f"so here $n$ = {panel.values['folds']}"
    panel.set({"folds": 2})
    panel.set({"deal": "in order"})
    yield f"It is {figure(panel, 'the mean')}. The table is sorted"


def shuffle_again(panel):
    def read(pattern):
        return re.search(pattern, repr(panel)).groups()

    score = r"(\d\.\d+)"
    over = rf"Over (\d+) shuffles the mean \w+ from {score} to {score}"
    yield "Over {} shuffles, the mean of the folds ranges from {} to {}".format(*read(over))
    yield "Single folds range from {} to {}".format(*read(rf"folds \w+ from {score} to {score}"))
    averages = {}
    for folds in (5, 2, 10):
        panel.set({"folds": folds})
        [averages[folds]] = read(f"averages {score}")
    yield f"It falls from {averages[5]} to {averages[2]}"
    yield f"Ten folds give {averages[10]}"


def raise_k(panel):
    yield f"K = 1 scores {figure(panel, 'training accuracy')} in training"
    yield f"only {figure(panel, 'validation accuracy')} in validation"
    panel.set({"k": 31})
    assert "highest at K = 31" in repr(panel)
    yield f"at its highest, {figure(panel, 'validation accuracy')}"
    panel.set({"k": 201})
    yield f"Training accuracy falls to {figure(panel, 'training accuracy')}"
    yield f"validation accuracy to {figure(panel, 'validation accuracy')}"


def select_inside_each_round(panel):
    leaky = figure(panel, "accuracy")
    yield f"an accuracy of {panel.result:.0%}"
    yield f"Still about {panel.result:.1f}"
    panel.set({"where": "inside"})
    yield f"About {panel.result:.1f}"
    yield f"falls from {leaky} to {figure(panel, 'accuracy')}"


def split_by_patient(panel):
    by_sample = figure(panel, "accuracy")
    panel.set({"each": 2})
    yield f"About {panel.result.mean:.2f}"
    yield f"It scores {figure(panel, 'accuracy')}."
    panel.set({"each": 5})
    panel.set({"split": "patient"})
    yield f"falls from {by_sample} to {figure(panel, 'accuracy')}"


def test_the_figures_in_the_prose(lesson):
    page = lesson("05")
    names, (folds, shuffles, overfitting, genes, patients) = page.names, page.panels
    page.claims(
        *change_the_folds(folds),
        *shuffle_again(shuffles),
        *raise_k(overfitting),
        *select_inside_each_round(genes),
        *split_by_patient(patients),
        "all {} lumps, all {} features".format(*names["cancer"].X.shape),
        f"uses {len(names['best'])} genes",
        f"We make up {len(names['genes'])} patients",
        f"Each patient has {names['genes'].shape[1]:,}",
        f"each of {len(names['personal'])} patients",
        f"the {len(names['biopsies'])} biopsies",
        given="0.7 31 201",
    )


def test_the_loops_by_hand_the_panels_and_scikit_learn_agree(lesson):
    page = lesson("05")
    folds, _, _, genes, _ = page.panels
    assert folds.result.scores == pytest.approx(page.names["scores"])
    assert page.names["result"].scores == pytest.approx(page.names["report"]["test_score"])
    assert genes.result == pytest.approx(page.names["leaky"].mean)
    assert at(genes, where="inside") == pytest.approx(page.names["on_noise"]["test_score"].mean())


def test_what_the_fold_diagram_is_said_to_show(lesson):
    folds = lesson("05").panels[0]
    assert (folds.result.fold == 4).sum() == 2
    assert folds.result.scores[4] == 0
    for n in (2, 7, 14):
        assert at(folds, folds=n).mean == pytest.approx(folds.result.pooled)
    for n in (3, 10):
        assert at(folds, folds=n).mean != pytest.approx(folds.result.pooled)
    in_order = at(folds, folds=2, deal="in order")
    assert (in_order.actual.groupby(in_order.fold).nunique() == 1).all()
    for deal, all_mixed in [("shuffled", False), ("stratified", True)]:
        dealt = at(folds, folds=7, deal=deal)
        assert (dealt.actual.groupby(dealt.fold).nunique() == 2).all() == all_mixed


def test_the_small_regions_go_as_k_grows(lesson):
    names = lesson("05").names
    two, y = names["two"].to_numpy(), names["cancer"].y
    grid = np.stack(np.meshgrid(*np.linspace(two.min(axis=0), two.max(axis=0), 60).T), axis=2)

    def regions(k):
        answers = cl.KNN(k, scaling="zscore").fit(two, y).predict(grid.reshape(-1, 2))
        malignant = (answers == "malignant").reshape(60, 60)
        return sum(ndimage.label(side, np.ones((3, 3)))[1] for side in (malignant, ~malignant))

    assert regions(1) > 10 > regions(31) == 2


def test_a_large_k_favours_the_larger_class(lesson):
    names = lesson("05").names
    two, y = names["two"], names["cancer"].y
    benign = [
        np.sum(cl.KNN(k, scaling="zscore").fit(two, y).predict(two) == "benign") for k in (31, 201)
    ]
    assert benign[1] > benign[0] > len(y) / 2


def test_the_model_recognises_patients(lesson):
    page = lesson("05")
    biopsies, patient, panel = page.names["biopsies"], page.names["patient"], page.panels[4]
    nearest = cl.KNN(2).fit(biopsies, patient).neighbours(biopsies)[:, 1]
    assert (patient[nearest] == patient).all()
    assert at(panel, each=1).mean == at(panel, each=1, split="patient").mean
