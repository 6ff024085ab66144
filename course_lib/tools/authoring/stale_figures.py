"""Finds the text cells of a lesson that quote a figure whose output has changed.

A figure such as 0.571 or 569 is looked for in all the text. A common one, such as 0 or 0.5, is
looked for only in the text that follows its output, since elsewhere it means something else.
"""

import re
import textwrap
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher

from bs4 import BeautifulSoup
from nbformat import NotebookNode

from course_lib.metrics.rounding import rounded

_FIGURE = re.compile(r"(?<![\w.,])[-−]?\d+(?:,\d{3})*(?:\.\d+)?(?:\\?%)?(?![\w]|\.\d)")
# Addresses, tags, headings, the numbers of a list, and references such as "lesson 5".
_NOT_QUOTED = re.compile(
    r"\]\([^)]*\)|</?\w[^>\n]*>|^#.*|^\s*\d+\.\s|\b(lessons?|homework|figure|step|slide) \d+",
    re.IGNORECASE | re.MULTILINE,
)


@dataclass(frozen=True)
class Figure:
    written: str

    @property
    def value(self) -> float:
        number = float(self.written.rstrip("\\%").replace(",", "").replace("−", "-"))
        return round(number / 100, 12) if self.written.endswith("%") else number

    @property
    def places(self) -> int:
        decimals = self.written.rstrip("\\%").partition(".")[2]
        return len(decimals) + 2 * self.written.endswith("%")

    @property
    def is_rare(self) -> bool:
        """Is it unlikely to stand for something else, wherever it is found?"""
        return self.places >= 3 or len(re.sub(r"\D", "", self.written).strip("0")) >= 3

    def is_among(self, values: set[float]) -> bool:
        """Is it one of the values, perhaps rounded? A 1 is not taken for a rounded 0.667."""
        may_be_rounded = self.places > 0 or abs(self.value) >= 10
        near = {rounded(value, self.places) for value in values} if may_be_rounded else set()
        return self.value in values | near


@dataclass(frozen=True)
class Change:
    """What became of the figures in one cell's output."""

    lost: set[float]
    gained: set[float]
    kept: set[float]


def stale_cells(notebook: NotebookNode, earlier_versions: list[NotebookNode]) -> list[str]:
    """A line on each text cell that quotes a figure from an earlier version's outputs."""
    stale: dict[int, list[str]] = {}
    for earlier in earlier_versions:
        for place, figure in _stale_figures(notebook, _changes(earlier, notebook)):
            stale.setdefault(place, []).append(figure.written.replace("\\", ""))
    return [
        f'cell {place + 1}, "{_opening_words(notebook.cells[place].source)}": '
        + ", ".join(dict.fromkeys(figures))
        for place, figures in sorted(stale.items())
    ]


def _stale_figures(
    notebook: NotebookNode, changes: dict[int, Change]
) -> Iterator[tuple[int, Figure]]:
    nothing = Change(set(), set(), set())
    all_lost = set().union(*(change.lost for change in changes.values()))
    for place, cell in enumerate(notebook.cells):
        if cell.cell_type != "markdown":
            continue
        above = changes.get(max((n for n in changes if n < place), default=-1), nothing)
        below = changes.get(min((n for n in changes if n > place), default=-1), nothing)
        in_sight = above.gained | above.kept | below.gained | below.kept
        for figure in _figures(_NOT_QUOTED.sub(" ", cell.source)):
            was_above = figure.is_among(above.lost) and not figure.is_among(above.gained)
            was_elsewhere = figure.is_rare and figure.is_among(all_lost)
            if was_above or (was_elsewhere and not figure.is_among(in_sight)):
                yield place, figure


def _changes(earlier: NotebookNode, notebook: NotebookNode) -> dict[int, Change]:
    """For each cell that has an output now, by its place in the notebook."""
    before = [cell for cell in earlier.cells if cell.cell_type == "code"]
    places = [n for n, cell in enumerate(notebook.cells) if cell.cell_type == "code"]
    after = [notebook.cells[place] for place in places]
    old_code, new_code = ([cell.source for cell in cells] for cells in (before, after))
    edits = SequenceMatcher(None, old_code, new_code, autojunk=False).get_opcodes()
    changes = {}
    for _, i, i_end, j, j_end in edits:
        is_paired = i_end - i == j_end - j
        for step, place in enumerate(places[j:j_end]):
            # Where cells were both added and edited, they are compared as one.
            old = _shown([before[i + step]] if is_paired else before[i:i_end])
            new = _shown([after[j + step]] if is_paired else after[j:j_end])
            if notebook.cells[place].outputs:
                changes[place] = Change(set(old - new), set(new - old), set(old & new))
    return changes


def _shown(cells: list[NotebookNode]) -> Counter[float]:
    """How often each figure appears in these cells' outputs."""
    texts = []
    for output in (output for cell in cells for output in cell.outputs):
        forms = output.get("data", {})
        if "text/html" in forms:
            texts.append(BeautifulSoup(forms["text/html"], "html.parser").get_text(" "))
        elif not any(form.startswith("image/") for form in forms):
            texts.append(output.get("text") or forms.get("text/plain", ""))
    return Counter(figure.value for figure in _figures(" ".join(texts)))


def _figures(text: str) -> list[Figure]:
    return [Figure(written) for written in _FIGURE.findall(text)]


def _opening_words(source: str) -> str:
    text = re.sub(r"<summary>.*?</summary>|</?\w[^>\n]*>|\]\([^)]*\)|[*#`\[]", "", source)
    return textwrap.shorten(text, 50, placeholder=" ...")
