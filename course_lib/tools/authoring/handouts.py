"""Makes a blank homework notebook from its solution notebook."""

import hashlib
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat

from course_lib.homework import parcel
from course_lib.homework.assignment import Assignment
from course_lib.homework.draws import PRACTICE_ID
from course_lib.homework.notebook_format import (
    FORMAT,
    METADATA_KEY,
    OPENS,
    Cell,
    Opening,
    opening,
    read_notebook,
)
from course_lib.homework.sealed import seal
from course_lib.refusal import Refusal
from course_lib.tools.notebook_files import KERNEL

# "# Solution" opens a code cell that is left out, and "**Solution" a Markdown cell.
_SOLUTION = re.compile(r"\s*(#+|\*\*)\s*solution", re.IGNORECASE)
_SETS_ID = re.compile(r"""^STUDENT_ID\s*=\s*(?:"[^"\n]*"|'[^'\n]*'|[^#\n]*[^#\s])""", re.MULTILINE)
_FOLDED = {"jupyter": {"source_hidden": True}, "cellView": "form"}  # in JupyterLab, and in Colab
_NEW_CELL = {
    "code": nbformat.v4.new_code_cell,
    "markdown": nbformat.v4.new_markdown_cell,
    "raw": nbformat.v4.new_raw_cell,
}


@dataclass(frozen=True)
class Solution:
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
        return _opening(self.cells).homework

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
            if solved or not _SOLUTION.match(source)
        }


def handout(solution: Solution, edition: Assignment) -> bytes:
    code = solution.code_for(edition, f'"{PRACTICE_ID}"', solved=False)
    kept = [
        Cell(cell.kind, code.get(number, cell.source))
        for number, cell in enumerate(solution.cells, 1)
        if not _SOLUTION.match(cell.source)
    ]
    if carries_questions := edition.sealed or not edition.is_shipped:
        source = seal(edition) if edition.sealed else edition.source
        digests = {name: question.digest for name, question in edition.questions.items()}
        kept.insert(0, Cell("code", parcel.cell_for(edition.name, source, digests)))
    cells = [_NEW_CELL[c.kind](c.source, id=f"cell-{n}") for n, c in enumerate(kept, 1)]
    if carries_questions:
        cells[0].metadata.update(_FOLDED)
    ours = {"homework": edition.name, "format": FORMAT, "blank": _fingerprint(kept)}
    notebook = nbformat.v4.new_notebook(
        cells=cells,
        metadata={"kernelspec": KERNEL, "language_info": {"name": "python"}, METADATA_KEY: ours},
    )
    return (nbformat.writes(notebook) + "\n").encode()


def edition_of(path: Path) -> Opening:
    """Which homework, term and sealing a handout has: none, if there is no such handout."""
    return _opening(_read(path)[0])


def is_worked_in(path: Path) -> bool:
    cells, ours = _read(path)
    return path.exists() and ours.get("blank") != _fingerprint(cells)


def _read(path: Path) -> tuple[list[Cell], dict[str, Any]]:
    try:
        return read_notebook(path.read_bytes())
    except (Refusal, FileNotFoundError):
        return [], {}


def _opening(cells: list[Cell]) -> Opening:
    return opening("\n".join(cell.source for cell in cells if cell.kind == "code"))


def _fingerprint(cells: list[Cell]) -> str:
    # Running a notebook's last cell adds an empty one, which is nobody's work.
    filled = [cell for cell in cells if cell.source]
    return hashlib.sha256(json.dumps(filled).encode()).hexdigest()[:16]
