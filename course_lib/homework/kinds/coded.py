"""Problems whose answer is a function, tried on inputs that the student has not seen."""

import contextlib
import copy
import dis
import inspect
import io
import itertools
import math
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from numbers import Real
from types import CodeType, FrameType
from typing import Any

from course_lib.homework.answers import is_blank, plain, quote, read_number
from course_lib.homework.kinds.problem import MARGIN, TOLERANCE, Problem
from course_lib.homework.marks import (
    MISSING_PACKAGE,
    NOT_ATTEMPTED,
    NOT_YET,
    RIGHT,
    UNDEFINED_NAME,
    UNREADABLE,
    Mark,
    Remark,
)
from course_lib.refusal import Refusal

Case = tuple[Any, ...]
MAX_STEPS = 1_000_000  # lines run, not seconds, so that a slow computer gives the same mark


@dataclass(frozen=True)
class WrongCode:
    """A known wrong method for a Coded problem: its name, the advice, and a function that has it.

    >>> slip = WrongCode("divided by the misses", "Divide by all the ill.", lambda tp, fn: tp / fn)
    >>> recall = Coded(right=lambda tp, fn: tp / (tp + fn), cases=[(3, 1)], mistakes=[slip])
    >>> recall.mark(lambda found, missed: found / missed).mistakes
    ['divided by the misses']
    """

    name: str
    text: str
    function: Callable[..., Any]


class _Endless(BaseException):
    """Not an Exception, so that the student's `except Exception` lets it through."""


@dataclass(frozen=True)
class _Crash:
    error: BaseException

    @property
    def lack(self) -> str:
        """What it lacked, if the cause may lie in another cell or in the computer."""
        if isinstance(self.error, ImportError):
            return MISSING_PACKAGE
        return UNDEFINED_NAME if type(self.error) is NameError else ""


@dataclass(kw_only=True)
class Coded(Problem):
    """A problem whose answer is a function. It earns all its `marks`, or none.

    The student's function must agree with `right` on `cases`, which are tuples of arguments, and
    on `edges`, which are more tuples, each under a phrase that describes it. `mistakes` and
    `later_mistakes` are WrongCodes. For a bug hunt, `handed_out` is the faulty function.

    >>> recall = Coded(right=lambda tp, fn: tp / (tp + fn), cases=[(3, 1), (2, 5)])
    >>> recall.mark(lambda tp, fn: 1 - fn / (tp + fn)).earned
    3
    """

    right: Callable[..., Any]
    cases: Sequence[Case]
    edges: dict[str, Case] = field(default_factory=dict)  # a key completes "It fails when ..."
    mistakes: Sequence[WrongCode] = ()
    later_mistakes: Sequence[WrongCode] = ()  # they have no say in the draw
    handed_out: Callable[..., Any] | None = None  # the bug to be found

    def __post_init__(self) -> None:
        super().__post_init__()
        inputs = [*self.cases, *self.edges.values()]
        if not self.cases or not all(isinstance(case, tuple) for case in inputs):
            raise Refusal("it needs `cases`, each a tuple of arguments, like (3, 4) or ([1, 2],).")

    @property
    def asked(self) -> dict[str, str]:
        return {
            "": f"Your function is tried on {len(self.cases) + len(self.edges)} inputs that you "
            "have not seen. Any numbers that it gives must be right to 3 decimals"
        }

    def is_fair(self) -> bool:
        methods = [self.right, *(mistake.function for mistake in self.mistakes)]
        methods += [self.handed_out] if self.handed_out else []
        results = [[method(*case) for case in self.cases] for method in methods]
        return not any(_same(*pair, MARGIN) for pair in itertools.combinations(results, 2))

    def mark(self, answer: Any) -> Mark:
        return self.all_or_nothing(self._judge(answer))

    def _judge(self, function: Any) -> Remark:
        if is_blank(function):
            return Remark(NOT_ATTEMPTED, "Write the function, then check it.")
        if not callable(function):
            text = f"The check got {quote(function)}. Give it the function's name, with no ()."
            return Remark(NOT_YET, text, UNREADABLE)
        results = []
        for case in self.cases:
            results.append(_call(function, case))
            if isinstance(results[-1], _Crash):
                return self._crash_remark(case, results[-1])
        if remark := self._ordinary_remark(results):
            return remark
        for situation, case in self.edges.items():
            result = _call(function, case)
            if isinstance(result, _Crash) and result.lack:
                return self._crash_remark(case, result)
            if not _same(result, self.right(*case)):
                text = f"Right on ordinary inputs, but not when {situation}. "
                return Remark(NOT_YET, text + self._report(case, result), f"edge case: {situation}")
        tried = len(self.cases) + len(self.edges)
        return Remark(RIGHT, f"Right on all {tried} inputs, edge cases included.")

    def _ordinary_remark(self, results: list[Any]) -> Remark | None:
        def behaves_like(method: Callable[..., Any]) -> bool:
            return _same(results, [method(*case) for case in self.cases])

        if behaves_like(self.right):
            return None
        if all(result is ... for result in results):
            return Remark(NOT_ATTEMPTED, "The function still ends in `return ...`.")
        if all(result is None for result in results):
            text = "Your function gives back None. It needs a `return`; printing is not enough."
            return Remark(NOT_YET, text, "forgotten return")
        report = next(
            self._report(case, result)
            for case, result in zip(self.cases, results, strict=True)
            if not _same(result, self.right(*case))
        )
        if self.handed_out and behaves_like(self.handed_out):
            return Remark(
                NOT_ATTEMPTED, f"The bug is still there. {report} Work that case by hand."
            )
        for mistake in [*self.mistakes, *self.later_mistakes]:
            if behaves_like(mistake.function):
                return Remark(NOT_YET, f"{mistake.text} {report}", mistake.name)
        return Remark(NOT_YET, f"{report} Work that case by hand, and compare.")

    def _crash_remark(self, case: Case, crash: _Crash) -> Remark:
        name = "endless loop" if isinstance(crash.error, _Endless) else "function raises an error"
        return Remark(NOT_YET, self._report(case, crash), crash.lack or name)

    def _report(self, case: Case, result: Any) -> str:
        names = inspect.signature(self.right).parameters
        inputs = ", ".join(f"{n}={value!r}" for n, value in zip(names, case, strict=False))
        if not isinstance(result, _Crash):
            outcome = f"returns {quote(result)}"
        elif isinstance(result.error, _Endless):
            outcome = f"is still running after {MAX_STEPS:,} steps"
        else:
            outcome = f"raises {type(result.error).__name__} ({str(result.error)[:200]})"
        return f"With `{inputs}` it {outcome}."


def _call(function: Callable[..., Any], case: Case) -> Any:
    """Call a student's function quietly, on a copy of the input, and stop it if it never ends."""
    steps = itertools.count()
    their_globals = getattr(function, "__globals__", None)

    def count_step(frame: FrameType, event: str, value: object) -> Any:
        if frame.f_globals is not their_globals:
            return None
        if event == "call" and _jumps_to_itself(frame.f_code):
            frame.f_trace_opcodes = True
        if next(steps) > MAX_STEPS:
            raise _Endless
        return count_step

    arguments, tracer = copy.deepcopy(case), sys.gettrace()
    with contextlib.redirect_stdout(io.StringIO()):
        sys.settrace(count_step)
        try:
            return function(*arguments)
        except (Exception, SystemExit, _Endless) as error:
            return _Crash(error)
        finally:
            sys.settrace(tracer)


@lru_cache(maxsize=256)
def _jumps_to_itself(code: CodeType) -> bool:
    """As `while True: pass` does on one line. Such a loop never reports a new line."""
    jumps = (each for each in dis.get_instructions(code) if "JUMP" in each.opname)
    return any(jump.argval == jump.offset for jump in jumps)


def _same(result: Any, expected: Any, within: float = TOLERANCE) -> bool:
    result, expected = plain(result), plain(expected)
    if isinstance(expected, dict):
        return (
            isinstance(result, dict)
            and result.keys() == expected.keys()
            and all(_same(result[key], expected[key], within) for key in expected)
        )
    if isinstance(expected, list | tuple):
        return (
            isinstance(result, list | tuple)
            and len(result) == len(expected)
            and all(_same(*pair, within) for pair in zip(result, expected, strict=True))
        )
    if isinstance(expected, bool) or not isinstance(expected, Real):
        return isinstance(result, type(expected)) and result == expected
    if isinstance(result, tuple):  # two results, not a decimal comma
        return False
    try:
        value = read_number(result)
    except Refusal:
        return False
    return math.isclose(value, expected, rel_tol=0, abs_tol=within) or (
        math.isnan(value) and math.isnan(expected)
    )
