from sklearn.metrics import matthews_corrcoef

import course_lib as cl
from course_lib.explore.kit.templating import number


def test_the_figures_in_the_prose(lesson):
    page = lesson("01")
    people, counts, f1, threshold = page.panels
    model = people.result
    assert model.counts == tuple(page.names[cell] for cell in ("tp", "fn", "fp", "tn"))
    people.set({"P3": "Yes"})
    found = people.result
    people.buttons["Always Yes"].click()
    always = people.result
    people.reset()
    people.set({"positive": "No"})
    swapped = people.result
    few = counts.result
    counts.set({"tn": 100})
    f1.buttons["Flag everyone"].click()
    half = threshold.result
    threshold.set({"threshold": 0.2})
    low = threshold.result

    metrics = ["accuracy", "precision", "recall", "f1", "specificity", "balanced_accuracy"]
    assert sum(found.score(name) > model.score(name) for name in metrics) == 5
    assert sum(model.score(name) == 0.5 for name in metrics) == 4
    assert 1.9 < (low.fp - half.fp) / (half.fn - low.fn) < 2
    assert model.recall == 1 - model.specificity == 0.5
    six = page.names["people"]
    assert page.names["mcc"] == model.mcc == matthews_corrcoef(six.actual, six.predicted) == 0
    page.claims(
        f"Specificity stays at {found.specificity:.3f}",
        f"Recall rises from {model.recall:.3f} to {found.recall:.3f}",
        f"accuracy {always.accuracy:.3f} and F1 {always.f1:.3f}",
        f"precision falls from {model.precision:.3f} to {swapped.precision:.3f} "
        f"and F1 from {model.f1:.3f} to {swapped.f1:.3f}",
        f"from {few.accuracy:.3f} to {number(counts.result.accuracy)} as TN goes to 100",
        f"it is {model.f1:.3f}, where the plain mean would be "
        f"{(model.precision + model.recall) / 2:.3f}",
        f"its precision is {cl.Confusion(1, 0, 99, 0).precision}",
        f"F1 is {f1.result:.3f}",
        f"gives this useless model {1.01 / 2}",
        f"B. {(1 * 0.01) ** 0.5} - C. {f1.result:.2f}",
        f"describe {half.total} of them, of which {half.tp + half.fn} were malignant",
        f"At 0.5, the model misses {half.fn} cancers",
        f"At 0.2 the misses fall from {half.fn} to {low.fn}, "
        f"and the false alarms rise from {half.fp} to {low.fp}",
        f"from {half.accuracy:.3f} to {low.accuracy:.3f}",
        given="35 0.8",
    )
