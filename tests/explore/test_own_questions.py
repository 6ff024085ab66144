"""The panel is right or it asks, on files as R, SPSS, Stata, Excel and Python write them."""

import io

import numpy as np
import pandas as pd
import pytest
from scipy.special import logit
from sklearn import metrics

import course_lib as cl
from tests.explore.own_files import (
    assert_the_code_agrees,
    few_resamples,  # noqa: F401
    in_a_folder_of_its_own,  # noqa: F401
    text_of,
    upload,
    written,
)

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def perfect(header, row, low, high):
    """Four samples of the class `low` have p from 0.1 to 0.4, and two of `high` 0.8 and 0.9."""
    samples = zip([low] * 4 + [high] * 2, [0.1, 0.2, 0.3, 0.4, 0.8, 0.9], strict=True)
    rows = [row.format(y=y, p=p, q=round(1 - p, 1), n=n) for n, (y, p) in enumerate(samples, 1)]
    return " / ".join([header, *rows])


def asks(panel, control):
    assert panel.result is None and panel.save.disabled
    assert panel.controls[control].description in text_of(panel)
    assert not panel.controls[control].disabled and panel.controls[control].value is None


@pytest.mark.parametrize(
    ("header", "row", "low", "high", "positive"),
    [
        ("label,prob_0,prob_1", "{y},{q},{p}", 0, 1, 1),
        ("y_test,0,1", "{y},{q},{p}", 0, 1, 1),
        ("y_true,proba_0.0,proba_1.0", "{y},{q},{p}", 0.0, 1.0, 1),
        ("target,p0,p1", "{y},{q},{p}", "No", "Yes", "Yes"),
        ("obs,X0,X1", "{y},{q},{p}", "X0", "X1", "X1"),
        ("label,prob_-1,prob_1", "{y},{q},{p}", -1, 1, 1),
        ("label,prob_False,prob_True", "{y},{q},{p}", False, True, True),
        ("label,prob_0", "{y},{q}", 0, 1, 0),
        ("label,prob_negative", "{y},{q}", 0, 1, 0),
        ("outcome,.pred_No,.pred_Yes", "{y},{q},{p}", "No", "Yes", "Yes"),
        ("outcome,.pred_No", "{y},{q}", "No", "Yes", "No"),
        ("actual,prob_ill", "{y},{q}", "ill", "well", "ill"),
        ("actual,P(not ill)", "{y},{p}", "ill", "well", "well"),
        ("actual,illProb", "{y},{q}", "ill", "not ill", "ill"),
        ("actual,prob_non-responder", "{y},{p}", "responder", "non-responder", "non-responder"),
        ("row_ids,truth,prob.M", "{n},{y},{p}", "B", "M", "M"),
        ("diagnosis,benign,malignant", "{y},{q},{p}", "benign", "malignant", "malignant"),
        ("actual,score", "{y},{q}", "HPV+", "HPV-", "HPV+"),
        ("actual,prob_HPV-", "{y},{p}", "HPV+", "HPV-", "HPV-"),
        ("actual,risk", "{y},{q}", "ER positive", "ER negative", "ER positive"),
        ("Obs,outcome,phat", "{n},{y},{p}", 0, 1, 1),
        ("ytrue,y_score", "{y},{p}", "N", "Y", "Y"),
        ("Ground truth;Predicted probability", "{y};{p}", ",00", "1,00", 1),
    ],
)
def test_names_show_whose_score_it_is(header, row, low, high, positive):
    panel = written(perfect(header, row, low, high))
    assert (panel.result.positive, panel.result.scores["auc"].value) == (positive, 1)
    assert "Assumed" in text_of(panel)
    assert_the_code_agrees(panel)


@pytest.mark.parametrize(
    ("header", "row", "low", "high"),
    [
        ("actual,score", "{y},{p}", 1, 2),
        ("actual,score", "{y},{p}", "tumor", "normal"),
        ("actual,score", "{y},{p}", "malignant", "benign"),
        ("actual,prob_1", "{y},{p}", 1, 2),  # the second column of predict_proba
        ("actual,prob_0,prob_1", "{y},{q},{p}", 1, 2),
        ("actual,prob_1,prob_2", "{y},{p},{q}", 1, 0),
        ("actual,prob_benign", "{y},{p}", 1, 0),
        ("actual,prob_cat,prob_dog", "{y},{p},{q}", 1, 0),
        ("actual,PRE_1", "{y},{p}", 1, 2),  # SPSS
        ("actual,score_a", "{y},{p}", "a", "b"),
        ("actual,prob_tumor_vs_normal", "{y},{p}", "tumor", "normal"),
    ],
)
def test_with_no_evidence_of_whose_score_it_is_it_asks(header, row, low, high):
    text = perfect(header, row, low, high)
    column = header.split(",")[row.split(",").index("{p}")]
    panel = written(text, predicted=column)
    asks(panel, "positive")
    panel.controls["positive"].value = high
    assert panel.result.scores["auc"].value == 1
    assert written(text, predicted=column, positive=str(high)).result.scores["auc"].value == 1


def test_a_score_that_runs_backwards_is_asked_about_and_never_reversed_unasked():
    text = perfect("actual,score", "{y},{q}", 0, 1)
    for answers in ({}, {"positive": 1}):
        asks(panel := written(text, **answers), "score_of")
    for owner, auc in [(0, 1), (1, 0)]:
        panel.controls["score_of"].value = owner
        assert (panel.result.positive, panel.result.scores["auc"].value) == (1, auc)
        assert_the_code_agrees(panel)
    assert written(text, positive=0).result.scores["auc"].value == 1


def test_a_score_that_is_named_for_the_other_class_is_reversed():
    panel = written(perfect("actual,prob_well", "{y},{q}", "well", "ill"), positive="ill")
    assert panel.result.table.accuracy == 1 and "reversed" in text_of(panel)


TRUTH, CALLED = [1, 1, 1, 0, 0, 0, 0, 1], [1, 1, 0, 0, 0, 1, 0, 1]
OF_ONE = [0.9, 0.95, 0.45, 0.2, 0.15, 0.6, 0.3, 0.88]


@pytest.mark.parametrize("whole", [1, 100])
@pytest.mark.parametrize(
    "header", ["truth,prediction_label,prediction_score", "Relapse,Label,Score"]
)
def test_the_probability_of_the_predicted_class_is_asked_about(header, whole):
    actual, called, score = header.split(",")
    rows = [
        f"{p < 0.5 or y:d},{y},{label},{max(p, 1 - p) * whole:g}"
        for y, label, p in zip(TRUTH, CALLED, OF_ONE, strict=True)
    ]
    panel = written(" / ".join([f"sex,{header}", *rows]), predicted=score)
    if called == "Label":
        asks(panel, "actual")
        panel.controls["actual"].value = actual
    asks(panel, "score_of")
    panel.controls["score_of"].value = called
    assert panel.result.table.accuracy == metrics.accuracy_score(TRUTH, CALLED)
    assert panel.result.scores["auc"].value == pytest.approx(metrics.roc_auc_score(TRUTH, OF_ONE))
    assert panel.result.calibration.brier == pytest.approx(metrics.brier_score_loss(TRUTH, OF_ONE))
    assert_the_code_agrees(panel)
    with pytest.raises(cl.Refusal, match=f"score_of='{called}'"):
        cl.read_predictions("results.csv", actual, score)


@pytest.mark.parametrize(
    ("scale", "written_as", "threshold"),
    [("percent", lambda p: 100 * p, 50), ("log-odds", logit, 0)],
)
def test_scores_outside_zero_to_one_are_asked_about(scale, written_as, threshold):
    rows = [f"{y},{written_as(p)}" for y, p in zip(TRUTH, OF_ONE, strict=True)]
    asks(panel := written(text := " / ".join(["actual,score", *rows])), "scale")
    panel.controls["scale"].value = scale
    assert (panel.result.threshold, panel.result.table.accuracy) == (threshold, 0.75)
    assert panel.result.calibration.brier == pytest.approx(metrics.brier_score_loss(TRUTH, OF_ONE))
    assert written(text, threshold=threshold).result.table.accuracy == 0.75


@pytest.mark.parametrize("names", [True, False], ids=["named samples", "unnamed samples"])
def test_each_sample_under_several_settings_is_asked_about(names):
    runs = [
        pd.DataFrame({"obs": TRUTH, "pred": called, "row": range(8), "k": k, "weights": weights})
        for k, called in [(1, CALLED), (5, TRUTH)]
        for weights in ("equal", "near")
    ]
    table = pd.concat(runs)
    table = table.sample(frac=1, random_state=0) if names else table.drop(columns="row")
    asks(panel := written(text := table.to_csv(index=False)), "subset")
    for k, accuracy in [("1", 0.75), ("5", 1)]:
        panel.controls["subset"].value = (("k", k), ("weights", "near"))
        assert (len(panel.result.data), panel.result.table.accuracy) == (8, accuracy)
        assert_the_code_agrees(panel)
    asks(written(text, subset={"k": 5}), "subset")
    assert len(written(text, subset={}, patient=False).result.data) == 32
    with pytest.raises(cl.Refusal, match="values of 'k', 'weights' seem"):
        cl.read_predictions("results.csv", "obs", "pred")


def test_rows_that_repeat_like_a_patients_are_asked_about():
    chance, case = np.random.RandomState(0), np.arange(1000) // 50
    actual, is_right = chance.randint(2, size=1000), chance.rand(1000) < chance.beta(4, 1, 20)[case]
    table = pd.DataFrame({"actual": actual, "predicted": np.where(is_right, actual, 1 - actual)})
    table = table.assign(sex=case % 2, fold=np.arange(1000) % 5)
    assert written(table.to_csv(index=False)).result.table.accuracy == is_right.mean()
    asks(panel := written(table.assign(slide=case).to_csv(index=False)), "patient")
    assert "value of 'slide', as" in text_of(panel)
    widths = []
    for answer in (False, "slide"):
        panel.set({"patient": answer, "group": "sex"})
        whole, first = panel.result.scores["accuracy"].interval, panel.result.by_group.iloc[0]
        assert whole.estimate == is_right.mean()
        widths.append([whole.high - whole.low, first.accuracy_high - first.accuracy_low])
    assert (np.divide(widths[1], widths[0]) > 2).all() and "from 20 patients" in text_of(panel)


def test_a_column_of_class_names_comes_before_a_column_of_clusters():
    rows = "B,0,B,0.9 / T,1,T,0.7 / NK,2,T,0.6 / NK,2,NK,0.8"
    assert written(f"actual,clusters,predicted.id,score / {rows}").result.table.accuracy == 0.75
    asks(written(f"actual,clusters,SingleR,weight / {rows}"), "predicted")


def test_with_only_a_probability_for_each_class_the_largest_is_the_prediction():
    text = "truth,A,B,C / A,.7,.2,.1 / B,.1,.8,.1 / C,.2,.2,.6 / C,.5,.2,.3"
    for answers in ({}, {"predicted": ["c", "b", "a"]}):
        panel = written(text, **answers)
        assert panel.result.data.predicted.tolist() == list("ABCA")
        assert panel.result.curves.keys() == set("ABC") and "macro auc" in panel.result.scores
        assert_the_code_agrees(panel)
    with pytest.raises(cl.Refusal, match="one column for each class"):
        written(text, predicted=["A", "B"])


@pytest.mark.parametrize(
    ("header", "actual", "predicted"),
    [
        ("outcome,.pred_No,.pred_Yes,.pred_class", "outcome", ".pred_class"),
        ("pred,obs,rowIndex,Resample", "obs", "pred"),
        ("predicted_label,true_label,label_id", "true_label", "predicted_label"),
        ("Class,prediction_score,prediction_label", "Class", "prediction_label"),
        ("inst#,actual,predicted,error,prediction", "actual", "predicted"),
        ("probe,y,y_hat,prediction_time", "y", "y_hat"),
        ("diagnosis,label,predicted", None, None),
        ("actual,pred_knn,pred_forest", "actual", None),
        ("actual,age,p_value", "actual", None),
    ],
)
def test_a_column_is_taken_only_if_its_name_stands_out(header, actual, predicted):
    width = header.count(",") + 1
    panel = written(" / ".join([header, ",".join(["No"] * width), ",".join(["Yes"] * width)]))
    assert (panel.values["actual"], panel.values["predicted"]) == (actual, predicted)
    if predicted is None:
        asks(panel, "predicted" if actual else "actual")


CARET = "obs,pred,low,mid,high / low,low,.8,.1,.1 / mid,mid,.2,.7,.1 / high,mid,.1,.5,.4"


def test_a_class_and_its_column_of_probabilities_move_together():
    panel = written(CARET)
    assert panel.result.task == "multi-class"
    for change, label in [({"predicted": "low"}, "low"), ({"predicted": "mid"}, "mid")]:
        panel.set(change)
        assert (panel.result.positive, panel.result.scores["auc"].value) == (label, 1)
    panel.set({"positive": "high"})
    assert panel.values["predicted"] == "high"
    panel = written(perfect("label,prob_0,prob_1", "{y},{q},{p}", 0, 1), positive=0)
    assert panel.values["predicted"] == "prob_0"
    panel.set({"predicted": "prob_1"})
    assert (panel.result.positive, panel.result.scores["auc"].value) == (1, 1)


def test_a_trees_probabilities_are_not_labels():
    panel = written("label,prob_0,prob_1 / 0,1.0,0.0 / 1,0.0,1.0 / 0,1.0,0.0", predicted="prob_0")
    assert (panel.result.positive, panel.result.table.accuracy) == (0, 1)


@pytest.mark.parametrize(
    ("rows", "task", "positive", "accuracy", "words"),
    [
        ("a,a / b,b / c,c / c,d", "multi-class", None, 3 / 4, "No row belongs to 'd'"),
        ("0,True / 0,True / 1,False / 1,False", "binary", "1", 0, "True = 1"),
        ("Yes,1 / No,0 / No,1", "binary", "Yes", 2 / 3, "1 = Yes"),
        ("1,1 / -1,0 / -1,1", "binary", 1, 2 / 3, "0 = -1"),
        (".00,.00 / .00,.00 / 1.00,1.00 / 1.00,.00 / 1.00,1.00", "binary", 1, 4 / 5, ""),
        ("TRUE,FALSE / FALSE,FALSE", "binary", True, 1 / 2, ""),
        ("No,No / No,Yes", "binary", "Yes", 1 / 2, ""),
        ("ill,ill / ill,well / well,well", "binary", "ill", 2 / 3, ""),
        ("cat,cat / dog,cat / dog,dog", "multi-class", None, 2 / 3, "neither name says"),
        ("1,1 / 2,2 / 2,1", "multi-class", None, 2 / 3, "neither name says"),
        ("B,B / T,T / T,B", "multi-class", None, 2 / 3, "neither name says"),
        ("None,None / Mild,None / 01,01", "multi-class", None, 2 / 3, ""),
        ("a,A / b,B / c,B", "multi-class", None, 2 / 3, "were joined"),
    ],
)
def test_labels_that_give_evidence_open_at_once(rows, task, positive, accuracy, words):
    panel = written(f"actual,predicted / {rows}")
    assert (panel.result.task, panel.result.positive) == (task, positive)
    assert panel.result.table.accuracy == pytest.approx(accuracy) and words in text_of(panel)
    assert_the_code_agrees(panel)


R_MISSING = '"a","a" / "a","a" / "b","b" / "b",NA / NA,NA'
GENOTYPES = "AA,AA / Aa,aa / aa,aa / Aa,Aa / AA,Aa"
CODED = "benign,1 / benign,1 / malignant,0 / malignant,0"


@pytest.mark.parametrize(
    ("rows", "question", "answer", "accuracy"),
    [
        (R_MISSING, "gaps", "drop", 1),
        (R_MISSING, "gaps", "keep", 4 / 5),
        ("1,1.0 / 0, / 0,1.0", "gaps", "drop", 1 / 2),
        ("1,.75 / 0,. / .,.1 / 0,.25", "gaps", "drop", 1),
        (GENOTYPES, "letter_case", "keep", 3 / 5),
        (GENOTYPES, "letter_case", "ignore", 1),
        (CODED, "matching", {0: "malignant", 1: "benign"}, 1),
        (CODED, "matching", {1: "malignant", 0: "benign"}, 0),
        ("1,0 / 2,1 / 2,0", "matching", {0: 1, 1: 2}, 2 / 3),
        ("1,0 / 2,1 / 3,2", "matching", {}, 0),
        ("tumor,tumour / normal,normal", "matching", {"tumour": "tumor"}, 1),
        ("a,0 / b,1 / c,2 / d,3 / e,3", "task", "clustering", 9 / 10),
        (CODED, "task", "clustering", 1),
        ("0,0 / 0,0 / 0,0 / 1,1 / 1,2", "task", "multi-class", 4 / 5),
        ("0,0 / 0,0 / 1,1 / 1,-1", "gaps", "drop", 1),
        ("0,0 / 0,0 / 1,1 / 1,-1", "gaps", "keep", 3 / 4),
        ("liver,liver / lung,lung / skin,skin / liver,livre", "matching", {"livre": "liver"}, 1),
    ],
)
def test_code_or_a_control_answers_each_question(rows, question, answer, accuracy):
    text = f"actual,predicted / {rows}"
    panel = written(text)
    asks(panel, question)
    answered = written(text, **{question: answer})
    assert answered.result.table.accuracy == pytest.approx(accuracy)
    assert_the_code_agrees(answered)
    panel.controls[question].value = answered.values[question]
    assert panel.result.table.accuracy == pytest.approx(accuracy)


def test_rows_that_are_left_out_are_named():
    panel = written(f"actual,predicted / {R_MISSING}", gaps="drop")
    assert "2 rows with a missing value are left out: rows 5, 6" in text_of(panel)


def test_an_answer_waits_for_its_question():
    panel = written(f"actual,predicted / {R_MISSING}", positive="b", threshold=0.2)
    for _ in range(2):
        asks(panel, "gaps")
        panel.controls["gaps"].value = "drop"
        assert panel.result.positive == "b"
        panel.reset()


@pytest.mark.parametrize(
    "slip",
    [
        {"positive": "Tumor!"},
        {"positive": [1]},
        {"task": "regression"},
        {"gaps": "fill"},
        {"actual": "truth"},
        {"group": "actual"},
        {"threshold": "high"},
        {"subset": {"actual": 7}},
        {"score_of": 7},
        {"patient": "name"},
        {"matching": [0, 1]},
        {"matching": {7: 1}},
    ],
)
def test_a_slip_in_code_is_refused(slip):
    with pytest.raises(cl.Refusal):
        written("actual,predicted / 1,1 / 0,1", **slip)
    if slip.keys().isdisjoint({"matching", "subset"}):
        panel = written("actual,predicted / 1,1 / 0,1")
        with pytest.raises(cl.Refusal):
            panel.set(slip)
        assert panel.result.table.accuracy == 0.5


def test_the_class_and_the_threshold_stay_while_models_are_compared():
    text = perfect("actual,score_knn,score_svm,call,logit", "{y},{p},{p}1,{y},1{p}", "cat", "dog")
    panel = written(text, predicted="score_knn")
    panel.set({"positive": "dog", "threshold": 0.35})
    for column, threshold in [("score_svm", 0.35), ("call", None), ("score_knn", 0.35)]:
        panel.controls["predicted"].value = column
        assert (panel.result.positive, panel.result.threshold) == ("dog", threshold)
    panel.controls["predicted"].value = "logit"
    asks(panel, "scale")
    panel.controls["scale"].value = "other"
    assert panel.result.threshold > 10


def test_an_uploaded_workbook_gets_a_menu_of_sheets():
    with pd.ExcelWriter(book := io.BytesIO()) as writer:
        for name, predicted in {"Train": [1, 0], "Test": [1, 1]}.items():
            pd.DataFrame({"actual": [1, 0], "predicted": predicted}).to_excel(
                writer, sheet_name=name
            )
    panel = cl.explore.own_predictions()
    upload(panel, "runs.xlsx", book.getvalue())
    asks(panel, "sheet")
    for name, accuracy in [("Test", 0.5), ("Train", 1)]:
        panel.controls["sheet"].value = name
        assert panel.result.table.accuracy == accuracy
        assert_the_code_agrees(panel)


def read(**answers):
    return cl.read_predictions("results.csv", **answers)


@pytest.mark.parametrize(("low", "high"), [(0, 1), ("well", "ill")])
def test_the_reader_asks_about_scores_that_run_backwards(low, high):
    panel = written(perfect("actual,predicted", "{y},{q}", low, high), positive=low)
    assert_the_code_agrees(panel)
    with pytest.raises(cl.Refusal, match="score_of="):
        read()
    data = read(score_of=low)
    assert cl.roc(data.actual, data.predicted, high).auc == cl.roc(data.actual, data[low], low).auc
    assert data[high].tolist() == [0.1, 0.2, 0.3, 0.4, 0.8, 0.9]


def test_reversed_percentages_have_code_that_agrees():
    text = "actual,predicted / 0,90 / 0,70 / 0,45 / 1,55 / 1,20 / 1,10"
    assert_the_code_agrees(written(text, task="binary", positive=1, score_of=0, scale="percent"))


def test_a_useless_model_raises_no_question():
    rows = [f"{row % 2},{(row * 37 % 100 - row % 2) / 101 + 0.01:.3f}" for row in range(1, 99)]
    assert 0.45 < written(" / ".join(["actual,predicted", *rows])).result.scores["auc"].value < 0.5
    assert len(read()) == 98


@pytest.mark.parametrize(
    ("rows", "matching"),
    [
        ("1,0 / 2,1 / 3,2 / 1,0", {0: 1, 1: 2, 2: 3}),
        ("tumour,tumor / tumour,tumour / normal,normal / normal,normal", {"tumor": "tumour"}),
    ],
)
def test_the_reader_asks_about_labels_that_do_not_match(rows, matching):
    assert_the_code_agrees(written(f"actual,predicted / {rows}", matching=matching))
    with pytest.raises(cl.Refusal, match="matching="):
        read()
    assert cl.multiclass_confusion(*read(matching=matching).T.to_numpy()).accuracy == 1
    assert cl.multiclass_confusion(*read(matching={}).T.to_numpy()).accuracy < 1


def test_labels_that_share_no_class_are_refused_when_they_are_scored():
    written("actual,predicted / ill,1 / well,0 / ill,1 / well,1")
    with pytest.raises(cl.Refusal, match="Spell them alike"):
        cl.confusion(read().actual, read().predicted, "ill")


def test_points_give_an_auc_but_a_risk_may_be_a_percentage():
    rows = " / 1,8 / 0,2 / 1,6 / 0,4"
    assert written("outcome,score" + rows).result.scores["auc"].value == 1
    asks(written("outcome,risk" + rows), "scale")


def test_training_rows_and_dashes_are_asked_about():
    rows = "train,a,a / train,b,b / train,a,a / test,a,b / test,b,b"
    asks(written(text := f"split,actual,predicted / {rows}"), "subset")
    assert written(text, subset={"split": "test"}).result.table.accuracy == 0.5
    asks(written("actual,predicted / a,a / -,a / b,b"), "gaps")
    assert written("actual,predicted / +,+ / -,+ / -,-").result.table.counts == (1, 0, 1, 1)


def test_patients_are_found_by_a_plain_heading_or_the_start_of_a_name():
    rows = [f"{row // 3 % 2},{row % 2},P{row // 3}" for row in range(18)]
    assert written(" / ".join(["actual,predicted,Patient ID", *rows])).result.patients.max() == 5
    named = [f"{row}_{place % 3}.png" for place, row in enumerate(rows)]
    asks(panel := written(" / ".join(["actual,predicted,image", *named])), "patient")
    panel.set({"patient": "start of image"})
    assert panel.result.patients.nunique() == read(patient="start of image").patient.nunique() == 6
    by_class = [f"{'abcde'[row % 5]},a,type{row % 5}_{row}" for row in range(20)]
    assert written(" / ".join(["actual,predicted,cell", *by_class])).result.patients is None


def test_a_wrong_certainty_explains_the_missing_slope():
    panel = written("actual,predicted / 1,0.9 / 1,0.8 / 1,0.0 / 0,0.1 / 0,0.3")
    panel.set({"page": "Calibration"})
    assert "There is no slope" in text_of(panel)
