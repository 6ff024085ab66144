import math

import pytest
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

from course_lib.metrics.rounding import decimals
from tests.lessons.shown import figure, on_show, printed


def rename_the_clusters(panel):
    accuracy, rand = figure(panel, "accuracy"), figure(panel, "the Rand index")
    panel.set({"B": "T", "NK": "B", "T": "NK"})
    assert figure(panel, "the Rand index") == rand
    yield f"from {accuracy} to {figure(panel, 'accuracy')}"
    yield f"stays at {rand}"


def count_the_pairs(panel):
    panel.buttons["All pairs"].click()
    a, b, c, d = (figure(panel, count) for count in ("TP", "FN", "FP", "TN"))
    yield f"so b = {b}. It is merged with C4 and C5, so c = {c}"
    yield f"a = {a} and d = {d}, so R = 6/{panel.result.total} = {panel.result.accuracy}"


def try_one_cluster_and_five(panel):
    rand = figure(panel, "the Rand index")
    yield f"the adjusted index is only {figure(panel, 'the adjusted index')}"
    panel.buttons["All in one"].click()
    yield f"B. {panel.result:.1f}"
    yield f"It scores {figure(panel, 'the Rand index')}. In four"
    panel.buttons["One each"].click()
    assert figure(panel, "the Rand index") == rand
    yield f"So it scores {rand}, the same"


def try_the_useless_clusterings(panel):
    yield f"Louvain has a Rand index of {figure(panel, 'the Rand index')}"
    yield f"it is {figure(panel, 'the adjusted index')} for Louvain"
    for clusters, name in [("one each", "One each"), ("all in one", "all in one")]:
        panel.set({"clusters": clusters})
        yield f"{name} scores {figure(panel, 'the Rand index')}"
        yield f"{figure(panel, 'the adjusted index')} for both useless clusterings"
    panel.reset()
    pairs = panel.result.pairs
    yield f"splits {on_show(panel, pairs.fn)} pairs and merges {on_show(panel, pairs.fp)}"


@pytest.mark.filterwarnings("ignore:The number of unique classes")
def test_the_figures_in_the_prose(lesson):
    page = lesson("06")
    rename, pairs, rand, cluster_map = page.panels
    blood = page.names["blood"]
    assert (blood.louvain[blood.y == "Dendritic"].value_counts() > 20).sum() >= 3
    page.claims(
        *rename_the_clusters(rename),
        *count_the_pairs(pairs),
        *try_one_cluster_and_five(rand),
        *try_the_useless_clusterings(cluster_map),
        f"about {round(math.comb(10**6, 2) / 1e9)} billion pairs",
        f"The chance level is {printed(page, r'chance level ([0-9.]+)')}",
        f"{len(blood.y)} blood cells",
        f"into {blood.louvain.nunique()} clusters",
        f"The index is {printed(page, r'two runs: ([0-9.]+)')}",
        f"(5 - 1) / 5 = {page.names['on_a_line'][1]:.1f}",
        f"Louvain's mean is only {printed(page, r'for Louvain: ([0-9.]+)')}",
        f"the real types get only {printed(page, r'real types: ([0-9.]+)')}",
        f"all {blood.X.shape[1]} noisy genes",
        f"Louvain gets {decimals(normalized_mutual_info_score(blood.y, blood.louvain))}",
        f"still gets {decimals(normalized_mutual_info_score(blood.y, range(len(blood.y))))}",
        given="55 20",
    )


def test_the_sums_by_hand_the_panel_and_scikit_learn_agree(lesson):
    page = lesson("06")
    names, pairs = page.names, page.panels[1]
    labels = names["cells"].actual, names["cells"].predicted
    pairs.buttons["All pairs"].click()
    assert pairs.result.counts == tuple(names[cell] for cell in ("tp", "fn", "fp", "tn"))
    assert names["adjusted"] == pytest.approx(adjusted_rand_score(*labels))
    assert names["nmi"] == pytest.approx(normalized_mutual_info_score(*labels))
