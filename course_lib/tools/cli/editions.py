"""The flags that say whose questions, and which term's numbers, a command is to use."""

import argparse
from pathlib import Path


def add_course(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--course", type=Path, metavar="FOLDER", help="the folder that holds your own homework"
    )


def add_term(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--term",
        default="",
        metavar="TEXT",
        help="mark only this term's notebooks (default: all, and flag any of another term)",
    )
