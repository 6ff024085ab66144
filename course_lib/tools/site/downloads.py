"""The shipped homework, as notebooks to download."""

import re
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from nbformat import NotebookNode

from course_lib.tools.notebook_files import NOTEBOOKS, read_lesson
from course_lib.tools.site.recording.packing import write_packed
from course_lib.tools.site.site_folder import DOWNLOADS, Attachments

SHIPPED = "hw[1-7]_*.ipynb"


class Download(NamedTuple):
    """`link` is how a lesson names the file, and `address` is its place in the site."""

    title: str
    link: str
    address: str


def homework_downloads(
    notebooks: Iterable[NotebookNode], scratch: Path, attachments: Attachments
) -> list[Download]:
    """Attach each shipped homework that a notebook links to.

    The files come from the package, and never from the folder of lessons: a copy there may hold a
    student's answers, or a teacher's own questions.
    """
    text = "\n".join(cell.source for notebook in notebooks for cell in notebook.cells)
    downloads = []
    for path in sorted((NOTEBOOKS / "homework").glob(SHIPPED)):
        if (link := f"homework/{path.name}") in text:
            folder = scratch / DOWNLOADS / path.stem
            folder.mkdir(parents=True)
            shutil.copyfile(path, folder / path.name)
            write_packed(folder / "0.js", path.read_bytes())  # for a page on disk: see reading.js
            heading = re.match(r"# (.+)", read_lesson(path).cells[0].source)
            address = f"{attachments.add(DOWNLOADS, folder)}/{path.name}"
            downloads.append(Download(heading[1] if heading else path.stem, link, address))
    return downloads
