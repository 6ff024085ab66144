"""The styles and scripts of a live page."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from markupsafe import Markup

from course_lib.explore.kit import stage
from course_lib.homework.practice import page as practice
from course_lib.homework.practice.topics import TOPICS
from course_lib.tools.site import python_files
from course_lib.tools.site.pages import Addresses
from course_lib.tools.site.site_folder import ASSETS, Attachments

# These share one scope with the stage's scripts, and run in this order.
_PANEL_SCRIPTS = ("unpacking.js", "worker.js", "python.js", "recorded.js", "player.js")
_PAGE_SCRIPTS = (
    "results.js",
    "reading.js",
    "predict.js",
    "work_it_out.js",
    "search.js",
    "practising.js",
)


@dataclass(frozen=True)
class Assets:
    """What a live page holds, and the `folder` of what all the pages share.

    That has panels.css and panels.js, and for all but the slides, page.css and page.js.
    """

    folder: str
    settings: dict[str, Any]  # SITE, in scripts/site.d.ts
    early_script: Markup  # for the head, before anything is drawn


def live_assets(
    addresses: Addresses, pyodide: Path | None, scratch: Path, attachments: Attachments
) -> Assets:
    """Attach the files of the page's Python. Without a `pyodide` folder, pages use the CDN."""
    copied = pyodide and python_files.write_pyodide(pyodide, scratch / "pyodide")
    settings: dict[str, Any] = {
        "library": attachments.add(ASSETS, python_files.write_library(scratch / "library")),
        "pyodide": copied and attachments.add(ASSETS, copied),
        "cdn": None if copied else python_files.PYODIDE_CDN,
        "sizes": python_files.PYODIDE_FILES,
        "addresses": dict(addresses),
        "topics": {
            addresses[lesson]: name
            for name, topic in TOPICS.items()
            if (lesson := topic.section.href.partition("#")[0]) in addresses
        },
    }
    shared = {
        "panels.css": [stage.STYLESHEET],
        "panels.js": [stage.SCRIPT, *map(_read, _PANEL_SCRIPTS)],
        "page.css": [practice.STYLESHEET, _read("live.css")],
        "page.js": [practice.SCRIPT, *map(_read, _PAGE_SCRIPTS)],
    }
    (folder := scratch / "shared").mkdir()
    for name, parts in shared.items():
        (folder / name).write_text("\n".join(parts), encoding="utf-8")
    return Assets(attachments.add(ASSETS, folder), settings, Markup(_read("theme.js")))


def _read(name: str) -> str:
    return (Path(__file__).with_name("scripts") / name).read_text(encoding="utf-8")
