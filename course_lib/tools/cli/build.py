"""`course build`: re-run the lessons, save them clean, and generate the homework."""

import argparse
from pathlib import Path

from course_lib.homework.draws import standard_term
from course_lib.refusal import Refusal
from course_lib.tools.authoring.building import build_handouts, find_solutions
from course_lib.tools.authoring.handouts import Solution
from course_lib.tools.authoring.saving import rebuild
from course_lib.tools.notebook_files import NOTEBOOKS, course_notebooks


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "path",
        type=Path,
        nargs="?",
        default=NOTEBOOKS,
        metavar="PATH",
        help="a folder of lessons or homework, or one notebook (default: the course's own)",
    )
    parser.add_argument("--homework", default="", metavar="NAME", help="build this homework alone")
    parser.add_argument(
        "--term",
        metavar="TEXT",
        help='such as 2027-spring: each term has its own numbers. --term "" takes the term away',
    )
    add_sealing = parser.add_mutually_exclusive_group().add_argument
    add_sealing(
        "--sealed",
        action="store_true",
        default=None,
        help="leave all answers out of the handouts (the default for your own homework)",
    )
    add_sealing(
        "--open",
        dest="sealed",
        action="store_false",
        default=None,
        help="put the answers into the handouts, so that students can check their work",
    )
    parser.epilog = "A handout keeps its term and its sealing until a flag changes them."


def run(args: argparse.Namespace) -> int:
    path, term = args.path.expanduser(), args.term and standard_term(args.term)
    new_edition = bool(term or args.sealed)
    if not path.exists():
        raise Refusal(f"There is no folder or notebook '{path}'.")
    course, pages, solutions = _work_in(path, args.homework, new_edition)
    if new_edition and course.resolve() == NOTEBOOKS.resolve():
        raise Refusal("--term and --sealed need a folder of your own: course build my-course")
    if new_edition and not solutions:
        raise Refusal(f"There is no homework in '{path}'. Name a shipped one with --homework.")
    if not pages and not solutions:
        raise Refusal(f"There are no lessons (such as 01_name.ipynb) and no homework in '{path}'.")
    for page in pages:
        has_changed, stale = (False, []) if _is_plain_copy(page) else rebuild(page)
        lines = [f"{page.name}: {'saved' if has_changed else 'unchanged'}"]
        if stale:
            lines.append("  Check these text cells. They quote figures whose output has changed:")
        print(*lines, *(f"    {line}" for line in stale), sep="\n", flush=True)
    for line in build_handouts(course, solutions, term, args.sealed):
        print(line, flush=True)
    return 0


def _is_plain_copy(page: Path) -> bool:
    """As `course lab` leaves it, and so built already. Running them all would take minutes."""
    own = NOTEBOOKS / page.name
    return own.is_file() and not own.samefile(page) and own.read_bytes() == page.read_bytes()


def _work_in(path: Path, only: str, new_edition: bool) -> tuple[Path, list[Path], list[Solution]]:
    """The course's folder, the notebooks to re-run, and the solutions to make handouts of."""
    if path.is_dir():
        pages = [] if only else course_notebooks(path)
        return path, pages, find_solutions(path, only, new_edition=new_edition)
    folder = path.resolve().parent
    if folder.name not in ("solutions", "questions", "homework"):
        return folder, [path], []
    name = path.stem if path.suffix == ".py" else Solution.read(path).homework or path.stem
    return folder.parent, [], find_solutions(folder.parent, name)
