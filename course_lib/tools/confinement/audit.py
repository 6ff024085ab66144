"""An audit hook that refuses what the policy forbids. It sees only what Python code does.

It stops accidents. Compiled code, and a student who sets out to, can get past it.
"""

import errno
import os
import re
import shlex
import sys
from pathlib import Path
from typing import Any

from course_lib.tools.confinement.policy import AUDIT_HOOK, Policy

# For each event that changes a file: the place of each path among the event's arguments, and the
# place of the descriptor of the folder that the path is relative to.
_CHANGES: dict[str, dict[int, int | None]] = {
    "os.chflags": {0: None},
    "os.chmod": {0: 2},
    "os.chown": {0: 3},
    "os.link": {0: 2, 1: 3},
    "os.mkdir": {0: 2},
    "os.remove": {0: 1},
    "os.removexattr": {0: None},
    "os.rename": {0: 2, 1: 3},
    "os.rmdir": {0: 1},
    "os.setxattr": {0: None},
    "os.symlink": {1: 2},
    "os.truncate": {0: None},
    "os.utime": {0: 3},
    "shutil.rmtree": {0: None},
    "sqlite3.connect": {0: None},
    "_winapi.CopyFile2": {0: None, 1: None},
}
_ACTS_ON_THE_LINK = ("os.remove", "os.rename")
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
_PRIVATE_PART_OF_PROC = re.compile(r"/proc/\d+/(task/\d+/)?(environ|mem)")
_HARMLESS_PROGRAM = re.compile(r"ls|dir|pwd|cd|echo|date|whoami|sleep|ver|(python|pip)[\d.]*")
_SHELL_SYNTAX = re.compile(r"[;&|<>`$\n]")


def _refuse(what: object) -> None:
    raise PermissionError(errno.EACCES, "Permission denied while grading", str(what))


def _real_path(path: Any, folder: int | None = None, *, follow: bool = True) -> str:
    name = os.fsdecode(path)
    if folder is not None and folder >= 0:
        name = str(Path(_path_of_descriptor(folder), name))
    if follow:
        return os.path.realpath(name)
    parent, last = os.path.split(name)
    return os.path.normpath(Path(os.path.realpath(parent), last))


def _path_of_descriptor(descriptor: int) -> str:
    if sys.platform == "darwin":
        import fcntl

        return os.fsdecode(fcntl.fcntl(descriptor, fcntl.F_GETPATH, bytes(1024)).rstrip(b"\0"))
    return f"/proc/self/fd/{descriptor}"


def _prefixes(paths: list[str]) -> tuple[str, ...]:
    return tuple(os.path.normcase(path) + os.sep for path in paths)


class Guard:
    """`sys.addaudithook(Guard(policy).hook)` confines this process for the rest of its life."""

    def __init__(self, policy: Policy) -> None:
        writable = [*policy.writable, os.path.realpath(os.devnull)]
        self._writable = _prefixes(writable)
        self._readable = _prefixes([*writable, *policy.readable])
        self._checks = {
            "open": self._open,
            **dict.fromkeys(["os.listdir", "os.scandir"], self._list),
            **dict.fromkeys(_CHANGES, self._change),
            **dict.fromkeys(["socket.connect", "socket.sendto", "socket.sendmsg"], self._connect),
            "socket.getaddrinfo": self._look_up,
            **dict.fromkeys(["os.kill", "os.killpg"], self._signal),
        }
        if policy.method == AUDIT_HOOK:  # under Landlock, other programs are confined too
            starting = ["subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.spawn"]
            self._checks |= dict.fromkeys([*starting, "os.startfile"], self._start)

    def hook(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in self._checks:
            self._checks[event](event, arguments)

    def _require(self, path: str, *, writing: bool) -> None:
        allowed = self._writable if writing else self._readable
        is_inside = (os.path.normcase(path) + os.sep).startswith(allowed)
        is_pipe = path.startswith("\\\\.\\pipe\\")  # `multiprocessing` on Windows
        is_forbidden = _PRIVATE_PART_OF_PROC.fullmatch(path) or not (is_inside or is_pipe)
        # A file that is not there gives its usual error, as it does under Landlock.
        if is_forbidden and (writing or os.path.lexists(path)):
            _refuse(path)

    def _open(self, _event: str, arguments: tuple[Any, ...]) -> None:
        path, _mode, flags = arguments
        if not isinstance(path, int):
            self._require(_real_path(path), writing=bool(flags & _WRITING))

    def _list(self, _event: str, arguments: tuple[Any, ...]) -> None:
        if not isinstance(arguments[0], int):
            self._require(_real_path(arguments[0] or "."), writing=False)

    def _change(self, event: str, arguments: tuple[Any, ...]) -> None:
        for place, folder_place in _CHANGES[event].items():
            if not isinstance(arguments[place], int):
                folder = arguments[folder_place] if folder_place else None
                path = _real_path(arguments[place], folder, follow=event not in _ACTS_ON_THE_LINK)
                self._require(path, writing=True)

    def _connect(self, _event: str, arguments: tuple[Any, ...]) -> None:
        address = arguments[1]
        if isinstance(address, str) and not address.startswith("\0"):
            self._require(_real_path(address), writing=True)
        # On Windows, asyncio's `socketpair` connects to itself over the loopback interface.
        elif address is not None and not sys._getframe(2).f_code.co_name.endswith("socketpair"):
            _refuse(address)

    def _look_up(self, _event: str, arguments: tuple[Any, ...]) -> None:
        _refuse(arguments[0])

    def _signal(self, _event: str, arguments: tuple[Any, ...]) -> None:
        import psutil

        pid, number = arguments
        if pid in (0, os.getpid()) or (number == 0 and os.name == "posix"):
            return
        try:
            is_its_own = pid > 0 and psutil.Process(pid) in psutil.Process().children(True)
        except psutil.NoSuchProcess:
            return
        if not is_its_own:
            _refuse(f"process {pid}")

    def _start(self, event: str, arguments: tuple[Any, ...]) -> None:
        """Another Python gets this hook too. Of other programs, only a few that do no harm run."""
        command = arguments[{"os.system": 0, "os.startfile": 0, "os.spawn": 2}.get(event, 1)]
        if isinstance(command, list | tuple):
            words = [os.fsdecode(word) for word in command]
            if words[1:2] != ["-c"] or not words[0].endswith("sh"):
                return self._require_harmless(words[0])
            command = words[2]
        line = re.sub(r'(?i)^\S*cmd\.exe /c "(.*)"$', r"\1", os.fsdecode(command))
        # On Windows every command is one line of text, even if no shell will read it.
        if _SHELL_SYNTAX.search(re.sub(r"""(["'])[^$`]*?\1""", "", line)):
            _refuse(line)
        first = next(iter(shlex.split(line, posix=False)), "")
        return self._require_harmless(first.strip("\"'"))

    def _require_harmless(self, program: str) -> None:
        if not _HARMLESS_PROGRAM.fullmatch(Path(program).name.lower().removesuffix(".exe")):
            _refuse(program)
