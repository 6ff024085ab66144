"""Reads a homework notebook's cells, and knows the mark that a release leaves in its metadata."""

import hashlib
import json
import re
from typing import Any, NamedTuple

from course_lib.refusal import Refusal

METADATA_KEY = "course_lib"
FORMAT = 1  # raise it only together with code that still reads every earlier format
OPENS = re.compile(
    r"""^(?P<before>[^#\n]*\bHomework\()\s*(?:name\s*=\s*)?["']\s*(?P<name>[\w-]+)\s*["']"""
    r"""(?P<rest>(?:"[^"\n]*"|'[^'\n]*'|\([^()]*\)|[^()"'])*\))?""",
    re.MULTILINE,
)
_TERM = re.compile(r"""\bterm\s*=\s*(["'])(.*?)\1""")
_START = r"\s*(#+|\*\*)\s*solution"
_SOLUTION = re.compile(_START, re.IGNORECASE)
# As in "**Solution.**", "## Solutions", "**Solution to q3:**" and "**Solution copy.**".
_LABEL = re.compile(
    _START + r"s?( (to|for|of|in|with|by|using) [^\n]*| \w*\d\w*| \w"
    r"| (copy|sketch|outline|notes?|key|code))? *([^\w\s-]|- |\r?\n|$)",
    re.IGNORECASE,
)
# As in "**Solutions must be given to 3 decimals**". "The solution must be 4" is no such rule.
_RULE = re.compile(
    _START + r"(s( [\w-]+){0,6}? (must|should|may|needs?|have to|will|earn|get)"
    r"|s? (is|are) (due|marked|to be)"
    r"| (must|should) (be (given|written|handed|rounded|typed|your)|show|include|use|have))\b",
    re.IGNORECASE,
)
# A line that starts with a label in any style, as in "*Solution:*" or "### BEGIN SOLUTION".
_LABEL_LINE = re.compile(
    r"^(?:[ \t>#*_]|<\w+>)*(?:(?:begin |model |sample )?solutions?|model answers?|answer key"
    r"|mark(?:ing)? (?:notes|scheme))(?: (?:to|for) \w+)?(?:[ *_#\r]|</\w+>)*(?:[:.].*)?$",
    re.IGNORECASE | re.MULTILINE,
)


class Opening(NamedTuple):
    """What a notebook's call of `cl.Homework` says."""

    homework: str = ""
    term: str = ""
    sealed: bool = False


def opening(code: str) -> Opening:
    """Read from the text, for a notebook that has not run, or cannot."""
    if not (call := OPENS.search(code)):
        return Opening()
    rest = call["rest"] or ""
    term = _TERM.search(rest)
    is_sealed = bool(re.search(r"\bsealed\s*=\s*True", rest))
    return Opening(call["name"].lower(), term[2] if term else "", is_sealed)


class Cell(NamedTuple):
    kind: str
    source: str


def is_solution(cell: Cell) -> bool:
    """Is it left out of the handout? It is, unless "Solution" only begins a rule for students."""
    return bool(_SOLUTION.match(cell.source)) and not _RULE.match(cell.source)


def may_be_for_students(cell: Cell) -> bool:
    """Does a text cell begin with "Solution" in words that are neither a label nor a rule?"""
    return cell.kind != "code" and is_solution(cell) and not _LABEL.match(cell.source)


def stray_label(cell: Cell) -> str:
    """A line that seems to begin a solution, in a cell that would go into the handout."""
    lines = [] if is_solution(cell) else _LABEL_LINE.findall(cell.source)
    return next((line for line in lines if cell.kind != "code" or line.lstrip()[0] == "#"), "")


def code_of(cells: list[Cell]) -> list[str]:
    return [cell.source for cell in cells if cell.kind == "code"]


def blank_fingerprint(cells: list[Cell]) -> str:
    """A handout keeps this in its metadata, to tell later whether someone has worked in it."""
    # Running a notebook's last cell adds an empty one, which is nobody's work.
    filled = [cell for cell in cells if cell.source]
    return hashlib.sha256(json.dumps(filled).encode()).hexdigest()[:16]


def read_notebook(data: bytes) -> tuple[list[Cell], dict[str, Any]]:
    """The cells and our own metadata.

    Not nbformat's reader: outputs, ids and tags play no part, so damage to them must not matter.
    """
    if not data.strip():
        raise Refusal("the file is empty")
    try:
        notebook = json.loads(data)
        cells = [Cell(cell["cell_type"], "".join(cell["source"])) for cell in notebook["cells"]]
        ours = dict(notebook.get("metadata", {}).get(METADATA_KEY, {}))
        is_newer = ours.get("format", FORMAT) > FORMAT
    except UnicodeDecodeError:
        raise Refusal("the notebook is not saved as UTF-8") from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise Refusal("the notebook is damaged or cut short") from None
    if is_newer:
        raise Refusal("the notebook is from a newer release: update course_lib")
    return cells, ours
