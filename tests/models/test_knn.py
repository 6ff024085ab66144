import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

import course_lib as cl
from course_lib.models import by_hand, neighbour_search
from course_lib.models.distance import distances

SCALERS = {None: "passthrough", "minmax": MinMaxScaler(), "zscore": StandardScaler()}
THEIR_NAMES = {"supremum": "chebyshev"}


def test_the_lectures_distance_matrix():
    scaled = np.array([[0.625, 0.875], [0, 0], [0.25, 0.375], [1, 1], [0.4583, 0.6667]])
    assert distances(scaled, scaled[:4], "supremum").round(3).tolist() == [
        [0, 0.875, 0.5, 0.375],
        [0.875, 0, 0.375, 1],
        [0.5, 0.375, 0, 0.75],
        [0.375, 1, 0.75, 0],
        [0.208, 0.667, 0.292, 0.542],
    ]


@pytest.mark.parametrize("k", [1, 3])
def test_both_of_the_lectures_models_call_p5_male(k):
    people = cl.datasets.four_people()
    model = cl.KNN(k, "supremum", "minmax").fit(people[["height", "weight"]], people.gender)
    assert model.neighbours([[1.75, 70]]).tolist() == [[0, 2, 3][:k]]
    assert model.predict([[1.75, 70]]).tolist() == ["M"]


@pytest.mark.parametrize("scaling", SCALERS)
@pytest.mark.parametrize("distance", by_hand.DISTANCES)
@pytest.mark.parametrize("k", [1, 2, 6])
def test_predictions_agree_with_scikit_learn_split_votes_included(k, distance, scaling):
    random = np.random.RandomState(k)
    X, new = random.normal(size=(2, 50, 5)) * [1, 3, 10, 0.3, 1]
    y = random.choice(["T", "B", "NK", "b cell"], 50)
    theirs = KNeighborsClassifier(k, metric=THEIR_NAMES.get(distance, distance))
    expected = make_pipeline(SCALERS[scaling], theirs).fit(X, y).predict(new)
    assert cl.KNN(k, distance, scaling).fit(X, y).predict(new).tolist() == expected.tolist()


@pytest.mark.parametrize("y", [["a", "b"], ["b", "a"], [10, 9], [True, False]])
def test_the_earlier_row_is_nearer_and_a_split_vote_goes_to_the_first_label(y):
    for k, winner in ((1, y[0]), (2, min(y))):
        theirs = KNeighborsClassifier(k).fit([[0], [2]], y).predict([[1]])
        assert cl.KNN(k).fit([0, 2], y).predict([1]).tolist() == theirs.tolist() == [winner]


@pytest.mark.parametrize("X", [[0.1, 0.3], [0.3, 0.1]])
def test_a_tie_on_paper_is_a_tie(X):
    assert cl.KNN(1).fit(X, ["first", "second"]).predict([0.2]).tolist() == ["first"]


def test_predicting_in_blocks_changes_nothing(monkeypatch):
    X = np.random.RandomState(0).normal(size=(30, 2))
    model = cl.KNN(3).fit(X, np.arange(30) % 3)
    whole = model.neighbours(X)
    monkeypatch.setattr(neighbour_search, "BLOCK_VALUES", 7)
    assert model.neighbours(X).tolist() == whole.tolist()


@pytest.mark.parametrize("form", [np.array, pd.DataFrame])
def test_editing_the_data_afterwards_leaves_the_model_alone(form):
    X = form([[0.0], [10.0]])
    model = cl.KNN(1).fit(X, ["low", "high"])
    X[:] = [[10.0], [0.0]]
    assert model.predict([1]).tolist() == ["low"]


def test_a_setting_changed_afterwards_is_checked_too():
    model = cl.KNN(1)
    model.scaling = "z-score"
    with pytest.raises(ValueError, match="no scaling 'z-score'"):
        model.fit([0, 1], [0, 1])


@pytest.mark.parametrize(
    ("mistake", "sentence"),
    [
        (lambda: cl.KNN(0), "K must be a whole number"),
        (lambda: cl.KNN(2.5), "K must be a whole number"),
        (lambda: cl.KNN(distance="chebyshev"), "Choose from .*'supremum'"),
        (lambda: cl.KNN(scaling="z"), "Choose from .*'zscore'"),
        (lambda: cl.KNN().predict([1]), "Call fit"),
        (lambda: cl.KNN(3).fit([0, 1], [0, 1]), "trains on 2"),
        (lambda: cl.KNN(1, "correlation").fit(np.eye(2), [0, 1]).predict([[3, 3]]), "undefined"),
    ],
)
def test_mistakes_get_a_sentence(mistake, sentence):
    with pytest.raises(ValueError, match=sentence):
        mistake()


AWKWARD = {
    "ordinary": lambda X: X,
    "ties": lambda X: X.round(),
    "huge": lambda X: X * 1e60,
    "near the end of 32 bits": lambda X: X * 6e18,
    "tiny": lambda X: X * 1e-22,
    "far from zero": lambda X: X + 1e9,
    "two far groups": lambda X: X + 1e5 * (X[:, :1] > 0),
    "unlike units": lambda X: X * [1e-20, 1, 1e20, 1],
    "an outlier": lambda X: np.vstack([X[0] * 1e30, X[1:]]),
}


@pytest.mark.filterwarnings("error", "default::ResourceWarning")
@pytest.mark.parametrize("scaling", SCALERS)
@pytest.mark.parametrize("shape", AWKWARD)
def test_the_fast_model_answers_as_the_lectures_algorithm_does(shape, scaling):
    random = np.random.RandomState(0)
    X, y = AWKWARD[shape](random.normal(size=(60, 4))), random.choice(list("abc"), 60)
    points = by_hand.scaled(X.tolist(), X[:40].tolist(), scaling)
    table = [[by_hand.distance_between(a, b, "euclidean") for b in points[:40]] for a in points]
    nearest = list(map(by_hand.nearest_first, table))
    for k in (1, 4, 40):
        plain = [by_hand.majority(y[others[:k]]) for others in nearest]
        assert cl.KNN(k, scaling=scaling).fit(X[:40], y[:40]).predict(X).tolist() == plain
    nearest = by_hand.left_out_neighbours(
        by_hand.left_out_distances(X[:30].tolist(), "euclidean", scaling)
    )
    search = cl.choose_k(X[:30], y[:30], [3], scaling=scaling)
    assert search.predicted(3).tolist() == by_hand.leave_one_out(nearest, y, 3)
