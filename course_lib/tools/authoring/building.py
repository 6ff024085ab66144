"""Finds a folder's homework, tries each, and writes its handout."""

import pickle
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from course_lib.homework.assignment import Assignment, load_assignment, pick_name, question_files
from course_lib.homework.draws import TRIAL_IDS
from course_lib.refusal import Refusal
from course_lib.tools.authoring.handouts import Solution, edition_of, handout, is_worked_in
from course_lib.tools.authoring.saving import run_notebook, save
from course_lib.tools.notebook_files import NOTEBOOKS


def find_solutions(course: Path, only: str = "", *, new_edition: bool = False) -> list[Solution]:
    """The folder's solutions, and the shipped ones whose handouts there are to change."""
    paths = sorted(path for path in course.glob("solutions/*.ipynb") if path.name[0] != ".")
    found = [solution for solution in map(Solution.read, paths) if solution.homework]
    for path in sorted(NOTEBOOKS.glob("solutions/*.ipynb")):
        shipped, there = Solution.read(path), edition_of(course / "homework" / path.name)
        is_wanted = only or there.term or there.sealed or (there.homework and new_edition)
        if is_wanted and all(solution.homework != shipped.homework for solution in found):
            found.append(shipped)
    wanted = [load_assignment(only, course).name] if only else list(question_files(course))
    for name in wanted:
        if not any(pick_name(solution.homework, [name]) for solution in found):
            raise Refusal(
                f"{name} has no solution: no notebook in '{course / 'solutions'}' has the line "
                f'`hw = cl.Homework("{name}", STUDENT_ID)`.'
            )
    return [solution for solution in found if not only or pick_name(solution.homework, wanted)]


def build_handouts(
    course: Path, solutions: list[Solution], term: str = "", sealed: bool = False
) -> Iterator[str]:
    """Yields a line on each handout written. The others are named in a Refusal at the end."""
    problems = []
    for solution in solutions:
        try:
            yield _build(course, solution, term, sealed)
        except Refusal as problem:
            problems.append(f"homework/{solution.path.name} is not built.\n{problem}")
    if problems:
        raise Refusal("\n\n".join(problems))


def _build(course: Path, solution: Solution, term: str, sealed: bool) -> str:
    target = course / "homework" / solution.path.name
    if is_worked_in(target):
        raise Refusal(f"Someone has worked in '{target}'. Move it away to get a new blank copy.")
    assignment = load_assignment(solution.homework, course, term)
    try_out(solution, assignment)
    before = edition_of(target)
    save(target, handout(solution, assignment.edition(term, sealed)))
    now, was = _describe(assignment.term, sealed), _describe(before.term, before.sealed)
    marks = sum(assignment.marks_available().values())
    line = f"homework/{target.name}: generated, {now}; {marks} marks, tried on {len(TRIAL_IDS)} IDs"
    return f"{line}. The one it replaces was {was}" if before.homework and was != now else line


def _describe(term: str, sealed: bool) -> str:
    return ("sealed" if sealed else "open") + (f", term {term}" if term else ", no term")


def try_out(solution: Solution, assignment: Assignment) -> None:
    digests = {name: question.digest for name, question in assignment.questions.items()}
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        job, verdict = Path(scratch, "job"), Path(scratch, "verdict")
        job.write_bytes(pickle.dumps((solution, assignment, digests)))
        call = f"trial.run({str(job)!r}, {str(verdict)!r})"
        cell = nbformat.v4.new_code_cell(f"from course_lib.tools.authoring import trial\n{call}")
        # The trial times each ID itself.
        run_notebook(nbformat.v4.new_notebook(cells=[cell]), Path(scratch), is_timed=False)
        if verdict.exists():
            raise Refusal(verdict.read_text(encoding="utf-8"))
