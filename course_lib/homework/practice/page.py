"""The script and the style sheet that show practice, in a notebook and on the site alike."""

from pathlib import Path


def _read(*names: str) -> str:
    return "\n".join(Path(__file__).with_name(name).read_text(encoding="utf-8") for name in names)


# Plain scripts that share one scope, since neither a widget nor a page on disk can import files.
SCRIPT = _read("form.js", "practice.js")
WIDGET_MODULE = f"{SCRIPT}\n{_read('kernel.js')}\nexport default practiceWidget;\n"
STYLESHEET = _read("practice.css")
