from itertools import islice

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import expit
from sklearn import linear_model
from sklearn.metrics import log_loss
from sklearn.model_selection import KFold, cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

import course_lib as cl
from course_lib.metrics.calibration import sigmoid
from course_lib.models.descent import step, train_network
from course_lib.models.logistic import with_ones

SCALERS = {None: "passthrough", "minmax": MinMaxScaler(), "zscore": StandardScaler()}


def oracle(penalty=1.0, scaling=None):
    one = linear_model.LogisticRegression(C=1 / penalty, solver="newton-cholesky", tol=1e-10)
    return make_pipeline(SCALERS[scaling], OneVsRestClassifier(one))


@pytest.mark.parametrize("scaling", SCALERS)
def test_breast_cancer_agrees_with_scikit_learn(scaling):
    data = cl.datasets.breast_cancer()
    ours = cl.LogisticRegression(scaling=scaling).fit(data.X, data.y)
    theirs = oracle(scaling=scaling).fit(data.X, data.y)
    assert ours.predict_proba(data.X) == pytest.approx(theirs.predict_proba(data.X), abs=1e-4)
    assert (ours.predict(data.X) == theirs.predict(data.X)).all()
    [one] = theirs[-1].estimators_
    assert ours.weights.loc["malignant"].tolist() == pytest.approx(
        [*one.coef_[0], *one.intercept_], rel=1e-3, abs=1e-3
    )


@pytest.mark.parametrize("seed", range(8))
def test_random_problems_agree_with_scikit_learn(seed):
    random = np.random.RandomState(seed)
    classes, features = random.randint(2, 6), random.randint(1, 9)
    y = np.arange(random.randint(12, 80)) % classes
    X = random.normal(size=(len(y), features)) + random.normal(size=(classes, features))[y]
    X *= 10.0 ** random.randint(-2, 3, features)
    settings = random.choice([0.01, 1, 30]), list(SCALERS)[seed % 3]
    ours, theirs = cl.LogisticRegression(*settings).fit(X, y), oracle(*settings).fit(X, y)
    assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X), abs=1e-4)
    assert (ours.predict(X) == ours.predict_proba(X).argmax(axis=1)).all()


def test_cross_validation_agrees_with_scikit_learn():
    data = cl.datasets.breast_cancer()
    ours = cl.cross_validate(cl.LogisticRegression(scaling="zscore"), data.X, data.y)
    folds = KFold(5, shuffle=True, random_state=0)
    assert ours.scores == pytest.approx(
        cross_val_score(oracle(scaling="zscore"), data.X, data.y, cv=folds)
    )


def test_far_samples_and_constant_features_give_probabilities():
    model = cl.LogisticRegression().fit([[0, 7], [1, 7], [2, 7]], ["a", "b", "c"])
    # By symmetry the middle class's model says 1/3 everywhere, beside the outer one's 1.
    assert model.predict_proba([[1e5, 7]])[0] == pytest.approx([0, 1 / 4, 3 / 4], abs=1e-4)
    assert model.weights[1].tolist() == [0, 0, 0]
    t = np.array([-1e4, -6, 0, 6, 1e4])
    assert sigmoid(t) == pytest.approx(expit(t))


def test_columns_are_matched_by_name():
    people = cl.datasets.four_people()
    model = cl.LogisticRegression().fit(people[["height", "weight"]], people.gender)
    assert model.predict(people[["weight", "height"]]).tolist() == people.gender.tolist()


@pytest.mark.parametrize(
    ("mistake", "sentence"),
    [
        (lambda: cl.LogisticRegression(penalty=0), "above 0"),
        (lambda: cl.LogisticRegression(penalty="l2"), "above 0"),
        (lambda: cl.LogisticRegression(scaling="z"), "no scaling 'z'"),
        (lambda: cl.LogisticRegression().predict([[1]]), "Call fit"),
        (lambda: cl.LogisticRegression().fit([1, 2], ["a", "a"]), "needs two classes"),
        (lambda: cl.LogisticRegression().fit([1, None], ["a", "b"]), "missing"),
        (lambda: cl.LogisticRegression().fit([1, 2], [0, 1]).predict([[1, 2]]), "1 features"),
    ],
)
def test_mistakes_get_a_sentence(mistake, sentence):
    with pytest.raises(ValueError, match=sentence):
        mistake()


@pytest.mark.parametrize(
    ("rule", "loss"),
    [
        ("lecture", lambda guess, y: (y - guess) ** 2 / 2),
        ("log-loss", lambda guess, y: log_loss([y], [guess], labels=[0, 1])),
    ],
)
@pytest.mark.parametrize("y", [0, 1])
def test_each_rule_steps_down_its_own_loss(rule, loss, y):
    w, x = np.random.RandomState(0).normal(size=(2, 3))
    slope = approx_fprime(w, lambda w: loss(expit(w @ x), y))
    assert step(w, x, y, 0.3, rule) == pytest.approx(-0.3 * slope, abs=1e-6)


@pytest.mark.parametrize("units", [0, 1, 3])
def test_a_network_steps_down_its_log_loss(units):
    x, y = with_ones(np.random.RandomState(1).normal(size=(12, 2))), np.arange(12) % 2
    before, after = (
        np.r_[network.hidden.ravel(), network.output]
        for network in islice(train_network(x, y, units), 2)
    )

    def loss(w):
        features = with_ones(expit(x @ w[: 3 * units].reshape(3, units))) if units else x
        return log_loss(y, expit(features @ w[3 * units :]))

    assert after - before == pytest.approx(-approx_fprime(before, loss), abs=1e-6)
