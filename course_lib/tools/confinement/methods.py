"""Finds the strongest method of confinement that works on this computer, by trying each."""

import socket
import subprocess
import sys
from functools import cache

from course_lib.refusal import Refusal
from course_lib.tools.confinement.policy import AUDIT_HOOK, LANDLOCK, NAMESPACES, SANDBOX_EXEC
from course_lib.tools.confinement.sandbox import Sandbox, scratch_folder

SELF_TEST_SECONDS = 120
_CANDIDATES = {"linux": [NAMESPACES, LANDLOCK], "darwin": [SANDBOX_EXEC]}
# It must be able to do what a kernel needs, and unable to reach a file or a server outside.
_SELF_TEST = """
import os, socket, subprocess, sys
import course_lib, zmq

open("own", "w").close()
subprocess.run([sys.executable, "-S", "-c", ""], check=True)
if os.name == "posix":
    server = socket.socket(socket.AF_UNIX)
    server.bind("socket")
    server.listen()
    socket.socket(socket.AF_UNIX).connect("socket")
for mode in "ra":
    try:
        open(sys.argv[1], mode)
    except OSError:
        continue
    sys.exit("a file outside the sandbox could be opened")
try:
    socket.create_connection(("127.0.0.1", int(sys.argv[2])), timeout=5)
except OSError:
    sys.exit()
sys.exit("a server outside the sandbox could be reached")
"""
_FILES = "it can read only Python and the system, and write only in its own folder"
_EFFECTS = {
    NAMESPACES: f"{_FILES}, and it has no network.",
    LANDLOCK: f"{_FILES}.",
    SANDBOX_EXEC: f"{_FILES}, and it has no network.",
    AUDIT_HOOK: "this stops accidents in Python code, but not a student who means harm. "
    "This computer offers nothing stronger.",
}


@cache
def failure_of(method: str) -> str:
    """Why the method fails its self-test here, or "" if it passes."""
    with scratch_folder() as folder, socket.create_server(("127.0.0.1", 0)) as server:
        (outside := folder / "outside").touch()
        sandbox = Sandbox(folder / "test", method)
        targets = [str(outside), str(server.getsockname()[1])]
        try:
            ended = subprocess.run(
                sandbox.command([sys.executable, "-c", _SELF_TEST, *targets]),
                cwd=sandbox.work,
                env=sandbox.launch_variables,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                errors="replace",
                timeout=SELF_TEST_SECONDS,
                start_new_session=True,  # Ctrl-C must not pass for a failure of the method
            )
        except (OSError, subprocess.TimeoutExpired) as problem:
            return str(problem)
    last_line = ended.stderr.strip().rpartition("\n")[2]
    return (last_line or f"exit status {ended.returncode}") if ended.returncode else ""


def strongest_method() -> str:
    for method in [*_CANDIDATES.get(sys.platform, []), AUDIT_HOOK]:
        if not failure_of(method):
            return method
    raise Refusal(f"A confined Python cannot be started here: {failure_of(AUDIT_HOOK)}")


def confinement_in_force() -> str:
    """A sentence for the person who grades."""
    method = strongest_method()
    return f"Each notebook is confined by {method}: {_EFFECTS[method]}"
