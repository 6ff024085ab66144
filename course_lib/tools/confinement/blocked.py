"""Runs in a confined kernel, and tells the grader of each cell that was refused something."""

import errno
import os
import re
import socket
import subprocess
import tempfile
from typing import Any

REPORT_TYPE = "application/x-course-blocked"  # of the output that carries the report
BLOCKED = "blocked"
WROTE_TOO_MUCH = "wrote too much"
MOST_BYTES_READ = 100_000
_REFUSALS = (errno.EACCES, errno.EPERM, errno.EROFS, errno.EXDEV, errno.ENETUNREACH)
_REFUSAL_MESSAGE = re.compile("|".join(map(os.strerror, _REFUSALS)).encode())


def watch(shell: Any) -> None:
    """Call it before the shell's outputs are turned off. It takes over file descriptor 2."""
    publish, show_traceback = shell.display_pub.publish, shell._showtraceback
    # A program that is refused raises nothing in the cell. Only its error message shows it.
    messages = tempfile.TemporaryFile("a+b", buffering=0)  # noqa: SIM115
    os.dup2(messages.fileno(), 2)

    def run_command(command: str) -> None:
        """`!command`, without the terminal device that IPython would open for it."""
        try:
            line = shell.var_expand(command, depth=1)
            shell.user_ns["_exit_code"] = subprocess.call(line, shell=True)
        except PermissionError as refusal:  # from the audit hook
            messages.write(str(refusal).encode(errors="replace"))

    def report(error: BaseException | None = None) -> None:
        messages.seek(max(0, messages.seek(0, os.SEEK_END) - MOST_BYTES_READ))
        was_refused = _REFUSAL_MESSAGE.search(messages.read(MOST_BYTES_READ))
        messages.truncate(0)
        if what := _cause(error) or (was_refused and BLOCKED):
            publish({REPORT_TYPE: what})

    def report_and_show(kind: type, error: BaseException, lines: list[str]) -> None:
        report(error)  # first, because nbval reads no output that follows an error
        show_traceback(kind, error, lines)

    shell.system, shell._showtraceback = run_command, report_and_show
    shell.events.register("post_run_cell", lambda _: report())


def _cause(error: BaseException | None) -> str:
    """Libraries wrap the system's error in their own, so the whole chain is searched."""
    while error:
        if isinstance(error, OSError) and error.errno == errno.EFBIG:
            return WROTE_TOO_MUCH
        if isinstance(error, socket.gaierror) or getattr(error, "errno", None) in _REFUSALS:
            return BLOCKED
        error = error.__context__
    return ""
