"""JupyterLab, set up for the course. It changes none of the user's own settings."""

import os
import sysconfig
from pathlib import Path
from typing import Any
from urllib.parse import quote

from course_lib.explore.kit.panel import is_panel
from course_lib.tools.notebook_files import lessons

_WIDGET = "application/vnd.jupyter.widget-view+json"
_NEWS = "@jupyterlab/apputils-extension:announcements"


def serve(folder: Path, port: int | None, browser: bool) -> None:
    from jupyterlab.labapp import LabApp

    options = [f"--LabApp.default_url=/lab/tree/{quote(lessons()[0].name)}"]
    options += [f"--port={port}"] * bool(port) + ["--no-browser"] * (not browser)
    # JupyterLab would otherwise fetch its news, its updates and a list of extensions.
    options += [
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    options.append("--allow-root")  # as in a container
    os.chdir(folder)
    # For `course` and `pytest` in the terminal, though the environment was never activated.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    server = LabApp.initialize_server([*options, f"--ServerApp.root_dir={folder}"])
    server.contents_manager.register_pre_save_hook(keep_stills)
    settings = server.web_app.settings
    settings.setdefault("page_config_hook", _without_news)
    if terminals := settings.get("terminal_manager"):
        # A login shell would set PATH afresh.
        terminals.shell_command = [word for word in terminals.shell_command if word != "-l"]
    server.start()


def keep_stills(model: dict[str, Any], **_details: Any) -> None:
    """Saves each panel as its still: without its kernel, a widget shows as "model not found".

    The server logs a hook's error and saves all the same.
    """
    if model.get("type") != "notebook":
        return
    for cell in (model.get("content") or {}).get("cells", []):
        for output in cell.get("outputs", []):
            if is_panel(output):
                output["data"].pop(_WIDGET, None)


def _without_news(_handler: Any, page_config: dict[str, Any]) -> dict[str, Any]:
    """With no news to fetch, JupyterLab would still ask whether it may."""
    return page_config | {"disabledExtensions": [*page_config["disabledExtensions"], _NEWS]}
