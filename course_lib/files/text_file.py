"""Turns a user's file, gzipped or not, into bytes or text."""

import codecs
import gzip
import io
import math
import os
import zlib
from os import PathLike
from pathlib import Path

from charset_normalizer import from_bytes

from course_lib.refusal import Refusal

MAX_BYTES = 100_000_000
GZIP = b"\x1f\x8b"
# Left to choose any code page, the detector misreads a short table, and is slow on a long one.
ENCODINGS = ("utf-8", "utf-16", "cp1252")


def read_text(
    path: str | PathLike[str], encoding: str | None = None, most_bytes: int = MAX_BYTES
) -> tuple[str, list[str]]:
    """The file's text, with its line endings as they are, and notes on what was assumed."""
    return decode(unzipped(read_bytes(path, most_bytes), most_bytes), encoding)


def read_bytes(path: str | PathLike[str], most_bytes: int = MAX_BYTES) -> bytes:
    if not isinstance(path, str | PathLike):
        raise Refusal(f"Give a file's path, such as 'results.csv', not a {type(path).__name__}.")
    file = Path(os.path.expanduser(path))  # noqa: PTH111 (Path's own raises on "~$book.xlsx")
    try:
        if not file.is_file():
            raise Refusal(f"There is no file '{file}'. Relative paths start in '{Path.cwd()}'.")
        refuse_size(file.stat().st_size, most_bytes)
        return file.read_bytes()
    except OSError as problem:
        raise Refusal(f"'{file}' cannot be opened: {problem.strerror}.") from None


def unzipped(data: bytes, most_bytes: int = MAX_BYTES) -> bytes:
    if not data.startswith(GZIP):
        return data
    try:
        content = gzip.GzipFile(fileobj=io.BytesIO(data)).read(most_bytes + 1)
    except (EOFError, OSError, zlib.error):
        raise Refusal("This gzip file is damaged or cut short. Copy it again.") from None
    if len(content) > most_bytes:
        raise Refusal(
            f"Unpacked, the file passes the limit of {most_bytes / 1e6:,.0f} MB. "
            "Save only the columns that you need."
        )
    return content


def decode(data: bytes, encoding: str | None = None) -> tuple[str, list[str]]:
    named = [_standard_name(encoding)] if encoding else []
    allowed = [*named, *ENCODINGS]
    texts = {
        _standard_name(name): str(reading)
        for reading in from_bytes(data, cp_isolation=allowed, threshold=math.inf)
        for name in reading.could_be_from_charset
    }
    read_as = min(texts, key=allowed.index, default=None)
    advice = "save it as 'CSV UTF-8', or name its encoding, as in encoding='big5'."
    if b"\0" in data and (read_as is None or "\0" in texts[read_as]):
        raise Refusal(
            "This is not a CSV, TSV or xlsx file: it holds NUL bytes, as an old .xls, a workbook "
            "with a password and the own formats of R, SPSS and Stata do. Save it as 'CSV UTF-8'."
        )
    if read_as is None:
        raise Refusal(f"The file is not {encoding or 'UTF-8'}. Either {advice}")
    if read_as.startswith("utf") or read_as in named:
        return texts[read_as], []
    return texts[read_as], [
        f"The file is not {encoding or 'UTF-8'}, and was read as windows-1252. "
        f"If letters look wrong, {advice}"
    ]


def refuse_size(size: int, limit: int, state: str = "") -> None:
    if size > limit:
        raise Refusal(
            f"The file is {size / 1e6:,.0f} MB{state}, and the limit is {limit / 1e6:,.0f} MB. "
            "Save only the columns that you need, as CSV."
        )


def _standard_name(encoding: str) -> str:
    try:
        return codecs.lookup(encoding).name.removesuffix("-sig")
    except LookupError:
        raise Refusal(f"There is no encoding {encoding!r}. Try 'utf-8' or 'big5'.") from None
