"""The panels on data other than the lessons': awkward, hostile, tiny and large."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier

import course_lib as cl
from tests.explore.driving import drive, page

MARKUP = ["<script>alert(1)</script>", '"><img src=x> $a$ {{ b }}', "c & d"]
NAMES = {"text": ["ill", "well", "unsure"], "numbers": [0, 1, 2], "markup": MARKUP}


def labelled(names, n, seed=0):
    chance = np.random.RandomState(seed)
    codes = np.r_[np.arange(len(names)), chance.randint(len(names), size=n - len(names))]
    guesses = np.where(chance.rand(n) < 0.7, codes, chance.randint(len(names), size=n))
    points = chance.randn(n, 2) + codes[:, None]
    return [names[c] for c in codes], [names[c] for c in guesses], points


def panels_on(names, n):
    actual, predicted, points = labelled(names, n)
    two, called, scored = labelled(names[:2], n)
    yield cl.explore.binary(two, called, names[1])
    yield cl.explore.counts(cl.confusion(two, called, names[1]))
    yield cl.explore.threshold(two, scored[:, 0], names[1], curves=True)
    yield cl.explore.multiclass(actual, predicted)
    yield cl.explore.averages(pd.DataFrame({"recall": [0.5, 1 / 3, 1], "n": [3, n, 1]}, names))
    for clusters in (cl.explore.rename, cl.explore.pairs, cl.explore.rand):
        yield clusters(actual, predicted)
    yield cl.explore.cluster_map(points, actual, predicted)
    features = pd.DataFrame(points, columns=[str(name) for name in names[:2]])
    yield cl.explore.knn(features, actual, [0, 0], str(names[0]))
    yield cl.explore.loocv(features, actual)
    yield cl.explore.accuracy_by_k(features, actual, [1, 3])


@pytest.mark.parametrize(("kind", "n"), [("markup", 5), ("numbers", 300)])
def test_panels_take_any_labels_and_keep_them_as_text(kind, n):
    for panel in panels_on(NAMES[kind], n):
        drive(panel, mixes=1)
        saved = panel._repr_mimebundle_()[0]["text/html"]
        assert "<script" not in saved and "<img src=x" not in saved
        assert not page(panel).select('img[src="x"]')


def test_an_edit_moves_one_sample_and_says_what_changed():
    people = cl.datasets.six_people()
    panel = cl.explore.binary(people.actual, people.predicted, positive="Yes")
    panel.controls["P3"].value = "Yes"
    assert panel.result.counts == (3, 1, 1, 1)
    assert page(panel).select_one("td.tp").text.split()[-3:] == ["P1", "P3", "P4"]
    panel.controls["layout"].value = "scikit-learn"
    edited = people.predicted.mask(people.index == "P3", "Yes")
    shown = [int(cell.text) for cell in page(panel).select(".matrix .count")]
    assert shown == metrics.confusion_matrix(people.actual, edited).ravel().tolist()


@pytest.mark.parametrize("labels", [[0, 0, 0], [True, True], ["ill", "ill"]])
def test_one_class_only(labels):
    panel = cl.explore.binary(labels, labels, "ill" if "ill" in labels else None)
    assert "undefined" in repr(panel)
    drive(panel, mixes=2)


def test_an_impossible_position_gives_a_sentence():
    panel = cl.explore.multiclass(["a", "b"], ["a", "b"])
    panel.set({"a → a": 0, "b → b": 0})
    assert panel.result is None
    assert "The table is empty" in page(panel).select_one(".refusal > p").text


def test_what_the_panels_show_is_what_scikit_learn_computes():
    actual, predicted, points = labelled(NAMES["text"], 40)
    folded = cl.explore.multiclass(actual, predicted).result
    assert (folded.counts == metrics.confusion_matrix(actual, predicted)).all()
    mapped = cl.explore.cluster_map(points, actual, predicted).result
    assert mapped == pytest.approx(metrics.rand_score(actual, predicted))
    held_out = cl.explore.loocv(points, actual, k=3, distance="manhattan").result
    model = KNeighborsClassifier(3, metric="manhattan")
    assert list(held_out) == list(cross_val_predict(model, points, actual, cv=LeaveOneOut()))
    moved = cl.explore.knn(points, actual, [0.5, 1], k=3, distance="manhattan").result
    assert moved == model.fit(points, actual).predict([[0.5, 1]])[0]


def test_large_data_are_summarised_not_drawn():
    actual, predicted, points = labelled([f"type {n}" for n in range(500)], 100_000)
    two, called, scored = labelled(["ill", "well"], 100_000)
    for panel, says in [
        (cl.explore.binary(two, called, "ill"), "100,000"),
        (cl.explore.threshold(two, scored[:, 0], "ill", curves=True), "100,000"),
        (cl.explore.multiclass(actual, predicted), "500"),
        (cl.explore.rename(actual, predicted), "100,000"),
        (cl.explore.pairs(actual, predicted), "100,000"),
        (cl.explore.rand(actual, predicted), "100,000"),
        (cl.explore.cluster_map(points, actual, predicted), "500"),
    ]:
        assert says in repr(panel), panel.title
        assert len(panel.controls) <= 12 and len(page(panel).find_all()) < 1500


@pytest.mark.parametrize("name", ["loocv", "accuracy_by_k", "overfitting"])
def test_data_too_large_to_train_on_are_refused_with_the_limit(name):
    actual, _, points = labelled(["ill", "well"], 7_000)
    with pytest.raises(ValueError, match=r"This panel takes .* 7,000 × 2"):
        getattr(cl.explore, name)(points, actual)
