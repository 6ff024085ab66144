"""Runs a list of cells through nbval, within limits. All use of nbval's internals is here."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from queue import Empty
from typing import Any

import nbformat
import pytest
from nbval import plugin as nbval_plugin

from course_lib.homework.student import Unfinished
from course_lib.tools.grading.results import Limits
from course_lib.tools.processes import kill_family, memory_in_use

POLL_SECONDS = 0.05
GRACE_SECONDS = 5  # for a cell to give way to the interrupt
SETUP_SECONDS = 120  # the first cell is ours, and a busy computer must not count against anyone
_UNUSED_PLUGINS = ["cacheprovider", "faulthandler", "logging", "unraisableexception"]


class _KernelLost(Exception):
    """The kernel is dead, or has to be."""


@dataclass(eq=False)  # pytest 8 keeps its plugins in a set
class Run:
    """A pytest plugin that watches each cell and records what became of it."""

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
            self._pid, self._await_reply = kernel.km.provisioner.pid, kernel.await_reply
            item.parent.addfinalizer(partial(self._stop, kernel))
        # nbval's own wait sleeps through a dead kernel, and excuses every cell after a timeout.
        kernel.await_reply = partial(self._wait, kernel, item.cell_num)

    def pytest_runtest_makereport(self, item: Any, call: pytest.CallInfo[None]) -> None:
        if call.when == "teardown":
            return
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
                if memory_in_use(self._pid) > self.limits.memory_bytes:
                    raise _KernelLost("out of memory") from None
        return False

    def _stop(self, kernel: Any) -> None:
        if kernel.is_alive():
            kill_family(self._pid)
        if hasattr(kernel, "km"):  # nbval leaves a dead kernel's sockets open
            kernel.stop()


def run_cells(sources: list[str], folder: Path, limits: Limits, seconds_left: float) -> Run:
    """Run the cells in a new kernel whose working folder is `folder`."""
    notebook, settings = folder / "submission.ipynb", folder / "pytest.ini"
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    text = nbformat.v4.writes(nbformat.v4.new_notebook(cells=cells))
    notebook.write_text(text, encoding="utf-8", errors="replace")
    settings.write_text("[pytest]\n", encoding="utf-8")
    options = ["--nbval-lax", "--nbval-current-env", "--noconftest", "--assert=plain", "--tb=no"]
    options += ["--capture=no", *(f"-pno:{name}" for name in _UNUSED_PLUGINS)]
    run = Run(limits, seconds_left)
    pytest.main([*options, "-c", str(settings), str(notebook)], plugins=[nbval_plugin, run])
    return run
