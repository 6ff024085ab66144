"""Finds a folder's homework, tries each, writes its handout, and keeps the edition."""

import pickle
import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from course_lib.homework import parcel
from course_lib.homework.assignment import Assignment, load_assignment, question_files
from course_lib.homework.draws import PRACTICE_ID, TRIAL_IDS
from course_lib.refusal import Refusal
from course_lib.tools.atomic import write_files
from course_lib.tools.authoring import trial
from course_lib.tools.authoring.handouts import Solution, handout, is_worked_in
from course_lib.tools.editions import (
    Edition,
    editions_in,
    files_of_next_edition,
    found_editions,
    kept_editions,
)
from course_lib.tools.notebook_files import NOTEBOOKS
from course_lib.tools.running import run_notebook


def find_solutions(course: Path, only: str = "", *, new_edition: bool = False) -> list[Solution]:
    """The folder's solutions, and the shipped ones whose handouts there are to change."""
    paths = sorted(path for path in course.glob("solutions/*.ipynb") if path.name[0] != ".")
    found = [solution for solution in map(Solution.read, paths) if solution.homework]
    for path in sorted(NOTEBOOKS.glob("solutions/*.ipynb")):
        shipped, has_copy = Solution.read(path), (course / "homework" / path.name).exists()
        is_wanted = only or editions_in(course, shipped.homework) or (has_copy and new_edition)
        if is_wanted and all(solution.homework != shipped.homework for solution in found):
            found.append(shipped)
    wanted = [load_assignment(only, course).name] if only else list(question_files(course))
    for name in wanted:
        if all(solution.homework != name for solution in found):
            raise Refusal(
                f"{name} has no solution: no notebook in '{course / 'solutions'}' has the line "
                f'`hw = cl.Homework("{name}", STUDENT_ID)`.'
            )
    return [solution for solution in found if not only or solution.homework in wanted]


def build_handouts(
    course: Path, solutions: list[Solution], term: str | None = None, sealed: bool | None = None
) -> Iterator[str]:
    """Yields a line on each handout written. The others are named in a Refusal at the end.

    Where `term` or `sealed` is None, each handout keeps what it had. A first handout has no term,
    and is sealed if the homework is the teacher's own.
    """
    problems = []
    for solution in solutions:
        try:
            yield _build(course, solution, term, sealed)
        except Refusal as problem:
            problems.append(f"homework/{solution.path.name} is not built.\n{problem}")
    if problems:
        raise Refusal("\n\n".join(problems))


def _build(course: Path, solution: Solution, term: str | None, sealed: bool | None) -> str:
    current = load_assignment(solution.homework, course)
    editions = kept_editions(course, current.name) or _keep_found_editions(course, current)
    last = editions[-1] if editions else None
    target = course / "homework" / solution.path.name
    if is_worked_in(target):
        raise Refusal(f"Someone has worked in '{target}'. Move it away to get a new blank copy.")
    had = (last.term, last.sealed) if last else ("", not current.is_shipped)
    assignment = current.edition(
        had[0] if term is None else term, had[1] if sealed is None else sealed
    )
    solution.check_labels()
    try_out(solution, assignment)

    notebook, source = handout(solution, assignment), "" if current.is_shipped else current.source
    is_plain = current.is_shipped and not (last or assignment.term or assignment.sealed)
    is_kept = last and (last.handout.read_bytes(), last.source) == (notebook, source)
    if not (is_plain or is_kept):
        _keep(course, current, notebook, source)
    write_files({target: notebook})

    now, marks = _describe(assignment.term, assignment.sealed), assignment.marks_available()
    line = (
        f"homework/{target.name}: {now}; {sum(marks.values())} marks, tried on {len(TRIAL_IDS)} IDs"
    )
    return (
        f"{line}. The one before was {_describe(*had)}" if last and _describe(*had) != now else line
    )


def _describe(term: str, sealed: bool) -> str:
    sealing = "sealed" if sealed else "open (students can check their answers, and read them)"
    return f"{sealing}, term {term}" if term else f"{sealing}, no term"


def _keep(course: Path, current: Assignment, notebook: bytes, source: str) -> None:
    files = files_of_next_edition(course, current.name, notebook, source)
    write_files(files)
    for path in files:
        if path.suffix == ".py":  # the copy is as private as the teacher's own file
            shutil.copymode(current.file, path)


def _keep_found_editions(course: Path, current: Assignment) -> list[Edition]:
    """Keep the handouts of a folder that has no editions yet, before a build replaces them."""
    for found in found_editions(course, current.name):
        source = found.source or (current.source if _was_sealed_from(found, current) else "")
        _keep(course, current, found.handout.read_bytes(), source)
    return kept_editions(course, current.name)


def _was_sealed_from(found: Edition, current: Assignment) -> bool:
    """Does the teacher's question file still give every number that this sealed handout has?"""
    if current.is_shipped or not found.sealed or is_worked_in(found.handout):
        return False
    try:
        stored = parcel.carried_assignment(current.name, found.packed, sealed=True).edition()
        now = current.edition(found.term)
        return stored.marks_available() == now.marks_available() and all(
            now.questions[name].problem(student).has_numbers_of(question.problem(student))
            for name, question in stored.questions.items()
            for student in [PRACTICE_ID, *TRIAL_IDS]
        )
    except Refusal:
        return False


def try_out(solution: Solution, assignment: Assignment) -> None:
    """Run the trial in a kernel, and raise a Refusal that names the first mistake."""
    digests = {name: trial.digest(question) for name, question in assignment.questions.items()}
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        job, verdict = Path(scratch, "job"), Path(scratch, "verdict")
        job.write_bytes(pickle.dumps((solution, assignment, digests)))
        call = f"trial.run({str(job)!r}, {str(verdict)!r})"
        cell = nbformat.v4.new_code_cell(f"from course_lib.tools.authoring import trial\n{call}")
        # The trial times each ID itself.
        run_notebook(nbformat.v4.new_notebook(cells=[cell]), Path(scratch), is_timed=False)
        if verdict.exists():
            raise Refusal(verdict.read_text(encoding="utf-8"))
