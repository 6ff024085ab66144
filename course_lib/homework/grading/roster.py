"""Reads the class list."""

import re
from pathlib import Path

from course_lib.datasets.table_file import Table, read_table
from course_lib.homework.draws import standard_id

# In order of preference: a course site's own "ID" is seldom the one that students know.
ID_HEADINGS = [
    "student id",
    "studentid",
    "student number",
    "student no",
    "student no.",
    "sis user id",
    "id number",
    "sid",
    "id",
    "username",
    "student",
]


def read_roster(path: Path) -> dict[str, str]:
    """Each ID's standard form, and its spelling in the roster."""
    try:
        roster: dict[str, str] = {}
        for row, written in _id_cells(read_table(path, ID_HEADINGS)).items():
            if re.fullmatch(r"\d[.,]\d+E\+\d+", written, re.IGNORECASE):
                raise ValueError(
                    f"A spreadsheet has rounded the ID in row {row} to {written}. Export it again."
                )
            if written:
                roster.setdefault(standard_id(written), written)
        if not roster:
            raise ValueError("It lists no students.")
    except ValueError as problem:
        raise ValueError(f"Roster '{path}': {problem}") from None
    return roster


def _id_cells(table: Table) -> dict[int, str]:
    for heading in ID_HEADINGS:
        if table.find(heading):
            return table.column(heading).to_dict()
    first, *others = table.cells.columns
    if others:
        raise ValueError(
            f"Which column holds the IDs? Row {table.header_row} has "
            f"{', '.join(map(repr, table.cells.columns[:10]))}. Head one column 'student id'."
        )
    cells = table.cells[first].to_dict()
    return cells if _is_heading(first, list(cells.values())) else {table.header_row: first, **cells}


def _is_heading(first: str, rest: list[str]) -> bool:
    """In doubt it is an ID: a stray row in the gradebook does less harm than a lost student."""

    def has(pattern: str) -> list[bool]:
        return [bool(re.search(pattern, cell)) for cell in [first, *rest]]

    (digit, *digits), (space, *spaces) = has(r"\d"), has(r"[^\W\d]{3}\s|\s[^\W\d]{3}")
    return bool(rest) and ((all(digits) and not digit) or (space and not any(spaces)))
