"""How each course site lays out its gradebook, and which columns its import needs."""

import re
from dataclasses import dataclass
from itertools import pairwise

from course_lib.files.number_text import with_decimal_point
from course_lib.files.table_file import Table, heading
from course_lib.tools.course_sites import downloads

NAME_HEADINGS = (
    "first name",
    "firstname",
    "last name",
    "lastname",
    "surname",
    "full name",
    "name",
    "student",
)
TEAM_HEADINGS = (
    "group",
    "gruppe",
    "groupe",
    "grupo",
    "gruppo",
    "groep",
    "小组",
    "群組",
    "グループ",
)


@dataclass(frozen=True)
class SiteItem:
    """A column that takes marks."""

    heading: str
    names: list[str]  # what a teacher may call it
    maximum: float | None = None


def number(text: str) -> float | None:
    """A mark, with either decimal sign."""
    plain = with_decimal_point(text)
    return float(plain) if re.fullmatch(r"[-+]?(\d*\.)?\d+(E[-+]0\d)?", plain) else None


class SiteLayout:
    """A table from no known site. Each site's class says only how it differs."""

    site = "table"
    # In order of preference: a bare "ID" is seldom the one that students know.
    id_headings: tuple[str, ...] = (
        "student id",
        "studentid",
        "student number",
        "student no",
        "student no.",
        "sis user id",
        "orgdefinedid",
        "org defined id",
        "id number",
        "sid",
        "id",
        "username",
        "student",
    )
    sender = ""  # the pattern that finds one of `senders` in a downloaded file's name
    advice = ""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.headings: list[str] = list(table.cells.columns)

    def fits(self) -> bool:
        return True

    def student_rows(self) -> list[int]:
        return list(self.table.cells.index)

    def names(self) -> dict[int, str]:
        places = [heading(each) in NAME_HEADINGS for each in self.headings]
        cells = self.table.cells.loc[:, places]
        return {row: " ".join(parts).strip() for row, *parts in cells.itertuples(name=None)}

    def senders(self) -> dict[int, str]:
        """What the download calls each row's student."""
        return self.names()

    def items(self) -> list[SiteItem]:
        return [SiteItem(each, [each]) for each in self.headings]

    def teams(self) -> dict[int, str]:
        """The team that hands in for each row's student, if there is one."""
        return self.cells("")

    def times(self) -> dict[int, str]:
        """When each row's student handed in, in the form of `downloads.handed_in`."""
        return self.cells("")

    def locked_rows(self) -> list[int]:
        return []

    def why_closed(self, item: SiteItem) -> str:
        """Why the site would take no mark at all for this item, if that is so."""
        return ""

    def import_columns(self, id_heading: str | None, rows: list[int]) -> list[str]:
        """The columns that the import needs for these rows, besides the item's."""
        # A Moodle gradebook in another language comes here. It ends with the time of its export.
        has_time = self.table.cells.iloc[:, -1].str.fullmatch(r"\d{10}").all()
        is_one_time = has_time and self.table.cells.iloc[:, -1].nunique() == 1
        return [id_heading or self.headings[0], *self.headings[-1:] * bool(is_one_time)]

    def _present(self, *names: str) -> list[str]:
        return [found for name in names if (found := self.table.find(name))]

    def cells(self, name: str) -> dict[int, str]:
        """A column's text by row, which is blank if there is no such column."""
        if self.table.find(name):
            return self.table.column(name).to_dict()
        return dict.fromkeys(self.table.cells.index, "")

    def _headings_like(self, pattern: str) -> list[re.Match[str]]:
        found = (re.fullmatch(pattern, each, re.IGNORECASE) for each in self.headings)
        return [match for match in found if match]


class Canvas(SiteLayout):
    site = "Canvas gradebook"
    id_headings = ("sis user id", "sis login id")
    sender = downloads.CANVAS_ID
    advice = "In Canvas, choose Grades, then Import."

    def fits(self) -> bool:
        has_points = "points possible" in map(heading, self.table.cells.iloc[:3, 0])
        has_sis = any(map(self.table.find, self.id_headings))
        return bool(self.table.find("id")) and (has_points or has_sis)

    def student_rows(self) -> list[int]:
        names, logins = self.names(), self.cells("sis login id")
        university_ids = self.cells("sis user id")

        def is_test_student(row: int) -> bool:
            has_its_name = downloads.words(names[row]) == "student test"
            looks_it = has_its_name or re.match("[0-9a-f]{40}", logins[row])
            return bool(looks_it) and not university_ids[row]

        return [row for row, own in self.senders().items() if own and not is_test_student(row)]

    def senders(self) -> dict[int, str]:
        return self.cells("id")

    def items(self) -> list[SiteItem]:
        # "Points Possible" is found by its numbers, as its name follows the teacher's language.
        extra_rows = [row for row, own in self.senders().items() if not own]
        items = []
        for match in self._headings_like(r"(.+) \(\d+\)"):
            points = (number(self.cells(match[0])[row]) for row in extra_rows)
            maximum = next((each for each in points if each is not None), None)
            items.append(SiteItem(match[0], [match[1]], maximum))
        return items

    def why_closed(self, item: SiteItem) -> str:
        if total := re.search(r"(Current|Final) (Score|Points|Grade)", item.heading):
            return f"Canvas ignores an item with {total[0]!r} in its name. Rename it on the site."
        cells = self.cells(item.heading)
        if all(heading(cells[row]) == "n/a" for row in self.student_rows()):
            return (
                f"Every student has N/A under {item.heading!r}, so Canvas would take no marks. "
                "The item is graded anonymously, or is assigned to nobody. End its anonymity on "
                "the site, and export again. Until then, use this file with --roster."
            )
        return ""

    def import_columns(self, id_heading: str | None, rows: list[int]) -> list[str]:
        identifying = self._present("id", *self.id_headings, "section")
        return self.headings[: max(map(self.headings.index, identifying)) + 1]


class MoodleGradebook(SiteLayout):
    site = "Moodle gradebook"
    id_headings = ("id number", "username")
    sender = downloads.MOODLE_NAME
    advice = "In Moodle's grade import, map the first column to the user, and the next to the item."

    def fits(self) -> bool:
        marks = r".+ \((Real|Percentage|Letter)\)|Last downloaded from this course"
        return bool(self._headings_like(marks))

    def items(self) -> list[SiteItem]:
        return [
            SiteItem(match[0], [match[1], match[2]])
            for match in self._headings_like(r"((?:[^:]+: )?(.+)) \(Real\)")
        ]

    def import_columns(self, id_heading: str | None, rows: list[int]) -> list[str]:
        # One blank ID stops Moodle's whole import.
        usable = self._present(*self.id_headings, "email address")
        filled = [name for name in usable if all(self.table.cells.loc[rows, name])]
        chosen = filled[:1] or [id_heading or self.headings[0]]
        return [*chosen, *self._present("last downloaded from this course")]


class MoodleWorksheet(SiteLayout):
    """Known by its shape, as its words follow the teacher's language."""

    site = "Moodle grading worksheet"
    id_headings = ("id number", "username")
    sender = downloads.MOODLE_PARTICIPANT
    advice = "In Moodle, upload it as the assignment's grading worksheet."

    def fits(self) -> bool:
        firsts = self.table.cells.iloc[:, 0]
        labels = {heading(re.sub(r"\d+$", "", cell)) for cell in firsts}
        numbered = len(labels) == 1 and labels != {""} and all(self.senders().values())
        is_english = bool(self.table.find("last modified (grade)"))
        return numbered and (is_english or bool(self._last_modified() and self._maximum_place()))

    def names(self) -> dict[int, str]:
        return self.table.cells.iloc[:, min(1, len(self.headings) - 1)].to_dict()

    def senders(self) -> dict[int, str]:
        firsts = self.table.cells.iloc[:, 0]
        return {row: "".join(re.findall(r"\d+$", cell)) for row, cell in firsts.items()}

    def items(self) -> list[SiteItem]:
        if not (place := self._maximum_place()):
            return []
        marks = self.table.find("grade") or self.headings[place - 1]
        return [SiteItem(marks, [], number(self.table.cells.iloc[0, place]))]

    def teams(self) -> dict[int, str]:
        return self.cells(next(iter(self._present(*TEAM_HEADINGS)), ""))

    def times(self) -> dict[int, str]:
        statuses, times = self.cells("status"), self.cells("last modified (submission)")
        late = {row: downloads.LATE for row, cell in statuses.items() if cell.endswith(" late")}
        return {row: downloads.read_time(cell) or late.get(row, "") for row, cell in times.items()}

    def locked_rows(self) -> list[int]:
        cells = self.cells("grade can be changed")
        return [row for row, cell in cells.items() if heading(cell) == "no"]

    def import_columns(self, id_heading: str | None, rows: list[int]) -> list[str]:
        return [self.headings[0], self.table.find("last modified (grade)") or self._last_modified()]

    def _last_modified(self) -> str:
        """In any language, "Last modified (grade)": the second of two that begin alike."""
        dated = self._headings_like(r"(.+?) ?[(（]\D+[)）]")
        pairs = [second[0] for first, second in pairwise(dated) if first[1] == second[1]]
        return pairs[0] if len(pairs) == 1 else ""

    def _maximum_place(self) -> int:
        """In any language, the last column with one number all the way down; 0 if none is."""
        named = self.table.find("maximum grade")
        if named and any(map(number, self.table.cells[named].iloc[:1])):
            return self.headings.index(named)
        columns = [set(column) for _, column in self.table.cells.items()]
        places = [n for n, cells in enumerate(columns) if len(cells) == 1 and number(min(cells))]
        return max(places, default=0)


class Blackboard(SiteLayout):
    site = "Blackboard gradebook"
    id_headings = ("student id", "username")
    sender = downloads.BLACKBOARD_USERNAME
    advice = "In Blackboard's Grade Center, choose Work Offline, then Upload."

    def fits(self) -> bool:
        has_its_columns = all(map(self.table.find, ["username", "last access", "availability"]))
        return has_its_columns or bool(self.items())

    def senders(self) -> dict[int, str]:
        return self.cells("username")

    def items(self) -> list[SiteItem]:
        pattern = r"(.+?) *\[[^\[\]:]+: *([\d.,]+)(?! *(?:Percentage|Letter))( [^\[\]]*)?\] *\|\d+"
        matches = self._headings_like(pattern)
        return [SiteItem(match[0], [match[1]], number(match[2])) for match in matches]

    def import_columns(self, id_heading: str | None, rows: list[int]) -> list[str]:
        return self._present("username") or super().import_columns(id_heading, rows)


class Brightspace(SiteLayout):
    site = "Brightspace gradebook"
    id_headings = ("orgdefinedid", "org defined id", "username")
    sender = downloads.BRIGHTSPACE_NAME
    advice = "Brightspace publishes imported marks to the linked assignment at once."

    def fits(self) -> bool:
        return bool(self.table.find("end-of-line indicator") or self.items())

    def items(self) -> list[SiteItem]:
        pattern = r"((.+) Points Grade)(?: <.*?(?:MaxPoints:([\d.,]+).*)?>)?"
        return [
            SiteItem(match[0], [match[2], match[1]], number(match[3] or ""))
            for match in self._headings_like(pattern)
        ]

    def import_columns(self, id_heading: str | None, rows: list[int]) -> list[str]:
        return self._present(*self.id_headings, "end-of-line indicator")


_LAYOUTS = (Canvas, Blackboard, Brightspace, MoodleGradebook, MoodleWorksheet, SiteLayout)
HEADER_HINTS = [*SiteLayout.id_headings, "sis login id", "identifier", "email address"]


def recognise(table: Table) -> SiteLayout:
    """The layout of the site that wrote this table, or a plain `SiteLayout` if none did."""
    return next(layout for kind in _LAYOUTS if (layout := kind(table)).fits())
