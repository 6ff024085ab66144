"""Checks what people have decided, and adds it to what they decided before."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from course_lib.homework.draws import PRACTICE_ID
from course_lib.metrics.labels import listing
from course_lib.refusal import Refusal
from course_lib.tools.course_sites.roster import id_key
from course_lib.tools.grading.gradebook import printable
from course_lib.tools.grading.record import ACCEPT, IGNORE, Decision, Record
from course_lib.tools.grading.rows import GradebookRow, in_force, is_notebook, rows_of, subject

MOST_PROBLEMS_SHOWN = 20


def add_decisions(record: Record, new: Sequence[Decision]) -> list[str]:
    """Add them to the record, and list the earlier marks that they change.

    Nothing is added if any of them names an unknown student or file, or if two markers disagree.
    """
    verdicts = [each for each in new if each.question in (ACCEPT, IGNORE)]
    marks = [each for each in new if each.question not in (ACCEPT, IGNORE)]
    decisions = record.decisions
    for batch in (verdicts, marks):  # a verdict may say which file a mark belongs to
        finder = _Finder(record, decisions)
        placed = [each for each in map(finder.place, batch) if each]
        _refuse(finder.problems)
        replaced = {_slot(each) for each in placed}
        decisions = [each for each in decisions if _slot(each) not in replaced] + placed
    _refuse(_disagreements(decisions, record))
    before = {subject(each): each for each in in_force(record.decisions) if each.mark is not None}
    after = {subject(each): each for each in in_force(decisions) if each.mark is not None}
    record.decisions = decisions
    return [
        f"{old.student or old.file}: {_said(old)} is now "
        + (f"{_said(after[key])} ({after[key].place})" if key in after else "withdrawn")
        for key, old in before.items()
        if key not in after or _said(after[key]) != _said(old)
    ]


def _slot(decision: Decision) -> tuple[object, ...]:
    return decision.marker, subject(decision)


class _Finder:
    """Finds the file that each row of a marks file is about."""

    def __init__(self, record: Record, decisions: Sequence[Decision]) -> None:
        self.record, self.problems = record, list[str]()
        self._rows_of_student: dict[str, list[GradebookRow]] = defaultdict(list)
        self._files: dict[str, set[str]] = defaultdict(set)
        # The IDs that a file has gone by, since a marking page may be older than a verdict.
        self._ids: dict[str, set[str]] = defaultdict(set)
        self._earlier = {self._gist(each): each for each in reversed(decisions)}
        for row in rows_of(record, decisions):
            self._rows_of_student[id_key(row.student)].append(row)
            self._ids[row.entry.file] |= {id_key(row.student), row.entry.result.student}
            for name in (row.entry.file, row.entry.file.rpartition("/")[2]):
                self._files[printable(name).strip().casefold()].add(row.entry.file)
        for row in rows_of(record):
            self._ids[row.entry.file].add(id_key(row.student))
        for each in decisions:
            self._ids[each.file].add(id_key(each.student))

    def place(self, decision: Decision) -> Decision | None:
        try:
            placed = self._with_file(decision) if decision.file else self._by_student(decision)
            if placed.question == ACCEPT and placed.student.casefold() in ("", PRACTICE_ID):
                raise Refusal("to accept this file, give the ID of the student whose it is.")
        except Refusal as problem:
            self.problems.append(f"{decision.place}: {problem}")
            return None
        earlier = self._earlier.get(self._gist(placed))
        is_old = earlier is not None and earlier.file == placed.file
        known = earlier.files_known if earlier and is_old else len(self.record.entries)
        # A file that overruled once is not undone by being named again under --marks.
        overruled = earlier is not None and earlier.overrules and _slot(earlier) == _slot(placed)
        return replace(placed, files_known=known, overrules=placed.overrules or overruled)

    def _with_file(self, decision: Decision) -> Decision:
        files = self._files[decision.file.casefold()]
        files = {name for name in files if printable(name) == decision.file} or files
        if len(files) != 1:
            count = len(files) or "no"
            raise Refusal(f"the gradebook has {count} files called {decision.file!r}.")
        [file], key = files, id_key(decision.student)
        if key and key not in self._ids[file]:
            is_new_id = decision.question == ACCEPT and not self.record.roster
            student = decision.student if is_new_id else self._rows(decision.student)[0].student
            if decision.question != ACCEPT and id_key(student) not in self._ids[file]:
                raise Refusal(f"{file!r} is not {student}'s. If it is, add a row to accept it.")
            decision = replace(decision, student=student)
        return replace(decision, file=file)

    def _by_student(self, decision: Decision) -> Decision:
        rows = self._rows(decision.student)
        decision = replace(decision, student=rows[0].student)
        # A row that was read before stays with its file, though a late one has been added since.
        if earlier := self._earlier.get(self._gist(decision)):
            return replace(decision, file=earlier.file)
        tries = [row for row in rows if is_notebook(row.entry)] or rows
        counting = [row for row in rows if not row.set_aside] or tries
        counting = [row for row in counting if row.person] or counting
        if len(counting) > 1:
            raise Refusal(
                f"{decision.student} has {len(counting)} files. Name one in a column headed "
                f"'file': {listing([row.entry.file for row in counting])}."
            )
        return replace(decision, file=counting[0].entry.file)

    def _rows(self, student: str) -> list[GradebookRow]:
        known, key = self._rows_of_student, id_key(student)
        listed = self.record.roster.with_id(student) if self.record.roster else []
        if key and key in known:
            return known[key]
        if found := [row for rows in known.values() for row in rows if row.owner in listed]:
            return found
        # A spreadsheet drops the zeros at the start of an ID.
        padded = [each for each in known if key.isdigit() and each.lstrip("0") == key]
        if len(padded) != 1:
            raise Refusal(f"there is no student {student!r} in the gradebook or on its roster.")
        return known[padded[0]]

    @staticmethod
    def _gist(decision: Decision) -> tuple[object, ...]:
        return decision.marker, id_key(decision.student), decision.question, decision.mark


def _said(decision: Decision) -> str:
    if decision.question == ACCEPT:
        return f"{decision.file or 'no file'} accepted for {decision.student}"
    if decision.question == IGNORE:
        return f"{decision.file} ignored"
    return f"{decision.mark:g} for {decision.question}"


def _disagreements(decisions: Sequence[Decision], record: Record) -> list[str]:
    groups: dict[object, list[Decision]] = defaultdict(list)
    for each in in_force(decisions):
        if each.mark is not None:
            groups[subject(each)].append(each)
    for row in rows_of(record, decisions):  # one student's files, accepted at the same time
        if is_notebook(row.entry) and (accepted := row.decided(ACCEPT)):
            groups[row.person, accepted.files_known].append(accepted)
    return [
        f"{one.student or one.file} has {_said(one)} in {one.place}, but {_said(other)} in "
        f"{other.place}. Correct one of them, or give the right one's file to --overrule."
        for group in groups.values()
        for one, other in pairwise(group)
        if _said(one).casefold() != _said(other).casefold()
    ]


def _refuse(problems: Iterable[str]) -> None:
    if found := list(dict.fromkeys(map(printable, problems))):
        more = len(found) - MOST_PROBLEMS_SHOWN
        lines = [*found[:MOST_PROBLEMS_SHOWN], *[f"There are {more} more."] * (more > 0)]
        raise Refusal("\n  ".join(["Nothing was changed, because of these rows.", *lines]))
