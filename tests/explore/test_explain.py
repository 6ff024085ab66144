import pytest
from bs4 import BeautifulSoup

import course_lib as cl

people, four, cells = cl.datasets.six_people(), cl.datasets.four_people(), cl.datasets.five_cells()
X, y = four[["height", "weight"]], four.gender
matrix = cl.multiclass_confusion(list("AAAAABBC"), list("AAAABBAA"))
RESULTS = [
    (cl.confusion(people.actual, people.predicted, "Yes"), ["(2 + 1) / 6 = 0.500", "0.571"]),
    (cl.confusion([1, 0, 0], [0, 0, 0]), ["undefined"]),
    (cl.pair_confusion(cells.actual, cells.predicted), ["(2 + 4) / 10 = 0.600"]),
    (matrix, ["0.433", "0.625"]),
    (matrix.macro("recall"), ["0.433"]),
    (matrix.macro("precision"), ["0.583", "Left out"]),
    (matrix.weighted("recall"), ["0.625"]),
    (matrix.pooled("accuracy"), ["0.750"]),
    (cl.rand_index(cells.actual, cells.predicted), ["0.600", "0.520", "0.167"]),
    (cl.adjusted_rand_index(cells.actual, cells.predicted), ["0.167"]),
    (cl.roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]), ["0.750"]),
    (cl.choose_k(X, y, [1, 3], "supremum", "minmax"), ["0.500", "0.750"]),
    (cl.cross_validate(cl.KNN(k=3), X, y, folds=4), ["0.750"]),
]


@pytest.mark.parametrize(("result", "figures"), RESULTS, ids=lambda each: type(each).__name__)
def test_the_arithmetic_reads_rightly_with_every_style_stripped(result, figures):
    view = cl.explain(result)
    saved = BeautifulSoup(view._repr_html_(), "html.parser")
    assert not saved.select("svg, style, math") and "var(" not in str(saved)
    for text in (repr(view), " ".join(saved.text.split())):
        assert [f for f in figures if f.replace(" ", "") not in text.replace(" ", "")] == []


def test_a_bare_number_is_refused_with_advice():
    with pytest.raises(ValueError, match="without .accuracy"):
        cl.explain(RESULTS[0][0].accuracy)


def test_a_thousand_classes_make_a_small_page():
    labels = [f"class {n}" for n in range(1000)]
    large = cl.multiclass_confusion(labels, labels[::-1])
    for result in (large, large.macro("recall"), large.weighted("f1"), large.pooled("accuracy")):
        assert len(cl.explain(result)._repr_html_()) < 100_000
