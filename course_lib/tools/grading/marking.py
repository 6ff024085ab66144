"""Marks one submission: runs its code with the course's checks put in, again if the kernel dies."""

import pickle
import re
from dataclasses import dataclass
from pathlib import Path

from course_lib.homework import parcel
from course_lib.homework.assignment import Assignment
from course_lib.homework.blame import QuestionError
from course_lib.homework.draws import PRACTICE_ID, standard_term
from course_lib.homework.marks import (
    MISSING_PACKAGE,
    NOT_ATTEMPTED,
    ON_PRACTICE_NUMBERS,
    RIGHT,
    UNDEFINED_NAME,
    Mark,
)
from course_lib.homework.notebook_format import opening
from course_lib.homework.question import Question
from course_lib.refusal import Refusal
from course_lib.tools.confinement.sandbox import Sandbox, scratch_folder
from course_lib.tools.editions import Edition, Issued
from course_lib.tools.grading.journal import Work, owner, read_journal
from course_lib.tools.grading.misplaced import misplaced_answer
from course_lib.tools.grading.nbval_run import run_cells
from course_lib.tools.grading.published import copied_questions
from course_lib.tools.grading.results import Limits, Result
from course_lib.tools.grading.submissions import Submission

MAX_RUNS = 8
MOST_ACCIDENTS_TOLD = 4
# Imported anew in each of our cells, in case the notebook has cleared its variables.
_PROBE = "import course_lib.tools.grading.probe as _course\n_course."
_OTHER_NUMBERS = "numbers changed since the handout was built"
_IMPORT_ERRORS = ("ImportError", "ModuleNotFoundError")


@dataclass(frozen=True)
class RunCell:
    place: str
    source: str

    def mentions(self, question: Question) -> bool:
        return bool(re.search(rf"\b{question.variable}\b", self.source))


Accidents = dict[RunCell, str]


def mark_submission(submission: Submission, assignment: Assignment, limits: Limits) -> Result:
    """Run a notebook, and mark it with the edition of the questions that its student was handed."""
    issued = Issued.of(assignment)
    code = list(submission.cells.values())
    said = opening("\n".join(code))
    try:
        term = standard_term(said.term) if said.homework else issued.term
    except Refusal:
        return Result.unmarked(submission, _other_term(said.term[:20], issued))
    edition = issued.edition_of(code)
    edition_name = edition.name if edition else ""
    handed = issued.as_handed(edition_name, term, said.sealed)
    is_certain = bool(edition and edition.source and edition.packed == parcel.packed_in(code))
    with scratch_folder() as scratch:
        journal, job = scratch / "journal", scratch / "job"
        journal.touch()
        job.write_bytes(pickle.dumps((handed, submission.written_id, journal, is_certain)))
        setup = RunCell("the grader's setup", f"{_PROBE}start({str(job)!r})")
        accidents, ending = _run([setup, *_steps(submission, handed)], job, journal, limits)
        works, opened = read_journal(journal, term, said.sealed)

    student = owner(works, opened, submission.written_id)
    work = works.get(student, Work(term, said.sealed))
    if work.term != issued.term and not issued.marks_other_terms:
        return Result(submission.file, student, notes=[_other_term(work.term, issued)])
    result = Result(
        submission.file, student, sealed=work.sealed, term=work.term, edition=edition_name
    )
    result.notes = [] if student else ["no student ID"]
    result.notes += _edition_notes(issued, edition, handed, work, code)
    result.notes += _accident_notes(accidents)
    if len(set(opened) - {PRACTICE_ID}) > 1:
        result.notes.append(f"several IDs in the notebook: marked as {student}")
    if copied := copied_questions(code, issued):
        result.notes.append(f"the published solution was handed in: {' '.join(copied)}")
    _fill_in(result, handed, work, accidents)
    for name in [name for name, text in result.written.items() if not text]:
        if edition and (text := misplaced_answer(submission, handed.questions[name], edition)):
            result.written[name] = text
            result.marks.pop(name, None)
    result.marks = {name: mark for name, mark in result.marks.items() if name in issued.questions}
    result.written = {name: text for name, text in result.written.items() if name in issued.written}
    result.notes += ending
    return result


def _edition_notes(
    issued: Issued, edition: Edition | None, handed: Assignment, work: Work, code: list[str]
) -> list[str]:
    """How this student's handout differs from the class's, in ways that a person should see."""
    notes = []
    alike, packed = issued.editions_like(work.term, work.sealed), parcel.packed_in(code)
    if packed:
        was_sealed = bool(edition and edition.sealed)
    else:
        was_sealed = bool(issued.editions_like(work.term, sealed=True)) and not alike
    if work.term != issued.term:
        notes.append(_other_term(work.term, issued))
    elif was_sealed and not work.sealed:
        notes.append("not sealed, though the handout is")
    if len({each.source for each in alike}) > 1 and not packed:
        notes.append("the handout's first cell is missing, so it is marked with the latest edition")
    if handed.source == issued.source:
        return notes
    theirs, usual = handed.marks_available(), issued.marks_available()
    if differing := [name for name in usual | theirs if theirs.get(name) != usual.get(name)]:
        notes.append(f"worth other marks in this student's handout: {' '.join(differing)}")
    return notes


def _other_term(term: str, assignment: Assignment) -> str:
    theirs, ours = (f"term {name}" if name else "no term" for name in (term, assignment.term))
    return f"another term: the notebook has {theirs}, and this run has {ours}"


def _fill_in(result: Result, assignment: Assignment, work: Work, accidents: Accidents) -> None:
    """Give each question its mark, or leave it blank where a low one may not be deserved."""
    reasons: dict[str, list[str]] = {}  # the questions that each note is about
    for name, question in assignment.questions.items():
        mark, note = work.best(name), ""
        if mark and mark.state == RIGHT:
            result.marks[name] = mark
        elif name in work.faults:
            note = f"the checker failed, not the student ({work.faults[name][:200]})"
        elif not mark or _never_ran(question, mark, accidents):
            note = "never ran"
        elif name in assignment.written:
            result.written[name] = mark.written
            if mark.state == NOT_ATTEMPTED:  # a blank answer is 0, and needs no person
                result.marks[name] = mark
            elif name in work.other_numbers:
                note = _OTHER_NUMBERS
        elif MISSING_PACKAGE in mark.mistakes:
            note = "needs a package that is not installed"
        elif name in work.other_numbers and mark.state != NOT_ATTEMPTED:
            note = _OTHER_NUMBERS
        else:
            result.marks[name] = mark
            note = ON_PRACTICE_NUMBERS if ON_PRACTICE_NUMBERS in mark.mistakes else ""
        if note:
            reasons.setdefault(note, []).append(name)
    result.notes += [f"{note}: {' '.join(names)}" for note, names in reasons.items()]


def _never_ran(question: Question, mark: Mark, accidents: Accidents) -> bool:
    """Did a failed cell keep the answer, or something that it needs, from being made?"""
    own = [what for step, what in accidents.items() if step.mentions(question)]
    return bool(
        (own and mark.state == NOT_ATTEMPTED)
        or any(what in _IMPORT_ERRORS for what in own)
        or (accidents and UNDEFINED_NAME in mark.mistakes)
    )


def _steps(submission: Submission, assignment: Assignment) -> list[RunCell]:
    """The student's code, with each course check just after the last cell that names its answer."""
    steps = [
        RunCell(f"cell {n}", source) for n, source in submission.cells.items() if source.strip()
    ]
    for name, question in assignment.questions.items():
        last = max((i for i, s in enumerate(steps) if s.mentions(question)), default=len(steps))
        steps.insert(last + 1, RunCell(f"the check of {name}", f"{_PROBE}probe.check({name!r})"))
    return steps


def _run(
    steps: list[RunCell], job: Path, journal: Path, limits: Limits
) -> tuple[Accidents, list[str]]:
    """What went wrong in each step, and why the end was not reached, if it was not."""
    accidents: Accidents = {}
    seconds_left = limits.total_seconds
    for _ in range(MAX_RUNS):
        with scratch_folder() as folder:
            # Of the grader's files, the kernel can use only these two.
            sandbox = Sandbox(
                folder,
                limits.confinement,
                reads=[job],
                writes=[journal],
                written_bytes=limits.written_bytes,
            )
            run = run_cells([step.source for step in steps], sandbox, limits, seconds_left)
        accidents |= {steps[index]: what for index, what in run.accidents.items() if index}
        seconds_left = run.seconds_left
        if run.finished:
            return accidents, []
        if seconds_left <= 0:
            return accidents, [f"stopped at the limit of {limits.total_seconds:g} s in all"]
        # A kernel that never started is simply tried again: two may have raced for one port.
        if run.stopped_at:
            del steps[run.stopped_at]
    return accidents, [f"stopped after {MAX_RUNS} kernels were lost"]


def _accident_notes(accidents: Accidents) -> list[str]:
    notes = [
        f"{what} in {step.place}"
        for step, what in accidents.items()
        if what != QuestionError.__name__  # the teacher's, and told with its question
    ]
    if len(notes) > MOST_ACCIDENTS_TOLD:
        notes[MOST_ACCIDENTS_TOLD:] = [f"{len(notes) - MOST_ACCIDENTS_TOLD} more failed"]
    return notes
