"""The small steps that many workings share."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from course_lib.homework.kinds.equation import Equation, figure, filled
from course_lib.homework.kinds.worked import Step
from course_lib.homework.toolkit import Counts, mean, ratio
from course_lib.metrics.formulas import FORMULAS

Steps = Iterator[Step]


def added(values: Iterable[Any]) -> str:
    """The sum written out, such as "3 + 4 + 1"."""
    listed = list(values) or [0]
    return filled(" + ".join(["{}"] * len(listed)), *listed)


def listed(items: Iterable[Any]) -> str:
    """The items as a sentence lists them, such as "P1, P2 and P4"."""
    *others, last = [figure(item) for item in items] or ["none"]
    return f"{', '.join(others)} and {last}" if others else last


def total_of(name: str, values: Sequence[Any]) -> Equation:
    return Equation(name, added(values), sum(values)) if values[1:] else Equation(name, sum(values))


def mean_of(name: str, values: Sequence[Any]) -> Equation:
    terms = " + ".join(["{}"] * len(values))
    return Equation(name, filled(f"({terms}) / {len(values)}", *values), mean(values))


def share(name: str, top: Any, bottom: Any) -> Equation:
    return Equation(name, filled("{} / {}", top, bottom), ratio(top, bottom))


def score(metric: str, counts: Counts, name: str = "") -> Equation:
    """One of the library's formulas, then the same with the counts put in, then the result."""
    formula = FORMULAS[metric]
    written = f"({formula.top}) / ({formula.bottom})".replace("×", " × ")
    numbers = dict(zip(["TP", "FN", "FP", "TN", "all"], [*counts, sum(counts)], strict=True))
    in_numbers = re.sub("|".join(numbers), lambda word: figure(numbers[word[0]]), written)
    label = name or (formula.name if formula.name.isupper() else formula.name.lower())
    return Equation(label, written, in_numbers, counts.score(metric))


def four_counts(counts: Counts) -> Steps:
    for name, count in counts._asdict().items():
        yield Equation(name.upper(), count)
