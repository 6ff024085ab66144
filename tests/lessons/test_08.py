import numpy as np
import pytest
from scipy import stats
from sklearn.model_selection import train_test_split

import course_lib as cl


def at(panel, **values):
    panel.reset()
    panel.set(values)
    return panel.result


def width(interval):
    return f"{round(interval.high, 3) - round(interval.low, 3):.3f}"


def validation_and_test(cancer, seed):
    X, X_test, y, y_test = train_test_split(
        cancer.X, cancer.y, test_size=0.2, stratify=cancer.y, random_state=seed
    )
    search = cl.choose_k(X, y, range(1, 16, 2), scaling="zscore")
    answers = cl.KNN(search.best_k, scaling="zscore").fit(X, y).predict(X_test)
    return search.accuracy.max(), np.mean(answers == y_test)


def test_the_figures_in_the_prose(lesson):
    page = lesson("08")
    interval, comparison, chance, curse = page.panels
    names, real = page.names, comparison.result
    cancer, y_test, n = names["cancer"], names["y_test"], real.total
    enough = next(wins for wins in range(9, 41) if at(comparison, only_first=wins).p_value < 0.05)
    shuffled = at(chance, shuffles=199)
    one, eight = at(curse), at(curse, tried=8)
    test = cl.bootstrap(y_test, names["answers"])
    others = np.array([validation_and_test(cancer, seed) for seed in range(1, 51)])
    usual_validation, usual_test = others.mean(axis=0)

    assert (eight.own - one.own) / (eight.fresh - one.fresh) == pytest.approx(3, abs=0.2)
    assert test.estimate < others[:, 1].min()
    assert test.high < usual_test < test.high + 0.01
    page.claims(
        f"diagnosed {n} breast lumps with accuracy {names['logistic'].mean:.3f}, "
        f"and KNN with {names['knn'].mean:.3f}",
        f"Do that {len(names['accuracies']):,} times",
        f"From {names['low']:.3f} to {names['high']:.3f}",
        f"With 400 samples its interval would be {width(at(interval, size=400))} wide",
        f"At 800 the width is {width(at(interval, size=800))}, "
        f"and at 1,600 it is {width(at(interval, size=1600))}",
        f"It is {width(at(interval, metric='recall'))} wide, "
        f"against accuracy's {width(at(interval))}",
        f"the {sum(cancer.y == 'malignant')} malignant lumps",
        f"{real.only_first + real.only_second} tosses split {real.only_first} to "
        f"{real.only_second}",
        f"It takes {enough} to 9, which gives p = {at(comparison, only_first=enough).p_value:.3f}",
        f"p = {real.p_value:.3f}, and the lead of {real.difference:.3f} has an interval from "
        f"−{-real.interval.low:.3f} to {real.interval.high:.3f}",
        f"only {len(names['pilot'])} of the lumps",
        f"gets {shuffled.real:.3f} in cross-validation, against a baseline of "
        f"{names['pilot'].value_counts(normalize=True).max():.3f}",
        f"Out of {len(shuffled.shuffled)} shuffles",
        f"{sum(shuffled.shuffled >= shuffled.real)} of them, so p = {shuffled.p_value:.3f}",
        f"from {shuffled.shuffled.min():.3f} to {shuffled.shuffled.max():.3f}",
        f"centres on {shuffled.shuffled.mean():.3f}",
        f"Imagine {curse.controls['study'].max} small studies",
        f"the {n - 30} lumps that it never saw",
        f"report {one.own:.3f} on average, and really achieve {one.fresh:.3f}",
        f"climbs to {eight.own:.3f}, while the real accuracy reaches only {eight.fresh:.3f}",
        f"it averages {eight.nested:.3f}",
        f"the validation accuracy, {names['search'].accuracy.max():.3f}",
        f"accuracy {test.estimate:.3f} on {len(y_test)} lumps",
        f"interval {test.low:.3f} to {test.high:.3f}; "
        f"baseline {y_test.value_counts(normalize=True).max():.3f}",
        f"Over {len(others)} other splits, validation averages {usual_validation:.3f} "
        f"and the test {usual_test:.3f}",
        given="45 2.5% 95% 19 0.05 30",
    )


def test_the_counts_by_hand_the_panels_and_scipy_agree(lesson):
    page = lesson("08")
    names, (interval, comparison, _, _) = page.names, page.panels
    wins, losses, heads = names["wins"], names["losses"], names["heads"]
    assert (comparison.result.only_first, comparison.result.only_second) == (wins, losses)
    tossed = np.mean(abs(heads - names["tails"]) >= wins - losses)
    assert comparison.result.p_value == pytest.approx(tossed, abs=0.002)
    ours = interval.result.low, interval.result.high
    assert ours == pytest.approx(names["redrawn"].confidence_interval, abs=0.002)


def test_what_the_prose_says_without_figures(lesson):
    page = lesson("08")
    names, (interval, comparison, _, _) = page.names, page.panels
    cancer = names["cancer"]
    malignant, texture = cancer.y == "malignant", cancer.X["mean texture"]
    assert cl.bootstrap(cancer.y, names["logistic"].predicted).low < interval.result.high
    assert malignant[~names["knn_right"]].mean() > 0.5
    assert at(comparison, both=0).p_value == at(comparison, both=1000).p_value
    assert stats.ttest_ind(texture[malignant], texture[~malignant]).pvalue < 1e-20


def test_chance_is_one_half_when_no_class_is_left_short_of_voters(lesson):
    names, random = lesson("08").names, np.random.RandomState(0)
    texture, pilot = names["texture"], names["pilot"]
    scores = [
        cl.cross_validate(cl.KNN(3), texture, random.permutation(pilot), stratify=True).mean
        for _ in range(199)
    ]
    assert np.mean(scores) == pytest.approx(0.5, abs=0.02)
