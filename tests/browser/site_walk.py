"""Makes the same moves on an exported panel and on its twin in Python, and compares the two."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from bs4 import BeautifulSoup

from course_lib.tools.site.python_files import PYODIDE_CDN

PYODIDE = Path(__file__).parents[2] / "node_modules" / "pyodide"
NOT_RECORDED = "This position was not recorded"
PICK = """(panel, share) => {
    const kinds = "[type=range], [type=number], select, button:not([aria-pressed=true])";
    const usable = [...panel.querySelectorAll(kinds)]
        .filter((node) => !node.disabled && node.checkVisibility({visibilityProperty: true}));
    return usable[Math.floor(share * usable.length)];
}"""
SHOWN = """(panel) => {
    const view = panel.querySelector(".cl-refused .cl-refusal") ?? panel.querySelector(".view");
    const copy = view.cloneNode(true);
    for (const slot of copy.querySelectorAll("[data-slot]")) slot.replaceChildren();
    const drawn = [...view.querySelectorAll("[data-picture]")]
        .filter((each) => each.naturalWidth ?? each.href.baseVal);
    return [copy.textContent, drawn.map((each) => each.dataset.picture)];
}"""


def serve_python(page):
    """Answer for Pyodide's CDN with npm's copy. Returns a list of the files asked for."""
    assert PYODIDE.is_dir(), "Run npm ci first: the site's tests need its copy of Pyodide."
    asked = []

    def answer(route):
        asked.append(route.request.url.removeprefix(PYODIDE_CDN))
        route.fulfill(path=PYODIDE / asked[-1], headers={"Access-Control-Allow-Origin": "*"})

    page.context.route(f"{PYODIDE_CDN}*", answer)
    return asked


class _QuietHandler(SimpleHTTPRequestHandler):
    def end_headers(self):
        self.send_header("Access-Control-Allow-Origin", "*")  # as the CDN does
        super().end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def served(site):
    """Yields the site's address on a plain static server, under a sub-path."""
    handler = partial(_QuietHandler, directory=site.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{site.name}/"
        finally:
            server.shutdown()


def live_panel(page, number):
    figure = page.locator("figure.panel").nth(number)
    figure.evaluate("figure => figure.scrollIntoView()")
    figure.locator(".change").wait_for()
    return figure.locator(".cl-panel")


def expected(twin):
    """The twin's view, in the form that `seen` gives."""
    view = BeautifulSoup(twin.html, "html.parser")
    for slot in view.select("[data-slot]"):
        slot.clear()
    return seen(view.get_text(), twin.frame()["pictures"])


def seen(text, pictures):
    return "".join(text.split()), set(pictures)


def is_showing(panel, twin):
    """False where the page says that it has no recording. Any other difference fails."""
    wanted = expected(twin)
    for _ in range(1500):  # Python may be starting
        text, pictures = panel.evaluate(SHOWN)
        shown = seen(text, pictures)
        if shown == wanted or NOT_RECORDED in text:
            return shown == wanted
        panel.page.wait_for_timeout(20)
    raise AssertionError(f"{twin.title} at {twin.values}:\n{shown[0]}\nis not\n{wanted[0]}")


def step(panel, twin, chance, touch):
    """Operates any one control, by finger or by keyboard."""
    node = panel.evaluate_handle(PICK, chance.random()).as_element()
    kind, name = node.evaluate("node => [node.type, node.closest('.cl-control')?.dataset.control]")
    if kind == "button":
        label = node.text_content()
        node.tap() if touch else node.press("Enter")
        press(twin, name, label)
    elif kind == "select-one":
        others = "node => [...node].filter((o) => !o.disabled && !o.selected).map((o) => o.value)"
        options = node.evaluate(others)
        twin.move({name: int(node.select_option(chance.choice(options))[0])})
    elif kind == "number":
        node.fill(str(chance.randrange(200)))
        node.press("Enter")
        twin.move({name: float(node.input_value())})
    else:
        if touch:
            box = node.bounding_box()
            node.tap(position={"x": chance.uniform(2, box["width"] - 2), "y": box["height"] / 2})
        else:
            for key in chance.choices(["ArrowLeft", "ArrowRight", "End"], [4, 6, 1], k=3):
                node.press(key)
        slide(twin, name, node.get_attribute("aria-valuetext"))


def _control(twin, name):
    return next(each for each in twin.layout()["controls"] if each["name"] == name)


def press(twin, name, label):
    """Press a preset, or else an option of the switch `name`."""
    if name is None:
        twin.buttons[label].click()
    else:
        twin.move({name: _control(twin, name)["labels"].index(label)})


def slide(twin, name, words):
    """Move a slider to the value that the page's slider reads out."""
    control = _control(twin, name)
    if "labels" in control:
        twin.move({name: control["labels"].index(words)})
        return
    number = float(words.replace(",", "").replace("−", "-").rstrip("%"))
    position = (number / (100 if "%" in words else 1) - control["min"]) / control["step"]
    opening = twin.layout()["actions"][len(twin.buttons) - 1]["changes"][name]
    is_opening = abs(position - opening) < 0.051 < abs(position - round(position))  # such as 2/3
    twin.move({name: opening if is_opening else round(position)})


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
