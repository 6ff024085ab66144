"""Shares submissions among worker processes, and leaves none of them running."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from queue import SimpleQueue

from course_lib.homework.assignment import Assignment
from course_lib.tools.confinement.sandbox import scratch_folder
from course_lib.tools.grading.results import Limits, Result
from course_lib.tools.grading.submissions import Submission
from course_lib.tools.processes import kill_family

INTERRUPTED = "not graded: interrupted"
SLACK_SECONDS = 300  # beyond a submission's own limit, before its worker counts as frozen
_WORKER = "course_lib.tools.grading.worker"


class _Worker:
    def __init__(self, scratch: str) -> None:
        self._scratch = scratch
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()
        self._dismissed = False

    def mark(self, submission: Submission, assignment: Assignment, limits: Limits) -> Result | None:
        """The result, or None if the worker was dismissed first."""
        with self._lock:
            if self._dismissed:
                return None
            process = self._process = self._process or self._start()
        assert process.stdin and process.stdout
        alarm = threading.Timer(limits.total_seconds + SLACK_SECONDS, kill_family, [process.pid])
        alarm.start()
        try:
            pickle.dump((submission, assignment, limits), process.stdin)
            process.stdin.flush()
            return pickle.load(process.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            self._end()
            why = "not graded: its grading process crashed"
            return None if self._dismissed else Result.unmarked(submission, why)
        finally:
            alarm.cancel()

    def dismiss(self) -> None:
        self._dismissed = True
        self._end()

    def _start(self) -> "subprocess.Popen[bytes]":
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("PYTEST_")}
        return subprocess.Popen(
            [sys.executable, "-m", _WORKER, str(os.getpid()), self._scratch],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=self._scratch,
            env=inherited | {"OPENBLAS_NUM_THREADS": "1", "TMPDIR": self._scratch},
            # Out of Ctrl-C's reach, or it would pass for the submission's own accident.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )

    def _end(self) -> None:
        with self._lock:
            process, self._process = self._process, None
            if process:
                kill_family(process.pid)
                with suppress(OSError), process:  # closes the pipes, and waits
                    pass


def grade(
    submissions: Sequence[Submission],
    assignment: Assignment,
    limits: Limits,
    *,
    jobs: int = 1,
    stop: threading.Event | None = None,
    finished: Callable[[Submission, Result], object] = lambda *_: None,
) -> list[Result]:
    """A result for each submission, in order. Setting `stop` gives up on the unfinished ones.

    `finished` is told of each result as it comes, one at a time.
    """
    telling = threading.Lock()
    stop = stop or threading.Event()
    idle: SimpleQueue[_Worker] = SimpleQueue()

    def grade_one(submission: Submission) -> Result:
        if refusal := _refusal(submission, assignment):
            result: Result | None = Result.unmarked(submission, refusal)
        else:
            worker = idle.get()
            try:
                result = worker.mark(submission, assignment, limits)
            finally:
                idle.put(worker)
        if result:
            with telling:
                finished(submission, result)
        return result or Result.unmarked(submission, INTERRUPTED)

    with (
        scratch_folder() as scratch,
        ThreadPoolExecutor(jobs) as threads,
    ):
        workers = [_Worker(str(scratch)) for _ in range(jobs)]
        for worker in workers:
            idle.put(worker)
        try:
            futures = [threads.submit(grade_one, submission) for submission in submissions]
            for future in futures:
                while not (future.done() or stop.is_set()):
                    wait([future], timeout=0.2)  # on Windows, Ctrl-C cannot end a longer wait
        finally:
            for worker in workers:
                worker.dismiss()
    return [future.result() for future in futures]


def _refusal(submission: Submission, assignment: Assignment) -> str:
    if submission.refusal or assignment.is_called(submission.homework):
        return submission.refusal
    if submission.homework:
        return f"this is {submission.homework[:40]}, not {assignment.name}"
    return "" if submission.written_id else "not a homework notebook"
