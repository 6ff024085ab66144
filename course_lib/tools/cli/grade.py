"""`course grade`: a gradebook, feedback pages and a class report from a folder of notebooks."""

import argparse
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime, time

from course_lib.homework.assignment import Assignment
from course_lib.homework.draws import PRACTICE_ID
from course_lib.refusal import Refusal
from course_lib.tools.cli.check import add_timeout
from course_lib.tools.cli.class_files import (
    add_class_arguments,
    print_summary,
    read_class,
    user_path,
)
from course_lib.tools.cli.editions import add_course, add_term
from course_lib.tools.confinement.methods import confinement_in_force
from course_lib.tools.editions import load_for_grading
from course_lib.tools.grading.decisions import add_decisions
from course_lib.tools.grading.entries import add_entries, add_times, fits, record_for
from course_lib.tools.grading.gradebook import csv_text, gradebook_table
from course_lib.tools.grading.outputs import Outputs
from course_lib.tools.grading.record import Record
from course_lib.tools.grading.results import Limits
from course_lib.tools.grading.resuming import Graded, grade_the_rest
from course_lib.tools.grading.rows import is_notebook, rows_of
from course_lib.tools.grading.submissions import read_submissions
from course_lib.tools.grading.writing import open_record, write_all

GO_ON = "Run the same command again to go on: the finished rows are kept."
MAX_JOBS = 64


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=user_path, metavar="FOLDER", help="the submissions: a folder or a zip")
    add("--homework", required=True, metavar="NAME", help="which homework, such as hw1")
    add("--out", required=True, type=user_path, metavar="FILE", help="a .csv or .xlsx gradebook")
    add_course(parser)
    add_term(parser)
    add("--add", action="store_true", help="add these files to a gradebook that exists")
    add("--due", type=_deadline, metavar="TIME", help='flag later files: "2027-01-08 23:59"')
    add_class_arguments(parser)
    add_timeout(parser)
    add(
        "--jobs",
        type=int,
        default=min(os.cpu_count() or 1, 4),
        metavar="N",
        help="notebooks to run at once (default: %(default)s)",
    )


def _deadline(text: str) -> str:
    """A day alone means the end of that day."""
    try:
        if len(text.strip()) == len("2027-01-08"):
            return datetime.combine(date.fromisoformat(text.strip()), time(23, 59)).isoformat()
        if not (due := datetime.fromisoformat(text.strip())).tzinfo:
            return due.isoformat()
    except ValueError:
        pass
    raise argparse.ArgumentTypeError('write the site\'s own time, like "2027-01-08 23:59"')


def run(args: argparse.Namespace) -> int:
    if not 1 <= args.jobs <= MAX_JOBS:
        raise Refusal(f"--jobs must be from 1 to {MAX_JOBS}.")
    outputs = Outputs(args.out, args.into)
    with outputs.locked():
        return _grade(args, outputs)


def _grade(args: argparse.Namespace, outputs: Outputs) -> int:
    earlier = _earlier_record(outputs, args.add)
    ours = [*outputs.paths, outputs.unfinished, outputs.earlier]
    ours += outputs.written(earlier) if earlier else []
    submissions = read_submissions(args.folder, ours)
    term = args.term or (earlier.term if earlier and args.add else "")
    code = [each.cells.values() for each in submissions]
    assignment = load_for_grading(args.homework, args.course, term, code)
    assignment.marks_other_terms = not args.term  # as in the run that found the term
    record = _record(assignment, earlier, outputs, args.add)
    files = [
        (each.file, each.written_id * (each.written_id != PRACTICE_ID)) for each in submissions
    ]
    source, export = read_class(args, record.out_of, files)
    record.roster, record.due = source.roster if source else record.roster, args.due or record.due
    print(confinement_in_force(), flush=True)

    with _stop_on_signals() as stop:
        outputs.journal.touch()
        limits = Limits(args.timeout)
        graded = grade_the_rest(submissions, assignment, limits, outputs, record, args.jobs, stop)
        add_entries(record, assignment, submissions, graded, keep_versions=args.add)
        if source:  # a roster from an earlier run does not have the times of these files
            add_times(record)
        export = None if graded.is_interrupted else export
        try:
            if graded.failure:
                raise graded.failure
            saved = write_all(
                outputs, record, export, after_grading=True, replace_marks=args.replace_marks
            )
        except OSError as problem:
            print(csv_text(gradebook_table(record, rows_of(record))), end="")
            raise Refusal(
                f"The results cannot be written ({problem}), so the marks are printed above. "
                f"Is the disk full, or the gradebook open? {GO_ON}"
            ) from None
        if not (graded.is_interrupted or graded.to_try_again):
            outputs.journal.unlink()

    untimed = sum(is_notebook(entry) and not entry.handed_in for entry in record.entries)
    if args.due and untimed:
        print(f"--due cannot judge {untimed} of the notebooks: the site gives no time for them.")
    print_summary(saved, outputs, export)
    return _ending(graded)


def _earlier_record(outputs: Outputs, is_adding: bool) -> Record | None:
    """The record to go on from: that of a run that was cut short, or the one to add to."""
    if is_adding or (outputs.journal.exists() and outputs.record.exists()):
        record, typed = open_record(outputs)
        add_decisions(record, typed)
        return record
    if taken := [path for path in outputs.paths if path.exists()]:
        add = "Use --add to add files to it" if taken[0] == outputs.gradebook else "Move it"
        raise Refusal(f"'{taken[0]}' already exists. {add}, or give --out another name.")
    return None


def _record(
    assignment: Assignment, earlier: Record | None, outputs: Outputs, is_adding: bool
) -> Record:
    if earlier and not fits(earlier, assignment):
        if is_adding or earlier.decisions:
            raise Refusal(
                f"'{outputs.gradebook}' is for another homework, or its questions or their marks "
                "have changed since. Give --out another name."
            )
        earlier.entries = []
    return record_for(assignment, earlier)


def _ending(graded: Graded) -> int:
    if graded.is_interrupted:
        print(f"Interrupted. {GO_ON}", file=sys.stderr)
        return 130
    if graded.to_try_again:
        print(
            f"{graded.to_try_again} of the rows may have failed through this machine's fault, such "
            "as a full disk. The same command tries only those again."
        )
    return 0


@contextmanager
def _stop_on_signals() -> Iterator[threading.Event]:
    """Turns Ctrl-C or a closed terminal into a flag, which cannot cut the gradebook short."""
    stop = threading.Event()
    hang_up = getattr(signal, "SIGHUP", signal.SIGTERM)  # Windows has none
    terminal = [descriptor for descriptor in (1, 2) if os.isatty(descriptor)]

    def handle(number: int, _frame: object) -> None:
        stop.set()
        for descriptor in terminal if number == hang_up else []:  # printing there would fail
            os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)

    numbers = {signal.SIGINT, signal.SIGTERM}
    if signal.getsignal(hang_up) != signal.SIG_IGN:  # under nohup, the run is meant to go on
        numbers.add(hang_up)
    before = {number: signal.signal(number, handle) for number in numbers}
    try:
        yield stop
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
