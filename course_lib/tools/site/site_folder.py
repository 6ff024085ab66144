"""Puts a site into a folder, so that nobody's work is lost and no page is ever half there.

A page ends with its name and a digest of itself. Every other file lies in a folder that is named by
a digest of what it holds. So an export can tell what it wrote, and new files never disturb the
earlier pages.
"""

import hashlib
import re
import shutil
import signal
import threading
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote

from course_lib.refusal import Refusal

RECORDINGS, ASSETS, DOWNLOADS = "recordings", "assets", "downloads"
_STAMP = re.compile(rb"<!-- course export (\w+) -->\s*\Z")
_UNFINISHED = ".course-export-"
_STOP_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]


class Attachments(dict[str, Path]):
    """The folders that go beside the pages, each by its address in the site."""

    def add(self, kind: str, folder: Path) -> str:
        """Return the folder's address. `kind` is RECORDINGS, ASSETS or DOWNLOADS."""
        address = f"{kind}/{_folder_digest(folder)}"
        self[address] = folder
        return address


def refuse_edited(folder: Path, names: Iterable[str]) -> None:
    """Raise Refusal if writing pages of these names would replace somebody's work."""
    if folder.is_file():
        raise Refusal(f"'{folder}' is a file. Give a folder, such as: course export site")
    paths = [folder / name for name in names]
    if taken := [path.name for path in paths if path.exists() and not _is_unedited(path)]:
        raise Refusal(
            f"Nothing was written, because '{folder}' has pages that someone else wrote or "
            f"edited: {', '.join(taken)}. Move them, or choose another folder."
        )


def publish(folder: Path, pages: Mapping[str, str], attachments: Attachments) -> list[Path]:
    """Write everything beside the earlier site, and only then rename it into place.

    Pages of an earlier export that this one lacks are removed. Those that someone has edited stay,
    and are returned.
    """
    folder.mkdir(parents=True, exist_ok=True)
    for left_by_a_crash in folder.glob(f"{_UNFINISHED}*/"):
        shutil.rmtree(left_by_a_crash)
    with TemporaryDirectory(prefix=_UNFINISHED, dir=folder) as aside:
        moves: dict[Path, Path] = {}
        for address, source in attachments.items():
            if not _is_whole(folder / address):
                copy = shutil.copytree(source, Path(aside, address))
                moves |= {folder / address / path.name: path for path in copy.iterdir()}
        for name, text in pages.items():
            content = f'{text}\n<!-- "{quote(name)}" -->\n'.encode().replace(b"\r\n", b"\n")
            moves[folder / name] = Path(aside, name)
            stamp = f"<!-- course export {_digest(content)} -->\n"
            moves[folder / name].write_bytes(content + stamp.encode())
        refuse_edited(folder, pages)
        # It is too late to stop once the renaming has begun: two sites would be left mixed.
        with on_stop_signal(signal.SIG_IGN):
            for home, unfinished in moves.items():
                home.parent.mkdir(parents=True, exist_ok=True)
                unfinished.replace(home)
            shutil.rmtree(aside)
            edited = _remove_withdrawn_pages(folder, pages)
            _remove_unused_attachments(folder)
    return edited


@contextmanager
def on_stop_signal(handler: Callable[..., Any] | signal.Handlers) -> Iterator[None]:
    """Within the block, Ctrl-C, SIGTERM and the closing of the terminal go to `handler`."""
    is_main = threading.current_thread() is threading.main_thread()
    heeded = [each for each in _STOP_SIGNALS if signal.getsignal(each) != signal.SIG_IGN]
    usual = {each: signal.signal(each, handler) for each in heeded if is_main}
    try:
        yield
    finally:
        for each, earlier in usual.items():
            signal.signal(each, earlier)


def _remove_withdrawn_pages(folder: Path, current: Collection[str]) -> list[Path]:
    """An exported page holds its own name. A copy under another name does not, and stays."""
    edited = []
    for path in sorted(folder.glob("*.html")):
        content = _read(path) if path.is_file() and path.name not in current else b""
        if _STAMP.search(content) and f'"{quote(path.name)}"'.encode() in content:
            if _is_unedited(path):
                path.unlink()
            else:
                edited.append(path)
    return edited


def _remove_unused_attachments(folder: Path) -> None:
    """A page that stays, such as an edited copy, keeps the files that it uses."""
    pages = b"".join(path.read_bytes() for path in folder.glob("*.html") if path.is_file())
    for kind in (RECORDINGS, ASSETS, DOWNLOADS):
        for attached in folder.glob(f"{kind}/*/"):
            if attached.name.encode() not in pages and _is_whole(attached):
                for path in _files(attached):
                    path.unlink()
                for emptied in (attached, attached.parent):
                    if not any(emptied.iterdir()):
                        emptied.rmdir()


def _is_unedited(page: Path) -> bool:
    content = _read(page) if page.is_file() else b""
    stamp = _STAMP.search(content)
    return stamp is not None and stamp[1].decode() == _digest(content[: stamp.start()])


def _is_whole(attached: Path) -> bool:
    return attached.name == _folder_digest(attached)


def _folder_digest(folder: Path) -> str:
    return _digest(b"".join(map(_read, _files(folder))))


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("[!.]*") if path.is_file())


def _read(path: Path) -> bytes:
    return path.read_bytes().replace(b"\r\n", b"\n")  # as Git on Windows checks it out


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
