"""The part of a live export that runs inside a lesson's kernel."""

import gc
from collections.abc import Callable
from pathlib import Path
from typing import Any

from IPython.core.formatters import BaseFormatter
from IPython.core.getipython import get_ipython

from course_lib.explore.kit.panel import Panel
from course_lib.explore.kit.portable import View
from course_lib.tools.site.recording.walk import Recording

_shown: list[Panel] = []  # in the order of their display
_recorded = 0


def watch(recording_type: str, view_type: str) -> None:
    """From here on, outputs have these MIME types: a panel's number, and bare HTML."""

    def number(panel: Panel) -> str:
        _shown.append(panel)
        return str(len(_shown))

    _add_format(recording_type, Panel, number)
    views = _add_format(view_type, View, lambda view: str(view.html))
    views.for_type(Panel, lambda panel: str(panel.still().html))


def _add_format(mime_type: str, shown: type, function: Callable[[Any], str]) -> BaseFormatter:
    formatter = BaseFormatter(format_type=mime_type, print_method="_repr_for_site_")
    formatter.for_type(shown, function)
    get_ipython().display_formatter.formatters[mime_type] = formatter  # type: ignore[union-attr]
    return formatter


def record_new(folder: str) -> None:
    """Runs after each cell, since a later one may change what a panel's function reads."""
    global _recorded
    # Frames make many short-lived objects. Collecting rarely, and not among the libraries' own
    # objects, saves much of the time.
    gc.freeze()
    gc.set_threshold(50_000)
    for number, panel in enumerate(_shown[_recorded:], start=_recorded + 1):
        Recording(panel).write(Path(folder, str(number)))
    _recorded = len(_shown)
