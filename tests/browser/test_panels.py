"""Every panel of every lesson, in real JupyterLab on a 1280×720 screen, and on others."""

import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe

from course_lib.tools.notebook_files import lessons
from tests.browser.driver import PROJECTOR, SLIDERS, controls, cut_off, jupyterlab, operate

WIDTHS = (375, 768, 1024, 1920)
LAB_CHROME = 130  # the menu, tabs, toolbar and status bar take this much of the screen's height


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    for path in lessons():
        shutil.copy(path, folder)
    with jupyterlab(folder) as opened:
        yield opened


def serious_faults(page, within=".cl-panel, .jp-OutputArea .mathjax_ignore"):
    found = Axe().run(page, context=within)
    return [
        (fault["id"], node["html"][:160], node["failureSummary"])
        for fault in found.response["violations"]
        if fault["impact"] in ("serious", "critical")
        for node in fault["nodes"]
    ]


def far_end(control):
    """The key that takes a long slider to the end that it is further from."""
    now, last = control.evaluate(
        "node => node.type === 'range' ? [+node.value, +node.max] : [0, 0]"
    )
    return [] if last <= 2 else ["Home" if now > last / 2 else "End"]


def is_at(slider, end):
    return slider.input_value() == slider.get_attribute("min" if end == "Home" else "max")


def test_editing_a_prediction_changes_the_metrics_on_the_page(lab):
    lab.open("01_binary_metrics.ipynb")
    lab.run_all()
    panel = lab.panels[0]
    recall = panel.locator("tr", has=lab.page.get_by_role("rowheader", name="Recall", exact=True))
    assert "0.500" in recall.inner_text()
    panel.get_by_role("slider", name="P3").press("ArrowRight")
    panel.get_by_text("P3 moved from FN to TP").wait_for()
    assert "0.750" in recall.inner_text()
    assert panel.locator("td.tp .count").inner_text() == "3"


@pytest.mark.parametrize("path", lessons(), ids=lambda path: path.stem)
def test_a_lesson_reads_unrun_and_its_panels_work_for_everyone(lab, path):
    page = lab.page
    page.set_viewport_size(PROJECTOR)
    lab.open(path.name)
    stills = page.get_by_text("A still picture.").count()
    assert page.locator(".jp-OutputArea").get_by_text("model not found").count() == 0
    assert page.locator(".jp-OutputArea img:not([src^='data:'])").count() == 0

    lab.run_all()
    assert len(lab.panels) == stills > 0
    assert page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0
    faults = []
    for panel in lab.panels:
        title, height = panel.locator(".title").first.inner_text(), panel.bounding_box()["height"]
        assert "This line then says what changed" in panel.locator(".change").inner_text(), title
        assert height <= page.viewport_size["height"] - LAB_CHROME, title
        for control in controls(panel):
            name = control.aria_snapshot()
            assert '"' in name, f"{title}: {name} has no name"
            if 'button "Reset"' in name:
                continue
            for key in (None, *far_end(control)):
                operate(panel, control, key)
                if abs(panel.bounding_box()["height"] - height) > 1:
                    faults.append((title, name, key, "changed the panel's height"))
                faults += [(title, name, key, "cut off", part) for part in cut_off(panel)]
            operate(panel, panel.get_by_role("button", name="Reset"))
        for end in ("Home", "End"):  # several long numbers at once may wrap a line
            for slider in panel.locator(SLIDERS).all():
                if far_end(slider) and slider.is_visible() and not is_at(slider, end):
                    operate(panel, slider, end)
            if abs(panel.bounding_box()["height"] - height) > 1:
                faults.append((title, "every slider", end, "changed the panel's height"))
    for theme in ("Dark", "Light"):
        lab.theme(theme)
        faults += serious_faults(page)
    for width in WIDTHS:
        page.set_viewport_size({"width": width, "height": 720})
        page.wait_for_timeout(400)
        faults += [(width, "cut off", part) for panel in lab.panels for part in cut_off(panel)]
        faults += serious_faults(page, ".cl-panel") if width == WIDTHS[0] else []
    assert not faults, "\n".join(map(str, faults))
