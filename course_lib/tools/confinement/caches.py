"""Makes, once and outside the confinement, what every confined kernel would otherwise make again.

A kernel cannot save byte-code beside the libraries, and its new home has no list of fonts.
Only the modules named here are imported. A notebook's text merely selects among them.
"""

import importlib.util
import os
import re
import site
import subprocess
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

from course_lib.tools.confinement.sandbox import scratch_folder

IMPORT_SECONDS = 120
_PLOTS = re.compile(r"matplotlib|seaborn|plot|\.hist\(|Display\.from_")
_MODULES = {
    "numpy": ["numpy.random"],
    "pandas": ["pandas.io"],
    "scipy": ["scipy.stats"],
    "sklearn": [
        *("sklearn.metrics", "sklearn.model_selection", "sklearn.neighbors"),
        *("sklearn.linear_model", "sklearn.cluster", "sklearn.datasets"),
    ],
}


def prepare(code: str, home: Path) -> None:
    """Make the caches that this code is likely to need. The font list is put in `home`."""
    _compile("ipykernel.inprocess", "ipykernel.kernelapp", "ipykernel.debugger")
    for package, modules in _MODULES.items():
        if package in code:
            _compile(*modules)
    if _PLOTS.search(code):
        (home / ".matplotlib").mkdir()
        for name, content in _font_lists().items():
            (home / ".matplotlib" / name).write_bytes(content)


@cache
def _compile(*subpackages: str) -> None:
    """pip compiles a library as it installs it, but uv leaves that to the first import."""
    package, subpackage = subpackages[0].split(".")
    if (spec := importlib.util.find_spec(package)) and spec.origin:
        source = Path(spec.origin).parent / subpackage / "__init__.py"
        if not Path(importlib.util.cache_from_source(str(source))).exists():
            _import(", ".join(subpackages), {})


@cache
def _font_lists() -> dict[str, bytes]:
    # With an empty home, the list names no font of the teacher's, which a kernel could not read.
    with scratch_folder() as folder:
        empty_home = dict.fromkeys(["HOME", "XDG_DATA_HOME", "MPLCONFIGDIR"], str(folder))
        _import(
            "matplotlib.pyplot, matplotlib_inline.backend_inline",
            empty_home | {"PYTHONUSERBASE": site.getuserbase()},
        )
        return {file.name: file.read_bytes() for file in folder.glob("fontlist-*.json")}


def _import(modules: str, variables: dict[str, str]) -> None:
    command = [sys.executable, "-P", "-c", f"import {modules}"]
    with suppress(subprocess.TimeoutExpired):  # without the cache, a kernel is only slower
        subprocess.run(
            command, env=os.environ | variables, capture_output=True, timeout=IMPORT_SECONDS
        )
