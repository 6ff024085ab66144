import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import metrics
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_wine
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, RidgeClassifier, SGDClassifier
from sklearn.metrics import cohen_kappa_score, make_scorer
from sklearn.model_selection import KFold, cross_val_predict, cross_val_score
from sklearn.multiclass import OutputCodeClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, StandardScaler

import course_lib as cl

X, Y = load_wine(return_X_y=True, as_frame=True)
FOLDS = KFold(5, shuffle=True, random_state=0)


@pytest.mark.parametrize(
    ("scaling", "scaler"), [("zscore", StandardScaler), ("minmax", MinMaxScaler)]
)
def test_scores_and_predictions_are_those_of_a_pipeline(scaling, scaler):
    theirs = make_pipeline(scaler(), KNeighborsClassifier(3))
    for model in (cl.KNN(3, scaling=scaling), theirs):
        result = cl.cross_validate(model, X, Y)
        assert result.scores == pytest.approx(cross_val_score(theirs, X, Y, cv=FOLDS))
        assert result.predicted.tolist() == cross_val_predict(theirs, X, Y, cv=FOLDS).tolist()


@pytest.mark.parametrize(
    ("metric", "scoring", "y"),
    [
        ("precision", "precision", Y == 2),
        ("f1", "f1", Y == 2),
        ("balanced accuracy", "balanced_accuracy", Y == 2),
        ("macro recall", "recall_macro", Y),
        ("weighted f1", "f1_weighted", Y),
        ("adjusted rand", "adjusted_rand_score", Y),
        (cohen_kappa_score, make_scorer(cohen_kappa_score), Y),
    ],
)
def test_any_metric_scores_each_fold(metric, scoring, y):
    theirs = cross_val_score(KNeighborsClassifier(3), X, y, cv=FOLDS, scoring=scoring)
    assert cl.cross_validate(cl.KNN(3), X, y, metric=metric).scores == pytest.approx(theirs)


def test_unequal_folds_part_the_mean_from_the_pooled_score():
    result = cl.cross_validate(cl.KNN(1), [0, 1, 2, 3, 9], list("aaaab"), folds=2, seed=None)
    assert (result.scores.tolist(), result.mean, result.pooled) == ([1, 1 / 2], 3 / 4, 4 / 5)


def test_f1_under_leave_one_out_comes_from_the_pooled_predictions():
    result = cl.cross_validate(cl.KNN(1), [0, 1, 2, 10, 11], [0, 0, 0, 1, 1], 5, metric="f1")
    assert result.pooled == 1
    assert np.isnan(result.mean)
    assert "Use the pooled score" in repr(cl.explain(result))


def test_a_fitted_model_starts_afresh_and_is_left_alone():
    model = SGDClassifier(warm_start=True, random_state=0)
    fresh = cl.cross_validate(model, X, Y)
    weights = model.fit(X, Y).coef_.copy()
    assert cl.cross_validate(model, X, Y).predicted.equals(fresh.predicted)
    assert (model.coef_ == weights).all()


def test_labels_and_groups_in_another_order_are_paired_by_name():
    table, labels = X.rename("s{}".format), Y.rename("s{}".format)
    groups = pd.Series(np.arange(len(Y)) // 6, table.index)
    result = cl.cross_validate(cl.KNN(), table, labels[::-1], groups=groups[::-1])
    assert result.actual.tolist() == labels.tolist()
    assert (result.fold.groupby(groups).nunique() == 1).all()


def test_stratified_folds_share_out_each_class():
    result = cl.cross_validate(cl.KNN(), X, Y, stratify=True)
    assert np.ptp(pd.crosstab(result.fold, result.actual).to_numpy(), axis=0).max() <= 1


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"model": cl.KNN(4), "folds": 4}, "trains on 3"),
        ({"model": cl.KNN}, "fit and predict"),
        ({"X": pd.DataFrame({"age": [1, 2, None, 4]})}, "'age'"),
        ({"X": pd.DataFrame({"sex": list("MFMF")})}, "'sex'"),
        ({"y": list("aab")}, "4.*3"),
        ({"groups": [1, 2]}, "4.*2"),
        ({"metric": "acuracy"}, "no metric"),
        ({"metric": "recall"}, "positive"),
        ({"metric": "auc"}, "positive"),
        ({"metric": "auc", "y": list("aabc")}, "needs two classes, but y has 3"),
    ],
)
def test_bad_input_is_refused(changes, message):
    given = {"model": cl.KNN(1), "X": [1, 2, 3, 4], "y": list("aabb"), "folds": 2}
    with pytest.raises(ValueError, match=message):
        cl.cross_validate(**given | changes)


TWO = X.iloc[:, :2]


@pytest.mark.parametrize("model", [LogisticRegression(), RidgeClassifier(), cl.KNN(7)], ids=repr)
@pytest.mark.parametrize("positive", ["first", "other"])
@pytest.mark.parametrize(
    ("metric", "scoring"), [("auc", "roc_auc"), ("average precision", "average_precision")]
)
def test_a_metric_of_scores_gets_the_positive_classs_scores(model, positive, metric, scoring):
    y = pd.Series(np.where(Y == 0, "first", "other"))
    result = cl.cross_validate(model, TWO, y, metric=metric, positive=positive)
    theirs = cross_val_score(model, TWO, y == positive, cv=FOLDS, scoring=scoring)
    assert result.scores == pytest.approx(theirs)
    curve = cl.roc(y, result.predicted_scores, positive)
    assert result.pooled == getattr(curve, metric.replace(" ", "_"))
    assert result.predicted.equals(cl.cross_validate(model, TWO, y).predicted)


def test_a_model_that_met_no_positive_gives_everyone_a_score_of_zero():
    result = cl.cross_validate(cl.KNN(1), range(4), [0, 0, 1, 1], 2, None, metric="auc")
    assert result.predicted_scores.tolist() == [1, 1, 0, 0]
    assert np.isnan(result.mean)


@pytest.mark.parametrize(
    "function",
    [
        metrics.roc_auc_score,
        metrics.average_precision_score,
        metrics.brier_score_loss,
        metrics.log_loss,
        lambda a, b: metrics.roc_auc_score(a, b),
        lambda a, b: -np.mean((a - b) ** 2),
    ],
)
def test_a_function_of_scores_is_not_given_labels(function):
    with pytest.raises(cl.Refusal, match='metric="auc"'):
        cl.cross_validate(LogisticRegression(), TWO, Y == 0, metric=function)


@pytest.mark.parametrize(
    ("function", "oracle"),
    [
        (lambda a, b: sum(a * b) / sum(a), metrics.recall_score),
        (lambda a, b: sum(a * b) / sum(b), metrics.precision_score),
        (lambda a, b: 2 * sum(a * b) / sum(a + b), metrics.f1_score),
        (lambda a, b: np.corrcoef(a, b)[0, 1], metrics.matthews_corrcoef),
        (metrics.mean_absolute_error, metrics.zero_one_loss),
    ],
)
def test_arithmetic_on_labels_of_0_and_1_is_a_metric(function, oracle):
    y = (Y == 0).astype(int)
    result = cl.cross_validate(cl.KNN(3), TWO, y, metric=function)
    assert result.pooled == pytest.approx(oracle(y, result.predicted))


def test_with_many_classes_too_a_function_of_scores_is_refused():
    with pytest.raises(cl.Refusal, match='metric="macro auc"'):
        cl.cross_validate(cl.KNN(), TWO, Y, metric=metrics.roc_auc_score)


def test_a_scorer_is_refused_with_advice():
    with pytest.raises(cl.Refusal, match="pass f1_score itself"):
        cl.cross_validate(cl.KNN(), TWO, Y == 0, metric=make_scorer(metrics.f1_score))


def test_a_model_without_scores_has_no_auc():
    with pytest.raises(cl.Refusal, match="needs scores"):
        cl.cross_validate(OutputCodeClassifier(RidgeClassifier()), TWO, Y == 0, metric="auc")


GAPS = TWO.mask(np.random.RandomState(0).rand(*TWO.shape) < 0.1)
WORDS = np.where(X.alcohol > 13, "strong wine", "light wine")
ENCODER = make_column_transformer((OneHotEncoder(), [2]), remainder="passthrough")


@pytest.mark.parametrize(
    ("step", "table"),
    [
        (SimpleImputer(), GAPS),
        (SimpleImputer(), GAPS.to_numpy()),
        (SimpleImputer(), GAPS.to_numpy().tolist()),
        (ENCODER, TWO.assign(kind=WORDS)),
        (ENCODER, TWO.assign(kind=WORDS).to_numpy().tolist()),
        (CountVectorizer(), WORDS.tolist()),
        (CountVectorizer(), pd.Series(WORDS)),
        ("passthrough", sparse.coo_matrix(TWO)),
        ("passthrough", sparse.csc_array(TWO)),
    ],
)
def test_another_librarys_model_gets_x_as_it_is(step, table):
    model = make_pipeline(step, RidgeClassifier())
    expected = cross_val_score(model, table, Y, cv=FOLDS)
    assert cl.cross_validate(model, table, Y).scores == pytest.approx(expected)


@pytest.mark.parametrize("form", [list, np.array, pd.Series])
def test_a_flat_list_is_one_feature_for_any_model(form):
    assert cl.cross_validate(KNeighborsClassifier(1), form([0, 1, 8, 9]), list("aabb"), 4).mean == 1


def test_another_librarys_refusal_is_passed_on_and_our_own_bug_is_not(monkeypatch):
    with pytest.raises(cl.Refusal, match="LogisticRegression refused the data in fold 1.*NaN"):
        cl.cross_validate(LogisticRegression(), GAPS, Y)
    monkeypatch.setattr(cl.KNN, "predict_proba", lambda self, X: int("a bug"))
    with pytest.raises(ValueError, match="a bug") as caught:
        cl.cross_validate(cl.KNN(), TWO, Y)
    assert not isinstance(caught.value, cl.Refusal)


def test_a_model_may_keep_its_classes_in_an_order_of_its_own():
    class Threshold:
        classes_ = ["well", "ill"]

        def fit(self, X, y):
            return self

        def predict(self, X):
            return np.where(X[:, 0] > 0.5, "ill", "well")

        def predict_proba(self, X):
            return np.hstack([1 - X, X])

    given = Threshold(), [0.1, 0.9, 0.2, 0.8], ["well", "ill"] * 2, 2, None
    assert cl.cross_validate(*given, metric="auc", positive="ill").mean == 1


@pytest.mark.parametrize(
    ("model", "method"),
    [
        (cl.KNN(7), "predict_proba"),
        (make_pipeline(StandardScaler(), LogisticRegression()), "predict_proba"),
        (RidgeClassifier(), "decision_function"),
    ],
)
def test_every_classs_held_out_scores_are_kept(model, method):
    y = Y.map({0: "c1", 1: "c10", 2: "c2"})
    result = cl.cross_validate(model, TWO, y, metric="macro auc")
    theirs = cross_val_predict(model, TWO, y, cv=FOLDS, method=method)
    assert result.predicted_scores.columns.tolist() == ["c1", "c10", "c2"]
    np.testing.assert_allclose(result.predicted_scores, theirs)
    assert result.predicted_scores.equals(cl.cross_validate(model, TWO, y).predicted_scores)
    assert result.pooled == cl.roc(y, result.predicted_scores).auc
    if method == "predict_proba":
        expected = cross_val_score(model, TWO, y, cv=FOLDS, scoring="roc_auc_ovr")
        assert result.scores == pytest.approx(expected)


def test_a_class_that_a_fold_never_met_has_a_probability_of_zero():
    result = cl.cross_validate(cl.KNN(1), range(4), list("abcc"), folds=4)
    assert result.predicted_scores.loc[0].to_dict() == {"a": 0, "b": 1, "c": 0}
    assert (
        cl.cross_validate(OutputCodeClassifier(RidgeClassifier()), TWO, Y).predicted_scores is None
    )


@pytest.mark.parametrize(
    ("metric", "baseline"),
    [("accuracy", 0.75), ("recall", 0), ("macro recall", 0.5), ("auc", 0.5), ("macro auc", 0.5)],
)
def test_the_baseline_is_that_of_the_metric(metric, baseline):
    given = range(8), [1, 1, 0, 0, 0, 0, 0, 0]
    assert cl.cross_validate(cl.KNN(1), *given, 2, metric=metric).baseline == baseline
    assert cl.choose_k(*given, [1], metric=metric).baseline == baseline


@pytest.mark.parametrize("seed", range(4))
def test_groups_can_be_stratified(seed):
    patients = np.repeat(range(12), 3)
    ill = (patients < 4) & (np.arange(36) % 3 == 0)  # one sample of each of four patients
    options = {"stratify": True, "groups": patients, "metric": "recall"}
    result = cl.cross_validate(cl.KNN(1), range(36), ill, 4, seed, **options)
    assert (result.fold.groupby(patients).nunique() == 1).all()
    assert sorted(result.fold[ill]) == [0, 1, 2, 3] and not np.isnan(result.mean)
