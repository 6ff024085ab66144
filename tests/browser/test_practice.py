"""Practice in JupyterLab, used as a student uses it."""

import re

import nbformat
import pytest
from playwright.sync_api import expect

from course_lib.homework.kinds.equation import figure
from course_lib.homework.practice.topics import EXERCISES
from tests.browser.driver import jupyterlab

CELLS = ['cl.your_turn("scores")', 'cl.practice("rand")', "cl.practice_paper()"]
SAVED = "JSON.parse(localStorage['course_lib.practice'])"


def save_notebook(path, cells):
    path.parent.mkdir(exist_ok=True)
    kernel = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}), path)


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("practice")
    sources = ["import course_lib as cl", *CELLS]
    save_notebook(folder / "my course" / "try.ipynb", [*map(nbformat.v4.new_code_cell, sources)])
    lesson = [nbformat.v4.new_markdown_cell(f"## {EXERCISES['scores'].section.heading}")]
    save_notebook(folder / "my course" / "01_binary_metrics.ipynb", lesson)
    expect.set_options(timeout=60_000)
    with jupyterlab(folder) as lab:
        lab.open("my course/try.ipynb")
        lab.run_all()
        expect(lab.page.locator(".cl-practice")).to_have_count(len(CELLS))
        yield lab


def press(card, name):
    card.get_by_role("button", name=name, exact=True).click()


def test_endless_practice_changes_topic_and_keeps_results(lab):
    card = lab.page.locator(".cl-practice").nth(1)
    card.get_by_label("Topic").select_option("own_data")
    expect(card.locator(".clp-question")).to_contain_text(re.compile("96%|One file holds"))
    first = card.locator(".clp-question").inner_text()
    press(card, "Show the working")
    expect(card.locator(".clp-working")).to_be_visible()
    press(card, "Another one")
    expect(card.locator(".clp-question")).not_to_have_text(first, use_inner_text=True)
    card.get_by_text("Your results").click()
    expect(card.locator(".clp-scores")).to_contain_text("Your own predictions0 of 1")
    press(card, "Forget my results")
    assert lab.page.evaluate(SAVED)["topics"] == {}


def test_a_paper_survives_running_its_cell_again_and_is_scored_by_topic(lab):
    card = lab.page.locator(".cl-practice").nth(2)
    press(card, "Start")
    expect(card.get_by_role("timer")).to_have_text("30 min left")
    card.locator("input").first.fill("1")
    draft = lab.page.evaluate(SAVED)["paper"]
    [exercise] = draft["answers"]
    parts = EXERCISES[exercise].problem(draft["seed"]).parts
    for place, part in enumerate(parts):
        card.locator("input").nth(place).fill(figure(part.right))
    lab.run_all()
    press(card, "Continue your paper")
    expect(card.locator("input").first).to_have_value(figure(parts[0].right))
    press(card, "Hand it in")
    expect(card.get_by_role("timer")).to_contain_text(f"{len(parts)} of ")
    expect(card.locator(".clp-scores li").last).to_contain_text("Binary metrics")


def test_a_slip_is_named_and_its_link_opens_the_lesson(lab):
    card = lab.page.locator(".cl-practice").first
    accuracy, precision, recall = (figure(p.right) for p in EXERCISES["scores"].problem("1").parts)
    for label, value in [("Accuracy", accuracy), ("Precision", precision), ("Recall", recall)]:
        card.get_by_label(label).fill(value)
    card.get_by_label("Recall").press("Enter")
    expect(card.get_by_role("status")).to_have_text("✓ All right.")
    press(card, "Hint")
    expect(card).to_contain_text("Hint 1 of 2.")
    card.get_by_label("Precision").fill(recall)
    press(card, "Check")
    expect(card).to_contain_text("Recall for precision.")
    card.get_by_role("link").click()
    lab.page.wait_for_function(
        "jupyterapp.shell.currentWidget?.context?.path === 'my course/01_binary_metrics.ipynb'",
        timeout=30_000,
    )
