"""`course export`: the lessons as static web pages."""

import argparse
from pathlib import Path

from course_lib.tools.notebook_files import NOTEBOOKS
from course_lib.tools.site.export import write_site


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="where the pages go")
    parser.add_argument(
        "--lessons",
        type=Path,
        default=NOTEBOOKS,
        metavar="FOLDER",
        help="a folder of built lessons (default: the course's own)",
    )
    parser.add_argument(
        "--live",
        action="store_true",
        help="run the lessons and record their panels, which then move with no Python (minutes)",
    )


def run(args: argparse.Namespace) -> int:
    pages = write_site(args.lessons.expanduser(), args.folder.expanduser(), live=args.live)
    print(f"Wrote {len(pages)} pages. Open {pages[0]}")
    return 0
