"""The stage: the one script and stylesheet that show every panel, with a kernel or without."""

from pathlib import Path

from course_lib.explore.kit.portable import STYLESHEET as _VIEW_STYLES

_HERE = Path(__file__).parent


def _joined(*names: str) -> str:
    return "\n".join((_HERE / name).read_text(encoding="utf-8") for name in names)


# Plain scripts that share one scope, since neither a widget nor a page on disk can import files.
SCRIPT = _joined(
    "notches.js", "changes.js", "store.js", "controls.js", "patching.js", "dragging.js", "view.js"
)
WIDGET_MODULE = f"{SCRIPT}\n{_joined('kernel.js')}\nexport default stageWidget;\n"
STYLESHEET = _VIEW_STYLES + _joined("stage.css")
