"""The text around a panel, and the values that it names. A recording keeps all of those."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from nbformat import NotebookNode

_HEADING = re.compile(r"^#{1,2} ", re.MULTILINE)
_NOT_STEPS = re.compile(r"\]\([^)]*\)|\b[Ll]essons? \d+|\b2×2\b|<[^<>]+>")
_NUMBER = re.compile(r"(?<![\w.])([-−]?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?)( ?%)?")
_NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve"


def text_around(cells: Sequence[NotebookNode], place: int) -> str:
    """The prose of the section that the cell stands in."""
    above, below = (
        "\n\n".join(cell.source for cell in part if cell.cell_type == "markdown")
        for part in (cells[:place], cells[place:])
    )
    return f"{_HEADING.split(above)[-1]}\n\n{_HEADING.split(below)[0]}"


@dataclass(frozen=True)
class Wording:
    text: str

    @cached_property
    def _words(self) -> str:
        return " ".join(_NOT_STEPS.sub(" ", self.text).split())

    @cached_property
    def numbers(self) -> set[float]:
        """5% counts as both 5 and 0.05, since a control may hold either."""
        found = set()
        for digits, percent in _NUMBER.findall(self._words):
            number = float(digits.replace(",", "").replace("−", "-"))
            found |= {number, round(number / 100, 12)} if percent else {number}
        return found

    @cached_property
    def spelt_numbers(self) -> set[float]:
        return {n for n, word in enumerate(_NUMBER_WORDS.split()) if self.names(word)}

    def names(self, label: str) -> bool:
        whole = rf"(?<![\w.]){re.escape(label)}(?!\w|[.,]\d)"
        return bool(label) and re.search(whole, self._words, re.IGNORECASE) is not None
