"""A recording as files. They are scripts, because a page that is opened from disk cannot fetch.

`0.js` says what the others hold. Each hands the page one JSON value, gzipped. player.js reads them.
"""

import base64
import gzip
import json
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

Position = tuple[Any, ...]
FRAME_FILE_LETTERS = 600_000  # before gzip, which leaves about a twentieth
PICTURE_FILE_LETTERS = 80_000  # gzip leaves them as they are


def as_json(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"), allow_nan=False)


class Pack:
    """`size` is about what the files will take, in bytes."""

    def __init__(self) -> None:
        self.size = 0
        self._frames: dict[Position, tuple[str, list[str]]] = {}
        self._pictures: dict[str, str] = {}
        self._gauge = zlib.compressobj()

    def add(self, frame: dict[str, Any], layout: int) -> None:
        for key, address in frame["pictures"].items():
            self.size += 0 if key in self._pictures else len(address)
            self._pictures[key] = address
        kept = {key: value for key, value in frame.items() if key not in ("pictures", "position")}
        text = as_json(kept | {"layout": layout, "pictureKeys": list(frame["pictures"])})
        self._frames[tuple(frame["position"])] = text, list(frame["pictures"])
        self.size += len(self._gauge.compress(text.encode())) * 4 // 3

    def write(self, folder: Path, about: dict[str, Any]) -> None:
        """Positions are sorted, so that neighbours share a file and compress well together."""
        frames = {position: self._frames[position] for position in sorted(self._frames)}
        used = dict.fromkeys(key for _, keys in frames.values() for key in keys)
        files = [
            *_split(((key, text) for key, (text, _) in frames.items()), FRAME_FILE_LETTERS),
            *_split(((key, as_json(self._pictures[key])) for key in used), PICTURE_FILE_LETTERS),
        ]
        folder.mkdir()
        _write(folder / "0.js", as_json(about | {"files": [list(file) for file in files]}))
        for number, file in enumerate(files, start=1):
            _write(folder / f"{number}.js", f"[{','.join(file.values())}]")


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


def _write(path: Path, text: str) -> None:
    packed = base64.b64encode(gzip.compress(text.encode(), mtime=0))
    path.write_bytes(b'document.currentScript.dataset.packed="%s"' % packed)
