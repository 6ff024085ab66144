"""What holds for every lesson, found by glob."""

import re

import pytest

import course_lib as cl
from course_lib.notebook_files import NOTEBOOKS, lessons, read_lesson
from tests.explore.driving import drive

LESSONS = lessons()
every = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


def prose(path):
    return "\n".join(c.source for c in read_lesson(path).cells if c.cell_type == "markdown")


@every
def test_every_control_goes_to_its_ends(path, lesson):
    panels = lesson(path.name[:2]).panels
    assert panels
    for panel in panels:
        assert panel.result is not None
        drive(panel, mixes=3)


@every
def test_it_is_saved_run_clean_and_small(path):
    text = path.read_text(encoding="utf-8")
    code = [cell for cell in read_lesson(path).cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert not [o for c in code for o in c.outputs if o.get("name") == "stderr" or "ename" in o]
    assert "vnd.jupyter.widget" not in text
    assert path.stat().st_size < 600_000


@every
def test_it_says_what_it_teaches_and_folds_its_answers(path):
    text = prose(path)
    assert "**You will learn**" in text and "**Time:**" in text
    assert text.count("<details>") == text.count("</details>") >= text.count("**Predict first") > 0


@every
def test_its_links_lead_somewhere_and_in_order(path):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", prose(path))
    assert [link for link in links if not (NOTEBOOKS / link).is_file()] == []
    place = LESSONS.index(path)
    neighbours = LESSONS if place == 0 else LESSONS[place - 1 : place + 2]
    assert {each.name for each in neighbours if each != path} <= set(links)


def test_every_panel_is_in_a_lesson():
    code = "".join(cell.source for path in LESSONS for cell in read_lesson(path).cells)
    assert [name for name in dir(cl.explore) if f"cl.explore.{name}(" not in code] == []
