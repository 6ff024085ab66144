"""The file that carries marks back to a course site.

It holds only the columns that identify a student, one item, and the rows that get a mark. Sites
leave alone whatever a file omits, so importing it cannot undo a mark that was given elsewhere.
"""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from course_lib.files.table_file import heading, parse_table
from course_lib.files.text_file import GZIP
from course_lib.metrics.labels import listing
from course_lib.refusal import Refusal
from course_lib.tools.course_sites.cells import excerpt
from course_lib.tools.course_sites.layouts import SiteItem, SiteLayout, number
from course_lib.tools.course_sites.roster import Student
from course_lib.tools.course_sites.roster_file import RosterFile

# Any other word is the teacher's decision, such as EX for excused.
NO_MARK = ("", "-", "needs grading", "in progress")


@dataclass
class ImportFile:
    data: bytes = b""
    marks: dict[Student, float] = field(default_factory=dict)  # those that it holds
    already_there: int = 0  # how many students have their mark on the site
    replaced: list[str] = field(default_factory=list)  # whose mark it changes, and from what
    left_out: list[str] = field(default_factory=list)  # whose mark it does not change, and why


@dataclass(frozen=True)
class Export:
    """A site's exported gradebook, and the item in it that takes the homework's marks."""

    source: RosterFile
    item: SiteItem

    def import_file(
        self,
        totals: Mapping[Student, float],
        sent: Mapping[str, Collection[float]],
        replace: bool = False,
    ) -> ImportFile:
        """`sent` has, by student's label, the totals that earlier import files held.

        Those may be replaced. Any other mark on the site is the teacher's, and stays unless
        `replace` is set.
        """
        layout, made = self.source.layout, ImportFile()
        cells, locked = layout.cells(self.item.heading), layout.locked_rows()
        for student, total in totals.items():
            cell, earned = cells[student.row], f"{student}: earned {total:g}"
            on_site = number(cell)
            if on_site == total:
                made.already_there += 1
            elif student.row in locked:
                made.left_out.append(f"{earned}, but the site has locked this mark")
            elif heading(cell) in NO_MARK:
                made.marks[student] = total
            elif on_site is not None and (replace or on_site in sent.get(student.label, ())):
                made.marks[student] = total
                made.replaced.append(f"{student}: from {on_site:g} to {total:g}")
            else:
                how = "" if on_site is None else " (--replace-marks replaces it)"
                made.left_out.append(f"{earned}, but the export has {cell!r}{how}")
        made.data = self._with_marks(made.marks)
        return made

    def _with_marks(self, marks: Mapping[Student, float]) -> bytes:
        """The file is read back, as a slip here would be a wrong mark."""
        source, item, sign = self.source, self.item.heading, self._decimal_sign()
        table = source.layout.table
        values = {student.row: f"{mark:g}".replace(".", sign) for student, mark in marks.items()}
        needed = [*source.layout.import_columns(source.id_heading, list(values)), item]
        columns = [name for name in source.layout.headings if name in needed]
        expected = table.cells.loc[sorted(values), columns]
        expected[item] = [values[row] for row in expected.index]
        with suppress(UnicodeError, KeyError):
            data = excerpt(source.data, table, columns, item, values)
            if not values:
                return data
            found = parse_table(data, columns, encoding=source.encoding).cells
            if [list(found), *found.to_numpy().tolist()] == [columns, *expected.values.tolist()]:
                return data
        raise Refusal("Its cells cannot be copied safely. Export it again, and do not edit it.")

    def _decimal_sign(self) -> str:
        cells = self.source.layout.table.cells.to_numpy().ravel()
        return "," if any(re.fullmatch(r"\d+,\d\d?(\d{3})?", cell) for cell in cells) else "."


def export_of(source: RosterFile, column: str | None, out_of: float) -> Export:
    """Finds the item that `column` names, and refuses whatever would keep marks from going in."""
    if source.data.startswith((b"PK\x03\x04", GZIP)):
        raise Refusal("Course sites import plain text. Export the gradebook as CSV.")
    item = _item(source.layout, column)
    if item.heading == source.id_heading:
        raise Refusal(f"{item.heading!r} holds the IDs. Give --column the one for the marks.")
    if item.maximum not in (None, out_of):
        raise Refusal(
            f"{item.heading!r} is out of {item.maximum:g}, and the homework is out of "
            f"{out_of:g}. Is it the right item? If so, make it worth {out_of:g} points on the "
            "site, and export again."
        )
    if reason := source.layout.why_closed(item):
        raise Refusal(reason)
    export = Export(source, item)
    export._with_marks(dict.fromkeys(source.roster.students, out_of))
    return export


def _item(layout: SiteLayout, column: str | None) -> SiteItem:
    items = layout.items()
    if not items:
        raise Refusal(
            f"This {layout.site} has no column that takes points. Make the item on the site, "
            "marked in points, and export again with its marks shown as numbers."
        )
    if not items[0].names:  # the file is of one assignment, and does not name it
        named = layout.table.find(column or "")
        if named not in (None, items[0].heading):
            raise Refusal(
                f"This looks like a {layout.site}, whose marks go under {items[0].heading!r} and "
                f"not under {named!r}. If that is right, leave out --column."
            )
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
