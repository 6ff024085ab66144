"""`course new`: start a homework of your own, from a short working example."""

import argparse
import re
import shlex
from pathlib import Path

from course_lib.homework.assignment import NAME, NAME_RULE, homework_names
from course_lib.refusal import Refusal
from course_lib.tools import authoring

EXAMPLE = Path(authoring.__file__).with_name("example")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="what to call it, such as quiz1")
    parser.add_argument(
        "folder",
        type=Path,
        nargs="?",
        default=Path("my-course"),
        metavar="FOLDER",
        help="your course's folder, made if need be (default: my-course)",
    )


def run(args: argparse.Namespace) -> int:
    name, folder = args.name.strip().lower(), args.folder.expanduser()
    if not NAME.fullmatch(name):
        raise Refusal(f"{args.name!r} cannot name a homework. {NAME_RULE}")
    if name in homework_names():
        raise Refusal(f"{name} comes with the course. Give yours another name, such as quiz1.")
    if folder.is_file():
        raise Refusal(f"'{folder}' is a file. Give a folder, such as: course new quiz1 my-course")
    copies = {
        folder / part / f"{name}{suffix}": EXAMPLE / part / f"quiz1{suffix}"
        for part, suffix in [("questions", ".py"), ("solutions", ".ipynb")]
    }
    if taken := [f"'{target}'" for target in copies if target.exists()]:
        raise Refusal(f"There is already {' and '.join(taken)}. Nothing was written.")
    title = " ".join(re.findall(r"[a-z]+|\d+", name)).capitalize()
    for target, example in copies.items():
        text = example.read_text(encoding="utf-8").replace("quiz1", name).replace("Quiz 1", title)
        target.parent.mkdir(parents=True, exist_ok=True)
        with target.open("x", encoding="utf-8") as file:
            file.write(text)
    questions, solution = copies
    print(f"The numbers and right answers: {questions}\nThe wording and the solution:  {solution}")
    print(f"Edit both, then make the sealed handout: course build {shlex.quote(str(folder))}")
    return 0
