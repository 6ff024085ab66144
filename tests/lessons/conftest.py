import ast
import contextlib
import io
import re
from functools import cache

import pytest

from course_lib.explore.panel import Panel
from course_lib.notebook_files import lessons, read_lesson

NUMBER = re.compile(r"(?<![\w.,])\d+(?:,\d{3})*(?:\.\d+)?%?")


def plain(markdown):
    unlinked = re.sub(r"\]\([^)]*\)|```.*?```", "", markdown, flags=re.DOTALL)
    return " ".join(re.sub(r"[*`]|</?\w+>", "", unlinked).split())


class Lesson:
    """A lesson run in this process: its variables (`names`), its `panels` and its `prose`."""

    def __init__(self, path):
        cells = read_lesson(path).cells
        self.prose = plain("\n".join(c.source for c in cells if c.cell_type == "markdown"))
        self.names, self.panels = {}, []
        with contextlib.redirect_stdout(io.StringIO()):
            for cell in cells:
                if cell.cell_type == "code":
                    self._run(ast.parse(cell.source).body)

    def _run(self, statements):
        last = statements.pop().value if isinstance(statements[-1], ast.Expr) else ast.Constant(0)
        exec(compile(ast.Module(statements, []), "cell", "exec"), self.names)
        expression = ast.fix_missing_locations(ast.Expression(last))
        shown = eval(compile(expression, "cell", "eval"), self.names)
        if isinstance(shown, Panel):
            self.panels.append(shown)

    def claims(self, *phrases, given=""):
        """Each phrase, made from computed values, is in the prose, and no figure is left over.

        A figure is any number with decimals or a percent sign, or above 12. `given` lists those
        that are no result: years, citations, minutes to read, and settings to try.
        """
        assert [phrase for phrase in phrases if plain(phrase) not in self.prose] == []
        checked = set(NUMBER.findall(" ".join([*phrases, given])))
        figures = {n for n in NUMBER.findall(self.prose) if not (n.isdigit() and int(n) <= 12)}
        assert figures - checked == set()


@cache
def _lesson(number):
    [path] = [path for path in lessons() if path.name.startswith(number)]
    return Lesson(path)


@pytest.fixture
def lesson():
    def opened(number):
        found = _lesson(number)
        for panel in found.panels:
            panel.reset()
        return found

    return opened
