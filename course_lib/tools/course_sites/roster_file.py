"""Reads a roster from a class list or a course site's export."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from course_lib.files.table_file import Table, heading, parse_table
from course_lib.files.text_file import read_bytes
from course_lib.metrics.labels import listing
from course_lib.refusal import Refusal
from course_lib.tools.course_sites.layouts import HEADER_HINTS, SiteLayout, recognise
from course_lib.tools.course_sites.roster import Roster, Student, id_key, plain_id


@dataclass(frozen=True)
class RosterFile:
    """A roster, with the file that it came from."""

    data: bytes
    encoding: str | None
    layout: SiteLayout
    id_heading: str | None
    roster: Roster
    notes: list[str]  # what the teacher should know about how it was read

    def __str__(self) -> str:
        named = self.id_heading in self.layout.headings and len(self.layout.headings) > 1
        column = f", with IDs under {self.id_heading!r}" if named else ""
        return f"{len(self.roster.students)} in a {self.layout.site}{column}"

    def wrong_column(self, typed_ids: Iterable[str]) -> str:
        """Says so if most of the IDs that the students typed are in another column."""
        typed = set(map(id_key, typed_ids)) - {""}
        fitting = {
            name: len(typed & set(map(id_key, column)))
            for name, column in self.layout.table.cells.items()
        }
        best = max(fitting, key=fitting.__getitem__)
        known = sum(bool(self.roster.with_id(each)) for each in typed)
        if fitting[best] > max(known, len(typed) / 2, 1):
            return f'The notebooks\' IDs are in the column {best!r}. Add --id-column "{best}".'
        return ""


def read_roster(
    path: Path, id_column: str | None = None, sheet: str | None = None, encoding: str | None = None
) -> RosterFile:
    """The class in a bare list of IDs, a table or a site's export, as text or xlsx."""
    try:
        data = read_bytes(path)
        hints = [*HEADER_HINTS, id_column or "id"]
        table = parse_table(data, hints, sheet=sheet, encoding=encoding)
        layout = recognise(table)
        id_heading, notes = _id_heading(layout, id_column)
        if id_heading or layout.sender:
            students = _students(layout, id_heading)
        else:
            id_heading, students = table.cells.columns[0], _bare_list(table)
        if not (students and (id_heading is None or any(student.id for student in students))):
            under = f" under {id_heading!r}" if id_heading else ""
            raise Refusal(f"It lists no students{under}.")
    except Refusal as problem:
        raise Refusal(f"'{path}': {_with_flags(str(problem))}") from None
    notes = [*map(_with_flags, table.notes), *notes]
    notes += _doubtful_rows(students) if id_heading else []
    roster = Roster(_each_once(students), layout.sender)
    return RosterFile(data, encoding, layout, id_heading, roster, notes)


def _with_flags(advice: str) -> str:
    """The table reader names its Python arguments. A command's user needs the flags."""
    advice = advice.replace("the Sheet (in code, ", "one (such as ")
    return re.sub(r"""\b(sheet|encoding)=(['"])(.*?)\2""", r'--\1 "\3"', advice)


def _id_heading(layout: SiteLayout, id_column: str | None) -> tuple[str | None, list[str]]:
    """The column of IDs, and a note if it is not the one that would be expected."""
    table, rows = layout.table, layout.student_rows()
    if id_column:
        return str(table.column(id_column).name), []
    present = [name for name in map(table.find, layout.id_headings) if name]
    filled = [name for name in present if any(map(plain_id, table.cells.loc[rows, name]))]
    # Under "Student" stand names, if the table has a column of IDs as well.
    chosen = next((name for name in filled if name == present[0] or heading(name) != "student"), "")
    if not (chosen or layout.sender):
        return next(iter(present), None), []
    expected = present[0] if present else layout.id_headings[0]
    if chosen == expected and (not layout.sender or heading(chosen) == layout.id_headings[0]):
        return chosen, []
    lack = f"{expected!r} is empty" if present and chosen != expected else "It has no student IDs"
    instead = f"{chosen!r} is used" if chosen else "files are matched by their names or by e-mail"
    return chosen or None, [f"{lack}, so {instead}. --id-column chooses another column."]


def _students(layout: SiteLayout, id_heading: str | None) -> list[Student]:
    ids, names, senders = layout.cells(id_heading or ""), layout.names(), layout.senders()
    teams, times = layout.teams(), layout.times()
    students = []
    for row in layout.student_rows():
        cells = layout.table.cells.loc[row]
        email = next((cell for cell in cells if re.fullmatch(r"[^@\s]+@[^@\s]+", cell)), "")
        details = names[row], email, senders[row], teams[row], times[row]
        students.append(Student(row, _checked(ids[row], row), *details))
    return students


def _bare_list(table: Table) -> list[Student]:
    first, *others = table.cells.columns
    if others or re.search(r"\bnames?\b", first, re.IGNORECASE):
        raise Refusal(
            f"Which column holds the IDs? Row {table.header_row} has "
            f"{listing(list(table.cells.columns), 10)}. Head one column 'student id', or name it "
            "with --id-column."
        )
    cells = {table.header_row: first, **table.cells[first].to_dict()}
    headings = _count_headings(list(cells.values()))
    return [Student(row, _checked(cell, row)) for row, cell in list(cells.items())[headings:]]


def _count_headings(column: list[str]) -> int:
    """How many rows at the top are unlike all the IDs below: words with spaces, or no digit.

    In doubt a row is an ID. A stray row in the gradebook does less harm than a lost student.
    """
    titles = 0
    while titles < len(column) - 1 and re.search(r"[^\W\d]{3}\s|\s[^\W\d]{3}", column[titles]):
        titles += 1
    first, *rest = (bool(re.search(r"\d", cell)) for cell in column[titles:])
    return titles + (bool(rest) and all(rest) and not first)


def _each_once(students: list[Student]) -> list[Student]:
    """Without the rows that only list someone again, as for a second section."""
    seen: dict[object, Student] = {}
    for each in students:
        seen.setdefault((id_key(each.id) or each.row, each.name, each.email, each.sender), each)
    return list(seen.values())


def _doubtful_rows(students: list[Student]) -> list[str]:
    counts = Counter(id_key(student.id) for student in students)
    notes = []
    for student in students:
        row = f"Row {student.row}" + (f" ({student.name})" if student.name else "")
        if not student.id:
            notes.append(f"{row} has no ID.")
        elif counts[id_key(student.id)] > 1:
            notes.append(f"{row} shares the ID {student.id} with another row.")
    return notes


def _checked(cell: str, row: int) -> str:
    if re.fullmatch(r"\d([.,]\d+)?E\+\d+", cell, re.IGNORECASE):
        raise Refusal(f"A spreadsheet has rounded the ID in row {row} to {cell}. Export it again.")
    return plain_id(cell)
