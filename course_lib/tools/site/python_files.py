"""The files that run Python in a page: the library's plain modules, and Pyodide itself."""

import json
import re
from collections.abc import Iterator
from importlib.util import find_spec
from itertools import count
from pathlib import Path

from course_lib.refusal import Refusal
from course_lib.tools.site.recording.packing import as_json, write_packed

PYODIDE_VERSION = "314.0.8"  # package.json has the same, for the tests
PYODIDE_CDN = f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE_VERSION}/full/"
# Each file's size in bytes, roughly, from which a page shows its progress.
PYODIDE_FILES = {
    "pyodide.mjs": 18_000,
    "pyodide.asm.mjs": 1_250_000,
    "pyodide.asm.wasm": 9_600_000,
    "python_stdlib.zip": 2_550_000,
    "pyodide-lock.json": 119_000,
}
PIECE_BYTES = 1_000_000  # a script reports no progress of its own, so a large file is cut up
PACKAGE = Path(__file__).parents[2]
_OTHER_PACKAGES = ("jinja2", "markupsafe", "lazy_loader")
_OUR_FOLDERS = ("metrics", "models", "explore", "homework", "tools/site/in_browser")
_OUR_OTHER_FILES = (
    *("files/__init__.py", "files/number_text.py", "datasets/__init__.py"),
    *("tools/__init__.py", "tools/site/__init__.py"),
)
_SHIPPED_QUESTIONS = re.compile(r"(hw[1-7]|__init__)\.py")  # a teacher may have added others
_SOURCE_SUFFIXES = (".py", ".pyi", ".html", ".css")


def library_files() -> dict[str, str]:
    """The text of each file that the page's Python can import, by its path under site-packages."""
    files = {f"course_lib/{path.relative_to(PACKAGE).as_posix()}": path for path in _our_files()}
    for name in _OTHER_PACKAGES:
        spec = find_spec(name)
        assert spec and spec.origin
        files |= {f"{name}/{path.name}": path for path in Path(spec.origin).parent.glob("*.py")}
    return {name: files[name].read_text(encoding="utf-8") for name in sorted(files)}


def _our_files() -> Iterator[Path]:
    yield from PACKAGE.glob("*.py*")
    yield from (PACKAGE / name for name in _OUR_OTHER_FILES)
    for folder in _OUR_FOLDERS:
        for path in (PACKAGE / folder).rglob("*"):
            is_shipped = path.parent.name != "questions" or _SHIPPED_QUESTIONS.fullmatch(path.name)
            if path.suffix in _SOURCE_SUFFIXES and is_shipped:
                yield path


def write_library(folder: Path) -> Path:
    """Pack `library_files` into a new folder, and return that."""
    folder.mkdir()
    write_packed(folder / "0.js", as_json(library_files()).encode())
    return folder


def check_pyodide(source: Path) -> None:
    """Raise Refusal unless the folder holds the version of Pyodide that the pages are made for."""
    advice = (
        f"Run: npm install pyodide@{PYODIDE_VERSION}, and then give --python node_modules/pyodide"
    )
    if missing := [name for name in PYODIDE_FILES if not (source / name).is_file()]:
        raise Refusal(f"'{source}' is not a copy of Pyodide: it has no {missing[0]}. {advice}")
    if json.dumps(PYODIDE_VERSION).encode() not in (source / "pyodide.mjs").read_bytes():
        raise Refusal(f"The Pyodide in '{source}' is not version {PYODIDE_VERSION}. {advice}")


def write_pyodide(source: Path, folder: Path) -> Path:
    """Pack Pyodide into a new folder, and return that. `0.js` lists the pieces of each file."""
    folder.mkdir()
    numbers = count(1)
    pieces: dict[str, list[int]] = {name: [] for name in PYODIDE_FILES}
    for name in PYODIDE_FILES:
        content = (source / name).read_bytes()
        for start in range(0, len(content), PIECE_BYTES):
            pieces[name].append(next(numbers))
            write_packed(folder / f"{pieces[name][-1]}.js", content[start : start + PIECE_BYTES])
    write_packed(folder / "0.js", as_json(pieces).encode())
    return folder
