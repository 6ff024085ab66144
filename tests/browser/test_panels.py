"""Every panel of every lesson in a browser: on a projector, on a phone, and by keyboard."""

import pytest
from axe_playwright_python.sync_playwright import Axe

import course_lib as cl
from course_lib.tools.notebook_files import lessons, read_lesson
from tests.browser.bare_page import bare_page
from tests.browser.driver import PROJECTOR, cut_off
from tests.lessons.conftest import lesson  # noqa: F401 (a fixture, which runs each lesson once)

PHONE = {"width": 360, "height": 720}
TABLET = {"width": 768, "height": 720}
LAB_CHROME = 130  # JupyterLab's menu, tabs, toolbar and status bar take this much of the height
OPERABLE = "select, input:not(.cl-readout), .cl-segments button, .cl-head button"
# Gives a control the focus, and returns its name and the keys that change it.
KEYS = """(panel, [operable, place]) => {
    const node = panel.querySelectorAll(operable)[place];
    const idle = node?.matches(":disabled, [aria-pressed=true]") || node?.innerText === "Reset";
    if (!node?.checkVisibility() || idle) return ["", []];
    node.focus();
    const name = node.ariaLabel || node.innerText;
    if (node.tabIndex < 0 || !name) throw new Error("No name or tab stop: " + node.outerHTML);
    if (node.matches("[type=range]")) {
        const keys = node.value > node.max / 2 ? ["ArrowLeft", "Home"] : ["ArrowRight", "End"];
        return [name, keys.slice(0, node.max > 2 ? 2 : 1)];
    }
    if (node.matches("select")) {
        return [name, [node.selectedIndex === node.length - 2 ? "ArrowUp" : "ArrowDown"]];
    }
    if (node.matches("[type=text]")) return ["", []];
    return [name, [node.matches("[type=number]") ? "ArrowUp" : "Space"]];
}"""
RESET = "(panel) => panel.querySelector('.cl-head > button:last-of-type').click()"
ALL_SLIDERS = """(panel, end) => panel.querySelectorAll("[type=range]").forEach((slider) => {
    if (slider.disabled || slider.max <= 2) return;
    slider.value = slider[end];
    slider.dispatchEvent(new Event("input"));
})"""
LAID_OUT = "new Promise((go) => requestAnimationFrame(() => requestAnimationFrame(go)))"
SCROLLS = "(panel) => panel.querySelectorAll(':is(.view, .scrolling)[tabindex]').length"


@pytest.fixture(scope="module")
def bare():
    with bare_page() as opened:
        opened.page.evaluate(Axe().axe_script)
        yield opened


def serious_faults(page, within, rules=None):
    options = {"resultTypes": ["violations"]} | ({"runOnly": rules} if rules else {})
    found = page.evaluate(
        "(given) => axe.run(...given).then((all) => all.violations)", [within, options]
    )
    return [
        (fault["id"], node["html"][:160], node["failureSummary"])
        for fault in found
        if fault["impact"] in ("serious", "critical")
        for node in fault["nodes"]
    ]


def height_of(shown):
    return shown.evaluate("(panel) => panel.offsetHeight")


def walk(bare, panel, shown):
    """Faults met on moving each control by keyboard, and then every slider to each end."""
    height = height_of(shown)
    if height > PROJECTOR["height"] - LAB_CHROME:
        yield "too tall", height
    for place in range(len(shown.query_selector_all(OPERABLE))):
        name, keys = shown.evaluate(KEYS, [OPERABLE, place])
        for key in keys:
            before = panel.values
            bare.press(key)
            if panel.values == before and name not in panel.buttons:
                yield name, key, "changed nothing"
            if abs(height_of(shown) - height) > 1:
                yield name, key, "changed the panel's height"
            yield from ((name, key, "cut off", part) for part in cut_off(shown))
        if keys:
            shown.evaluate(RESET)
            bare.settle()
    for end in ("min", "max"):  # several long numbers at once may wrap a line
        shown.evaluate(ALL_SLIDERS, end)
        bare.settle()
        if abs(height_of(shown) - height) > 1:
            yield "every slider", end, "changed the panel's height"


def saved_views(path):
    """The stills and the worked examples that the lesson's file holds."""
    outputs = (each for cell in read_lesson(path).cells for each in cell.get("outputs", []))
    forms = (output.get("data", {}).get("text/html", "") for output in outputs)
    return "".join(html for html in forms if "mathjax_ignore" in html)


@pytest.mark.parametrize("path", lessons(), ids=lambda path: path.stem)
def test_a_lessons_panels_work_for_everyone(bare, lesson, path):  # noqa: F811
    page, panels, faults = bare.page, lesson(path.name[:2]).panels, []
    page.set_viewport_size(PROJECTOR)
    elements = [each.element_handle() for each in bare.show(*panels)]
    stills = saved_views(path)
    assert stills.count("<img ") == stills.count(' src="data:')
    page.evaluate(
        "(html) => document.querySelector('main').insertAdjacentHTML('beforeend', html)", stills
    )
    faults += serious_faults(page, "main")
    page.evaluate("document.body.dataset.theme = 'dark'")
    faults += serious_faults(page, ".cl-panel", ["color-contrast"])
    page.evaluate("delete document.body.dataset.theme")
    for screen in (PHONE, TABLET, PROJECTOR):
        page.set_viewport_size(screen)
        page.evaluate(LAID_OUT)
        for panel, shown in zip(panels, elements, strict=True):
            faults += [(panel.title, screen, "cut off", part) for part in cut_off(shown)]
            faults += [(panel.title, screen, "scrolls sideways")] * shown.evaluate(SCROLLS)
    for panel, shown in zip(panels, elements, strict=True):
        faults += [(panel.title, *fault) for fault in walk(bare, panel, shown)]
    assert not faults + bare.errors, "\n".join(map(str, faults + bare.errors))


def test_a_phone_shows_the_first_lessons_controls_and_all_six_scores_at_once(bare, lesson):  # noqa: F811
    bare.page.set_viewport_size(PHONE)
    [shown] = bare.show(lesson("01").panels[0])
    scores = shown.locator(".scores").bounding_box()
    assert scores["y"] + scores["height"] < 660


def test_a_table_that_cannot_fit_a_phone_says_that_it_scrolls(bare):
    bare.page.set_viewport_size(PHONE)
    [shown] = bare.show(cl.explore.multiclass(cl.from_counts([[100_000] * 12] * 12)))
    sign = "(box) => getComputedStyle(box, '::before').content"
    assert "Scroll sideways" in shown.locator(".scrolling[tabindex]").evaluate(sign)
