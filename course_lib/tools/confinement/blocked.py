"""Runs in a confined kernel, and tells the grader of each cell that was refused something."""

import errno
import os
import re
import socket
import tempfile
from typing import Any

REPORT_TYPE = "application/x-course-blocked"  # of the output that carries the report
BLOCKED = "blocked"
WROTE_TOO_MUCH = "wrote too much"
MOST_BYTES_READ = 100_000
_REFUSALS = (errno.EACCES, errno.EPERM, errno.EROFS, errno.ENETUNREACH)
_REFUSAL_MESSAGE = re.compile("|".join(map(os.strerror, _REFUSALS)).encode())


def watch(shell: Any) -> None:
    """Call it before the shell's outputs are turned off. It takes over file descriptor 2."""
    publish = shell.display_pub.publish
    # A program that is refused raises nothing in the cell. Only its error message shows it.
    messages = tempfile.TemporaryFile("a+b", buffering=0)  # noqa: SIM115
    os.dup2(messages.fileno(), 2)

    def run_command(command: str) -> None:
        """`!command`, without the terminal device that IPython would open for it."""
        try:
            shell.system_raw(command)
        except PermissionError as refusal:  # from the audit hook
            messages.write(str(refusal).encode(errors="replace"))

    def after_cell(ran: Any) -> None:
        messages.seek(max(0, messages.seek(0, os.SEEK_END) - MOST_BYTES_READ))
        was_refused = _REFUSAL_MESSAGE.search(messages.read(MOST_BYTES_READ))
        messages.truncate(0)
        if report := _cause(ran and ran.error_in_exec) or (was_refused and BLOCKED):
            publish({REPORT_TYPE: report})

    shell.system = run_command
    shell.events.register("post_run_cell", after_cell)


def _cause(error: BaseException | None) -> str:
    """Libraries wrap the system's error in their own, so the whole chain is searched."""
    while error:
        if isinstance(error, OSError) and error.errno == errno.EFBIG:
            return WROTE_TOO_MUCH
        if isinstance(error, socket.gaierror) or getattr(error, "errno", None) in _REFUSALS:
            return BLOCKED
        error = error.__context__
    return ""
