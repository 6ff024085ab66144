"""One notebook of panels, and what a student must be able to do with it on every host."""

import nbformat
from playwright.sync_api import expect

from course_lib.tools.notebook_files import KERNEL
from tests.browser.driver import SLIDERS, changing, middle, pull
from tests.hosts.environments import PLACE

CELLS = [
    "import ipywidgets\nimport course_lib as cl\n"
    "six, lumps = cl.datasets.six_people(), cl.datasets.breast_cancer_scores()",
    'cl.explore.binary(six.actual, six.predicted, "Yes")',
    'cl.explore.threshold(lumps.actual, lumps.score, "malignant")',
    'cl.explore.multiclass(list("aabbcc"), list("abbbca"))',
    "cl.explore.own_predictions()",
    'colours = ipywidgets.RadioButtons(options=["red", "blue"])\n'
    'cl.Explorer(lambda x, colour: f"{colour} {x}", x=(0, 4), colour=colours)',
]
PEOPLE, THRESHOLD, MATRIX, OWN_FILE, EXPLORER = PANELS = range(len(CELLS) - 1)
PILOT = "actual,predicted\nill,ill\nill,well\nwell,well\nwell,well\n"
SECONDS = 90
expect.set_options(timeout=SECONDS * 1000)


def write_notebook(path, sources=CELLS):
    path.parent.mkdir(parents=True, exist_ok=True)
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL}), path)
    return path


def screenshot_path(name):
    (folder := PLACE / "screenshots").mkdir(parents=True, exist_ok=True)
    return folder / f"{name}.png"


def in_view(page, number):
    panel = page.locator(".cl-panel").nth(number)
    panel.evaluate("panel => panel.scrollIntoView({block: 'center'})")
    panel.locator(".title").first.hover()  # waits until the page stands still
    return panel


def arrow_keys(page, _folder):
    """Up and Down are also the notebook's keys for moving between cells."""
    slider = in_view(page, THRESHOLD).locator(SLIDERS).first
    slider.click()
    place = int(slider.input_value())
    for key, step in [("Up", 1), ("Right", 1), ("Down", -1), ("Left", -1)]:
        with changing(page.locator(".cl-panel").nth(THRESHOLD)):
            page.keyboard.press(f"Arrow{key}")
        place += step
        expect(slider).to_have_value(str(place))
        expect(slider).to_be_focused()


def a_typed_count(page, _folder):
    """A digit is also the notebook's key for turning a cell into a heading."""
    panel = in_view(page, MATRIX)
    panel.locator("[type=number]").first.click(click_count=3)
    page.keyboard.type("12\n")
    expect(panel.get_by_role("status")).to_contain_text("went from 1 to 12")


def a_dragged_person_then_reset(page, _folder):
    panel = in_view(page, PEOPLE)
    pull(page, middle(panel.locator('.token:has-text("P3")')), middle(panel.locator("td.tp")))
    expect(panel.locator("td.tp .count")).to_have_text("3")
    panel.get_by_role("button", name="Reset").click()
    expect(panel.locator("td.tp .count")).to_have_text("2")


def a_dragged_line(page, _folder):
    panel = in_view(page, THRESHOLD)
    x, y = middle(panel.locator(".knob").first)
    pull(page, (x, y), (x - 60, y))
    expect(panel.get_by_role("status")).to_contain_text("Threshold went from")
    page.wait_for_function(
        "([knob, x]) => Math.abs(knob.getBoundingClientRect().x - x) < 20",
        arg=[panel.locator(".knob").first.element_handle(), x - 60],
    )


def an_upload_and_its_report(page, folder):
    panel = in_view(page, OWN_FILE)
    with page.expect_file_chooser() as chooser:
        panel.get_by_role("button", name="Upload").click()
    chooser.value.set_files({"name": "pilot.csv", "mimeType": "text/csv", "buffer": PILOT.encode()})
    expect(panel).to_contain_text("pilot.csv, 4 rows")
    expect(panel).to_contain_text("0.750")
    panel.get_by_role("button", name="Save report").click()
    expect(panel).to_contain_text("Saved the report")
    assert "0.750" in (folder / "pilot_report.html").read_text(encoding="utf-8")


def a_lecturers_own_widget(page, _folder):
    panel = in_view(page, EXPLORER)
    page.get_by_role("radio", name="blue").click()
    expect(panel).to_contain_text("blue 2")


GESTURES = [
    arrow_keys,
    a_typed_count,
    a_dragged_person_then_reset,
    a_dragged_line,
    an_upload_and_its_report,
    a_lecturers_own_widget,
]
