"""Runs a lesson and saves it so that it reads well with no kernel, the same bytes each time."""

import os
import re
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import nbformat
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError

from course_lib.refusal import Refusal
from course_lib.tools.notebook_files import KERNEL, read_lesson
from course_lib.tools.processes import kill_family
from course_lib.tools.running import notebook_client

_WIDGET = "application/vnd.jupyter.widget-view+json"
_NO_PROGRESS_BARS = {"TQDM_DISABLE": "1"}  # or a slow machine would save them in the lesson
_COLOUR_CODES = re.compile(r"\x1b\[[0-9;]*m")


def rebuild(path: Path) -> bool:
    """Whether the file changed. A lesson that fails is left as it was."""
    before = path.read_bytes()
    notebook = read_lesson(path)
    try:
        run_notebook(notebook, path.parent)
    except Refusal as problem:
        raise Refusal(f"'{path}' failed, and is unchanged.\n{problem}") from None
    _clean(notebook)
    after = (nbformat.writes(notebook) + "\n").encode()
    if path.read_bytes() != before:
        raise Refusal(f"'{path}' was saved by someone else while it ran. Build it again.")
    if after != before:
        save(path, after)
    return after != before


def save(path: Path, content: bytes) -> None:
    """Whole, or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f".{path.name}.part")
    unfinished.write_bytes(content)
    unfinished.replace(path)


def run_notebook(notebook: nbformat.NotebookNode, folder: Path, *, is_timed: bool = True) -> None:
    """Fill in the outputs. A cell that fails is a Refusal, and Ctrl-C ends the kernel quietly."""
    with notebook_client(notebook, folder) as client, ThreadPoolExecutor(1) as thread:
        has_started = threading.Event()
        client.on_cell_start = lambda **_: has_started.set()
        client.timeout = client.timeout if is_timed else None
        # In the main thread, nbclient would take Ctrl-C for itself and then trip over it.
        running = thread.submit(client.execute, env=os.environ | _NO_PROGRESS_BARS)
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


def _clean(notebook: nbformat.NotebookNode) -> None:
    for passing in ("widgets", "jupytext"):
        notebook.metadata.pop(passing, None)
    notebook.metadata.update(kernelspec=KERNEL, language_info={"name": "python"})
    notebook.nbformat_minor = 5
    for number, cell in enumerate(notebook.cells, start=1):
        cell.id = f"cell-{number}"
        for passing in ("execution", "scrolled", "collapsed", "lines_to_next_cell"):
            cell.metadata.pop(passing, None)
        for output in cell.get("outputs", []):
            # Without its kernel, a widget would show as "model not found".
            output.get("data", {}).pop(_WIDGET, None)
