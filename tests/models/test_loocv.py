import tracemalloc
from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.model_selection import GridSearchCV, LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, StandardScaler

import course_lib as cl
from course_lib.models import by_hand
from course_lib.models.by_hand import DISTANCES
from course_lib.models.loocv import MAX_SAMPLES

SCALERS = {None: FunctionTransformer, "minmax": MinMaxScaler, "zscore": StandardScaler}
THEIR_NAMES = {"supremum": "chebyshev"}
SCALED_PEOPLE = pd.DataFrame(
    [[0.625, 0.875], [0, 0], [0.25, 0.375], [1, 1]], ["P1", "P2", "P3", "P4"]
)


def test_the_lectures_four_people():
    search = cl.choose_k(SCALED_PEOPLE, list("MFMM"), ks=[1, 3], distance="supremum")
    assert search.accuracy.to_dict() == {1: 0.5, 3: 0.75}
    assert (search.best_k, search.baseline) == (3, 0.75)
    trace = search.trace(1)
    assert trace.neighbours.to_dict() == {"P1": ["P4"], "P2": ["P3"], "P3": ["P2"], "P4": ["P1"]}
    assert trace.distances.tolist() == [[0.375]] * 4
    assert trace.correct.tolist() == [True, False, False, True]


@pytest.mark.parametrize("distance", ["supremum", "euclidean", "manhattan"])
def test_scaling_inside_the_folds_changes_none_of_the_lectures_predictions(distance):
    people = cl.datasets.four_people()
    search = cl.choose_k(people[["height", "weight"]], people.gender, [1, 3], distance, "minmax")
    assert ["".join(search.predicted(k)) for k in (1, 3)] == ["MMFM", "MMMM"]


def test_the_real_cases():
    cancer, blood = cl.datasets.breast_cancer(), cl.datasets.pbmc()
    assert cl.choose_k(cancer.X, cancer.y, [5]).correct[5] == 531
    assert cl.choose_k(cancer.X, cancer.y, [5], scaling="zscore").correct[5] == 552
    table = cl.multiclass_confusion(blood.y, cl.choose_k(blood.X, blood.y, [5]).predicted(5))
    assert (round(table.accuracy, 3), round(table.macro("recall"), 3)) == (0.776, 0.616)


@pytest.mark.parametrize("scaling", SCALERS)
@pytest.mark.parametrize("distance", DISTANCES)
def test_every_fold_agrees_with_scikit_learn(distance, scaling):
    random = np.random.RandomState(0)
    X, y = random.lognormal(size=(16, 4)) * [1, 10, 0.1, 3], random.choice(list("abc"), 16)
    search = cl.choose_k(X, y, [1, 4, 15], distance, scaling)
    predicted = search.predicted(4)
    for training, [held_out] in LeaveOneOut().split(X):
        scaled = SCALERS[scaling]().fit(X[training]).transform(X)
        theirs = KNeighborsClassifier(4, metric=THEIR_NAMES.get(distance, distance))
        theirs.fit(scaled[training], y[training])
        [gaps], [places] = theirs.kneighbors(scaled[[held_out]], 15)
        assert search.neighbours[held_out].tolist() == training[places].tolist()
        assert search.distances[held_out] == pytest.approx(gaps)
        assert [predicted[held_out]] == theirs.predict(scaled[[held_out]]).tolist()
    assert search.accuracy[4] == np.mean(predicted == y)


def test_the_smallest_of_equally_good_ks_wins_as_in_scikit_learn():
    X, y = np.array([[0], [1], [3], [7], [50], [51], [53], [57]]), [0] * 4 + [1] * 4
    theirs = GridSearchCV(KNeighborsClassifier(), {"n_neighbors": [1, 3, 7]}, cv=LeaveOneOut())
    theirs.fit(X, y)
    search = cl.choose_k(X, y, ks=[7, 3, 1, 3])
    assert search.accuracy.tolist() == theirs.cv_results_["mean_test_score"].tolist() == [1, 1, 0]
    assert search.best_k == theirs.best_params_["n_neighbors"] == 1


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("distance", "power"), [("euclidean", 2), ("manhattan", 1)])
@pytest.mark.parametrize(("unit", "offset"), [(1, 0), (0.1, 0), (1e-30, 0), (1, 1e9), (0.01, 170)])
def test_ties_and_duplicates_follow_whole_number_arithmetic(seed, distance, power, unit, offset):
    grid = np.random.RandomState(seed).randint(4, size=(25, 3))
    exact = (np.abs(grid[:, None] - grid) ** power).sum(axis=2) + 1_000 * np.eye(25, dtype=int)
    search = cl.choose_k(grid * unit + offset, np.arange(25) % 2, [7], distance)
    assert search.neighbours.tolist() == exact.argsort(kind="stable")[:, :8].tolist()


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("scaling", SCALERS)
def test_the_shortcuts_give_what_refitting_gives(seed, scaling):
    random = np.random.RandomState(seed)
    X, y = random.poisson(0.4, (14, 6)).astype(float), random.randint(3, size=14)
    X[0, 0], X[:, 1] = 1e4, 0.1  # an outlier and a constant, beside genes that one cell has
    refitted = cl.cross_validate(cl.KNN(3, scaling=scaling), X, y, folds=14)
    assert cl.choose_k(X, y, [3], scaling=scaling).predicted(3).equals(refitted.predicted)


def test_a_trace_marks_every_tie():
    search = cl.choose_k([0, 1, 2, 10], list("abaa"), ks=[1, 2])
    assert search.trace(1).tie.tolist() == ["", "distance", "", ""]
    assert search.trace(2).tie.tolist() == ["vote", "distance", "vote", "vote"]
    assert cl.choose_k([0, 1, 2], list("aab"), 2).trace(2).tie[1] == "distance and vote"


def test_f1_comes_from_the_pooled_predictions():
    X, y = [0, 1, 2, 10, 11], [0, 0, 0, 1, 1]
    assert cl.confusion(y, cl.choose_k(X, y, [1]).predicted(1)).f1 == 1
    assert cl.cross_validate(cl.KNN(1), X, y, folds=5, metric="f1").pooled == 1


def test_unequal_folds_part_the_mean_from_the_pooled_score():
    result = cl.cross_validate(cl.KNN(1), [0, 1, 10, 2, 3], list("aabab"), folds=2, seed=None)
    assert (result.scores.tolist(), result.mean, result.pooled) == ([1, 1 / 2], 3 / 4, 4 / 5)


def test_ten_thousand_samples_in_bounded_memory():
    X = np.random.RandomState(0).normal(size=(10_000, 3))
    cl.choose_k(X[:9], X[:9, 0] > 0)  # so that importing SciPy is not counted
    tracemalloc.start()
    try:
        search = cl.choose_k(X, X[:, 0] > 0, ks=range(1, 26))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 120e6  # all the distances would take 800 MB
    theirs = NearestNeighbors(n_neighbors=25).fit(X).kneighbors(return_distance=False)
    assert np.array_equal(search.neighbours[:, :25], theirs)


def test_a_thousand_classes():
    y = np.arange(2_000) // 2
    assert cl.choose_k(10 * y + np.arange(2_000) % 2, y, [1]).accuracy[1] == 1


@pytest.mark.parametrize(
    ("samples", "ks", "sentence"),
    [
        (4, [1, 4], "each fold trains on 3"),
        (1, [1], "each fold trains on 0"),
        (4, range(1, 10**12), "K=4 is too large"),
        (4, [], "ks is empty"),
        (4, [0], "whole number"),
        (4, [1.5], "whole number"),
        (MAX_SAMPLES + 1, [1], "up to 20,000 samples"),
        (MAX_SAMPLES, [1_001], "at most 1,000"),
    ],
)
def test_impossible_or_huge_searches_are_refused_before_any_distance(
    samples, ks, sentence, monkeypatch
):
    monkeypatch.delattr("course_lib.models.neighbour_search.find_neighbours_left_out")
    with pytest.raises(ValueError, match=sentence):
        cl.choose_k(np.arange(samples), np.arange(samples) % 2, ks)


def test_a_k_that_was_not_tried_is_refused():
    with pytest.raises(ValueError, match="K=2 was not tried"):
        cl.choose_k(SCALED_PEOPLE, list("MFMM"), [1, 3]).predicted(2)


@pytest.mark.parametrize("scaling", SCALERS)
@pytest.mark.parametrize("distance", DISTANCES)
def test_the_fast_search_works_as_the_lectures_loop_does(distance, scaling):
    random = np.random.RandomState(0)
    X, y = random.randint(4, size=(20, 3)) / 10, random.choice(["c10", "c2", "c1"], 20)
    if distance == "correlation":  # which refuses a sample whose features are all equal
        X = random.normal(size=(20, 3))
    plain = cl.choose_k(X.tolist(), y.tolist(), [1, 2, 6, 19], distance, scaling)
    fast = cl.choose_k(X, y, [1, 2, 6, 19], distance, scaling)
    assert (plain.neighbours, plain.baseline) == (fast.neighbours.tolist(), fast.baseline)
    assert plain.accuracy.equals(fast.accuracy) and plain.trace(2).equals(fast.trace(2))


LECTURE_TABLE = pd.DataFrame(
    [[0, 0.875, 0.5, 0.375], [0.875, 0, 0.375, 1], [0.5, 0.375, 0, 0.75], [0.375, 1, 0.75, 0]],
    SCALED_PEOPLE.index,
    SCALED_PEOPLE.index,
)


@pytest.mark.parametrize(
    "table",
    [
        LECTURE_TABLE,
        LECTURE_TABLE.iloc[::-1],
        LECTURE_TABLE.add_prefix("to "),
        LECTURE_TABLE.values,
    ],
)
def test_the_lectures_table_of_distances(table):
    search = cl.choose_k(table, cl.datasets.four_people().gender, [1, 3], "precomputed")
    assert search.accuracy.to_dict() == {1: 0.5, 3: 0.75}
    nearest = search.trace(1).neighbours.to_dict()
    assert nearest == {"P1": ["P4"], "P2": ["P3"], "P3": ["P2"], "P4": ["P1"]}


def test_a_table_of_distances_takes_any_metric():
    X, y = np.random.RandomState(0).normal(size=(30, 2)), np.arange(30) % 2
    table = metrics.pairwise_distances(X)
    given = cl.choose_k(table, y, distance="precomputed", metric="auc")
    assert given.scores.equals(cl.choose_k(X, y, metric="auc").scores)


@pytest.mark.parametrize(
    ("changes", "sentence"),
    [
        ({"X": [[0, 1], [1, 0], [2, 3]]}, "square"),
        ({"X": [[0, 1], [2, 0]]}, "Row 2, column 1 .* row 1, column 2"),
        ({"X": [[1, 0.5], [0.5, 1]]}, "to itself is 0"),
        ({"X": [[0, -1], [-1, 0]]}, "0 or more"),
        ({"X": [[0, None], [1, 0]]}, "is a number"),
        ({"X": [[0]] * 1_001}, "up to 1,000"),
        ({"y": list("abc")}, "2 samples and y has 3"),
        ({"scaling": "minmax"}, "no features to scale"),
    ],
)
def test_what_is_no_table_of_distances_is_refused(changes, sentence):
    with pytest.raises(cl.Refusal, match=sentence):
        cl.choose_k(
            **{"X": [[0, 1], [1, 0]], "y": list("ab"), "ks": 1} | changes, distance="precomputed"
        )


@pytest.mark.parametrize(
    "loss", [metrics.zero_one_loss, metrics.hamming_loss, lambda a, b: np.sum(a != b)]
)
def test_a_function_that_counts_errors_chooses_the_k_with_the_fewest(loss):
    X, y = np.array([0, 1, 3, 7, 50, 51, 53, 57]), [0] * 4 + [1] * 4
    search = cl.choose_k(X, y, [1, 7], metric=loss)
    assert (search.best_k, search.score_of[1]) == (1, 0)
    assert "lower is better" in repr(cl.explain(search))
    assert cl.choose_k(X, y, [1, 7], metric=metrics.rand_score).lower_is_better is False
    with pytest.raises(cl.Refusal, match="does not tell right"):
        cl.choose_k(X, y, [1, 7], metric=lambda a, b: 1)


@pytest.mark.parametrize(
    ("metric", "oracle", "baseline"),
    [
        ("macro recall", partial(metrics.recall_score, average="macro"), 0.5),
        ("f1", partial(metrics.f1_score, pos_label="ill"), 0),
        (metrics.cohen_kappa_score, metrics.cohen_kappa_score, 0),
        ("auc", metrics.roc_auc_score, 0.5),
        ("average precision", metrics.average_precision_score, 0.25),
    ],
)
def test_any_metric_can_choose_k(metric, oracle, baseline):
    y, ks = np.repeat(["ill", "well"], [6, 18]), [1, 3, 9]
    X = np.random.RandomState(1).normal(size=(24, 2)) + (y == "ill")[:, None]
    expected = []
    for k in ks:
        model = KNeighborsClassifier(k)
        shares = cross_val_predict(model, X, y, cv=LeaveOneOut(), method="predict_proba")[:, 0]
        labels = np.where(shares > 0.5, "ill", "well")
        of_scores = metric in ("auc", "average precision")
        expected.append(oracle(y == "ill", shares) if of_scores else oracle(y, labels))
    search = cl.choose_k(X, y, ks, metric=metric, positive="ill")
    assert search.scores.tolist() == pytest.approx(expected)
    assert (search.best_k, search.baseline) == (ks[np.argmax(expected)], baseline)
    assert search.accuracy.equals(cl.choose_k(X, y, ks).scores)


def test_an_undefined_score_never_wins():
    X, y = [0, 1, 5, 6, 7, 8, 9], [1, 1, 0, 0, 0, 0, 0]
    assert cl.choose_k(X, y, [1, 5], metric="precision").best_k == 1
    with pytest.raises(cl.Refusal, match="undefined"):
        cl.choose_k(X, y, [5], metric="precision")


@pytest.mark.parametrize("scaling", SCALERS)
@pytest.mark.parametrize("shape", ["plain", "far from zero", "copies", "an outlier"])
def test_the_shortlist_for_correlation_drops_no_neighbour(shape, scaling):
    X = np.random.RandomState(0).normal(size=(24, 5))
    shapes = {
        "far from zero": X + 1e6,
        "copies": X[np.arange(24) % 6],
        "an outlier": X + 1e6 * (X.max() == X),
    }
    X, y = shapes.get(shape, X), np.arange(24) % 2
    found = cl.choose_k(X, y, [2], "correlation", scaling).distances
    table = by_hand.left_out_distances(X.tolist(), "correlation", scaling)
    np.testing.assert_allclose(found, np.sort(np.array(table) + 9 * np.eye(24))[:, :3], atol=1e-8)


def test_a_slow_distance_has_a_lower_limit():
    with pytest.raises(cl.Refusal, match="up to 14,142 samples"):
        cl.choose_k(np.zeros((15_000, 100)), np.arange(15_000) % 2, [1], "manhattan", "zscore")
