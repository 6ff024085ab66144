"""The gradebook's flags and cells."""

import csv

import openpyxl

from course_lib.tools.grading.gradebook import gradebook_rows, with_flags, write_gradebook
from course_lib.tools.grading.results import Result
from course_lib.tools.grading.roster import read_roster


def test_doubtful_ids_are_flagged_and_absent_students_get_a_row(tmp_path):
    (tmp_path / "roster.txt").write_text("A\nB\nC")
    handed_in = [Result(f"{n}.ipynb", s) for n, s in enumerate(["a", "b", "b", "practice", "z"])]
    rows = with_flags(handed_in, read_roster(tmp_path / "roster.txt"))
    assert [(row.student, row.status) for row in rows] == [
        ("a", "ok"),
        *[("b", "repeated ID (2 files)")] * 2,
        ("C", "no submission"),
        ("practice", "practice ID"),
        ("z", "not on the roster"),
    ]


def test_users_text_cannot_become_a_formula(tmp_path):
    results = [Result("@x;=1+1\n陳.ipynb", "=1+1"), Result("\t-2", "007")]
    write_gradebook(tmp_path / "g.csv", gradebook_rows(results, {"q1": 4}, None))
    text = (tmp_path / "g.csv").read_bytes().decode()
    assert text.startswith("\ufeff")
    assert list(csv.reader(text.splitlines()))[1:] == [
        ["'=1+1", "'@x;'=1+1 陳.ipynb", "ok", "", "4", ""],
        ["007", "' -2", "ok", "", "4", ""],
    ]
    write_gradebook(tmp_path / "g.xlsx", gradebook_rows(results, {"q1": 4}, None))
    students = openpyxl.load_workbook(tmp_path / "g.xlsx").active["A"][1:]
    assert [(cell.value, cell.data_type) for cell in students] == [("=1+1", "s"), ("007", "s")]
