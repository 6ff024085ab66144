"""Retake the README's animation of a drag: python -m scripts.animation"""

import io
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image, ImageDraw

from course_lib.tools.notebook_files import lessons
from tests.browser.driver import jupyterlab, middle

POINTER = np.array([(0, 0), (0, 19), (5, 15), (8, 22), (11, 21), (8, 14), (14, 14)])
DRAGS = [("P3", "tp"), ("P6", "tn"), ("P1", "fn")]
STEPS, STEP_MS, PAUSE_MS = 9, 60, 1600


def film(page, panel):
    """Each frame, with the pointer drawn in, and how long it stays."""
    box = panel.bounding_box()

    def frame(hand, milliseconds):
        page.mouse.move(*hand)
        page.wait_for_timeout(300)
        image = Image.open(io.BytesIO(page.screenshot(clip=box))).convert("RGB")
        corners = POINTER + hand - (box["x"], box["y"])
        ImageDraw.Draw(image).polygon(corners.ravel().tolist(), fill="white", outline="black")
        return image, milliseconds

    hand = np.array(middle(panel.locator("td.fp")))
    yield frame(hand, PAUSE_MS)
    for name, cell in DRAGS:
        start = np.array(middle(panel.locator(".token", has_text=name)))
        end = np.array(middle(panel.locator(f"td.{cell}"))) + (0, 25)
        yield from (frame(at, STEP_MS) for at in np.linspace(hand, start, STEPS))
        page.mouse.down()
        yield from (frame(at, STEP_MS) for at in np.linspace(start, end, STEPS))
        page.mouse.up()
        hand = end
        yield frame(hand, PAUSE_MS)


with TemporaryDirectory() as folder:
    lesson = Path(shutil.copy(lessons()[1], folder))
    with jupyterlab(folder) as lab:
        lab.open(lesson.name)
        lab.run_all()
        lab.panels[0].evaluate("panel => panel.scrollIntoView({block: 'center'})")
        (first, *rest), durations = zip(*film(lab.page, lab.panels[0]), strict=True)
    file = Path(__file__).parents[1] / "docs" / "drag.gif"
    first.save(file, save_all=True, append_images=rest, duration=durations, loop=0)
