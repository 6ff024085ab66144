"""Runs lessons side by side, each in its own kernel, and records their panels."""

import asyncio
import os
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import Any

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbconvert.filters import strip_ansi
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell
from tqdm import tqdm

from course_lib.refusal import Refusal
from course_lib.tools.running import MAX_CELL_SECONDS, notebook_client

MOST_KERNELS = 4
RECORDING = "application/x-course-recording"  # in a panel's output: where its recording is
VIEW = "application/x-course-view"  # HTML with no inline styles: it is smaller, and can reflow
_RECORDER = "__import__('importlib').import_module('course_lib.tools.site.recording.recorder')"
# The kernels share the cores already, and a lesson's own progress bars would end up on its page.
_ENVIRONMENT = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "TQDM_DISABLE": "1"}


class _Abandoned(Exception):
    """Another lesson failed, or the user pressed Ctrl-C."""


def record_lessons(
    notebooks: Mapping[Path, NotebookNode], scratch: Path, address_of: Callable[[Path], str]
) -> None:
    """Give the notebooks fresh outputs, in memory, and write their recordings under `scratch`.

    Each panel's output then holds, under RECORDING, the `address_of` its recording's folder.
    """
    runs = [_Run(path, notebook, scratch / path.stem) for path, notebook in notebooks.items()]
    with (
        tqdm(
            desc="Recording", total=sum(run.cells for run in runs), unit="cell", smoothing=0
        ) as bar,
        ThreadPoolExecutor(min(MOST_KERNELS, os.cpu_count() or 1)) as pool,
    ):
        try:
            # Late lessons use real data and take longest, so they must not be left until last.
            jobs = [pool.submit(run.record, bar.update) for run in reversed(runs)]
            for job in as_completed(jobs):
                for data, recording in job.result():
                    data[RECORDING] = address_of(recording)
        finally:
            for run in runs:
                run.abandon()


class _Run:
    def __init__(self, path: Path, notebook: NotebookNode, scratch: Path) -> None:
        self._path, self._notebook, self._scratch = path, notebook, scratch
        self._code = [
            cell for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip()
        ]
        self.cells = len(self._code)
        self._client: NotebookClient | None = None
        self._abandoned = False

    def record(self, cell_done: Callable[[], Any]) -> list[tuple[dict[str, Any], Path]]:
        """Return the data of each panel's output, with the folder of its recording."""
        if self._abandoned or not self._code:
            return []
        self._scratch.mkdir()
        try:
            self._execute(cell_done)
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as problem:
            reason = strip_ansi(str(problem))
            raise Refusal(f"'{self._path}' failed, so nothing was written.\n{reason}") from None
        shown = [output.get("data", {}) for cell in self._code for output in cell.outputs]
        return [(data, self._scratch / data[RECORDING]) for data in shown if RECORDING in data]

    def _execute(self, cell_done: Callable[[], Any]) -> None:
        cells = [new_code_cell(f"{_RECORDER}.watch({RECORDING!r}, {VIEW!r})")]
        for cell in self._code:
            recorder = new_code_cell(f"{_RECORDER}.record_new({str(self._scratch)!r})")
            recorder.metadata.recorder = True
            cells += [cell, recorder]

        def begin(cell: NotebookNode, **_details: Any) -> None:
            if self._abandoned:
                raise _Abandoned

        def end(cell: NotebookNode, **_details: Any) -> None:
            if "recorder" in cell.metadata:
                cell_done()

        working = NotebookNode(self._notebook, cells=cells)
        with notebook_client(working, self._path.parent) as client:
            client.on_cell_start, client.on_cell_executed = begin, end
            # A recording has a fixed number of positions, however long they take.
            client.timeout_func = lambda cell: (
                -1 if "recorder" in cell.metadata else MAX_CELL_SECONDS
            )
            self._client = client
            # `execute` would leave this thread's event loop open.
            asyncio.run(client.async_execute(env=os.environ | _ENVIRONMENT))

    def abandon(self) -> None:
        self._abandoned = True
        manager = self._client and self._client.km
        if process := manager and getattr(manager.provisioner, "process", None):
            process.kill()
