"""cl.explain on calibration, and on the two results that are DataFrames."""

import pandas as pd
import pytest

import course_lib as cl

ACTUAL, RISKS = ["<b>", "no", "<b>", "no", "no"], [0.9, 0.6, 0.4, 0.1, 0.1]
BENEFIT = cl.net_benefit(ACTUAL, RISKS, "<b>")
GROUPS = cl.by_group(ACTUAL, ["<b>", "<b>", "no", "no", "no"], ["<i>", "<i>", "b", "b", "b"], "<b>")


@pytest.mark.parametrize(
    ("result", "figures"),
    [
        (cl.calibration(ACTUAL, RISKS, "<b>"), ["Brier score 0.150", "0.750 / 5", "0 / 2 = 0.000"]),
        (BENEFIT, ["(2 − 1 × 0.250) / 5 = 0.350 (best) 0.250", "9 of the 99"]),
        (BENEFIT.loc[0.2:0.21].round(3), ["(2 − 1 × 0.250) / 5 = 0.350"]),
        (GROUPS, ["0.667 2 of 3 0.208 to 0.939"]),
        (GROUPS.sort_values("recall").head(1), ["0.000 0 of 1"]),
    ],
)
def test_the_arithmetic_is_shown_and_labels_stay_text(result, figures):
    view = cl.explain(result)
    assert [figure for figure in figures if figure not in repr(view)] == []
    assert "“&lt;b&gt;”" in view.html and "<i>" not in view.html


@pytest.mark.parametrize(
    "table",
    [
        pd.DataFrame({"a": [1]}),
        GROUPS[["recall"]],
        GROUPS[:0],
        BENEFIT.describe(),
        BENEFIT * 100,
        BENEFIT - 0.1,
        GROUPS * 100,
        GROUPS + GROUPS,
    ],
)
def test_another_table_is_refused_with_advice(table):
    with pytest.raises(cl.Refusal, match="cl.by_group or cl.net_benefit"):
        cl.explain(table)


def test_many_groups_and_bins_make_a_small_page():
    actual, risks = [0, 1] * 1000, [n / 2000 for n in range(2000)]
    for result in (cl.by_group(actual, actual, range(2000)), cl.calibration(actual, risks, 1, 999)):
        assert len(cl.explain(result)._repr_html_()) < 150_000
