"""Tries a homework before it is handed out. It runs in a kernel, in an empty folder.

The first mistake found is written to a file, with its question and its line.
"""

import _thread
import contextlib
import hashlib
import os
import pickle
import threading
from collections.abc import Iterator
from numbers import Real
from pathlib import Path
from types import CodeType
from typing import Any

from IPython import get_ipython

from course_lib.homework import cards
from course_lib.homework.answers import plain, quote
from course_lib.homework.assignment import Assignment
from course_lib.homework.blame import QuestionError, describe, line_in, place
from course_lib.homework.draws import PRACTICE_ID, TRIAL_IDS
from course_lib.homework.kinds import Built, Problem, Worked
from course_lib.homework.marks import ANSWERED, DONE, Mark
from course_lib.homework.question import Question
from course_lib.homework.sealed import has_right_form
from course_lib.homework.student import Homework, Unfinished
from course_lib.refusal import Refusal
from course_lib.tools.authoring.handouts import Solution

MAX_SECONDS_PER_ID = 60


class Trial:
    def __init__(self, solution: Solution, assignment: Assignment) -> None:
        self.solution, self.assignment = solution, assignment.edition(assignment.term)
        self._is_sealed = assignment.sealed
        self._file = place(str(solution.path), None)
        self._marks: dict[str, Mark] = {}
        self._variables = get_ipython().user_ns  # where magics look for theirs
        self._at_start = dict(self._variables)

    def opened(self, edition: Assignment, student_id: str) -> None:
        """Nothing to note: the trial sets the ID itself."""

    def checked(self, question: Question, student_id: str, mark: Mark) -> None:
        self._marks[question.name] = mark

    def try_solution(self) -> None:
        cells = self._compiled(solved=True)
        for student_id in [PRACTICE_ID, *TRIAL_IDS]:
            with self._timed(student_id):
                posed = {q: each.problem(student_id) for q, each in self._questions.items()}
                self._run(cells, student_id)
                for name, problem in posed.items():
                    self._try_answer(self._questions[name], problem, student_id)

    def try_blank(self) -> None:
        with self._timed(PRACTICE_ID):
            self._run(self._compiled(solved=False), PRACTICE_ID, " without the solution cells")
        for name, mark in self._marks.items():
            if mark.earned or mark.state == ANSWERED:
                raise Refusal(
                    f"{self._file}: the handout would give away the answer to {name}. Put it in a "
                    "cell of its own, whose first line is `# Solution`."
                )

    @property
    def _questions(self) -> dict[str, Question]:
        return self.assignment.questions

    def _try_answer(self, question: Question, problem: Problem, student_id: str) -> None:
        name = question.name
        if name not in self._marks or question.variable not in self._variables:
            raise Refusal(
                f"{self._file} must set `{question.variable}`, and then run "
                f'`hw.check("{name}", {question.variable})`, for {question.place}.'
            )
        if problem.out_of != self.assignment.marks_available()[name]:
            raise Refusal(f"{question.place}: it must be worth the same marks for every ID.")
        answer = self._variables[question.variable]
        for mark in (self._marks[name], question.mark(problem, answer)):
            if mark.state not in DONE:
                raise Refusal(
                    f"{question.place}: {self._file} does not earn full marks for the ID "
                    f"{student_id!r}.\n{cards.mark(question, mark).text}{_expected(problem)}"
                )
        with question.blamed(student_id):
            if isinstance(problem, Worked):
                problem.steps()
        if isinstance(problem, Built) and self._is_sealed and not has_right_form(problem, answer):
            raise Refusal(
                f"{question.place}: a sealed check would say that the solution's answer has the "
                "wrong form. Let `faults` read each part in one way only."
            )
        if isinstance(problem, Built):  # someone will try it, and a checker tends to divide by it
            try:
                question.mark(problem, _zeroed(answer))
            except QuestionError as error:
                raise Refusal(f"{error}, when a student answers {_zeroed(answer)}.") from None

    def _compiled(self, *, solved: bool) -> dict[str, CodeType]:
        cells = {}
        code = self.solution.code_for(self.assignment, "_trial_id", solved=solved)
        for number, source in code.items():
            where = f"{self._file}, cell {number}"
            try:
                cells[where] = compile(get_ipython().transform_cell(source), where, "exec")
            except SyntaxError as error:
                raise Refusal(f"{where}, line {error.lineno}: {describe(error)}") from None
        return cells

    def _run(self, cells: dict[str, CodeType], student_id: str, manner: str = "") -> None:
        self._marks.clear()
        self._variables.clear()
        self._variables.update(self._at_start, _trial_id=student_id)
        for where, code in cells.items():
            try:
                exec(code, self._variables)
            except Unfinished:
                continue
            except QuestionError:
                raise
            except Exception as error:
                told = f"{where}, line {line_in(where, error)}: {describe(error)}"
                raise Refusal(f"{told} (run{manner} for the ID {student_id!r})") from None

    @contextlib.contextmanager
    def _timed(self, student_id: str) -> Iterator[None]:
        alarm = threading.Timer(MAX_SECONDS_PER_ID, _thread.interrupt_main)
        alarm.start()
        try:
            yield
        except KeyboardInterrupt as stopped:
            line = line_in(self.assignment.file, stopped)
            where = place(self.assignment.file, line) if line else self._file
            raise Refusal(
                f"{where}: still running after {MAX_SECONDS_PER_ID} s, for the ID {student_id!r}."
            ) from None
        finally:
            alarm.cancel()


def _expected(problem: Problem) -> str:
    if not isinstance(problem, Worked):
        return ""
    rights = {
        p.name: float(p.right) if isinstance(p.right, Real) else p.right for p in problem.parts
    }
    return "\nThe question expects " + ", ".join(f"{k} = {quote(v)}" for k, v in rights.items())


def _zeroed(answer: Any) -> Any:
    answer = plain(answer)
    if isinstance(answer, dict):
        return {key: _zeroed(value) for key, value in answer.items()}
    if isinstance(answer, list | tuple):
        return [_zeroed(value) for value in answer]
    return 0 if isinstance(answer, Real) else answer


def digest(question: Question) -> str:
    """What a few IDs are shown, for two processes to compare."""
    shown = [(each.data, each.shown_as_text) for each in map(question.problem, TRIAL_IDS[:20])]
    return hashlib.sha256(repr(shown).encode()).hexdigest()


def run(job: str, verdict: str) -> None:
    try:
        _try_all(*pickle.loads(Path(job).read_bytes()))
    except Refusal as mistake:
        Path(verdict).write_text(str(mistake), encoding="utf-8", errors="replace")


def _try_all(solution: Solution, assignment: Assignment, digests: dict[str, str]) -> None:
    """`digests` are the questions' own, as another process found them."""
    for name, question in assignment.questions.items():
        if digest(question) != digests[name]:
            raise Refusal(
                f"{question.place}: one ID gets other numbers each time. Take every random choice "
                "from `draw`, and sort any set before you use its order."
            )
    Homework._observer = trial = Trial(solution, assignment)
    get_ipython().display_pub.publish = lambda *args, **kwargs: None
    with (
        Path(os.devnull).open("w", encoding="utf-8") as nowhere,
        contextlib.redirect_stdout(nowhere),
    ):
        trial.try_solution()
        trial.try_blank()
