"""The part of a live export that runs inside a lesson's kernel."""

from pathlib import Path

from IPython.core.formatters import BaseFormatter
from IPython.core.getipython import get_ipython

from course_lib.explore.kit.panel import Panel
from course_lib.tools.site.recording.walk import Recording

_shown: list[Panel] = []  # in the order of their display
_recorded = 0


def watch(kind: str) -> None:
    """From here on, a panel's output gives its number under this MIME type."""

    def number(panel: Panel) -> str:
        _shown.append(panel)
        return str(len(_shown))

    formatter = BaseFormatter(format_type=kind, print_method="_repr_recording_")
    formatter.for_type(Panel, number)
    get_ipython().display_formatter.formatters[kind] = formatter  # type: ignore[union-attr]


def record_new(folder: str) -> None:
    """Runs after each cell, since a later one may change what a panel's function reads."""
    global _recorded
    for number, panel in enumerate(_shown[_recorded:], start=_recorded + 1):
        Recording(panel).write(Path(folder, str(number)))
    _recorded = len(_shown)
