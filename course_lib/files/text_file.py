"""Turns a user's file, gzipped or not, into bytes or text."""

import gzip
import io
import os
import zlib
from os import PathLike
from pathlib import Path

from bs4 import UnicodeDammit

from course_lib.refusal import Refusal

MAX_BYTES = 100_000_000
GZIP = b"\x1f\x8b"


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
    """The text, and a note if its encoding is neither named nor Unicode.

    >>> decode("女".encode("gbk"), "gbk")
    ('女', [])
    """
    advice = "save it as 'CSV UTF-8', or name its encoding, as in encoding='big5'."
    if encoding:
        try:
            return data.decode(encoding).removeprefix("\ufeff"), []
        except LookupError:
            raise Refusal(f"There is no encoding {encoding!r}. Try 'utf-8' or 'big5'.") from None
        except UnicodeError:
            raise Refusal(f"The file is not in {encoding}. Either {advice}") from None
    found = UnicodeDammit(data or b" ", user_encodings=["utf-8", "windows-1252"])
    read_as = found.original_encoding or "utf-8"
    note = f"The file is not UTF-8, and was read as {read_as}. If letters look wrong, {advice}"
    return found.unicode_markup or "", [] if read_as.startswith("utf") else [note]


def refuse_size(size: int, limit: int, state: str = "") -> None:
    if size > limit:
        raise Refusal(
            f"The file is {size / 1e6:,.0f} MB{state}, and the limit is {limit / 1e6:,.0f} MB. "
            "Save only the columns that you need, as CSV."
        )
