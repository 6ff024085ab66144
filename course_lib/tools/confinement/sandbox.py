"""One confined process: its folders, its environment variables and the command that starts it."""

import os
import site
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from course_lib.tools.confinement import macos, usage
from course_lib.tools.confinement.policy import (
    MAX_WRITTEN_BYTES,
    NAMESPACES,
    SANDBOX_EXEC,
    Policy,
)
from course_lib.tools.confinement.readable import editable_packages, library_folders, readable_paths
from course_lib.tools.processes import kill_family, kill_with_home

STOP_SECONDS = 10
LONGEST_TEMPORARY_PATH = 30  # a socket, 72 characters further down, may have a path of 103
_LAUNCHER = "course_lib.tools.confinement.linux"
_INHERITED = (
    *("LANG", "LC_CTYPE", "TZ", "PYTHONHOME", "PYTHONUTF8", "LD_LIBRARY_PATH"),
    *("SYSTEMROOT", "WINDIR", "COMSPEC", "PATHEXT", "PROCESSOR_ARCHITECTURE"),  # for Windows
)
_SETTINGS = {
    "PYTHONHASHSEED": "0",  # the same marks each time, even from code that walks a set
    "PIP_NO_INDEX": "1",  # a forgotten `%pip install` ends at once
    "PIP_DRY_RUN": "1",
    "LC_MESSAGES": "C",  # `blocked` reads the error messages of programs
    "LOKY_MAX_CPU_COUNT": "2",  # on a large computer, `n_jobs=-1` would pass the memory limit
    **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1"),
    **dict.fromkeys(["USER", "USERNAME"], "student"),
}


class Sandbox:
    """Makes the folders of one confined process in `folder`, which must be new and empty.

    `reads` and `writes` name existing files elsewhere that the process may also use.
    """

    def __init__(
        self,
        folder: Path,
        method: str,
        *,
        reads: Sequence[Path] = (),
        writes: Sequence[Path] = (),
        written_bytes: int = MAX_WRITTEN_BYTES,
    ) -> None:
        self.folder = folder = folder.resolve()
        own, self._policy_file = folder / "own", folder / "policy.json"
        self.work, self.home, self.temporary = own / "work", own / "home", own / "tmp"
        self.sockets = folder / "sockets"
        folders = [self.work, self.home, self.temporary, self.sockets]
        for each in folders:
            each.mkdir(parents=True)
        self.uncompiled = folder / "uncompiled"  # lists the modules that had no byte-code
        self.uncompiled.touch()
        self._created = time.time()
        self.policy = Policy(
            method,
            own_folder=str(own),
            readable=[*readable_paths(), *(str(p.resolve()) for p in [self._policy_file, *reads])],
            writable=[str(path.resolve()) for path in [*folders, self.uncompiled, *writes]],
            packages=editable_packages(),
            environment=self._environment(),
            written_bytes=written_bytes,
        )
        self.policy.save(self._policy_file)

    def command(self, program: Sequence[str]) -> list[str]:
        """The command that runs `program` confined. Start it in `work`, with `launch_variables`."""
        if sys.platform == "linux":
            launcher = [sys.executable, "-P", "-m", _LAUNCHER]
            return [*launcher, str(self._policy_file), str(os.getpid()), *program]
        if self.policy.method == SANDBOX_EXEC:
            return [*macos.command(self.policy), *program]
        return list(program)

    @property
    def launch_variables(self) -> dict[str, str]:
        # The launcher needs the grader's variables, and replaces them before the program starts.
        return dict(os.environ if sys.platform == "linux" else self.policy.environment)

    def has_written_too_much(self, pid: int, family: Sequence[psutil.Process] = ()) -> bool:
        """Files that have no name count too, if a process of `family` holds them open."""
        own = self.policy.own_folder
        if self.policy.method == NAMESPACES:  # the folder is a file system that only it has
            own = f"/proc/{pid}/root{own}"
        room = self.policy.written_bytes - usage.nameless_bytes(family)
        return usage.is_over_limit([own, str(self.sockets)], room)

    def stop(self, process: "subprocess.Popen[bytes]") -> None:
        """End the process, and everything that it started."""
        if sys.platform == "linux":  # the launcher ends the others, and then itself
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(STOP_SECONDS)
        if process.poll() is None:
            kill_family(process.pid)
        if self.policy.method != NAMESPACES:
            kill_with_home(str(self.home), since=self._created)

    def _environment(self) -> dict[str, str]:
        programs = os.environ.get("PATH", "") if sys.platform == "win32" else os.defpath
        libraries = [str(folder) for folder in library_folders()]
        return {
            **{name: os.environ[name] for name in _INHERITED if name in os.environ},
            **_SETTINGS,
            **dict.fromkeys(["HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"], str(self.home)),
            **dict.fromkeys(["TMPDIR", "TEMP", "TMP", "JOBLIB_TEMP_FOLDER"], str(self.temporary)),
            "IPYTHONDIR": str(self.home / ".ipython"),
            "MPLCONFIGDIR": str(self.home / ".matplotlib"),
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), programs]),
            "PYTHONPATH": os.pathsep.join([str(Path(__file__).with_name("startup")), *libraries]),
            **({"PYTHONUSERBASE": site.getuserbase()} if site.ENABLE_USER_SITE else {}),
            "COURSE_CONFINEMENT": str(self._policy_file),
        }


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A temporary folder for sandboxes. It is removed, whatever a notebook has left in it."""
    parent = tempfile.gettempdir()
    is_ours = Path(parent).name.startswith("course-")  # a worker's folders stay in its batch's
    if os.name == "posix" and len(parent) > LONGEST_TEMPORARY_PATH and not is_ours:
        parent = "/tmp"
    folder = tempfile.TemporaryDirectory(prefix="course-", dir=parent, ignore_cleanup_errors=True)
    try:
        yield Path(folder.name)
    finally:
        try:
            folder.cleanup()
        except RecursionError:  # before Python 3.13, from folders nested a thousand deep
            subprocess.run(["rm", "-rf", "--", folder.name], check=False)
