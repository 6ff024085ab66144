"""One cell of a notebook as HTML: its prose, its code and its outputs."""

import ast
import json
from pathlib import Path
from typing import Any, Literal

from bs4 import BeautifulSoup
from markupsafe import Markup
from nbconvert.filters import strip_ansi
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from course_lib.explore.kit.panel import is_panel
from course_lib.explore.kit.templating import macros
from course_lib.homework.practice.notebook import METADATA_KEY as PRACTICE
from course_lib.refusal import Refusal
from course_lib.tools.site.recording.kernels import RECORDING, VIEW
from course_lib.tools.site.typesetting import displayed_formula, inline_formula

CodeStyle = Literal["folded", "shown", "left out"]
JUPYTER_ONLY = "jupyter-only"  # the tag of a cell that makes no sense outside JupyterLab


def cell_html(cell: NotebookNode, folder: Path, code: CodeStyle = "folded") -> Markup:
    """The cell as a part of a page. `folder` is where its notebook is, for the pictures it names.

    It raises Refusal for a cell that has not been run, or a formula that cannot be typeset.

    >>> from nbformat.v4 import new_markdown_cell
    >>> print(cell_html(new_markdown_cell("*Recall*"), Path()))
    <div class="prose"><p><em>Recall</em></p>
    </div>
    """
    if JUPYTER_ONLY in cell.metadata.get("tags", []):
        return Markup()
    if cell.cell_type == "markdown":
        return Markup(_prose(cell.source, folder, cell.get("attachments")))
    if cell.cell_type != "code" or not cell.source.strip():
        return Markup()
    if cell.execution_count is None:
        raise Refusal("it has not been run. Run course build on it first")
    outputs = [_output(output, folder) for output in cell.outputs]
    is_practice = any(PRACTICE in output.get("metadata", {}) for output in cell.outputs)
    if code == "left out" or is_practice:
        return Markup("\n".join(outputs))
    return Markup("\n".join([_code(cell, code), *outputs]))


class _Renderer(IPythonRenderer):
    # Embedding a picture reparses the fragment, which would close <details> before its answer.
    def block_html(self, html: str) -> str:
        return super().block_html(html) if "<img" in html else f"{html}\n"

    def inline_html(self, html: str) -> str:
        return super().inline_html(html) if "<img" in html else html

    def inline_math(self, body: str) -> str:
        return inline_formula(body)

    def block_math(self, body: str) -> str:
        return displayed_formula(body)

    def latex_environment(self, name: str, body: str) -> str:
        return displayed_formula(rf"\begin{{{name}}}{body}\end{{{name}}}")


def _parts() -> Any:
    return macros("tools/site/templates/parts.html")


def _prose(markdown: str, folder: Path, attachments: dict | None = None) -> str:
    renderer = _Renderer(
        escape=False,
        embed_images=True,
        anchor_link_text="",
        path=str(folder),
        attachments=attachments,
    )
    return f'<div class="prose">{MarkdownWithMath(renderer).render(markdown)}</div>'


def _code(cell: NotebookNode, style: CodeStyle) -> str:
    highlighted = Markup(highlight(cell.source, PythonLexer(), HtmlFormatter()))
    if style == "shown":
        return highlighted
    return _parts().code(highlighted, _glimpse(cell), len(cell.source.strip().splitlines()))


def _glimpse(cell: NotebookNode) -> str:
    """What folded code shows: the statement whose output stands below it, or else the first."""
    try:
        statements = ast.parse(cell.source).body
    except SyntaxError:  # IPython's own syntax
        statements = []
    if not statements:
        return cell.source.strip().splitlines()[0]
    is_shown = cell.outputs and isinstance(statements[-1], ast.Expr)
    statement = statements[-1 if is_shown else 0]
    lines = (ast.get_source_segment(cell.source, statement) or "").splitlines()
    return f"{lines[0]} …" if len(lines) > 1 else lines[0]


def _output(output: NotebookNode, folder: Path) -> str:
    if output.output_type == "error":
        raise Refusal(f"it was saved with a {output.ename}. Mend it, and run course build")
    data = output.get("data", {})
    text = strip_ansi(output.get("text") or data.get("text/plain", ""))
    if is_panel(output):
        still = f'<div class="cl">{data[VIEW]}</div>' if VIEW in data else data["text/html"]
        return _parts().panel(_without_remark(still), data.get(RECORDING))
    if VIEW in data:
        return _parts().view(Markup(data[VIEW]))
    if spec := output.get("metadata", {}).get(PRACTICE):
        return _parts().practice(Markup(data["text/html"]), json.dumps(spec))
    for kind in ("text/html", "image/svg+xml"):
        if kind in data:
            return f'<div class="output scrolls">{data[kind]}</div>'
    for kind in ("image/png", "image/jpeg"):
        if kind in data:
            image = Markup('<img class="output" alt="{}" src="data:{};base64,{}">')
            return image.format(text, kind, data[kind])
    for kind in ("text/markdown", "text/latex"):
        if kind in data:
            return _prose(data[kind], folder)
    has_columns = "  " in text  # which wrapping would put out of line
    return Markup('<pre class="output{}">{}</pre>').format("" if has_columns else " wraps", text)


def _without_remark(html: str) -> Markup:
    """A saved panel says that its cell must be run. On a page, the caption takes that place."""
    still = BeautifulSoup(html, "html.parser")
    if remark := still.select_one(".settings > i"):
        remark.decompose()
    return Markup(still)
