import itertools
import math

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from scipy.special import expit
from sklearn.metrics import log_loss
from sklearn.model_selection import cross_val_score

import course_lib as cl
from course_lib.explore.logistic.panels import STARTS
from course_lib.models.folds import deal_folds


def weights_by_hand(page, boundary):
    names = page.names
    guess, is_male = expit(names["t"]), names["people"].gender == "M"
    assert ((guess > 0.5) != is_male).tolist() == [False, False, True, False]
    start = boundary.result
    boundary.set({"w0": -1})
    assert boundary.result.accuracy == 1
    boundary.reset()
    boundary.buttons["Triple the start"].click()
    assert boundary.result == start
    losses = (
        f"from {log_loss(is_male, guess):.3f} to {log_loss(is_male, expit(3 * names['t'])):.3f}"
    )
    assert f"log-loss rose {losses}" in boundary.change
    height, weight = names["scaled"].loc["P1"]
    return [
        f"t = 2 × {height:.3f} + 2 × {weight:.3f} − 2 = {names['t'].P1:.0f}, "
        f"and σ(1) = {guess.P1:.3f}",
        f"P1 costs −ln {guess.P1:.3f} = {-math.log(guess.P1):.3f}, and P3, a man given only "
        f"{guess.P3:.3f}, costs {-math.log(guess.P3):.3f}",
        f"Accuracy stays at {start.accuracy:.3f}",
        f"log-loss rises {losses}",
    ]


def descent(page, panel):
    names = page.names
    x, y = np.c_[names["scaled"], np.ones(4)], (names["people"].gender == "M").to_numpy()
    assert panel.result == pytest.approx(names["w"] + names["change"])
    assert (names["change"] > 0).all()
    assert expit(x @ STARTS["far off"]).max() < 0.15

    def first_all_right(rule):
        w = STARTS["far off"]
        for update, turn in enumerate(itertools.cycle(range(4)), start=1):
            guess = expit(x[turn] @ w)
            w = w + (y[turn] - guess) * (guess * (1 - guess) if rule == "lecture" else 1) * x[turn]
            if ((x @ w > 0) == y).all():
                panel.set({"start": "far off", "rule": rule, "update": update})
                assert panel.result == pytest.approx(w)
                return update

    def final_error(rate):
        last = panel.controls["update"].max
        panel.set({"start": "near zero", "rule": "lecture", "rate": rate, "update": last})
        return np.mean((y - expit(x @ panel.result)) ** 2)

    phrases = [
        "the weights {}, −{} and {}, which".format(*abs(names["w"])),
        f"give ŷ = {names['guess']:.4f}",
        f"about {1 / (expit(-6) * expit(6)):.0f} times smaller",
        f"the log-loss rule first has all four right at update {first_all_right('log-loss')}, "
        f"and the squared-error rule at update {first_all_right('lecture')}.",
        f"At α = 0.1 the squared-error rule crawls, and ends with an error of "
        f"{final_error(0.1):.3f}. At α = 10 it ends at {final_error(10):.3f}. At α = 100",
        f"sticks at {final_error(100):.3f}",
    ]
    panel.set({"update": 1})
    assert expit(x @ panel.result).min() > 0.999
    return phrases


def many_classes(page, panel):
    weights = cl.LogisticRegression().fit(page.names["genes"], page.names["cell_type"]).weights
    assert weights.loc["CD56+ NK", "NKG7"] > 0
    assert (weights.loc["CD4+/CD25 T Reg", ["NKG7", "HLA-DRA"]] < 0).all()
    panel.set({"x1": 2.7, "x2": 2.0})
    values = expit(weights @ [2.7, 2.0, 1])
    assert values.max() < 0.5 and values.idxmax() == panel.result
    return [
        f"With NKG7 at 2.7 and HLA-DRA at 2.0, the highest value is only {values.max():.3f}, "
        f"and it wins: {panel.result}",
        f"here they make {values.sum():.3f}",
    ]


def contest(page):
    names = page.names
    knn, logistic, cancer = names["by_knn"], names["by_logistic"], names["cancer"]
    assert knn.fold.equals(logistic.fold)
    theirs = cross_val_score(names["pipeline"], cancer.X, cancer.y, cv=names["folds"])
    assert logistic.scores == pytest.approx(theirs)
    lead = (logistic.predicted == cancer.y).sum() - (knn.predicted == cancer.y).sum()
    [lost] = np.flatnonzero(knn.scores > logistic.scores)
    n, features = cancer.X.shape
    compactness = cancer.X["mean compactness"].groupby(cancer.y).mean()
    assert compactness.malignant > compactness.benign
    weights = names["logistic"].fit(cancer.X, cancer.y).weights
    return [
        f"a weight of −{-weights.loc['malignant', 'mean compactness']:.2f} towards malignant",
        f"the {n} breast lumps, with all {features} measurements",
        f"baseline of {knn.baseline:.3f} for always saying {cancer.y.mode()[0]}",
        f"leads, by {logistic.mean:.3f} to {knn.mean:.3f}, and it needs {features + 1} weights",
        f"the lead is {lead} lumps, and KNN wins fold {lost + 1}",
    ]


def network(page, panel):
    is_ill = page.names["health"] == "ill"
    share = is_ill[deal_folds(len(is_ill), 3, classes=is_ill) == 0].mean()
    baseline = f"{max(share, 1 - share):.3f}"
    assert f"{baseline} held out" in repr(panel)
    scores = []
    for units in range(4):
        panel.set({"units": units})
        scores.append(panel.result)
    return [
        f"Here are {len(page.names['tests'])} made-up patients",
        f"scores {scores[0]:.3f} on the held-out patients, against a baseline of {baseline}",
        f"Two hidden units reach {scores[2]:.3f}, and three reach {scores[3]:.3f}",
    ]


def test_the_figures_in_the_prose(lesson):
    page = lesson("07")
    boundary, steps, regions, hidden = page.panels
    page.claims(
        *weights_by_hand(page, boundary),
        *descent(page, steps),
        *many_classes(page, regions),
        *contest(page),
        *network(page, hidden),
        given="45 14049 2017",
    )


def test_larger_weights_are_always_better_once_a_line_parts_the_people(lesson):
    names = lesson("07").names
    t, is_male = names["t"] + 1, names["people"].gender == "M"
    errors = [np.mean((is_male - expit(times * t)) ** 2) for times in (1, 2, 10, 50)]
    assert (np.diff(errors) < 0).all()


PANELS = ["boundary", "gradient_descent", "one_vs_rest", "network"]


@pytest.mark.parametrize("name", PANELS)
def test_a_panel_takes_other_data(name):
    X = pd.DataFrame(np.random.RandomState(0).normal(size=(30, 2)) * [1e4, 1e-3], None, ["<a>", 7])
    y = np.where(X["<a>"] > 0, "<b>ill", "well")
    named = {"positive": "<b>ill"} if name in PANELS[:2] else {}
    panel = getattr(cl.explore, name)(X, y, **named)
    for control in panel.controls.values():
        for end in (0, -1):
            if hasattr(control, "options"):
                control.index = end % len(control.options)
            else:
                control.value = (control.min, control.max)[end]
            assert panel.result is not None
    still = BeautifulSoup(panel._repr_mimebundle_()["text/html"], "html.parser")
    assert not still("a") and not [bold for bold in still("b") if bold.text.startswith("ill")]


@pytest.mark.parametrize("name", PANELS)
@pytest.mark.parametrize(
    ("X", "y", "sentence"),
    [
        (np.eye(3), [0, 1, 1], "draws two features"),
        (np.ones((1001, 2)), np.arange(1001) % 2, "up to 1,000 samples"),
        (np.eye(2), [1, 1], "classes"),
        ([[1, 2], [1, 3]], [0, 1], "same x1"),
    ],
)
def test_a_panel_refuses_what_it_cannot_draw(name, X, y, sentence):
    with pytest.raises(ValueError, match=sentence):
        getattr(cl.explore, name)(X, y)
