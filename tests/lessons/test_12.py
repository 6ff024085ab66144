import numpy as np
import pytest
from sklearn.base import clone
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import (
    LeaveOneGroupOut,
    StratifiedKFold,
    cross_val_predict,
    cross_val_score,
)

import course_lib as cl
from course_lib.explore.kit.templating import number
from course_lib.metrics.rounding import decimals
from tests.lessons.shown import figure, on_show, printed

# The Cleveland model in each hospital, as scikit-learn alone gives it.
COLUMNS = ("prevalence", "mean probability", "AUC", "recall", "specificity", "Brier score")
TRIAL = {
    "Cleveland": (0.459, 0.457, 0.883, 0.770, 0.841, 0.137),
    "Budapest": (0.361, 0.404, 0.888, 0.755, 0.846, 0.126),
    "Switzerland": (0.935, 0.702, 0.759, 0.791, 0.625, 0.146),
    "Long Beach": (0.745, 0.709, 0.748, 0.852, 0.451, 0.170),
}


def moved(panel, **values):
    panel.set(values)
    return panel.result


@pytest.mark.parametrize("site", TRIAL)
def test_the_cleveland_model_in_each_hospital(lesson, site):
    scores = moved(lesson("12").panels[0], test=site).scores
    assert [scores[name] for name in COLUMNS] == pytest.approx(TRIAL[site], abs=0.0005)


def test_the_panels_folds_are_scikit_learns(lesson):
    page = lesson("12")
    model, X, ill, hospital = (page.names[name] for name in ("model", "X", "ill", "hospital"))
    hospitals, batches, *_ = page.panels
    shuffled = StratifiedKFold(5, shuffle=True, random_state=0)
    expected = cross_val_score(model, X, ill, cv=shuffled, scoring="roc_auc")
    assert batches.result.tolist() == pytest.approx(expected)
    apart = cross_val_score(
        model, X, ill, groups=hospital, cv=LeaveOneGroupOut(), scoring="roc_auc"
    )
    assert sorted(moved(batches, folds="groups")) == pytest.approx(sorted(apart))
    left_out = [moved(hospitals, train="All the others", test=site) for site in sorted(TRIAL)]
    assert [each.curve.auc for each in left_out] == pytest.approx(apart)


def variables(page, names):
    return (page.names[name] for name in names.split())


def percent(proportion):
    return f"{decimals(100 * proportion, 0)}%"


def printed_ends(page, start):
    """The ends of the interval in the first line of output that begins so."""
    ends = printed(page, rf"(?m)^{start}.*95% from (\S+ to [^,]+),")
    return [float(end) for end in ends.split(" to ")]


def external_validation(page, panel):
    X, ill, hospital = variables(page, "X ill hospital")
    assert X["exercise angina"][X.asymptomatic].sum() > X.asymptomatic.sum() / 2
    assert printed_ends(page, "Long Beach ")[1] < printed_ends(page, "Budapest ")[0]
    assert np.ptp(printed_ends(page, "Switzerland ")) > 0.4
    budapest, home = panel.result.scores, moved(panel, test="Cleveland").scores
    dots = moved(panel, test="Switzerland").calibration.table
    swiss = panel.result.scores
    assert (dots.observed > dots.predicted).all()
    assert decimals(home["mean probability"], 2) == decimals(home["prevalence"], 2)
    return [
        f"These {len(ill)} patients",
        f"In Budapest {percent(budapest['prevalence'])} of the patients are ill, "
        f"and in Switzerland {percent(swiss['prevalence'])}",
        f"in Cleveland gives an AUC of {on_show(panel, home['AUC'])}",
        f"only {sum(~ill & (hospital == 'Switzerland'))} healthy patients",
        f"mean probability is {decimals(home['mean probability'], 2)}, which equals",
        f"C. About {decimals(swiss['prevalence'], 2)}",
        f"It is {on_show(panel, swiss['mean probability'])}",
        f"is {on_show(panel, swiss['Brier score'])}, close to Cleveland's "
        f"{on_show(panel, home['Brier score'])}",
        f"the Swiss baseline is {on_show(panel, swiss['Brier baseline'])}",
    ]


def spectrum(page):
    X, ill, hospital, predicted = variables(page, "X ill hospital predicted")
    home, beach, incomplete, found = variables(page, "home beach incomplete found")
    assert not incomplete[home].any() and X["exercise angina"][home].median() == 0
    specificity = (~predicted[~ill]).groupby(hospital).mean()
    measured, imputed = beach & ~incomplete, beach & incomplete
    healthy = X[~ill & ~incomplete].groupby(hospital).mean()
    more = healthy.loc["Long Beach"] - healthy.loc["Budapest"]
    assert round(more.age) == 10 and more["exercise angina"] > 0.2
    assert more["highest heart rate"] < -20
    assert page.names["heart"].grade[hospital == "Budapest"].max() == 1
    return [
        f"In Long Beach, {imputed.sum()} of the {beach.sum()} patients lack exercise findings",
        f"Specificity is {number(specificity['Budapest'])} in Budapest, "
        f"but {number(specificity['Long Beach'])} in Long Beach",
        f"a heart rate of {X['highest heart rate'][home].median():g}, and no angina",
        f"a median heart rate of {X['highest heart rate'][measured].median():g}, "
        f"and {percent(X['exercise angina'][measured].mean())} have angina",
        f"only {percent(predicted[imputed & ill].mean())} of the ill among them, "
        f"against {percent(predicted[measured & ill].mean())} among the measured",
        f"even lower: {number(1 - predicted[measured & ~ill].mean())}",
        f"Recall is {number(found.recall['mild'])} for the mild cases, "
        f"and {number(found.recall['severe'])} for the severe",
    ]


def batch_effect(page, panel):
    ill, hospital, missing, shuffled = variables(page, "ill hospital no_cholesterol shuffled")
    assert missing[hospital == "Switzerland"].all()

    def mean_after(**step):
        panel.set(step)
        return figure(panel, "the mean AUC")

    together = figure(panel, "the mean AUC")
    place, cholesterol = mean_after(sees="hospital only"), mean_after(sees="cholesterol missing")
    assert moved(panel, sees="hospital only", folds="groups").tolist() == [0.5] * 4
    apart = mean_after(sees="six findings")
    within = [roc_auc_score(ill[hospital == n], shuffled[hospital == n]) for n in TRIAL]
    model, inputs, folds = variables(page, "model inputs hospital_folds")
    left_out = cross_val_predict(
        model, inputs["hospital only"], ill, cv=folds, method="predict_proba"
    )
    return [
        f"Of the {missing.sum()} patients with no cholesterol value, "
        f"{percent(ill[missing].mean())} are ill, against {percent(ill[~missing].mean())}",
        f"It is {place}. Every shuffled fold",
        f"cholesterol missing scores {cholesterol}",
        "the AUC is 0.500 in each",
        f"lowers the mean AUC from {together} to {apart}",
        f"the four shuffled AUCs average {number(np.mean(within))}, against {apart}",
        f"a meaningless {number(roc_auc_score(ill, left_out[:, 1]))}",
    ]


def women_and_men(page, panel):
    X, ill, risk, new, sex = variables(page, "X ill risk new sex")
    areas = [roc_auc_score(ill[new & (X.sex == n)], risk[new & (X.sex == n)]) for n in (0, 1)]
    assert areas[0] == pytest.approx(areas[1], abs=0.005)
    men, women = moved(panel, group_by="sex").itertuples()
    assert women.accuracy == pytest.approx(men.accuracy, abs=0.005) and women.prevalence < 0.3
    ends = [
        f"{on_show(panel, row.recall_low)} to {on_show(panel, row.recall_high)}"
        for row in (women, men)
    ]
    before = [on_show(panel, row.specificity) for row in (women, men)]
    men_low, women_low = moved(panel, threshold=0.2).itertuples()
    after = [on_show(panel, row.specificity) for row in (women_low, men_low)]
    without_sex = X.drop(columns="sex")
    model = clone(page.names["model"]).fit(without_sex[~new], ill[~new])
    table = cl.by_group(ill[new], model.predict(without_sex[new]), sex[new])
    return [
        f"finds {percent(men.recall)} of the ill men",
        f"finds {women.tp} of the {women.tp + women.fn} ill women, "
        f"and {men.tp} of the {men.tp + men.fn} ill men",
        f"The women's interval is {ends[0]}, and the men's is {ends[1]}",
        f"At 0.2 the model finds {women_low.tp} of",
        f"from {before[0]} to {after[0]} for women, and from {before[1]} to {after[1]} for men",
        f"finds {table.tp['women'] - women.tp} more ill women, "
        f"but {men.tp - table.tp['men']} fewer ill men",
        f"rise from {women.fp} to {table.fp['women']} among women, "
        f"and fall from {men.fp} to {table.fp['men']} among men",
    ]


def learning_curves(panel):
    few, many = (moved(panel, test="Switzerland", size=size) for size in (10, 617))
    swiss = number(many["prevalence"].mean())  # written in the chart
    assert many["mean probability"].std() < few["mean probability"].std() / 3
    assert many["mean probability"].max() < 0.7

    def shown(name, **step):
        panel.set(step)
        return figure(panel, name)

    level = [shown("the mean probability", size=size) for size in (10, 617)]
    auc = [shown("the AUC", test="Cleveland", size=size) for size in (10, 160, 617)]
    return [
        f"goes from {level[0]} to {level[1]}, and the prevalence is {swiss}",
        f"from {auc[0]} with 10 patients to {auc[1]} with 160, and then only to {auc[2]} with 617",
    ]


def verdicts(page):
    ill, risk, hospital = variables(page, "ill risk hospital")
    table, benefits = page.names["benefits"], {}
    for name, (model, everyone, *_) in table.iterrows():
        there = hospital == name
        row = cl.net_benefit(ill[there], risk[there], thresholds=0.2).iloc[0]
        assert [model, everyone] == pytest.approx([row["model"], row["all"]])
        benefits[name] = f"is {number(model)}, against {number(everyone)}"
    assert table.low["Budapest"] > 0 and table.low["Long Beach"] < 0 < table.high["Long Beach"]
    assert page.names["interval"].method == "adjusted paired bootstrap"
    measured = (hospital == "Long Beach") & ~page.names["incomplete"]
    treated = risk[measured] >= 0.2, risk[measured] >= 0
    without = cl.compare(ill[measured], *treated, metric=page.names["net_benefit"]).interval
    assert without.low < 0 < without.high
    sent_home = ill[(hospital == "Switzerland") & (risk < 0.2)]
    return [
        f"Switzerland: no. The net benefit {benefits['Switzerland']}",
        f"avoid {sum(~sent_home)} unnecessary angiograms, but miss {sum(sent_home)} ill",
        f"on this evidence. The net benefit {benefits['Budapest']}",
    ]


def test_the_figures_in_the_prose(lesson):
    page = lesson("12")
    hospitals, batches, subgroups, learning = page.panels
    page.claims(
        *external_validation(page, hospitals),
        *spectrum(page),
        *batch_effect(page, batches),
        *women_and_men(page, subgroups),
        *learning_curves(learning),
        *verdicts(page),
        given="60 95% 1989 4.0 0.5",
    )


def test_imputation_alone_makes_long_beachs_patients_look_healthier(lesson):
    page = lesson("12")
    X, ill, model, beach, incomplete = variables(page, "X ill model beach incomplete")
    patients = X[beach & ~incomplete & ill]
    hidden = patients.assign(**dict.fromkeys(page.names["exercise"], np.nan))
    assert model.predict(hidden).mean() < model.predict(patients).mean() - 0.1


def test_the_combined_auc_gains_only_a_little_from_pairs_across_hospitals(lesson):
    ill, hospital, shuffled = variables(lesson("12"), "ill hospital shuffled")
    sites = [hospital == name for name in TRIAL]
    within = np.average(
        [roc_auc_score(ill[site], shuffled[site]) for site in sites],
        weights=[ill[site].sum() * (~ill[site]).sum() for site in sites],
    )
    assert 0 < roc_auc_score(ill, shuffled) - within < 0.02


@pytest.mark.parametrize("site", ["Budapest", "Switzerland"])
def test_women_are_missed_more_often_within_one_hospital(lesson, site):
    ill, hospital, predicted, sex = variables(lesson("12"), "ill hospital predicted sex")
    recall = predicted[ill & (hospital == site)].groupby(sex).mean()
    assert recall.women < recall.men - 0.3


def test_more_patients_make_each_probability_more_stable(lesson):
    X, ill, model, home = variables(lesson("12"), "X ill model home")
    random, spread = np.random.RandomState(0), {}
    for size in (160, 617):
        draws = random.choice(X.index[~home], (15, size))
        fitted = [clone(model).fit(X.loc[rows], ill[rows]) for rows in draws]
        spread[size] = np.std([each.predict_proba(X[home])[:, 1] for each in fitted], axis=0).mean()
    assert spread[617] < 0.7 * spread[160]
