"""Reading submissions and rosters, and writing the gradebook and the pages."""

import csv
import zipfile
from pathlib import Path

import openpyxl
import pytest
from bs4 import BeautifulSoup

from course_lib.homework.assignment import load_assignment
from course_lib.homework.grading import submissions
from course_lib.homework.grading.gradebook import with_flags, write_gradebook
from course_lib.homework.grading.pages import write_feedback, write_report
from course_lib.homework.grading.results import Result
from course_lib.homework.grading.roster import read_roster
from course_lib.homework.grading.submissions import read_submissions

HW1 = load_assignment("hw1")


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return path


def test_a_course_sites_zip_is_read_without_unpacking(tmp_path, blank):
    work = blank(" S1 ").bytes()
    names = ["Ada_123_assignsubmission_file/hw1.ipynb", "../../up.ipynb", "hw1.ipynb.txt"]
    others = {"__MACOSX/._a.ipynb": b"x", "a/.ipynb_checkpoints/b.ipynb": work, "in.zip": b"PK"}
    found = read_submissions(zipped(tmp_path / "all.zip", dict.fromkeys(names, work) | others))
    assert {s.file for s in found if (s.homework, s.written_id) == ("hw1", "s1")} == set(names)
    assert {s.file for s in found if s.refusal} == set(others)
    assert [path.name for path in tmp_path.iterdir()] == ["all.zip"]


def test_one_damaged_entry_does_not_spoil_the_zip(tmp_path, blank):
    path = zipped(tmp_path / "all.zip", {f"{s}.ipynb": blank(s).bytes() for s in "ab"})
    data = path.read_bytes()
    path.write_bytes(data[:100] + bytes(50) + data[150:])
    assert [bool(s.refusal) for s in read_submissions(path)] == [True, False]


@pytest.mark.parametrize(("limit", "message"), [("MAX_FILES", "2 files"), ("MAX_ZIP_BYTES", "GB")])
def test_a_zip_past_a_limit_is_refused(tmp_path, monkeypatch, limit, message):
    monkeypatch.setattr(submissions, limit, 2)
    with pytest.raises(ValueError, match=f"more than the limit of .*{message}"):
        read_submissions(zipped(tmp_path / "all.zip", dict.fromkeys("abc", b"x")))


@pytest.mark.parametrize(
    ("data", "refusal"),
    [
        (b" " * 50_000_001, "over the limit of 50 MB"),
        (b"[" * 100_000, "damaged"),
        (b'{"cells": [{"cell_type": "code", "source": 5}]}', "damaged"),
        (b'{"cells": [], "caf\xe9": 1}', "UTF-8"),
        (b'{"cells": [], "metadata": {"course_lib": {"format": 2}}}', "newer release"),
    ],
    ids=["huge", "deep", "shape", "encoding", "newer"],
)
def test_an_unusable_notebook_says_why(tmp_path, data, refusal):
    [found] = read_submissions(zipped(tmp_path / "all.zip", {"a.ipynb": data}))
    assert refusal in found.refusal


@pytest.mark.parametrize(
    "text",
    [
        "007\nS12\n",
        "\ufeff007\r\n\r\n S12 \r\ns12\r\n",
        "Student ID\n007\nS12",
        "Matriculation\n007\nS12",
        "BMEG3105 class list\n\n007\nS12",
        "Class of 2026\nMatriculation\n007\nS12",
        "Class list\n\nName;STUDENT_ID\nAda;007\n;\nBo;S12\n",
        'Student,ID,SIS User ID\n  Points Possible,,\n"Lee, Ada",51,007\nBo,52,S12\n',
    ],
)
def test_a_roster_as_people_save_it(tmp_path, text):
    (path := tmp_path / "roster.csv").write_bytes(text.encode())
    assert read_roster(path) == {"007": "007", "s12": "S12"}


@pytest.mark.parametrize("ids", [["ada", "bo"], ["007"], ["ada", "b2", "cy"]])
def test_a_bare_list_keeps_its_first_id(tmp_path, ids):
    (path := tmp_path / "roster.txt").write_text("\n".join(ids))
    assert list(read_roster(path)) == ids


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("007,Ada\n008,Bo", "Which column holds the IDs"),
        ("id\n1.15501E+09", "rounded the ID in row 2"),
        ("Full name\nAda\nBo", "Which column holds the IDs"),
        ("id\n", "no students"),
    ],
)
def test_a_doubtful_roster_is_refused(tmp_path, text, message):
    (path := tmp_path / "roster.csv").write_text(text)
    with pytest.raises(ValueError, match=message):
        read_roster(path)


def test_doubtful_ids_are_flagged_and_absent_students_get_a_row():
    handed_in = [Result(f"{n}.ipynb", s) for n, s in enumerate(["a", "b", "b", "practice", "z"])]
    rows = with_flags(handed_in, {"a": "A", "b": "B", "c": "C"})
    assert [(row.student, row.status) for row in rows] == [
        ("a", "ok"),
        *[("b", "repeated ID (2 files)")] * 2,
        ("c", "no submission"),
        ("practice", "practice ID"),
        ("z", "not on the roster"),
    ]


def test_users_text_cannot_become_a_formula(tmp_path):
    results = [Result("@x;=1+1\n陳.ipynb", "=1+1"), Result("\t-2", "007")]
    write_gradebook(tmp_path / "g.csv", results, {"q1": 4}, None)
    text = (tmp_path / "g.csv").read_bytes().decode()
    assert text.startswith("\ufeff")
    assert list(csv.reader(text.splitlines()))[1:] == [
        ["'=1+1", "'@x;'=1+1 陳.ipynb", "ok", "", "4", ""],
        ["007", "' -2", "ok", "", "4", ""],
    ]
    write_gradebook(tmp_path / "g.xlsx", results, {"q1": 4}, None)
    students = openpyxl.load_workbook(tmp_path / "g.xlsx").active["A"][1:]
    assert [(cell.value, cell.data_type) for cell in students] == [("=1+1", "s"), ("007", "s")]


def swapped(student):
    problem = HW1.questions["q1"].problem(student)
    tp, fn, fp, tn = (part.right for part in problem.parts)
    return Result(f"<i>{student}.ipynb", student, {"q1": problem.mark([tp, fp, fn, tn])})


def read_page(path: Path):
    page = BeautifulSoup(path.read_text("utf-8"), "html.parser")
    assert not page.find("i")
    return " ".join(page.get_text(" ").split())


def test_each_file_gets_its_own_feedback_page(tmp_path):
    write_feedback(tmp_path, HW1, [swapped("../a"), swapped("../a"), Result("", "absent")])
    assert {path.name for path in tmp_path.iterdir()} == {"hw1-___a.html", "hw1-___a (2).html"}
    text = read_page(tmp_path / "hw1-___a.html")
    assert "2 of 19 marks" in text and "FP and FN swapped" in text and "Never ran" in text


def test_the_report_counts_each_student_once(tmp_path):
    results = with_flags([swapped(student) for student in ["a", "a", "b", "practice"]])
    write_report(tmp_path / "report.html", HW1, results)
    text = read_page(tmp_path / "report.html")
    assert "q1: Fill in the table 2.0 of 4 0 2 0 0" in text
    assert "FP and FN swapped q1: Fill in the table 2" in text
