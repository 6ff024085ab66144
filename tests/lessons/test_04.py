import re
from itertools import product

import pytest
from sklearn.model_selection import StratifiedKFold

from tests.lessons.shown import figure, on_show


def turn_scaling_off(panel, X):
    panel.set({"x": 1.62})
    yield f"The nearest person is now {figure(panel, 'the nearest neighbour')}"
    panel.set({"scaling": None})
    nearest = figure(panel, "the nearest neighbour")
    yield f"B. {nearest} is {100 * (X.height[nearest] - 1.62):.0f} cm taller"


def compare_one_with_three(panel):
    one = figure(panel, "LOOCV accuracy")
    panel.set({"k": 3})
    panel.set({"distance": "euclidean"})
    yield f"K = 1 scores {one} and K = 3 scores {figure(panel, 'LOOCV accuracy')}"
    yield f"Always answering M also scores {on_show(panel, 3 / 4)}"
    panel.reset()
    panel.set({"P3": "F"})
    one = figure(panel, "LOOCV accuracy")
    panel.set({"k": 3})
    yield f"K = 1 scores {one} and K = 3 scores {figure(panel, 'LOOCV accuracy')}"


def row_of(panel, scaling):
    """A row of the panel's table: how many lumps are correct at this K, and the best K."""
    return re.search(rf"^{scaling} (\d+) \S+ ?(\d*)", repr(panel), re.MULTILINE).groups()


def at_the_best_k(panel, scaling):
    panel.set({"k": int(row_of(panel, scaling)[1])})
    return row_of(panel, scaling)


def change_the_distance(panel):
    yield "the best K is {1}, and it gets {0} lumps".format(*at_the_best_k(panel, "z-score"))
    panel.set({"distance": "supremum"})
    yield f"It gets {at_the_best_k(panel, 'z-score')[0]} correct"
    panel.reset()
    yield f"K = 1 gets {row_of(panel, 'none')[0]}, and"
    yield "the best K, {1}, gets {0}".format(*at_the_best_k(panel, "none"))
    yield f"K = {panel.values['k']} gets {row_of(panel, 'z-score')[0]}"
    yield f"The baseline, always benign, gets {row_of(panel, 'baseline')[0]}"


def test_the_figures_in_the_prose(lesson):
    page = lesson("04")
    knn, loocv, by_k = page.panels
    cancer = page.names["cancer"]
    lumps, features = cancer.X.shape
    assert cancer.X.filter(like="smoothness").max().max() < 1 < 1000 < cancer.X["mean area"].max()
    page.claims(
        *turn_scaling_off(knn, page.names["X"]),
        *compare_one_with_three(loocv),
        *change_the_distance(by_k),
        f"it gets {page.names['scores'].sum():.0f} lumps",  # by scikit-learn
        f"{lumps} breast lumps",
        f"have {features} features",
        f"the other {features - 1} features",
        given="50 35 1.75 70 1.62",
    )


def test_three_neighbours_never_say_f(lesson):
    knn = lesson("04").panels[0]
    for height, weight in product([1.62, 1.64, 1.9], [52, 54, 80]):
        knn.set({"x": height, "y": weight, "k": 3})
        assert knn.result == "M"


def test_scaling_inside_the_fold_changes_no_prediction(lesson):
    loocv = lesson("04").panels[1]
    for (k, expected), scaling in product([(1, "MMFM"), (3, "MMMM")], ["lecture", "minmax"]):
        loocv.set({"k": k, "scaling": scaling})
        assert "".join(loocv.result) == expected


def test_with_three_voters_the_distance_changes_no_prediction(lesson):
    loocv = lesson("04").panels[1]
    for distance in ["euclidean", "manhattan", "supremum"]:
        loocv.set({"k": 3, "distance": distance})
        assert "".join(loocv.result) == "MMMM"


@pytest.mark.filterwarnings("ignore:The least populated class")
def test_scikit_learn_refuses_four_folds_for_want_of_a_class_of_four(lesson):
    X, y = (lesson("04").names[name] for name in "Xy")
    assert len(list(StratifiedKFold(3).split(X, y))) == 3
    with pytest.raises(ValueError, match="number of members in each class"):
        list(StratifiedKFold(4).split(X, y))
