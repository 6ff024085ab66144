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
from course_lib.notebook_files import lessons, read_lesson
from tests.browser.driver import controls, jupyterlab, operate

TURNS, PRESSES_A_TURN = 6, 10
BARE_SLIDER = """
import ipywidgets as w
_slider, _number = w.IntSlider(50), w.HTML("50")
_slider.observe(lambda change: setattr(_number, "value", str(change.new)), "value")
w.VBox([_slider, _number]).add_class("bare")
"""
INTERACT = """
import matplotlib.pyplot as plt
from sklearn.metrics import ConfusionMatrixDisplay
def _show(threshold=0.5):
    ConfusionMatrixDisplay.from_predictions(lumps.actual == "malignant", lumps.score >= threshold)
    plt.show()
w.interact(_show, threshold=(0, 1, 0.01)).widget.add_class("interact");
"""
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
# A slider goes on to its end before it turns, so that it meets values that are not cached.
NEXT_KEY = """(node) => {
    const [now, low, high] = node.matches("select")
        ? [node.selectedIndex, 0, node.length - 1]
        : [+node.ariaValueNow, +node.ariaValueMin, +node.ariaValueMax];
    if (now >= high || now <= low) node.back = now >= high;
    const keys = node.matches(".noUi-handle") ? ["Right", "Left"] : ["Down", "Up"];
    return node.matches("input") ? "ArrowUp" : "Arrow" + keys[+!!node.back];
}"""


def press(box, view: str, control, key: str) -> float:
    control.focus()
    box.evaluate(STOPWATCH, view)
    box.page.wait_for_timeout(random.uniform(100, 134))  # any phase of the 60 Hz frames
    box.page.keyboard.press(key)
    return box.page.evaluate("painted")


def presses(box, view: str, count: int) -> list[float]:
    """Milliseconds for each press. The panel's sliders share them, or else its other controls."""
    kinds = (".noUi-target:not([disabled]) .noUi-handle", "input[type=number]:enabled", "select")
    movers = next((found for kind in kinds if (found := box.locator(kind).all())), [])
    box.evaluate("box => box.scrollIntoView({block: 'center'})")
    times = []
    for number in range(count):
        toggle = box.locator(".widget-toggle-button:not(.mod-active)").first
        control = movers[number * len(movers) // count] if movers else toggle
        times.append(press(box, view, control, control.evaluate(NEXT_KEY) if movers else "Enter"))
    return times


def slowest_switch(panel) -> str:
    """A switch or a menu may train or resample something the first time that it is used."""
    times = []
    for control in controls(panel):
        if control.evaluate("node => node.matches('select, .widget-toggle-button')"):
            menu = control.evaluate("node => node.matches('select')")
            key = control.evaluate(NEXT_KEY) if menu else "Enter"
            times.append(press(panel, ".view", control, key))
            operate(panel, panel.get_by_role("button", name="Reset"))
    return f"{max(times):,.0f}" if times else "none"


def in_turns(*contenders) -> list[float]:
    times = [[] for _ in contenders]
    for _ in range(TURNS):
        for (box, view), taken in zip(contenders, times, strict=True):
            taken += presses(box, view, PRESSES_A_TURN)
    return [median(taken) for taken in times]


def main(wanted: tuple[str, ...] = ("",)) -> None:
    header("Lesson and panel", "Kind", "ms", "Bare, ms", "Ratio", "Fast drag", "Slowest switch, ms")
    with TemporaryDirectory() as folder, jupyterlab(folder) as lab:
        versus = ""
        for path in (path for path in lessons() if path.name.startswith(wanted)):
            notebook, number = read_lesson(path), int(path.name[:2])
            added = [BARE_SLIDER] + [INTERACT] * (number == 1)
            notebook.cells += map(nbformat.v4.new_code_cell, added)
            nbformat.write(notebook, Path(folder, path.name))
            lab.open(path.name)
            lab.run_all()
            bare = lab.page.locator(".bare"), ".widget-html-content"
            for panel in lab.panels:
                title = panel.locator(".title").first.inner_text()
                kind, most = (
                    ("chart", 2.5) if panel.locator("img, image").count() else ("table", 1.4)
                )
                switch = slowest_switch(panel)
                if number == 10:  # its threshold is hidden until the predictions are scores
                    operate(panel, panel.get_by_role("button", name="Binary sample"))
                ours, floor = in_turns((panel, ".change"), bare)
                ratio = against(ours / floor, most=most)
                row(
                    f"{number} {title}",
                    kind,
                    f"{ours:.0f}",
                    f"{floor:.0f}",
                    ratio,
                    drag(lab, panel),
                    switch,
                )
            if number == 1:
                usual = lab.page.locator(".interact"), "img"
                ours, theirs, floor = in_turns((lab.panels[-1], ".change"), usual, bare)
                versus = (
                    f"\nThreshold panel {ours:.0f} ms, `interact` {theirs:.0f} ms: "
                    f"{against(theirs / ours, least=4)} faster. "
                    f"The bare slider, at {floor:.0f} ms, is {theirs / floor:.2f}× faster."
                )
        print(versus)


def drag(lab, panel) -> str:
    if not panel.locator(".noUi-handle").count():
        return "no slider"
    seen = lab.drag(panel)
    faults = [f"{seen[name]} {name}" for name in ("blank", "jumps") if seen[name]]
    return ", ".join(faults + ["wrong value"] * (not seen["right"])) or "clean"


if __name__ == "__main__":  # python -m benchmarks.panels 01 04
    main(tuple(sys.argv[1:]) or ("",))
