"""Runs a lesson and saves it so that it reads well with no kernel, the same bytes each time."""

from pathlib import Path
from typing import NamedTuple

import nbformat

from course_lib.refusal import Refusal
from course_lib.tools.atomic import write_files
from course_lib.tools.authoring.stale_figures import stale_cells
from course_lib.tools.notebook_files import KERNEL, NOTEBOOKS, read_lesson
from course_lib.tools.running import run_notebook

_WIDGET = "application/vnd.jupyter.widget-view+json"


class Rebuilt(NamedTuple):
    has_changed: bool
    stale_cells: list[str]  # a line on each text cell that quotes a figure of an earlier output


def rebuild(path: Path) -> Rebuilt:
    """Run a notebook, and save it with its new outputs. One that fails is left as it was."""
    before = path.read_bytes()
    notebook = read_lesson(path)
    # A lecturer who has run the edited lesson has replaced the outputs that its text was for.
    original = NOTEBOOKS / path.name
    earlier = [read_lesson(each) for each in (path, original) if each.is_file()]
    try:
        run_notebook(notebook, path.parent)
    except Refusal as problem:
        raise Refusal(f"'{path}' failed, and is unchanged.\n{problem}") from None
    _clean(notebook)
    after = (nbformat.writes(notebook) + "\n").encode()
    if path.read_bytes() != before:
        raise Refusal(f"'{path}' was saved by someone else while it ran. Build it again.")
    if after != before:
        write_files({path: after})
    return Rebuilt(after != before, stale_cells(notebook, earlier))


def _clean(notebook: nbformat.NotebookNode) -> None:
    for passing in ("widgets", "jupytext"):
        notebook.metadata.pop(passing, None)
    notebook.metadata.update(kernelspec=KERNEL, language_info={"name": "python"})
    notebook.nbformat_minor = 5
    for number, cell in enumerate(notebook.cells, start=1):
        cell.id = f"cell-{number}"
        for passing in ("execution", "scrolled", "collapsed", "lines_to_next_cell"):
            cell.metadata.pop(passing, None)
        for output in cell.get("outputs", []):
            # Without its kernel, a widget would show as "model not found".
            output.get("data", {}).pop(_WIDGET, None)
