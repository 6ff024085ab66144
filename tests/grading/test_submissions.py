"""Reading what was handed in."""

import zipfile

import pytest

from course_lib.tools.grading import submissions
from course_lib.tools.grading.submissions import read_submissions


def zipped(path, files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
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


def test_a_zip_whose_names_are_not_in_the_encoding_that_it_declares_is_refused(tmp_path):
    path = zipped(tmp_path / "all.zip", {"éé.ipynb": b""})
    path.write_bytes(path.read_bytes().replace("éé".encode(), "陳文".encode("big5")))
    with pytest.raises(ValueError, match="Unpack it"):
        read_submissions(path)


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_LZMA, zipfile.ZIP_BZIP2])
def test_one_damaged_entry_does_not_spoil_the_zip(tmp_path, blank, method):
    path = zipped(tmp_path / "all.zip", {f"{s}.ipynb": blank(s).bytes() for s in "ab"}, method)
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


def test_what_grading_writes_is_no_submission(tmp_path):
    for name in ["a.ipynb", "g.csv", "g-feedback/a.html"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    found = read_submissions(tmp_path, [tmp_path / "g.csv", tmp_path / "g-feedback"])
    assert [each.file for each in found] == ["a.ipynb"]
