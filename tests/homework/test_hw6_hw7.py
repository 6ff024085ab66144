"""Homework 6 and 7, against other people's libraries and a student who rounds at every step."""

import math
from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit, logit
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.dummy import DummyClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.preprocessing import normalize
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.proportion import proportion_confint

from course_lib.homework.assignment import load_assignment
from course_lib.homework.kinds import Choice
from course_lib.homework.questions.hw7 import STEPS

IDS = [f"s{number}" for number in range(50)]


@cache
def posed(homework, question):
    problems = map(load_assignment(homework).questions[question].problem, IDS)
    return [(problem, problem.data) for problem in problems]


def rights(problem):
    return [part.right if isinstance(part, Choice) else float(part.right) for part in problem.parts]


def accepts(problem, answer):
    return problem.mark(answer).state == "right"


def r(value):
    return round(float(value), 3)


def linear_model(rows):
    model = LogisticRegression()
    model.coef_, model.intercept_ = np.array(rows, float)[:, :-1], np.array(rows, float)[:, -1]
    model.classes_ = np.arange(max(2, len(rows)))
    return model


def told(problem, answer, slip):
    """How the check treats a known slip. It must never give it another slip's name."""
    mark = problem.mark(answer)
    if mark.earned == len(answer):
        return "lucky"
    if mark.mistakes:
        assert mark.mistakes == [slip]
        return "named"
    assert any(slip in remark.text for remark in mark.remarks)
    return "one of several"


def test_round_ones_k_kept_for_every_round():
    outcomes = set()
    for problem, d in posed("hw6", "q8"):
        k = max(d["inner"][0], key=d["inner"][0].get)
        answer = {"k": k, "nested": r(np.mean([scores[k] for scores in d["held_out"]]))}
        outcomes.add(told(problem, answer, "round 1's K kept for every round"))
    assert outcomes >= {"named", "one of several"}


def test_each_wrong_patient_counted_once():
    outcomes = set()
    for problem, d in posed("hw6", "q4"):
        first = 1 - len(np.intersect1d(d["wrong"], d["drawn"])) / d["total"]
        outcomes.add(told(problem, {"first": first}, "each wrong patient counted once"))
    assert "named" in outcomes


def test_the_lower_bins_dot():
    for problem, d in posed("hw7", "q3"):
        up, across = calibration_curve(d["outcomes"], d["risks"], n_bins=2)
        assert told(problem, {"across": r(across[0]), "up": r(up[0])}, "the lower bin") == "named"
        told(problem, {"up": r(up[0])}, "the lower bin")


@pytest.mark.parametrize(
    ("group", "errors", "slip"),
    [("younger", "fp", "precision for recall"), ("older", "fn", "the other group")],
)
def test_the_interval_of_something_else(group, errors, slip):
    outcomes = []
    for problem, d in posed("hw7", "q7"):
        tp = d[group]["tp"]
        low, high = proportion_confint(tp, tp + d[group][errors], method="wilson")
        outcomes.append(told(problem, {"low": r(low), "high": r(high)}, slip))
    assert outcomes.count("named") > 0.8 * len(IDS)


def test_a_plan_may_be_written_as_its_key():
    for problem, _ in posed("hw7", "q5")[:10]:
        *numbers, best = rights(problem)
        assert accepts(problem, [*numbers, best.replace(" ", "_")])


@pytest.mark.parametrize(
    ("homework", "question", "answers"),
    [
        ("hw6", "q5", {"different", "unclear"}),
        ("hw7", "q4", {"too sure", "too timid"}),
        ("hw7", "q5", {"model", "treat all"}),
        ("hw7", "q7", {"below", "unclear"}),
        ("hw7", "q8", {"data", "analysis"}),
    ],
)
def test_a_friends_verdict_is_no_guide(homework, question, answers):
    verdicts = [rights(problem)[-1] for problem, _ in posed(homework, question)]
    assert set(verdicts) == answers
    assert min(map(verdicts.count, answers)) >= len(IDS) / 5


def test_sigmoid_and_log_loss():
    for problem, d in posed("hw6", "q1"):
        risks = linear_model([[d["w1"], d["w2"], d["w0"]]]).predict_proba(d["patients"])[:, 1]
        assert rights(problem) == pytest.approx([*risks, metrics.log_loss([1, 0], risks)])
        one, two = (r(1 / (1 + r(math.exp(-t)))) for t in logit(risks))
        assert accepts(problem, [one, two, r(-(r(math.log(one)) + r(math.log(1 - two))) / 2)])


def test_one_step():
    for problem, d in posed("hw6", "q2"):
        # The question's other features are one here, which brings the model's output to ŷ.
        rest = logit(d["guess"]) - d["w1"] * d["x"] - d["w0"]
        sgd = SGDClassifier("log_loss", penalty=None, learning_rate="constant", eta0=d["rate"])
        sgd.coef_, sgd.intercept_ = np.array([[d["w1"], rest]]), np.array([d["w0"]])
        sgd.partial_fit([[d["x"], 1]], [d["y"]], classes=[0, 1])
        nearby = (d["y"] - expit(logit(d["guess"]) + np.array([-1e-6, 1e-6]) * d["x"])) ** 2 / 2
        downhill = d["w1"] - d["rate"] * (nearby[1] - nearby[0]) / 2e-6
        assert rights(problem) == pytest.approx([downhill, sgd.coef_[0, 0], sgd.intercept_[0]])
        step = r(d["rate"] * (d["y"] - d["guess"]))
        nudge = r(r(step * r(d["guess"] * (1 - d["guess"]))) * d["x"])
        assert accepts(problem, [d["w1"] + nudge, d["w1"] + r(step * d["x"]), d["w0"] + step])


def test_one_model_per_class():
    def winner(weights, cell):
        return list(weights)[linear_model(list(weights.values())).predict([cell])[0]]

    for problem, _ in posed("hw6", "q3"):
        assert accepts(problem, winner)
        assert problem.mark(problem.handed_out).state == "not attempted"
    assert problem.right({"NK": [1, 0, -5], "T": [0, 1, -3]}, [1, 2]) == "T"


@pytest.mark.parametrize("method", ["linear", "lower", "higher", "inverted_cdf"])
def test_bootstrap_by_any_definition_of_a_percentile(method):
    for problem, d in posed("hw6", "q4"):
        scores = np.repeat(list(d["tally"]), list(d["tally"].values()))
        first = np.isin(d["drawn"], d["wrong"], invert=True).mean()
        ends = np.percentile(scores, [2.5, 97.5], method=method)
        assert rights(problem)[:3] == pytest.approx([first, *ends])
        assert len(scores) == 200 and first in scores
        spread = [stats.binom(n, 0.7).std() / n for n in (d["total"], rights(problem)[3])]
        assert spread[0] / spread[1] == pytest.approx(d["factor"])


def test_the_resamples_are_spread_as_real_ones_are():
    gaps = []
    for _, d in posed("hw6", "q4"):
        right = np.repeat(list(d["tally"]), list(d["tally"].values())) * d["total"]
        real = stats.binom(d["total"], 1 - len(d["wrong"]) / d["total"])
        gaps.extend((right - real.mean()) / real.std())
    assert [np.mean(gaps), np.std(gaps)] == pytest.approx([0, 1], abs=0.05)


def test_mcnemar():
    for problem, d in posed("hw6", "q5"):
        p = mcnemar(np.reshape(list(d.values()), (2, 2)), exact=True).pvalue
        tosses = d["only_a"] + d["only_b"]
        assert rights(problem) == [tosses, pytest.approx(p), "different" if p < 0.05 else "unclear"]
        one_side = stats.binomtest(min(d["only_a"], d["only_b"]), tosses, alternative="less")
        assert problem.mark({"p": one_side.pvalue}).mistakes == ["one side only"]


def test_every_table_with_the_papers_accuracies_is_judged_by_its_p():
    for problem, d in posed("hw6", "q6")[:15]:
        lead, wrong_a = d["right_a"] - d["right_b"], d["total"] - d["right_a"]
        tables = [[d["right_b"] - n, lead + n, n, wrong_a - n] for n in range(wrong_a + 1)]
        for table in tables:
            p = mcnemar(np.reshape(table, (2, 2)), exact=True).pvalue
            assert accepts(problem, [table, tables[-1]]) == (p < 0.05)
            assert accepts(problem, [tables[0], table]) == (p > 0.2)
        both, only_a, only_b, neither = tables[0]
        for table, slip in [
            ([both, only_b, only_a, neither], "the two models swapped"),
            ([both + 1, only_a, only_b, neither - 1], "an accuracy changed"),
            ([both, only_a, only_b, 0], "the wrong number of samples"),
        ]:
            assert problem.mark([table, tables[-1]]).mistakes == [slip]


def test_permutation_p():
    def p(real, shuffled):
        return stats.monte_carlo_test(
            [real],
            lambda size: np.reshape(shuffled, size),
            np.mean,
            n_resamples=len(shuffled),
            alternative="greater",
        ).pvalue

    for problem, _ in posed("hw6", "q7")[:20]:
        assert accepts(problem, p)
    assert p(0.7, [0.5, 0.8, 0.4, 0.6]) == 0.4


def test_nested():
    for problem, d in posed("hw6", "q8"):
        chosen = pd.DataFrame(d["inner"]).idxmax(axis="columns")
        earned = [d["held_out"][turn][k] for turn, k in chosen.items()]
        assert rights(problem) == pytest.approx([chosen[0], np.mean(earned)])


def test_clean_and_fill():
    for problem, d in posed("hw7", "q1"):
        share = normalize([[d["count"], d["total"] - d["count"]]], "l1")[0, 0]
        training, held_out = (np.array(d[k], float)[:, None] for k in ["training", "held_out"])
        [fill] = SimpleImputer().fit(training).transform(held_out)[np.isnan(held_out)]
        assert rights(problem) == pytest.approx([np.log1p(10_000 * share), fill])


def test_join_by_name():
    def evaluate(names, predicted, label_names, labels):
        actual = pd.Series(labels, label_names)[names].to_numpy(str)
        largest = DummyClassifier().fit(actual, actual).score(actual, actual)
        return metrics.accuracy_score(actual, predicted), largest

    for problem, _ in posed("hw7", "q2")[:10]:
        assert accepts(problem, evaluate)
    assert evaluate(["a", "b"], ["T", "B"], ["b", "c", "a"], ["B", "T", "T"]) == (1.0, 0.5)


def test_brier_and_dot():
    for problem, d in posed("hw7", "q3"):
        ill, risks = d["outcomes"], d["risks"]
        up, across = calibration_curve(ill, risks, n_bins=2)
        brier, baseline = (metrics.brier_score_loss(ill, p) for p in (risks, [np.mean(ill)] * 10))
        assert rights(problem) == pytest.approx([brier, baseline, across[1], up[1]])
        assert problem.mark([brier, baseline, up[1], across[1]]).mistakes == ["the axes swapped"]


def test_repair():
    for problem, d in posed("hw7", "q4"):
        line = linear_model([[d["slope"], d["intercept"]]])
        repaired = line.predict_proba([[logit(d["risk"])]])[0, 1]
        assert rights(problem)[:2] == pytest.approx([logit(d["risk"]), repaired])
        log_odds = r(math.log(r(d["risk"] / (1 - d["risk"]))))
        t = d["intercept"] + r(d["slope"] * log_odds)
        verdict = "too sure" if d["slope"] < 1 else "too timid"
        assert accepts(problem, [log_odds, r(1 / (1 + r(math.exp(-t)))), verdict])


def test_net_benefit_is_the_cost_saved_per_patient_in_misses():
    for problem, d in posed("hw7", "q5"):
        ill, healthy = d["tp"] + d["fn"], d["fp"] + d["tn"]
        costs = {"model": d["cost"] * d["fn"] + d["fp"], "treat all": healthy}
        costs["treat none"] = d["cost"] * ill
        saved = [(costs["treat none"] - c) / d["cost"] / (ill + healthy) for c in costs.values()]
        threshold, *benefits, best = rights(problem)
        assert d["cost"] * threshold == pytest.approx(1 - threshold)
        assert (benefits, best) == (pytest.approx(saved[:2]), min(costs, key=costs.get))
        odds = r(r(threshold) / (1 - r(threshold)))
        treated = [(d["tp"], d["fp"]), (ill, healthy)]
        by_hand = [r((tp - fp * odds) / (ill + healthy)) for tp, fp in treated]
        assert accepts(problem, [r(threshold), *by_hand, best])


def test_any_two_hospitals_are_judged_by_their_pooled_auc():
    random, verdicts = np.random.RandomState(0), set()
    for problem, d in posed("hw7", "q6"):
        ill_a, healthy_b = (
            round(d[k] * d["target"]) + random.randint(-4, 5) for k in ["ill", "healthy"]
        )
        a, b = [ill_a, d["healthy"] - healthy_b], [d["ill"] - ill_a, healthy_b]
        risks = np.repeat([a[0] / sum(a), b[0] / sum(b)], 2)
        miss = abs(metrics.roc_auc_score([1, 0, 1, 0], risks, sample_weight=a + b) - d["target"])
        verdicts.add(verdict := miss < 0.01 + 1e-9)
        assert accepts(problem, [a, b]) == accepts(problem, [b, a]) == verdict
        assert problem.mark([a[::-1], b[::-1]]).mistakes == ["ill and healthy swapped"]
        assert problem.mark([a, a[:1] + [0]]).mistakes == ["the wrong number of samples"]
        assert problem.mark([[d["ill"], 0], [0, d["healthy"]]]).mistakes == ["a group too small"]
    assert verdicts == {True, False}


def test_who_is_missed():
    for problem, d in posed("hw7", "q7"):
        tp, ill = d["younger"]["tp"], d["younger"]["tp"] + d["younger"]["fn"]
        low, high = stats.binomtest(tp, ill).proportion_ci(method="wilson")
        verdict = "below" if high < d["target"] else "unclear"
        assert rights(problem) == pytest.approx([tp / ill, low, high, verdict], abs=1e-5)
        centre = r((tp + 1.921) / (ill + 3.842))
        reach = r(r(1.96 * r(math.sqrt(r(tp * (ill - tp) / ill) + 0.96))) / (ill + 3.842))
        assert accepts(problem, [r(tp / ill), centre - reach, centre + reach, verdict])
        simple = dict(zip(["low", "high"], proportion_confint(tp, ill), strict=True))
        assert problem.mark(simple).mistakes == ["the simple interval for Wilson's"]


def test_every_flaw_is_set_and_the_study_is_called_made_up():
    studies = posed("hw7", "q8")
    assert {rights(problem)[1] for problem, _ in studies} == {step.flaw for step in STEPS}
    assert all(problem.shown[0].startswith("A made-up study.") for problem, _ in studies)
