"""`course present`: the lecture's slides or a lesson at the projector, through Voilà."""

import argparse
from pathlib import Path

from course_lib.refusal import Refusal
from course_lib.tools.cli.lab import add_server_arguments
from course_lib.tools.notebook_files import LECTURE, NOTEBOOKS, lessons, read_lesson


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "lesson",
        metavar="LESSON",
        help="'lecture', a lesson's number or part of its name, or the path of a notebook",
    )
    parser.add_argument("--dark", action="store_true", help="light text on a dark page")
    parser.add_argument("--short", action="store_true", help="leave out slides tagged long-only")
    add_server_arguments(parser)


def run(args: argparse.Namespace) -> int:
    lesson = find_lesson(args.lesson)
    read_lesson(lesson)  # a damaged file is better refused here than in front of the class

    from course_lib.tools.present.projector import present

    present(lesson, args.port, browser=not args.no_browser, dark=args.dark, short=args.short)
    return 0


def find_lesson(wanted: str) -> Path:
    path = Path(wanted).expanduser()
    if path.is_file():
        return path.resolve()
    if wanted.lower().removesuffix(".ipynb") == "lecture":
        return NOTEBOOKS / LECTURE
    if wanted.isdecimal():
        found = [each for each in lessons() if int(each.name[:2]) == int(wanted)]
    else:
        found = [each for each in lessons() if wanted.lower().replace(" ", "_") in each.name]
    if len(found) != 1:
        problem = "fits several lessons" if found else "is neither a file nor a lesson"
        choices = "".join(f"\n  {each.stem}" for each in found or lessons())
        raise Refusal(
            f"'{wanted}' {problem}. Give 'lecture', or the number of one of these:{choices}"
        )
    return found[0]
