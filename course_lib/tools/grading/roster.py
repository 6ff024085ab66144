"""Reads the class list, and finds whose each file is."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from course_lib.files.table_file import Table, heading, read_table
from course_lib.homework.draws import PRACTICE_ID, standard_id
from course_lib.metrics.labels import listing
from course_lib.refusal import Refusal
from course_lib.tools.course_sites.layouts import (
    HEADER_HINTS,
    Layout,
    MoodleWorksheet,
    recognise,
    words,
)
from course_lib.tools.grading.submissions import Submission


@dataclass(frozen=True)
class Student:
    row: int
    id: str  # as the roster spells it; blank if it has none
    name: str = ""
    email: str = ""
    sender: str = ""  # what the site's download calls them

    @property
    def label(self) -> str:
        return self.id or self.email or self.name or f"row {self.row}"

    def __str__(self) -> str:
        return self.label if self.name in ("", self.label) else f"{self.label} ({self.name})"


@dataclass(frozen=True)
class Match:
    student: Student | None
    doubt: str = ""


class Roster:
    def __init__(
        self, layout: Layout, id_heading: str | None, students: list[Student], notes: list[str]
    ) -> None:
        self.layout, self.id_heading = layout, id_heading
        self.students, self.notes = students, notes
        self._by_id: dict[str, list[Student]] = defaultdict(list)
        self._by_sender: dict[str, list[Student]] = defaultdict(list)
        for student in students:
            spellings = [student.id] if student.id else [student.email, student.email.split("@")[0]]
            for key in set(map(_key, spellings)) - {""}:
                self._by_id[key].append(student)
            self._by_sender[words(student.sender)].append(student)

    def __str__(self) -> str:
        named = self.id_heading in self.layout.headings and len(self.layout.headings) > 1
        column = f", with IDs under {self.id_heading!r}" if named else ""
        return f"{len(self.students)} in a {self.layout.site}{column}"

    def match(self, file: str, typed_id: str) -> Match:
        """The site knows who sent a file, so its name counts for more than the ID typed in it."""
        senders, claimed = self._senders(file), self._by_id.get(_key(typed_id), [])
        agreed = [student for student in claimed if student in senders or not senders]
        if len(agreed) == 1:
            return Match(agreed[0])
        if agreed:
            return Match(None, f"on the roster {len(agreed)} times")
        if len(senders) != 1:
            unknown = "the file's name is another student's" if claimed else "not on the roster"
            return Match(None, unknown if typed_id not in ("", PRACTICE_ID) else "")
        if typed_id in ("", PRACTICE_ID) or not (self.id_heading or claimed):
            return Match(senders[0])  # there are not two IDs to compare
        return Match(senders[0], f"matched by the file's name: the notebook's ID is {typed_id}")

    def wrong_download(self, submissions: Sequence[Submission]) -> str:
        """A worksheet does not name its assignment, but its participant numbers belong to one."""
        if isinstance(self.layout, MoodleWorksheet):
            numbered = [each.file for each in submissions if self.layout.sender.search(each.file)]
            if numbered and not any(map(self._senders, numbered)):
                return "No file's participant number is in it. Is it another assignment's?"
        return ""

    def wrong_column(self, submissions: Sequence[Submission]) -> str:
        """Says so if most notebooks have their IDs from another column."""
        typed = {_key(each.written_id) for each in submissions} - {"", PRACTICE_ID}
        fitting = {
            name: len(typed & set(map(_key, column)))
            for name, column in self.layout.table.cells.items()
        }
        best = max(fitting, key=fitting.__getitem__)
        if fitting[best] > max(len(typed & self._by_id.keys()), len(typed) / 2, 1):
            return f'The notebooks\' IDs are in the column {best!r}. Add --id-column "{best}".'
        return ""

    def _senders(self, file: str) -> list[Student]:
        names = self.layout.sender.findall(file) if self.layout.sender else []
        return next(filter(None, (self._by_sender.get(words(name)) for name in names)), [])


def read_roster(path: Path, id_column: str | None = None) -> Roster:
    try:
        return roster_of(read_table(path, [*HEADER_HINTS, id_column or "id"]), id_column)
    except Refusal as problem:
        raise Refusal(f"Roster '{path}': {problem}") from None


def roster_of(table: Table, id_column: str | None) -> Roster:
    layout = recognise(table)
    id_heading, notes = _id_heading(layout, id_column)
    if id_heading or layout.sender:
        students = _students(layout, id_heading)
    else:
        id_heading, students = table.cells.columns[0], _bare_list(table)
    if not (students and (id_heading is None or any(student.id for student in students))):
        raise Refusal("It lists no students" + (f" under {id_heading!r}." if id_heading else "."))
    if id_heading:
        notes += _doubtful_rows(students)
    return Roster(layout, id_heading, _each_once(students), notes)


def _id_heading(layout: Layout, id_column: str | None) -> tuple[str | None, list[str]]:
    """The column of IDs, and a note if it is not the one that would be expected."""
    table, rows = layout.table, layout.student_rows()
    if id_column:
        return str(table.column(id_column).name), []
    present = [name for name in map(table.find, layout.id_headings) if name]
    filled = [name for name in present if any(map(_plain, table.cells.loc[rows, name]))]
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


def _students(layout: Layout, id_heading: str | None) -> list[Student]:
    ids, names, senders = layout.cells(id_heading or ""), layout.names(), layout.senders()
    students = []
    for row in layout.student_rows():
        cells = layout.table.cells.loc[row]
        email = next((cell for cell in cells if re.fullmatch(r"[^@\s]+@[^@\s]+", cell)), "")
        students.append(Student(row, _checked(ids[row], row), names[row], email, senders[row]))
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
        seen.setdefault((_key(each.id) or each.row, each.name, each.email, each.sender), each)
    return list(seen.values())


def _doubtful_rows(students: list[Student]) -> list[str]:
    counts = Counter(_key(student.id) for student in students)
    notes = []
    for student in students:
        row = f"Row {student.row}" + (f" ({student.name})" if student.name else "")
        if not student.id:
            notes.append(f"{row} has no ID.")
        elif counts[_key(student.id)] > 1:
            notes.append(f"{row} shares the ID {student.id} with another row.")
    return notes


def _checked(cell: str, row: int) -> str:
    if re.fullmatch(r"\d([.,]\d+)?E\+\d+", cell, re.IGNORECASE):
        raise Refusal(f"A spreadsheet has rounded the ID in row {row} to {cell}. Export it again.")
    return _plain(cell)


def _plain(cell: str) -> str:
    """An ID without what sites and spreadsheets add: #007, '007, ="007", 7.0 or 7,000,123."""
    bare = re.sub(r'^="(.*)"$', r"\1", cell).lstrip("#'").strip()
    bare = re.sub(r"^(\d+)[.,]0{1,2}$", r"\1", bare)
    if re.fullmatch(r"\d{1,3}([,\u00a0\u202f]\d{3})+", bare):
        return re.sub(r"\D", "", bare)
    return "" if bare == "-" else bare


def _key(text: str) -> str:
    """The form in which IDs are compared, or nothing if the text can be no ID."""
    try:
        return standard_id(_plain(text))
    except Refusal:
        return ""
