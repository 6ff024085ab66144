"""Recognises the published solution of a shipped homework in a submission."""

import keyword
import re
from collections.abc import Iterable
from functools import cache

from course_lib.homework.assignment import Assignment
from course_lib.homework.notebook_format import code_of, is_solution, opening, read_notebook
from course_lib.tools.notebook_files import NOTEBOOKS

_TOKEN = re.compile(r"""#.*|"[^"\n]*"|'[^'\n]*'|\.?\w+|\S""")


def copied_questions(code: Iterable[str], assignment: Assignment) -> list[str]:
    """The questions that are answered with the published code, if most of them are.

    A few may match by chance, since a short answer can be written in few ways. Comments, layout
    and the names of variables make no difference.
    """
    if not assignment.is_shipped:
        return []
    handed_in, solutions = _outline("\n".join(code)), _solutions(assignment.name)
    copied = [
        name
        for name, question in assignment.questions.items()
        for cell in solutions
        if re.search(rf"\b{question.variable}\b", cell) and _outline(cell) in handed_in
    ]
    copied = list(dict.fromkeys(copied))
    return copied if 2 * len(copied) > len(assignment.questions) else []


@cache
def _solutions(homework: str) -> list[str]:
    for path in NOTEBOOKS.glob("solutions/*.ipynb"):
        cells, _ = read_notebook(path.read_bytes())
        if opening("\n".join(code_of(cells))).homework == homework:
            return code_of([cell for cell in cells if is_solution(cell)])
    return []


def _outline(code: str) -> str:
    """The code without its comments, commas and spaces, and with one word for every name."""
    tokens = [token for token in _TOKEN.findall(code) if token[0] not in "#,"]
    words = ["x" if t.isidentifier() and not keyword.iskeyword(t) else t for t in tokens]
    return " ".join(words).replace("'", '"')
