"""`course lab`: copy the notebooks into a folder of your own, and open JupyterLab there."""

import argparse
from pathlib import Path

from course_lib.tools.lab.copies import EARLIER, Changes, hand_out
from course_lib.tools.lab.server import serve


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder",
        type=Path,
        nargs="?",
        default=Path("my-course"),
        metavar="FOLDER",
        help="where your copies are kept (default: my-course)",
    )
    parser.add_argument("--solutions", action="store_true", help="copy the solutions too")
    parser.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")
    add_server_arguments(parser)


def add_server_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=_port, help="the port to try first")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def _port(text: str) -> int:
    if not (text.isdecimal() and 0 < int(text) < 65536):
        raise argparse.ArgumentTypeError("give a number from 1 to 65535")
    return int(text)


def run(args: argparse.Namespace) -> int:
    folder = args.folder.expanduser().resolve()
    print(_summary(folder, hand_out(folder, args.solutions)), flush=True)
    if not args.copy_only:
        serve(folder, args.port, not args.no_browser)
    return 0


def _summary(folder: Path, changes: Changes) -> str:
    lines = [f"Your notebooks are in {folder}: {len(changes.copied)} copied."]
    if changes.updated:
        lines.append("You had not edited these, so they were brought up to date:")
        for name in changes.updated:
            kept = f" (the one that you ran is in {EARLIER}/)" if name in changes.set_aside else ""
            lines.append(f"  {name}{kept}")
    if changes.outdated:
        lines.append("You edited these, so they were kept. The course has a newer version:")
        lines += [f"  {name}" for name in changes.outdated]
        lines.append("To get it, rename yours and run this again.")
    return "\n".join(lines)
