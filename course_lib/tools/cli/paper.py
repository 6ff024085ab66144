"""`course paper`: a quiz and its answer key, ready to print."""

import argparse
from pathlib import Path

from course_lib.refusal import Refusal
from course_lib.tools.atomic import write_files
from course_lib.tools.authoring.paper import page, versions_of
from course_lib.tools.cli.editions import add_course


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("questions", nargs="+", metavar="QUESTION", help="a homework's question, such as hw1:q2")
    add("--out", required=True, type=Path, metavar="NAME", help="write NAME.html and NAME-key.html")
    add("--versions", type=int, default=1, metavar="N", help="how many versions (default: 1)")
    add("--title", default="Quiz", metavar="TEXT", help="each page's heading (default: Quiz)")
    add("--term", default="", metavar="TEXT", help="such as 2027-spring: gives other numbers")
    add_course(parser)


def run(args: argparse.Namespace) -> int:
    out = args.out.expanduser()
    if out.name in ("", ".."):
        raise Refusal("--out needs a name for the files, such as: --out quiz")
    stem = out.stem if out.suffix.lower() == ".html" else out.name
    quiz, key = out.with_name(f"{stem}.html"), out.with_name(f"{stem}-key.html")
    if taken := [f"'{path}'" for path in (quiz, key) if path.exists() or path.is_symlink()]:
        raise Refusal(f"There is already {' and '.join(taken)}. Give another --out.")
    versions = versions_of(args.questions, args.versions, args.course, args.term)
    write_files({path: page(args.title, versions, is_key=path == key) for path in (quiz, key)})
    print(f"Quiz: {quiz}\nKey:  {key}\nOpen each in a browser, and print it on A4.")
    return 0
