"""Makes a blank homework notebook from its solution notebook."""

import ast
import contextlib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import nbformat

from course_lib.homework import parcel
from course_lib.homework.assignment import Assignment
from course_lib.homework.draws import PRACTICE_ID
from course_lib.homework.notebook_format import (
    FORMAT,
    METADATA_KEY,
    OPENS,
    Cell,
    blank_fingerprint,
    code_of,
    is_solution,
    may_be_for_students,
    opening,
    read_notebook,
    stray_label,
)
from course_lib.homework.sealed import seal
from course_lib.refusal import Refusal
from course_lib.tools.authoring.marking_notes import source_without_notes
from course_lib.tools.notebook_files import KERNEL

_ID_STEP = "1. Put your student ID in the next cell and run it."
_FIRST_STEPS = (
    "1. Run the folded cell at the very top, which holds the questions. Then put your student ID "
    "in the next cell and run it."
)
_SETS_ID = re.compile(r"""^STUDENT_ID\s*=\s*(?:"[^"\n]*"|'[^'\n]*'|[^#\n]*[^#\s])""", re.MULTILINE)
_FOLDED = {"jupyter": {"source_hidden": True}, "cellView": "form"}  # in JupyterLab, and in Colab
_NEW_CELL = {
    "code": nbformat.v4.new_code_cell,
    "markdown": nbformat.v4.new_markdown_cell,
    "raw": nbformat.v4.new_raw_cell,
}


@dataclass(frozen=True)
class Solution:
    """A teacher's notebook, with the wording of each question and a solution."""

    path: Path
    cells: list[Cell]

    @classmethod
    def read(cls, path: Path) -> "Solution":
        try:
            return cls(path, read_notebook(path.read_bytes())[0])
        except Refusal as problem:
            raise Refusal(f"'{path}': {problem}.") from None

    @property
    def homework(self) -> str:
        return opening("\n".join(code_of(self.cells))).homework

    def check_labels(self) -> None:
        """Refuse a cell that may be a solution or an instruction: either guess could do harm."""
        for number, cell in enumerate(self.cells, 1):
            if may_be_for_students(cell):
                start = cell.source.strip().partition("\n")[0][:60]
                raise Refusal(
                    f"'{self.path}', cell {number}, begins {start!r}. Is it for the students? If "
                    'so, begin it with another word. If not, begin it with "**Solution.**".'
                )
            if line := stray_label(cell):
                label = "# Solution" if cell.kind == "code" else "**Solution.**"
                raise Refusal(
                    f"'{self.path}', cell {number}, would go into the handout with the line "
                    f"{line.strip()[:60]!r}. If that is for the students, reword it. If not, put "
                    f'it in a cell of its own that begins with "{label}".'
                )

    def code_for(self, edition: Assignment, student: str, *, solved: bool) -> dict[int, str]:
        """The code cells by number, set to this edition. `student` is Python that gives the ID."""
        code = {n: cell.source for n, cell in enumerate(self.cells, 1) if cell.kind == "code"}
        opens = next(n for n, source in code.items() if OPENS.search(source))
        if not any(_SETS_ID.search(source) for n, source in code.items() if n <= opens):
            raise Refusal(f"'{self.path}' needs the line `STUDENT_ID = \"practice\"` at its top.")
        arguments = f'"{edition.name}", STUDENT_ID'
        arguments += f', term="{edition.term}"' if edition.term else ""
        arguments += ", sealed=True" if edition.sealed else ""
        code[opens] = OPENS.sub(lambda call: f"{call['before']}{arguments})", code[opens], count=1)
        return {
            number: _SETS_ID.sub(f"STUDENT_ID = {student}", source)
            for number, source in code.items()
            if solved or not is_solution(Cell("code", source))
        }


def handout(solution: Solution, edition: Assignment) -> bytes:
    """The notebook for students. Unless it is an open shipped one, it carries its questions."""
    code = solution.code_for(edition, f'"{PRACTICE_ID}"', solved=False)
    kept = [
        Cell(cell.kind, code.get(number, cell.source))
        for number, cell in enumerate(solution.cells, 1)
        if not is_solution(cell)
    ]
    if carries_questions := edition.sealed or not edition.is_shipped:
        starters = _starters(code.values())
        source = seal(edition, starters) if edition.sealed else source_without_notes(edition)
        kept = [Cell(kind, text.replace(_ID_STEP, _FIRST_STEPS)) for kind, text in kept]
        kept.insert(0, Cell("code", parcel.cell_for(edition.name, source)))
    cells = [_NEW_CELL[c.kind](c.source, id=f"cell-{n}") for n, c in enumerate(kept, 1)]
    if carries_questions:
        cells[0].metadata.update(_FOLDED)
    ours = {"homework": edition.name, "format": FORMAT, "blank": blank_fingerprint(kept)}
    notebook = nbformat.v4.new_notebook(
        cells=cells,
        metadata={"kernelspec": KERNEL, "language_info": {"name": "python"}, METADATA_KEY: ours},
    )
    return (nbformat.writes(notebook) + "\n").encode()


def is_worked_in(path: Path) -> bool:
    """Is there a file at this path that is not a handout as it was built?"""
    try:
        cells, ours = read_notebook(path.read_bytes())
    except Refusal:
        return True
    except FileNotFoundError:
        return False
    return ours.get("blank") != blank_fingerprint(cells)


def _starters(code: Iterable[str]) -> dict[str, str]:
    """The source of each function that the handout defines."""
    functions = {}
    for source in code:
        with contextlib.suppress(SyntaxError):  # a cell with a magic command
            for node in ast.parse(source).body:
                if isinstance(node, ast.FunctionDef):
                    functions[node.name] = ast.get_source_segment(source, node) or ""
    return functions
