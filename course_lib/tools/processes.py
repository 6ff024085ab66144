"""A process and everything that it started, on any operating system."""

from contextlib import suppress

import psutil

CLOCK_ERROR_SECONDS = 60  # the system gives the time at which a process started only roughly


def family(pid: int) -> list[psutil.Process]:
    """The process first, and then its descendants."""
    try:
        parent = psutil.Process(pid)
        return [parent, *parent.children(recursive=True)]
    except psutil.Error:
        return []


def memory_in_use(processes: list[psutil.Process]) -> int:
    total = 0
    for process in processes:
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total


def kill_family(pid: int) -> None:
    with suppress(psutil.Error):
        parent = psutil.Process(pid)
        parent.suspend()  # so that it starts nothing more
        kill_descendants(pid)
        parent.kill()


def kill_descendants(pid: int) -> None:
    """They are listed again until none is new, because one may start another in the meantime."""
    killed: set[psutil.Process] = set()
    while found := [process for process in family(pid)[1:] if process not in killed]:
        killed.update(found)
        for process in found:
            with suppress(psutil.Error):
                process.kill()


def kill_with_home(home: str, since: float) -> None:
    """Find a notebook's processes by the home that they inherited, even if their parent is gone."""
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            is_recent = process.create_time() > since - CLOCK_ERROR_SECONDS
            if is_recent and process.environ().get("HOME") == home:
                kill_family(process.pid)
