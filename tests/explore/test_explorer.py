import ipywidgets
import pandas as pd
import pytest
from matplotlib import pyplot

import course_lib as cl
from tests.explore.driving import drive, page


def test_ranges_lists_flags_and_widgets_become_controls():
    def table(tp, name, double, tn):
        """My <own> table

        More words."""
        return cl.Confusion(tp * (1 + double), 1, 1, tn, classes=(name, "rest"))

    panel = cl.Explorer(
        table, tp=(0, 10), name=["ill", "sick"], double=False, tn=ipywidgets.IntSlider(3)
    )
    assert panel.title == "My <own> table"
    assert panel.result.counts == (5, 1, 1, 3)
    panel.controls["double"].value = True
    assert panel.result.tp == 10
    assert ["recall", "0.909", 10 / 11] in panel.frame()["figures"]
    drive(panel)


def charted(x):
    with cl.Chart("A line") as chart:
        chart.ax.plot([0, x])
    return chart


@pytest.mark.parametrize(
    ("function", "shown"),
    [
        (lambda x: x / 3, "0.667"),
        (lambda x: f"<b>{x}</b>", "<b>2</b>"),
        (lambda x: {"half": x / 4}, "half 0.500"),
        (lambda x: pd.DataFrame({"a": range(x * 50)}), "a table of 100 rows"),
        (charted, "[A line]"),
        (lambda x: pyplot.figure().add_subplot(), "[Explore]"),
    ],
)
def test_what_a_function_may_return(function, shown):
    assert shown in repr(cl.Explorer(function, x=(0, 4)))
    assert pyplot.get_fignums() == []


def test_a_failing_function_gives_a_sentence_and_recovers():
    panel = cl.Explorer(lambda x: 1 / x, x=(0, 4))
    panel.controls["x"].value = 0
    assert panel.result is None
    assert page(panel).select_one(".refusal > p").text.startswith("ZeroDivisionError")
    panel.controls["x"].value = 4
    assert panel.result == 0.25


def test_misuse_is_explained():
    with pytest.raises(ValueError, match="without brackets"):
        cl.Explorer(0.5, x=(0, 1))
    with pytest.raises(ValueError, match="x=None is no control"):
        cl.Explorer(print, x=None)
