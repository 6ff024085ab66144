"""Writes the lessons as linked pages, which need no server and no network."""

from pathlib import Path
from tempfile import TemporaryDirectory

from markupsafe import Markup

from course_lib.explore.kit.templating import render
from course_lib.refusal import Refusal
from course_lib.tools.notebook_files import guides, lessons, read_lesson
from course_lib.tools.site.pages import Page, lesson_page, page_name
from course_lib.tools.site.site_folder import publish, refuse_edited

INDEX = "index.html"


def write_site(source: Path, folder: Path, *, live: bool = False) -> list[Path]:
    """The index, then the lessons. Only pages that an export left, unedited, are replaced."""
    if not lessons(source):
        raise Refusal(f"There are no lessons (such as 01_name.ipynb) in '{source}'.")
    notebooks = {path: read_lesson(path) for path in [*lessons(source), *guides(source)]}
    refuse_edited(folder, [INDEX, *map(page_name, notebooks)])
    with TemporaryDirectory() as scratch:
        recordings = []
        if live:
            from course_lib.tools.site.live.lessons import record_lessons

            folder.mkdir(parents=True, exist_ok=True)  # if it cannot be, say so before the wait
            recordings = record_lessons(notebooks, Path(scratch))
        pages = [lesson_page(path, notebook, [*notebooks]) for path, notebook in notebooks.items()]
        texts = _texts(pages, _live_parts() if live else None)
        publish(folder, texts, recordings)
    return [folder / name for name in texts]


def _live_parts() -> dict[str, Markup]:
    from course_lib.explore.kit import stage

    def read(*names: str) -> str:
        files = (Path(__file__).with_name("live") / name for name in names)
        return "\n".join(file.read_text(encoding="utf-8") for file in files)

    return {
        "style": Markup(stage.STYLESHEET + read("live.css")),
        "early_script": Markup(read("theme.js")),
        "script": Markup(read("reading.js", "predict.js")),
        "player": Markup(stage.SCRIPT + read("player.js")),
    }


def _texts(pages: list[Page], live: dict[str, Markup] | None) -> dict[str, str]:
    numbered = [page for page in pages if page.number]
    texts: dict[str, str] = {
        INDEX: render(
            "tools/site/templates/index.html",
            lessons=numbered,
            guides=[page for page in pages if not page.number],
            taster=next((page.taster for page in pages if page.taster), None),
            live=live,
        )
    }
    before = {page.file: back for back, page in zip(numbered, numbered[1:], strict=False)}
    after = {page.file: onward for page, onward in zip(numbered, numbered[1:], strict=False)}
    for page in pages:
        texts[page.file] = render(
            "tools/site/templates/lesson.html",
            page=page,
            pages=pages,
            back=before.get(page.file),
            onward=after.get(page.file),
            live=live,
        )
    return texts
