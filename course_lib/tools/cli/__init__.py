"""The `course` command. Each subcommand is a module with `add_arguments` and `run`."""

import argparse
import importlib
import io
import sys
from collections.abc import Sequence

from course_lib.refusal import Refusal

COMMANDS = {
    "lab": "copy the notebooks into a folder of your own and open JupyterLab",
    "check": "print the marks that a homework notebook will get",
    "grade": "grade a folder or zip of homework notebooks",
    "finish": "add a person's marks to a gradebook, and write the files to send back",
    "present": "show the lecture's slides or a lesson at the projector, with live panels",
    "export": "write the lessons as static web pages",
    "new": "start a homework of your own, from a short working example",
    "paper": "write a quiz and its answer key, ready to print",
    "build": "re-run the lessons, save them clean, and generate the homework",
}


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Redirected output on Windows has no room for most of Unicode.
            stream.reconfigure(errors="replace")
    words = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(prog="course", description="How good is this model?")
    subcommands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        subparser = subcommands.add_parser(name, help=summary, description=summary)
        if words[:1] == [name]:  # the others' imports would only slow this one down
            module = importlib.import_module(f"course_lib.tools.cli.{name}")
            module.add_arguments(subparser)
            subparser.set_defaults(run=module.run)
    arguments = parser.parse_args(words)
    try:
        return arguments.run(arguments)
    except (Refusal, OSError) as problem:
        print(f"course: {problem}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
