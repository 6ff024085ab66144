"""The stage: the one script and stylesheet that show every panel, with a kernel or without.

store.js      where the controls stand, and which frame is on show
view.js       draws a store; controls.js draws its controls, and patching.js its frame
steps.js      positions, and the values and words that they stand for
typing.js     what a typed number means
dragging.js   the picture as a control
changes.js    the line that says what a move changed
kernel.js     frames from a kernel; widget.py is the other end
"""

from pathlib import Path

_HERE = Path(__file__).parent


def _joined(*names: str) -> str:
    return "\n".join((_HERE / name).read_text(encoding="utf-8") for name in names)


# Plain scripts that share one scope, since neither a widget nor a page on disk can import files.
SCRIPT = _joined(
    "steps.js",
    "typing.js",
    "changes.js",
    "store.js",
    "controls.js",
    "patching.js",
    "dragging.js",
    "view.js",
)
WIDGET_MODULE = f"{SCRIPT}\n{_joined('kernel.js')}\nexport default stageWidget;\n"
STYLESHEET = _joined("../views.css", "stage.css")
