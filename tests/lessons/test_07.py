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
from course_lib.explore.kit.templating import number
from course_lib.explore.logistic.panels import STARTS
from course_lib.metrics.rounding import decimals
from course_lib.models.folds import deal_folds
from tests.lessons.shown import figure, on_show, printed


def weights_by_hand(page, boundary):
    names = page.names
    guess, is_male = expit(names["t"]), names["people"].gender == "M"
    assert ((guess > 0.5) != is_male).tolist() == [False, False, True, False]
    loss = number(log_loss(is_male, guess))
    assert figure(boundary, "log-loss") == printed(page, r"log-loss (\S+)") == loss
    start = boundary.result
    boundary.buttons["Triple the start"].click()
    assert boundary.result == start
    accuracy = figure(boundary, "accuracy")
    boundary.reset()
    boundary.set({"w0": -1})
    assert boundary.result.accuracy == 1
    height, weight = map(number, names["scaled"].loc["P1"])
    return [
        f"t = 2 × {height} + 2 × {weight} − 2 = {names['t'].P1:g}, and σ(1) = {number(guess.P1)}",
        f"P1's loss is −ln {number(guess.P1)} = {number(-math.log(guess.P1))}",
        f"given only {number(guess.P3)}, so his loss is {number(-math.log(guess.P3))}",
        f"the accuracy stays at {accuracy}",
    ]


def design(page):
    names = page.names
    return np.c_[names["scaled"], np.ones(4)], (names["people"].gender == "M").to_numpy()


def learning_rates(page, panel):
    names, (x, y) = page.names, design(page)
    assert panel.result == pytest.approx(names["w"] + names["change"])
    assert (names["change"] > 0).all()
    panel.set({"update": panel.controls["update"].max})
    errors = {}
    for rate in (0.1, 10, 100):
        panel.set({"rate": rate})
        errors[rate] = on_show(panel, np.mean((y - expit(x @ panel.result)) ** 2))
    panel.set({"update": 1})
    assert expit(x @ panel.result).min() > 0.999
    return [
        "the weights {}, −{} and {}, which".format(*abs(names["w"])),
        f"give ŷ = {decimals(names['y_hat'], 4)}",
        f"With α = 0.1 learning is slow, and the squared error ends at {errors[0.1]}. "
        f"With α = 10 it ends at {errors[10]}. With α = 100",
        f"the squared error stays at {errors[100]}",
    ]


def two_rules(page, panel):
    x, y = design(page)
    assert expit(x @ STARTS["far off"]).max() < 0.15
    panel.set({"start": "far off"})

    def first_all_correct(rule):
        w = STARTS["far off"]
        for update, turn in enumerate(itertools.cycle(range(4)), start=1):
            guess = expit(x[turn] @ w)
            w = w + (y[turn] - guess) * (guess * (1 - guess) if rule == "lecture" else 1) * x[turn]
            if ((x @ w > 0) == y).all():
                panel.set({"rule": rule, "update": update})
                assert panel.result == pytest.approx(w) and figure(panel, "accuracy") == "1.000"
                return update

    return [
        f"about {decimals(1 / (expit(-6) * expit(6)), 0)} times smaller",
        f"all four correctly at update {first_all_correct('log-loss')}, "
        f"and the squared-error rule at update {first_all_correct('lecture')}.",
    ]


def many_classes(page, panel):
    weights = cl.LogisticRegression().fit(page.names["genes"], page.names["cell_type"]).weights
    panel.set({"x1": 2.7, "x2": 2.0})
    values = expit(weights @ [2.7, 2.0, 1])
    assert values.max() < 1 / 3 and values.idxmax() == panel.result
    return [
        "With NKG7 at 2.7 and HLA-DRA at 2.0, the highest value is only "
        f"{on_show(panel, values.max())}. The prediction is still {panel.result}",
        f"here the sum is {on_show(panel, values.sum())}",
    ]


def two_methods(page):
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
        f"a weight of −{decimals(-weights.loc['malignant', 'mean compactness'], 2)} towards",
        f"the {n} breast lumps, with all {features} features",
        f"of {number(knn.baseline)}, the accuracy of always predicting {cancer.y.mode()[0]}",
        f"Logistic regression scores {number(logistic.mean)} and KNN scores {number(knn.mean)}",
        f"only {lead} lumps, and KNN is better in fold {lost + 1}",
    ]


def network(page, panel):
    is_ill = page.names["health"] == "ill"
    prevalence = is_ill[deal_folds(len(is_ill), 3, classes=is_ill) == 0].mean()
    baseline = on_show(panel, max(prevalence, 1 - prevalence))
    scores = []
    for units in range(4):
        panel.set({"units": units})
        scores.append(figure(panel, "held-out accuracy"))
    return [
        f"Here are {len(page.names['tests'])} made-up patients",
        f"held-out accuracy is {scores[0]}, against a baseline of {baseline}",
        f"Two hidden units reach {scores[2]}, and three reach {scores[3]}",
    ]


def test_the_figures_in_the_prose(lesson):
    page = lesson("07")
    boundary, steps, regions, hidden, rules = page.panels
    page.claims(
        *weights_by_hand(page, boundary),
        *learning_rates(page, steps),
        *many_classes(page, regions),
        *two_methods(page),
        *network(page, hidden),
        *two_rules(page, rules),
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
    still = BeautifulSoup(panel._repr_mimebundle_()[0]["text/html"], "html.parser")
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
