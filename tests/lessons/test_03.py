from sklearn.metrics import precision_score

NAIVE = "CD4+/CD45RA+/CD25- Naive T"


def test_the_figures_in_the_prose(lesson):
    page = lesson("03")
    study, averages, blood = page.panels
    model = study.result
    study.buttons["Always the largest"].click()
    lazy = study.result
    before = averages.result
    averages.set({"accuracy 6": 1.0})
    after = averages.result
    averages.buttons["All wrong"].click()
    cells = blood.result
    blood.set({"class": NAIVE, "corrected": 100})
    fixed = blood.result
    naive, b_cells = cells.one_vs_rest(NAIVE), cells.one_vs_rest("CD19+ B")
    data, guesses = page.names["blood"], page.names["guesses"]
    their_precision = precision_score(data.y, guesses, average="macro", zero_division=0)

    assert (naive.tp, naive.fp, b_cells.fn) == (0, 0, 0)
    assert model.table.loc["carcinoma", "normal"] == 1
    for name, value in before.items():
        assert f"{page.names[name]:.9f}" == f"{value:.9f}"
    page.claims(
        "{} carcinomas, {} fibroadenomas and {} normal".format(*model.sizes),
        f"from {model.accuracy:.3f} to {lazy.accuracy:.3f}",
        f"from {model.macro('recall'):.3f} to {lazy.macro('recall'):.3f}",
        "the lecture's {macro:.2f} and {weighted:.2f}".format(**before),
        "two answers: {weighted:.3f} and {pooled:.3f}".format(**before),
        f"from {before['macro']:.3f} to {after['macro']:.3f}",
        f"10 of the {page.names['classes'].cells.sum()} cells",
        f"from {before['weighted']:.3f} to {after['weighted']:.3f}",
        f"pooled says {averages.result['pooled']:.3f}",
        "{} blood cells, each with the expression of {} genes".format(*data.X.shape),
        f"The accuracy is {cells.accuracy:.3f}",
        f"all {b_cells.tp} B cells, and none of the {naive.fn} naive T cells",
        f"Macro recall, at {cells.macro('recall'):.3f}",
        f"Accuracy gains {fixed.accuracy - cells.accuracy:.3f}, and macro recall gains "
        f"{fixed.macro('recall') - cells.macro('recall'):.3f}",
        f"precision is {their_precision:.3f} where ours is {cells.macro('precision'):.3f}",
        given="35 2001 2017 2022 2024",
    )
