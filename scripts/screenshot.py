"""Retake the README's picture: python -m scripts.screenshot"""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from course_lib.notebook_files import lessons
from tests.browser.driver import jupyterlab, operate

with TemporaryDirectory() as folder:
    lesson = Path(shutil.copy(lessons()[1], folder))
    with jupyterlab(folder, {"width": 1060, "height": 680}, device_scale_factor=1.5) as lab:
        lab.open(lesson.name)
        lab.run_all()
        panel = lab.panels[0]
        operate(panel, panel.get_by_role("slider", name="P3"))
        panel.evaluate("panel => panel.scrollIntoView({block: 'end'})")
        lab.page.wait_for_timeout(1000)  # for the toolbar to settle
        lab.page.screenshot(path=Path(__file__).parents[1] / "docs" / "screenshot.png")
