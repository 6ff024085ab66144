"""Turns one notebook into a page."""

import re
from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from bs4 import BeautifulSoup, Tag
from markupsafe import Markup
from nbformat import NotebookNode

from course_lib.refusal import Refusal
from course_lib.tools.notebook_files import REVISION
from course_lib.tools.site.cells import CodeStyle, cell_html
from course_lib.tools.site.site_folder import DOWNLOADS

Addresses = Mapping[str, str]  # from a file as a notebook's link names it, to its place in the site
PRACTICE = "practice.html"
TEACHES_CODE = "background.ipynb"  # so its code is not folded


@dataclass(frozen=True)
class Page:
    """What templates/lesson.html needs to show a page, and the front page to list it."""

    file: str
    title: str
    summary: str
    body: Markup
    time: str = ""
    sections: dict[str, str] = field(default_factory=dict)  # each heading, by its anchor
    taster: Markup = Markup()  # its first live panel, with the text around it
    folds_code: bool = True

    @property
    def number(self) -> str:
        """The lesson's number. Other pages have none."""
        return str(int(self.file[:2])) if self.file[:2].isdecimal() else ""

    @property
    def name(self) -> str:
        """The title as a list of lessons gives it."""
        if self.title == "How good is this model?":
            return "Start here"
        return re.sub(rf"^(Lesson )?{self.number} ?[·:.] ", "", self.title)


def page_name(path: Path) -> str:
    """The file that a notebook becomes.

    >>> page_name(Path("01_binary_metrics.ipynb")), page_name(Path("revise.ipynb"))
    ('01_binary_metrics.html', 'practice.html')
    """
    return PRACTICE if path.name == REVISION else f"{path.stem}.html"


def linked_cell(
    path: Path, cell: NotebookNode, addresses: Addresses, code: CodeStyle = "folded"
) -> Markup:
    """A cell of the notebook at `path`, with its links leading to the site's own files."""
    try:
        return _fitted_to_site(cell_html(cell, path.parent, code), addresses)
    except Refusal as problem:
        raise Refusal(f"'{path}': {problem}.") from None


def notebook_page(path: Path, notebook: NotebookNode, addresses: Addresses) -> Page:
    """The notebook as a page, from the outputs that it holds."""
    code: CodeStyle = "left out" if path.name == REVISION else "folded"
    cells = [linked_cell(path, cell, addresses, code) for cell in notebook.cells]
    body = BeautifulSoup("\n".join(cells), "html.parser")
    title = body.find("h1")
    summary, time = _summary_and_time(body)
    return Page(
        page_name(path),
        title.get_text() if title else path.stem,
        summary,
        Markup(body),
        time,
        {str(heading["id"]): heading.get_text() for heading in body.select(".prose > h2[id]")},
        _taster(body, page_name(path)),
        folds_code=path.name != TEACHES_CODE,
    )


def _fitted_to_site(html: Markup, addresses: Addresses) -> Markup:
    cell = BeautifulSoup(html, "html.parser")
    for anchor in cell.select("a.anchor-link"):
        anchor.decompose()
    for link in cell.select("a[href]"):
        _relink(link, addresses)
    for table in cell.select(".prose table"):
        table.wrap(cell.new_tag("div", attrs={"class": "scrolls"}))
    for wide in cell.select(".scrolls, pre, .output [style*='overflow-x']"):
        wide["tabindex"] = "0"  # so that the keyboard can scroll it
    return Markup(cell)


def _relink(link: Tag, addresses: Addresses) -> None:
    """A link to a file that the site does not have becomes text."""
    address = urlsplit(str(link["href"]))
    if address.scheme or address.netloc or not address.path:
        return
    target = addresses.get(unquote(address.path).removeprefix("./"))
    if target is None:
        link.unwrap()
        return
    link["href"] = address._replace(path=quote(target)).geturl()
    if target.startswith(f"{DOWNLOADS}/"):
        link["download"] = ""
        link["title"] = "Download this notebook"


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
