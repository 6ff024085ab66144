import re
import signal
from pathlib import Path
from urllib.parse import unquote

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from course_lib.tools.cli import main
from course_lib.tools.notebook_files import guides, lessons


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    assert main(["export", str(folder)]) == 0
    return {path.name: BeautifulSoup(path.read_bytes(), "html.parser") for path in folder.iterdir()}


def export(tmp_path, *cells):
    nbformat.write(new_notebook(cells=list(cells)), tmp_path / "01_mine.ipynb")
    return main(["export", str(tmp_path / "site"), "--lessons", str(tmp_path)])


def test_there_is_an_index_and_a_page_a_lesson_and_no_solution(site):
    pages = [f"{path.stem}.html" for path in [*lessons(), *guides()]]
    assert sorted(site) == sorted([*pages, "index.html"])
    assert [link["href"] for link in site["index.html"].select("a")] == pages
    assert not any(re.search(r"# Solution|q1_answer", page.text) for page in site.values())


def test_pages_need_nothing_from_outside(site):
    for page in site.values():
        assert not page.select("script, iframe, link[rel=stylesheet]")
        assert all(image["src"].startswith("data:") and image["alt"] for image in page("img"))
        assert "Run All Cells" not in page.text


def test_every_link_leads_to_a_page_and_a_heading(site):
    for name, page in site.items():
        for link in page.select("a:not([href*='://'])"):
            file, _, anchor = link["href"].partition("#")
            target = site[file or name]
            assert not anchor or target.find(id=anchor) or target.find(id=unquote(anchor)), link


def test_every_still_says_that_it_is_one(site):
    stills = [still for page in site.values() for still in page.select(".panel")]
    assert len(stills) > 30
    assert all(still.text.split()[:3] == ["A", "still", "picture."] for still in stills)


def test_formulas_are_typeset_and_answers_stay_folded(site):
    rand = site["06_rand_index.html"]
    assert [part.text for part in rand.select("math mfrac > *")] == ["a+d", "a+b+c+d"]
    assert rand.select(".prose details") and not rand.select(".prose details[open]")
    assert not any("$" in part.text for page in site.values() for part in page.select(".prose"))


def test_text_stays_text_and_attached_pictures_come_along(tmp_path):
    printed = new_output("stream", text="<script>1</script>")
    pictured = new_markdown_cell("# A <b>title</b> & more\n![a dot](attachment:dot.png) $a<b$")
    pictured.attachments = {"dot.png": {"image/png": "AAAA"}}
    assert export(tmp_path, pictured, new_code_cell("x", execution_count=1, outputs=[printed])) == 0
    page = BeautifulSoup((tmp_path / "site" / "01_mine.html").read_bytes(), "html.parser")
    assert (page.title.text, page.math.text) == ("A title & more", "a<b")
    assert page.img["src"] == "data:image/png;base64,AAAA"
    assert page.select_one("pre.output").text == "<script>1</script>"


def test_only_its_own_unedited_pages_are_replaced(tmp_path, capsys):
    index, page = tmp_path / "site" / "index.html", tmp_path / "site" / "01_mine.html"
    assert export(tmp_path, new_markdown_cell("First")) == 0
    assert export(tmp_path, new_markdown_cell("Second")) == 0
    index.write_bytes(index.read_bytes().replace(b"A short course", b"My course"))
    assert export(tmp_path, new_markdown_cell("Third")) == 2
    assert b"My course" in index.read_bytes() and b"Second" in page.read_bytes()
    assert "edited: index.html" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("cell", "why"),
    [(new_code_cell("1"), "course build"), (new_markdown_cell("$x^1^2$"), "cannot be typeset")],
)
def test_a_lesson_that_would_not_read_well_is_refused(tmp_path, capsys, cell, why):
    assert export(tmp_path, cell) == 2
    assert why in capsys.readouterr().err
    assert not (tmp_path / "site").exists()


def test_an_interrupted_export_leaves_the_earlier_site_whole(tmp_path, monkeypatch):
    assert export(tmp_path, new_markdown_cell("# First")) == 0
    before = {path: path.read_bytes() for path in (tmp_path / "site").iterdir()}
    write = Path.write_bytes

    def interrupted(path, content):
        write(path, content[:100])
        if path.name == "01_mine.html":
            raise KeyboardInterrupt

    monkeypatch.setattr(Path, "write_bytes", interrupted)
    assert export(tmp_path, new_markdown_cell("# Second")) == 130
    assert {path: path.read_bytes() for path in (tmp_path / "site").iterdir()} == before


def test_ctrl_c_between_two_pages_does_not_mix_two_sites(tmp_path, monkeypatch):
    assert export(tmp_path, new_markdown_cell("# Before")) == 0
    replace = Path.replace
    monkeypatch.setattr(
        Path, "replace", lambda *paths: (replace(*paths), signal.raise_signal(signal.SIGINT))
    )
    assert export(tmp_path, new_markdown_cell("# Afterwards")) == 0
    assert all(b"Afterwards" in path.read_bytes() for path in (tmp_path / "site").iterdir())
