"""Where a gradebook's files are, and how they are replaced without losing anyone's work.

The record has the digest of each file that was written, and only such a file is ever replaced.
Until a run of grading is whole, a journal beside the gradebook holds each finished result.
"""

import hashlib
import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict
from itertools import count
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from course_lib.refusal import Refusal
from course_lib.tools.atomic import write_files
from course_lib.tools.grading.gradebook import SUFFIXES
from course_lib.tools.grading.record import Record
from course_lib.tools.grading.results import Result


class Outputs:
    def __init__(self, gradebook: Path, export: Path | None = None) -> None:
        if gradebook.suffix.lower() not in SUFFIXES:
            raise Refusal(f"A gradebook's name must end in {' or '.join(SUFFIXES)}.")
        self.gradebook = gradebook
        self.record, self.final = (
            self._beside("record.json"),
            self._beside(f"final{gradebook.suffix}"),
        )
        self.report, self.marking = self._beside("report.html"), self._beside("marking.html")
        self.feedback = self._beside("feedback")
        self.import_file = self._beside(f"import{export.suffix if export else '.csv'}")
        self.unfinished, self.earlier = self._beside("unfinished"), self._beside("earlier")
        self.paths = [gradebook, self.record, self.final, self.report, self.marking, self.feedback]
        self.paths += [self.import_file] * bool(export)
        if export and export.resolve() in [path.resolve() for path in self.paths]:
            raise Refusal(
                f"'{export}' is a file that grading writes. Give the export another name."
            )
        self.journal = self.unfinished / "journal"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps other runs out. Also finds out at the start if nothing can be written here."""
        self.unfinished.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.unfinished / "lock", timeout=0)
        try:
            lock.acquire()
        except Timeout:
            raise Refusal(f"Another run is still grading to '{self.gradebook}'.") from None
        try:
            yield
        finally:
            lock.release()
            with suppress(OSError):  # the folder stays if it holds a journal
                Path(lock.lock_file).unlink(missing_ok=True)
                self.unfinished.rmdir()

    def finished_results(self) -> dict[str, dict[str, Any]]:
        """As they were saved: another version of the package may have given them other fields."""
        results = {}
        for line in self.journal.read_bytes().splitlines() if self.journal.is_file() else []:
            with suppress(ValueError, KeyError):  # a kill or a full disk may have torn it
                saved = json.loads(line)
                results[saved["key"]] = saved["row"]
        return results

    def keep(self, key: str, result: Result) -> None:
        line = json.dumps({"key": key, "row": asdict(result)}).encode()
        with self.journal.open("ab") as journal:
            journal.write(b"\n" + line)  # apart from a torn line before it
            journal.flush()
            os.fsync(journal.fileno())

    def is_edited(self, path: Path, record: Record) -> bool:
        """Whether there is a file here that is not as grading wrote it."""
        ours = record.files.get(self._name(path), [])
        return path.is_file() and _digest(path.read_bytes()) not in ours

    def refuse_edited(self, record: Record, *more: Path) -> None:
        """The gradebook is not meant: what is typed there is read back."""
        for path in [*self.paths, *self.written(record), *more]:
            if path not in (self.gradebook, self.record) and self.is_edited(path, record):
                raise Refusal(
                    f"'{path}' has changed since it was written, and will not be replaced. Move "
                    "it, and run the same command again. Marks and comments belong in a marks file."
                )

    def written(self, record: Record) -> list[Path]:
        return [self.gradebook.parent / (self.gradebook.stem + name) for name in record.files]

    def write(self, files: Mapping[Path, bytes], record: Record) -> None:
        """Save the files and the record, and remove earlier files that are now out of date."""
        self.refuse_edited(record, *files)  # the teacher may have worked on one in the meantime
        stale = [path for path in self.written(record) if path not in (*files, self.gradebook)]
        for path, content in files.items():
            # The old digest stays too, in case the run is killed between two of the files.
            old = [_digest(path.read_bytes())] if path.is_file() else []
            record.files[self._name(path)] = [*old, _digest(content)]
        write_files({self.record: record.to_bytes(), **files})
        self.feedback.mkdir(exist_ok=True)
        for path in stale:
            path.unlink(missing_ok=True)

    def earlier_name(self, path: Path) -> Path:
        """A free name under which to keep a file or a folder that is about to be replaced."""
        names = (f"{path.stem}{f' ({n})' * (n > 1)}{path.suffix}" for n in count(1))
        target = next(self.earlier / name for name in names if not (self.earlier / name).exists())
        self.earlier.mkdir(exist_ok=True)
        return target

    def _beside(self, ending: str) -> Path:
        return self.gradebook.with_name(f"{self.gradebook.stem}-{ending}")

    def _name(self, path: Path) -> str:
        """Without the gradebook's own name, so that its files can be renamed or copied together."""
        return path.relative_to(self.gradebook.parent).as_posix().removeprefix(self.gradebook.stem)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
