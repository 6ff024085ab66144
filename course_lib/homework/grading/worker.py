"""A process that marks one submission after another, so that pytest and nbval load only once."""

import os
import pickle
import sys

from course_lib.homework.grading.marking import mark_submission


def serve() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # pytest and the kernels print there
    while True:
        try:
            job = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        pickle.dump(mark_submission(*job), replies)
        replies.flush()


if __name__ == "__main__":
    serve()
