"""The form in which a view is saved: it must read well with no kernel, in an untrusted notebook.

JupyterLab then removes <style> and <svg>, but keeps inline styles and data-URI images.
"""

import base64
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from markupsafe import Markup

STYLESHEET = (Path(__file__).with_name("views.css")).read_text(encoding="utf-8")
_ALT = re.compile(r'(<img [^<>]*?alt=")([^"]*)')
_HANDLE = re.compile(r' data-(?:drag|set|zone|slot)="[^"]*"')
_SVG = re.compile(r'<svg role="img" aria-label=("[^"]*") (style="[^"]*")(.*?</g></svg>)', re.DOTALL)


@dataclass(frozen=True, repr=False)
class View:
    """Something to look at. It shows itself when it is the last line of a cell."""

    html: Markup

    def _repr_html_(self) -> str:
        import css_inline  # a browser's Python has none, and needs only `html`

        pictured = _SVG.sub(_as_image, _HANDLE.sub("", self.html))
        view = f'<div class="view">{pictured}</div>'
        whole = f'<div class="cl mathjax_ignore tex2jax_ignore">{view}</div>'
        styled = css_inline.inline_fragment(whole, STYLESHEET, load_remote_stylesheets=False)
        # The inliner leaves < and > bare in attributes, where a careless reader would see tags.
        return _ALT.sub(
            lambda alt: alt[1] + alt[2].replace("<", "&lt;").replace(">", "&gt;"), styled
        )

    def __repr__(self) -> str:
        """The words and numbers alone, which is what nbval and a terminal can compare."""
        text = _SVG.sub(lambda svg: f"[{svg[1][1:-1]}]</p>", self.html)
        text = re.sub(r'<img [^<>]*?alt="([^"]*)"[^<>]*>', r"[\1]</p>", text)
        text = re.sub(r"</t[dh]>|<br>", " ", text)
        lines = (Markup(line).striptags() for line in re.split("</(?:tr|p|div|caption)>", text))
        return "\n".join(line for line in lines if line)

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(repr(self))


def _as_image(svg: re.Match[str]) -> str:
    drawing = re.sub(r'<g class="handles">.*?</g><!---->', "", svg[3], flags=re.DOTALL)
    source = base64.b64encode(f"<svg{drawing}".encode()).decode()
    return f'<img class="picture" alt={svg[1]} {svg[2]} src="data:image/svg+xml;base64,{source}">'
