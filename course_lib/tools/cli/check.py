"""`course check`: the marks that grading will give one notebook."""

import argparse
from pathlib import Path

from course_lib.homework import cards, parcel
from course_lib.homework.assignment import Assignment, course_around
from course_lib.homework.draws import PRACTICE_ID
from course_lib.homework.marks import DONE, Mark
from course_lib.homework.notebook_format import opening
from course_lib.refusal import Refusal
from course_lib.tools.cli.editions import add_course
from course_lib.tools.confinement.methods import confinement_in_force
from course_lib.tools.editions import load_for_grading
from course_lib.tools.grading.batch import grade
from course_lib.tools.grading.results import Limits, Result
from course_lib.tools.grading.submissions import Submission, read_file

MAX_TIMEOUT = 3600


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("notebook", type=Path, metavar="NOTEBOOK", help="a saved homework notebook")
    add_course(parser)
    add_timeout(parser)


def add_timeout(parser: argparse.ArgumentParser) -> None:
    def seconds(text: str) -> float:
        if not 0 < float(text) <= MAX_TIMEOUT:
            raise argparse.ArgumentTypeError(f"must be above 0 and at most {MAX_TIMEOUT}")
        return float(text)

    parser.add_argument(
        "--timeout",
        type=seconds,
        default=Limits.cell_seconds,
        metavar="SECONDS",
        help="time for one cell; a whole notebook gets ten times as much (default: %(default)s)",
    )


def run(args: argparse.Namespace) -> int:
    path = args.notebook.expanduser()
    if not path.is_file():
        raise Refusal(f"There is no notebook '{path}'.")
    submission = read_file(path, path.name)
    if submission.refusal or not submission.homework:
        raise Refusal(f"'{path}': {submission.refusal or 'not a homework notebook'}.")
    assignment = _assignment(submission, path, args.course)
    print(confinement_in_force(), flush=True)
    [result] = grade([submission], assignment, Limits(args.timeout))
    result.notes[:0] = ["practice ID"] * (result.student == PRACTICE_ID)

    marks = result.marks | _written_marks(assignment, result)
    lines = [f"{assignment.title}, for {result.student or 'nobody'}", ""]
    for name, question in assignment.questions.items():
        mark = marks.get(name)
        lines.append(cards.mark(question, mark).text if mark else f"{name}: never ran")
    total = cards.total(assignment, result.total or 0, assignment.marks_available(), unit="")
    print("\n".join([*lines, "", f"Total: {total}", f"Status: {result.status}"]))
    done = [name for name, mark in marks.items() if mark.state in DONE]
    return 0 if len(done) == len(assignment.questions) else 1


def _assignment(submission: Submission, path: Path, course: Path | None) -> Assignment:
    """The questions that the notebook would find for itself, unless a teacher names a folder."""
    code = list(submission.cells.values())
    if course is None and (packed := parcel.packed_in(code)):
        _, term, sealed = opening("\n".join(code))
        return parcel.carried_assignment(submission.homework, packed, term, sealed)
    folder = course or course_around(path.resolve().parent)
    return load_for_grading(submission.homework, folder, "", [code])


def _written_marks(assignment: Assignment, result: Result) -> dict[str, Mark]:
    return {
        name: result.problem(assignment, name).mark(text) for name, text in result.written.items()
    }
