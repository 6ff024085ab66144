import re

from course_lib.tools.notebook_files import NOTEBOOKS, lessons, read_lesson


def minutes(path):
    opening = " ".join(read_lesson(path).cells[0].source.replace(">", "").split())
    return int(re.search(r"about (\d+) minutes", opening)[1])


def test_the_figures_in_the_prose(lesson):
    start = lesson("00")
    [panel] = start.panels
    model = panel.result
    panel.set(dict.fromkeys("ADE", "well"))
    edited = panel.result
    panel.buttons["Always well"].click()
    assert (edited.fn - model.fn, model.fp - edited.fp, panel.result.tp) == (1, 2, 0)
    start.claims(
        f"right about {model.tp + model.tn} of the {model.total}, an accuracy of {model.accuracy}",
        f"It rises to {edited.accuracy:.3f}",
        f"also scores {panel.result.accuracy:.3f}",
        given="2022 2024",
    )


def test_the_short_path_takes_as_long_as_its_lessons(lesson):
    assert "two and a half hours" in lesson("00").prose
    assert abs(sum(minutes(lessons()[number]) for number in (1, 3, 4, 6)) - 150) <= 10


def test_it_lists_every_homework():
    text = lessons()[0].read_text(encoding="utf-8")
    homework = {path.name for path in (NOTEBOOKS / "homework").glob("*.ipynb")}
    assert set(re.findall(r"homework/(\w+\.ipynb)", text)) == homework
