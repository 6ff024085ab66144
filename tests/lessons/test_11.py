import numpy as np
import pytest
from scipy.special import expit, logit
from sklearn.metrics import brier_score_loss, roc_auc_score

import course_lib as cl
from course_lib.explore.kit.templating import number
from course_lib.models.bootstrap import Interval
from tests.lessons.shown import figure, on_show, printed


def scores_on_show(panel):
    names = "AUC", "accuracy", "Brier score", "slope", "mean probability", "prevalence"
    return {name: on_show(panel, panel.result.scores[name]) for name in names}


def ten_patients(page, panel):
    names = page.names
    ten = names["ten"]
    proportions, brier = ten.groupby("risk").ill.mean(), {}
    for probability in [step / 20 for step in range(21)]:
        panel.set({"probability": probability})
        brier[probability] = figure(panel, "the Brier score")
    assert min(brier, key=brier.get) == ten.ill.mean() == 0.4
    assert names["errors"].abs().nlargest(3).index.tolist() == ["P5", "P6", "P7"]
    ours, benefit = printed(page, r"Brier score (\S+)"), printed(page, r"the model: +(\S+)")
    assert ours == number(brier_score_loss(ten.ill, ten.risk))
    theirs = cl.net_benefit(ten.ill, ten.risk, thresholds=0.2).iloc[0]
    assert [theirs["model"], theirs["all"]] == pytest.approx([float(benefit)] * 2)
    return [
        f"the proportion is {proportions[0.1]:g} where the model said 0.1, "
        f"and only {proportions[0.9]:g} where it said 0.9",
        f"Is {ours} good?",
        "0.4, the prevalence - C",
        f"The prevalence scores {brier[0.4]}",
        f"A scores {brier[0]}",
        f"C scores {brier[0.5]}",
        f"of {benefit} is as good as finding {100 * float(benefit):g} ill people in every 100",
    ]


def bending(page, panel):
    lumps, checked = page.names["lumps"], page.names["checked"]
    assert checked.table.predicted.between(checked.table.low, checked.table.high).sum() == 10
    start = scores_on_show(panel)
    panel.buttons["Overconfident"].click()
    sure = scores_on_show(panel)
    panel.buttons["Too high"].click()
    high = scores_on_show(panel)
    assert panel.values == {"stretch": 1, "push": 2}
    stretched = lumps.actual == "malignant", expit(3 * logit(lumps.score))
    assert sure["AUC"] == number(roc_auc_score(*stretched)) == start["AUC"]
    assert sure["Brier score"] == number(brier_score_loss(*stretched))
    assert sure["accuracy"] == start["accuracy"] and high["slope"] == start["slope"]
    return [
        f"{checked.total} breast lumps",
        f"is {number(checked.brier)}, against a baseline of {number(checked.baseline)}",
        f"the AUC of {start['AUC']}",
        f"accuracy stays at {sure['accuracy']}",
        f"the slope falls from {start['slope']} to {sure['slope']}",
        f"rises from {start['Brier score']} to {sure['Brier score']}",
        f"The slope is {high['slope']} in both",
        f"is now {high['mean probability']}, and the prevalence is {high['prevalence']}",
    ]


def recalibrating(page, panel):
    names = page.names
    y, test = names["y"], names["test"]
    dropped = names["heart"].groups.drop(y.index)
    before, raw = panel.result.scores, scores_on_show(panel)
    panel.set({"fit_on": "validation"})
    repaired, slope = scores_on_show(panel), on_show(panel, names["line"].slope)
    by_hand = y[test] == "ill", names["repaired"][test]
    assert repaired["Brier score"] == number(brier_score_loss(*by_hand))
    assert raw["AUC"] == repaired["AUC"] == number(roc_auc_score(*by_hand))
    [interval] = [each for run in page.runs for each in run.shown if isinstance(each, Interval)]
    assert number(interval.estimate) == repaired["slope"] and interval.high < 1
    panel.set({"fit_on": "training"})
    assert panel.result.scores == pytest.approx(before, abs=0.001)
    own = cl.calibration(y[names["training"]], names["risk"][names["training"]], "ill")
    retrained = cl.LogisticRegression(scaling="zscore").fit(names["X"][~test], y[~test])
    brier = brier_score_loss(y[test] == "ill", retrained.predict_proba(names["X"][test])[:, 1])
    assert brier < brier_score_loss(*by_hand)
    return [
        f"it gives a Brier score of {number(brier)}",
        f"drop the {len(dropped)} patients with a missing value in our features, and keep {len(y)}",
        f"Of those dropped, {dropped.value_counts().max()} are from one hospital",
        f"train on only {names['training'].sum()} patients",
        f"validation patients the slope is {slope}",
        f"falls from {raw['Brier score']} to {repaired['Brier score']}",
        f"the slope rises from {raw['slope']} to {repaired['slope']}",
        f"The AUC stays at {repaired['AUC']}",
        f"its slope on them is {on_show(panel, own.slope)}",
        f"We used {sum(~test)} patients",
    ]


def deciding(page, panel):
    names = page.names
    is_ill, models = (names["y"] == "ill").to_numpy()[names["test"]], names["models"]
    assert is_ill.mean() > 0.5 and np.mean(models["repaired"] >= 0.2) > 0.8

    def missed(model, threshold):
        return int(sum(is_ill & (models[model] < threshold)))

    def step(**values):
        panel.set(values)
        count = missed(panel.values["model"], panel.values["threshold"])
        assert f"The model misses {count} of" in repr(panel)
        return count, on_show(panel, panel.result["model"]), on_show(panel, panel.result["all"])

    def benefit(actual, treated):
        return (sum(treated & actual) - sum(treated & ~actual) / 4) / len(actual)

    step(threshold=0.2)
    overfitted, low, half = step(model="overfitted"), step(model="repaired"), step(threshold=0.5)
    assert missed("overfitted", 0.8) < missed("repaired", 0.8)
    treated = models["overfitted"] >= 0.2
    difference = cl.compare(is_ill, treated, np.ones_like(treated), metric=benefit).interval
    assert difference.low < 0 < difference.high
    return [
        f"It misses {overfitted[0]} ill patients, and the repaired model misses {low[0]}",
        f"model's net benefit is {overfitted[1]}, and treating all has {overfitted[2]}",
        f"treating everyone: {low[1]} against {low[2]}",
        f"much better: {half[1]} against {half[2]}",
    ]


def test_the_figures_in_the_prose(lesson):
    page = lesson("11")
    brier, bend, recalibration, decisions = page.panels
    page.claims(
        *ten_patients(page, brier),
        *bending(page, bend),
        *recalibrating(page, recalibration),
        *deciding(page, decisions),
        given="45 90% 95% 0.5 0.8",
    )


def test_the_repair_helps_with_most_other_splits(lesson):
    names = lesson("11").names
    X, y, gains = names["X"], names["y"], []
    for seed in range(1, 11):
        part = np.random.RandomState(seed).permutation(names["parts"])
        model = cl.LogisticRegression(0.001, "zscore")
        risk = model.fit(X[part == "training"], y[part == "training"]).predict_proba(X)[:, 1]
        line = cl.calibration(y[part == "validation"], risk[part == "validation"], "ill")
        before, after = (
            brier_score_loss(y[part == "test"] == "ill", each[part == "test"])
            for each in (risk, expit(line.intercept + line.slope * logit(risk)))
        )
        gains.append(before - after)
    assert sum(gain > 0 for gain in gains) >= 8
