"""Where the course's own notebooks are, and how to find and read a lesson."""

from pathlib import Path

import nbformat

from course_lib.refusal import Refusal

_PACKAGE = Path(__file__).parents[1]
# A wheel carries them inside the package; a checkout has them beside it.
NOTEBOOKS = (_PACKAGE if (_PACKAGE / "notebooks").is_dir() else _PACKAGE.parent) / "notebooks"
LECTURE = "lecture.ipynb"
REVISION = "revise.ipynb"
KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


def lessons(folder: Path = NOTEBOOKS) -> list[Path]:
    return sorted(folder.glob("[0-9][0-9]_*.ipynb"))


def guides(folder: Path = NOTEBOOKS) -> list[Path]:
    """The notebooks that stand beside the lessons, to be looked up when needed."""
    named = (folder / "background.ipynb", folder / "glossary.ipynb")
    return [path for path in named if path.is_file()]


def course_notebooks(folder: Path = NOTEBOOKS) -> list[Path]:
    """Every notebook but the homework: the lessons, the guides, the revision and the slides."""
    others = [path for path in (folder / REVISION, folder / LECTURE) if path.is_file()]
    return [*lessons(folder), *guides(folder), *others]


def read_lesson(path: Path) -> nbformat.NotebookNode:
    try:
        notebook = nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
        nbformat.validate(notebook)
    except (ValueError, AttributeError, nbformat.ValidationError) as problem:
        reason = str(problem).partition("\n")[0]
        raise Refusal(f"'{path}' is not a notebook that Jupyter can open: {reason}") from None
    return notebook
