"""Writes the course as linked pages, which need no server of their own."""

import signal
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from markupsafe import Markup
from nbformat import NotebookNode

from course_lib.explore.kit.templating import render
from course_lib.refusal import Refusal
from course_lib.tools.notebook_files import (
    LECTURE,
    REVISION,
    course_notebooks,
    lessons,
    read_lesson,
)
from course_lib.tools.present.deck import is_deck
from course_lib.tools.site import extra_pages
from course_lib.tools.site.assets import Assets, live_assets
from course_lib.tools.site.downloads import Download, homework_downloads
from course_lib.tools.site.extra_pages import FORMULAS, SEARCH, WORK_IT_OUT
from course_lib.tools.site.pages import PRACTICE, Addresses, Page, notebook_page, page_name
from course_lib.tools.site.python_files import check_pyodide
from course_lib.tools.site.recording.kernels import record_lessons
from course_lib.tools.site.site_folder import (
    RECORDINGS,
    Attachments,
    on_stop_signal,
    publish,
    refuse_edited,
)

INDEX = "index.html"
SLIDES_SUMMARY = "The whole lecture, to present or to read. Page Down turns the slide."
FOR_REVISION = (PRACTICE, WORK_IT_OUT, FORMULAS)


class Exported(NamedTuple):
    """`pages` begins with the front page. `withdrawn` are edited pages with no notebook now."""

    pages: list[Path]
    withdrawn: list[Path]


def write_site(
    source: Path, folder: Path, *, live: bool = False, pyodide: Path | None = None
) -> Exported:
    """Export the notebooks in `source`. Only pages that an export left, unedited, are replaced.

    live: run the notebooks, so that the panels move and the pages compute.
    pyodide: a folder with a copy of Pyodide, which then goes into a live site.
    """
    if not lessons(source):
        raise Refusal(f"There are no lessons (such as 01_name.ipynb) in '{source}'.")
    if pyodide:
        check_pyodide(pyodide)
    notebooks = {path: read_lesson(path) for path in course_notebooks(source)}
    addresses = {path.name: page_name(path) for path in notebooks}
    addresses |= {name: name for name in (WORK_IT_OUT, SEARCH) if live}
    sheet = [FORMULAS] if PRACTICE in addresses.values() else []
    refuse_edited(folder, [INDEX, *addresses.values(), *sheet])
    # SIGTERM ends the kernels and removes the unfinished files, as Ctrl-C does.
    with on_stop_signal(signal.default_int_handler), TemporaryDirectory() as temporary:
        scratch, attachments, assets = Path(temporary), Attachments(), None
        if live:
            folder.mkdir(parents=True, exist_ok=True)  # if it cannot be, say so before the wait
            record_lessons(notebooks, scratch, lambda each: attachments.add(RECORDINGS, each))
            assets = live_assets(addresses, pyodide, scratch, attachments)
        downloads = homework_downloads(notebooks.values(), scratch, attachments)
        addresses |= {each.link: each.address for each in downloads}
        decks = {
            page_name(path): extra_pages.slides(path, notebooks.pop(path), addresses, assets)
            for path in [*notebooks]
            if path.name == LECTURE and is_deck(notebooks[path])
        }
        texts = _texts(_pages(notebooks, addresses, live), [*decks], downloads, assets) | decks
        withdrawn = publish(folder, texts, attachments)
    return Exported([folder / name for name in texts], withdrawn)


def _pages(notebooks: dict[Path, NotebookNode], addresses: Addresses, live: bool) -> list[Page]:
    pages = []
    for path, notebook in notebooks.items():
        if path.name == REVISION:
            pages += extra_pages.revision_pages(path, notebook, addresses)
        else:
            pages.append(notebook_page(path, notebook, addresses))
    if live:
        pages += [extra_pages.work_it_out_page(), extra_pages.search_page(pages)]
    return pages


def _texts(
    pages: list[Page], decks: list[str], downloads: list[Download], live: Assets | None
) -> dict[str, str]:
    numbered = [page for page in pages if page.number]
    revision = [page for name in FOR_REVISION for page in pages if page.file == name]
    guides = [page for page in pages if not page.number and page.file not in FOR_REVISION]
    guides += [Page(name, "The lecture’s slides", SLIDES_SUMMARY, Markup()) for name in decks]
    shared = {"lessons": numbered, "revision": revision, "guides": guides, "live": live}
    taster = next((page.taster for page in numbered if page.taster), None)
    texts: dict[str, str] = {
        INDEX: render(
            "tools/site/templates/index.html",
            page=None,
            taster=taster,
            downloads=downloads,
            **shared,
        )
    }
    before = {page.file: back for back, page in pairwise(numbered)}
    after = {page.file: onward for page, onward in pairwise(numbered)}
    for page in pages:
        texts[page.file] = render(
            "tools/site/templates/lesson.html",
            page=page,
            back=before.get(page.file),
            onward=after.get(page.file),
            **shared,
        )
    return texts
