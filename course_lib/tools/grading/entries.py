"""Puts graded files into a record, with all the text that the pages will need."""

import hashlib
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import PurePosixPath

from course_lib.explore.kit.templating import macros
from course_lib.homework.assignment import Assignment
from course_lib.homework.blame import QuestionError
from course_lib.homework.draws import TRIAL_IDS
from course_lib.homework.kinds import Worked, Written
from course_lib.homework.question import Question
from course_lib.homework.working import working_html
from course_lib.tools.course_sites.downloads import handed_in
from course_lib.tools.grading.batch import INTERRUPTED
from course_lib.tools.grading.record import Answer, Entry, QuestionText, Record
from course_lib.tools.grading.results import Result
from course_lib.tools.grading.resuming import Graded
from course_lib.tools.grading.rows import FAILED_CELL, is_notebook, rows_of
from course_lib.tools.grading.submissions import Submission
from course_lib.tools.grading.wording import sections

MAX_CODE_CHARACTERS = 5_000  # of one cell, on a page


def record_for(assignment: Assignment, earlier: Record | None) -> Record:
    """The earlier record with today's wording, or a new record if there is none to keep."""
    available, texts = assignment.marks_available(), sections(assignment)
    questions = {}
    for name, question in assignment.questions.items():
        questions[name] = QuestionText(
            question.title,
            available[name],
            name in assignment.written,
            texts[name].wording_html,
            _notes(question),
            texts[name].solution_html,
        )
    record = earlier or Record("", "", 0, {})
    record.homework, record.title, record.term = assignment.name, assignment.title, assignment.term
    record.out_of, record.questions = sum(available.values()), questions
    return record


def fits(record: Record, assignment: Assignment) -> bool:
    """Whether marks for this homework can stand beside those in the record."""
    available = assignment.marks_available()
    same_shape = [*record.questions, record.out_of] == [*available, sum(available.values())]
    return same_shape and record.homework in ("", assignment.name)


def add_entries(
    record: Record,
    assignment: Assignment,
    submissions: Sequence[Submission],
    graded: Graded,
    *,
    keep_versions: bool,
) -> None:
    """A file that the record has, with the same code, takes its new result.

    A changed file with a known name stands beside the old one if `keep_versions` is set, or if a
    person has marked the old one. Otherwise it replaces it.
    """
    by_digest = {entry.digest: place for place, entry in enumerate(record.entries)}
    by_name = {entry.file: place for place, entry in enumerate(record.entries)}
    earlier_names = set(by_name)  # a zip may hold two files of one name, and both must stay
    marked = {decision.file for decision in record.decisions}
    found = zip(submissions, graded.results, graded.keys, strict=True)
    # In an order that says nothing of the students, as the marking page keeps it.
    for submission, result, key in sorted(found, key=lambda each: _digest(each[0])):
        entry = Entry(submission.file, result, _digest(submission), key, handed_in(submission.file))
        place = by_digest.get(entry.digest)
        if place is None and entry.file in earlier_names:
            namesake = record.entries[by_name[entry.file]]
            if _seems_unchanged(namesake, result) or not (keep_versions or entry.file in marked):
                place = by_name[entry.file]
        if place is None:
            entry.file = _free_name(entry.file, by_name)
            place = by_name[entry.file] = len(record.entries)
            record.entries.append(entry)
        elif INTERRUPTED in result.notes and record.entries[place].digest == entry.digest:
            continue
        else:
            replaced = record.entries[place]
            entry.file, entry.handed_in = replaced.file, replaced.handed_in
            record.entries[place] = entry
        _describe(entry, submission, assignment)


def add_times(record: Record) -> None:
    """Moodle's worksheet, and not a file's name, has the time of each student's latest work."""
    owners = {row.entry.file: row.owner for row in rows_of(record) if is_notebook(row.entry)}
    latest = {owners.get(entry.file): entry for entry in record.entries}
    for student, entry in latest.items():
        if student and not entry.handed_in:
            entry.handed_in = student.handed_in


def _seems_unchanged(entry: Entry, result: Result) -> bool:
    """An entry that was read from a bare gradebook has only its marks to be compared by."""
    same = all(
        q in result.marks and result.marks[q].earned == m.earned
        for q, m in entry.result.marks.items()
    )
    return not entry.digest and same


def _digest(submission: Submission) -> str:
    sources = [*submission.cells.values(), *submission.texts.values()]
    content = submission.file, sources, submission.refusal
    return hashlib.sha256(ascii(content).encode()).hexdigest()


def _free_name(file: str, taken: dict[str, int]) -> str:
    ending = PurePosixPath(file).suffix
    numbered = (f"{file.removesuffix(ending)} ({n}){ending}" for n in count(2))
    return next(name for name in numbered if name not in taken) if file in taken else file


def _describe(entry: Entry, submission: Submission, assignment: Assignment) -> None:
    result = entry.result
    failed = (found[1] for note in result.notes if (found := FAILED_CELL.search(note)))
    entry.failed_cells = {n: _cut(submission.cells.get(int(n), "")) for n in failed if n}
    if not (result.student and assignment.is_called(submission.homework)):
        return
    for name, question in assignment.questions.items():
        makes_it = re.compile(rf"^\s*(def +)?{question.variable}\b *[=(\[]", re.MULTILINE)
        code = next(
            (cell for cell in [*submission.cells.values()][::-1] if makes_it.search(cell)), ""
        )
        entry.answers[name] = Answer(_cut(code))
        if result.marks or result.written:  # if not, its numbers may be another term's
            with suppress(QuestionError):  # the row's status tells of the fault
                entry.answers[name] = _answer(_cut(code), result, assignment, name)


def _answer(code: str, result: Result, assignment: Assignment, name: str) -> Answer:
    problem, question = result.problem(assignment, name), assignment.questions[name]
    numbers, latest = str(macros("homework/cards.html").shown(problem)).strip(), problem.latest
    if isinstance(latest, Written) and latest.notes != _notes(question):
        return Answer(code, numbers, notes=latest.notes)
    if not isinstance(latest, Worked):
        return Answer(code, numbers)
    right = macros("tools/grading/templates/parts.html").right_answer(latest.parts)
    with question.blamed():
        return Answer(code, numbers, str(right + working_html(latest.steps())))


def _notes(question: Question) -> str:
    """A written question's marking notes, unless they differ from student to student."""
    problems = map(question.problem, TRIAL_IDS[:5])
    first = next(problems)
    if not isinstance(first, Written):
        return ""
    return first.notes if all(getattr(p, "notes", "") == first.notes for p in problems) else ""


def _cut(code: str) -> str:
    return code[:MAX_CODE_CHARACTERS] + "\n…" * (len(code) > MAX_CODE_CHARACTERS)
