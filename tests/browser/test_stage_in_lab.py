"""What needs real JupyterLab: a kernel, prefetched frames, the notebook's keys and a still."""

import shutil

import nbformat
import pytest

from course_lib.tools.notebook_files import lessons
from tests.browser.driver import changing, cut_off, jupyterlab, middle, operate, pull, view_of

SET_UP = """
import time
import ipywidgets
import course_lib as cl

six, lumps = cl.datasets.six_people(), cl.datasets.breast_cancer_scores()
calls, colours = [], ipywidgets.RadioButtons(options=["red", "blue"])

def effects(x, colour):
    calls.append(x)
    time.sleep(1 if x == 4 else 0)
    return f"{colour} {x}"
"""
PANELS = {
    "people": 'cl.explore.binary(six.actual, six.predicted, "Yes")',
    "tally": "cl.explore.counts(cl.Confusion(30, 10, 20, 15))",
    "cut": 'cl.explore.threshold(lumps.actual, lumps.score, "malignant", curves=True)',
    "own": "cl.Explorer(effects, x=(0, 4), colour=colours)",
}


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stage")
    sources = [SET_UP, *(f"{name} = {call}\n{name}" for name, call in PANELS.items()), "people"]
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), folder / "stage.ipynb")
    shutil.copy(lessons()[1], folder)
    with jupyterlab(folder) as lab:
        # As on a busy computer, where anywidget's two seconds for a start run out.
        lab.page.evaluate("""() => {
            const timeout = AbortSignal.timeout;
            AbortSignal.timeout = (ms) => timeout.call(AbortSignal, ms === 2000 ? 0 : ms);
        }""")
        lab.open("stage.ipynb")
        lab.run_all()
        yield lab


@pytest.fixture
def lab(opened):
    errors = []
    opened.page.on("pageerror", lambda error: errors.append(error))
    yield opened
    assert [error for error in errors if "Failed to initialize" not in error.message] == []


@pytest.fixture
def show(lab):
    def reset_and_in_view(name):
        panel = lab.panels[list(PANELS).index(name)]
        lab.python(f"{name}.reset()")
        panel.evaluate("panel => panel.scrollIntoView({block: 'center'})")
        return panel

    return reset_and_in_view


def control(panel, name):
    return panel.locator(f'[data-control="{name}"]').locator("input, select").first


def test_keys_stay_with_the_control_that_a_drag_or_a_click_moved(lab, show):
    panel = show("people")
    with changing(panel):
        pull(
            lab.page, middle(panel.locator('.token:has-text("P3")')), middle(panel.locator("td.tp"))
        )
    assert panel.locator("td.tp .count").inner_text() == "3"
    for key in ("PageDown", "PageUp", "ArrowRight"):
        lab.page.keyboard.press(key)
    panel.get_by_text("P3 moved from TP to FN").wait_for()
    panel.get_by_role("button", name="Layout: positive first").click()
    lab.page.keyboard.press("ArrowRight")
    assert (
        lab.python("people.result.counts, people.values['layout']")
        == "((2, 2, 1, 1), 'scikit-learn')"
    )


def test_a_value_is_typed_and_entered(lab, show):
    panel = show("tally")
    panel.get_by_label("TN, typed").fill("5000")
    lab.page.keyboard.press("Enter")
    assert lab.python("tally.result.tn") == "5000"
    assert cut_off(panel) == []


def test_a_prefetched_frame_needs_no_kernel_and_equals_a_fresh_one(lab, show):
    panel = show("tally")
    control(panel, "tn").focus()
    lab.python("None")  # time for the frames to come
    lab.page.evaluate("""() => void jupyterapp.shell.currentWidget.sessionContext.session.kernel
        .requestExecute({code: "time.sleep(1)", silent: true})""")
    for _ in range(3):
        control(panel, "tn").press("ArrowRight")
    assert panel.locator("td.tn .count").inner_text() == "18"
    prefetched, line = view_of(panel), panel.get_by_role("status").inner_text()

    assert lab.python("tally.result.tn") == "18"
    lab.python("[tally.set({'tn': tn}) for tn in (17, 18)]")
    assert view_of(panel) == prefetched
    assert panel.get_by_role("status").inner_text() == line


def test_two_views_and_python_stay_in_step(lab, show):
    first, second = show("people"), lab.panels[-1]
    operate(first, control(first, "P3"))
    assert view_of(first) == view_of(second)
    assert control(second, "P3").input_value() == "0"
    with changing(first):
        lab.python("setattr(people.controls['P5'], 'value', 'Yes')")
    for panel in (first, second):
        assert panel.locator("td.tp .count").inner_text() == "4"
        assert panel.get_by_role("status").inner_text().startswith("P5 moved from FN to TP")


def test_a_fast_drag_never_blanks_or_jumps_and_ends_on_the_right_value(lab, show):
    panel = show("cut")
    drag = lab.drag(panel)
    assert drag["frames"] > drag["views"] / 2 > 1
    assert (drag["blank"], drag["jumps"], drag["right"]) == (0, 0, True)
    shown = panel.locator(".cl-readout").first.input_value()
    assert float(lab.python("cut.values['threshold']")) == float(shown)


def test_a_lecturers_function_is_never_called_ahead_and_shows_that_it_works(lab, show):
    panel = show("own")
    lab.python("calls.clear()")
    operate(panel, control(panel, "x"))
    assert lab.python("calls") == "[3]"
    control(panel, "x").press("ArrowRight")
    panel.get_by_text("Working…").wait_for()
    panel.get_by_text("red 4").wait_for()
    assert not panel.get_by_text("Working…").is_visible()
    lab.page.get_by_role("radio", name="blue").click()  # a widget that the stage does not draw
    panel.get_by_text("blue 4").wait_for()


# The last two tests end the kernel that the others share.


def test_after_a_restart_a_panel_asks_for_its_cell_to_be_run(lab, show):
    panel = show("tally")
    lab.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    control(panel, "tp").press("End")
    panel.get_by_text("Run this cell again").wait_for()
    assert control(panel, "tp").input_value() == panel.locator("td.tp .count").inner_text()
    assert not panel.get_by_text("Working…").is_visible()


def test_a_lesson_reads_unrun_and_each_still_comes_alive(lab):
    lab.open(lessons()[1].name)
    stills = lab.page.get_by_text("A still picture.").count()
    assert lab.page.locator(".jp-OutputArea").get_by_text("model not found").count() == 0
    assert lab.page.locator(".jp-OutputArea img:not([src^='data:'])").count() == 0
    lab.run_all()
    assert len(lab.panels) == stills > 0
    assert lab.page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0
    assert [part for panel in lab.panels for part in cut_off(panel)] == []
