import numpy as np
import pytest
from scipy import stats
from sklearn.model_selection import train_test_split

import course_lib as cl
from course_lib.explore.kit.templating import number
from course_lib.metrics.intervals import wilson


def at(panel, **values):
    panel.reset()
    panel.set(values)
    return panel.result


def width(interval):
    return number(float(number(interval.high)) - float(number(interval.low)))


def coverage(intervals, total, truth):
    """How often the interval, given for each count of right answers, holds the true accuracy."""
    low, high = intervals
    chances = stats.binom.pmf(np.arange(total + 1), total, truth)
    return chances[(low <= truth) & (truth <= high)].sum()


def exact_bootstrap(total):
    shares = np.arange(total + 1) / total
    return [stats.binom.ppf(tail, total, shares) / total for tail in (0.025, 0.975)]


def p_after_shuffle(cancer, seed):
    models = cl.LogisticRegression(scaling="zscore"), cl.KNN(5, scaling="zscore")
    runs = [cl.cross_validate(model, cancer.X, cancer.y, seed=seed) for model in models]
    return cl.compare(cancer.y, *(run.predicted for run in runs)).p_value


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
    tested = names["passed"] / names["tested"]
    low, high = wilson(names["passed"], names["tested"])
    caught = coverage(exact_bootstrap(len(y_test)), len(y_test), 0.97)
    p_values = np.array([p_after_shuffle(cancer, seed) for seed in range(20)])
    nested = names["nested"]
    others = np.array([validation_and_test(cancer, seed) for seed in range(1, 51)])
    usual_validation, usual_test = others.mean(axis=0)

    assert (eight.own - one.own) / (eight.fresh - one.fresh) == pytest.approx(3, abs=0.2)
    assert tested < others[:, 1].min()
    assert high < usual_test
    assert coverage(wilson(np.arange(115), 114), 114, 0.97) > 0.93
    assert 0.4 < shuffled.shuffled.mean() < 0.5
    assert round(at(comparison, only_first=15).p_value, 1) == 0.3
    assert nested == pytest.approx(names["chooser"].best_score_, abs=1e-4)
    page.claims(
        f"With {len(y_test)} samples and a true accuracy of 0.97, it catches the truth in only "
        f"{caught:.0%}",
        f"Wilson says from {wilson(10, 10)[0]:.3f} to 1",
        f"over {len(p_values)} seeds it runs from {p_values.min():.3f} to {p_values.max():.0f}, "
        f"and {sum(p_values < 0.05)} of them",
        f"Both are {nested:.3f}",
        f"About {shuffled.shuffled.max():.2f}",
        f"diagnosed {n} breast lumps with accuracy {names['logistic'].mean:.3f}, "
        f"and KNN with {names['knn'].mean:.3f}",
        f"Do that {len(names['accuracies']):,} times",
        f"From {names['low']:.3f} to {names['high']:.3f}",
        f"With 400 samples its interval would be {width(at(interval, size=400))} wide",
        f"At 800 the width is {width(at(interval, size=800))}, "
        f"and at 1,600 it is {width(at(interval, size=1600))}",
        f"It is {width(at(interval, metric='recall'))} wide",
        f"an interval that is {width(at(interval))} wide",
        f"the {sum(cancer.y == 'malignant')} malignant lumps",
        f"{real.only_first + real.only_second} tosses split {real.only_first} to "
        f"{real.only_second}",
        f"It takes {enough} to 9, which gives p = {at(comparison, only_first=enough).p_value:.3f}",
        f"p = {real.p_value:.3f}, and the lead of {real.difference:.3f} has an interval from "
        f"−{-real.interval.low:.3f} to {real.interval.high:.3f}",
        f"only {len(names['pilot'])} of the lumps",
        f"gets {shuffled.real:.3f} in cross-validation, against a baseline of "
        f"{names['pilot'].value_counts(normalize=True).max():.3f}",
        f"luckiest of {len(shuffled.shuffled)} shuffles",
        f"{sum(shuffled.shuffled >= shuffled.real)} of the shuffles do at least as well as the "
        f"real labels, so p = {shuffled.p_value:.3f}",
        f"from {shuffled.shuffled.min():.3f} to {shuffled.shuffled.max():.3f}",
        f"Imagine {curse.controls['study'].max} small studies",
        f"the {n - 30} lumps that it never saw",
        f"report {one.own:.3f} on average, and really achieve {one.fresh:.3f}",
        f"climbs to {eight.own:.3f}, while the real accuracy reaches only {eight.fresh:.3f}",
        f"it averages {eight.nested:.3f}",
        f"the validation accuracy, {names['search'].accuracy.max():.3f}",
        f"accuracy {tested:.3f} on {len(y_test)} lumps",
        f"interval {low:.3f} to {high:.3f}; "
        f"baseline {y_test.value_counts(normalize=True).max():.3f}",
        f"Over {len(others)} other splits, validation averages {usual_validation:.3f} "
        f"and the test {usual_test:.3f}",
        given="50 15 2.5% 95% 19 0.05 30",
    )


def test_the_counts_by_hand_the_panels_and_scipy_agree(lesson):
    page = lesson("08")
    names, (interval, comparison, _, _) = page.names, page.panels
    wins, losses, heads = names["wins"], names["losses"], names["heads"]
    assert (comparison.result.only_first, comparison.result.only_second) == (wins, losses)
    tossed = np.mean(abs(heads - names["tails"]) >= wins - losses)
    assert comparison.result.p_value == pytest.approx(tossed, abs=0.002)
    for right, total in [(10, 10), (0, 8), (104, 114)]:
        theirs = stats.binomtest(right, total).proportion_ci(method="wilson")
        assert names["wilson"](right, total) == pytest.approx(theirs, abs=1e-4)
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


def test_the_panel_shows_the_widths_that_the_prose_names(lesson):
    interval = lesson("08").panels[0]
    for values in [{"size": 400}, {"size": 800}, {"size": 1600}, {"metric": "recall"}, {}]:
        assert f"{width(at(interval, **values))} wide" in repr(interval)
