"""A notebook with Jupyter's slideshow metadata, shown as slides.

A page holds each cell in an element with that cell's `attributes`, and has `STYLE` and `SCRIPT`
in its head. The script then gathers the cells into slides.
"""

from pathlib import Path

from markupsafe import Markup
from nbformat import NotebookNode

_FILES = Path(__file__).with_name("slides")
_SCRIPTS = ("deck.js", "fitting.js", "speaker.js", "keys.js")
_SOURCES = [(_FILES / name).read_text(encoding="utf-8") for name in _SCRIPTS]

STYLE = Markup((_FILES / "deck.css").read_text(encoding="utf-8"))
SCRIPT = Markup("\n".join(["(() => {", *_SOURCES, "})();"]))


def slide_type(cell: NotebookNode) -> str:
    """One of "slide", "subslide", "fragment", "notes", "skip" and "-", which continues a slide."""
    return cell.metadata.get("slideshow", {}).get("slide_type") or "-"


def is_deck(notebook: NotebookNode) -> bool:
    return any(slide_type(cell) in ("slide", "subslide") for cell in notebook.cells)


def attributes(cell: NotebookNode) -> Markup:
    tags = " ".join(cell.metadata.get("tags", []))
    return Markup('data-cell="{}" data-tags="{}"').format(slide_type(cell), tags)


def shows_code(cell: NotebookNode) -> bool:
    """Code is on its slide unless the cell is collapsed in JupyterLab."""
    return not cell.metadata.get("jupyter", {}).get("source_hidden")
