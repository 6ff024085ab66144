"""Marks go back to each course site. No live site was tried."""

import gzip
from pathlib import Path

import pytest

from course_lib.tools.course_sites.downloads import LATE, ON_TIME, handed_in
from course_lib.tools.course_sites.import_file import export_of
from course_lib.tools.course_sites.roster_file import read_roster
from course_lib.tools.grading import batch, resuming
from tests.grading.classroom import BROKEN, SLIP, UNWRITTEN, notebook
from tests.grading.site_samples import IDS, SITES, edited, import_file

CANVAS, MOODLE, WORKSHEET, BLACKBOARD, BRIGHTSPACE = (site.worth(11) for site in SITES.values())


@pytest.fixture
def fill(tmp_path):
    def fill(data, *totals, column="Homework 1", encoding=None, sent=None, replace=False):
        (tmp_path / "export.csv").write_bytes(data)
        source = read_roster(tmp_path / "export.csv", encoding=encoding)
        pairs = zip(source.roster.students, totals, strict=False)
        marks = {student: total for student, total in pairs if total is not None}
        return export_of(source, column, 11).import_file(marks, sent or {}, replace)

    return fill


@pytest.fixture(scope="module")
def grade_once():
    """Real grading. Every site is handed the same notebooks, so each is run only once."""
    known = {}

    def grade(submissions, *arguments, **options):
        new = [each for each in submissions if str(each.cells) not in known]
        for each, result in zip(new, batch.grade(new, *arguments, **options), strict=True):
            known[str(each.cells)] = result
        for each in submissions:
            yield type(found := known[str(each.cells)])(**vars(found) | {"file": each.file})

    return grade


@pytest.mark.kernel
@pytest.mark.parametrize("name", SITES)
def test_from_the_zip_through_two_markers_and_a_late_file(name, room, grade_once, monkeypatch):
    monkeypatch.setattr(resuming, "grade", grade_once)
    site = SITES[name].worth(11)
    export, imported = Path(site.file), Path("grades-import").with_suffix(Path(site.file).suffix)
    export.write_bytes(site.data)
    into = ["--into", export, "--column", "Homework 1"]
    notebooks = [notebook(IDS[0]), notebook("226oo12", **SLIP), notebook(IDS[2], **BROKEN)]
    files = {site.download(n): each for n, each in enumerate(notebooks)}
    room.grade(files | {"Homework_1_alee_attempt_2027-01-08-09-30-00.txt": "A receipt"}, *into)
    assert room.column("total", "grades.csv") == ["9", "8", "6", "", ""]
    assert imported.read_bytes() == import_file(name)

    said = room.finish(*into, first=f"{IDS[0]},q4,2\n{IDS[1]},q4,1.5,Say how many.")
    assert imported.read_bytes() == import_file(name, 11)
    assert f"the notebook's ID is 226oo12\n  {IDS[2]}" in said
    room.finish(*into, second=f"{IDS[1]},accept\n{IDS[2]},q4,1\n{IDS[2]},q3,2,A small slip.")
    assert imported.read_bytes() == import_file(name, 11, 9.5, 9)
    assert "Say how many." in room.page(IDS[1]) and "Recall for specificity" in room.page(IDS[1])

    # Those marks are on the site by the time that the late file and a regrade come.
    export.write_bytes(site.with_marks(11, 9.5, 9))
    late = site.download(3).replace("01-08", "01-09").replace("Jan 8", "Jan 9")
    room.grade({late: notebook(IDS[3], **UNWRITTEN)}, "--add", *into)
    assert imported.read_bytes() == import_file(name, None, None, None, 9)
    room.finish(*into, third=f"{IDS[3]},penalty,2\n{IDS[1]},q1,3")
    assert imported.read_bytes() == import_file(name, None, 10.5, None, 7)
    assert room.column("total") == ["11", "10.5", "9", "7"]
    assert export.read_bytes() == site.with_marks(11, 9.5, 9)


@pytest.mark.parametrize(
    ("site", "change", "options", "message"),
    [
        (CANVAS, (), [], "Which item is it? Give --column one of 'Lab', 'Homework 1'"),
        (CANVAS, (), ["--column", "Homework"], "No column for points is called 'Homework'"),
        (CANVAS, (), ["--column", "Current Score"], "No column for points"),
        (CANVAS, (), ["--column", "Lab"], "is out of 5, and the homework is out of 11"),
        (CANVAS, ("Lab (", "homework 1 ("), None, "fits 'homework 1 (81)', 'Homework 1 (82)'"),
        (CANVAS, ("2260011", "2.26E+06"), None, "rounded the ID in row 4"),
        (CANVAS, ("Homework 1", "Final Score"), ["--column", "Final Score"], "Rename it"),
        (WORKSHEET, (), ["--column", "Status"], "leave out --column"),
        (MOODLE, ("1 (Real)", "1 (Letter)"), None, "No column for points"),
        (MOODLE, ("Course total", "Quiz: Homework 1"), None, "Give --column the whole heading"),
        (WORKSHEET, ("11.00", "100.00"), [], "out of 100"),
        (WORKSHEET, ("11.00", "Pass"), [], "no column that takes points"),
        (WORKSHEET, ("Participant 6", "Participant 7"), [], "another assignment's"),
        (BLACKBOARD, ("11 Score", "up to 11 Score"), None, "no column that takes points"),
        (BLACKBOARD, ("11 Score", "11 Percentage"), None, "no column that takes points"),
        (BLACKBOARD, ("11 Score", "20"), None, "out of 20"),
        (BLACKBOARD, (" |82", ""), None, "no column that takes points"),
        (BRIGHTSPACE, ("Points:11", "Points:10"), None, "out of 10"),
        (BRIGHTSPACE, ("Points Grade", "Weighted Grade"), None, "no column that takes points"),
        (BRIGHTSPACE, ("OrgDefinedId,Username", "Username,OrgDefinedId"), None, "--id-column"),
    ],
)
def test_a_problem_with_the_export_is_found_before_grading(site, change, options, message, room):
    old, new = (text.encode(site.encoding) for text in change or ("", ""))
    Path(site.file).write_bytes(site.data.replace(old, new))
    files = {site.download(n): notebook(IDS[n]) for n in range(2)}
    options = ["--column", "Homework 1"] if options is None else options
    assert message in room.grade(files, "--into", site.file, *options, status=2)
    assert {path.name for path in Path().iterdir()} == {"in.zip", site.file}


def test_an_anonymous_canvas_item_is_refused_as_canvas_would_take_no_marks(fill):
    with pytest.raises(ValueError, match="graded anonymously"):
        fill(CANVAS.with_marks(*["N/A"] * 4))


def test_a_packed_export_is_refused(fill):
    with pytest.raises(ValueError, match="Export the gradebook as CSV"):
        fill(gzip.compress(CANVAS.data))


def test_an_earlier_import_file_is_not_replaced(room):
    Path("grades-import.csv").write_text("mine")
    said = room.grade({}, "--into", "export.csv", "--column", "Homework 1", status=2)
    assert "grades-import.csv' already exists" in said


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("separator", "decimal", "ending", "title"),
    [(";", ",", "\r\n", ""), ("\t", ".", "\r", ""), (",", ".", "\n", "Biostatistics\n\n")],
)
def test_the_import_is_written_as_the_export_was(fill, separator, decimal, ending, title, encoding):
    def saved(data):
        return data.decode().replace(",", separator).replace(".", decimal).replace("\n", ending)

    made = fill((title + saved(CANVAS.data)).encode(encoding), None, 7, 9.5)
    assert made.data == saved(import_file("canvas", None, 7, 9.5)).encode(encoding)


def test_an_export_in_big5(fill):
    def in_big5(data):  # each of these characters ends in the byte of | or of \\
        return data.decode().replace("Lee", "許功蓋會").replace("é", "e").encode("big5")

    made = fill(in_big5(CANVAS.data), 7, encoding="big5")
    assert made.data == in_big5(import_file("canvas", 7))


def test_a_short_row_in_a_table_of_no_known_site(fill):
    made = fill(b"Student ID,,Note,Homework 1\n7\n8,,,\n9,,,", 3, 4)
    assert made.data == b"Student ID,Homework 1\n7,3\n8,4\n"


@pytest.mark.parametrize("name", ["Student", "Participant"])
def test_numbered_names_do_not_make_a_moodle_worksheet(fill, name):
    header = "First Name,SID,A1,A1 - Max,A1 - Late (H:M),A2,A2 - Max,A2 - Late (H:M)\n"
    rows = f"{name} 1,7,,11,0:00,,11,0:00\n{name} 2,8,,11,0:00,,11,0:00\n"
    assert fill((header + rows).encode(), 5, column="A1").data == b"SID,A1\n7,5\n"


def test_a_worksheet_in_another_language(fill):
    text = (
        "ID,Vollständiger Name,E-Mail-Adresse,Bewertung,Bestwertung,"
        "Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung)\n"
        'Teilnehmer/in610,Ada Lee,a@example.edu,,"11,00",-,-\n'
        'Teilnehmer/in611,Bo Ng,b@example.edu,"10,50","11,00",-,-\n'
    )
    expected = 'ID,Bewertung,Zuletzt geändert (Bewertung)\nTeilnehmer/in610,"9,5",-\n'
    assert fill(text.encode(), 9.5, 9).data == expected.encode()


def test_moodle_is_never_given_a_blank_id(fill):
    data = edited("moodle", empty="ID number")
    assert fill(data, 7).data.splitlines()[1] == b"alee@example.edu,7,1800000000"


def test_the_teachers_own_entries_stay(fill):
    before, totals = CANVAS.with_marks("8.00", "EX", "N/A", "11.00"), [11] * 4
    made = fill(before, *totals, sent={IDS[0]: [9]})
    assert (made.data, made.already_there, len(made.left_out)) == (import_file("canvas"), 1, 3)
    assert "earned 11, but the export has '8.00' (--replace-marks" in made.left_out[0]
    assert fill(before, *totals, replace=True).data == import_file("canvas", 11)


def test_a_locked_mark_is_listed(fill):
    made = fill(WORKSHEET.data.replace(b"Yes", b"No"), 11)
    assert made.data == import_file("worksheet") and "the site has locked" in made.left_out[0]


def test_a_moodle_teams_only_notebook_counts_for_each_member(room):
    lines = edited("worksheet", drop="Feedback comments").decode().replace("19", "11").splitlines()
    teams = ["Group", "Team A", "Team A", "Team B", "Team B"]
    Path("export.csv").write_text("\n".join(map(",".join, zip(lines, teams, strict=True))), "utf-8")
    files = {  # a team's number may also be some student's participant number
        "Team A_613_assignsubmission_file/quiz1.ipynb": notebook(IDS[1]),
        "Team B_38_assignsubmission_file/one.ipynb": notebook(IDS[2], **UNWRITTEN),
        "Team B_38_assignsubmission_file/two.ipynb": notebook(IDS[3], **UNWRITTEN, **SLIP),
    }
    room.grade(files, "--into", "export.csv")
    Path("grades.csv").write_bytes(Path("grades.csv").read_bytes() + b"\r\n")  # opened and saved
    room.finish("--into", "export.csv", first=f"{IDS[0]},q4,1")
    assert room.column("Grade", "grades-import.csv") == ["10", "10", "9", "8"]


@pytest.mark.parametrize(
    ("file", "time"),
    [
        ("lee_ada_LATE_310_44000_quiz1.ipynb", LATE),
        ("leeada_310_44000_LATE_1_2_quiz1.ipynb", ON_TIME),
        ("Quiz 1_alee_attempt_2027-01-08-21-30-05_quiz1.ipynb", "2027-01-08T21:30:05"),
        ("7310-5502 - Ada Lee-May - Jan 8, 2027 1205 AM/quiz1.ipynb", "2027-01-08T00:05:00"),
        ("7310-5502 - Ada Lee - 08 January 2027 2130/quiz1.ipynb", "2027-01-08T21:30:00"),
        ("7310-5502 - Ada Lee - 8 janv. 2027 2130/quiz1.ipynb", ""),
        ("Ada Lee_610_assignsubmission_file/quiz1.ipynb", ""),
        ("late_quiz1.ipynb", ""),
    ],
)
def test_a_files_time_is_read_from_its_name(file, time):
    assert handed_in(file) == time


def test_a_moodle_worksheet_gives_the_time(room):
    data = WORKSHEET.data.replace(b"Friday, 9:30", b"Friday, 8 January 2027, 11:59 PM")
    Path("export.csv").write_bytes(
        data.replace(b"Friday, 9:40", b"Sunday, 10 January 2027, 2:04 AM")
    )
    files = {WORKSHEET.download(n): notebook(IDS[n], **UNWRITTEN) for n in range(3)}
    said = room.grade(files, "--into", "export.csv", "--due", "2027-01-08")
    assert room.column("status", "grades.csv")[:3] == ["ok", "late by 1 d 2 h 5 min", "ok"]
    assert "--due cannot judge 1 of the notebooks" in said
