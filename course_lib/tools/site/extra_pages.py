"""The pages that are not lessons: the slides, the formula sheet, "Work it out" and search."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import quote

from bs4 import BeautifulSoup
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from course_lib.explore.kit.templating import render
from course_lib.tools.present import deck
from course_lib.tools.site.assets import Assets
from course_lib.tools.site.in_browser.work_it_out import EXAMPLES, work_out
from course_lib.tools.site.pages import Addresses, Page, linked_cell

FORMULAS, WORK_IT_OUT, SEARCH = "formulas.html", "work-it-out.html", "search.html"


def slides(path: Path, notebook: NotebookNode, addresses: Addresses, live: Assets | None) -> str:
    """The whole page of a notebook that has slideshow metadata."""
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


def formula_sheet(path: Path, revision: NotebookNode, addresses: Addresses) -> Page | None:
    """The section of the revision notebook whose heading has the word "formulas"."""
    text = "\n\n".join(cell.source for cell in revision.cells if cell.cell_type == "markdown")
    sections = (section.partition("\n") for section in f"\n{text}".split("\n## ")[1:])
    sheet = next((rest for heading, _, rest in sections if "formulas" in heading.lower()), None)
    if sheet is None:
        return None
    markdown = f"# The formulas\n{sheet}".replace("\n### ", "\n## ")
    markdown = markdown.replace("](#", f"]({path.name}#")
    body = linked_cell(path, new_markdown_cell(markdown), addresses)
    return Page(FORMULAS, "The formulas", "The lecture’s formulas on one page, to print.", body)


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


def _sections(page: Page) -> Iterator[dict[str, object]]:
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
