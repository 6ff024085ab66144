import ast

import nbformat
import pytest

import course_lib as cl
from course_lib.tools.notebook_files import NOTEBOOKS


class Copy:
    """A student's copy of a notebook, to be edited as a student might."""

    def __init__(self, notebook, student_id):
        self.notebook = notebook
        self.cells = self.notebook.cells
        self.replace('"practice"', f'"{student_id}"')

    def find(self, text):
        """The place of the last code cell that holds the text."""
        return max(
            i for i, c in enumerate(self.cells) if c.cell_type == "code" and text in c.source
        )

    def replace(self, old, new):
        cell = self.cells[self.find(old)]
        cell.source = cell.source.replace(old, new)
        return self

    def insert_before(self, text, *sources):
        for source in sources:
            self.cells.insert(self.find(text), nbformat.v4.new_code_cell(source))
        return self

    def answer(self, question, source):
        return self.insert_before(f'hw.check("{question}", {question}_answer)\n#', source)

    def delete(self, text):
        del self.cells[self.find(text)]
        return self

    def bytes(self):
        return nbformat.v4.writes(self.notebook).encode()

    def save(self, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(self.bytes())
        return path


def shipped(folder, homework):
    [path] = (NOTEBOOKS / folder).glob(f"{homework}_*.ipynb")
    return nbformat.read(path, as_version=4)


def reworded(notebook):
    """The solution with a line added to each answer, or grading would know it as published."""
    for cell in notebook.cells:
        if cell.cell_type == "code" and cell.source.startswith("# Solution"):
            lines, last = cell.source.split("\n"), ast.parse(cell.source).body[-1]
            last = last.body[-1] if isinstance(last, ast.FunctionDef) else last
            lines.insert(last.lineno - 1, " " * last.col_offset + "pass")
            cell.source = "\n".join(lines)
    return notebook


@pytest.fixture(scope="session")
def solved():
    return lambda student_id, homework="hw1": Copy(
        reworded(shipped("solutions", homework)), student_id
    )


@pytest.fixture(scope="session")
def blank():
    return lambda student_id, homework="hw1": Copy(shipped("homework", homework), student_id)


@pytest.fixture(scope="session")
def work_through(solved):
    """Runs a solution notebook's code in this process, and gives back its variables."""
    compiled = {}

    def run(homework, student_id):
        if homework not in compiled:
            sources = [c.source for c in solved("?", homework).cells if c.cell_type == "code"]
            solutions = [source for source in sources if source.startswith("# Solution")]
            compiled[homework] = compile("\n".join(solutions), homework, "exec")
        variables = {"hw": cl.Homework(homework, student_id)}
        exec(compiled[homework], variables)
        return variables

    return run


@pytest.fixture
def no_trial(monkeypatch):
    """`course build` without its trial, which needs a kernel and has tests of its own."""
    monkeypatch.setattr("course_lib.tools.authoring.building.try_out", lambda *_: None)
