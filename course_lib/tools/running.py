"""Runs a notebook in a kernel of its own."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from nbclient import NotebookClient
from nbformat import NotebookNode
from traitlets.config import Config

from course_lib.tools.notebook_files import KERNEL

MAX_CELL_SECONDS = 300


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
