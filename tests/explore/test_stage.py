"""What a panel tells its page, and the faults of single panels that need no browser."""

import re
import sys

import ipywidgets
import matplotlib.style
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix, multilabel_confusion_matrix, recall_score

import course_lib as cl
from course_lib.explore.kit.controls import slider
from course_lib.explore.kit.panel import WIDGET_VIEW, Panel, Scene, is_panel
from tests.explore.driving import page

PEOPLE = cl.datasets.four_people()
BODY = PEOPLE[["height", "weight"]]
LUMPS = cl.datasets.breast_cancer_scores()


@pytest.mark.parametrize(
    "make",
    [
        lambda: cl.explore.threshold(LUMPS.actual, LUMPS.score, "malignant", curves=True),
        lambda: cl.explore.multiclass(list("aabbc"), list("abbcc")),
        lambda: cl.explore.knn(BODY, PEOPLE.gender, [1.75, 70]),
        lambda: cl.explore.loocv(BODY, PEOPLE.gender),
        lambda: cl.explore.boundary(BODY, PEOPLE.gender, "M"),
        lambda: cl.explore.gradient_descent(BODY, PEOPLE.gender, "M"),
    ],
)
def test_a_frame_worked_out_ahead_equals_the_one_that_the_move_gives(make):
    ahead, moved, chance = make(), make(), np.random.RandomState(0)
    controls, start = ahead.layout()["controls"], ahead.frame()
    positions = [[int(chance.randint(1, c.get("count", 5))) for c in controls] for _ in range(5)]
    frames = [ahead.frame(position) for position in positions]
    assert ahead.frame() == start
    for position, frame in zip(positions[::-1], frames[::-1], strict=True):
        moved.move({c["name"]: setting for c, setting in zip(controls, position, strict=True)})
        assert moved.frame() == frame


def test_a_step_is_a_round_number_and_a_value_between_steps_survives_other_moves():
    panel = cl.Explorer(lambda x, y: x + y, x=(0.0, 1.0, 0.1), y=(0, 9))
    panel.move({"x": 3})
    assert panel.values["x"] == 0.3
    panel.set({"x": 0.537})
    panel.move({"x": panel.frame()["position"][0], "y": 0})
    assert panel.result == 0.537


def test_a_bug_is_raised_and_leaves_no_figures_on_show():
    def show(values):
        return Scene(int("1" if values["x"] else "one"), "")

    panel = Panel("Buggy", {"x": slider("x", 1, 0, 1)}, show)
    with pytest.raises(ValueError, match="invalid literal"):
        panel.set({"x": 0})
    assert panel.result is None and "invalid literal" not in repr(panel)


def test_a_backdrop_is_sent_once_and_slow_frames_are_not_prefetched(monkeypatch):
    panel = cl.explore.threshold(LUMPS.actual, LUMPS.score, "malignant")
    stage, sent = panel.widget.children[0], []
    monkeypatch.setattr(stage.layout, "send", sent.append)
    ahead = {"name": "threshold", "positions": [[11]], "guess": True}
    monkeypatch.setattr("course_lib.explore.kit.stage.widget.SLOW_SECONDS", 60)
    stage._receive(
        stage, {"id": "a", "request": {"changes": {"threshold": 10}}, "ahead": ahead}, []
    )
    assert panel.values == {"threshold": 0.1}
    assert len(stage.state["frame"]["pictures"]) == 1
    assert sent[0]["news"]["frame"]["pictures"] == sent[1]["frames"][0]["pictures"] == {}
    monkeypatch.setattr("course_lib.explore.kit.stage.widget.SLOW_SECONDS", 0)
    stage._receive(stage, {"id": "a", "ahead": ahead}, [])
    assert sent[2]["frames"] == []


def test_an_unknown_widget_is_shown_as_itself():
    own = ipywidgets.ColorPicker(value="red")
    panel = cl.Explorer(lambda colour, x: colour, colour=own, x=(0, 3))
    assert own in panel.widget.children
    assert [control["name"] for control in panel.layout()["controls"]] == ["x"]


def test_without_anywidget_the_reader_gets_the_still(monkeypatch):
    monkeypatch.setitem(sys.modules, "course_lib.explore.kit.stage.widget", None)
    shown, metadata = cl.explore.f1(0.5, 0.5)._repr_mimebundle_()
    assert WIDGET_VIEW not in shown and "A still picture" in shown["text/html"]
    assert is_panel({"metadata": metadata}) and not is_panel({"data": shown})


def test_prevalence_never_changes_recall():
    panel = cl.explore.screening()
    for prevalence in (0.001, 0.0002, 0.3):
        panel.set({"prevalence": prevalence})
        assert ["recall", "0.950", 0.95] in panel.frame()["figures"]


def test_an_empty_class_is_said_to_be_left_out():
    panel = cl.explore.multiclass(cl.from_counts([[3, 1], [1, 2]], ["a", "b"]))
    assert "leaves out" not in repr(panel)
    panel.set({"b → a": 0, "b → b": 0})
    assert "leaves out any class with no samples: b." in repr(panel)


@pytest.mark.parametrize(("scale", "shift"), [(0.008, 0), (1e-9, 0), (0.004, 0.99), (500, -100)])
def test_the_thresholds_suit_the_scores(scale, shift):
    scores = LUMPS.score * scale + shift
    panel = cl.explore.threshold(LUMPS.actual, scores, "malignant")
    tables = set()
    for position in np.linspace(0, panel.layout()["controls"][0]["count"] - 1, 12).astype(int):
        panel.move({"threshold": int(position)})
        called = scores >= panel.values["threshold"]
        expected = confusion_matrix(LUMPS.actual == "malignant", called).ravel()[::-1]
        assert sorted(panel.result.counts) == sorted(expected)
        tables.add(panel.result)
    assert len(tables) == 12


def test_the_usual_ks_stop_where_the_samples_do():
    X, y = np.random.RandomState(0).randn(20, 2), [0, 1] * 10
    assert cl.explore.accuracy_by_k(X, y).controls["k"].options[-1][1] == 19


def test_the_working_of_a_matrix_has_every_class_and_all_three_averages():
    actual, predicted = np.random.RandomState(0).randint(15, size=(2, 400))
    for classes in (3, 15):
        y, guess = actual % classes, predicted % classes
        text = repr(cl.explain(cl.multiclass_confusion(y, guess)))
        tables = multilabel_confusion_matrix(y, guess)
        (tn, fp), (fn, tp) = tables.sum(axis=0)
        assert f"All classes {tp} {fn} {fp} {tn:,}" in text
        assert f"({tp} + {tn:,}) / {400 * classes:,} = {(tp + tn) / 400 / classes:.3f}" in text
        for how, weights in (("macro", classes), ("weighted", 400)):
            score = re.search(rf"{how.title()} recall = .* / {weights} = (.*)", text)[1]
            assert float(score) == pytest.approx(recall_score(y, guess, average=how), abs=6e-4)
        rows = re.findall(r"^(\d+) (\d+) (\d+) (\d+) (\d+) \2 / ", text, re.MULTILINE)
        assert len(rows) == min(classes, 11)
        for label, *counts in rows:
            assert list(map(int, counts)) == tables[int(label)].ravel()[::-1].tolist()


def drawn(title):
    with cl.Chart("A line") as chart:
        chart.ax.plot([0, 1])
        chart.ax.set_title(title)
    return chart.html()


def test_a_chart_ignores_the_users_style():
    usual = drawn("Plain")
    with matplotlib.style.context("dark_background"):
        assert drawn("Plain") == usual


@pytest.mark.filterwarnings("error:Glyph")
def test_chinese_and_japanese_labels_are_drawn_with_no_complaint(caplog):
    from course_lib.explore.kit.chart import _fonts

    if len(_fonts()) == 1:
        pytest.skip("This machine has no East Asian font.")
    assert drawn("良性") != drawn("がん")
    with cl.Chart("A bold title") as chart:
        chart.ax.set_title("良性", size=11.3)  # matplotlib complains once for each size
    assert not caplog.records


def test_a_few_moving_marks_are_laid_over_the_backdrop_and_many_are_redrawn():
    with cl.Chart("Dots") as chart:
        chart.ax.set(xlim=(0, 1), ylim=(0, 1))
        dots = chart.moving(chart.ax.plot([0.5], [0.25], "o")[0])
    [[x, y]] = chart.place(chart.ax, 0.5, 0.25)
    assert f'd="M{x:g} {y:g}m' in chart.html()
    assert chart.scales(chart.ax) @ [x, y, 1] == pytest.approx([0.5, 0.25], abs=0.001)
    dots.set_data(*np.random.RandomState(0).rand(2, 5000))
    assert "<img" in chart.html() and "<svg" not in chart.html()


def test_a_declared_order_of_classes_reaches_the_panels():
    levels = ["low", "mid", "high"]
    y = pd.Series(pd.Categorical(levels * 5, levels, ordered=True))
    X = np.random.RandomState(0).randn(15, 2)
    for panel in (cl.explore.multiclass(y, y), cl.explore.one_vs_rest(X, y)):
        rows = page(panel).select("th[scope=row]")[:3]
        assert [row.text.replace("★", "").split()[0] for row in rows] == levels
