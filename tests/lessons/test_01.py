from sklearn.metrics import matthews_corrcoef

from tests.lessons.shown import figure, on_show


def edit_the_predictions(panel):
    model = panel.result
    before = {name: text for name, text, _ in panel.frame()["figures"]}
    assert list(before.values()).count("0.500") == 4
    panel.set({"P3": "Yes"})
    risen = [name for name, text in before.items() if figure(panel, name) > text]
    assert set(before) - set(risen) == {"specificity"}
    yield f"Specificity stays at {figure(panel, 'specificity')}"
    yield f"Recall rises from {before['recall']} to {figure(panel, 'recall')}"
    panel.buttons["Always Yes"].click()
    assert panel.result.accuracy > model.accuracy and panel.result.f1 > model.f1
    yield f"accuracy {figure(panel, 'accuracy')} and F1 {figure(panel, 'F1')}"
    panel.reset()
    panel.set({"positive": "No"})
    yield f"precision falls from {before['precision']} to {figure(panel, 'precision')}"
    yield f"F1 from {before['F1']} to {figure(panel, 'F1')}"


def raise_the_true_negatives(panel):
    before = {name: text for name, text, _ in panel.frame()["figures"]}
    panel.set({"tn": 100})
    unchanged = {name for name, text in before.items() if figure(panel, name) == text}
    assert unchanged == {"precision", "recall", "F1"}
    yield f"Accuracy rises from {before['accuracy']} to {figure(panel, 'accuracy')}"
    panel.set({"tp": 0, "fp": 0})
    yield f"shows that as {figure(panel, 'precision')}"


def flag_everyone(panel):
    yield f"it is {figure(panel, 'F1')}, and the plain (arithmetic) mean"
    yield f"(arithmetic) mean is {figure(panel, 'the plain mean')}"
    panel.buttons["Flag everyone"].click()
    precision, recall = panel.values["precision"], panel.values["recall"]
    yield f"Its recall is {recall:g} and its precision is {precision}"
    yield f"F1 is {figure(panel, 'F1')}"
    yield f"which is {figure(panel, 'the plain mean')} for this useless model"
    yield f"B. {(precision * recall) ** 0.5} - C. {panel.result:.2f}"


def lower_the_threshold(panel):
    half, accuracy = panel.result, figure(panel, "accuracy")
    misses, alarms = on_show(panel, half.fn), on_show(panel, half.fp)
    yield f"describe {half.total} breast lumps, of which {half.tp + half.fn} were malignant"
    yield f"At a threshold of 0.5, the model misses {misses} cancers"
    panel.set({"threshold": 0.8})
    assert panel.result.fn > half.fn
    panel.set({"threshold": 0.2})
    low = panel.result
    assert 1.9 < (low.fp - half.fp) / (half.fn - low.fn) < 2
    yield f"At 0.2 the misses fall from {misses} to {on_show(panel, low.fn)}"
    yield f"the false alarms rise from {alarms} to {on_show(panel, low.fp)}"
    yield f"from {accuracy} to {figure(panel, 'accuracy')}"


def test_the_figures_in_the_prose(lesson):
    page = lesson("01")
    people, counts, f1, threshold = page.panels
    page.claims(
        *edit_the_predictions(people),
        *raise_the_true_negatives(counts),
        *flag_everyone(f1),
        *lower_the_threshold(threshold),
        given="45 30 100 0.8",
    )


def test_the_sums_by_hand_the_panel_and_scikit_learn_agree(lesson):
    page = lesson("01")
    model, six = page.panels[0].result, page.names["people"]
    assert model.counts == tuple(page.names[cell] for cell in ("tp", "fn", "fp", "tn"))
    assert model.recall == 1 - model.specificity == 0.5
    assert page.names["mcc"] == model.mcc == matthews_corrcoef(six.actual, six.predicted) == 0
