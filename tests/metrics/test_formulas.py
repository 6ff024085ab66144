import math
import re
from decimal import ROUND_HALF_UP, Decimal

import numpy as np
import pytest
from sklearn import metrics

import course_lib as cl
from course_lib.explore.kit.templating import number
from course_lib.explore.two_by_two.view import arithmetic
from course_lib.metrics.formulas import FORMULAS, FourCounts
from course_lib.metrics.rounding import decimals


@pytest.mark.parametrize("name", FORMULAS)
def test_the_formula_on_show_works_out_to_the_score(name):
    table = cl.Confusion(7, 3, 5, 35)
    shown = arithmetic(table, [name]).striptags().split("= ")[1]
    python = shown.translate(str.maketrans({"×": "*", "−": "-", "√": "sqrt"}))
    assert re.search(r"\d", python)
    assert eval(python, {"sqrt": math.sqrt}) == pytest.approx(table.score(name))


@pytest.mark.parametrize("name", FORMULAS)
def test_many_tables_at_once_score_as_each_does_alone(name):
    tables = np.random.RandomState(0).choice([0, 0, 1, 2, 900_000], (200, 4))
    each = [cl.Confusion(*table).score(name) for table in tables]
    np.testing.assert_allclose(FourCounts(*tables.T).score(name), each)


@pytest.mark.parametrize("classes", [2, 3, 7])
@pytest.mark.parametrize("seed", range(5))
def test_mcc_and_kappa_match_scikit_learn(classes, seed):
    actual, predicted = np.random.RandomState(seed).randint(classes, size=(2, 40))
    expected = [
        f(actual, predicted) for f in (metrics.matthews_corrcoef, metrics.cohen_kappa_score)
    ]
    for count in [cl.multiclass_confusion] + [cl.confusion] * (classes == 2):
        table = count(actual, predicted)
        assert [table.mcc, table.kappa] == pytest.approx(expected)


def test_one_answer_for_all_has_no_correlation_and_a_kappa_of_zero():
    for table in (cl.Confusion(0, 5, 0, 95), cl.from_counts([[0, 5], [0, 95]])):
        assert math.isnan(table.mcc) and table.kappa == 0


def test_a_half_is_rounded_up_as_by_hand():
    assert [number(13 / 16), number(-13 / 16), number(-1e-9)] == ["0.813", "−0.813", "0.000"]
    for top in range(2001):
        by_hand = (Decimal(top) / 2000).quantize(Decimal("0.001"), ROUND_HALF_UP)
        assert decimals(top / 2000) == str(by_hand)
