"""A process and everything that it started, on any operating system."""

import os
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


def identity() -> tuple[int, float]:
    """This process, in a form that no later one with the same number shares."""
    return os.getpid(), psutil.Process().create_time()


def is_running(other: tuple[int, float]) -> bool:
    """Whether the process of that `identity` is alive, and is not this one."""
    pid, started = other
    try:
        process = psutil.Process(pid)
        same = abs(process.create_time() - started) < 2  # the system's clock may have been set
        return same and pid != os.getpid() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def kill_children() -> None:
    for child in psutil.Process().children():
        kill_family(child.pid)
