import gzip

import pytest

import course_lib as cl
from course_lib.files.text_file import decode, read_bytes, unzipped

TEXT = "actual,predicted\r\nnaïve,µ ± é\r\n"


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_comes_back_with_a_note_only_on_a_guess(tmp_path, pack, encoding):
    (path := tmp_path / "any.name").write_bytes(pack(TEXT.encode(encoding)))
    text, notes = decode(unzipped(read_bytes(path)))
    assert text == TEXT and len(notes) == (encoding == "cp1252")


@pytest.mark.parametrize("encoding", ["gbk", "latin1", "mac-roman", "UTF-16-LE", "cp1251"])
def test_a_named_encoding_is_obeyed_though_the_bytes_are_also_utf8(encoding):
    data = "女".encode("gbk")
    assert decode(data) == ("Ů", [])
    assert decode(data, encoding) == (data.decode(encoding), [])


@pytest.mark.parametrize(
    ("content", "encoding", "message"),
    [
        (gzip.compress(b"a,b\n" * 99)[:-12], None, "cut short"),
        (gzip.compress(b"a" * 3_000_000), None, "limit of 2 MB"),
        (b"a,\x81\x8d", "utf-8", "not in utf-8"),
        (b"a,b", "klingon", "no encoding 'klingon'"),
    ],
    ids=["cut", "large", "unknown", "misnamed"],
)
def test_a_fault_is_named(tmp_path, content, encoding, message):
    (path := tmp_path / "results.csv.gz").write_bytes(content)
    with pytest.raises(cl.Refusal, match=message):
        decode(unzipped(read_bytes(path), 2_000_000), encoding)
