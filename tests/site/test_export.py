import re
import signal
from pathlib import Path
from urllib.parse import unquote

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from course_lib.tools.cli import main
from course_lib.tools.notebook_files import NOTEBOOKS, guides, lessons
from course_lib.tools.site.typesetting import displayed_formula


@pytest.fixture(autouse=True)
def _ctrl_c_is_heeded():
    """A shell starts a background job with Ctrl-C ignored."""
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, usual)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    assert main(["export", str(folder)]) == 0
    return folder


@pytest.fixture(scope="module")
def site(folder):
    pages = folder.glob("*.html")
    return {path.name: BeautifulSoup(path.read_bytes(), "html.parser") for path in pages}


def export(tmp_path, *cells):
    nbformat.write(new_notebook(cells=list(cells)), tmp_path / "01_mine.ipynb")
    return main(["export", str(tmp_path / "site"), "--lessons", str(tmp_path)])


def test_there_is_an_index_and_a_page_a_lesson_and_no_solution(site):
    pages = [f"{path.stem}.html" for path in [*lessons(), *guides()]]
    listed = [link["href"] for link in site["index.html"].select(".cards a")]
    assert sorted(site) == sorted([*listed, "index.html"])
    assert [name for name in listed if name in pages] == pages
    assert not any(re.search(r"# Solution|q1_answer", page.text) for page in site.values())


def test_pages_need_nothing_from_outside(site):
    for name, page in site.items():
        assert not page.select("script[src], iframe, link[rel=stylesheet]")
        assert bool(page.script) == (name == "lecture.html")
        assert all(image["src"].startswith("data:") and image["alt"] for image in page("img"))
        assert "Run All Cells" not in page.text


def test_every_link_leads_to_a_page_and_a_heading(site):
    for name, page in site.items():
        for link in page.select("a:not([href*='://'], [download])"):
            file, _, anchor = link["href"].partition("#")
            target = site[file or name]
            assert not anchor or target.find(id=anchor) or target.find(id=unquote(anchor)), link


def test_each_shipped_homework_can_be_downloaded_from_the_front_page_and_its_lesson(folder, site):
    links = [link["href"] for link in site["index.html"].select("a[download]")]
    shipped = sorted((NOTEBOOKS / "homework").glob("*.ipynb"))
    assert [(folder / link).read_bytes() for link in links] == [
        each.read_bytes() for each in shipped
    ]
    assert site["01_binary_metrics.html"].select_one("a[download]")["href"] == links[0]


def test_homework_in_the_folder_of_lessons_is_never_published(tmp_path):
    (tmp_path / "homework").mkdir()
    for name in ("hw1_binary_metrics", "quiz1"):
        (tmp_path / "homework" / f"{name}.ipynb").write_text("my secret")
    links = "[one](homework/hw1_binary_metrics.ipynb) [two](homework/quiz1.ipynb)"
    assert export(tmp_path, new_markdown_cell(links)) == 0
    written = [path for path in (tmp_path / "site").rglob("*") if path.is_file()]
    assert [path.name for path in written if path.suffix == ".ipynb"] == [
        "hw1_binary_metrics.ipynb"
    ]
    assert not any(b"my secret" in path.read_bytes() for path in written)


@pytest.mark.parametrize(
    ("code", "glimpse"),
    [
        ("if x:\n    print(1)\nelse:\n    print(2)", "if x: …"),
        ("# why\nx = 1\nprint(\n    x,\n)", "print( …"),
        ("x = 1\nx + 1", "x + 1"),
        ("%time x", "%time x"),
    ],
)
def test_folded_code_shows_the_start_of_a_statement(tmp_path, code, glimpse):
    cell = new_code_cell(code, execution_count=1, outputs=[new_output("stream", text="1")])
    assert export(tmp_path, cell) == 0
    page = BeautifulSoup((tmp_path / "site" / "01_mine.html").read_bytes(), "html.parser")
    assert page.select_one(".source summary code").text == glimpse


def test_a_long_formula_can_wrap_between_equations_and_outside_brackets():
    formula = displayed_formula(r"y = -a + (b - c)^2 + \frac{d+e}{2} \qquad z = 1")
    equations = BeautifulSoup(formula, "html.parser").select(".formula > span")
    pieces = [[piece.text for piece in equation("math")] for equation in equations]
    assert pieces == [["y", "=−a", "+(b−c)2", "+d+e2"], ["z", "=1"]]


def test_the_formula_sheet_is_the_revision_notebooks_and_practice_keeps_it_folded(site):
    sheet, practice = site["formulas.html"].main, site["practice.html"].main
    formulas = [str(each) for each in sheet("math")]
    assert len(formulas) > 20 and formulas == [
        str(each) for each in practice.select("details math")
    ]
    assert len(practice.select(".practice")) > 2 and not practice.select(".source")


def test_every_still_says_that_it_is_one(site):
    stills = [still for page in site.values() for still in page.select(".panel")]
    assert len(stills) > 30
    assert all(still.text.split()[:3] == ["A", "still", "picture."] for still in stills)


def test_formulas_are_typeset_and_answers_stay_folded(site):
    rand = site["06_rand_index.html"]
    assert {"a+d", "a+b+c+d"} <= {part.text for part in rand.select("math mfrac > *")}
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


def test_a_withdrawn_lesson_loses_its_page_unless_that_was_edited(tmp_path, capsys):
    site = tmp_path / "site"
    for name in ("02_old name", "03_edited"):
        nbformat.write(new_notebook(cells=[new_markdown_cell("Hi")]), tmp_path / f"{name}.ipynb")
    assert export(tmp_path) == 0
    (site / "my copy.html").write_bytes((site / "02_old name.html").read_bytes())
    (site / "04_by_hand.html").write_text('<a href="04_by_hand.html">mine</a>')
    edited = site / "03_edited.html"
    edited.write_bytes(edited.read_bytes().replace(b"Hi", b"Hello"))
    (site / ".course-export-crashed").mkdir()
    (tmp_path / "02_old name.ipynb").rename(tmp_path / "02_new.ipynb")
    (tmp_path / "03_edited.ipynb").unlink()
    assert export(tmp_path) == 0
    kept = ["01_mine", "02_new", "03_edited", "04_by_hand", "index", "my copy"]
    assert sorted(path.stem for path in site.iterdir()) == kept
    assert "03_edited.html' is no longer part of the site" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("cell", "why"),
    [(new_code_cell("1"), "course build"), (new_markdown_cell("$x^1^2$"), "cannot be typeset")],
)
def test_a_lesson_that_would_not_read_well_is_refused(tmp_path, capsys, cell, why):
    assert export(tmp_path, cell) == 2
    assert why in capsys.readouterr().err
    assert not (tmp_path / "site").exists()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_export_leaves_the_earlier_site_whole(tmp_path, monkeypatch, stop):
    assert export(tmp_path, new_markdown_cell("# First")) == 0
    before = {path: path.read_bytes() for path in (tmp_path / "site").iterdir()}
    write = Path.write_bytes

    def interrupted(path, content):
        write(path, content[:100])
        if path.name == "01_mine.html":
            signal.raise_signal(stop)

    monkeypatch.setattr(Path, "write_bytes", interrupted)
    assert export(tmp_path, new_markdown_cell("# Second")) == 130
    assert {path: path.read_bytes() for path in (tmp_path / "site").iterdir()} == before


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_between_two_pages_does_not_mix_two_sites(tmp_path, monkeypatch, stop):
    assert export(tmp_path, new_markdown_cell("# Before")) == 0
    replace = Path.replace
    monkeypatch.setattr(
        Path, "replace", lambda *paths: (replace(*paths), signal.raise_signal(stop))
    )
    assert export(tmp_path, new_markdown_cell("# Afterwards")) == 0
    assert all(b"Afterwards" in path.read_bytes() for path in (tmp_path / "site").iterdir())
