"""Runs a list of cells through nbval, within limits. All use of nbval's internals is here."""

import os
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from queue import Empty
from typing import Any
from unittest.mock import patch

import nbformat
import pytest
from jupyter_client.manager import KernelManager
from nbval import plugin as nbval_plugin

from course_lib.homework.student import Unfinished
from course_lib.tools.confinement import caches
from course_lib.tools.confinement.blocked import REPORT_TYPE, WROTE_TOO_MUCH
from course_lib.tools.confinement.sandbox import Sandbox
from course_lib.tools.grading.results import Limits
from course_lib.tools.processes import family, memory_in_use

POLL_SECONDS = 0.05
GRACE_SECONDS = 5  # for a cell to give way to the interrupt
SETUP_SECONDS = 120  # the first cell is ours, and a busy computer must not count against anyone
_UNUSED_PLUGINS = ["cacheprovider", "faulthandler", "logging", "unraisableexception"]


class _KernelLost(Exception):
    """The kernel is dead, or has to be."""


class _ConfinedKernelManager(KernelManager):
    def __init__(self, sandbox: Sandbox, **options: Any) -> None:
        if os.name == "posix":  # socket files, because a confined kernel has no network
            options |= {"transport": "ipc", "ip": str(sandbox.sockets / "kernel")}
        super().__init__(connection_file=str(sandbox.sockets / "kernel.json"), **options)
        self._sandbox = sandbox

    def format_kernel_cmd(self, extra_arguments: list[str] | None = None) -> list[str]:
        kernel = super().format_kernel_cmd(["--HistoryManager.hist_file=:memory:"])
        return self._sandbox.command(kernel)

    def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
        place = {"cwd": str(self._sandbox.work), "env": self._sandbox.launch_variables}
        super().start_kernel(**options | place)


@dataclass(eq=False)  # pytest 8 keeps its plugins in a set
class Run:
    """A pytest plugin that watches each cell and records what became of it."""

    sandbox: Sandbox
    limits: Limits
    seconds_left: float
    accidents: dict[int, str] = field(default_factory=dict)  # by the cell's index
    stopped_at: int | None = None  # the cell after which the kernel could not go on
    finished: bool = False

    def pytest_runtest_setup(self, item: Any) -> None:
        item.options.clear()  # NBVAL_SKIP and its like are not the student's to set
        item.output_timeout = 20

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_call(self, item: Any) -> None:
        kernel = item.parent.kernel
        if item.cell_num == 0:
            self._process, self._await_reply = kernel.km.provisioner.process, kernel.await_reply
            item.parent.addfinalizer(partial(self._stop, kernel))
        # nbval's own wait sleeps through a dead kernel, and excuses every cell after a timeout.
        kernel.await_reply = partial(self._wait, kernel, item.cell_num)

    def pytest_runtest_makereport(self, item: Any, call: pytest.CallInfo[None]) -> None:
        if call.when == "teardown":
            return
        for output in item.test_outputs or []:
            if report := output.get("data", {}).get(REPORT_TYPE):
                self.accidents.setdefault(item.cell_num, str(report)[:40])
        if call.excinfo is not None:
            self._note_failure(item, call.excinfo.value)
        if self.stopped_at is not None:
            item.session.shouldstop = True
        elif call.when == "call" and item is item.session.items[-1]:
            self.finished = True

    def _note_failure(self, item: Any, error: BaseException) -> None:
        raised = [out.ename for out in item.test_outputs or [] if out.output_type == "error"]
        if isinstance(error, _KernelLost):
            self.accidents[item.cell_num] = str(error)
        elif raised != [Unfinished.__name__]:
            name = raised[0][:40] if raised else "kernel died"
            name = "input() called" if name == "StdinNotImplementedError" else name
            self.accidents.setdefault(item.cell_num, name)
        if not raised or item.cell_num == 0:
            self.stopped_at = item.cell_num

    def _wait(self, kernel: Any, index: int, message_id: str, timeout: float) -> None:
        allowed = min(self.limits.cell_seconds, self.seconds_left) if index else SETUP_SECONDS
        if allowed <= 0:
            raise _KernelLost("timeout")
        replied = partial(self._replies_within, kernel, partial(self._await_reply, message_id))
        start = time.monotonic()
        try:
            if not replied(allowed):
                self.accidents[index] = "timeout"
                kernel.interrupt()
                if not replied(GRACE_SECONDS):
                    raise _KernelLost("timeout")
            if self.sandbox.has_written_too_much(self._process.pid):
                raise _KernelLost(WROTE_TOO_MUCH)
        finally:
            self.seconds_left -= min(time.monotonic() - start, allowed) if index else 0

    def _replies_within(
        self, kernel: Any, await_reply: Callable[..., None], seconds: float
    ) -> bool:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            try:
                await_reply(timeout=POLL_SECONDS)
                return True
            except Empty:
                if not kernel.is_alive():
                    raise _KernelLost("kernel died") from None
                processes = family(self._process.pid)
                if memory_in_use(processes) > self.limits.memory_bytes:
                    raise _KernelLost("out of memory") from None
                if self.sandbox.has_written_too_much(self._process.pid, processes):
                    raise _KernelLost(WROTE_TOO_MUCH) from None
        return False

    def _stop(self, kernel: Any) -> None:
        self.sandbox.stop(self._process)
        if hasattr(kernel, "km"):  # nbval leaves a dead kernel's sockets open
            kernel.stop()


def run_cells(sources: list[str], sandbox: Sandbox, limits: Limits, seconds_left: float) -> Run:
    """Run the cells in a new kernel in the sandbox. The first cell is the grader's own."""
    caches.provide_fonts(sandbox, "\n".join(sources))
    notebook, settings = sandbox.folder / "submission.ipynb", sandbox.folder / "pytest.ini"
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    text = nbformat.v4.writes(nbformat.v4.new_notebook(cells=cells))
    notebook.write_text(text, encoding="utf-8", errors="replace")
    settings.write_text("[pytest]\n", encoding="utf-8")
    options = ["--nbval-lax", "--nbval-current-env", "--noconftest", "--assert=plain", "--tb=no"]
    options += ["--capture=no", *(f"-pno:{name}" for name in _UNUSED_PLUGINS)]
    run = Run(sandbox, limits, seconds_left)
    with (
        patch("nbval.kernel.KernelManager", partial(_ConfinedKernelManager, sandbox)),
        patch("nbval.kernel.pformat", id),  # it formats every message for a log that is off
        patch.dict(os.environ, PYTEST_DISABLE_PLUGIN_AUTOLOAD="1", PYTEST_ADDOPTS=""),
    ):
        pytest.main([*options, "-c", str(settings), str(notebook)], plugins=[nbval_plugin, run])
    caches.save_byte_code(sandbox)
    return run
