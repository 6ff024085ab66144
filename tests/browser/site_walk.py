"""Makes the same moves on an exported panel and on its twin in Python, and compares the two."""

from bs4 import BeautifulSoup

from course_lib.explore.kit.stage.positions import position_of

_PICK = """(panel, share) => {
    const kinds = "[type=range], [type=number], select, button:not([aria-pressed=true])";
    const usable = [...panel.querySelectorAll(kinds)]
        .filter((node) => !node.disabled && node.checkVisibility({visibilityProperty: true}));
    return usable[Math.floor(share * usable.length)];
}"""
_SHOWN = """(panel) => {
    const view = panel.querySelector(".cl-refused .cl-refusal") ?? panel.querySelector(".view");
    const copy = view.cloneNode(true);
    for (const slot of copy.querySelectorAll("[data-slot]")) slot.replaceChildren();
    const drawn = [...view.querySelectorAll("[data-picture]")];
    return [copy.textContent, drawn.map((each) => each.getAttribute("src") ?? each.href.baseVal)];
}"""
NOT_RECORDED = "This position was not recorded"


def live_panel(page, number):
    figure = page.locator("figure.panel").nth(number)
    figure.evaluate("figure => figure.scrollIntoView()")
    figure.locator(".change").wait_for()
    return figure.locator(".cl-panel")


def is_showing(panel, twin):
    """False where the page says that it has no recording. Any other difference fails."""
    expected = BeautifulSoup(twin.html, "html.parser")
    for slot in expected.select("[data-slot]"):
        slot.clear()
    wanted = "".join(expected.get_text().split()), set(twin.frame()["pictures"].values())
    for _ in range(200):
        text, pictures = panel.evaluate(_SHOWN)
        shown = "".join(text.split()), set(pictures)
        if shown == wanted or NOT_RECORDED in text:
            return shown == wanted
        panel.page.wait_for_timeout(50)
    raise AssertionError(f"{twin.title} at {twin.values}:\n{shown[0]}\nis not\n{wanted[0]}")


def step(panel, twin, chance, touch):
    """Operates any one control, by finger or by keyboard."""
    node = panel.evaluate_handle(_PICK, chance.random()).as_element()
    kind, name = node.evaluate("node => [node.type, node.closest('.cl-control')?.dataset.control]")
    control = twin.controls.get(name)
    if kind == "button":
        label = node.text_content()
        node.tap() if touch else node.press("Enter")
        if control is not None:
            control.label = label
        elif label in twin.buttons:
            twin.buttons[label].click()
    elif kind == "select-one":
        options = node.evaluate("node => [...node].filter((o) => !o.disabled).map((o) => o.value)")
        twin.move({name: int(node.select_option(chance.choice(options))[0])})
    elif kind == "number":
        node.press(chance.choice(["ArrowUp", "ArrowDown"]))
        twin.move({name: float(node.input_value())})
    else:
        if touch:
            box = node.bounding_box()
            node.tap(position={"x": chance.uniform(2, box["width"] - 2), "y": box["height"] / 2})
        else:
            node.press(chance.choice(["ArrowLeft", "ArrowRight", "PageUp", "PageDown"]))
        twin.move({name: _setting(control, node.get_attribute("aria-valuetext"))})


def _setting(slider, words):
    if hasattr(slider, "options"):
        return slider._options_labels.index(words)
    number = float(words.replace(",", "").replace("−", "-").rstrip("%"))
    return round(position_of(slider, number / 100 if "%" in words else number))


def walk(panel, twin, chance, steps, touch=False):
    """How many of the steps had no recording. After each of those, Reset is pressed."""
    unrecorded = 0
    assert is_showing(panel, twin)
    for _ in range(steps):
        step(panel, twin, chance, touch)
        if not is_showing(panel, twin):
            unrecorded += 1
            panel.get_by_role("button", name="Reset").click()
            twin.reset()
            panel.get_by_text(NOT_RECORDED).wait_for(state="detached")
            assert is_showing(panel, twin)
    return unrecorded
