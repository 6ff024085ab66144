"""The feedback pages and the class report."""

from pathlib import Path

from bs4 import BeautifulSoup

from course_lib.homework.assignment import load_assignment
from course_lib.tools.grading.gradebook import with_flags
from course_lib.tools.grading.pages import write_feedback, write_report
from course_lib.tools.grading.results import Result

HW1 = load_assignment("hw1")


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
