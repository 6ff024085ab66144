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
        help="such as 2027-spring: each term has its own numbers. Build and grade with the same",
    )
