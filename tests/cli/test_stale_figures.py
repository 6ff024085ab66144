"""`course build` names the text cells that quote a figure whose output has changed."""

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from course_lib.tools.authoring.stale_figures import stale_cells


def printing(source, text):
    return new_code_cell(source, outputs=[new_output("stream", text=text)])


def lesson(output, near, far, source="score()"):
    cells = [printing(source, output), new_markdown_cell(near)]
    return new_notebook(cells=[*cells, printing("other()", "0.250"), new_markdown_cell(far)])


@pytest.mark.parametrize(
    ("before", "after", "near", "far", "named"),
    [
        ("MCC 0.000", "MCC 0.500", "It is exactly 0.", "It runs from 0 to 1.", ["0"]),
        ("0.571", "0.750", "It is about 0.57, or 57%.", "F1 was 0.571.", ["0.57, 57%", "0.571"]),
        ("0.571", "0.620", "It is about 0.6.", "", []),
        ("0.667", "0.750", "1 is the best. See [lesson 5](05_a.ipynb#0.667).", "", []),
        ("0.250", "0.300", "", "This one is 0.250.", []),
        ("0.500 0.500", "0.500 0.750", "Both are 0.500.", "", ["0.500"]),
        ("(4970, -0.25)", "(12, 0.25)", "4,970 people, and −0.25.", "", ["4,970, −0.25"]),
        ("5", "6", "P5 is in lesson 5.", "", []),
        ("0.571", "0.571", "It is 0.571.", "", []),
    ],
)
def test_a_figure_is_stale_if_its_output_has_changed(before, after, near, far, named):
    lines = stale_cells(lesson(after, near, far, "edited()"), [lesson(before, near, far)])
    assert [line.rpartition('": ')[2] for line in lines] == named


def test_an_added_cell_hides_nothing():
    edited = lesson("0.750", "**F1** is 0.571.", "", "edited()")
    edited.cells.insert(0, new_code_cell("import pandas"))
    assert stale_cells(edited, [lesson("0.571", "", "")]) == ['cell 3, "F1 is 0.571.": 0.571']
