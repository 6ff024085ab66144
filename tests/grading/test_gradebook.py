"""Whose each file is, in the gradebook, the pages and the report."""

import csv
from pathlib import Path

import openpyxl
import pytest

from course_lib.tools.grading.gradebook import table_bytes
from tests.grading.classroom import BROKEN, UNWRITTEN, notebook
from tests.grading.site_samples import IDS, SITES, edited, import_file

CANVAS = SITES["canvas"].worth(11)


def unwritten(student, **answers):
    return notebook(student, **UNWRITTEN, **answers)


def test_doubtful_ids_are_flagged_and_absent_students_get_a_row(room):
    Path("roster.txt").write_text("A\nB\nC")
    files = {f"{n}.ipynb": unwritten(s) for n, s in enumerate(["a", "b", "b", "practice", "z"])}
    room.grade(files, "--roster", "roster.txt")
    assert [(row["student"], row["status"]) for row in room.table("grades.csv")] == [
        ("A", "ok"),
        *[("B", "repeated ID (2 files)")] * 2,
        ("C", "no submission"),
        ("practice", "practice ID"),
        ("z", "not on the roster"),
    ]


def test_pages_the_report_and_written_answers_go_by_the_rosters_student(room):
    Path("export.csv").write_bytes(CANVAS.data)
    typed = [IDS[1], IDS[1], "practice", "practice"]
    files = {
        CANVAS.download(n): notebook(student, q4=f'q4_answer = "From number {n}."')
        for n, student in enumerate(typed)
    }
    room.grade(files, "--roster", "export.csv")
    assert len(list(Path("grades-feedback").iterdir())) == 4
    for n, student in enumerate(IDS):
        assert f"Feedback for {student} " in room.page(student)
        assert f"From number {n}." in room.page(student)
    assert IDS[1] not in room.page(IDS[0])
    assert "4 students" in room.page("grades-report.html")
    marking = Path("grades-marking.html").read_text("utf-8")
    before_its_answer = marking.partition("From number 0.")[0]
    assert before_its_answer.rpartition("data-student=")[2].startswith(f'"{IDS[0]}"')


def test_two_students_with_one_typed_id_are_kept_apart_on_a_roster_without_ids(room):
    Path("export.csv").write_bytes(edited("worksheet", drop="ID number"))
    files = {SITES["worksheet"].download(n): notebook("7") for n in range(2)}
    room.grade(files, "--roster", "export.csv")
    assert room.column("student", "grades.csv")[:2] == ["alee@example.edu", "b_ng@example.edu"]
    room.finish(first="alee,accept\nalee,q4,2\nb_ng@example.edu,q4,1")
    assert room.column("total")[:2] == ["11", "10"]


@pytest.mark.parametrize("name", SITES)
def test_no_row_that_needs_review_is_imported(room, name):
    site = SITES[name].worth(11)
    Path("export.csv").write_bytes(site.data)
    files = {
        site.download(0): unwritten(IDS[0], **BROKEN),
        site.download(1): unwritten(IDS[1]),
        site.download(1) + ".ipynb": unwritten("practice"),
        site.download(2): unwritten(IDS[3]),  # one student's file with another's ID
        "by e-mail.ipynb": unwritten("stranger"),
    }
    room.grade(files, "--into", "export.csv", "--column", "Homework 1")
    assert Path("grades-import.csv").read_bytes() == import_file(name)
    assert room.column("status", "grades.csv") == [
        "NameError in cell 4; never ran: q3",
        "one of this student's 2 files",
        "one of this student's 2 files; practice ID",
        f"matched by the file's name: the notebook's ID is {IDS[3]}",
        "no submission",
        "not on the roster",
    ]


def test_another_file_beside_the_notebook_holds_nothing_back_unless_it_is_a_notebook(room):
    Path("export.csv").write_bytes(CANVAS.data)
    files = {CANVAS.download(n): unwritten(IDS[n]) for n in range(2)}
    files |= {CANVAS.download(0) + ".pdf": "%PDF", CANVAS.download(1) + "2.ipynb": ""}
    room.grade(files, "--into", "export.csv", "--column", "Homework 1")
    assert Path("grades-import.csv").read_bytes() == import_file("canvas", 9)


def test_users_text_cannot_become_a_formula(tmp_path):
    table = [["=1+1", "@x;=1+1 陳.ipynb", 4.0, None], ["007", " -2", 1.5, "=A1"]]
    text = table_bytes(Path("g.csv"), table).decode()
    assert list(csv.reader(text.removeprefix("\ufeff").splitlines())) == [
        ["'=1+1", "'@x;'=1+1 陳.ipynb", "4", ""],
        ["007", "' -2", "1.5", "'=A1"],
    ]
    (path := tmp_path / "g.xlsx").write_bytes(table_bytes(path, table))
    sheet = openpyxl.load_workbook(path).active
    assert [list(row) for row in sheet.values] == table
    assert {sheet[place].data_type for place in ("A1", "A2", "D2")} == {"s"}
