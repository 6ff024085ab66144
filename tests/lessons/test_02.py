import pytest

import course_lib as cl
from course_lib.metrics.rounding import decimals
from tests.lessons.shown import figure, on_show, printed


def improve_the_test(panel):
    test, precision = panel.result, figure(panel, "precision")
    ill, healthy = test.tp + test.fn, test.fp + test.tn
    yield f"correct for {test.recall:.0%} of the ill, and for {test.specificity:.0%} of the healthy"
    yield f"Of the {test.total:,}, {ill} are ill and {healthy:,} are healthy"
    yield f"opening question is {test.precision:.0%}"
    yield f"wrong for only {test.fp / healthy:.0%} of the healthy"
    yield f"this problem: it is {decimals(test.balanced_accuracy)}"
    yield f"1% of the healthy is {healthy // 100} people"
    yield f"only {on_show(panel, test.fn)} misses to correct, but {on_show(panel, test.fp)} false"
    panel.set({"sensitivity": 0.99})
    yield f"raises it only to {figure(panel, 'precision')}"
    panel.reset()
    panel.set({"specificity": 0.99})
    yield f"from {precision} to {figure(panel, 'precision')}"
    panel.reset()
    yield f"{decimals(0.001 * 0.95 / (0.001 * 0.95 + 0.999 * 0.05))} in the public"
    for prevalence, phrase in [(0.001, "whole people, and shows {}"), (0.3, "{} in the clinic")]:
        panel.set({"prevalence": prevalence})
        yield phrase.format(figure(panel, "precision"))
        yield f"Accuracy stays at {figure(panel, 'accuracy')}"


def raise_the_cost_of_a_miss(panel, a, b):
    for miss, cheaper in [(1, "test B"), (10, "test B"), (200, "test A")]:
        panel.set({"miss": miss})
        assert figure(panel, "the verdict") == cheaper
    panel.set({"miss": 100})
    assert figure(panel, "the cost of A") == figure(panel, "the cost of B")
    yield f"its accuracy is only {a.accuracy:.0%}"
    yield f"finds {on_show(panel, b.fn)} more patients, and raises {on_show(panel, a.fp)} more"
    yield f"That is {a.fp // b.fn} false alarms for each"
    yield f"raised only {10 * b.fn} false alarms"
    yield f"A sends {a.tp + a.fp:,} of the"


def test_the_figures_in_the_prose(lesson):
    page = lesson("02")
    names, (screening, costs, threshold) = page.names, page.panels
    nothing = cl.confusion(names["actual"], names["predicted"], "ill")
    assert names["screening_test"].counts == screening.result.counts
    assert names["no_test"].counts == nothing.counts
    assert names["rare"].auc == pytest.approx(names["curve"].auc)
    threshold.set({"threshold": 0})
    assert (threshold.result.recall, threshold.result.specificity) == (1, 0)
    page.claims(
        f"Take {nothing.total:,} made-up people, of whom {nothing.fn} are ill",
        f"It has {nothing.accuracy:.0%} accuracy",
        *improve_the_test(screening),
        *raise_the_cost_of_a_miss(costs, names["test_a"], names["test_b"]),
        f"An NPV of {printed(page, r'screening test ([0-9.]+)')} looks excellent",
        f"for everyone gives {printed(page, r'doing nothing ([0-9.]+)')}",
        f"the prevalence, {figure(threshold, 'precision')}",
        f"The AUC is {printed(page, r'screening: AUC ([0-9.]+)')} both times",
        f"precision falls from {printed(page, r'clinic:.* is ([0-9.]+)')} "
        f"to {printed(page, r'screening:.* is ([0-9.]+)')}",
        given="45 25 0.5 0.95 0.99 0.1% 30%",
    )


@pytest.mark.parametrize("prevalence", [0.01, 0.1, 0.3, 0.5])
@pytest.mark.parametrize("specificity", [0.5, 0.7, 0.99])
def test_the_recap_says_when_most_alarms_are_false(lesson, prevalence, specificity):
    panel = lesson("02").panels[0]
    panel.set({"prevalence": prevalence, "specificity": specificity})
    said_false = (1 - prevalence) * (1 - specificity) > prevalence * panel.values["sensitivity"]
    assert said_false == (panel.result.precision < 0.5)
