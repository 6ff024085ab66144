"""The students of a class, and whose each file is."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from course_lib.homework.draws import standard_id
from course_lib.refusal import Refusal
from course_lib.tools.course_sites import downloads
from course_lib.tools.course_sites.downloads import words

NOT_LISTED = "not on the roster"


@dataclass(frozen=True)
class Student:
    row: int
    id: str  # as the roster spells it; blank if it has none
    name: str = ""
    email: str = ""
    sender: str = ""  # what the site's download calls them
    team: str = ""
    handed_in: str = ""  # when, if the export says so

    @property
    def label(self) -> str:
        return self.id or self.email or self.name or f"row {self.row}"

    def __str__(self) -> str:
        return self.label if self.name in ("", self.label) else f"{self.label} ({self.name})"


@dataclass(frozen=True)
class Match:
    """Whose a file is, and why a person should check that, if they should."""

    student: Student | None
    doubt: str = ""


@dataclass
class Roster:
    students: list[Student]
    sender_pattern: str = ""  # one of those in `downloads`, if the roster is a site's export

    def __post_init__(self) -> None:
        self._by_id: dict[str, list[Student]] = defaultdict(list)
        self._by_sender: dict[str, list[Student]] = defaultdict(list)
        self._by_team: dict[str, list[Student]] = defaultdict(list)
        for student in self.students:
            spellings = [student.id] if student.id else [student.label, student.email.split("@")[0]]
            for key in set(map(id_key, spellings)) - {""}:
                self._by_id[key].append(student)
            self._by_sender[words(student.sender)].append(student)
            self._by_team[words(student.team)].append(student)
        self._has_ids = any(student.id for student in self.students)

    def with_id(self, text: str) -> list[Student]:
        return self._by_id.get(id_key(text), [])

    def team_of(self, file: str) -> list[Student]:
        """The members of the Moodle team whose folder holds this file."""
        names = downloads.senders(downloads.MOODLE_NAME, file)
        return self._by_team.get(names[0], []) if names and names[0] else []

    def match_all(self, files: Sequence[tuple[str, str]]) -> list[Match]:
        """Whose each file is, from its name and the ID that is typed in it, which may be blank."""
        # An anonymous download names nobody. In any other, an unknown sender is a stranger.
        names_senders = any(self._senders(file) for file, _ in files)
        return [self._match(file, typed_id, names_senders) for file, typed_id in files]

    def is_of_another_assignment(self, files: Sequence[str]) -> bool:
        """A worksheet does not name its assignment, but its participant numbers belong to one."""
        if self.sender_pattern != downloads.MOODLE_PARTICIPANT or any(map(self._senders, files)):
            return False
        names = {name for file in files for name in downloads.senders(downloads.MOODLE_NAME, file)}
        return any(words(student.name) in names for student in self.students)

    def _match(self, file: str, typed_id: str, names_senders: bool) -> Match:
        """The site knows who sent a file, so its name counts for more than the ID typed in it."""
        senders, claimed = self._senders(file), self.with_id(typed_id)
        agreed = [student for student in claimed if student in senders or not senders]
        if len(agreed) > 1:
            return Match(None, f"on the roster {len(agreed)} times")
        if agreed and not senders and names_senders and self._names_another(file, agreed[0]):
            return Match(None, "sent by someone who is not on the roster")
        if agreed:
            return Match(agreed[0])
        if len(senders) != 1:
            unknown = "the file's name is another student's" if claimed else NOT_LISTED
            return Match(None, unknown if typed_id else "")
        if not typed_id or not (self._has_ids or claimed):
            return Match(senders[0])  # there are not two IDs to compare
        return Match(senders[0], f"matched by the file's name: the notebook's ID is {typed_id}")

    def _senders(self, file: str) -> list[Student]:
        found = map(self._by_sender.get, filter(None, downloads.senders(self.sender_pattern, file)))
        return self.team_of(file) or next(filter(None, found), [])

    def _names_another(self, file: str, student: Student) -> bool:
        """A download may add a middle name or a group's name to the one in the export."""
        names = downloads.senders(self.sender_pattern, file)
        own = set(words(student.sender).split())
        sent = [set(re.split(r"[ -]", name)) | set(name.split()) for name in names]
        return bool(names) and not any(own <= name or name <= own for name in sent)


def plain_id(cell: str) -> str:
    """An ID without what sites and spreadsheets add: #007, '007, ="007", 7.0 or 7,000,123."""
    bare = re.sub(r'^="(.*)"$', r"\1", cell).lstrip("#'").strip()
    bare = re.sub(r"^(\d+)[.,]0{1,2}$", r"\1", bare)
    if re.fullmatch(r"\d{1,3}([,\u00a0\u202f]\d{3})+", bare):
        return re.sub(r"\D", "", bare)
    return "" if bare == "-" else bare


def id_key(text: str) -> str:
    """The form in which IDs are compared, or nothing if the text can be no ID."""
    try:
        return standard_id(plain_id(text))
    except Refusal:
        return ""
