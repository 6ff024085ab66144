import math

import course_lib as cl


def test_the_figures_in_the_prose(lesson):
    page = lesson("06")
    rename, pairs, rand, cluster_map = page.panels
    assert rename.result == {"accuracy": 0, "rand": 1}
    rename.set({"B": "T", "NK": "B", "T": "NK"})
    assert rename.result == {"accuracy": 1, "rand": 1}
    pairs.buttons["All pairs"].click()
    table = pairs.result
    assert table.counts == tuple(page.names[cell] for cell in ("tp", "fn", "fp", "tn"))
    rand.buttons["One each"].click()
    blood, louvain = page.names["blood"], cluster_map.result
    cluster_map.set({"shuffled": 100})
    shuffled = cluster_map.result
    cluster_map.set({"shuffled": 0, "clusters": "one each"})
    assert (blood.louvain[blood.y == "Dendritic"].value_counts() > 20).sum() >= 3
    page.claims(
        f"a = {table.tp} and d = {table.tn}, so R = 6/{table.total} = {table.accuracy}",
        f"about {round(math.comb(10**6, 2) / 1e9)} billion pairs",
        f"Exactly {rand.result}.",
        f"Shuffled labels average {page.names['chance']:.2f}",
        f"here, {page.names['adjusted']:.3f}",
        f"{len(blood.y)} blood cells",
        f"into {blood.louvain.nunique()} clusters",
        f"Rand index of {louvain:.3f}",
        f"scores {cluster_map.result:.3f}, and shuffled labels score about {shuffled:.2f}",
        f"{cl.adjusted_rand_index(blood.y, blood.louvain):.3f} for Louvain",
        f"splits {louvain.pairs.fn:,} pairs and merges {louvain.pairs.fp:,}",
        given="35",
    )
