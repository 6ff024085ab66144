"""A made-up class that hands in the example quiz of `course new`, in a folder of its own.

The quiz is out of 11: q1, q2 and q3 are worth 3 each, and the written q4 is worth 2.
"""

import csv
import json
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pytest

from course_lib.tools.cli import main
from course_lib.tools.grading import resuming
from course_lib.tools.grading.results import Result

ANSWERS = {
    "q1": """d = hw.data("q1")
q1_answer = [d.fp + d.fn, d.tn / (d.fp + d.tn), ["false alarm", "miss"][d.fn > d.fp]]""",
    "q2": 'def precision(tp, fn, fp):\n    return tp / (fp + tp) if fp + tp else float("nan")',
    "q3": 'q3_answer = [0, 2, 0, hw.data("q3").people - 2]',
    "q4": 'q4_answer = "Most people who test positive are healthy."',
}
SLIP = {"q1": ANSWERS["q1"].replace("d.tn / (d.fp + d.tn)", "d.tp / (d.tp + d.fn)")}
BROKEN = {"q3": "q3_answer = [0, two, 0, 98]"}
UNWRITTEN = {"q4": 'q4_answer = """\n...\n"""'}


def notebook(student, **answers):
    opening = (
        f'import course_lib as cl\nSTUDENT_ID = "{student}"\nhw = cl.Homework("quiz1", STUDENT_ID)'
    )
    sources = [opening, *(ANSWERS | answers).values()]
    return json.dumps({"cells": [{"cell_type": "code", "source": each} for each in sources]})


def grade_without_a_kernel(submissions, assignment, *_, **_options):
    """Runs the answer cells in this process, and marks them with the quiz's own checks."""
    for each in submissions:
        if each.refusal:
            yield Result.unmarked(each, each.refusal)
            continue
        result = Result(each.file, each.written_id)
        problems = {name: result.problem(assignment, name) for name in assignment.questions}
        hw = SimpleNamespace(data=lambda name, posed=problems: SimpleNamespace(**posed[name].data))
        for number, (name, question) in enumerate(assignment.questions.items(), 2):
            try:
                exec(each.cells[number], variables := {"hw": hw})
            except NameError:
                result.notes += [f"NameError in cell {number}", f"never ran: {name}"]
                continue
            mark = question.mark(problems[name], variables[question.variable])
            if name in assignment.written:
                result.written[name] = mark.written
            if not mark.written:
                result.marks[name] = mark
        yield result


class Room:
    def __init__(self, course, capsys):
        self.course, self._capsys, self.said = course, capsys, ""

    def run(self, *words, status=0):
        found = main([str(word) for word in words])
        self.said = "".join(self._capsys.readouterr())
        assert found == status, self.said
        return self.said

    def grade(self, files, *options, out="grades.csv", status=0):
        with zipfile.ZipFile("in.zip", "w") as archive:
            for name, data in files.items():
                archive.writestr(name, data)
        words = ["in.zip", "--homework", "quiz1", "--course", self.course, "--out", out]
        return self.run("grade", *words, "--jobs", "1", *options, status=status)

    def finish(self, *options, status=0, gradebook="grades.csv", **marks):
        """Each keyword is a marks file, given by its rows."""
        for name, rows in marks.items():
            Path(f"{name}.csv").write_text(f"student,question,mark,comment,file\n{rows}", "utf-8")
        named = ["--marks", *(f"{name}.csv" for name in marks)] if marks else []
        return self.run("finish", gradebook, *named, *options, status=status)

    def table(self, path="grades-final.csv"):
        with Path(path).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def column(self, name, path="grades-final.csv"):
        return [row[name] for row in self.table(path)]

    def page(self, name):
        """The text of a student's feedback, or of the page `name`."""
        from bs4 import BeautifulSoup

        path = Path(name if name.endswith(".html") else f"grades-feedback/quiz1-{name}.html")
        return " ".join(BeautifulSoup(path.read_bytes(), "html.parser").main.get_text(" ").split())

    def files(self):
        return {path: path.read_bytes() for path in Path().rglob("grades*") if path.is_file()}


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    assert main(["new", "quiz1", str(folder)]) == 0
    return folder


@pytest.fixture
def room(course, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(resuming, "grade", grade_without_a_kernel)
    return Room(course, capsys)
