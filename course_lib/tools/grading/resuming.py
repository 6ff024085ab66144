"""Grades what an earlier run left undone, and saves each row as it is finished."""

import hashlib
import re
import threading
from dataclasses import asdict, dataclass
from pathlib import Path

from tqdm import tqdm

import course_lib
from course_lib.homework.assignment import Assignment
from course_lib.tools.grading.batch import INTERRUPTED, grade
from course_lib.tools.grading.outputs import Outputs
from course_lib.tools.grading.record import Record
from course_lib.tools.grading.results import Limits, Result
from course_lib.tools.grading.submissions import Submission

# A full disk shows in these ways, and is not the student's doing.
_MACHINE_TROUBLE = re.compile(r"\bOSError\b|process crashed|kernels were lost")


@dataclass
class Graded:
    results: list[Result]
    keys: list[str]  # of all that decided each result; blank if it should be graded again
    failure: OSError | None = None  # what kept a row from being saved, and so stopped the run

    @property
    def is_interrupted(self) -> bool:
        return any(INTERRUPTED in result.notes for result in self.results)

    @property
    def to_try_again(self) -> int:
        return sum(map(_may_be_the_machine, self.results))


def grade_the_rest(
    submissions: list[Submission],
    assignment: Assignment,
    limits: Limits,
    outputs: Outputs,
    record: Record,
    jobs: int,
    stop: threading.Event,
) -> Graded:
    """A result for each submission. One that the journal or the record has is not made again."""
    grader = f"{_library_digest()} {assignment.name} {assignment.fingerprint} {limits}"

    def key(submission: Submission) -> str:
        """Changes with whatever could change the row."""
        return hashlib.sha256(ascii((grader, submission)).encode()).hexdigest()

    saved = {entry.key: asdict(entry.result) for entry in record.entries}
    saved |= outputs.finished_results()
    kept = [saved.get(key(submission)) for submission in submissions]
    rest = [each for each, row in zip(submissions, kept, strict=True) if not row]
    if done := len(submissions) - len(rest):
        print(f"Graded before: {done} of {len(submissions)} rows kept.", flush=True)
    graded = Graded([], [])

    with tqdm(total=len(kept), initial=done, desc="Grading", unit="file", mininterval=0.5) as bar:

        def save(submission: Submission, result: Result) -> None:
            try:
                if not _may_be_the_machine(result):
                    outputs.keep(key(submission), result)
            except OSError as problem:
                graded.failure = problem
                stop.set()
            bar.update()

        fresh = iter(grade(rest, assignment, limits, jobs=jobs, stop=stop, finished=save))
    graded.results = [Result.from_dict(row) if row else next(fresh) for row in kept]
    for submission, result in zip(submissions, graded.results, strict=True):
        is_final = not (_may_be_the_machine(result) or INTERRUPTED in result.notes)
        graded.keys.append(key(submission) if is_final else "")
    return graded


def _may_be_the_machine(result: Result) -> bool:
    return bool(_MACHINE_TROUBLE.search(result.status))


def _library_digest() -> str:
    """An update may change how answers are marked."""
    sources = sorted(Path(course_lib.__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
