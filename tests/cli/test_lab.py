import pytest

from course_lib.cli import main
from course_lib.cli.present import find_lesson
from course_lib.notebook_files import lessons


def copy(folder, *options):
    return main(["lab", str(folder), "--copy-only", *options])


def test_it_copies_what_is_missing_and_never_replaces_work(tmp_path, capsys):
    folder = tmp_path / "my cöurse [1]"
    assert copy(folder) == 0
    assert [path.name for path in lessons(folder)] == [path.name for path in lessons()]
    assert len(list(folder.glob("homework/*.ipynb"))) == 5
    worked, lost = folder / "homework" / "hw1_binary_metrics.ipynb", lessons(folder)[2]
    worked.write_text("my work")
    lost.unlink()
    assert copy(folder) == 0
    assert worked.read_text() == "my work"
    assert lost.read_bytes() == lessons()[2].read_bytes()
    assert "1 copied, none replaced.\n1 of them differ" in capsys.readouterr().out


def test_solutions_come_only_on_request(tmp_path):
    copy(tmp_path)
    assert not (tmp_path / "solutions").exists()
    copy(tmp_path, "--solutions")
    assert len(list(tmp_path.glob("solutions/*.ipynb"))) == 5


def test_a_file_is_no_folder(tmp_path, capsys):
    (tmp_path / "notes").write_text("mine")
    assert copy(tmp_path / "notes") == 2
    assert "is a file" in capsys.readouterr().err


@pytest.mark.parametrize("wanted", ["6", "06", "Rand", "rand index", "06_rand_index.ipynb"])
def test_a_lesson_to_present_by_number_or_name(wanted):
    assert find_lesson(wanted).name == "06_rand_index.ipynb"


@pytest.mark.parametrize(("wanted", "why"), [("42", "neither a file"), ("re", "several")])
def test_an_unclear_lesson_is_refused_with_the_choices(wanted, why, capsys):
    assert main(["present", wanted]) == 2
    message = capsys.readouterr().err
    assert why in message and "07_logistic_regression" in message


def test_a_damaged_lesson_is_refused_before_the_server_starts(tmp_path, capsys):
    (tmp_path / "mine.ipynb").write_text('{"cells": [')
    assert main(["present", str(tmp_path / "mine.ipynb")]) == 2
    assert "not a notebook" in capsys.readouterr().err
