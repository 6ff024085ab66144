import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

import course_lib as cl
from course_lib.datasets import table_file

pytestmark = pytest.mark.filterwarnings("error")

CLEAN = "id,actual,predicted\nS1,Bénin,Bénin\nS2,None,NA\nS3,01,None\nS4,NA,NA\n"
ROWS = [["Bénin", "Bénin"], ["None", "NA"], ["01", "None"], ["NA", "NA"]]
HEAD = "actual,predicted\n"


@pytest.fixture
def read(tmp_path):
    def rows(content, *columns, **options):
        path = tmp_path / "results.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        result = cl.read_predictions(path, *columns, **options)
        assert result.columns.tolist() == ["actual", "predicted"]
        return result.astype(object).to_numpy().tolist()

    return rows


def workbook(edit=lambda book: None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        page = book.create_sheet(name)
        for row in rows:
            page.append(row)
    edit(book)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


SHEET = [["actual", "predicted"], *ROWS]
AS_SAVED = {
    "clean": CLEAN,
    "no last newline": CLEAN.strip(),
    "Windows lines": CLEAN.replace("\n", "\r\n"),
    "old Mac lines": CLEAN.replace("\n", "\r"),
    "title": "Results, run 3\n\n" + CLEAN,
    "title as wide as the table": "Results,run 3,May\n" + CLEAN,
    "title that names a column": "Predicted\n" + CLEAN,
    "empty rows": "\n,,\n" + CLEAN.replace("\nS3", "\n\n , ,\nS3") + ",,\n\n",
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "headers in capitals": CLEAN.replace("actual,predicted", " ACTUAL , Predicted\xa0"),
    "spaces": CLEAN.replace(",", " , "),
    "quotes": "".join(f'"{line}"\n' for line in CLEAN.replace(",", '","').splitlines()),
    "a line break in a cell": CLEAN.replace("S2", '"S2\nrepeated"'),
    "pandas' index": CLEAN.removeprefix("id"),
}


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("form", AS_SAVED)
def test_a_file_as_people_save_it(read, form, separator):
    assert read(AS_SAVED[form].replace(",", separator)) == ROWS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_byte_order_mark(read, encoding):
    assert read(("\ufeff" + HEAD + "陳,Bénin").encode(encoding)) == [["陳", "Bénin"]]


def test_a_windows_encoding_is_read_with_a_note(read):
    with pytest.warns(UserWarning, match="read as windows-1252"):
        assert read(CLEAN.encode("cp1252")) == ROWS


@pytest.mark.parametrize(
    ("encoding", "label"), [("big5", "惡性"), ("gbk", "恶性"), ("cp1251", "рак")]
)
def test_another_encoding_can_be_named(read, encoding, label):
    content = f"{HEAD}{label},{label}".encode(encoding)
    assert read(content, encoding=encoding) == [[label, label]]
    with pytest.warns(UserWarning, match="name its encoding"):
        read(content)


def test_columns_by_other_names(read):
    assert read("Model A;True_label\nx;y\n", "true label", "model a") == [["y", "x"]]


def test_r_leaves_row_names_out_of_the_header(read):
    with pytest.warns(UserWarning, match="row names"):
        assert read(CLEAN.removeprefix("id,").replace(",", "\t")) == ROWS


@pytest.mark.parametrize(
    ("written", "scores"),
    [
        (["0,25", "1", "0,125"], [0.25, 1, 0.125]),
        (["0.25", "1.250", "-3"], [0.25, 1.25, -3]),
        (["1,250", "0,500", "−2,5"], [1.25, 0.5, -2.5]),
        (["25%", "12,5 %", "100%"], [0.25, 0.125, 1]),
        (["1e-120", "2.5E-1", "1.0"], [1e-120, 0.25, 1]),
        (["０．２５", ".5", "0"], [0.25, 0.5, 0]),
    ],
)
def test_scores(read, written, scores):
    text = "actual;predicted\n" + "".join(f"Yes;{score}\n" for score in written)
    assert read(text) == [["Yes", score] for score in scores]


@pytest.mark.parametrize(
    ("body", "rows"),
    [
        ("1,1.0\n0,-1", [[1, 1], [0, -1]]),
        ("1.000e+00,1.2E+01\n0.000e+00,１", [[1, 12], [0, 1]]),
        ("TRUE,true\nFalse,TRUE", [[True, True], [False, True]]),
        ("01,02\n10,01", [["01", "02"], ["10", "01"]]),
        ("1.1,1.2\n1.2,1.1", [["1.1", "1.2"], ["1.2", "1.1"]]),
        ("1E5,2E3\n1E5,3E3", [["1E5", "2E3"], ["1E5", "3E3"]]),
        ("null,nan\nN/A,None", [["null", "nan"], ["N/A", "None"]]),
        ("Good,Average\nAverage,Good", [["Good", "Average"], ["Average", "Good"]]),
        ('"B, naive",3\nT,4', [["B, naive", "3"], ["T", "4"]]),
    ],
)
def test_labels_keep_their_meaning(read, body, rows):
    assert repr(read(HEAD + body)) == repr(rows)


@pytest.mark.parametrize("other", ["BÉNIN  A", "Be\u0301nin A", "Ｂénin\xa0A"])
def test_spellings_of_one_label_are_joined_with_a_note(read, other):
    with pytest.warns(UserWarning, match="were joined"):
        assert read(f"{HEAD}{other},{other}" + "\nBénin A,Bénin A" * 2) == [["Bénin A"] * 2] * 3


@pytest.mark.parametrize(
    ("body", "note"),
    [
        ("01,1\n02,2", "'01' and '1' count as two labels"),
        ("Yes,Yes.\nNo,No", "'Yes' and 'Yes.' count as two labels"),
        ("1,1\n0,NA\n0,0", r"'predicted' holds numbers, but also 'NA' \(first in row 3\)"),
    ],
)
def test_doubtful_labels_stay_as_written_with_a_note(read, body, note):
    with pytest.warns(UserWarning, match=note):
        assert read(HEAD + body) == [line.split(",") for line in body.splitlines()]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        (HEAD, "no rows below the header"),
        ("truth,predicted\na,b", "no column 'actual'. The header, row 1, has 'truth', 'predicted'"),
        ("actual,Actual,predicted\na,b,c", "Row 1 names the column 'actual' 2 times"),
        (f"Title\n\n{HEAD}a,a\n\n ,b", "In row 6, the column 'actual' is empty"),
        (HEAD + "a,a\nb\nc", r"In row 3, the column 'predicted' is empty \(2 rows in all\)"),
        (HEAD + "a,#N/A", "row 2.*#N/A"),
        (HEAD + "a,a\nb,c\n" + HEAD + "b,b", "row 4.*repeats the header"),
        (HEAD + "1,0,25\n0,0,5", "Row 2 has 3 cells.*decimal comma"),
        (HEAD + '1,"1,250"\n0,"12,500"', "row 2.*decimal or a thousand"),
        (HEAD + '1,"0,5"\n0,1.250', "row 3.*decimal or a thousand"),
        (HEAD + "1,0.5\n0,0.2\n1,NA", "row 4, the score 'NA'.*not a number"),
        (HEAD + "1,0.5\n0,1e999", "row 3.*too large"),
        (HEAD + 'a,a\nb,"b\nc,c\nd,d', "Row 3 runs on"),
        ("id," + HEAD + "1,1,0\n2,1,1\nTotal,2,1", "Row 4 starts with 'Total'"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0", "old .xls"),
        (b"PK\x03\x04 cut short", "not a whole xlsx"),
    ],
)
def test_a_fault_is_named(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


def test_a_wrong_call_is_named(read, tmp_path):
    with pytest.raises(ValueError, match="both the actual and the predicted"):
        read(CLEAN, "actual", "Actual")
    for path in (tmp_path / "lost.csv", tmp_path):
        with pytest.raises(ValueError, match="There is no file"):
            cl.read_predictions(path)
    with pytest.raises(ValueError, match="not a DataFrame"):
        cl.read_predictions(pd.DataFrame())


def test_a_workbook_with_notes_and_a_title(read):
    assert read(workbook(Notes=[["Read me"]], Run=[["Results"], [], *SHEET, []])) == ROWS


def test_a_workbooks_numbers_are_read_as_they_are_shown(read):
    def padded(book):
        book["Run"]["A2"].number_format = "00"

    assert read(workbook(padded, Run=[SHEET[0], [1, 0.25], [10, 1]])) == [["01", 0.25], ["10", 1]]


def test_of_two_likely_sheets_one_must_be_chosen(read):
    content = workbook(Train=[SHEET[0], ["a", "b"]], Test=SHEET)
    assert read(content, sheet="test") == ROWS
    for options in ({}, {"sheet": "Tset"}):
        with pytest.raises(ValueError, match="sheets 'Train', 'Test'"):
            read(content, **options)


def test_a_gap_in_a_workbook_is_named_by_its_row(read):
    with pytest.raises(ValueError, match="In row 4, the column 'predicted' is empty"):
        read(workbook(Run=[[], SHEET[0], ["a", "a"], ["b", None]]))


def test_a_million_rows(tmp_path):
    lines = "".join(f"type {n % 7};0,{n:03}\n" for n in range(1000))
    (path := tmp_path / "large.csv").write_text("actual;predicted\n" + lines * 1000)
    result = cl.read_predictions(path)
    assert len(result) == 1_000_000 and result.actual.nunique() == 7
    assert np.array_equal(result.predicted, np.tile(np.arange(1000) / 1000, 1000))


def test_past_a_limit_no_table_is_built(read, tmp_path, monkeypatch):
    monkeypatch.delattr(table_file, "_table")
    with (path := tmp_path / "huge.csv").open("wb") as file:
        file.truncate(2 * table_file.MAX_BYTES)
    with pytest.raises(ValueError, match="200 MB, and the limit is 100 MB"):
        cl.read_predictions(path)
    with pytest.raises(ValueError, match="limit is 2,000,000"):
        read(HEAD + "1,0\n" * (table_file.MAX_ROWS + 1))
    with pytest.raises(ValueError, match="limit of 30,000,000 cells"):
        read(HEAD + ("1" + "," * 99 + "\n") * 300_001)
    monkeypatch.setattr(table_file, "MAX_UNPACKED_BYTES", 1_000_000)
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", " " * 2_000_000)
    with pytest.raises(ValueError, match="2 MB when unpacked"):
        read(packed.getvalue())
