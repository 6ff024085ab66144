import gzip
import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

import course_lib as cl
from course_lib.files import delimited, text_file
from course_lib.files import workbook as workbooks
from course_lib.files.table_file import parse_table

pytestmark = pytest.mark.filterwarnings("error", "default::ResourceWarning")

CLEAN = "id,actual,predicted\nS1,Bénin,Bénin\nS2,None,NK\nS3,01,None\nS4,NK,NK\n"
ROWS = [["Bénin", "Bénin"], ["None", "NK"], ["01", "None"], ["NK", "NK"]]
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
    "NumPy's header": "# " + CLEAN,
    "Excel's hint": "sep=,\n" + CLEAN,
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
        (".00,1.00\n1.00,.00", [[0, 1], [1, 0]]),
        ('",00","1,00"\n-0.0,.000', [[0, 1], [0, 0]]),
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


@pytest.mark.parametrize(("one", "other"), [("01", "1"), ("1.10", "1.1"), ("Yes", "Yes.")])
def test_a_label_that_each_column_spells_in_its_own_way_is_one_label(read, one, other):
    with pytest.warns(UserWarning, match="were joined"):
        assert read(f"{HEAD}{one},{other}\n2,2") == [[one, one], ["2", "2"]]


@pytest.mark.parametrize(
    ("body", "question", "answer"),
    [
        ("01,1\n1,01", "Are '01', '1' one label or several", {"letter_case": "keep"}),
        ("1,1\n0,x\n0,0", r"Is 'x' \(first in row 3\) a missing value", {"gaps": "keep"}),
        ("a,NA\nNA,b", r"Is 'NA' \(first in row 3\) a missing value", {"gaps": "keep"}),
    ],
)
def test_a_doubtful_label_is_asked_about(read, body, question, answer):
    with pytest.raises(cl.Refusal, match=question):
        read(HEAD + body)
    assert read(HEAD + body, **answer) == [line.split(",") for line in body.splitlines()]


def test_a_rounding_error_does_not_take_a_probability_past_one(read):
    assert read(HEAD + "1,1.0000000000000002\n0,-1e-17\n0,0.5") == [[1, 1], [0, 0], [0, 0.5]]


def test_a_star_before_a_probability_is_passed_over(read):
    assert read(HEAD + "a,*0.75\nb,0.25") == [["a", 0.75], ["b", 0.25]]


def test_an_exact_copy_of_a_column_is_passed_over(read):
    assert read("actual,predicted,age,Predicted\na,b,40,b") == [["a", "b"]]


def test_rows_keep_their_numbers_below_cells_of_several_lines(read):
    with pytest.raises(cl.Refusal, match="In row 7, the column 'predicted' is empty"):
        read(
            '"the\nnote",' + HEAD + '"one\ntwo\nthree",a,a\nx,b,b\ny,b,\n'.replace("x,b,b\n", "\n")
        )


@pytest.mark.parametrize("extra", [",x", ",,,,x"])
def test_a_long_row_far_down_is_named_unless_its_extra_cells_are_empty(read, extra):
    start = HEAD + "a,b\n" * 200
    assert len(read(start + "a,b,,,,\n")) == 201
    with pytest.raises(cl.Refusal, match=f"Row 202 has {2 + extra.count(',')} cells"):
        read(f"{start}a,b{extra}\n")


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
        (HEAD + 'a,"a\nb,b\nc,"c"\nd,d', "Row 2 runs on"),
        (HEAD + "a b,a b\nclass,meta\na,a\nb,a", "Rows 2 and 3 seem to describe the columns"),
        ("age," + HEAD + "years,type,type\n4,a,a\n5,a,b\n6,b,b", "Row 2 seems to describe"),
        ("truth guess\na a\nb b", "only one column.*spaces"),
        (HEAD + "AA,AA\nAa,aa", "Are 'AA', 'Aa' one label or several"),
        ("id," + HEAD + "1,1,0\n2,1,1\nTotal,2,1", "Row 4 starts with 'Total'"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0", "old .xls"),
        (b"PK\x03\x04 cut short", "not a whole xlsx"),
    ],
)
def test_a_fault_is_named(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


@pytest.mark.parametrize("separator", " ,\t;")
def test_as_rs_write_table_writes(read, separator):
    text = '"actual"|"predicted"\n"1"|"B cell"|"a"\n"2"|"b"|"b"\n'.replace("|", separator)
    with pytest.warns(UserWarning, match="row names"):
        assert read(text) == [["B cell", "a"], ["b", "b"]]


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ('"type"\n"S1" "B cell"\n"S2" "T"\n', {"column 1": ["S1", "S2"], "type": ["B cell", "T"]}),
        ('"type"\n"S1"\t"B"\n"S2"\t"T"\n', {"column 1": ["S1", "S2"], "type": ["B", "T"]}),
        ("S1 S2\ng 1 2\nh 3 4\n", {"column 1": ["g", "h"], "S1": ["1", "3"], "S2": ["2", "4"]}),
        ("Student name\nAda Li\nBo Wu\n", {"Student name": ["Ada Li", "Bo Wu"]}),
        ('"Full name"\n"Ada Li"\n"Bo Wu"\n', {"Full name": ["Ada Li", "Bo Wu"]}),
    ],
)
def test_a_table_with_no_known_heading(text, columns):
    assert parse_table(text.encode()).cells.to_dict("list") == columns


def test_spaces_separate_where_the_header_shows_it(read):
    assert read("   actual  predicted\n   1   0.25\n   0   0.5 \n") == [[1, 0.25], [0, 0.5]]


def test_a_gzipped_file(read):
    assert read(gzip.compress(CLEAN.encode())) == ROWS


def test_a_note_of_several_lines_is_one_cell(read):
    text = 'id,actual,predicted,note\n1,a,a,"first line\n2, 3, 4, 5" \n2,b,a,\n'
    assert read(text) == [["a", "a"], ["b", "a"]]


@pytest.mark.parametrize("separator", [",", ", ", "\t"])
@pytest.mark.parametrize("column", range(3))
def test_two_stray_quotation_marks_swallow_no_rows(read, separator, column):
    rows = [["id", "actual", "predicted"], *([f"S{n}", "a", "b"] for n in range(22))]
    rows[1][column], rows[12][column] = '"' + rows[1][column], rows[12][column] + '"'
    with pytest.raises(cl.Refusal, match="Row 2 runs on"):
        read("\n".join(map(separator.join, rows)))


@pytest.mark.parametrize(
    "blank", ["NA", "", " ", ".", ".a", "nan", "#NULL!", "#N/A", "<NA>", "None"]
)
def test_missing_values_are_left_out_on_request(read, blank):
    with pytest.warns(UserWarning, match="2 rows with a missing value are left out: rows 3, 4"):
        rows = read(f"{HEAD}1,.5\n0,{blank}\n{blank},.25\n0,.1", gaps="drop")
    assert rows == [[1, 0.5], [0, 0.1]]


def test_doubts_are_settled_in_code(read):
    assert read(HEAD + "NA,EU\nEU,NA", gaps="keep") == [["NA", "EU"], ["EU", "NA"]]
    assert read(HEAD + "AA,AA\nAa,aa", letter_case="keep") == [["AA", "AA"], ["Aa", "aa"]]
    with pytest.warns(UserWarning, match="were joined"):
        assert read(HEAD + "m,M\nM,M", letter_case="ignore") == [["m", "m"]] * 2


def test_a_long_label_far_down_is_read_whole(read):
    rows = read(HEAD + "a,b\n" * 200 + "type B cells,type B cell\n")
    assert rows[-1] == ["type B cells", "type B cell"]


def test_every_digit_of_a_score_is_read(read):
    scores = (np.random.RandomState(0).rand(12_000) ** 9).tolist()
    text = HEAD + "\n".join(f"1,{score!r}" for score in scores) + "\n,\n\n"
    assert read(text) == [[1, score] for score in scores]


@pytest.mark.parametrize(
    ("last", "fault"), [("", "is empty"), ("high", "not a number"), ("1e999", "too large")]
)
def test_a_bad_score_at_the_end_of_a_long_file_is_named(read, last, fault):
    with pytest.raises(cl.Refusal, match=f"row 12002.*{fault}"):
        read(HEAD + "1,0.5\n0,0.25\n" * 6000 + f"1,{last}")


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


def test_a_missing_value_in_a_workbook_is_named_by_its_row(read):
    with pytest.raises(ValueError, match="In row 4, the column 'predicted' is empty"):
        read(workbook(Run=[[], SHEET[0], ["a", "a"], ["b", None]]))


def test_a_million_rows(tmp_path):
    lines = "".join(f"type {n % 7};0,{n:03}\n" for n in range(1000))
    (path := tmp_path / "large.csv").write_text("actual;predicted\n" + lines * 1000)
    result = cl.read_predictions(path)
    assert len(result) == 1_000_000 and result.actual.nunique() == 7
    assert np.array_equal(result.predicted, np.tile(np.arange(1000) / 1000, 1000))


def test_past_a_limit_no_table_is_built(read, tmp_path, monkeypatch):
    monkeypatch.delattr(delimited, "named_cells")
    with (path := tmp_path / "huge.csv").open("wb") as file:
        file.truncate(2 * text_file.MAX_BYTES)
    with pytest.raises(ValueError, match="200 MB, and the limit is 100 MB"):
        cl.read_predictions(path)
    with pytest.raises(ValueError, match="limit is 2,000,000"):
        read(HEAD + "1,0\n" * (delimited.MAX_ROWS + 1))
    with pytest.raises(ValueError, match="limit of 40,000,000 cells"):
        read(HEAD + ("1" + "," * 99 + "\n") * 400_001)
    monkeypatch.setattr(workbooks, "MAX_UNPACKED_BYTES", 1_000_000)
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", " " * 2_000_000)
    with pytest.raises(ValueError, match="2 MB when unpacked"):
        read(packed.getvalue())
