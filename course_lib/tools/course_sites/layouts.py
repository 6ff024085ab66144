"""How each course site lays out its gradebook, and names the files of its download."""

import re
import unicodedata
from dataclasses import dataclass

from course_lib.files.table_file import Table, heading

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


@dataclass(frozen=True)
class Item:
    """A column that takes marks."""

    heading: str
    names: list[str]  # what a teacher may call it
    maximum: float | None = None


def number(text: str) -> float | None:
    """A mark, with either decimal sign."""
    return float(text.replace(",", ".")) if re.fullmatch(r"-?\d+([.,]\d+)?", text) else None


def words(text: str) -> str:
    """What "Lee, Ada" and "ada lee" have in common. Sites drop punctuation from file names."""
    plain = re.sub(r"['’.]", "", unicodedata.normalize("NFKC", text).casefold())
    return " ".join(sorted(re.split(r"[\s,_#]+", plain))).strip()


class Layout:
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
    sender: re.Pattern[str] | None = None  # finds, in a downloaded file's name, one of `senders`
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

    def items(self) -> list[Item]:
        return [Item(each, [each]) for each in self.headings]

    def locked_rows(self) -> list[int]:
        return []

    def cells(self, name: str) -> dict[int, str]:
        """A column's text by row, which is blank if there is no such column."""
        if self.table.find(name):
            return self.table.column(name).to_dict()
        return dict.fromkeys(self.table.cells.index, "")

    def _headings_like(self, pattern: str) -> list[re.Match[str]]:
        found = (re.fullmatch(pattern, each, re.IGNORECASE) for each in self.headings)
        return [match for match in found if match]


class Canvas(Layout):
    site = "Canvas gradebook"
    id_headings = ("sis user id", "sis login id")
    sender = re.compile(r"(?:^|/)(?!anon_)[^/_]*(?:_LATE|_late)?_(\d+)_\d+_")
    advice = "Canvas compares every column with its own marks, and shows the changes: read them."

    def fits(self) -> bool:
        has_points = "points possible" in map(heading, self.table.cells.iloc[:3, 0])
        has_sis = any(map(self.table.find, self.id_headings))
        return bool(self.table.find("id")) and (has_points or has_sis)

    def student_rows(self) -> list[int]:
        names, logins = self.names(), self.cells("sis login id")
        university_ids = self.cells("sis user id")

        def is_test_student(row: int) -> bool:
            looks_it = words(names[row]) == "student test" or re.match("[0-9a-f]{40}", logins[row])
            return bool(looks_it) and not university_ids[row]

        return [row for row, own in self.senders().items() if own and not is_test_student(row)]

    def senders(self) -> dict[int, str]:
        return self.cells("id")

    def items(self) -> list[Item]:
        # "Points Possible" is found by its numbers, as its name follows the teacher's language.
        extra_rows = [row for row, own in self.senders().items() if not own]
        items = []
        for match in self._headings_like(r"(.+) \(\d+\)"):
            points = (number(self.cells(match[0])[row]) for row in extra_rows)
            maximum = next((each for each in points if each is not None), None)
            items.append(Item(match[0], [match[1]], maximum))
        return items


class MoodleGradebook(Layout):
    site = "Moodle gradebook"
    id_headings = ("id number", "username")
    sender = re.compile(r"([^/]+?)_\d+_assignsubmission_")
    advice = (
        "In Moodle, map one column that is filled for every student, and this item; ignore the "
        "rest. A blank or '-' erases a mark that was given since the export."
    )

    def fits(self) -> bool:
        marks = r".+ \((Real|Percentage|Letter)\)|Last downloaded from this course"
        return bool(self._headings_like(marks))

    def items(self) -> list[Item]:
        return [
            Item(match[0], [match[1], match[2]])
            for match in self._headings_like(r"((?:[^:]+: )?(.+)) \(Real\)")
        ]


class MoodleWorksheet(Layout):
    """Known by its shape, as its words follow the teacher's language."""

    site = "Moodle grading worksheet"
    id_headings = ("id number", "username")
    sender = re.compile(r"_(\d+)_assignsubmission_")
    advice = "In Moodle, upload it as the assignment's grading worksheet."

    def fits(self) -> bool:
        firsts = self.table.cells.iloc[:, 0]
        labels = {heading(re.sub(r"\d+$", "", cell)) for cell in firsts}
        numbered = len(labels) == 1 and labels != {""} and all(self.senders().values())
        dated = len(self._headings_like(r".+[(（]\D+[)）]")) >= 2  # "Last modified (grade)"
        return numbered and (labels == {"participant"} or (dated and bool(self._maximum_place())))

    def names(self) -> dict[int, str]:
        return self.table.cells.iloc[:, min(1, len(self.headings) - 1)].to_dict()

    def senders(self) -> dict[int, str]:
        firsts = self.table.cells.iloc[:, 0]
        return {row: "".join(re.findall(r"\d+$", cell)) for row, cell in firsts.items()}

    def items(self) -> list[Item]:
        if not (place := self._maximum_place()):
            return []
        marks = self.table.find("grade") or self.headings[place - 1]
        return [Item(marks, [], number(self.table.cells.iloc[0, place]))]

    def locked_rows(self) -> list[int]:
        cells = self.cells("grade can be changed")
        return [row for row, cell in cells.items() if heading(cell) == "no"]

    def _maximum_place(self) -> int:
        """In any language, the last column with one number all the way down; 0 if none is."""
        named = self.table.find("maximum grade")
        if named and any(map(number, self.table.cells[named].iloc[:1])):
            return self.headings.index(named)
        columns = [set(column) for _, column in self.table.cells.items()]
        places = [n for n, cells in enumerate(columns) if len(cells) == 1 and number(min(cells))]
        return max(places, default=0)


class Blackboard(Layout):
    site = "Blackboard gradebook"
    id_headings = ("student id", "username")
    # An item's name and a username may both hold underscores, so each ending is tried.
    sender = re.compile(r"_(?=([^/]+?)_attempt_\d{4}-)")
    advice = "In Blackboard, upload only this column."

    def fits(self) -> bool:
        has_its_columns = all(map(self.table.find, ["username", "last access", "availability"]))
        return has_its_columns or bool(self.items())

    def senders(self) -> dict[int, str]:
        return self.cells("username")

    def items(self) -> list[Item]:
        pattern = r"(.+?) *\[[^\[\]:]+: *([\d.,]+)(?! *(?:Percentage|Letter))( [^\[\]]*)?\] *\|\d+"
        matches = self._headings_like(pattern)
        return [Item(match[0], [match[1]], number(match[2])) for match in matches]


class Brightspace(Layout):
    site = "Brightspace gradebook"
    id_headings = ("orgdefinedid", "org defined id", "username")
    sender = re.compile(r"\d+-\d+ - ([^/]+?) ?- ")
    advice = (
        "Brightspace publishes imported marks to the linked assignment. If it refuses the file, "
        "export again without names and e-mail addresses."
    )

    def fits(self) -> bool:
        return bool(self.table.find("end-of-line indicator") or self.items())

    def items(self) -> list[Item]:
        pattern = r"((.+) Points Grade)(?: <.*?(?:MaxPoints:([\d.,]+).*)?>)?"
        return [
            Item(match[0], [match[2], match[1]], number(match[3] or ""))
            for match in self._headings_like(pattern)
        ]


_LAYOUTS = (Canvas, Blackboard, Brightspace, MoodleGradebook, MoodleWorksheet, Layout)
HEADER_HINTS = [*Layout.id_headings, "sis login id", "identifier", "email address"]


def recognise(table: Table) -> Layout:
    return next(layout for kind in _LAYOUTS if (layout := kind(table)).fits())
