"""JupyterLab and the live site in Firefox. Playwright drives only a Firefox of its own."""

import random
import shutil
import sys
from contextlib import nullcontext

import pytest
from selenium.common import TimeoutException
from selenium.webdriver import ActionChains, Firefox, FirefoxOptions, FirefoxService, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from course_lib.tools.notebook_files import NOTEBOOKS
from course_lib.tools.site import python_files
from tests.browser import site_lesson, site_walk
from tests.browser.driver import SLIDERS, TOKEN, free_port, serving
from tests.browser.site_walk import PYODIDE
from tests.hosts import environments, trial

LESSON = "01_binary_metrics"


@pytest.fixture(scope="module")
def browser():
    programs, options = environments.firefox() / "bin", FirefoxOptions()
    options.binary_location = str(programs / "FirefoxApp" / "firefox")
    options.add_argument("--headless")
    with Firefox(options, FirefoxService(str(programs / "geckodriver"))) as firefox:
        firefox.set_window_size(1280, 900)
        yield firefox


def until(browser, condition):
    try:
        return WebDriverWait(browser, trial.SECONDS).until(lambda _: condition())
    except TimeoutException:
        browser.save_screenshot(trial.screenshot_path("firefox_timeout"))
        raise


def find(parent, selector):
    return parent.find_element(By.CSS_SELECTOR, selector)


def worded(parent, words):
    return parent.find_element(By.XPATH, f".//*[normalize-space(text()) = '{words}']")


def centred(browser, node):
    browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", node)
    return node


def says(browser, panel, words):
    until(browser, lambda: words in panel.text)


def drag_a_person_then_reset(browser, panel):
    person = worded(find(panel, "td.fn"), "P3")
    ActionChains(browser).drag_and_drop(person, find(panel, "td.tp")).perform()
    says(browser, panel, "P3 moved from FN to TP")
    assert find(panel, "td.tp .count").text == "3"
    worded(panel, "Reset").click()
    until(browser, lambda: find(panel, "td.tp .count").text == "2")


def press_arrows_then_drag_the_line(browser, panel):
    slider = find(panel, SLIDERS)
    start = int(slider.get_property("value"))
    slider.send_keys(Keys.UP, Keys.RIGHT, Keys.RIGHT, Keys.DOWN)
    says(browser, panel, "Threshold went from")
    assert int(slider.get_property("value")) == start + 2
    knob = find(panel, ".knob")
    before = knob.rect["x"]
    ActionChains(browser).drag_and_drop_by_offset(knob, -60, 0).perform()
    until(browser, lambda: abs(find(panel, ".knob").rect["x"] - (before - 60)) < 10)
    assert int(slider.get_property("value")) < start


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    """The trial notebook's panels, in the server that `course lab` starts."""
    folder, port = tmp_path_factory.mktemp("course"), free_port()
    trial.write_notebook(folder / "trial.ipynb")
    course = shutil.which("course", path=f"{sys.prefix}/bin")
    with serving([course, "lab", folder, "--no-browser", f"--port={port}"], port):
        browser.get(f"http://localhost:{port}/doc/tree/trial.ipynb?token={TOKEN}")
        until(browser, lambda: "| Idle" in find(browser, "#jp-main-statusbar").text)
        until(browser, lambda: not browser.find_elements(By.ID, "jupyterlab-splash"))
        worded(find(browser, ".lm-MenuBar"), "Run").click()
        worded(find(browser, ".lm-Menu"), "Run All Cells").click()

        def panels():
            return browser.find_elements(By.CSS_SELECTOR, ".cl-panel")

        until(browser, lambda: len(panels()) == len(trial.PANELS))
        yield lambda number: centred(browser, panels()[number])


def test_in_jupyterlab_keys_drags_and_buttons_work(browser, lab):
    drag_a_person_then_reset(browser, lab(trial.PEOPLE))
    press_arrows_then_drag_the_line(browser, lab(trial.THRESHOLD))
    find(lab(trial.MATRIX), "[type=number]").send_keys(Keys.END, "2", Keys.ENTER)
    says(browser, lab(trial.MATRIX), "went from 1 to 12")
    for number in trial.PANELS:
        lab(number).screenshot(str(trial.screenshot_path(f"firefox_lab_{number}")))


def test_in_jupyterlab_an_upload_is_evaluated(browser, lab, tmp_path):
    (pilot := tmp_path / "pilot.csv").write_text(trial.PILOT, encoding="utf-8")
    panel = lab(trial.OWN_FILE)
    find(panel, "[type=file]").send_keys(str(pilot))
    says(browser, panel, "pilot.csv, 4 rows")
    assert "0.750" in panel.text


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """It has its own copy of Python, so that Firefox asks no other host for one."""
    folder = tmp_path_factory.mktemp("lessons")
    shutil.copy(NOTEBOOKS / f"{LESSON}.ipynb", folder)
    return site_lesson.export(folder, site_lesson.cells(), "--live", "--python", str(PYODIDE))


def live(browser, number):
    figure = centred(browser, browser.find_elements(By.CSS_SELECTOR, "figure.panel")[number])
    return centred(browser, until(browser, lambda: find(figure, ".cl-panel")))


def call(browser, function, *arguments):
    return browser.execute_script(f"return ({function})(...arguments)", *arguments)


def step(browser, panel, twin, chance):
    """As site_walk.step, by keyboard."""
    node = call(browser, site_walk.PICK, panel, chance.random())
    name = call(browser, "(node) => node.closest('.cl-control')?.dataset.control", node)
    kind = node.get_property("type")
    if kind == "button":
        label = node.get_property("textContent")
        node.send_keys(Keys.ENTER)
        site_walk.press(twin, name, label)
    elif kind == "number":
        node.send_keys(Keys.END, str(chance.randrange(10)), Keys.ENTER)
        twin.move({name: float(node.get_property("value"))})
    else:
        node.send_keys(*chance.choices([Keys.LEFT, Keys.RIGHT, Keys.END], [4, 6, 1], k=3))
        site_walk.slide(twin, name, node.get_attribute("aria-valuetext"))


def wait_until_it_shows(browser, panel, twin):
    wanted = site_walk.expected(twin)
    until(browser, lambda: site_walk.seen(*call(browser, site_walk.SHOWN, panel)) == wanted)


@pytest.mark.parametrize("is_served", [False, True], ids=["from disk", "under a sub-path"])
def test_on_a_seeded_walk_the_site_shows_what_cpython_computes(browser, site, is_served):
    with site_walk.served(site) if is_served else nullcontext(f"{site.as_uri()}/") as address:
        browser.get(f"{address}01_mine.html")
        for number, name in enumerate(site_lesson.WHOLE | site_lesson.COMPUTED):
            panel, twin = live(browser, number), site_lesson.twin(name)
            chance = random.Random(f"{name} {is_served}")
            for _ in range(10):
                step(browser, panel, twin, chance)
                wait_until_it_shows(browser, panel, twin)
        browser.get(f"{address}work-it-out.html#kind=2x2&tp=43&fn=7&fp=12&tn=138")
        says(browser, find(browser, ".working"), "0.905")
        browser.save_screenshot(trial.screenshot_path("firefox_site_work_it_out"))


def test_an_endless_loop_is_stopped_and_the_next_function_is_marked(browser, site):
    browser.get((site / "01_mine.html").as_uri())
    box = centred(browser, browser.find_elements(By.CSS_SELECTOR, ".practice")[1])
    for body, remark in [("sum(iter(int, 1))", "stopped"), ("sum(correct) / sum(sizes)", "Right")]:
        find(box, "textarea").clear()
        find(box, "textarea").send_keys(f"def pooled_folds(correct, sizes): return {body}")
        centred(browser, worded(box, "Check")).click()
        says(browser, box, remark)


def test_from_disk_python_comes_from_a_server_that_stands_in_for_the_cdn(
    browser, tmp_path, monkeypatch
):
    with site_walk.served(PYODIDE) as address:
        monkeypatch.setattr(python_files, "PYODIDE_CDN", address)
        site = site_lesson.export(tmp_path, [], "--live")
        browser.get(f"{site.as_uri()}/work-it-out.html#kind=2x2&tp=43&fn=7&fp=12&tn=138")
        says(browser, find(browser, ".working"), "0.905")


def test_from_disk_a_lesson_is_dragged_and_its_question_answers(browser, site):
    browser.get((site / f"{LESSON}.html").as_uri())
    drag_a_person_then_reset(browser, live(browser, 0))
    press_arrows_then_drag_the_line(browser, live(browser, -1))
    choices = centred(browser, find(browser, ".choices"))
    for button in choices.find_elements(By.TAG_NAME, "button"):
        centred(browser, button).click()
    assert "Right." in choices.text and "Not this one." in choices.text
    browser.save_screenshot(trial.screenshot_path("firefox_site_question"))
