"""`course check`: the marks that grading will give one notebook."""

import argparse
from pathlib import Path

from course_lib.homework import cards, parcel
from course_lib.homework.assignment import Assignment, course_around, from_source, load_assignment
from course_lib.homework.marks import DONE, Mark
from course_lib.homework.notebook_format import opening
from course_lib.refusal import Refusal
from course_lib.tools.cli.editions import add_course
from course_lib.tools.cli.grade import add_timeout
from course_lib.tools.grading.batch import grade
from course_lib.tools.grading.gradebook import with_flags
from course_lib.tools.grading.results import Limits, Result
from course_lib.tools.grading.submissions import Submission, read_file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("notebook", type=Path, metavar="NOTEBOOK", help="a saved homework notebook")
    add_course(parser)
    add_timeout(parser)


def run(args: argparse.Namespace) -> int:
    path = args.notebook.expanduser()
    if not path.is_file():
        raise Refusal(f"There is no notebook '{path}'.")
    submission = read_file(path, path.name)
    if submission.refusal or not submission.homework:
        raise Refusal(f"'{path}': {submission.refusal or 'not a homework notebook'}.")
    assignment = _assignment(submission, path, args.course)
    [result] = with_flags(grade([submission], assignment, Limits(args.timeout)))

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
    _, term, sealed = opening("\n".join(submission.cells.values()))
    _, packed = parcel.find_in(submission.cells.values())
    if packed and course is None:
        file = f"questions/{submission.homework}.py"
        return from_source(parcel.unpack(packed), file, term, sealed)
    return load_assignment(
        submission.homework, course or course_around(path.resolve().parent), term
    )


def _written_marks(assignment: Assignment, result: Result) -> dict[str, Mark]:
    return {
        name: assignment.questions[name].problem(result.student).mark(text)
        for name, text in result.written.items()
    }
