import contextlib
import io
import math
from datetime import datetime

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from scipy import stats
from sklearn import metrics

import course_lib as cl
from course_lib.views.own_data import PAGES


def test_the_figures_in_the_prose(lesson):
    page = lesson("10")
    types, treg, own = page.panels
    table, mistakes = types.result.table, types.result.mistakes
    accuracy = types.result.scores["accuracy"]
    assert accuracy.value == page.names["accuracy"] == own.result.table.accuracy
    assert accuracy.interval.low == page.names["interval"].low > 2 * page.names["baseline"]
    first = page.names["cells"].head()
    assert first.iloc[0].tolist() == ["CD14+ Monocyte", "Dendritic"]
    assert (first.actual == first.predicted).tolist() == [False, True, True, True, True]
    recall, sizes = pd.Series(table.per_class("recall")), table.table.sum(axis=1)
    worst = recall.nsmallest(2).index
    assert (sizes[recall.nsmallest(4).index] < sizes.mean()).all()
    confusions = mistakes.value_counts()
    assert confusions.index[:2].tolist() == [
        ("CD14+ Monocyte", "Dendritic"),
        ("Dendritic", "CD14+ Monocyte"),
    ]

    half = treg.result
    treg.set({"threshold": 0.3})
    low = treg.result
    treg.buttons["Clustering sample"].click()
    rand, adjusted = treg.result.scores.values()
    right, found, precise = (half.scores[name] for name in ("accuracy", "recall", "precision"))
    positives = half.table.tp + half.table.fn
    assert low.table.accuracy == right.value
    assert low.scores["auc"].value == half.scores["auc"].value
    assert found.interval.high - found.interval.low > 5 * (right.interval.high - right.interval.low)
    assert treg.result.table.fp + treg.result.table.tn > treg.result.table.total / 2
    assert metrics.recall_score(page.names["actual"], page.names["predicted"]) == found.value
    page.claims(
        f"with {right.value:.0%} accuracy",
        f"the {table.total} blood cells",
        f"two worst types give {mistakes.actual.isin(worst).sum()} of the {len(mistakes)} mistakes",
        f"{confusions.iloc[0]} monocytes were called dendritic, and {confusions.iloc[1]} dendritic",
        f"At a threshold of {half.threshold} its accuracy is indeed {right.value:.3f}",
        f"Lower it to {low.threshold}",
        f"it stays at {low.table.accuracy:.3f}. The model finds {low.table.tp - half.table.tp} "
        f"more cells and raises {low.table.fp - half.table.fp} more false alarms",
        f"Recall rises from {found.value:.3f} to {low.table.recall:.3f}",
        f"Only {positives} of the {half.table.total} cells",
        f"always answering No already scores {right.baseline:.3f}",
        f"{positives} of them regulatory T cells, the model at a threshold of 0.5 had recall "
        f"{found.value:.3f} (95% interval {found.interval.low:.3f} to {found.interval.high:.3f}) "
        f"and precision {precise.value:.3f} "
        f"({precise.interval.low:.3f} to {precise.interval.high:.3f})",
        f"{right.value:.3f}, against {right.baseline:.3f}",
        f"Its Rand index is {rand.value:.3f}",
        f"The baseline is {rand.baseline:.3f}",
        f"The adjusted index, {adjusted.value:.3f}",
        given="25 01",
    )


def test_pandas_changes_the_labels_that_the_lesson_says_it_does():
    table = pd.read_csv(io.StringIO("a,b\nNone,01\nNA,02"))
    assert table.a.isna().all() and table.b.tolist() == [1, 2]


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def opened(actual, predicted, name="results.csv", **others):
    pd.DataFrame({**others, "actual": actual, "predicted": predicted}).to_csv(name, index=False)
    return cl.explore.own_predictions(name)


def upload(panel, name, content):
    file = {"name": name, "type": "", "size": len(content), "content": memoryview(content)}
    panel.upload.value = (file | {"last_modified": datetime.now()},)


def shown(panel):
    return BeautifulSoup(panel.widget.children[-1].value, "html.parser")


def assert_the_code_agrees(code, result):
    printed = io.StringIO()
    with contextlib.redirect_stdout(printed):
        exec(code, {})
    theirs = [float(line.split()[-1]) for line in printed.getvalue().splitlines()]
    ours = [score.value for score in result.scores.values() if not math.isnan(score.value)]
    assert theirs == pytest.approx(ours)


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
def test_the_code_for_the_sample_prints_the_panels_scores(lesson, settings):
    panel = lesson("10").panels[-1]
    panel.set({**settings, "page": "Code"})
    assert_the_code_agrees(shown(panel).pre.text, panel.result)


@pytest.mark.parametrize(
    ("actual", "predicted", "task", "positive"),
    [
        ([1, 1, 1, 0], [1, 0, 1, 1], "binary", 1),
        ([True, False, False], [False, False, False], "binary", True),
        (["ill", "well", "well"], ["ill", "ill", "well"], "binary", "ill"),
        (["No", "No", "No"], ["No", "Yes", "No"], "binary", "Yes"),
        (["No", "Yes", "No", "Yes"], [-2.5, 3.5, 1.5, 0.5], "binary", "Yes"),
        (["No", "Yes", "No", "Yes"], [2, 10, 7, 5], "binary", "Yes"),
        (["NA", "None", "None", "01"], ["NA", "only predicted", "None", "NA"], "multi-class", None),
        (list("aabbc"), [1, 1, 2, 3, 3], "clustering", None),
    ],
)
def test_it_guesses_the_task_and_its_code_agrees(actual, predicted, task, positive):
    panel = opened(actual, predicted)
    assert (panel.result.task, panel.result.positive) == (task, positive)
    for page in PAGES:
        panel.set({"page": page})
    assert_the_code_agrees(shown(panel).pre.text, panel.result)


def test_baselines_are_the_scores_of_always_answering_the_largest_class(lesson):
    result = lesson("10").panels[0].result
    actual, always = result.data.actual, ["Dendritic"] * len(result.data)
    assert [score.baseline for score in result.scores.values()] == pytest.approx(
        [
            metrics.accuracy_score(actual, always),
            metrics.balanced_accuracy_score(actual, always),
            metrics.f1_score(actual, always, average="macro"),
        ]
    )


def test_the_interval_of_the_auc_is_near_scipys(lesson):
    result = lesson("10").panels[1].result

    def auc(actual, scores):
        hits, others = scores[actual == 1], scores[actual == 0]
        return stats.mannwhitneyu(hits, others).statistic / len(hits) / len(others)

    columns = (result.data.actual == "Yes").to_numpy(), result.data.predicted.to_numpy()
    options = {"paired": True, "method": "percentile", "n_resamples": 500, "random_state": 0}
    theirs = stats.bootstrap(columns, auc, **options).confidence_interval
    ours = result.scores["auc"].interval
    assert (ours.low, ours.high) == pytest.approx(tuple(theirs), abs=0.002)


def test_mistakes_carry_their_row_in_the_file_and_the_most_confident_come_first():
    panel = cl.explore.own_predictions()
    text = "My run\n\nid;Truth;Score\na;Yes;0,4\nb;No;0,1\n\nc;No;0,95\nd;Yes;0,8\n"
    upload(panel, "run.csv", text.encode("utf-16"))
    panel.set({"page": "Mistakes"})
    rows = [[cell.text for cell in row.find_all(["th", "td"])] for row in shown(panel)("tr")]
    assert rows[1:] == [["7", "c", "No", "0.95", "FP"], ["4", "a", "Yes", "0.4", "FN"]]


def test_a_clusterings_mistakes_are_the_rows_outside_their_clusters_majority():
    assert opened(list("aabbb"), [7, 7, 7, 8, 8]).result.mistakes.index.tolist() == [4]


@pytest.mark.parametrize("task", ["binary", "multi-class", "clustering"])
def test_users_text_stays_text(tmp_path, task):
    labels = ["<b id=x>B&amp;T</b>", '5\' "UTR" \\n', "{{ 1 + 1 }}\n</pre>$x$ 陳"]
    heading, name = "<i id=x>it's</i>", "Ada's & co.csv"
    table = {"<s id=x>": [f"<em id=x>{n}" for n in range(4)], heading: [*labels, labels[0]]}
    pd.DataFrame({**table, "predicted": [*labels[::-1], labels[0]]}).to_csv(name, index=False)
    panel = cl.explore.own_predictions(name, actual=heading)
    for positive in labels if task == "binary" else labels[:1]:
        for page in PAGES:
            panel.set({"task": task, "positive": positive, "page": page})
            assert not shown(panel).find(id="x")
            assert "<b id=x" not in panel._repr_mimebundle_()["text/html"]
        assert_the_code_agrees(shown(panel).pre.text, panel.result)
    panel.save.click()
    [saved] = tmp_path.glob("*.html")
    report = BeautifulSoup(saved.read_text(encoding="utf-8"), "html.parser")
    assert not report.find(id="x") and labels[0] in report.text and heading in report.text
    assert_the_code_agrees(report.pre.text, panel.result)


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
    ids=["empty", "picture", "gap", "unnamed", "names"],
)
def test_a_bad_upload_gets_a_sentence_and_the_next_one_works(content, sentence):
    panel = opened([1, 0], [1, 1])
    upload(panel, "run.csv", content)
    assert panel.result is None and panel.save.disabled and sentence in shown(panel).text
    upload(panel, "run.csv", b"actual,predicted\nA,A\nB,B\n")
    assert panel.result.table.accuracy == 1
    panel.reset()
    assert panel.result.table.accuracy == 0.5


def test_every_choice_of_columns_and_task_gives_a_result_or_a_sentence(monkeypatch):
    monkeypatch.setitem(cl.bootstrap.__kwdefaults__, "resamples", 2)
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
    assert "There is no file 'results.csv'" in shown(panel).text
    panel.controls["file"].value = '"moved.csv"'
    assert panel.result.table.accuracy == 0.5


def test_large_data_are_summarised():
    actual, predicted = np.random.RandomState(0).randint(300, size=(2, 20_000))
    panel = opened(actual, predicted)
    assert "too large to resample" in shown(panel).text
    for task in ("multi-class", "clustering"):
        for page in PAGES:
            panel.set({"task": task, "page": page})
            assert panel.result and len(shown(panel)("tr")) < 20
