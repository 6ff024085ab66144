import re
from functools import cache

import pytest

from course_lib.tools.notebook_files import course_notebooks, read_lesson
from tests.lessons.running import panels_of, run_notebook

NUMBER = re.compile(r"(?<![\w.,])\d+(?:,\d{3})*(?:\.\d+)?%?")


def plain(markdown):
    unlinked = re.sub(r"\]\([^)]*\)|```.*?```", "", markdown, flags=re.DOTALL)
    return " ".join(re.sub(r"[*`]|</?\w+>", "", unlinked).split())


class Lesson:
    """A lesson run in this process: its variables (`names`), its `panels` and its `prose`."""

    def __init__(self, path):
        cells = read_lesson(path).cells
        self.prose = plain("\n".join(c.source for c in cells if c.cell_type == "markdown"))
        self.names, self.runs = run_notebook(c.source for c in cells if c.cell_type == "code")
        self.panels = panels_of(self.runs)

    def claims(self, *phrases, given=""):
        """Each phrase, made from computed values, is in the prose, and no figure is left over.

        A figure is any number with decimals or a percent sign, or above 12. `given` lists those
        that are no result: years, citations, minutes to read, and settings to try. The further
        reading, which ends a lesson, is left out.
        """
        assert [phrase for phrase in phrases if plain(phrase) not in self.prose] == []
        checked = set(NUMBER.findall(" ".join([*phrases, given])))
        taught = self.prose.partition("## Further reading")[0]
        figures = {n for n in NUMBER.findall(taught) if not (n.isdigit() and int(n) <= 12)}
        assert figures - checked == set()


_lesson = cache(Lesson)


@pytest.fixture
def lesson():
    def opened(number):
        """By its number, such as "04", or any notebook by its name."""
        [path] = [path for path in course_notebooks() if path.name.startswith(number)]
        found = _lesson(path)
        for panel in found.panels:
            panel.reset()
        return found

    return opened
