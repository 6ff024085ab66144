"""The cell in which a handout carries its question file. Its form must go on working."""

import base64
import re
import zlib
from collections.abc import Iterable

from course_lib.homework.assignment import Assignment, from_source
from course_lib.refusal import Refusal

carried: dict[str, str] = {}  # by homework: what the notebook in this kernel has brought

_CELL = """\
# Run this cell first, and do not edit it: it holds the questions. If it fails, update course_lib.
from course_lib.homework.parcel import carry

carry("{name}", packed="{packed}")"""
_CALL = re.compile(r"""^carry\([^()]*?\bpacked\s*=\s*["']([^"']*)""", re.MULTILINE)


def carry(name: str, *, packed: str, numbers: str = "") -> None:
    """Make a homework known to `cl.Homework`. Earlier handouts give `numbers`, which is unused."""
    carried[name] = packed


def cell_for(name: str, source: str) -> str:
    packed = base64.b64encode(zlib.compress(source.encode(), 9)).decode()
    return _CELL.format(name=name, packed=packed)


def packed_in(code: Iterable[str]) -> str:
    """The packed question file, read from a notebook's code without running it."""
    found = _CALL.search("\n".join(code))
    return found[1] if found else ""


def carried_assignment(name: str, packed: str, term: str = "", sealed: bool = False) -> Assignment:
    """Load a packed question file. This runs it, so it is as safe as the notebook that had it."""
    return from_source(unpack(packed), f"questions/{name}.py", term, sealed)


def unpack(packed: str) -> str:
    try:
        return zlib.decompress(base64.b64decode(packed)).decode()
    except (ValueError, zlib.error):
        raise Refusal(
            "The notebook's first cell, which holds the questions, has been changed. Copy that "
            "cell from a fresh handout."
        ) from None
