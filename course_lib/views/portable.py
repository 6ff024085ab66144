"""The form in which a view is saved: it must read well with no kernel, in an untrusted notebook.

JupyterLab then removes <style> and <svg>, but keeps inline styles and data-URI images.
"""

import base64
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from markupsafe import Markup

STYLESHEET = (Path(__file__).parent / "templates" / "views.css").read_text(encoding="utf-8")
_TAG = re.compile(r"<(\w+)([^<>]*)>")
_ATTRIBUTE = re.compile(r' (class|style)="([^"]*)"')
_SVG = re.compile(r'<svg role="img" aria-label=("[^"]*") (style="[^"]*")(.*?</svg>)', re.DOTALL)


@dataclass(frozen=True, repr=False)
class View:
    """Something to look at. It shows itself when it is the last line of a cell."""

    html: Markup

    def _repr_html_(self) -> str:
        pictured = _SVG.sub(_as_image, f'<div class="view">{self.html}</div>')
        return f'<div class="mathjax_ignore tex2jax_ignore">{_TAG.sub(_styled, pictured)}</div>'

    def __repr__(self) -> str:
        """The words and numbers alone, which is what nbval and a terminal can compare."""
        text = _SVG.sub(lambda svg: f"[{svg[1][1:-1]}]</p>", self.html)
        text = re.sub(r'<img [^<>]*?alt="([^"]*)"[^<>]*>', r"[\1]</p>", text)
        text = re.sub(r"</t[dh]>|<br>", " ", text)
        lines = (Markup(line).striptags() for line in re.split("</(?:tr|p|div|caption)>", text))
        return "\n".join(line for line in lines if line)

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(repr(self))


@cache
def _rules() -> list[tuple[str, str]]:
    found = re.findall(r"^\.cl (\S+) \{ (.*?) \}", STYLESHEET, re.MULTILINE)
    return [(selector, rule.replace(": ", ":").replace("; ", ";")) for selector, rule in found]


def _styled(tag: re.Match[str]) -> str:
    given = dict(_ATTRIBUTE.findall(tag[2]))
    selectors = {tag[1], *(f".{name}" for name in given.get("class", "").split())}
    rules = "".join(rule for selector, rule in _rules() if selector in selectors)
    declarations = dict(re.findall(r"([\w-]+):([^;]+)", rules + given.get("style", "")))
    style = ";".join(map(":".join, declarations.items()))
    return f"<{tag[1]}{_ATTRIBUTE.sub('', tag[2])}" + (f' style="{style}">' if style else ">")


def _as_image(svg: re.Match[str]) -> str:
    source = base64.b64encode(f"<svg{svg[3]}".encode()).decode()
    return f'<img class="picture" alt={svg[1]} {svg[2]} src="data:image/svg+xml;base64,{source}">'
