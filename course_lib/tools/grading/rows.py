"""Works out, from a record, whose each file is, which files count, and what each has earned."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from course_lib.homework.draws import PRACTICE_ID
from course_lib.tools.course_sites.downloads import lateness
from course_lib.tools.course_sites.roster import NOT_LISTED, Match, Student, id_key
from course_lib.tools.grading.record import ACCEPT, IGNORE, PENALTY, Decision, Entry, Record
from course_lib.tools.grading.results import Result
from course_lib.tools.grading.submissions import LITTER

NO_SUBMISSION = "no submission"
FAILED_CELL = re.compile(r" in cell (\d+)| in the check of |^\d+ more failed$")


@dataclass(eq=False)
class GradebookRow:
    """One file of one student, or a student who has none."""

    student: str  # the roster's ID where it has one. `entry.result.student` decided the numbers
    owner: Student | None
    entry: Entry
    person: str = ""  # the same in all of one student's rows, and blank if it is not known whose
    flags: list[str] = field(default_factory=list)  # what a person has yet to look at
    set_aside: str = ""  # why the file does not count, if it does not
    decisions: list[Decision] = field(default_factory=list)
    marks: dict[str, float | None] = field(default_factory=dict)
    to_mark: list[str] = field(default_factory=list)  # written answers that have no mark yet

    def decided(self, question: str) -> Decision | None:
        found = (each for each in self.decisions if each.question == question)
        return next((each for each in found if each.mark is not None), None)

    def comments(self, *questions: str) -> list[str]:
        found = (each.comment for each in self.decisions if each.question in questions)
        return list(dict.fromkeys(filter(None, found)))

    def automatic(self, question: str) -> float | None:
        """The mark without any person's. A blank written answer needs no person, and is 0."""
        result = self.entry.result
        if question in result.marks:
            return result.marks[question].earned
        return 0 if result.written.get(question) == "" else None

    @property
    def penalty(self) -> float:
        return (found.mark or 0) if (found := self.decided(PENALTY)) else 0

    @property
    def total(self) -> float | None:
        marks = [mark for mark in self.marks.values() if mark is not None]
        return round(max(sum(marks) - self.penalty, 0), 2) if marks else None

    @property
    def is_finished(self) -> bool:
        return not (self.set_aside or self.flags or self.to_mark or None in self.marks.values())

    @property
    def is_waiting(self) -> bool:
        """Whether a person has something to do. A student who handed nothing in asks nothing."""
        return not (self.is_finished or self.set_aside or self.status == NO_SUBMISSION)

    @property
    def status(self) -> str:
        to_mark = [f"to mark by hand: {' '.join(self.to_mark)}"] * bool(self.to_mark)
        return self.set_aside or "; ".join([*self.flags, *to_mark]) or "ok"

    @property
    def changes(self) -> list[str]:
        """Each way in which a person has departed from the automatic marks."""
        changes = []
        for question, mark in self.marks.items():
            before, decision = self.automatic(question), self.decided(question)
            if decision and before != mark and not self.entry.result.written.get(question):
                was = "no mark" if before is None else f"{before:g}"
                changes.append(f"{question}: from {was} to {mark:g} ({decision.place})")
        if penalty := self.decided(PENALTY):
            changes.append(f"penalty of {penalty.mark:g} ({penalty.place})")
        for verdict, done in {ACCEPT: "accepted", IGNORE: "ignored"}.items():
            if found := self.decided(verdict):
                changes.append(f"{done} ({found.place})")
        return changes

    def __str__(self) -> str:
        return str(self.owner or self.person and self.student or self.entry.file)


def subject(decision: Decision) -> tuple[str, str]:
    """What a decision is about. Accepting a file and ignoring it answer the same question."""
    question = ACCEPT if decision.question == IGNORE else decision.question
    return decision.file or f"student {id_key(decision.student)}", question


def in_force(decisions: Iterable[Decision]) -> list[Decision]:
    """Without those that have been overruled."""
    by_subject = defaultdict(list)
    for decision in decisions:
        by_subject[subject(decision)].append(decision)
    overruling = ([each for each in group if each.overrules][-1:] for group in by_subject.values())
    groups = zip(overruling, by_subject.values(), strict=True)
    return [each for latest, group in groups for each in latest or group]


def rows_of(record: Record, decisions: Sequence[Decision] = ()) -> list[GradebookRow]:
    """A row for every file and every absent student, in order of ID."""
    about = defaultdict(list)
    for decision in in_force(decisions):
        about[subject(decision)[0]].append(decision)
    rows = _file_rows(record, about)
    rows += _rows_without_files(record, rows, about)
    _flag_repeated_ids(rows)
    for group in by_person(rows).values():
        _choose(group, record)
    for row in rows:
        _fill_in(row, record)

    def place(row: GradebookRow) -> tuple[bool, bool, str, str]:
        return row.set_aside == LITTER, not row.student, row.student.casefold(), row.entry.file

    return sorted(rows, key=place)


def by_person(rows: Iterable[GradebookRow]) -> dict[str, list[GradebookRow]]:
    """The rows that may count, for each student who is known."""
    groups = defaultdict(list)
    for row in rows:
        if row.person and not row.set_aside:
            groups[row.person].append(row)
    return groups


def is_notebook(entry: Entry) -> bool:
    """Whether it is a try at the homework, however damaged."""
    is_named_so = entry.file.lower().endswith(".ipynb")
    return (bool(entry.result.student) or is_named_so) and LITTER not in entry.result.notes


def typed_id(entry: Entry) -> str:
    """The ID in the notebook, unless it is still the practice ID."""
    return "" if entry.result.student == PRACTICE_ID else entry.result.student


def _person(student: Student) -> str:
    return f"roster row {student.row}"


def _file_rows(record: Record, about: dict[str, list[Decision]]) -> list[GradebookRow]:
    litter = [entry for entry in record.entries if LITTER in entry.result.notes]
    entries = [entry for entry in record.entries if LITTER not in entry.result.notes]
    files = [(entry.file, typed_id(entry)) for entry in entries]
    matches = record.roster.match_all(files) if record.roster else [Match(None)] * len(files)
    typed_ids = Counter(typed for _, typed in files)
    rows = [GradebookRow("", None, entry, set_aside=LITTER) for entry in litter]
    for entry, match in zip(entries, matches, strict=True):
        typed = typed_id(entry)
        row = GradebookRow(entry.result.student, match.student, entry, decisions=about[entry.file])
        row.flags = ["practice ID"] * (row.student == PRACTICE_ID)
        row.flags += [match.doubt] * bool(match.doubt)
        row.person = typed if match.doubt in ("", NOT_LISTED) else ""
        if accepted := row.decided(ACCEPT):
            _give_to(row, accepted.student, record)
        if row.owner:
            own_id = typed if typed_ids[typed] == 1 else ""
            row.student, row.person = row.owner.id or own_id or row.owner.label, _person(row.owner)
        row.set_aside = "ignored" if row.decided(IGNORE) else ""
        rows.append(row)
    return rows


def _give_to(row: GradebookRow, student: str, record: Record) -> None:
    listed = record.roster.with_id(student) if record.roster else []
    if len(listed) == 1:
        row.owner = listed[0]
    elif not (row.owner and (row.owner in listed or id_key(student) == row.entry.result.student)):
        row.student, row.owner, row.person = student, None, id_key(student)


def _rows_without_files(
    record: Record, rows: list[GradebookRow], about: dict[str, list[Decision]]
) -> list[GradebookRow]:
    """A Moodle team's only notebook counts for each of its members. Anyone else is absent."""
    if not record.roster:
        return []
    present = {row.owner for row in rows if not row.set_aside}
    teams_notebooks = defaultdict(list)
    for row in rows:
        if is_notebook(row.entry) and not row.set_aside:
            for member in record.roster.team_of(row.entry.file):
                teams_notebooks[member].append(row)
    added = []
    for student in record.roster.students:
        if student in present:
            continue
        if len(teams_notebooks[student]) == 1:
            shared = teams_notebooks[student][0]
            entry, flags, decisions = shared.entry, list(shared.flags), shared.decisions
        else:
            entry, flags = Entry("", Result("", notes=[NO_SUBMISSION])), []
            decisions = about[f"student {id_key(student.label)}"]
        added.append(
            GradebookRow(student.label, student, entry, _person(student), flags, "", decisions)
        )
    return added


def _flag_repeated_ids(rows: list[GradebookRow]) -> None:
    """Two files with one ID are two attempts, or a copy, until a person has looked at one."""
    undecided = [row for row in rows if not (row.set_aside or row.decided(ACCEPT))]
    files = Counter(map(typed_id, {row.entry.file: row.entry for row in undecided}.values()))
    for row in undecided:
        if (typed := typed_id(row.entry)) and files[typed] > 1:
            row.flags.insert(0, f"repeated ID ({files[typed]} files)")


def _choose(rows: list[GradebookRow], record: Record) -> None:
    """Sets aside the files of one student that do not count, and flags a choice that is open."""
    # Saying whose a PDF is does not make it count in place of their notebook. Marking it does.
    marked = [row for row in rows if any(map(row.decided, record.questions))]
    tries = [row for row in rows if is_notebook(row.entry) or row in marked] or rows
    accepted = [(found.files_known, row) for row in tries if (found := row.decided(ACCEPT))]
    if accepted:
        known, chosen = max(accepted, key=lambda pair: pair[0])
        # Nobody has yet compared the chosen file with one that was added after the choice.
        newer = {entry.file for entry in record.entries[known:] if is_notebook(entry)}
        tries = [row for row in rows if row is chosen or row.entry.file in newer]
    for row in rows:
        if row not in tries:
            reason = "not used: another file of this student counts"
            row.set_aside = reason if is_notebook(row.entry) else row.entry.result.status
        elif len(tries) > 1 and row.decided(ACCEPT):
            row.flags = ["a newer file of this student has been added"]
        elif len(tries) > 1 and not any(flag.startswith("repeated ID") for flag in row.flags):
            row.flags.insert(0, f"one of this student's {len(tries)} files")
        elif row.decided(ACCEPT):
            row.flags = []


def _fill_in(row: GradebookRow, record: Record) -> None:
    result, is_accepted = row.entry.result, bool(row.decided(ACCEPT))
    for question in record.questions:
        decision = row.decided(question)
        row.marks[question] = decision.mark if decision else row.automatic(question)
        if row.marks[question] is None and question in result.written:
            row.to_mark.append(question)
        elif row.marks[question] is None and is_accepted:
            row.marks[question] = 0
    if not is_accepted:
        row.flags += [note for note in result.notes if not _is_settled(note, row)]
        if not row.decided(PENALTY) and (late := lateness(row.entry.handed_in, record.due)):
            row.flags.append(late)
    missing = [name for name, mark in row.marks.items() if mark is None and name not in row.to_mark]
    if missing and (not row.flags or (NO_SUBMISSION in row.flags and row.total is not None)):
        row.flags.append(f"no mark for: {' '.join(missing)}")


def _is_settled(note: str, row: GradebookRow) -> bool:
    """Whether a person has marked the questions that the note is about."""
    named = note.rpartition(": ")[2].split()
    if FAILED_CELL.search(note) or note == NO_SUBMISSION:
        written = row.entry.result.written
        named = [q for q in row.marks if row.automatic(q) is None and q not in written]
    return bool(named) and all(name in row.marks and row.decided(name) for name in named)
