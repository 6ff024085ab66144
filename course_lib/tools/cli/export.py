"""`course export`: the course as a web site."""

import argparse
from pathlib import Path

from course_lib.refusal import Refusal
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
        help="run the lessons, so that the panels move and the pages compute (takes minutes)",
    )
    parser.add_argument(
        "--python",
        type=Path,
        metavar="FOLDER",
        help="with --live: copy this download of Pyodide into the site, which then needs no CDN",
    )


def run(args: argparse.Namespace) -> int:
    if args.python and not args.live:
        raise Refusal("Only a live site runs Python. Add --live, or leave out --python.")
    pages, withdrawn = write_site(
        args.lessons.expanduser(),
        args.folder.expanduser(),
        live=args.live,
        pyodide=args.python and args.python.expanduser(),
    )
    for page in withdrawn:
        print(f"'{page}' is no longer part of the site. It was kept, because it has been edited.")
    print(f"Wrote {len(pages)} pages. Open {pages[0]}")
    return 0
