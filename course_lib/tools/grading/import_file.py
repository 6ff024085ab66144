"""A course site's exported gradebook, and the copy of it that carries the marks back."""

import csv
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from course_lib.files.table_file import heading, parse_table
from course_lib.files.text_file import GZIP, read_bytes
from course_lib.metrics.labels import listing
from course_lib.refusal import Refusal
from course_lib.tools.course_sites.cells import with_cells
from course_lib.tools.course_sites.layouts import HEADER_HINTS, Item, Layout, number
from course_lib.tools.grading.gradebook import is_notebook
from course_lib.tools.grading.results import Result
from course_lib.tools.grading.roster import Roster, Student, roster_of
from course_lib.tools.grading.submissions import LITTER

# Any other word is the teacher's decision, such as EX for excused.
NO_MARK = ("", "-", "needs grading", "in progress")


@dataclass(frozen=True)
class Filled:
    data: bytes
    marks: int  # how many students' cells hold this run's mark
    left: list[str]  # who was left as they were, and why


@dataclass(frozen=True)
class Export:
    data: bytes
    roster: Roster
    item: Item

    def fill(self, results: list[Result], replace: bool = False) -> Filled:
        """`results` have their flags. A mark that the site has stays, unless `replace` is set."""
        layout = self.roster.layout
        handed_in: dict[Student | None, list[Result]] = defaultdict(list)
        for result in results:
            if result.file and LITTER not in result.notes:
                handed_in[self.roster.match(result.file, result.student).student].append(result)
        cells, locked = layout.cells(self.item.heading), layout.locked_rows()
        values, left, marks = {}, [], 0
        for student in self.roster.students:
            # A PDF beside the notebook does not hold its mark back.
            files = list(filter(is_notebook, handed_in[student])) or handed_in[student]
            cell, total = cells[student.row], files[0].total if files else None
            mark = number(cell)
            if not files:
                left.append(f"{student}: no submission")
            elif len(files) > 1 or files[0].notes or total is None:
                left.append(f"{student}: {'; '.join(dict.fromkeys(f.status for f in files))}")
            elif mark == total:
                marks += 1
            elif student.row in locked:
                left.append(f"{student}: earned {total}, but the site has locked this mark")
            elif heading(cell) in NO_MARK or (replace and mark is not None):
                values[student.row] = str(total)
            else:
                how = "" if mark is None else " (--replace-marks replaces it)"
                left.append(f"{student}: earned {total}, but the export has {cell!r}{how}")
        left += [f"{each.file}: {each.status}" for each in handed_in[None]]
        return Filled(self.with_marks(values), marks + len(values), left)

    def with_marks(self, values: dict[int, str]) -> bytes:
        """The file with these cells changed. It is read back, as a slip would be a wrong mark."""
        table = self.roster.layout.table
        expected = table.cells.copy()
        expected.loc[list(values), self.item.heading] = list(values.values())
        try:
            data = with_cells(self.data, table, self.item.heading, values)
            if parse_table(data, HEADER_HINTS).cells.equals(expected):
                return data
        except (UnicodeError, csv.Error):
            pass
        raise Refusal("Its cells cannot be filled in safely. Export it again, and do not edit it.")


def read_export(path: Path, column: str | None, id_column: str | None, out_of: int) -> Export:
    """Refuses here whatever would keep the marks from going in."""
    try:
        data = read_bytes(path)
        if data.startswith((b"PK\x03\x04", GZIP)):
            raise Refusal("Course sites import plain text. Export the gradebook as CSV.")
        roster = roster_of(parse_table(data, HEADER_HINTS), id_column)
        item = _item(roster.layout, column)
        if item.heading == roster.id_heading:
            raise Refusal(f"{item.heading!r} holds the IDs. Give --column the one for the marks.")
        if item.maximum not in (None, out_of):
            raise Refusal(
                f"{item.heading!r} is out of {item.maximum:g}, and the homework is out of "
                f"{out_of}. Is it the right item? If so, make it worth {out_of} points on the "
                "site, and export again."
            )
        export = Export(data, roster, item)
        export.with_marks({student.row: str(out_of) for student in roster.students})
    except Refusal as problem:
        raise Refusal(f"Export '{path}': {problem}") from None
    return export


def _item(layout: Layout, column: str | None) -> Item:
    items = layout.items()
    if not items:
        raise Refusal(
            f"This {layout.site} has no column that takes points. Make the item on the site, "
            "marked in points, and export again with its marks shown as numbers."
        )
    if not items[0].names:  # the file is of one assignment, and does not name it
        return items[0]
    wanted = heading(column or "")
    found = [item for item in items if wanted in map(heading, [item.heading, *item.names])]
    if len(found) > 1:
        raise Refusal(
            f"{column!r} fits {listing([item.heading for item in found])}. "
            "Give --column the whole heading, or export only one of them."
        )
    if not found:
        problem = f"No column for points is called {column!r}." if column else "Which item is it?"
        choices = listing([item.names[0] for item in items], 20)
        raise Refusal(f"{problem} Give --column one of {choices}.")
    return found[0]
