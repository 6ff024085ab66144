"""Ten thousand people, drawn one figure each, in the colour of their cell of the 2×2 table."""

from markupsafe import Markup

from course_lib.explore.kit.templating import macros
from course_lib.metrics.binary import Confusion

COLUMNS, ROWS = 250, 40
PEOPLE = COLUMNS * ROWS
ORDER = ("fn", "tp", "fp", "tn")  # so that the ill stand together, and so do the flagged


def crowd(counts: Confusion) -> Markup:
    outlines, start = {}, 0
    for cell in ORDER:
        end = start + getattr(counts, cell)
        outlines[cell], start = _outline(start, end), end
    return macros("explore/rare_disease/view.html").crowd(counts, outlines)


def _outline(start: int, end: int) -> str:
    """A path around people `start` to `end`, who fill each column from the top."""
    (left, top), (right, bottom) = divmod(start, ROWS), divmod(end, ROWS)
    if left == right:
        return f"M{left} {top}h1V{bottom}h-1z"
    return f"M{left} {top}h1V0H{right + 1}V{bottom}h-1V{ROWS}H{left}z"
