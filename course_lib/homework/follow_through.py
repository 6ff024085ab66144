"""Follow-through: a part that is worked rightly from an earlier slip earns its mark.

It is for sealed homework, where no check has given the student a chance to mend the slip. The
earlier answers must look like an honest try. Otherwise, "TP = 0, FP = 1, precision = 0" would earn
a mark for no work.
"""

import math
from dataclasses import replace
from itertools import pairwise
from typing import Any

from course_lib.homework.answers import quote
from course_lib.homework.kinds import Choice, Count, Score, Worked
from course_lib.homework.kinds.parts import Part, read_answer
from course_lib.homework.marks import CARRIED, NOT_YET, RIGHT, Mark, Remark

MAX_SLIP_FACTOR = 3  # how far off a value may be, with nothing else to show that work was done
_EARNED = "Your method is right, so this part earns its mark."
_NOT_EARNED = "This follows from your earlier answers, but they are too far off to earn it a mark."


def with_follow_through(problem: Worked, answer: Any, mark: Mark) -> Mark:
    """The mark, with one more for each part that follows from an honest slip.

    >>> precision = Score("precision", 30 / 40, follows=lambda tp, fp: tp / (tp + fp))
    >>> problem = Worked(parts=[Count("tp", 30), Count("fp", 10), precision])
    >>> for answer in [30, 20, 0.6], [1, 1, 0.5]:
    ...     print(with_follow_through(problem, answer, problem.mark(answer)).earned)
    2
    0
    """
    given, _ = read_answer(answer, problem.parts)
    if not given:
        return mark
    judged = problem.remarks_by_part(answer)
    parts = {part.name: part for part in problem.parts}
    earned = mark.earned
    refused: set[str] = set()  # nothing that follows from these earns a mark either
    for name, part in parts.items():
        if judged[name].state == RIGHT or name not in given or not part.follows_from(given):
            continue
        sources = [parts[source] for source in part.sources]
        about = f"{name} = {quote(given[name])}"
        is_honest = refused.isdisjoint(part.sources) and _is_honest(sources, given, judged)
        if is_honest and not _is_trivial(part, sources, given):
            judged[name] = Remark(RIGHT, _EARNED, CARRIED, about)
            earned += 1
        elif judged[name].mistake == CARRIED:
            judged[name] = Remark(NOT_YET, _NOT_EARNED, about=about)
            refused.add(name)
    return replace(mark, earned=earned, remarks=list(dict.fromkeys(judged.values())))


def _is_trivial(part: Part, sources: list[Part], given: dict[str, Any]) -> bool:
    """Do the earlier answers leave nothing to work out?"""
    numbers = [source for source in sources if not isinstance(source, Choice)]
    typed, right = [given[each.name] for each in numbers], [each.right for each in numbers]
    if _common_step(typed) not in (None, _common_step(right)):
        return True
    value = given[part.name]
    return isinstance(part, Score) and (value in (0, 1) or math.isnan(value))


def _common_step(numbers: list[Any]) -> float | None:
    """0 for numbers that are all the same, 1 for 1, 2, 3, 4, and None if they have no pattern."""
    steps = {round(float(later - earlier), 9) for earlier, later in pairwise(numbers)}
    return steps.pop() if steps == {0} or (len(steps) == 1 and len(numbers) > 2) else None


def _is_honest(sources: list[Part], given: dict[str, Any], judged: dict[str, Remark]) -> bool:
    """Is each earlier answer right, a known slip, or a value that a slip could well give?"""
    unexplained = [
        source
        for source in sources
        if judged[source.name].state != RIGHT and not judged[source.name].mistake
    ]
    shows_work = len(unexplained) < len(sources)
    return all(_could_be_a_slip(each, given[each.name], shows_work) for each in unexplained)


def _could_be_a_slip(part: Part, value: Any, shows_work: bool) -> bool:
    if isinstance(part, Choice) or (isinstance(part, Count) and abs(value - part.right) <= 1):
        return True
    if not math.isfinite(value) or value in (0, 1):
        return False
    if isinstance(part, Score) and value % 1 == 0 and part.right % 1 != 0:
        return False
    if isinstance(part, Score) and not shows_work and round(value, 1) == value:
        return False  # such as 0.1 and 0.2, with nothing to show that they were calculated
    size, right_size = abs(value), abs(part.right)
    return shows_work or right_size / MAX_SLIP_FACTOR <= size <= right_size * MAX_SLIP_FACTOR
