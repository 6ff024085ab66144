"""`course finish` and `course grade --add`: people's marks, regrades and late work."""

import shutil
from pathlib import Path

import openpyxl
import pytest

from tests.grading.classroom import BROKEN, SLIP, UNWRITTEN, notebook
from tests.grading.site_samples import IDS, SITES, import_file

RELEASED = Path(__file__).parents[1] / "homework" / "frozen" / "graded_by_9522913"
FILES = {
    "a.ipynb": notebook("007"),
    "b.ipynb": notebook("b", **SLIP),
    "c.ipynb": notebook("c", **BROKEN),
    "d.ipynb": notebook("d", **UNWRITTEN),
}


@pytest.fixture
def graded(room):
    """Automatic marks: 007 has 9, b 8, c 6 and a failed cell, d 9 with no text, and e no file."""
    Path("roster.txt").write_text("Student ID\n007\nB\nC\nD\nE")
    room.grade(FILES, "--roster", "roster.txt")
    return room


def test_marks_add_up_over_several_runs_and_the_unfinished_are_listed(graded):
    gradebook = Path("grades.csv").read_bytes()
    said = graded.finish(first="7,q4,2\nb,4,0.5")
    assert graded.column("total") == ["11", "8.5", "", "9", ""]
    assert "Unfinished:\n  C: NameError in cell 4; never ran: q3; to mark by hand: q4" in said
    Path("first.csv").unlink()
    said = graded.finish(second="c,q4,1\nc,accept\nb,q1,3,You were right.")
    assert graded.column("total") == ["11", "9.5", "7", "9", ""] and "Unfinished" not in said
    assert graded.column("automatic total") == ["9", "8", "6", "9", ""]
    assert graded.column("changes")[1] == "q1: from 2 to 3 (second.csv, row 4)"
    assert "q1: from 2 to 3" in graded.page("grades-report.html")
    assert "median of 9.25 of 11" in graded.page("grades-report.html")
    assert "changed this mark from 2 to 3" in graded.page("b")
    assert Path("grades.csv").read_bytes() == gradebook


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("b,q4,2.5", "m.csv, row 3: 2.5 is above the maximum for q4, which is 2"),
        ("b,q4,-1", "m.csv, row 3: '-1' is not a mark"),
        ("b,q4,1/2", "m.csv, row 3: '1/2' is not a mark"),
        ("b,q9,1", "m.csv, row 3: there is no question 'q9'"),
        ("b,,1", "m.csv, row 3: which question"),
        ("z,q4,1", "m.csv, row 3: there is no student 'z'"),
        (",q4,1", "m.csv, row 3: there is no student ''"),
        ("z,q4,1,,b.ipynb", "m.csv, row 3: there is no student 'z'"),
        ("c,q4,1,,b.ipynb", "m.csv, row 3: 'b.ipynb' is not C's"),
        ("b,q4,1,,x.ipynb", "m.csv, row 3: the gradebook has no files called 'x.ipynb'"),
        ("c,accept,9", "m.csv, row 3: beside 'accept', leave the mark blank"),
        ("007,q4,1", "2 for q4 in m.csv, row 2, but 1 for q4 in m.csv, row 3"),
    ],
)
def test_a_bad_row_is_named_and_nothing_changes(graded, row, message):
    before = graded.files()
    assert message in graded.finish(m=f"007,q4,2\n{row}", status=2)
    assert graded.files() == before


def test_two_files_of_one_name_in_a_zip_both_get_a_row(room):
    room.grade({"x/a.ipynb": notebook("a"), "x\\a.ipynb": notebook("b")})
    assert room.column("student", "grades.csv") == ["a", "b"]


def test_files_that_need_no_review_are_not_on_the_marking_page(room):
    files = {"a_1_2_a.ipynb": notebook("007", **BROKEN), "a_1_3_a.pdf": "", ".DS_Store": ""}
    Path("export.csv").write_text("Student,ID,SIS User ID\nA,1,007")
    assert "Next, open that page" in room.grade(files, "--roster", "export.csv")
    page = room.page("grades-marking.html")
    assert "a.ipynb" in page and "a.pdf" not in page and "DS_Store" not in page


def test_a_marks_file_past_the_limit_is_refused(graded, monkeypatch):
    monkeypatch.setattr("course_lib.tools.grading.marks_file.MAX_MARKS_ROWS", 1)
    assert "limit of 1 rows" in graded.finish(m="b,q4,1\nc,q4,1", status=2)


def test_two_markers_must_agree_unless_one_overrules(graded):
    graded.finish(first="b,q4,1,Short.", second="b,q4,1,Vague.")
    assert graded.column("comments")[1] == "q4: Short.; q4: Vague."
    said = graded.finish(third="b,q4,2", status=2)
    assert "1 for q4 in second.csv, row 2, but 2 for q4 in third.csv, row 2" in said
    assert "1 for q4 is now 2 for q4" in graded.finish("--overrule", "third.csv")
    graded.finish("--marks", "third.csv", "first.csv")
    assert graded.column("total")[1] == "10"


def test_a_marker_can_correct_or_withdraw_a_mark_and_keeps_the_others(graded):
    graded.finish(first="007,q4,1\nb,q4,1\nb,q1,0\nc,accept")
    assert "0 for q1 is now withdrawn" in graded.finish(first="007,q4,2\nb,q1,\nc,accept,no")
    assert graded.column("total")[:2] == ["11", "9"] and "NameError" in graded.column("status")[2]


def test_a_marks_file_as_a_spreadsheet_saves_it(graded):
    text = "Quiz 1\r\n\r\nMark;Question;Student;Comment\r\n1,5;Q4;B;'=très bien\r\n;;;\r\n"
    Path("m.csv").write_bytes(text.encode("cp1252"))
    book = openpyxl.Workbook()
    book.active.append(["student", "question", "mark"])
    book.active.append([7, "q4", 0.5])
    book.save("m.xlsx")
    said = graded.finish("--marks", "m.csv", "m.xlsx")
    assert "If letters look wrong, save it as 'CSV UTF-8'.\n" in said
    assert graded.column("total")[:2] == ["9.5", "9.5"] and " =très bien" in graded.page("b")


def test_marking_what_never_ran_or_was_handed_in_on_paper_finishes_the_row(graded):
    graded.finish(first="c,q3,2\nc,q4,2\ne,q1,3")
    assert graded.column("total")[2::2] == ["10", ""] and "no mark for: q2" in graded.said
    graded.finish(second="e,q2,3\ne,q3,0\ne,q4,1")
    assert graded.column("total")[4] == "7"


def test_accepting_a_file_says_whose_it_is_and_chooses_it(room):
    Path("roster.txt").write_text("Student ID\nA\nB")
    files = {
        "a1.ipynb": notebook("a", **UNWRITTEN),
        "a2.ipynb": notebook("a", **UNWRITTEN, **SLIP),
        "who.ipynb": notebook("practice"),
        "stray.ipynb": notebook("z"),
    }
    room.grade(files, "--roster", "roster.txt")
    assert "A has 2 files. Name one" in room.finish(m="a,accept", status=2)
    assert "but a2.ipynb accepted" in room.finish(
        m="a,accept,,,a1.ipynb\na,accept,,,a2.ipynb", status=2
    )
    assert "give the ID" in room.finish(m="practice,accept,,,who.ipynb", status=2)
    room.finish(m="b,q4,1\na,accept,,,a2.ipynb\nb,accept,,,who.ipynb\nz,ignore")
    assert [(row["student"], row["file"], row["total"]) for row in room.table()] == [
        ("A", "a2.ipynb", "8"),
        ("B", "who.ipynb", "10"),
    ]
    pages = sorted(path.name for path in Path("grades-feedback").iterdir())
    assert pages == ["quiz1-a.html", "quiz1-b.html"]


def test_saying_whose_a_pdf_is_does_not_displace_their_notebook(graded):
    graded.grade({"notes.pdf": "%PDF"}, "--add")
    graded.finish(m="d,accept,,,notes.pdf")
    assert (graded.column("file")[3], graded.column("total")[3]) == ("d.ipynb", "9")


def test_a_later_version_is_a_choice_and_does_not_inherit_marks(graded):
    graded.finish(first="b,q4,1\nb,accept")
    again = FILES | {"b.ipynb": notebook("b"), "e.ipynb": notebook("e", **UNWRITTEN)}
    assert "3 of 5 rows kept" in graded.grade(again, "--add")
    assert graded.column("total") == ["", "", "", "", "9", "9"]
    graded.finish("--marks", "first.csv", second="b,accept,,,b (2).ipynb")
    assert graded.column("status")[1] == "to mark by hand: q4"
    graded.finish(third="b,q4,2")
    assert graded.column("total")[1] == "11"


def test_adding_after_a_correction_grades_again_and_keeps_peoples_marks(graded, tmp_path):
    graded.finish(first="b,q4,1")
    graded.course = shutil.copytree(graded.course, tmp_path / "corrected")
    questions = graded.course / "questions" / "quiz1.py"
    questions.write_text(questions.read_text("utf-8").replace(" < 0.95", " < 2"), "utf-8")
    graded.grade(FILES, "--add")
    assert graded.column("total") == ["", "6", "", "6", ""]
    questions.write_text(questions.read_text("utf-8").replace("marks=2", "marks=4"), "utf-8")
    assert "their marks have changed" in graded.grade(FILES, "--add", status=2)


def test_late_files_wait_for_the_teachers_penalty(room):
    site = SITES["blackboard"].worth(11)
    Path("export.xls").write_bytes(site.data)
    into = ["--into", "export.xls", "--column", "Homework 1"]
    files = {site.download(n).replace("-08-", f"-0{8 + n}-"): n for n in range(2)}
    files |= {site.download(2).replace("09-30", "10-01"): 2}
    files = {name: notebook(IDS[n], **UNWRITTEN) for name, n in files.items()}
    room.grade(files, *into, "--due", "2027-01-08 10:00")
    assert room.column("status", "grades.csv")[:3] == ["ok", "late by 23 h 30 min", "late by 1 min"]
    room.finish(*into, m=f"{IDS[1]},penalty,10,Too late.\n{IDS[2]},accept")
    assert Path("grades-import.xls").read_bytes() == import_file("blackboard", 9, 0, 9)
    assert "0 of 11 marks, after a penalty of 10. Too late." in room.page(IDS[1])
    assert "import file is removed" in room.finish() and not Path("grades-import.xls").exists()


def test_marks_typed_into_the_gradebook_count_and_outlive_an_addition(graded):
    def type_in(old, new):
        text = Path("grades.csv").read_text("utf-8")
        assert old in text
        Path("grades.csv").write_text(text.replace(old, new), "utf-8")

    type_in("007,a.ipynb,to mark by hand: q4,9,11,3,3,3,", "7,a.ipynb,to mark,4,11,3,3,3,2")
    assert "row 2: the total is 4, but the marks add up to 11" in graded.finish(status=2)
    type_in("to mark,4", "to mark,11")
    type_in("NameError in cell 4; never ran: q3; to mark by hand: q4,6,11,3,3,,", "OK,6,11,3,3,,1")
    graded.finish()
    assert graded.column("total")[:3] == ["11", "", "7"]
    typed = Path("grades.csv").read_bytes()
    graded.grade({"e.ipynb": notebook("e")}, "--add")
    graded.finish()
    assert graded.column("total")[:3] == ["11", "", "7"]
    assert Path("grades-earlier/grades.csv").read_bytes() == typed


@pytest.mark.parametrize("name", ["grades-final.csv", "grades-feedback/quiz1-b.html"])
def test_a_file_that_a_person_edited_is_not_replaced(graded, name):
    graded.finish()
    Path(name).write_text("my notes")
    assert "has changed since" in graded.finish(m="b,q4,1", status=2)
    assert Path(name).read_text() == "my notes"


def test_a_marks_file_under_the_name_of_an_output_is_not_replaced(graded):
    Path("grades-final.csv").write_text(text := "student,question,mark\nb,q4,1")
    graded.finish("--marks", "grades-final.csv", status=2)
    assert Path("grades-final.csv").read_text() == text


def test_a_damaged_or_newer_record_is_refused(graded):
    record = Path("grades-record.json")
    record.write_text(record.read_text().replace('"format": 1', '"format": 2'))
    assert "newer release" in graded.finish(status=2)
    record.write_text("{")
    assert "is damaged" in graded.finish(status=2)


def test_feedback_has_the_right_answers_only_when_asked_and_never_the_notes(room, tmp_path):
    room.course = shutil.copytree(room.course, tmp_path / "mine")
    questions = room.course / "questions" / "quiz1.py"
    questions.write_text(
        questions.read_text("utf-8").partition("    return Written(")[0]
        + '    return Written(notes=f"Look for {percent} in 100.")',
        "utf-8",
    )
    room.grade({"b.ipynb": notebook("b", **SLIP, q4='q4_answer = "<b>1 < 2</b>"')})
    assert "Look for " in room.page("grades-marking.html")
    room.finish(m="b,q4,1,<i>Why?</i>")
    plain = room.page("b")
    for text in ["A rapid test was tried", "Recall for specificity", "<b>1 < 2</b>", "<i>Why?</i>"]:
        assert text in plain
    room.finish("--answers")
    for text in ["The right answer errors = ", "Let one person be ill", "return tp / (tp + fp)"]:
        assert text in room.page("b") and text not in plain
    assert "Look for" not in plain + room.page("b")


@pytest.mark.parametrize("name", ["grades.csv", "book.xlsx"])
def test_a_gradebook_of_an_earlier_release_is_finished(room, name):
    shutil.copytree(RELEASED, ".", dirs_exist_ok=True)
    into, stem = ["--into", "export.csv", "--column", "Quiz 1"], Path(name).stem
    assert "above the maximum" in room.finish(m=f"{IDS[0]},q4,3", gradebook=name, status=2)
    rows = f"{IDS[0]},q4,2,Clear.\n{IDS[1]},q4,1\n{IDS[1]},accept\n{IDS[2]},q4,1"
    assert "2260013 (Ruiz, Cé): NameError in cell 18" in room.finish(*into, m=rows, gradebook=name)
    assert room.column("Quiz 1 (82)", f"{stem}-import.csv") == ["11", "9"]
    assert "Clear." in room.page(f"{stem}-feedback/feedback-{IDS[0]}.html")
    assert Path(name).read_bytes() == (RELEASED / name).read_bytes()

    room.grade({"late.ipynb": notebook(IDS[3], **UNWRITTEN)}, "--add", *into, out=name)
    assert room.column("Quiz 1 (82)", f"{stem}-import.csv") == ["11", "9", "9"]
    room.grade({"leeada_310_44000_quiz1.ipynb": notebook(IDS[0])}, "--add", out=name)
    page = room.page(f"{stem}-feedback/quiz1-{IDS[0]}.html")
    assert "11 of 11" in page and "Most people who test positive" in page and "Clear." in page
    old_import = Path("grades-earlier" if stem == "grades" else ".", "grades-import.csv")
    assert old_import.read_bytes() == (RELEASED / "grades-import.csv").read_bytes()


def test_marks_typed_into_an_earlier_releases_gradebook_count(room):
    text = (RELEASED / "grades.csv").read_text("utf-8")
    Path("grades.csv").write_text(text.replace("q4,9,11,3,3,3,", "q4,10.5,11,3,3,3,1.5"), "utf-8")
    room.finish()
    assert room.column("total") == ["10.5", "", "", ""]
