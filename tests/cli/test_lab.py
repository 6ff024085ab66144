import shutil
import subprocess
import sys
from copy import deepcopy

import nbformat
import pytest

import course_lib as cl
from course_lib.tools.cli import main
from course_lib.tools.cli.present import find_lesson
from course_lib.tools.lab import copies
from course_lib.tools.lab.server import keep_stills
from course_lib.tools.notebook_files import NOTEBOOKS, course_notebooks, lessons


def copy(folder, *options):
    return main(["lab", str(folder), "--copy-only", *options])


@pytest.fixture
def course(tmp_path, monkeypatch):
    """A small course of our own, whose notebooks a test may update."""
    monkeypatch.setattr(copies, "NOTEBOOKS", tmp_path / "course")
    for name in ["01_a", "02_b", "03_c", "homework/hw1"]:
        save(tmp_path / "course" / f"{name}.ipynb", "first")
    return tmp_path / "course"


def save(path, source, **cell):
    path.parent.mkdir(parents=True, exist_ok=True)
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source, **cell)])
    nbformat.write(notebook, path)
    return path.read_bytes()


def test_it_copies_what_is_missing_and_never_replaces_work(tmp_path, capsys):
    folder = tmp_path / "my cöurse [1]"
    assert copy(folder) == 0
    originals = [*course_notebooks(), *NOTEBOOKS.glob("homework/*.ipynb")]
    assert {p.name for p in folder.rglob("*.ipynb")} == {p.name for p in originals}
    worked, lost = folder / "homework" / "hw1_binary_metrics.ipynb", lessons(folder)[2]
    worked.write_text("my work")
    lost.unlink()
    assert copy(folder) == 0
    assert worked.read_text() == "my work"
    assert lost.read_bytes() == lessons()[2].read_bytes()
    assert capsys.readouterr().out.endswith(": 1 copied.\n")


def test_an_update_reaches_unedited_copies_and_names_the_edited(course, tmp_path, capsys):
    copy(folder := tmp_path / "mine")
    ran = save(folder / "02_b.ipynb", "first", execution_count=1)
    edited = save(folder / "03_c.ipynb", "my work")
    save(folder / "homework" / "hw1.ipynb", "my answers")
    newer = {path.name: save(path, "second") for path in lessons(course)}
    for _ in range(2):
        capsys.readouterr()
        assert copy(folder) == 0
        now = {path.name: path.read_bytes() for path in lessons(folder)}
        assert now == newer | {"03_c.ipynb": edited}
        assert "a newer version:\n  03_c.ipynb\nTo get it" in capsys.readouterr().out
    assert [path.read_bytes() for path in (folder / "earlier").iterdir()] == [ran]


def test_a_copy_that_was_only_run_keeps_its_outputs_until_there_is_an_update(course, tmp_path):
    copy(folder := tmp_path / "mine")
    ran = save(folder / "01_a.ipynb", "first", execution_count=1)
    copy(folder)
    assert (folder / "01_a.ipynb").read_bytes() == ran


@pytest.mark.parametrize("record", ["", "[1]", '{"01_a.ipynb": 5}'])
def test_with_a_damaged_record_nothing_is_replaced(course, tmp_path, record, capsys):
    copy(folder := tmp_path / "mine")
    (folder / copies.RECORD).write_text(record)
    before = (folder / "01_a.ipynb").read_bytes()
    save(course / "01_a.ipynb", "second")
    assert copy(folder) == 0
    assert (folder / "01_a.ipynb").read_bytes() == before
    assert "01_a.ipynb" in capsys.readouterr().out


def test_the_originals_are_left_alone(course):
    before = sorted(course.rglob("*"))
    assert copy(course) == 0
    assert sorted(course.rglob("*")) == before


def test_solutions_come_only_on_request(tmp_path):
    copy(tmp_path)
    assert not (tmp_path / "solutions").exists()
    copy(tmp_path, "--solutions")
    assert {p.name for p in tmp_path.glob("solutions/*")} == {
        p.name for p in NOTEBOOKS.glob("solutions/*.ipynb")
    }


def test_saving_drops_the_widget_from_panels_and_from_nothing_else():
    widget = "application/vnd.jupyter.widget-view+json"
    panel, metadata = cl.explore.binary([1, 0], [1, 1])._repr_mimebundle_()
    others = [{widget: {}, "text/html": ["<b>", "mine"]}, {widget: {}, "text/plain": "Slider"}]
    outputs = [{"data": forms} for forms in deepcopy([panel, *others])] + [{"text": "printed"}]
    outputs[0]["metadata"] = metadata
    keep_stills({"type": "notebook", "content": {"cells": [{}, {"outputs": outputs}]}})
    keep_stills({"type": "file", "content": "text"})
    del panel[widget], outputs[0]["metadata"]
    assert outputs == [{"data": forms} for forms in [panel, *others]] + [{"text": "printed"}]


@pytest.mark.skipif(not shutil.which("make"), reason="There is no make.")
def test_make_lab_says_that_python_is_too_old(tmp_path):
    for name in ("Makefile", "pyproject.toml"):
        shutil.copy(NOTEBOOKS.parent / name, tmp_path)
    (tmp_path / "old.py").write_text(
        "import sys\nsys.version_info = (3, 9, 6)\nsys.argv = sys.argv[2:]\nexec(sys.argv[0])"
    )
    command = ["make", "lab", f"PYTHON='{sys.executable}' old.py"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode and "The course needs Python 3.11 or later" in done.stderr
    assert not (tmp_path / ".venv").exists()


def test_a_file_is_no_folder(tmp_path, capsys):
    (tmp_path / "notes").write_text("mine")
    assert copy(tmp_path / "notes") == 2
    assert "is a file" in capsys.readouterr().err


@pytest.mark.parametrize("wanted", ["6", "06", "Rand", "rand index", "06_rand_index.ipynb"])
def test_a_lesson_to_present_by_number_or_name(wanted):
    assert find_lesson(wanted).name == "06_rand_index.ipynb"


def test_the_lecture_is_presented_by_its_name():
    assert find_lesson("Lecture") == NOTEBOOKS / "lecture.ipynb"


@pytest.mark.parametrize(("wanted", "why"), [("42", "neither a file"), ("re", "several")])
def test_an_unclear_lesson_is_refused_with_the_choices(wanted, why, capsys):
    assert main(["present", wanted]) == 2
    message = capsys.readouterr().err
    assert why in message and "07_logistic_regression" in message


def test_a_damaged_lesson_is_refused_before_the_server_starts(tmp_path, capsys):
    (tmp_path / "mine.ipynb").write_text('{"cells": [')
    assert main(["present", str(tmp_path / "mine.ipynb")]) == 2
    assert "not a notebook" in capsys.readouterr().err
