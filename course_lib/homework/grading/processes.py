"""A process and everything that it started, on any operating system."""

from contextlib import suppress

import psutil


def _family(pid: int) -> list[psutil.Process]:
    try:
        parent = psutil.Process(pid)
        return [parent, *parent.children(recursive=True)]
    except psutil.Error:
        return []


def memory_in_use(pid: int) -> int:
    total = 0
    for process in _family(pid):
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total


def kill_family(pid: int) -> None:
    with suppress(psutil.Error):
        psutil.Process(pid).suspend()  # so that it starts nothing more while we list them
    for process in _family(pid):
        with suppress(psutil.Error):
            process.kill()
