"""Marks go back into each course site's export. No live site was tried."""

import csv
import zipfile

import pytest

from course_lib.homework.assignment import load_assignment
from course_lib.homework.marks import Mark
from course_lib.tools.cli import main
from course_lib.tools.grading.gradebook import gradebook_rows, with_flags
from course_lib.tools.grading.import_file import read_export
from course_lib.tools.grading.results import Result
from tests.grading.site_samples import IDS, LOGINS, SITES

every_site = pytest.mark.parametrize("site", SITES.values(), ids=SITES)
CANVAS, MOODLE, WORKSHEET, BLACKBOARD, BRIGHTSPACE = SITES.values()


def earned(total, student, file="hw1.ipynb", notes=()):
    return Result(file, student, {"q1": Mark(total, 19, [])}, list(notes))


@pytest.fixture
def read(tmp_path):
    def read(data, column="Homework 1", id_column=None):
        (tmp_path / "export.csv").write_bytes(data)
        return read_export(tmp_path / "export.csv", column, id_column, 19)

    return read


@pytest.fixture
def fill(read):
    def fill(data, *results, replace=False, **options):
        export = read(data, **options)
        return export.fill(with_flags(list(results), export.roster), replace)

    return fill


def grade_into(folder, site, files, *options):
    with zipfile.ZipFile(folder / "in.zip", "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    words = ["grade", folder / "in.zip", "--homework", "hw1", "--out", folder / "grades.csv"]
    return main([*map(str, words), "--into", str(folder / site.file), *options])


@pytest.mark.kernel
@every_site
def test_from_zip_to_import_file(site, tmp_path, solved, blank, capsys):
    (export := tmp_path / site.file).write_bytes(site.with_marks(None, None, None, 12))
    copies = [solved(IDS[0]), solved("226oo12"), blank(IDS[2])]
    files = {site.download(n): copy.bytes() for n, copy in enumerate(copies)}
    files["Homework_1_alee_attempt_2027-01-08-09-30-00.txt"] = b"A receipt"
    assert grade_into(tmp_path, site, files, "--column", "Homework 1") == 0

    assert export.read_bytes() == site.with_marks(None, None, None, 12)
    filled = tmp_path / f"grades-import{export.suffix}"
    assert filled.read_bytes() == site.with_marks(19, None, 0, 12)
    rows = list(csv.reader((tmp_path / "grades.csv").read_text("utf-8-sig").splitlines()))
    mistyped = "matched by the file's name: the notebook's ID is 226oo12"
    assert [(row[0], row[2], row[3]) for row in rows[1:5]] == [
        (IDS[0], "ok", "19"),
        (IDS[1], mistyped, "19"),
        (IDS[2], "ok", "0"),
        (IDS[3], "no submission", ""),
    ]
    left = capsys.readouterr().out.partition("Not filled in:")[2]
    assert mistyped in left and IDS[3] in left and "Export just before you import" in left
    assert not (tmp_path / "grades-unfinished").exists()


@pytest.mark.kernel
def test_a_written_answer_and_another_term_both_wait_for_the_teacher(tmp_path, capsys):
    course = tmp_path / "mine"
    assert main(["new", "quiz1", str(course)]) == 0
    solution = (course / "solutions" / "quiz1.ipynb").read_text("utf-8")
    files = {
        CANVAS.download(n): solution.replace("practice", IDS[n]).replace(
            "STUDENT_ID)", f"STUDENT_ID, term='{term}')"
        )
        for n, term in enumerate(["2027", "2026"])
    }
    out_of = sum(load_assignment("quiz1", course).marks_available().values())
    (tmp_path / CANVAS.file).write_bytes(export := CANVAS.data.replace(b"19.00", b"%d" % out_of))
    options = ["--homework", "quiz1", "--course", str(course), "--term", "2027"]
    assert grade_into(tmp_path, CANVAS, files, *options, "--column", "Homework 1") == 0

    rows = list(csv.reader((tmp_path / "grades.csv").read_text("utf-8-sig").splitlines()))
    assert rows[1][2:5] == ["to mark by hand: q4", str(out_of - 2), str(out_of)]
    assert rows[1][-1] == rows[2][3] == "" and rows[2][2].startswith("another term")
    assert (tmp_path / "grades-import.csv").read_bytes() == export
    assert IDS[0] in (tmp_path / "grades-written.html").read_text("utf-8")
    assert "q4 must be marked by hand" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("site", "change", "options", "message"),
    [
        (CANVAS, (), [], "Which item is it? Give --column one of 'Lab', 'Homework 1'"),
        (CANVAS, (), ["--column", "Homework"], "No column for points is called 'Homework'"),
        (CANVAS, (), ["--column", "Current Score"], "No column for points"),
        (CANVAS, (), ["--column", "Lab"], "is out of 5, and the homework is out of 19"),
        (CANVAS, ("Lab (", "homework 1 ("), None, "fits 'homework 1 (81)', 'Homework 1 (82)'"),
        (CANVAS, ("2260011", "2.26E+06"), None, "rounded the ID in row 4"),
        (CANVAS, ("Student,", "PK\3\4"), None, "Export the gradebook as CSV"),
        (MOODLE, ("1 (Real)", "1 (Letter)"), None, "No column for points"),
        (MOODLE, ("Course total", "Quiz: Homework 1"), None, "Give --column the whole heading"),
        (WORKSHEET, ("19.00", "100.00"), [], "out of 100"),
        (WORKSHEET, ("19.00", "Pass"), [], "no column that takes points"),
        (WORKSHEET, ("Participant 6", "Participant 7"), [], "another assignment's"),
        (BLACKBOARD, ("19 Score", "up to 19 Score"), None, "no column that takes points"),
        (BLACKBOARD, ("19 Score", "19 Percentage"), None, "no column that takes points"),
        (BLACKBOARD, ("19 Score", "20"), None, "out of 20"),
        (BLACKBOARD, (" |82", ""), None, "no column that takes points"),
        (BRIGHTSPACE, ("Points:19", "Points:10"), None, "out of 10"),
        (BRIGHTSPACE, ("Points Grade", "Weighted Grade"), None, "no column that takes points"),
        (BRIGHTSPACE, ("OrgDefinedId,Username", "Username,OrgDefinedId"), None, "--id-column"),
    ],
)
def test_a_problem_with_the_export_is_found_before_grading(
    site, change, options, message, tmp_path, blank, capsys
):
    old, new = (text.encode(site.encoding) for text in change or ("", ""))
    (tmp_path / site.file).write_bytes(site.data.replace(old, new))
    files = {site.download(n): blank(IDS[n]).bytes() for n in range(2)}
    options = ["--column", "Homework 1"] if options is None else options
    assert grade_into(tmp_path, site, files, *options) == 2
    assert message in capsys.readouterr().err
    assert {path.name for path in tmp_path.iterdir()} == {"in.zip", site.file}


def test_an_earlier_import_file_is_not_replaced(tmp_path, capsys):
    (tmp_path / "grades-import.csv").write_text("mine")
    assert grade_into(tmp_path, CANVAS, {}, "--column", "Homework 1") == 2
    assert "grades-import.csv' already exists" in capsys.readouterr().err


def resaved(text, separator=",", decimal=".", ending="\n"):
    text = text.replace(",", separator).replace(".00", f"{decimal}00").replace("\n", ending)
    return text.replace(".50", f"{decimal}50")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "save",
    [
        lambda text: resaved(text, ";", ",", "\r\n"),
        lambda text: resaved(text, "\t", ending="\r"),
        lambda text: "Biostatistics\n\n" + text.replace("\n", "\n\n").rstrip(),
    ],
)
def test_only_the_marks_change_however_the_file_was_saved(fill, save, encoding):
    before, after = (save(CANVAS.with_marks(*m).decode()) for m in ([], [None, 7, None, 19]))
    filled = fill(before.encode(encoding), earned(7, IDS[1]), earned(19, IDS[3]))
    assert filled.data == after.encode(encoding)


def test_a_short_row_in_a_table_of_no_known_site(fill):
    filled = fill(b"Student ID,Note,Homework 1\n7\n8,,\n", earned(3, "7"), earned(4, "8"))
    assert filled.data == b"Student ID,Note,Homework 1\n7,,3\n8,,4\n"


def test_a_worksheet_in_another_language(fill):
    text = (
        "ID,Vollständiger Name,E-Mail-Adresse,Bewertung,Bestwertung,"
        "Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung)\n"
        'Teilnehmer/in610,Ada Lee,a@example.edu,{},"19,00",-,-\n'
        'Teilnehmer/in611,Bo Ng,b@example.edu,"18,50","19,00",-,-\n'
    )
    results = [earned(9, IDS[n], WORKSHEET.download(n)) for n in range(2)]
    assert fill(text.format("").encode(), *results).data == text.format(9).encode()


def test_the_teachers_own_entries_stay(fill):
    before = CANVAS.with_marks("15.00", "EX", "N/A", "19.00")
    results = [earned(19, student) for student in IDS]
    filled = fill(before, *results)
    assert (filled.data, filled.marks, len(filled.left)) == (before, 1, 3)
    assert "earned 19, but the export has '15.00' (--replace-marks" in filled.left[0]
    assert fill(before, *results, replace=True).data == CANVAS.with_marks(19, "EX", "N/A", "19.00")


def test_a_locked_mark_is_listed(fill):
    locked = WORKSHEET.data.replace(b"Yes", b"No")
    filled = fill(locked, earned(19, IDS[0]))
    assert filled.data == locked and "the site has locked" in filled.left[0]


@every_site
def test_no_row_that_needs_review_is_filled_in(fill, site):
    results = [
        earned(19, IDS[0], site.download(0), ["NameError in cell 3"]),
        earned(19, IDS[1], site.download(1)),
        earned(19, "practice", site.download(1) + ".ipynb"),
        earned(19, IDS[3], site.download(2)),  # one student's file with another's ID
        earned(19, "stranger"),
    ]
    filled = fill(site.data, *results)
    assert filled.data == site.data
    assert [line.partition(": ")[2] for line in filled.left] == [
        "NameError in cell 3",
        "one of this student's 2 files; practice ID",
        f"matched by the file's name: the notebook's ID is {IDS[3]}",
        "no submission",
        "not on the roster",
    ]


def test_another_file_beside_the_notebook_holds_nothing_back_unless_it_is_a_notebook(fill):
    def beside(n, ending, why):
        return Result(CANVAS.download(n) + ending, notes=[why])

    results = [earned(19, IDS[n], CANVAS.download(n)) for n in range(2)]
    others = [beside(0, ".pdf", "not a notebook"), beside(1, "2.ipynb", "the file is empty")]
    assert fill(CANVAS.data, *results, *others).data == CANVAS.with_marks(19)


@pytest.mark.parametrize("site", [MOODLE, BRIGHTSPACE], ids=["moodle", "brightspace"])
def test_a_shared_name_matches_nobody_but_does_not_spoil_a_right_id(read, site):
    namesakes = site.data.replace(b"Bo,", b"Ada,").replace(b"Ng,", b"Lee,")
    roster, file = read(namesakes).roster, site.download(0)
    assert roster.match(file, IDS[1]).student.id == IDS[1]
    assert [roster.match(file, typed).student for typed in ("typo", IDS[2])] == [None, None]


def test_anonymous_downloads_go_by_the_typed_id(read):
    roster = read(CANVAS.data).roster
    assert roster.match("anon_311_44001_hw1.ipynb", IDS[0]).student.id == IDS[0]


def test_the_gradebook_files_a_mistyped_id_under_its_student(read):
    roster = read(BLACKBOARD.data, id_column="username").roster
    rows = with_flags([earned(5, "bng", BLACKBOARD.download(1))], roster)
    assert [row[0] for row in gradebook_rows(rows, {"q1": 19}, roster)[1:]] == LOGINS
    assert rows[1].student == "bng"  # whose numbers the feedback must show
