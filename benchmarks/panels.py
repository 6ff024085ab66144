"""Key press to paint for every panel of every lesson, in JupyterLab and headless Chromium.

Each panel takes turns with a bare slider on the same page, so that both meet the same load.
"""

import random
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import nbformat

from benchmarks.report import against, header, row
from course_lib.tools.notebook_files import lessons, read_lesson
from tests.browser.driver import SLIDERS, jupyterlab, operate

TURNS, PRESSES_A_TURN = 2, 7
EVERY_STEP_IN = (0, 1, 2, 3, 4, 6)  # the lessons in which each panel must meet the step's target
BARE_SLIDER = """
import ipywidgets as w
_slider, _number = w.IntSlider(50), w.HTML("50")
_slider.observe(lambda change: setattr(_number, "value", str(change.new)), "value")
w.VBox([_slider, _number]).add_class("bare")
"""
# A page drops the frames that it holds when it hears that a panel is not pure.
PREFETCHING = """
import gc
from course_lib.explore.kit.panel import Panel
_panels = [each for each in gc.get_objects() if isinstance(each, Panel) and each.pure]
def _prefetching(allowed):
    for panel in _panels:
        panel.pure = allowed
        panel._refresh()
"""
LAG = """() => {
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (data) {
        window.lag ? setTimeout(() => send.call(this, data), window.lag) : send.call(this, data);
    };
}"""
# Times the next key press until the frame after the new view, with its pictures decoded.
STOPWATCH = """(box, selector) => {
    const shown = () => box.querySelector(selector);
    const old = shown(), before = old.innerHTML;
    let pressed;
    addEventListener("keydown", (key) => (pressed = key.timeStamp), {capture: true, once: true});
    window.painted = new Promise((done, fail) => {
        setTimeout(() => fail(new Error("The key changed nothing.")), 30000);
        const watch = new MutationObserver(async () => {
            if (!shown() || (shown() === old && old.innerHTML === before)) return;
            watch.disconnect();
            await Promise.all([...box.querySelectorAll("img")].map((image) => image.decode()));
            requestAnimationFrame(() => setTimeout(() => done(performance.now() - pressed)));
        });
        watch.observe(box, {subtree: true, childList: true, characterData: true});
    });
}"""
# A slider goes on to its end before it turns, so that it keeps meeting new values.
NEXT_KEY = """(node) => {
    if (node.matches("button")) return "Enter";
    const [now, high] = node.matches("select") ? [node.selectedIndex, node.length - 2]
        : node.matches("input") ? [+node.value, +node.max || Infinity]
        : [+node.ariaValueNow, +node.ariaValueMax];
    if (now >= high || now <= 0) node.back = now >= high;
    const keys = node.matches("select") ? ["Down", "Up"] : ["Up", "Down"];
    return "Arrow" + keys[+!!node.back];
}"""
MOVERS = (SLIDERS, ".noUi-handle", "[type=number]:enabled", "select", "[aria-pressed=false]")


def press(box, view: str, control) -> float:
    control.focus()
    key = control.evaluate(NEXT_KEY)
    box.evaluate(STOPWATCH, view)
    box.page.wait_for_timeout(random.uniform(100, 134))  # any phase of the 60 Hz frames
    box.page.keyboard.press(key)
    return box.page.evaluate("painted")


def show_threshold(panel) -> None:
    """Lesson 10 hides its threshold until the predictions are scores."""
    for preset in panel.get_by_role("button", name="Binary sample").all():
        operate(panel, preset)


def presses(box, view: str, turn: int) -> list[float]:
    """Milliseconds for each press of one control, which is already in use."""
    movers = next(found for kind in MOVERS if (found := box.locator(f"{kind}:visible").all()))
    control = movers[-turn % len(movers)]
    box.evaluate("box => box.scrollIntoView({block: 'center'})")
    press(box, view, control)
    box.page.wait_for_timeout(300)
    return [press(box, view, control) for _ in range(PRESSES_A_TURN)]


def measure(lab, panel) -> list[float]:
    """The bare slider; the panel with nothing prefetched; as it is; and with a slow kernel."""
    times = [[] for _ in range(4)]
    for turn in range(TURNS):
        times[0] += presses(lab.page.locator(".bare"), ".widget-html-content", turn)
        for taken, (prefetched, lag) in zip(times[1:], [(0, 0), (1, 0), (1, 200)], strict=True):
            lab.python(f"_prefetching(False), _prefetching({bool(prefetched)})")
            lab.page.evaluate("(ms) => (window.lag = ms)", lag)
            taken += presses(panel, ".change", turn)
        lab.page.wait_for_timeout(250)  # or a later message would overtake a delayed one
        lab.page.evaluate("window.lag = 0")
    return [median(taken) for taken in times]


def drag(lab, panel) -> str:
    if not panel.locator(SLIDERS).count():
        return "no slider"
    seen = lab.drag(panel)
    faults = [f"{seen[name]} {name}" for name in ("blank", "jumps") if seen[name]]
    return ", ".join(faults + ["wrong value"] * (not seen["right"])) or "clean"


def report(lab, number: int, panel) -> float:
    """Prints a panel's row, and gives the ratio of its step."""
    picture = (
        "(panel) => [...panel.querySelectorAll('[data-picture]')].map((p) => p.dataset.picture)"
    )
    show_threshold(panel)
    before = panel.evaluate(picture)
    bare, fetched, step, lagging = measure(lab, panel)
    redrawn = panel.evaluate(picture) != before
    held = number in EVERY_STEP_IN and panel.locator(SLIDERS).count()
    row(
        f"{number} {panel.locator('.title').first.inner_text()}",
        f"{bare:.0f}",
        against(step / bare, most=0.6 if held else float("inf")),
        against(lagging / bare, most=0.6 if held else float("inf")),
        against(fetched / bare, most=2.5 if redrawn else 1.5) + " (redrawn)" * redrawn,
        drag(lab, panel),
    )
    return step / bare


def main(wanted: tuple[str, ...] = ("",)) -> None:
    header("Lesson and panel", "Bare, ms", "A step", "With 200 ms", "Not prefetched", "Fast drag")
    steps = []
    with TemporaryDirectory() as folder, jupyterlab(folder) as lab:
        lab.page.evaluate(LAG)
        for path in (path for path in lessons() if path.name.startswith(wanted)):
            notebook, number = read_lesson(path), int(path.name[:2])
            notebook.cells += map(nbformat.v4.new_code_cell, [PREFETCHING, BARE_SLIDER])
            nbformat.write(notebook, Path(folder, path.name))
            lab.open(path.name)
            lab.run_all()
            panels = lab.panels[:1] if number == 10 else lab.panels  # one panel, three times
            steps += [report(lab, number, panel) for panel in panels]
    print(f"\nThe median step of {len(steps)} panels: {against(median(steps), most=0.6)}")


if __name__ == "__main__":  # python -m benchmarks.panels 01 04
    main(tuple(sys.argv[1:]) or ("",))
