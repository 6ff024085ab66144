"""Voilà, with the course's template, opening at one lesson."""

import mimetypes
import os
import re
import threading
import webbrowser
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jupyter_server.base.handlers import JupyterHandler
from tornado.web import authenticated
from traitlets.config import Config
from voila.app import Voila
from voila.static_file_handler import AllowListFileHandler

from course_lib.explore.kit.templating import render
from course_lib.refusal import Refusal
from course_lib.tools.notebook_files import KERNEL, read_lesson
from course_lib.tools.present import deck

ABANDONED_SECONDS = 600  # then a kernel ends whose page vanished without saying so
_JUPYTER_DATA = Path(__file__).with_name("jupyter")  # holds voila/templates/projector
# What the template uses. Voilà copies its resources, and a module cannot be copied.
_DECK = {
    "STYLE": deck.STYLE,
    "SCRIPT": deck.SCRIPT,
    "is_deck": deck.is_deck,
    "attributes": deck.attributes,
    "shows_code": deck.shows_code,
}


class _Index(JupyterHandler):
    """Lists the folder's notebooks."""

    def initialize(self, folder: Path, theme: str) -> None:
        self.folder, self.theme = folder, theme

    @authenticated
    def get(self) -> None:
        titles = {path.name: _title(path) for path in sorted(self.folder.glob("[!.]*.ipynb"))}
        self.finish(render("tools/present/lessons.html", titles=titles, theme=self.theme))


def _title(path: Path) -> str:
    try:
        cells = read_lesson(path).cells
    except Refusal:
        return f"{path.name} (damaged)"
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    heading = re.search("^# (.+)", prose, re.MULTILINE)
    return heading[1] if heading else path.stem


class _Files(JupyterHandler, AllowListFileHandler):
    """Voilà's own handler gives the folder's pictures to anyone who asks."""

    @authenticated
    def get(self, path: str, include_body: bool = True) -> Any:
        return super().get(path, include_body)


class _Projector(Voila):
    """Serves a lesson's whole folder, so that the links between lessons work."""

    first, is_short = "", False

    @property
    def display_url(self) -> str:
        page = f"{self.connection_url}voila/render/{quote(self.first)}"
        return f"{page}?token={self.identity_provider.token}{'&short=1' * self.is_short}"

    def launch_browser(self) -> None:
        threading.Thread(target=webbrowser.open, args=[self.display_url], daemon=True).start()

    def init_handlers(self) -> list[tuple[Any, ...]]:
        index = {"folder": Path(self.root_dir), "theme": self.voila_configuration.theme}
        return [(self.server_url, _Index, index)] + [
            (pattern, _Files if handler is AllowListFileHandler else handler, *options)
            for pattern, handler, *options in super().init_handlers()
        ]


def _give_xsrf_cookie(handler: JupyterHandler, **_notebook: Any) -> None:
    """Without it, a page that closes is not allowed to end its kernel."""
    _ = handler.xsrf_token


def present(lesson: Path, port: int | None, *, browser: bool, dark: bool, short: bool) -> None:
    """Runs until Ctrl-C."""
    searched = [str(_JUPYTER_DATA), os.environ.get("JUPYTER_PATH")]
    os.environ["JUPYTER_PATH"] = os.pathsep.join(filter(None, searched))
    os.chdir(lesson.parent)
    server = {"auto_token": True, "open_browser": browser, "root_dir": str(lesson.parent)}
    # Some Windows machines map these to text/plain, and a browser then refuses to run them.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    theme = "dark" if dark else "light"
    page = {
        "template": "projector",
        # A deck has its own themes, and must be able to print in the light one.
        "theme": "light" if deck.is_deck(read_lesson(lesson)) else theme,
        "resources": {"deck": _DECK, "deck_theme": theme},
        "strip_sources": False,  # the template folds the code away
        "show_tracebacks": True,
        "prelaunch_hook": _give_xsrf_cookie,
        # For a notebook whose own kernel is not installed here.
        "language_kernel_mapping": dict.fromkeys(["", "python"], KERNEL["name"]),
    }
    app = _Projector.instance(
        config=Config(
            Voila=server | ({"port": port} if port else {}),
            VoilaConfiguration=page,
            MappingKernelManager={"cull_idle_timeout": ABANDONED_SECONDS},
        )
    )
    app.first, app.is_short = lesson.name, short
    app.initialize([])
    app.start()
