import pytest
from sklearn.metrics import cohen_kappa_score, multilabel_confusion_matrix, precision_score

from course_lib.metrics.rounding import decimals
from tests.lessons.shown import figure, on_show, printed

NAIVE = "CD4+/CD45RA+/CD25- Naive T"


def always_the_largest(panel):
    model = panel.result
    accuracy, macro = figure(panel, "accuracy"), figure(panel, "macro recall")
    assert model.table.loc["carcinoma", "normal"] == 1
    yield "{} carcinomas (cancers), {} fibroadenomas (benign tumours) and {}".format(*model.sizes)
    yield f"the mean of the three recalls is {macro}"
    panel.set({"class": "fibroadenoma"})
    panel.buttons["Always the largest"].click()
    assert panel.result.kappa == pytest.approx(0)
    yield f"from {accuracy} to {figure(panel, 'accuracy')}"
    yield f"from {macro} to {figure(panel, 'macro recall')}"


def edit_the_six_classes(panel):
    before, texts = panel.result, {name: figure(panel, name) for name in panel.result}
    yield "the lecture's {macro:.2f} and {weighted:.2f}".format(**before)
    yield "can be {weighted} (weighted) or {pooled} (pooled)".format(**texts)
    panel.set({"accuracy 6": 1.0})
    moved = {name: panel.result[name] - before[name] for name in before}
    assert moved["macro"] > moved["weighted"] > moved["pooled"]
    yield f"from {texts['macro']} to {figure(panel, 'macro')}"
    yield f"from {texts['weighted']} to {figure(panel, 'weighted')}"
    panel.buttons["Equal sizes"].click()
    assert figure(panel, "macro") == figure(panel, "weighted")
    panel.buttons["All wrong"].click()
    assert figure(panel, "macro") == figure(panel, "weighted") == "0.000"
    yield f"but pooled is {figure(panel, 'pooled')}"


def correct_the_naive_t_cells(panel):
    cells, macro = panel.result, figure(panel, "macro recall")
    naive, b_cells = cells.one_vs_rest(NAIVE), cells.one_vs_rest("CD19+ B")
    assert (naive.tp, naive.fp, b_cells.fn) == (0, 0, 0)
    yield f"The accuracy is {figure(panel, 'accuracy')}"
    yield f"all {on_show(panel, b_cells.tp)} B cells, and none of the {naive.fn} naive T cells"
    yield f"ours is {decimals(cells.macro('precision'))}"
    panel.set({"class": NAIVE})
    panel.set({"corrected": 100})
    yield f"would add {decimals(panel.result.accuracy - cells.accuracy)} to the accuracy"
    yield f"B. {decimals(panel.result.macro('recall') - cells.macro('recall'))}"
    yield f"from {macro} to {figure(panel, 'macro recall')}"


def test_the_figures_in_the_prose(lesson):
    page = lesson("03")
    names, (study, averages, blood) = page.names, page.panels
    tables = multilabel_confusion_matrix(names["actual"], names["predicted"])
    one_vs_rest = sum(table.trace() / table.sum() for table in tables) / len(tables)
    assert one_vs_rest == pytest.approx(study.result.pooled("accuracy"))
    theirs = precision_score(names["blood"].y, names["guesses"], average="macro", zero_division=0)
    page.claims(
        f"The chance level is {printed(page, r'chance ([0-9.]+)')}, so an accuracy of "
        f"{figure(study, 'accuracy')} becomes a kappa of {printed(page, r'kappa ([0-9.]+)')}",
        *always_the_largest(study),
        f"one-vs-rest tables is {decimals(one_vs_rest)}",
        *edit_the_six_classes(averages),
        f"10 of the {names['classes'].cells.sum()} cells",
        f"0.95 of 50 cells is {names['classes'].loc[2].prod()}",
        "{} blood cells, each with the expression of {} genes".format(*names["blood"].X.shape),
        *correct_the_naive_t_cells(blood),
        f"Its macro precision is {decimals(theirs)}",
        given="50 30 100 2001 2017 2022 2024",
    )


def test_the_sums_by_hand_the_panel_and_scikit_learn_agree(lesson):
    page = lesson("03")
    names, averages = page.names, page.panels[1].result
    assert {name: names[name] for name in averages} == pytest.approx(averages)
    kappa = cohen_kappa_score(names["actual"], names["predicted"])
    assert [names["kappa"], names["study"].kappa] == pytest.approx([kappa, kappa])
