"""The pages that are not lessons: the slides, practice, the formulas, "Work it out" and search."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from urllib.parse import quote

from bs4 import BeautifulSoup, Tag
from markupsafe import Markup
from nbformat import NotebookNode

from course_lib.explore.kit.panel import is_panel
from course_lib.explore.kit.templating import macros, render
from course_lib.tools.present import deck
from course_lib.tools.site.assets import Assets
from course_lib.tools.site.in_browser.work_it_out import EXAMPLES, work_out
from course_lib.tools.site.pages import PRACTICE, Addresses, Page, linked_cell, notebook_page
from course_lib.tools.site.recording.kernels import VIEW

FORMULAS, WORK_IT_OUT, SEARCH = "formulas.html", "work-it-out.html", "search.html"
_PARTS = "tools/site/templates/parts.html"


def slides(path: Path, notebook: NotebookNode, addresses: Addresses, live: Assets | None) -> str:
    """The whole page of a notebook that has slideshow metadata."""
    for output in (output for cell in notebook.cells for output in cell.get("outputs", [])):
        if not is_panel(output):
            output.get("data", {}).pop(VIEW, None)  # the slides style the notebook's own form
    cells = [
        (cell, linked_cell(path, cell, addresses, "shown" if deck.shows_code(cell) else "left out"))
        for cell in notebook.cells
        if deck.slide_type(cell) != "skip"
    ]
    heading = BeautifulSoup("".join(html for _, html in cells), "html.parser").find("h1")
    title = heading.get_text() if heading else path.stem
    return render(
        "tools/site/templates/slides.html", title=title, cells=cells, deck=deck, live=live
    )


def revision_pages(path: Path, notebook: NotebookNode, addresses: Addresses) -> list[Page]:
    """The practice page and, if the notebook has a section of formulas, the formula sheet.

    On the practice page the formulas are folded, so that a phone soon shows the problems.
    """
    page = notebook_page(path, notebook, addresses)
    body = BeautifulSoup(page.body, "html.parser")
    sheets: list[Page] = []
    for heading in body.select(".prose > h2"):
        words = heading.get_text().lower()
        section = list(takewhile(lambda part: part.name != "h2", heading.find_next_siblings()))
        if "formulas" in words and not sheets:
            html = Markup("".join(map(str, section)))
            sheets.append(_formula_sheet(html))
            for part in section:
                part.decompose()
            _append(heading, macros(_PARTS).folded_formulas(html, FORMULAS))
        elif "my working" in words and WORK_IT_OUT in addresses:
            _append([heading, *section][-1], macros(_PARTS).link_button("Work it out", WORK_IT_OUT))
    return [replace(page, body=Markup(body)), *sheets]


def _append(part: Tag, html: Markup) -> None:
    part.insert_after(BeautifulSoup(html, "html.parser"))


def _formula_sheet(section: Markup) -> Page:
    body = BeautifulSoup(f'<div class="prose"><h1>The formulas</h1>{section}</div>', "html.parser")
    for heading in body("h3"):
        heading.name = "h2"
    for link in body.select("a[href^='#']"):
        link["href"] = f"{PRACTICE}{link['href']}"
    return Page(FORMULAS, "The formulas", "The lecture’s formulas on one page.", Markup(body))


def work_it_out_page() -> Page:
    """Its examples are worked out here, so that they show before Python has loaded."""
    worked = {kind: work_out(kind, fields) for kind, fields in EXAMPLES.items()}
    body = render("tools/site/templates/work_it_out.html", examples=EXAMPLES, worked=worked)
    return Page(WORK_IT_OUT, "Work it out", "Type your own numbers, and see all the working.", body)


def search_page(pages: Iterable[Page]) -> Page:
    """It holds the text of these pages, so that a search needs no server."""
    sections = [section for page in pages for section in _sections(page)]
    body = render("tools/site/templates/search.html", sections=sections)
    return Page(SEARCH, "Search", "Find a word in the lessons and the glossary.", body)


def _sections(page: Page) -> Iterator[Mapping[str, object]]:
    """Each heading with its paragraphs. Folded answers are left out, so that none is given away."""
    body = BeautifulSoup(page.body, "html.parser")
    for answer in body.select(".prose details"):
        answer.decompose()
    title = f"Lesson {page.number}: {page.name}" if page.number else page.name
    paragraphs: list[str] = []
    section = {"page": title, "heading": page.name, "href": quote(page.file), "text": paragraphs}
    for part in body.select(".prose :is(h2, h3, p, li:not(:has(p)), tbody tr)"):
        cells = part.select("td") or [part]
        first, *others = (" ".join(cell.get_text().split()) for cell in cells)
        text = f"{first}: {' · '.join(others)}" if others else first
        if part.name in ("h2", "h3"):
            yield section
            paragraphs = []
            href = f"{quote(page.file)}#{quote(str(part.get('id', '')), safe='%')}"
            section = {"page": title, "heading": text, "href": href, "text": paragraphs}
        else:
            paragraphs.append(text)
    yield section
