"""Each question's wording and solution, as HTML, from the handout and the teacher's solution."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import mistune
from latex2mathml.converter import convert
from markupsafe import escape

from course_lib.homework.assignment import Assignment
from course_lib.homework.notebook_format import Cell, is_solution, opening, read_notebook
from course_lib.refusal import Refusal
from course_lib.tools.editions import Issued
from course_lib.tools.notebook_files import NOTEBOOKS

_HEADING = re.compile(r"^#{1,6} .*$", re.MULTILINE)


@dataclass
class Section:
    """The cells that belong to one question."""

    wording: list[str] = field(default_factory=list)
    solution: list[Cell] = field(default_factory=list)

    @property
    def wording_html(self) -> str:
        return _html("\n\n".join(self.wording))

    @property
    def solution_html(self) -> str:
        return "".join(map(_cell_html, self.solution))


def sections(assignment: Assignment) -> dict[str, Section]:
    """The present solution of each question, and the wording that most of the class was handed."""
    found, issued = _sections(assignment, _solution_cells(assignment)), Issued.of(assignment)
    for edition in issued.editions:
        if edition.name == issued.usual:
            for name, handed in _sections(assignment, edition.cells).items():
                found[name].wording = handed.wording
    return found


def _sections(assignment: Assignment, cells: Iterable[Cell]) -> dict[str, Section]:
    """A question's wording is the text between its heading and the first code that names it."""
    found = {name: Section() for name in assignment.questions}
    text: list[str] = []  # since the last heading or code cell
    current = None
    for cell in cells:
        if is_solution(cell):
            if current:
                current.solution.append(cell)
        elif cell.kind == "markdown":
            *before, rest = _HEADING.split(cell.source)
            text = [rest] if before else [*text, rest]
        elif named := [q.name for q in assignment.questions.values() if _names(cell, q.name)]:
            if current is not found[named[0]] and not found[named[0]].wording:
                current = found[named[0]]
                current.wording = text
            text = []
    return found


def _names(cell: Cell, question: str) -> bool:
    return bool(re.search(rf"""\(\s*["']{question}["']|\b{question}_answer\b""", cell.source))


def _solution_cells(assignment: Assignment) -> list[Cell]:
    own = Path(assignment.file).parents[1] / "solutions"
    for path in [*sorted(own.glob("*.ipynb")), *sorted(NOTEBOOKS.glob("solutions/*.ipynb"))]:
        try:
            cells, _ = read_notebook(path.read_bytes())
        except Refusal:
            continue
        code = "\n".join(cell.source for cell in cells if cell.kind == "code")
        if assignment.is_called(opening(code).homework):
            return cells
    return []


def _cell_html(cell: Cell) -> str:
    if cell.kind != "code":
        return _html(cell.source)
    code = re.sub(r"(?im)^# *(solution\W*|ruff:.*)\n", "", cell.source)
    return f"<pre>{escape(code)}</pre>"


class _Renderer(mistune.HTMLRenderer):
    """A page is sent on its own, so it cannot point to the files beside the notebook."""

    def link(self, text: str, url: str, title: str | None = None) -> str:
        return super().link(text, url, title) if url.startswith("http") else text

    def image(self, text: str, url: str, title: str | None = None) -> str:
        return f"[A picture in the notebook: {text}]"

    def inline_math(self, text: str, display: str = "inline") -> str:
        # The converter copies these into the page unescaped, and its errors have no common class.
        if not re.search(r"\\(text|[hm]box|operatorname)\w*\s*\{[^}]*<|\\href", text):
            with suppress(Exception):
                return convert(text, display=display)
        return f"<code>{escape(text)}</code>"

    def block_math(self, text: str) -> str:
        return self.inline_math(text, "block")


def _html(markdown: str) -> str:
    return str(mistune.create_markdown(renderer=_Renderer(), plugins=["table", "math"])(markdown))
