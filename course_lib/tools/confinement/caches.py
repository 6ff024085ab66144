"""Makes, once and outside the confinement, what every confined kernel would otherwise make again.

A kernel's new home has no list of fonts, and it cannot save byte-code beside the libraries.
Nothing that a notebook made is ever passed on to another.
"""

import compileall
import os
import re
import site
import subprocess
import sys
import warnings
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path

from course_lib.tools.confinement.readable import editable_packages, library_folders
from course_lib.tools.confinement.sandbox import Sandbox, scratch_folder

FONT_SECONDS = 120
MOST_FILES_COMPILED = 10_000
_PLOTS = re.compile(r"matplotlib|seaborn|plot|\.hist\(|Display\.from_")


def provide_fonts(sandbox: Sandbox, code: str) -> None:
    """Put matplotlib's list of fonts in the sandbox's home, if the code seems to draw."""
    if _PLOTS.search(code):
        (settings := Path(sandbox.policy.environment["MPLCONFIGDIR"])).mkdir()
        for name, content in _font_lists().items():
            (settings / name).write_bytes(content)


@cache
def _font_lists() -> dict[str, bytes]:
    # With an empty home, the list names no font of the teacher's, which a kernel could not read.
    with scratch_folder() as folder:
        variables = dict.fromkeys(["HOME", "XDG_DATA_HOME", "MPLCONFIGDIR"], str(folder))
        variables["PYTHONUSERBASE"] = site.getuserbase()
        command = [sys.executable, "-P", "-c", "import matplotlib.font_manager"]
        with suppress(subprocess.TimeoutExpired):  # without the list, a kernel is only slower
            subprocess.run(
                command, env=os.environ | variables, capture_output=True, timeout=FONT_SECONDS
            )
        return {file.name: file.read_bytes() for file in folder.glob("fontlist-*.json")}


def save_byte_code(sandbox: Sandbox) -> None:
    """Compile the library files that the sandbox had to compile for itself. None of them is run.

    pip compiles a library as it installs it, but uv leaves that to the first import.
    """
    with sandbox.uncompiled.open(encoding="utf-8", errors="replace") as lines:
        for line in islice(lines, MOST_FILES_COMPILED):
            _compile(line.rstrip("\n"))


@cache
def _compile(source: str) -> None:
    libraries = [*library_folders(), *map(Path, editable_packages().values())]
    with suppress(OSError, ValueError), warnings.catch_warnings(action="ignore"):
        # The notebook can write what it likes in the list.
        if any(map(Path(source).resolve().is_relative_to, libraries)):
            compileall.compile_file(source, quiet=2)
