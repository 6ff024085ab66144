"""Keeps a folder of copies of the course's notebooks up to date, and never loses work.

A record in the folder says which version each copy began as. A copy that is not in the record
counts as edited.
"""

import hashlib
import json
import shutil
from dataclasses import dataclass, field
from pathlib import Path

from course_lib.refusal import Refusal
from course_lib.tools.atomic import write_files
from course_lib.tools.notebook_files import NOTEBOOKS, course_notebooks

RECORD = ".course-copies.json"
EARLIER = "earlier"  # the folder for copies that were run and saved, then brought up to date


@dataclass
class Changes:
    """Notebooks, by their paths inside the folder."""

    copied: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    set_aside: list[str] = field(default_factory=list)
    outdated: list[str] = field(default_factory=list)  # edited, while the course has a newer one


def hand_out(folder: Path, solutions: bool) -> Changes:
    if folder.is_file():
        raise Refusal(f"'{folder}' is a file. Give a folder, such as: course lab my-course")
    changes = Changes()
    if folder == NOTEBOOKS.resolve():  # an author at work on the originals
        return changes
    before = _read_record(folder / RECORD)
    record = dict(before)
    originals = [*course_notebooks(NOTEBOOKS), *sorted(NOTEBOOKS.glob("homework/*.ipynb"))]
    for original in [*originals, *sorted(NOTEBOOKS.glob("solutions/*.ipynb"))]:
        name = original.relative_to(NOTEBOOKS).as_posix()
        copy, data = folder / name, original.read_bytes()
        newest = version(data)
        if not copy.exists():
            if solutions or original in originals:
                write_files({copy: data})
                changes.copied.append(name)
                record[name] = newest
            continue
        found = version(copy.read_bytes() if copy.is_file() else b"")
        began_as = before.get(name, {})
        if found != newest and found == began_as:
            write_files({copy: data})
            changes.updated.append(name)
        elif found["cells"] == newest["cells"]:
            pass  # at most it was run and saved
        elif found["cells"] == began_as.get("cells"):
            _set_aside(copy, folder / EARLIER / name)
            write_files({copy: data})
            changes.updated.append(name)
            changes.set_aside.append(name)
        else:
            if began_as.get("cells") != newest["cells"]:
                changes.outdated.append(name)
            continue
        record[name] = newest
    if record != before:
        write_files({folder / RECORD: json.dumps(record, indent=1).encode()})
    return changes


def version(data: bytes) -> dict[str, str]:
    """Digests of the whole file, and of what a person writes in it, which running leaves alone."""
    try:
        written = [
            [
                cell["cell_type"],
                "".join(cell["source"]),
                cell.get("attachments") or None,
                *(cell["metadata"].get(key) or None for key in ("tags", "slideshow")),
            ]
            for cell in json.loads(data)["cells"]
            if "".join(cell["source"]).strip()  # running the last cell adds an empty one
        ]
    except (ValueError, LookupError, TypeError, AttributeError):
        return {"file": _digest(data), "cells": _digest(data)}
    return {"file": _digest(data), "cells": _digest(json.dumps(written).encode())}


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:24]


def _read_record(path: Path) -> dict[str, dict[str, str]]:
    try:
        saved = json.loads(path.read_bytes()).items()
        return {name: {"file": each["file"], "cells": each["cells"]} for name, each in saved}
    except (FileNotFoundError, ValueError, LookupError, TypeError, AttributeError):
        return {}  # every copy that it would have vouched for then counts as edited


def _set_aside(copy: Path, place: Path) -> None:
    place.parent.mkdir(parents=True, exist_ok=True)
    free, number = place, 1
    while free.exists():
        number += 1
        free = place.with_stem(f"{place.stem} ({number})")
    shutil.copy2(copy, free)
