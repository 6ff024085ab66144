"""Reads a small table that was typed, or pasted from a spreadsheet."""

import csv
import math
import re
from collections.abc import Sequence
from typing import NamedTuple
from unicodedata import normalize

from course_lib.files.number_text import read_decimal
from course_lib.refusal import Refusal

Row = list[str]
MAX_LETTERS = 20_000
MAX_COUNT = 10**12
_THOUSANDS = re.compile(r"[1-9]\d{0,2}([, ]\d{3})+")
_AXIS_WORD = re.compile(r"^(actual|true|real|predicted|pred\.?)[ :_]+(?=\S)", re.IGNORECASE)
_TOTALS = ("total", "totals", "sum", "all", "grand total")


class Square(NamedTuple):
    """A table with a row and a column for each name. `names` is empty if it gave none."""

    names: list[str]
    cells: list[Row]


def read_rows(text: str) -> list[Row]:
    r"""The cells of each line, without empty lines, empty columns or a title.

    >>> read_rows("My results\n\n8, 2\n1, 9")
    [['8', '2'], ['1', '9']]
    """
    if len(text) > MAX_LETTERS:
        raise Refusal(f"That is more than {MAX_LETTERS:,} characters. Use the notebook for it.")
    text = normalize("NFKC", text).replace("\ufeff", "").replace("\0", "")
    if text.lstrip().startswith("["):  # a list of lists, as Python and NumPy print one
        text = re.sub(r"\[|\]\s*,?", lambda bracket: "" if bracket[0] == "[" else "\n", text)
    lines = [line for line in text.splitlines() if re.search(r"[^\s,;|:`-]", line)]
    if not lines:
        raise Refusal("Type or paste the numbers first.")
    separator = _separator(lines)
    rows = [_cells(line, separator) for line in lines]
    while len(rows) > 2 and _is_title(rows[0], rows[-1]):
        del rows[0]
    filled = {place for row in rows for place, cell in enumerate(row) if cell}
    return [[cell for place, cell in enumerate(row) if place in filled] for row in rows]


def _separator(lines: Sequence[str]) -> str:
    """In "1,75 70", the comma is a decimal mark. The last line decides, since it is no title."""
    last = lines[-1]
    for separator in "\t;|":
        if separator in last:
            return separator
    within_numbers = all(
        re.fullmatch(r"[^,]*|\W?\d+(,\d+|(,\d{3})+)", word) for word in last.split()
    )
    return " " if "," not in last or (len(last.split()) > 1 and within_numbers) else ","


def _cells(line: str, separator: str) -> Row:
    if separator == " ":
        line = " ".join(line.split())
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def _is_title(row: Row, last: Row) -> bool:
    words = [cell for cell in row if cell]
    return len(words) == 1 < len(last) and not is_number(words[0])


def is_number(cell: str) -> bool:
    """Whether the cell is written as a finite number, of any kind."""
    try:
        return bool(_THOUSANDS.fullmatch(cell)) or math.isfinite(read_decimal(cell))
    except ValueError:
        return False


def count(cell: str, where: str) -> int:
    """A whole number, 0 or more. `where` begins the sentence that refuses anything else.

    >>> count("1,200", "TP"), count("7.0", "FN")
    (1200, 7)
    """
    text = normalize("NFKC", cell).strip()
    digits = re.sub("[, ]", "", text) if _THOUSANDS.fullmatch(text) else text
    whole = re.fullmatch(r"([0-9]+)([.,]0{1,2})?", digits)
    if not whole:
        raise Refusal(f"{where} {_holds(text)}. It needs a count: a whole number, 0 or more.")
    if float(whole[1]) > MAX_COUNT:
        raise Refusal(f"{where} is too large. A count can be at most {MAX_COUNT:,}.")
    return int(float(whole[1]))


def measurement(cell: str, where: str) -> float:
    """Any finite number. `where` begins the sentence that refuses anything else.

    >>> measurement("1,75", "The height")
    1.75
    """
    if _THOUSANDS.fullmatch(cell.lstrip("-−")):
        raise Refusal(
            f"{where} {_holds(cell)}, which can be read in two ways. "
            "Write a decimal with a point, and a large number with digits alone."
        )
    if not is_number(cell):
        raise Refusal(f"{where} {_holds(cell)}. It needs a number.")
    if abs(read_decimal(cell)) > MAX_COUNT:
        raise Refusal(f"{where} is too large. A number can be at most {MAX_COUNT:,}.")
    return read_decimal(cell)


def _holds(cell: str) -> str:
    return f"holds “{cell[:30]}”" if cell else "is empty"


def refuse_ragged(rows: Sequence[Row]) -> None:
    """Raise Refusal unless every row is as long as the first."""
    for number, row in enumerate(rows, start=1):
        if len(row) != len(rows[0]):
            raise Refusal(
                f"Row 1 has {len(rows[0])} entries, but row {number} has {len(row)}. Every row "
                "needs the same number. If a name has a space in it, put commas between entries."
            )


def read_square(rows: Sequence[Row]) -> Square:
    """Set apart the names above and beside a square table, and leave out named totals.

    >>> read_square([["B", "A"], ["A", "1", "8"], ["B", "9", "2"]])
    Square(names=['A', 'B'], cells=[['8', '1'], ['2', '9']])
    """
    header = rows[0] if _has_header(rows) else []
    cells = list(rows[1:] if header else rows)
    refuse_ragged(cells)
    has_corner = len(header) == len(cells[0]) > len(cells)
    words = all(not is_number(row[0]) and row[0] not in ("", "-") for row in cells)
    has_names = words or has_corner or 0 < len(header) < len(cells[0])
    row_names = [_AXIS_WORD.sub("", row[0]) for row in cells] if has_names else []
    cells = [row[1:] for row in cells] if has_names else cells
    column_names = [_AXIS_WORD.sub("", name) for name in header[-len(cells[0]) :]]
    if row_names and row_names[-1].lower() in _TOTALS:
        row_names, cells = row_names[:-1], cells[:-1]
    if column_names and column_names[-1].lower() in _TOTALS:
        column_names, cells = column_names[:-1], [row[:-1] for row in cells]
    height, width = len(cells), len(cells[0]) if cells else 0
    if height != width or height < 2:
        raise Refusal(
            f"The table has {height} × {width} numbers. It needs as many rows as columns, at "
            "least 2 of each, and no totals."
        )
    names = row_names or column_names
    if names and (len({name.lower() for name in names} - {""}) != height):
        raise Refusal(f"The table needs {height} different names, or none at all.")
    if row_names and column_names:
        cells = _in_order_of_rows(cells, row_names, column_names)
    return Square(names, cells)


def _has_header(rows: Sequence[Row]) -> bool:
    """Names may be numbers too, and then the first column repeats them."""
    first, below = rows[0], rows[1:]
    if not below:
        return False
    names = [row[0] for row in below]
    repeats = sorted(first[-len(names) :]) == sorted(names)
    has_room_for_names = len(first) < len(below[0]) or not is_number(first[0])
    is_words = any(first[1:]) and not any(map(is_number, first[1:])) and "-" not in first[1:]
    return is_words or (len(names) > 1 and repeats and has_room_for_names)


def _in_order_of_rows(cells: list[Row], row_names: Row, column_names: Row) -> list[Row]:
    columns = [name.lower() for name in column_names]
    if sorted(columns) != sorted(name.lower() for name in row_names):
        raise Refusal(
            f"The rows are named {', '.join(row_names)}, but the columns "
            f"{', '.join(column_names)}. Give them the same names, or leave the names out."
        )
    return [[row[columns.index(name.lower())] for name in row_names] for row in cells]
