"""`panel.set` gives the value that was asked for, or a Refusal and no change."""

import ipywidgets
import numpy as np
import pytest

import course_lib as cl

PANELS = {
    "counts": lambda: cl.explore.counts(cl.Confusion(30, 10, 20, 15)),
    "screening": cl.explore.screening,
    "matrix": lambda: cl.explore.multiclass(list("aab"), list("abb")),
    "own": lambda: cl.Explorer(
        lambda x, on, size, colour: x,
        x=(0, 9),
        on=False,
        size=ipywidgets.FloatLogSlider(10, min=0, max=2),
        colour=ipywidgets.RadioButtons(options=["red", "blue"]),
    ),
}


@pytest.mark.parametrize("with_widgets", [False, True])
@pytest.mark.parametrize(
    ("name", "values", "words"),
    [
        ("counts", {"tp": 1, "TN": 5}, "no control 'TN'. It has 'tp', 'fn', 'fp', 'tn'"),
        ("counts", {"tp": 1, "tn": -1}, "a whole number from 0"),
        ("counts", {"tn": 2.5}, "a whole number"),
        ("counts", {"tn": "5"}, "not '5'"),
        ("counts", {"tn": None}, "not None"),
        ("counts", ["tn", 5], "Give a dict"),
        ("screening", {"sensitivity": 90}, "from 0.0 to 1.0, not 90"),
        ("screening", {"sensitivity": np.nan}, "not nan"),
        ("screening", {"sensitivity": 0.5, "prevalence": 0.03}, "Choose from 0.0001, "),
        ("matrix", {"class": "c"}, "Choose from 'a', 'b'"),
        ("matrix", {"class": None}, "cannot be None"),
        ("matrix", {"a → b": -1}, "from 0 to"),
        ("own", {"x": 10}, "from 0 to 9"),
        ("own", {"on": "no"}, "True or False"),
        ("own", {"x": 1, "colour": "green"}, "cannot be 'green'"),
        ("own", {"size": 5000}, "outside its range"),
    ],
)
def test_a_wrong_name_or_value_is_refused_and_nothing_moves(name, values, words, with_widgets):
    panel = PANELS[name]()
    if with_widgets:
        assert all(isinstance(each, ipywidgets.Widget) for each in panel.controls.values())
    before = panel.values, panel.frame()
    with pytest.raises(cl.Refusal, match=words):
        panel.set(values)
    assert (panel.values, panel.frame()) == before


def test_a_count_may_pass_its_sliders_end_and_the_widgets_follow():
    panel = PANELS["counts"]()
    layout = panel.layout()
    panel.set({"tn": 5000, "tp": np.int64(3), "fn": 4.0})
    assert panel.result.counts == (3, 4, 20, 5000) and panel.controls["tn"].value == 5000
    panel.controls["fp"].value = 700
    assert panel.result.fp == 700 and panel.layout() == layout


def test_a_value_between_two_steps_is_the_one_that_is_used():
    actual, risk = [0, 1, 1], [0.331, 0.332, 0.334]
    cut = cl.explore.threshold([0, *actual, 1], [0, *risk, 1])
    cut.set({"threshold": 0.333})
    assert cut.result.counts == (2, 1, 0, 2) and "Threshold: 0.333" in repr(cut)
    benefit = cl.explore.decision_curve(actual, risk)
    benefit.set({"threshold": 0.333})
    assert benefit.result["model"] == pytest.approx(1 / 3)
    groups = cl.explore.subgroups(actual, risk, ["a"] * 3)
    groups.set({"threshold": 0.333})
    assert groups.result.recall["a"] == 0.5
    screening = cl.explore.screening()
    screening.set({"specificity": 0.999, "prevalence": 0.1 + 0.2})
    assert screening.result.fp == 7


def test_positions_that_cannot_be_give_a_sentence():
    rename = cl.explore.rename(list("aabb"), list("aabb"))
    rename.set({"b": "a", "a": "a"})
    assert sorted(rename.values.values()) == ["a", "a"] and rename.result is None
    folds = cl.explore.folds(cl.KNN(1), [[n] for n in range(8)], [0, 1] * 4)
    folds.set({"fold": 7})
    assert folds.result is None and "only 5 folds" in repr(folds)
