import math

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split

import course_lib as cl
from course_lib.explore.kit.templating import number
from tests.lessons.shown import figure, on_show, printed


def coverage(intervals, total, truth):
    """How often the interval, given for each count of correct answers, holds the true accuracy."""
    low, high = intervals
    chances = stats.binom.pmf(np.arange(total + 1), total, truth)
    return chances[(low <= truth) & (truth <= high)].sum()


def plain_bootstrap(total):
    proportions = np.arange(total + 1) / total
    return [stats.binom.ppf(tail, total, proportions) / total for tail in (0.025, 0.975)]


def recall_with_other_folds(cancer, seed):
    models = cl.LogisticRegression(scaling="zscore"), cl.KNN(5, scaling="zscore")
    runs = [cl.cross_validate(model, cancer.X, cancer.y, seed=seed) for model in models]
    answers = [run.predicted for run in runs]
    return cl.compare(cancer.y, *answers, metric="recall", positive="malignant")


def validation_and_test(cancer, seed):
    X, X_test, y, y_test = train_test_split(
        cancer.X, cancer.y, test_size=0.2, stratify=cancer.y, random_state=seed
    )
    search = cl.choose_k(X, y, range(1, 16, 2), scaling="zscore")
    answers = cl.KNN(search.best_k, scaling="zscore").fit(X, y).predict(X_test)
    return search.accuracy.max(), np.mean(answers == y_test)


def ends(interval):
    return f"{number(interval.low)} to {number(interval.high)}"


def intervals(page, panel):
    names = page.names
    malignant = names["cancer"].y == "malignant"
    assert malignant[~names["knn_correct"]].mean() > 0.5
    assert coverage(names["wilson"](np.arange(115), 114), 114, 0.97) > 0.93
    assert f"from {ends(panel.result)}, Wilson" in printed(page, "KNN: +(.*)")
    widths = [figure(panel, "the width")]
    steps = {"metric": "recall"}, {"metric": "accuracy", "size": 400}, {"size": 800}, {"size": 1600}
    for step in steps:
        panel.set(step)
        widths.append(figure(panel, "the width"))
        assert f"{widths[-1]} wide" in repr(panel)
    cases = math.ceil(1.96**2 * 0.9 * 0.1 / 0.05**2)
    low, high = names["wilson"](0.9 * cases, cases)
    assert (high - low) / 2 == pytest.approx(0.05, abs=0.001)
    return [
        f"does that {len(names['accuracies']):,} times",
        f"It runs from {number(names['low'])} to {number(names['high'])}",
        "with 114 samples and a true accuracy of 0.97, it contains the true value in only "
        f"{coverage(plain_bootstrap(114), 114, 0.97):.0%}",
        f"KNN's accuracy is {widths[0]} wide",
        f"It is {widths[1]} wide. Recall counts only the {malignant.sum()} malignant lumps",
        f"with 400 samples. Its interval is {widths[2]} wide",
        f"At 800 the width is {widths[3]}, and at 1,600 it is {widths[4]}",
        f"a recall near 0.9 with a margin of 0.05, that is {cases} ill patients. "
        f"At a prevalence of 10%, you must test about {10 * cases:,} people",
    ]


def paired_accuracy(page, panel):
    names, real = page.names, panel.result
    cancer, wins, losses = names["cancer"], real.only_first, real.only_second
    assert (wins, losses) == (names["only_logistic"], names["only_knn"])
    assert real.p_value == pytest.approx(float(printed(page, r"(\S+) of the time")), abs=0.01)
    assert figure(panel, "p") == printed(page, r"McNemar's p: (\S+)")
    logistic, knn = (cl.bootstrap(cancer.y, names[n].predicted) for n in ("logistic", "knn"))
    assert logistic.low < knn.high
    low, high = on_show(panel, real.interval.low), on_show(panel, real.interval.high)
    before = figure(panel, "p")
    panel.set({"only_first": 3 * wins, "only_second": 3 * losses})
    after = figure(panel, "p")
    panel.set({"both": 0})
    assert figure(panel, "p") == after
    return [
        f"diagnosed {real.total} breast lumps with accuracy {number(names['logistic'].mean)}, "
        f"and KNN with {number(names['knn'].mean)}",
        f"{wins + losses} tosses split {wins} to {losses}",
        f"the same ratio: {3 * wins} to {3 * losses}",
        f"It falls from {before} to {after}",
        f"Here it runs from {low} to {high}",
    ]


def paired_recall(page):
    names = page.names
    actual, result = names["cancer"].y, names["by_recall"]
    logistic, knn = (
        cl.confusion(actual, names[n].predicted, "malignant") for n in ("logistic", "knn")
    )
    assert result.difference == pytest.approx(logistic.recall - knn.recall)
    shown = cl.explain(result)
    low, high = on_show(shown, result.interval.low), on_show(shown, result.interval.high)
    others = [recall_with_other_folds(names["cancer"], seed) for seed in range(20)]
    assert all(each.difference > 0 for each in others)
    p_values = np.array([each.p_value for each in others])
    return [
        f"KNN misses {knn.fn} cancers, and logistic regression misses {logistic.fn}. "
        f"KNN raises {knn.fp} false alarms, and logistic regression raises {logistic.fp}",
        f"found {knn.fn - logistic.fn} more of the {result.total} cancers, with "
        f"{logistic.fp - knn.fp} more false alarms. That could be chance "
        f"(p = {on_show(shown, result.p_value)})",
        f"an interval from {low} to {high}. So in every 100 cancers, it may find about as many as "
        f"KNN, or up to {round(100 * result.interval.high)} more",
        f"Over 20 seeds, the p-value for recall runs from {number(p_values.min())} to "
        f"{number(p_values.max())}, and is below 0.05 for {sum(p_values < 0.05)} of them",
    ]


def permutations(page, panel):
    pilot = page.names["pilot"]
    panel.buttons["All 199"].click()
    real, shuffled, _ = panel.result
    return [
        f"The shuffled scores average {on_show(panel, shuffled.mean())}",
        f"only {len(pilot)} of the lumps",
        f"accuracy of {on_show(panel, real)}, against a baseline of "
        f"{on_show(panel, pilot.value_counts(normalize=True).max())}",
        f"How many of {len(shuffled)} shuffles will score {number(real)} or more",
        f"shuffles, {on_show(panel, int(sum(shuffled >= real)))} do at least as well as the "
        f"real labels, so p = {figure(panel, 'p')}",
    ]


def winners_curse(page, panel):
    one = {name: on_show(panel, value) for name, value in panel.result.items()}
    panel.set({"tried": 8})
    eight = {name: on_show(panel, value) for name, value in panel.result.items()}
    return [
        f"runs {panel.controls['study'].max} small studies. Each draws 30 lumps",
        f"the other {len(page.names['cancer'].y) - 30} lumps",
        f"report {one['own']} on average, and score {one['fresh']} on the new lumps",
        f"rises to {eight['own']}, while the score on new lumps reaches only {eight['fresh']}",
        f"it averages {eight['nested']}",
    ]


def final_report(page):
    names = page.names
    actual, answers = names["y_test"], names["answers"]
    table = cl.confusion(actual, answers, "malignant")
    recall, accuracy = (
        stats.binomtest(top, bottom).proportion_ci(method="wilson")
        for top, bottom in [(table.tp, table.tp + table.fn), (table.tp + table.tn, table.total)]
    )
    others = np.array([validation_and_test(names["cancer"], seed) for seed in range(1, 51)])
    validation, test = others.mean(axis=0)
    assert 0 < validation - test < (names["search"].accuracy.max() - table.accuracy) / 4
    return [
        f"The test accuracy, {number(table.accuracy)}, is much lower than "
        "the validation accuracy, "
        f"{number(names['search'].accuracy.max())}",
        f"On {table.total} test lumps, the model found {table.tp} of {table.tp + table.fn} "
        f"cancers, with {table.fp} false alarms among {table.fp + table.tn} benign lumps",
        f"Recall was {number(table.recall)} (95% Wilson interval {ends(recall)})",
        f"Accuracy was {number(table.accuracy)} ({ends(accuracy)}), against a baseline of "
        f"{number(table.baseline.accuracy)}",
        f"Over {len(others)} other splits, validation averages {number(validation)} "
        f"and the test {number(test)}",
    ]


def test_the_figures_in_the_prose(lesson):
    page = lesson("08")
    interval, comparison, chance, curse = page.panels
    page.claims(
        *intervals(page, interval),
        *paired_accuracy(page, comparison),
        *paired_recall(page),
        *permutations(page, chance),
        *winners_curse(page, curse),
        *final_report(page),
        given="60 2.5% 1.96 0.5",
    )


@pytest.mark.parametrize(("correct", "total"), [(10, 10), (0, 8), (104, 114)])
def test_the_lessons_wilson_interval_is_scipys(lesson, correct, total):
    theirs = stats.binomtest(correct, total).proportion_ci(method="wilson")
    assert lesson("08").names["wilson"](correct, total) == pytest.approx(theirs, abs=1e-4)


def test_the_difference_in_auc_is_significant(lesson):
    names = lesson("08").names
    areas = [roc_auc_score(names["cancer"].y == "malignant", each) for each in names["risks"]]
    assert names["by_auc"].scores == pytest.approx(areas)
    assert names["by_auc"].p_value < 0.05 and names["by_auc"].interval.low > 0


def test_copied_lumps_mislead_unless_whole_patients_are_resampled(lesson):
    page = lesson("08")
    names = page.names
    assert float(printed(page, r"By rows: p = (\S+)")) < 0.001
    by_patient = float(printed(page, r"By patients: p = (\S+)"))
    assert by_patient == pytest.approx(names["by_recall"].p_value, abs=0.05)
    real = cl.bootstrap(names["cancer"].y, names["knn"].predicted)
    rows, patients = (
        cl.bootstrap(names["actual"], names["second"], groups=groups)
        for groups in (None, names["patient"])
    )
    assert rows.high - rows.low < (real.high - real.low) / 2
    assert (patients.low, patients.high) == pytest.approx((real.low, real.high), abs=0.005)


def test_texture_differs_between_the_classes(lesson):
    cancer = lesson("08").names["cancer"]
    malignant, texture = cancer.y == "malignant", cancer.X["mean texture"]
    assert stats.ttest_ind(texture[malignant], texture[~malignant]).pvalue < 1e-20


def test_chance_is_one_half_when_the_training_classes_stay_equal(lesson):
    names, random = lesson("08").names, np.random.RandomState(0)
    texture, pilot = names["texture"], names["pilot"]
    scores = [
        cl.cross_validate(cl.KNN(3), texture, random.permutation(pilot), stratify=True).mean
        for _ in range(199)
    ]
    assert np.mean(scores) == pytest.approx(0.5, abs=0.02)
