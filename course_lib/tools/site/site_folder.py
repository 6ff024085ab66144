"""Puts a site into a folder, so that nobody's work is lost and no page is ever half there.

A page ends with a digest of itself, and a recording's folder is named by one. So an export can
tell what it wrote, and new recordings never disturb those that the earlier pages play.
"""

import hashlib
import re
import shutil
import signal
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from course_lib.refusal import Refusal

RECORDINGS = "recordings"
_STAMP = re.compile(rb"<!-- course export (\w+) -->\s*\Z")
_UNFINISHED = ".course-export-"


def refuse_edited(folder: Path, names: Iterable[str]) -> None:
    if folder.is_file():
        raise Refusal(f"'{folder}' is a file. Give a folder, such as: course export site")
    if taken := [name for name in names if not _replaceable(folder / name)]:
        raise Refusal(
            f"Nothing was written, because '{folder}' has pages that someone else wrote or "
            f"edited: {', '.join(taken)}. Move them, or choose another folder."
        )


def recording_name(recording: Path) -> str:
    return _digest(b"".join(path.read_bytes() for path in sorted(recording.glob("*.js"))))


def publish(folder: Path, pages: Mapping[str, str], recordings: Iterable[Path]) -> None:
    """Everything is written beside the earlier site first, and only then renamed into place."""
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=_UNFINISHED, dir=folder) as aside:
        moves: dict[Path, Path] = {}
        for recording in recordings:
            name = recording_name(recording)
            home = folder / RECORDINGS / name
            if recording_name(home) != name:
                copy = shutil.copytree(recording, Path(aside, name), dirs_exist_ok=True)
                moves |= {home / path.name: path for path in copy.iterdir()}
        for name, text in pages.items():
            content = text.encode().replace(b"\r\n", b"\n")
            moves[folder / name] = Path(aside, name)
            stamp = f"<!-- course export {_digest(content)} -->\n"
            moves[folder / name].write_bytes(content + stamp.encode())
        refuse_edited(folder, pages)
        with _uninterrupted():
            for home, unfinished in moves.items():
                home.parent.mkdir(parents=True, exist_ok=True)
                unfinished.replace(home)
    _remove_unused_recordings(folder)


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Ctrl-C is too late once the renaming has begun, and would leave two sites mixed."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    usual = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)


def _remove_unused_recordings(folder: Path) -> None:
    """A page that stays, such as an edited copy, keeps the recordings that it plays."""
    pages = b"".join(path.read_bytes() for path in folder.glob("*.html") if path.is_file())
    for recording in folder.glob(f"{RECORDINGS}/*/"):
        if recording.name.encode() not in pages and recording.name == recording_name(recording):
            for path in recording.glob("*.js"):
                path.unlink()
            if not any(recording.iterdir()):
                recording.rmdir()


def _replaceable(path: Path) -> bool:
    if not path.is_file():
        return not path.exists()
    content = path.read_bytes().replace(b"\r\n", b"\n")  # as Git on Windows checks it out
    stamp = _STAMP.search(content)
    return stamp is not None and stamp[1].decode() == _digest(content[: stamp.start()])


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
