"""`course grade`: a gradebook, feedback pages and a class report from a folder of notebooks."""

import argparse
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from course_lib.homework.assignment import Assignment, load_assignment
from course_lib.refusal import Refusal
from course_lib.tools.cli.editions import add_course, add_term
from course_lib.tools.grading import gradebook, pages
from course_lib.tools.grading.batch import INTERRUPTED
from course_lib.tools.grading.outputs import Outputs
from course_lib.tools.grading.results import Limits, Result
from course_lib.tools.grading.resuming import grade_the_rest
from course_lib.tools.grading.submissions import LITTER, Submission, read_submissions

if TYPE_CHECKING:  # these need pandas, which is slow to import
    from course_lib.tools.grading.import_file import Export, Filled
    from course_lib.tools.grading.roster import Roster

GO_ON = "Run the same command again to go on: the finished rows are kept."
MAX_TIMEOUT = 3600
MAX_JOBS = 64


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="FOLDER", help="the submissions: a folder or a zip")
    add("--homework", required=True, metavar="NAME", help="which homework, such as hw1")
    add("--out", required=True, type=Path, metavar="FILE", help="a new .csv or .xlsx gradebook")
    add_course(parser)
    add_term(parser)
    add_class = parser.add_mutually_exclusive_group().add_argument
    add_class(
        "--roster", type=Path, metavar="FILE", help="the class's IDs, in a CSV, text or xlsx file"
    )
    add_class(
        "--into",
        type=lambda text: Path(text).expanduser(),
        metavar="EXPORT",
        help="a gradebook exported from Canvas, Moodle, Blackboard or Brightspace: it is the "
        "roster, and a copy with the marks in it is written beside --out",
    )
    add("--column", metavar="ITEM", help='the item to fill in, such as "Homework 1"')
    add("--id-column", metavar="HEADING", help="the column with the IDs that the students typed")
    add("--replace-marks", action="store_true", help="fill in over marks that the export has")
    add_timeout(parser)
    add(
        "--jobs",
        type=int,
        default=min(os.cpu_count() or 1, 4),
        metavar="N",
        help="notebooks to run at once (default: %(default)s)",
    )
    parser.epilog = "This runs students' code with your rights: use a throwaway account."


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
    if not 1 <= args.jobs <= MAX_JOBS:
        raise Refusal(f"--jobs must be from 1 to {MAX_JOBS}.")
    assignment = load_assignment(args.homework, args.course, args.term)
    available = assignment.marks_available()
    outputs = Outputs(args.out.expanduser(), args.into, bool(assignment.written))
    roster, export = _read_class(args, sum(available.values()))
    submissions = read_submissions(args.folder.expanduser(), [*outputs.paths, outputs.unfinished])
    if roster:
        _check_class(roster, submissions, args)
    if export and assignment.written:
        print(
            f"{', '.join(assignment.written)} must be marked by hand, so no total is final, and "
            "none will be filled in. Enter the totals yourself afterwards.",
            flush=True,
        )
    outputs.begin()

    with _stop_on_signals() as stop:
        limits = Limits(args.timeout)
        graded = grade_the_rest(submissions, assignment, limits, outputs, args.jobs, stop)
        interrupted = any(INTERRUPTED in result.notes for result in graded.results)
        rows = gradebook.with_flags(
            list(map(gradebook.with_written_flagged, graded.results)), roster
        )
        table = gradebook.gradebook_rows(rows, available, roster)
        filled = export.fill(rows, args.replace_marks) if export and not interrupted else None
        try:
            if graded.failure:
                raise graded.failure
            _write(outputs, assignment, rows, table, filled)
        except OSError as problem:
            gradebook.write_csv(sys.stdout, table)
            raise Refusal(
                f"The results cannot be written ({problem}), so the marks are printed above. "
                f"Is the disk full, or the gradebook open? {GO_ON}"
            ) from None
        if not (interrupted or graded.to_try_again):
            outputs.finish()

    _summarise(rows, table, outputs)
    if export and filled:
        _summarise_import(export, filled, outputs)
    if interrupted:
        print(f"Interrupted. {GO_ON}", file=sys.stderr)
    elif graded.to_try_again:
        print(
            f"{graded.to_try_again} of the rows may have failed through this machine's fault, such "
            "as a full disk. The same command tries only those again."
        )
    return 130 if interrupted else 0


def _read_class(args: argparse.Namespace, out_of: int) -> tuple["Roster | None", "Export | None"]:
    if args.into:
        from course_lib.tools.grading.import_file import read_export

        export = read_export(args.into, args.column, args.id_column, out_of)
        return export.roster, export
    if args.column or args.replace_marks:
        raise Refusal("--column and --replace-marks go with --into, the site's exported gradebook.")
    if args.roster:
        from course_lib.tools.grading.roster import read_roster

        return read_roster(args.roster, args.id_column), None
    if args.id_column:
        raise Refusal("--id-column goes with --roster or --into.")
    return None, None


def _check_class(roster: "Roster", submissions: list[Submission], args: argparse.Namespace) -> None:
    misfit = roster.wrong_download(submissions)
    if not (misfit or args.id_column):
        misfit = roster.wrong_column(submissions)
    if misfit and args.into:
        raise Refusal(f"Export '{args.into}': {misfit}")
    notes = [*roster.notes, misfit]
    if not any(roster.match(each.file, each.written_id).student for each in submissions):
        notes.append("No file seems to be from any of them. Is it this class's list?")
    _print_list(f"Roster: {roster}.", [note for note in notes if note])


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


def _write(
    outputs: Outputs,
    assignment: Assignment,
    rows: list[Result],
    table: list[gradebook.Row],
    filled: "Filled | None",
) -> None:
    with outputs.writing() as folder:
        gradebook.write_gradebook(folder / outputs.gradebook.name, table)
        pages.write_report(folder / outputs.report.name, assignment, rows)
        (folder / outputs.feedback.name).mkdir()
        pages.write_feedback(folder / outputs.feedback.name, assignment, rows)
        if outputs.written:
            pages.write_written(folder / outputs.written.name, assignment, rows)
        if filled and outputs.filled:
            (folder / outputs.filled.name).write_bytes(filled.data)


def _summarise(rows: list[Result], table: list[gradebook.Row], outputs: Outputs) -> None:
    fine, skipped = sum(not row.notes for row in rows), sum(LITTER in row.notes for row in rows)
    print(f"Rows: {fine} ok, {len(rows) - fine - skipped} to review, {skipped} skipped.")
    altered = any(gradebook.excel_would_alter(str(student)) for student, *_ in table)
    if altered and outputs.gradebook.suffix.lower() == ".csv":
        print(
            "Excel would read some of these IDs as numbers, and show 007 as 7. Import the "
            "student column as text, or grade to an .xlsx file."
        )
    print(f"Gradebook:    {outputs.gradebook}")
    print(f"Class report: {outputs.report}")
    print(f"Feedback:     {outputs.feedback}")
    if outputs.written:
        print(f"To mark:      {outputs.written} (the totals leave these answers out)")


def _summarise_import(export: "Export", filled: "Filled", outputs: Outputs) -> None:
    print(f"To import:    {outputs.filled}")
    students = len(export.roster.students)
    print(f"{export.item.heading!r} has this run's mark for {filled.marks} of {students} students.")
    if export.item.maximum is None:
        print("The export does not show the item's maximum. Check that it is the homework's.")
    if filled.left:
        _print_list("Not filled in:", filled.left)
    print(
        "Export just before you import: an old export can undo marks given since. "
        + export.roster.layout.advice
    )


def _print_list(title: str, lines: list[str]) -> None:
    print(title, *(f"  {gradebook.printable(line)}" for line in lines), sep="\n", flush=True)
