"""The line under a panel that says what the last edit changed.

stage/changes.js words a move made on the page in the same way, as it cannot wait for Python.
"""

import math
from collections.abc import Mapping, Sequence

from course_lib.explore.kit.templating import number

Figures = Mapping[str, float | str]


def effects(before: Figures, after: Figures) -> str:
    """The largest change in full, then which other figures rose, fell or stayed."""
    verbs = {name: _verb(before[name], new) for name, new in after.items() if name in before}
    moved = [name for name, verb in verbs.items() if verb != "did not change"]
    clauses = []
    if moved:
        lead = max(moved, key=lambda name: _size(before[name], after[name]))
        old, new = worded(before[lead]), worded(after[lead])
        clauses.append(f"{lead} {verbs.pop(lead)} from {old} to {new}")
    for verb in ("rose", "fell", "changed", "did not change"):
        if names := [name for name in verbs if verbs[name] == verb]:
            clauses.append(f"{in_words(names)} {verb}")
    return "; ".join(clauses)


def in_words(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def worded(figure: float | str) -> str:
    return figure if isinstance(figure, str) else number(figure)


def _verb(old: float | str, new: float | str) -> str:
    if worded(old) == worded(new):  # as far as the panel shows it
        return "did not change"
    if isinstance(old, str) or isinstance(new, str) or math.isnan(new - old):
        return "changed"
    return "rose" if new > old else "fell"


def _size(old: float | str, new: float | str) -> float:
    if isinstance(old, str) or isinstance(new, str) or math.isnan(new - old):
        return math.inf
    return abs(new - old)
