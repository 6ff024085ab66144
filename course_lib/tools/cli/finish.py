"""`course finish`: adds people's marks to a gradebook, and writes the files to send back."""

import argparse

from course_lib.refusal import Refusal
from course_lib.tools.cli.class_files import (
    add_class_arguments,
    print_list,
    print_summary,
    read_class,
    user_path,
)
from course_lib.tools.grading.decisions import add_decisions
from course_lib.tools.grading.marks_file import read_marks
from course_lib.tools.grading.outputs import Outputs
from course_lib.tools.grading.rows import typed_id
from course_lib.tools.grading.writing import open_record, write_all


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("gradebook", type=user_path, metavar="GRADEBOOK", help="the --out of `course grade`")
    for flag, meaning in {
        "--marks": "marks files, from the marking page or a spreadsheet",
        "--overrule": "marks files that win wherever another one disagrees",
    }.items():
        add(
            flag,
            type=user_path,
            nargs="+",
            action="extend",
            default=[],
            metavar="FILE",
            help=meaning,
        )
    add("--answers", action="store_true", help="put the right answers in the students' feedback")
    add_class_arguments(parser)


def run(args: argparse.Namespace) -> int:
    outputs = Outputs(args.gradebook, args.into)
    if not (outputs.gradebook.is_file() or outputs.record.is_file()):
        raise Refusal(f"There is no gradebook '{outputs.gradebook}'. `course grade` makes one.")
    with outputs.locked():
        record, decisions = open_record(outputs)
        files = [(entry.file, typed_id(entry)) for entry in record.entries]
        source, export = read_class(args, record.out_of, files)
        record.roster = source.roster if source else record.roster
        for path in [*args.marks, *args.overrule]:
            found, notes = read_marks(path, record, overrules=path in args.overrule)
            decisions += found
            for note in notes:
                print(note)
        changed = add_decisions(record, decisions)
        saved = write_all(
            outputs,
            record,
            export,
            after_grading=False,
            replace_marks=args.replace_marks,
            with_answers=args.answers,
        )
    if changed:
        print_list("Changed since the last run:", changed)
    if not record.homework:
        print(
            "This gradebook has no record beside it, so the pages show only marks and comments, "
            "and each question's maximum is estimated. `course grade --add` on the same notebooks "
            "gives the full pages."
        )
    print_summary(saved, outputs, export)
    return 0
