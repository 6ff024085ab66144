"""Where a run's files go, and how a run that was cut short goes on.

Until a run is whole, a folder beside the gradebook holds a journal: each finished row, and the
digest of each file that was written. Only a file with such a digest is ever replaced.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from course_lib.refusal import Refusal
from course_lib.tools.grading.gradebook import SUFFIXES
from course_lib.tools.grading.results import Result
from course_lib.tools.processes import identity, is_running


class Outputs:
    def __init__(self, gradebook: Path, export: Path | None, written: bool) -> None:
        if gradebook.suffix.lower() not in SUFFIXES:
            raise Refusal(f"--out must end in {' or '.join(SUFFIXES)}.")

        def beside(ending: str) -> Path:
            return gradebook.with_name(f"{gradebook.stem}-{ending}")

        self.gradebook, self.report = gradebook, beside("report.html")
        self.feedback, self.unfinished = beside("feedback"), beside("unfinished")
        self.filled = beside(f"import{export.suffix}") if export else None
        self.written = beside("written.html") if written else None
        optional = filter(None, [self.filled, self.written])
        self.paths = [gradebook, self.report, self.feedback, *optional]
        if export and export.resolve() in [path.resolve() for path in self.paths]:
            raise Refusal(f"'{export}' is a file that grading writes. Give --out another name.")
        self._journal, self._staging = self.unfinished / "journal", self.unfinished / "writing"
        self._entries = self._read_journal()
        self._refuse_to_overwrite()

    def finished_rows(self) -> dict[str, dict[str, Any]]:
        """As they were saved: another version of the package may have given them other fields."""
        return {each["key"]: each["row"] for each in self._entries if "row" in each}

    def begin(self) -> None:
        """Also finds out now, not after the grading, if nothing can be written here."""
        if any(is_running(each["process"]) for each in self._entries if "process" in each):
            raise Refusal(f"Another run is still grading to '{self.gradebook}'.")
        self.unfinished.mkdir(parents=True, exist_ok=True)
        self._record(process=identity())

    def keep(self, key: str, result: Result) -> None:
        self._record(key=key, row=asdict(result))

    @contextmanager
    def writing(self) -> Iterator[Path]:
        """A folder to write the outputs in. They take their places only once all are whole."""
        shutil.rmtree(self._staging, ignore_errors=True)
        self._staging.mkdir()
        try:
            yield self._staging
            staged = list(self._staging.iterdir())
            self._record(files=[_digest(file) for path in staged for file in _files(path)])
            self._refuse_to_overwrite()  # the teacher may have worked on one in the meantime
            for path in self.paths:
                for file in _files(path):
                    file.unlink()
            for file in (file for path in staged for file in _files(path)):
                target = self.gradebook.parent / file.relative_to(self._staging)
                target.parent.mkdir(exist_ok=True)
                file.replace(target)
            self.feedback.mkdir(exist_ok=True)
        finally:
            shutil.rmtree(self._staging, ignore_errors=True)

    def finish(self) -> None:
        self._journal.unlink()
        with suppress(OSError):  # someone has put a file of their own in it
            self.unfinished.rmdir()

    def _refuse_to_overwrite(self) -> None:
        ours = {digest for each in self._entries for digest in each.get("files", [])}
        for path in self.paths:
            if path.exists() and not ours:
                raise Refusal(f"'{path}' already exists. Move it, or give --out another name.")
            for file in _files(path):
                if _digest(file) not in ours:
                    raise Refusal(
                        f"'{file}' has changed since grading stopped, and will not be replaced. "
                        "Move it, and run the same command again: the finished rows are kept."
                    )

    def _read_journal(self) -> list[dict[str, Any]]:
        entries = []
        for line in self._journal.read_bytes().splitlines() if self._journal.is_file() else []:
            with suppress(ValueError):  # a kill or a full disk may have torn it
                entries.append(json.loads(line))
        return entries

    def _record(self, **entry: Any) -> None:
        with self._journal.open("ab") as journal:
            journal.write(b"\n" + json.dumps(entry).encode())  # apart from a torn line before it
            journal.flush()
            os.fsync(journal.fileno())
        self._entries.append(entry)


def _files(path: Path) -> list[Path]:
    """The file itself, or a folder's pages."""
    return sorted(path.glob("*.html")) if path.is_dir() else [path] * path.exists()


def _digest(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()
