"""Runs a notebook in a kernel of its own."""

import asyncio
import os
import re
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from traitlets.config import Config

from course_lib.refusal import Refusal
from course_lib.tools.notebook_files import KERNEL
from course_lib.tools.processes import kill_family

MAX_CELL_SECONDS = 300
_NO_PROGRESS_BARS = {"TQDM_DISABLE": "1"}  # or a slow machine would save them in the lesson
_COLOUR_CODES = re.compile(r"\x1b\[[0-9;]*m")


@contextmanager
def notebook_client(notebook: NotebookNode, folder: Path) -> Iterator[NotebookClient]:
    """Its `execute()` runs the notebook in `folder`, and fills in the outputs."""
    with TemporaryDirectory() as private:
        # Socket files, where the system has them, keep other users away from the kernel.
        sockets = {"transport": "ipc", "ip": str(Path(private, "kernel"))}
        yield NotebookClient(
            notebook,
            config=Config(KernelManager=Config(sockets if os.name == "posix" else {})),
            kernel_name=KERNEL["name"],
            timeout=MAX_CELL_SECONDS,
            record_timing=False,
            store_widget_state=False,
            coalesce_streams=True,
            resources={"metadata": {"path": str(folder)}},
        )


def run_notebook(notebook: NotebookNode, folder: Path, *, is_timed: bool = True) -> None:
    """Fill in the outputs. A cell that fails is a Refusal, and Ctrl-C ends the kernel quietly."""
    with notebook_client(notebook, folder) as client, ThreadPoolExecutor(1) as thread:
        has_started = threading.Event()
        client.on_cell_start = lambda **_: has_started.set()
        client.timeout = client.timeout if is_timed else None
        # In the main thread, nbclient would take Ctrl-C for itself and then trip over it.
        # Its `execute` would leave the thread's event loop open.
        running = thread.submit(
            asyncio.run, client.async_execute(env=os.environ | _NO_PROGRESS_BARS)
        )
        try:
            while not wait([running], timeout=0.2).done:  # on Windows, Ctrl-C ends no longer wait
                pass
        except KeyboardInterrupt:
            while not (running.done() or has_started.wait(0.1)):
                pass
            if pid := getattr(getattr(client.km, "provisioner", None), "pid", None):
                kill_family(pid)
            raise
    try:
        running.result()
    except (CellExecutionError, CellTimeoutError, DeadKernelError) as problem:
        raise Refusal(_COLOUR_CODES.sub("", str(problem))) from None
