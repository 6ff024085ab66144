"""Voilà, with the course's template, opening at one lesson."""

import os
import threading
import webbrowser
from pathlib import Path
from urllib.parse import quote

from traitlets.config import Config
from voila.app import Voila

_JUPYTER_DATA = Path(__file__).with_name("jupyter")  # holds voila/templates/projector


class _Projector(Voila):
    """Serves a lesson's whole folder, so that the links between lessons work."""

    first = ""

    @property
    def display_url(self) -> str:
        page = f"{self.connection_url}voila/render/{quote(self.first)}"
        return f"{page}?token={self.identity_provider.token}"

    def launch_browser(self) -> None:
        threading.Thread(target=webbrowser.open, args=[self.display_url], daemon=True).start()


def present(lesson: Path, port: int | None, *, browser: bool, dark: bool) -> None:
    """Runs until Ctrl-C."""
    searched = [str(_JUPYTER_DATA), os.environ.get("JUPYTER_PATH")]
    os.environ["JUPYTER_PATH"] = os.pathsep.join(filter(None, searched))
    os.chdir(lesson.parent)
    server = {"auto_token": True, "open_browser": browser, "root_dir": str(lesson.parent)}
    page = {
        "template": "projector",
        "theme": "dark" if dark else "light",
        "strip_sources": False,  # the template folds the code away
        "show_tracebacks": True,
    }
    app = _Projector.instance(
        config=Config(Voila=server | ({"port": port} if port else {}), VoilaConfiguration=page)
    )
    app.first = lesson.name
    app.initialize([])
    app.start()
