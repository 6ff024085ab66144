"""Class lists, as people and course sites write them."""

from pathlib import Path

import openpyxl
import pytest

from course_lib.tools.course_sites.roster_file import read_roster
from tests.grading.classroom import notebook
from tests.grading.site_samples import IDS, LOGINS, SITES, edited

CANVAS, MOODLE, WORKSHEET, BLACKBOARD, BRIGHTSPACE = SITES.values()


def ids_in(source):
    return [student.id for student in source.roster.students]


def match(source, file, typed_id):
    return source.roster.match_all([(file, typed_id)])[0]


@pytest.fixture
def read(tmp_path):
    def read(data, id_column=None):
        (tmp_path / "roster.csv").write_bytes(data.encode() if isinstance(data, str) else data)
        return read_roster(tmp_path / "roster.csv", id_column)

    return read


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
    assert ids_in(read_roster(path)) == ["007", "S12"]


@pytest.mark.parametrize("ids", [["ada", "bo"], ["007"], ["ada", "b2", "cy"]])
def test_a_bare_list_keeps_its_first_id(tmp_path, ids):
    (path := tmp_path / "roster.txt").write_text("\n".join(ids))
    assert ids_in(read_roster(path)) == ids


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


@pytest.mark.parametrize("site", SITES)
def test_each_sites_export_gives_the_universitys_ids(read, site):
    roster = read(SITES[site].data)
    assert (ids_in(roster), roster.notes) == (IDS, [])


@pytest.mark.parametrize("cell", ["#7001", "7001.0", "7001,00", "7,001", "'7001", '="7001"'])
def test_what_a_program_puts_around_an_id_is_no_part_of_it(read, cell):
    assert ids_in(read(f"Name;Student ID\nAda;{cell}\nBo;7002")) == ["7001", "7002"]


def test_a_blank_or_repeated_id_is_named(read):
    roster = read("Name,Student ID\nAda,1\nBo,\nCy,3\nDi,3")
    assert roster.notes == [
        "Row 3 (Bo) has no ID.",
        "Row 4 (Cy) shares the ID 3 with another row.",
        "Row 5 (Di) shares the ID 3 with another row.",
    ]
    assert len(ids_in(roster)) == 4
    assert match(roster, "a.ipynb", "3").doubt == "on the roster 2 times"


@pytest.mark.parametrize(
    ("site", "change", "ids", "note"),
    [
        ("brightspace", {"drop": "Username"}, IDS, ""),
        ("brightspace", {"drop": "OrgDefinedId"}, LOGINS, "'Username' is used"),
        ("blackboard", {"empty": "Student ID"}, LOGINS, "'Student ID' is empty, so 'Username'"),
        ("canvas", {"empty": "SIS User ID"}, LOGINS, "'SIS User ID' is empty, so 'SIS Login ID'"),
        ("canvas", {"drop": "SIS User ID"}, LOGINS, "'SIS Login ID' is used"),
        ("moodle", {"empty": "ID number"}, [""] * 4, "by their names or by e-mail"),
        ("worksheet", {"drop": "ID number"}, [""] * 4, "by their names or by e-mail"),
    ],
)
def test_without_the_universitys_ids_the_next_best_is_used(read, site, change, ids, note):
    roster = read(edited(site, **change))
    assert ids_in(roster) == ids
    assert note in "".join(roster.notes) and bool(note) == bool(roster.notes)


def test_an_empty_id_column_gives_way_to_usernames_but_not_to_names(read):
    assert ids_in(read("Username,ID number\nada,\nbo,")) == ["ada", "bo"]
    with pytest.raises(ValueError, match="no students under 'ID number'"):
        read("Student,ID number\nAda,\nBo,")


@pytest.mark.parametrize("first", [b"Identifier", b"ID"])
def test_a_worksheet_without_ids_is_matched_by_download_name_or_email(read, first):
    roster = read(edited("worksheet", drop="ID number").replace(b"Identifier", first))
    by_name = match(roster, SITES["worksheet"].download(1), IDS[1])
    assert (by_name.student.name, by_name.doubt) == ("Bo Ng", "")
    for typed in ("b_ng", "b_ng@example.edu"):
        assert match(roster, "hw1.ipynb", typed).student.name == "Bo Ng"


def test_id_column_settles_it(read):
    assert ids_in(read("Name,Matrikel\nAda,7\nBo,8", "matrikel")) == ["7", "8"]
    assert ids_in(read(SITES["canvas"].data, "SIS Login ID")) == LOGINS
    with pytest.raises(ValueError, match="no column 'Code'"):
        read(SITES["canvas"].data, "Code")


@pytest.mark.parametrize("site", [MOODLE, BRIGHTSPACE], ids=["moodle", "brightspace"])
def test_a_shared_name_matches_nobody_but_does_not_spoil_a_right_id(read, site):
    source = read(site.data.replace(b"Bo,", b"Ada,").replace(b"Ng,", b"Lee,"))
    found = [match(source, site.download(0), typed).student for typed in (IDS[1], "typo", IDS[2])]
    assert (found[0].id, *found[1:]) == (IDS[1], None, None)


@pytest.mark.parametrize(
    "name", ["lee_xada", "de_la_lee_LATE", "team_2", "", "李", "class/lee_ada"]
)
def test_canvas_knows_the_sender_whatever_their_name_is(read, name):
    found = match(read(CANVAS.data), f"{name}_310_88001_ngbo_311_88002_hw1.ipynb", IDS[1])
    assert found.student.id == IDS[0] and "the notebook's ID is 2260012" in found.doubt


@pytest.mark.parametrize("site", SITES.values(), ids=SITES)
def test_a_stranger_with_a_students_id_is_not_that_student(read, site):
    stranger = site.download_name.format(n=7, name="Ed Fox", login="efox", together="foxed")
    files = [(site.download(0), IDS[0]), (stranger, IDS[1]), ("by e-mail.ipynb", IDS[2])]
    found = read(site.data).roster.match_all(files)
    assert [each.student and each.student.id for each in found] == [IDS[0], None, IDS[2]]
    assert found[1].doubt == "sent by someone who is not on the roster"


@pytest.mark.parametrize(
    ("site", "name"),
    [
        (CANVAS, "anon_31{}_44001_hw1.ipynb"),
        (MOODLE, "Participant_61{}_assignsubmission_file/hw1.ipynb"),
        (WORKSHEET, "Team {}_37_assignsubmission_file/hw1.ipynb"),
    ],
)
def test_a_download_that_names_nobody_goes_by_the_typed_ids(read, site, name):
    files, roster = [(name.format(n + 1), IDS[n]) for n in range(2)], read(site.data).roster
    assert [(m.student.id, m.doubt) for m in roster.match_all(files)] == [(i, "") for i in IDS[:2]]
    assert not roster.is_of_another_assignment([file for file, _ in files])


def test_a_middle_name_in_the_download_does_not_make_a_stranger(read):
    files = [(MOODLE.download(1), IDS[1]), (MOODLE.download(0).replace(" ", " May "), IDS[0])]
    assert read(MOODLE.data).roster.match_all(files)[1].student.id == IDS[0]


def test_advice_on_an_encoding_or_a_sheet_names_a_flag_that_works(room):
    files = {"a.ipynb": notebook("8")}
    Path("big5.csv").write_bytes("Student ID,Name\n7,陳大文\n8,許功蓋\n".encode("big5"))
    assert '--encoding "big5"' in room.grade(files, "--roster", "big5.csv")
    assert "7 (陳大文)" in room.finish("--roster", "big5.csv", "--encoding", "big5")

    book = openpyxl.Workbook()
    for title, student in [("Last year", "6"), ("This year", "9")]:
        sheet = book.create_sheet(title)
        sheet.append(["Student ID", "Name"])
        sheet.append([student, "Ada"])
    book.save("two.xlsx")
    assert '--sheet "Last year"' in room.finish("--roster", "two.xlsx", status=2)
    assert "9 (Ada)" in room.finish("--roster", "two.xlsx", "--sheet", "this year")
