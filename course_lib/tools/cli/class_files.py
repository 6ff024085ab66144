"""What `course grade` and `course finish` share: the flags for the class, and the summary."""

import argparse
from pathlib import Path

from course_lib.refusal import Refusal
from course_lib.tools.course_sites.import_file import Export, ImportFile, export_of
from course_lib.tools.course_sites.roster_file import RosterFile, read_roster
from course_lib.tools.grading.gradebook import excel_would_alter, printable
from course_lib.tools.grading.outputs import Outputs
from course_lib.tools.grading.rows import NO_SUBMISSION, GradebookRow
from course_lib.tools.grading.writing import Saved

MOST_LINES_SHOWN = 30


def user_path(text: str) -> Path:
    return Path(text).expanduser()


def add_class_arguments(parser: argparse.ArgumentParser) -> None:
    add, add_one = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    add_one("--roster", type=user_path, metavar="FILE", help="the class list, as text or xlsx")
    add_one(
        "--into",
        type=user_path,
        metavar="EXPORT",
        help="a gradebook exported from Canvas, Moodle, Blackboard or Brightspace. It is the "
        "roster, and a file to import there is written",
    )
    add("--column", metavar="ITEM", help='the item that takes the marks, such as "Homework 1"')
    add("--replace-marks", action="store_true", help="replace marks that were entered on the site")
    add(
        "--id-column", metavar="HEADING", help="the roster's column with the IDs that students type"
    )
    add("--sheet", metavar="NAME", help="the roster's sheet, in a workbook with several")
    add("--encoding", metavar="NAME", help="the roster's encoding if it is not UTF-8, such as big5")


def read_class(
    args: argparse.Namespace, out_of: float, files: list[tuple[str, str]]
) -> tuple[RosterFile | None, Export | None]:
    """Reads the roster or the export, and checks it against each file's name and typed ID."""
    if (args.column or args.replace_marks) and not args.into:
        raise Refusal("--column and --replace-marks go with --into, the site's exported gradebook.")
    if not (args.into or args.roster):
        for flag in ("id_column", "sheet", "encoding"):
            if getattr(args, flag):
                raise Refusal(f"--{flag.replace('_', '-')} goes with --roster or --into.")
        return None, None
    source = read_roster(args.into or args.roster, args.id_column, args.sheet, args.encoding)
    misfit = "" if args.id_column else source.wrong_column(typed for _, typed in files)
    if source.roster.is_of_another_assignment([file for file, _ in files]):
        misfit = "No file's participant number is in it. Is it another assignment's?"
    try:
        export = export_of(source, args.column, out_of) if args.into else None
        if misfit and export:
            raise Refusal(misfit)
    except Refusal as problem:
        raise Refusal(f"'{args.into}': {problem}") from None
    notes = [*source.notes, misfit]
    if not any(match.student for match in source.roster.match_all(files)):
        notes.append("No file seems to be from any of them. Is it this class's list?")
    print_list(f"Roster: {source}.", [note for note in notes if note])
    return source, export


def print_list(title: str, lines: list[str]) -> None:
    shown = [f"  {printable(line)}" for line in lines[:MOST_LINES_SHOWN]]
    more = len(lines) - len(shown)
    print(title, *shown, *[f"  and {more} more"] * bool(more), sep="\n", flush=True)


def print_summary(saved: Saved, outputs: Outputs, export: Export | None) -> None:
    rows = saved.rows
    waiting = [row for row in rows if row.is_waiting]
    absent = [str(row) for row in rows if row.status == NO_SUBMISSION]
    counts = {
        "finished": sum(row.is_finished for row in rows),
        "waiting for a person": len(waiting),
        "with no submission": len(absent),
        "not counted": sum(bool(row.set_aside) for row in rows),
    }
    print(
        "Rows: "
        + ", ".join(f"{n} {what}" for what, n in counts.items() if n or what == "finished")
        + "."
    )
    if waiting:
        print_list("Unfinished:", _reasons(waiting))
    if absent:
        print_list("No submission:", absent)
    if export and saved.import_file:
        _print_import(export, saved.import_file)
    if outputs.gradebook.suffix.lower() == ".csv" and any(
        excel_would_alter(r.student) for r in rows
    ):
        print(
            "Excel would read some of these IDs as numbers, and show 007 as 7. Import the "
            "student column as text, or grade to an .xlsx file."
        )
    for note in saved.notes:
        print(note)
    titles = {
        outputs.gradebook: "Gradebook:",
        outputs.final: "Totals:",
        outputs.report: "Class report:",
        outputs.feedback: "Feedback:",
        outputs.import_file: "To import:",
        outputs.marking: "To mark:",
    }
    for path, title in titles.items():
        if path in [*saved.paths, outputs.feedback] and (waiting or path != outputs.marking):
            print(f"{title:14}{path}")
    if waiting and outputs.marking in saved.paths:
        print(
            "Next, open that page in a browser, mark and save. Then run: "
            f"course finish {outputs.gradebook} --marks FILE"
        )


def _reasons(waiting: list[GradebookRow]) -> list[str]:
    """A whole class with written answers to mark takes one line."""
    flagged = [row for row in waiting if row.flags]
    if len(waiting) <= MOST_LINES_SHOWN or len(flagged) == len(waiting):
        return [f"{row}: {row.status}" for row in waiting]
    only_written = f"{len(waiting) - len(flagged)} students have only written answers to mark"
    return [only_written, *(f"{row}: {row.status}" for row in flagged)]


def _print_import(export: Export, made: ImportFile) -> None:
    students = len(export.source.roster.students)
    print(
        f"The import file has marks under {export.item.heading!r} for {len(made.marks)} of "
        f"{students} students."
        + f" The site has the right mark for {made.already_there} more."
        * bool(made.already_there)
    )
    if made.replaced:
        print_list("It changes these marks on the site:", made.replaced)
    if made.left_out:
        print_list("It leaves out:", made.left_out)
    if export.item.maximum is None:
        print("The export does not show the item's maximum. Check that it is the homework's.")
    if made.marks and export.source.layout.advice:
        print(export.source.layout.advice)
