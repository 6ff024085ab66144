"""Measures what a confined process has written."""

import errno
import os
import stat
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from course_lib.tools.confinement.policy import MAX_WRITTEN_FILES


def is_over_limit(folders: list[str], most_bytes: int) -> bool:
    """Whether the folders hold too many files or bytes. It stops counting once they do."""
    waiting, files, size = list(folders), 0, 0
    while waiting and size < most_bytes:
        try:
            with os.scandir(waiting.pop()) as entries:
                for entry in entries:
                    files += 1
                    if files > MAX_WRITTEN_FILES:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append(entry.path)
                    else:
                        with suppress(FileNotFoundError):
                            size += entry.stat(follow_symlinks=False).st_size
        except OSError as problem:
            if problem.errno == errno.ENAMETOOLONG:  # nested too deeply to be measured
                return True
    return size >= most_bytes


def nameless_bytes(processes: Sequence[psutil.Process]) -> int:
    """The size of the deleted files that are still open, as a `TemporaryFile` is. Linux only."""
    sizes = {}
    for process in processes if sys.platform == "linux" else []:
        with suppress(OSError):
            for descriptor in Path(f"/proc/{process.pid}/fd").iterdir():
                file = descriptor.stat()
                if stat.S_ISREG(file.st_mode) and file.st_nlink == 0:
                    sizes[file.st_dev, file.st_ino] = file.st_size
    return sum(sizes.values())
