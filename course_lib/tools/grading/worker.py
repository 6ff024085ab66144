"""A process that marks one submission after another, so that pytest and nbval load only once."""

import os
import pickle
import shutil
import sys
import threading
import time
from contextlib import suppress

import psutil

from course_lib.tools.grading.marking import mark_submission
from course_lib.tools.processes import kill_descendants


def serve() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # pytest and the kernels print there
    with suppress(EOFError, BrokenPipeError):
        while True:
            job = pickle.load(sys.stdin.buffer)
            pickle.dump(mark_submission(*job), replies)
            replies.flush()


def clear_up_after(parent_pid: int, scratch: str) -> None:
    """A parent that is killed cannot end the kernels, or remove their folder."""
    with suppress(psutil.Error):
        parent = psutil.Process(parent_pid)
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    kill_descendants(os.getpid())
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(1)


if __name__ == "__main__":
    watch = threading.Thread(target=clear_up_after, args=(int(sys.argv[1]), sys.argv[2]))
    watch.daemon = True  # if marking crashes, this process must end, so that the parent knows
    watch.start()
    serve()
    watch.join()
