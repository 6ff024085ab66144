"""What a site holds for the page's Python."""

import json
import shutil

import nbformat
import pytest

from course_lib.tools.cli import main
from course_lib.tools.site import python_files
from course_lib.tools.site.python_files import PYODIDE_FILES, PYODIDE_VERSION, library_files
from tests.browser.site_walk import PYODIDE


def test_the_pages_load_the_version_that_the_tests_use():
    package = json.loads((PYODIDE.parents[1] / "package.json").read_text(encoding="utf-8"))
    assert package["devDependencies"]["pyodide"] == PYODIDE_VERSION


def test_questions_that_a_teacher_puts_into_the_package_stay_off_the_site(tmp_path, monkeypatch):
    shipped = library_files()
    shutil.copytree(python_files.PACKAGE, tmp_path, dirs_exist_ok=True)
    for name in ("exam.py", "hw8.py"):
        (tmp_path / "homework" / "questions" / name).write_text("SECRET = 1")
    monkeypatch.setattr(python_files, "PACKAGE", tmp_path)
    assert library_files() == shipped
    assert "course_lib/homework/questions/hw7.py" in shipped and "jinja2/__init__.py" in shipped
    assert not any("authoring" in name or "grading" in name for name in shipped)


@pytest.mark.parametrize(
    ("options", "files", "why"),
    [
        ([], PYODIDE_FILES, "Add --live"),
        (["--live"], ["pyodide.mjs"], "it has no pyodide.asm.mjs"),
        (["--live"], PYODIDE_FILES, f"is not version {PYODIDE_VERSION}"),
    ],
)
def test_a_wrong_python_folder_is_refused_at_once(tmp_path, capsys, options, files, why):
    nbformat.write(nbformat.v4.new_notebook(), tmp_path / "01_mine.ipynb")
    for name in files:
        (tmp_path / name).write_text('version = "0.27.7"')
    command = ["export", str(tmp_path / "site"), "--lessons", str(tmp_path), *options]
    assert main([*command, "--python", str(tmp_path)]) == 2
    assert why in capsys.readouterr().err and not (tmp_path / "site").exists()
