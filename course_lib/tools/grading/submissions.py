"""Reads what was handed in, from a folder or a zip. Nothing is unpacked, and nothing is changed."""

import re
import zipfile
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path

from course_lib.homework.draws import standard_id
from course_lib.homework.notebook_format import opening, read_notebook
from course_lib.refusal import Refusal

MAX_FILES = 10_000
MAX_NOTEBOOK_BYTES = 50_000_000
MAX_ZIP_BYTES = 2_000_000_000  # unpacked
LITTER = "skipped: a system file or an automatic backup"

_LITTER = re.compile(
    r"(^|/)(__MACOSX/|\.ipynb_checkpoints/|\._|(\.DS_Store|Thumbs\.db|desktop\.ini)$)"
    r"|_attempt_[\d-]+\.txt$|^index\.html$"  # Blackboard's receipts, and Brightspace's contents
)
_ID = r"""STUDENT_ID *= *(?:\\?["']([^"'\\\n]+)|(\d+))"""


@dataclass(frozen=True)
class Submission:
    file: str
    cells: dict[int, str] = field(default_factory=dict)  # code, by its place among all the cells
    homework: str = ""
    written_id: str = ""  # read from the text, for a notebook that never gets to say its ID
    refusal: str = ""  # why it cannot be run
    texts: dict[int, str] = field(default_factory=dict)  # the cells that are not code, by place


def read_submissions(place: Path, ignoring: Collection[Path] = ()) -> list[Submission]:
    """`ignoring` are the files and folders that grading itself writes, which may be in `place`."""
    if place.is_dir():
        ours = {path.resolve() for path in ignoring}
        found = (p for p in place.rglob("*") if p.is_file())
        theirs = (p for p in found if ours.isdisjoint([p.resolve(), *p.resolve().parents]))
        files = list(islice(theirs, MAX_FILES + 1))
        _refuse_count(place, len(files))
        return [read_file(path, path.relative_to(place).as_posix()) for path in sorted(files)]
    if not place.exists():
        raise Refusal(f"There is no folder or zip '{place}'.")
    try:
        with zipfile.ZipFile(place) as archive:
            return _read_zip(place, archive)
    except zipfile.BadZipFile:
        raise Refusal(
            f"'{place}' is neither a folder nor a whole zip. For one notebook, use `course check`."
        ) from None
    except UnicodeDecodeError:
        raise Refusal(
            f"The names of the files in '{place}' cannot be read. Unpack it, and grade the folder."
        ) from None


def read_file(path: Path, name: str) -> Submission:
    return _read(name, path.stat().st_size, path.read_bytes)


def _read_zip(place: Path, archive: zipfile.ZipFile) -> list[Submission]:
    entries = [entry for entry in archive.infolist() if not entry.is_dir()]
    _refuse_count(place, len(entries))
    if sum(entry.file_size for entry in entries) > MAX_ZIP_BYTES:
        raise Refusal(f"'{place}' unpacks to more than the limit of {MAX_ZIP_BYTES / 1e9:g} GB.")

    def unpack(entry: zipfile.ZipInfo) -> bytes:
        with archive.open(entry) as file:
            return file.read(entry.file_size)  # no more than it owned up to

    return [
        _read(entry.filename.replace("\\", "/"), entry.file_size, partial(unpack, entry))
        for entry in sorted(entries, key=lambda entry: entry.filename)
    ]


def _refuse_count(place: Path, count: int) -> None:
    if count == 0:
        raise Refusal(f"There are no files in '{place}'.")
    if count > MAX_FILES:
        raise Refusal(f"'{place}' holds more than the limit of {MAX_FILES:,} files.")


def _read(name: str, size: int, load: Callable[[], bytes]) -> Submission:
    if _LITTER.search(name):
        return Submission(name, refusal=LITTER)
    if size > MAX_NOTEBOOK_BYTES:
        return Submission(name, refusal=f"over the limit of {MAX_NOTEBOOK_BYTES / 1e6:g} MB")
    try:
        data = load()
    except Exception:  # each method of compression has errors of its own
        return Submission(name, refusal="the file cannot be read: is it locked or damaged?")
    try:
        # Whatever its name: browsers and course sites add endings such as .txt and .json.
        cells, ours = read_notebook(data)
    except Refusal as problem:
        if name.lower().endswith(".ipynb"):
            found = _written_id(data.decode(errors="replace"), start=r'"\s*')
            return Submission(name, written_id=found, refusal=str(problem))
        is_zip = name.lower().endswith(".zip")
        return Submission(name, refusal="a zip: unpack it first" if is_zip else "not a notebook")
    code = {n: cell.source for n, cell in enumerate(cells, 1) if cell.kind == "code"}
    text = "\n".join(code.values())
    homework = opening(text).homework or str(ours.get("homework", ""))
    texts = {n: cell.source for n, cell in enumerate(cells, 1) if n not in code}
    return Submission(name, code, homework, _written_id(text, start="^"), texts=texts)


def _written_id(text: str, start: str) -> str:
    found = re.findall(start + _ID, text, re.MULTILINE)
    try:
        return standard_id("".join(found[-1])) if found else ""
    except Refusal:
        return ""
