"""Turns one saved lesson into HTML, with its formulas as MathML."""

import re
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from bs4 import BeautifulSoup, Tag
from latex2mathml.converter import convert
from markupsafe import Markup
from nbconvert.filters import strip_ansi
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from course_lib.explore.kit.templating import macros
from course_lib.refusal import Refusal

JUPYTER_ONLY = "jupyter-only"  # the tag of a cell that makes no sense outside JupyterLab
RECORDING = "application/x-course-recording"  # in a panel's output: where its recording is
_STILL = re.compile("A still picture")  # how a saved panel introduces itself


@dataclass(frozen=True)
class Page:
    file: str
    title: str
    summary: str
    time: str
    sections: dict[str, str]  # each heading, by its anchor
    body: Markup
    taster: Markup  # its first live panel, with the text around it

    @property
    def number(self) -> str:
        return str(int(self.file[:2])) if self.file[:2].isdecimal() else ""

    @property
    def name(self) -> str:
        """The title as a list of lessons gives it."""
        if self.title == "How good is this model?":
            return "Start here"
        return re.sub(rf"^(Lesson )?{self.number} ?[·:.] ", "", self.title)


class _Typesetter(IPythonRenderer):
    # Embedding a picture reparses the fragment, which would close <details> before its answer.
    def block_html(self, html: str) -> str:
        return super().block_html(html) if "<img" in html else f"{html}\n"

    def inline_html(self, html: str) -> str:
        return super().inline_html(html) if "<img" in html else html

    def inline_math(self, body: str) -> str:
        return _mathml(body, "inline")

    def block_math(self, body: str) -> str:
        return f'<span class="formula scrolls">{_mathml(body, "block")}</span>'

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(rf"\begin{{{name}}}{body}\end{{{name}}}")


def _mathml(latex: str, display: str) -> str:
    try:
        return convert(latex, display=display)
    except Exception:  # its many errors share no base class
        raise Refusal(f"the formula ${latex}$ cannot be typeset") from None


def page_name(path: Path) -> str:
    return f"{path.stem}.html"


def lesson_page(path: Path, notebook: NotebookNode, exported: Sequence[Path]) -> Page:
    try:
        html = "\n".join(part for cell in notebook.cells for part in _cell(cell, path.parent))
    except Refusal as problem:
        raise Refusal(f"'{path}': {problem}.") from None
    body = BeautifulSoup(html, "html.parser")
    _relink(body, {each.name for each in exported})
    for table in body.select(".prose table"):
        table.wrap(body.new_tag("div", attrs={"class": "scrolls"}))
    for wide in body.select(".scrolls, pre, .output [style*='overflow-x']"):
        wide["tabindex"] = "0"  # so that the keyboard can scroll it
    for remark in body.select(".panel .output i"):
        if _STILL.match(remark.get_text()):
            remark.decompose()  # the caption says it
    title = body.find("h1")
    return Page(
        page_name(path),
        title.get_text() if title else path.stem,
        *_summary_and_time(body),
        {str(heading["id"]): heading.get_text() for heading in body.select(".prose > h2[id]")},
        Markup(body),
        _taster(body, page_name(path)),
    )


def _summary_and_time(body: BeautifulSoup) -> tuple[str, str]:
    """From the box "You will learn ... Time: ...", or else the first sentence."""
    box, opening = body.select_one("blockquote"), body.select_one(".prose > p")
    words = " ".join(box.get_text().split()) if box else ""
    if not words.startswith("You will learn"):
        words = " ".join(opening.get_text().split()) if opening else ""
        return re.split(r"(?<=[.?!]) ", words)[0], ""
    summary, _, rest = words.removeprefix("You will ").partition("Time:")
    time = rest.partition(".")[0].strip()
    return summary[0].upper() + summary[1:].strip(), time[:1].upper() + time[1:]


def _taster(body: BeautifulSoup, file: str) -> Markup:
    """From the heading above the first live panel to the answer below it."""
    panel = body.select_one("[data-recording]")
    if panel is None:
        return Markup()
    parts: list[Tag] = [copy(panel)]
    for cell in map(copy, panel.find_previous_siblings(class_=["prose", "source"])):
        parts.insert(0, cell)
        if headings := cell.select(":scope > :is(h1, h2)"):
            for earlier in [*headings[-1].find_previous_siblings(), headings[-1]]:
                earlier.decompose()
            break
    below = panel.find_next_sibling(class_="prose")
    if below and (answer := below.select_one(":scope > details:first-child")):
        parts.append(body.new_tag("div", attrs={"class": "prose"}))
        parts[-1].append(copy(answer))
    for link in (link for part in parts for link in part.select("a[href^='#']")):
        link["href"] = f"{quote(file)}{link['href']}"
    return Markup("".join(map(str, parts)))


def _cell(cell: NotebookNode, folder: Path) -> Iterator[str]:
    if JUPYTER_ONLY in cell.metadata.get("tags", []):
        return
    if cell.cell_type == "markdown":
        yield _prose(cell.source, folder, cell.get("attachments"))
    elif cell.cell_type == "code" and cell.source.strip():
        if cell.execution_count is None:
            raise Refusal("it has not been run. Run course build on it first")
        yield _code(cell)
        yield from (_output(output, folder) for output in cell.outputs)


def _code(cell: NotebookNode) -> str:
    """Folded, it shows the statement whose output stands below it, or else its first."""
    lines = cell.source.strip().splitlines()
    statements = [line for line in lines if re.match(r"[^\s#)\]}]", line)] or lines
    highlighted = Markup(highlight(cell.source, PythonLexer(), HtmlFormatter()))
    glimpse = statements[-1 if cell.outputs else 0]
    return macros("tools/site/templates/parts.html").code(highlighted, glimpse, len(lines))


def _prose(markdown: str, folder: Path, attachments: dict | None = None) -> str:
    renderer = _Typesetter(
        escape=False,
        embed_images=True,
        anchor_link_text="",
        path=str(folder),
        attachments=attachments,
    )
    return f'<div class="prose">{MarkdownWithMath(renderer).render(markdown)}</div>'


def _output(output: NotebookNode, folder: Path) -> str:
    if output.output_type == "error":
        raise Refusal(f"it was saved with a {output.ename}. Mend it, and run course build")
    data = output.get("data", {})
    text = strip_ansi(output.get("text") or data.get("text/plain", ""))
    if RECORDING in data or _STILL.search(data.get("text/html", "")):
        return macros("tools/site/templates/parts.html").panel(
            Markup(data["text/html"]), data.get(RECORDING)
        )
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
    return Markup('<pre class="output">{}</pre>').format(text)


def _relink(body: BeautifulSoup, exported: set[str]) -> None:
    """Links to lessons lead to their pages. Links to other files, such as homework, become text."""
    for anchor in body.select("a.anchor-link"):
        anchor.decompose()
    for link in body.select("a[href]"):
        address = urlsplit(str(link["href"]))
        if address.scheme or address.netloc or not address.path:
            continue
        name = unquote(address.path).removeprefix("./")
        if name in exported:
            link["href"] = address._replace(path=quote(page_name(Path(name)))).geturl()
        else:
            link.unwrap()
