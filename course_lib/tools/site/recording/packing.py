"""Data as script files, because a page that is opened from disk cannot fetch anything else.

Each script hands the page some gzipped bytes, which unpacking.js reads. In a recording, `0.js` says
what the other files hold.
"""

import base64
import gzip
import io
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from PIL import Image

Position = tuple[Any, ...]
FRAME_FILE_LETTERS = 600_000  # before gzip, which leaves about a twentieth
PICTURE_FILE_LETTERS = 80_000  # gzip leaves them as they are


def as_json(value: Any) -> str:
    """The shortest JSON for a value."""
    return json.dumps(value, separators=(",", ":"), allow_nan=False)


class Pack:
    """The frames of one recording. A picture that several frames share is stored once."""

    def __init__(self) -> None:
        self._frames: dict[Position, tuple[str, list[str]]] = {}
        self._pictures: dict[str, str] = {}

    def add(self, frame: dict[str, Any], layout: int) -> None:
        """Keep a frame, with the number of the layout that goes with it."""
        self._pictures |= frame["pictures"]
        kept = {key: value for key, value in frame.items() if key not in ("pictures", "position")}
        text = as_json(kept | {"layout": layout, "pictureKeys": list(frame["pictures"])})
        self._frames[tuple(frame["position"])] = text, list(frame["pictures"])

    def write(self, folder: Path, about: dict[str, Any]) -> None:
        """Positions are sorted, so that neighbours share a file and compress well together."""
        frames = {position: self._frames[position] for position in sorted(self._frames)}
        used = dict.fromkeys(key for _, keys in frames.values() for key in keys)
        files = [
            *_split(((key, text) for key, (text, _) in frames.items()), FRAME_FILE_LETTERS),
            *_split(
                ((key, as_json(_smaller(self._pictures[key]))) for key in used),
                PICTURE_FILE_LETTERS,
            ),
        ]
        folder.mkdir()
        contents = about | {"files": [list(file) for file in files]}
        write_packed(folder / "0.js", as_json(contents).encode())
        for number, file in enumerate(files, start=1):
            write_packed(folder / f"{number}.js", f"[{','.join(file.values())}]".encode())


def _smaller(address: str) -> str:
    """A PNG as lossless WebP, which takes about a third less."""
    kind, _, content = address.partition(",")
    if kind != "data:image/png;base64":
        return address
    file = io.BytesIO()
    Image.open(io.BytesIO(base64.b64decode(content))).save(file, "webp", lossless=True)
    return f"data:image/webp;base64,{base64.b64encode(file.getvalue()).decode()}"


def _split(texts: Iterable[tuple[Any, str]], letters: int) -> Iterator[dict[Any, str]]:
    file: dict[Any, str] = {}
    room = letters
    for key, text in texts:
        if file and len(text) > room:
            yield file
            file, room = {}, letters
        file[key] = text
        room -= len(text)
    if file:
        yield file


def write_packed(path: Path, content: bytes) -> None:
    """Write a script that hands these bytes to the page."""
    packed = base64.b64encode(gzip.compress(content, compresslevel=6, mtime=0))
    path.write_bytes(b'document.currentScript.dataset.packed="%s"' % packed)
