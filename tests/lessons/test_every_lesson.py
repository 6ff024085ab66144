"""What holds for every lesson, found by glob."""

import re

import pytest

import course_lib as cl
from course_lib.tools.notebook_files import NOTEBOOKS, course_notebooks, lessons, read_lesson
from tests.explore.driving import drive

LESSONS = lessons()
REFUSALS = {  # what a panel may say at a position that is impossible, or that needs an answer
    "05": ("There are only",),
    "06": ("same name",),
    "10": ("(in code, ", "cannot be both", "holds scores, not labels"),
}
every = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
every_notebook = pytest.mark.parametrize("path", course_notebooks(), ids=lambda path: path.stem)
CHOICES = re.compile(r"\n\n((?:- \*\*[A-D]\.\*\* .+\n?(?:  .+\n?)*)+)\Z")
ANSWER = re.compile(
    r"<details><summary><b>Show the answer</b></summary>\n\n(.*?)\n\n</details>", re.DOTALL
)


def texts(path):
    return [cell.source for cell in read_lesson(path).cells if cell.cell_type == "markdown"]


def prose(path):
    return "\n".join(texts(path))


def questions(path):
    """Each "predict" question to the end of its cell, and all the text after that."""
    cells = texts(path)
    for place, text in enumerate(cells):
        for question in text.split("**Predict first.**")[1:]:
            yield question.rstrip(), "\n".join(cells[place + 1 :])


@every
def test_every_control_goes_to_its_ends(path, lesson):
    panels = lesson(path.name[:2]).panels
    assert panels
    for panel in panels:
        assert panel.result is not None
        drive(panel, mixes=3, refusing=REFUSALS.get(path.name[:2], ()))


@every_notebook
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
def test_each_question_has_choices_and_an_answer_that_speaks_of_them_all(path):
    right = []
    for question, after in questions(path):
        choices = CHOICES.search(question)
        assert choices and "<details>" not in question, f"Choices must end the cell:{question}"
        letters = "".join(re.findall(r"^- \*\*(.)", choices[1], re.MULTILINE))
        assert letters in ("AB", "ABC", "ABCD"), question
        answer = ANSWER.search(after)[1]
        chosen = re.match(rf"\*\*([{letters}])\.\*\* ", answer)
        assert chosen, f"An answer starts with its letter: {answer}"
        assert set(re.findall(r"\*\*([A-D])\*\*", answer)) == set(letters) - {chosen[1]}, answer
        right.append(chosen[1])
    assert len(right) == prose(path).count("Predict first")
    assert len(right) < 3 or len(set(right)) > 1, "Vary the right letter."


@pytest.mark.parametrize("path", LESSONS[1:], ids=lambda path: path.stem)
def test_it_ends_with_two_or_three_readings(path):
    readings = prose(path).partition("## Further reading")[2]
    assert len(re.findall(r"^- ", readings, re.MULTILINE)) in (2, 3)


@every_notebook
def test_its_links_lead_to_a_file_and_a_heading(path):
    for name, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(path)):
        target = NOTEBOOKS / (name or path.name)
        assert target.is_file()
        if heading:
            headings = re.findall(r"^#+ (.+)", prose(target), re.MULTILINE)
            assert heading in [each.replace(" ", "-") for each in headings]


@every
def test_it_links_to_its_neighbours(path):
    links = re.findall(r"\]\(([^)#]+)", prose(path))
    place = LESSONS.index(path)
    neighbours = LESSONS if place == 0 else LESSONS[place - 1 : place + 2]
    assert {each.name for each in neighbours if each != path} <= set(links)


def test_every_panel_is_in_a_lesson():
    code = "".join(cell.source for path in LESSONS for cell in read_lesson(path).cells)
    assert [name for name in dir(cl.explore) if f"cl.explore.{name}(" not in code] == []
