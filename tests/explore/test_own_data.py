"""Lesson 10's panel: its pages, its uploads and its report."""

import random
from itertools import dropwhile

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from sklearn import metrics

import course_lib as cl
from course_lib.explore.own_data.view import PAGES
from tests.explore.driving import ends
from tests.explore.own_files import (
    assert_the_code_agrees,
    few_resamples,  # noqa: F401
    in_a_folder_of_its_own,  # noqa: F401
    shown,
    text_of,
    upload,
    written,
)


def opened(actual, predicted, name="results.csv", **others):
    pd.DataFrame({**others, "actual": actual, "predicted": predicted}).to_csv(name, index=False)
    return cl.explore.own_predictions(name)


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"task": "binary", "positive": "Dendritic"},
        {"predicted": "cluster"},
        {"actual": "treg_actual", "predicted": "treg_predicted", "positive": "No"},
        {"actual": "treg_actual", "predicted": "treg_score", "threshold": 0.2},
        {"predicted": "treg_score", "positive": "CD4+/CD25 T Reg"},
    ],
)
def test_the_code_for_the_sample_prints_the_panels_scores(settings):
    panel = cl.explore.own_predictions()
    panel.set(settings)
    assert_the_code_agrees(panel)


def test_mistakes_carry_their_row_in_the_file_and_the_most_confident_come_first():
    panel = cl.explore.own_predictions()
    text = "My run\n\nid;Truth;Score\na;Yes;0,4\nb;No;0,1\n\nc;No;0,95\nd;Yes;0,8\n"
    upload(panel, "run.csv", text.encode("utf-16"))
    panel.set({"page": "Mistakes"})
    rows = [[cell.text for cell in row(["th", "td"])] for row in shown(panel)("tr")]
    assert rows[1:] == [["7", "c", "No", "0.95", "FP"], ["4", "a", "Yes", "0.4", "FN"]]


def test_a_clusterings_mistakes_are_the_rows_outside_their_clusters_majority():
    panel = written("actual,cluster / a,7 / a,7 / b,7 / b,8 / b,8")
    assert panel.result.mistakes.index.tolist() == [4]


@pytest.mark.parametrize("task", ["binary", "multi-class", "clustering"])
def test_users_text_stays_text(tmp_path, task):
    labels = ["<b id=x>B&amp;T</b>", '5\' "UTR" \\n', "{{ 1 + 1 }}\n</pre>$x$ 陳"]
    heading, name = "<i id=x>it's</i>", "Ada's & co.csv"
    table = {"<s id=x>": [f"<em id=x>{n}" for n in range(4)], heading: [*labels, labels[0]]}
    table["<u id=x>"] = labels[:2] * 2
    pd.DataFrame({**table, "predicted": [*labels[::-1], labels[0]]}).to_csv(name, index=False)
    panel = cl.explore.own_predictions(name, actual=heading)
    for positive in labels if task == "binary" else labels[:1]:
        for page in PAGES:
            panel.set({"task": task, "positive": positive, "group": "<u id=x>", "page": page})
            assert not shown(panel).find(id="x")
            assert "<b id=x" not in panel._repr_mimebundle_()[0]["text/html"]
        assert_the_code_agrees(panel)
    panel.save.click()
    [saved] = tmp_path.glob("*.html")
    report = BeautifulSoup(saved.read_text(encoding="utf-8"), "html.parser")
    assert not report.find(id="x") and labels[0] in report.text and heading in report.text
    assert_the_code_agrees(panel, report.pre.text)


def test_a_report_has_no_sample_names_unless_asked_and_never_the_folder(tmp_path):
    (folder := tmp_path / "Dr Private").mkdir()
    panel = opened([1, 0], [1, 1], folder / "run.csv", name_of_patient=["Ada Li", "Bo Wu"])
    panel.save.click()
    panel.set({"names": True})
    panel.save.click()
    plain, named = ((tmp_path / f"run_report{n}.html").read_text("utf-8") for n in ("", "_2"))
    assert "Bo Wu" not in plain and "Bo Wu" in named
    assert "Dr Private" not in plain + named
    table = "patient,actual,predicted / Ada,1,1 / Ada,1,0 / Bo Wu,0,0 / Bo Wu,0,1"
    written(table, patient="patient", group="patient").save.click()
    assert "Bo Wu" not in (tmp_path / "results_report.html").read_text("utf-8")


def test_a_report_never_replaces_a_file_and_stays_in_the_folder(tmp_path):
    (earlier := tmp_path / "run_report.html").write_text("mine")
    panel = cl.explore.own_predictions()
    upload(panel, "../run.csv", b"actual,predicted\n1,1\n0,1\n")
    panel.save.click()
    panel.save.click()
    names = {path.name for path in tmp_path.iterdir()}
    assert names == {"run_report.html", "run_report_2.html", "run_report_3.html"}
    assert earlier.read_text() == "mine" and "run_report_3.html" in panel.change


def test_a_report_that_cannot_be_written_says_so(monkeypatch):
    def read_only(*_):
        raise PermissionError(13, "Permission denied")

    panel = opened([1, 0], [1, 1])
    monkeypatch.setattr("pathlib.Path.open", read_only)
    panel.save.click()
    assert "cannot be saved" in panel.change and "Permission denied" in panel.change


@pytest.mark.parametrize(
    ("content", "sentence"),
    [
        (b"", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not a CSV"),
        (b"actual,predicted\nA,A\nB,\n", "In row 3, the column 'predicted' is empty"),
        (b"left,right\nA,A\nB,A\n", "Choose the column"),
        (b"actual,predicted\n" + b"".join(b"s%d,A\n" % n for n in range(2001)), "limit is 2,000"),
    ],
    ids=["empty", "picture", "missing", "unnamed", "names"],
)
def test_a_bad_upload_gets_a_sentence_and_the_next_one_works(content, sentence):
    panel = opened([1, 0], [1, 1])
    upload(panel, "run.csv", content)
    assert panel.result is None and panel.save.disabled and sentence in text_of(panel)
    upload(panel, "run.csv", b"actual,predicted\nA,A\nB,B\n")
    assert panel.result.table.accuracy == 1
    panel.reset()
    assert panel.result.table.accuracy == 0.5


def test_every_choice_of_columns_and_task_gives_a_result_or_a_sentence():
    panel = opened(list("abca"), list("abba"), id=list("pqrs"), score=[0.1, 0.9, 0.5, 0.3])
    headings = [name for _, name in panel.controls["actual"].options]
    for actual in headings:
        for predicted in headings:
            for task in ("binary", "multi-class", "clustering"):
                for name, value in {"actual": actual, "predicted": predicted, "task": task}.items():
                    panel.controls[name].value = value
                for page in PAGES:
                    panel.controls["page"].value = page
                    assert (panel.result is None) == bool(shown(panel).select(".refusal"))


def test_a_typed_path_is_read_and_a_lost_file_is_named(tmp_path):
    panel = opened([1, 0], [1, 1])
    (tmp_path / "results.csv").rename(tmp_path / "moved.csv")
    panel.reset()
    assert "There is no file 'results.csv'" in text_of(panel)
    panel.controls["file"].value = '"moved.csv"'
    assert panel.result.table.accuracy == 0.5


def test_large_data_are_summarised():
    actual, predicted = np.random.RandomState(0).randint(300, size=(2, 20_000))
    panel = opened(actual, predicted)
    assert "cannot be resampled" in text_of(panel)
    for task in ("multi-class", "clustering"):
        for page in PAGES:
            panel.set({"task": task, "page": page})
            assert panel.result and len(shown(panel)("tr")) < 20


def test_calibration_and_groups_are_in_the_panel_and_the_report(tmp_path):
    sites, scores = (
        ["North", "north ", "South", "South", "", "North"],
        [0.9, 0.4, 0.7, 0.2, 0.1, 0.6],
    )
    panel = opened(actual := [1, 1, 1, 0, 0, 0], scores, site=sites)
    assert panel.result.calibration.brier == pytest.approx(metrics.brier_score_loss(actual, scores))
    panel.controls["group"].value = "site"
    assert panel.values["page"] == "Groups"
    counts = panel.result.by_group[["tp", "fn", "fp", "tn"]].T.to_dict("list")
    assert counts == {"(empty)": [0, 0, 0, 1], "North": [1, 1, 1, 0], "South": [1, 0, 0, 1]}
    panel.save.click()
    report = BeautifulSoup((tmp_path / "results_report.html").read_bytes(), "html.parser")
    assert {"ROC", "Calibration", "Groups"} <= {heading.text for heading in report("h2")}


def test_a_second_model_is_compared_in_the_panel_and_the_report(tmp_path):
    actual, scores = [1, 1, 1, 0, 0, 0], [0.9, 0.4, 0.7, 0.2, 0.1, 0.6]
    others = {"old": [0.3, 0.9, 0.7, 0.2, 0.8, 0.6], "odds": [-1.5, 2, 3, -2, 0.5, -1]}
    panel = opened(actual, scores, **others)
    for name, compared in [("old", 5), ("odds", 1)]:  # no one threshold suits two scales
        panel.set({"versus": name})
        theirs = [metrics.roc_auc_score(actual, each) for each in (scores, others[name])]
        assert panel.result.comparison["auc"].scores == pytest.approx(theirs)
        assert len(shown(panel)("tr")) == 1 + compared
    panel.save.click()
    assert "<h2>Compare</h2>" in (tmp_path / "results_report.html").read_text("utf-8")


def test_a_new_file_or_sample_opens_on_its_scores():
    panel = cl.explore.own_predictions(actual="treg_actual", predicted="treg_score")
    for move in (
        panel.buttons["Clustering sample"].click,
        lambda: upload(panel, "run.csv", b"actual,predicted\n1,1\n0,1\n"),
    ):
        panel.set({"page": "Calibration"})
        move()
        assert "Baseline" in text_of(panel)
    assert panel.controls["group"].layout.visibility == "hidden"  # it has nothing to offer


def test_other_scores_are_not_taken_for_probabilities():
    panel = opened([1, 0, 1], [2.5, -1.5, 0.5])
    panel.set({"scale": "other", "page": "Calibration"})
    assert panel.result.calibration is None and "needs probabilities" in text_of(panel)


def test_many_classes_have_an_accuracy_per_group():
    panel = opened(list("abcab"), list("abbaa"), sex=list("FFFMM"))
    panel.set({"group": "sex"})
    assert panel.result.by_group.accuracy.to_dict() == {"F": 2 / 3, "M": 1 / 2}
    assert "0.667" in text_of(panel)


def test_the_same_values_give_the_same_view_whatever_came_before():
    chance = random.Random(0)
    pd.read_csv(cl.datasets.SAMPLE_PREDICTIONS).iloc[:40, 1:8].to_csv("few.csv", index=False)
    wanderer, other = (cl.explore.own_predictions("few.csv") for _ in range(2))
    for _ in range(30):
        control = chance.choice(
            [c for c in wanderer.controls.values() if ends(c) and not c.disabled]
        )
        control.value = chance.choice(ends(control))
        differing = dropwhile(lambda each: each in other.values.items(), wanderer.values.items())
        other.set(dict(differing) if chance.random() < 0.7 else wanderer.values)
        assert (other.values, other.html) == (wanderer.values, wanderer.html)
