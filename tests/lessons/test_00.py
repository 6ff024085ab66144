import re

from course_lib.tools.notebook_files import NOTEBOOKS, lessons, read_lesson
from tests.lessons.shown import figure

LECTURE_LESSONS = lessons()[1:7]


def text_of(path):
    return "\n".join(cell.source for cell in read_lesson(path).cells)


def test_the_figures_in_the_prose(lesson):
    start = lesson("00")
    [panel] = start.panels
    model = panel.result
    said = [
        f"correct for {model.tp + model.tn} of the {model.total} patients, "
        f"so its accuracy is {figure(panel, 'accuracy')}"
    ]
    panel.set(dict.fromkeys(["P1", "P4", "P5"], "well"))
    assert (panel.result.fn - model.fn, model.fp - panel.result.fp) == (1, 2)
    said.append(f"It rises to {figure(panel, 'accuracy')}")
    panel.buttons["Always well"].click()
    assert panel.result.tp == 0
    start.claims(*said, f"also scores {figure(panel, 'accuracy')}", given="2022 2024")


def test_the_short_path_takes_as_long_as_its_lessons_say(lesson):
    pages = [text_of(path).replace("\n> ", " ") for path in LECTURE_LESSONS]
    minutes = [int(re.search(r"The first (\d+) minutes", page)[1]) for page in pages]
    assert "two and a half hours" in lesson("00").prose
    assert abs(sum(minutes) - 150) <= 10


def test_the_short_path_holds_the_lecture_and_leaves_out_the_extras():
    parts = [text_of(path).partition("\n## Beyond the lecture\n") for path in LECTURE_LESSONS]
    assert all(heading for _, heading, _ in parts)
    short_path = " ".join(" ".join(before for before, _, _ in parts).split())
    panels = set(re.findall(r"cl\.explore\.(\w+)", short_path))
    assert panels >= {"binary", "screening", "costs", "averages", "knn", "loocv", "folds", "pairs"}
    assert not panels & {"threshold", "overfitting", "gene_selection", "cluster_map"}
    for term in ["micro-average", "supremum", "k-fold", "C(n, 2)"]:
        assert term in short_path


def test_the_student_works_something_out_in_each_lesson_of_the_lecture():
    for number, path in enumerate(LECTURE_LESSONS, start=1):
        lecture_part = text_of(path).partition("\n## Beyond the lecture\n")[0]
        assert "cl.your_turn(" in lecture_part
        assert ("cl.check_function(" in lecture_part) == (number in (1, 3, 4, 6))


def test_it_lists_every_homework_and_only_questions_that_exist():
    text = text_of(lessons()[0])
    links = re.findall(r"homework/(\w+\.ipynb)\)([^|]*)", text)
    assert {name for name, _ in links} == {p.name for p in NOTEBOOKS.glob("homework/*.ipynb")}
    for name, questions in links:
        for question in re.findall(r"q\d", questions):
            assert f"## {question}:" in text_of(NOTEBOOKS / "homework" / name)
    assert "(revise.ipynb)" in text
