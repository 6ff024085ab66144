"""Checks that labels mean what the caller thinks, and counts them. This module is plain Python."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from numbers import Real
from typing import Any

from course_lib.refusal import Refusal

Labels = Iterable[Any]
MAX_CLASSES = 2_000


def count_together(
    actual: Labels, predicted: Labels, *, classes: bool = False
) -> Counter[tuple[Any, Any]]:
    """How many samples have each combination of an actual and a predicted label.

    With `classes`, both columns must use the same labels. Without, each may have its own, as true
    groups and clusters do.

    >>> count_together(["a", "a", "b"], ["a", "a", "a"])
    Counter({('a', 'a'): 2, ('b', 'a'): 1})
    """
    if not (is_plain(actual) and is_plain(predicted)):
        from course_lib.metrics.columns import count_columns  # loads numpy and pandas

        return count_columns(actual, predicted, classes)
    first, second = list(actual), list(predicted)
    refuse_unequal_lengths(first, second, ("actual", "predicted"))
    truth = _distinct(first, "actual", classes)
    guess = _distinct(second, "predicted", classes)
    if classes:
        shared_classes(truth.values(), guess.values())
    seen = Counter(zip(first, second, strict=True))
    return Counter({(truth[one], guess[other]): n for (one, other), n in seen.items()})


def is_plain(values: Any) -> bool:
    """Whether this is a flat list, tuple or range, which can be read without numpy."""
    if not isinstance(values, list | tuple | range):
        return False
    return not values or isinstance(values[0], str) or not isinstance(values[0], Iterable)


def plain_column(values: Labels, role: str, *, classes: bool = False) -> list[Any]:
    """The labels as a checked list. `role` is the argument's name, for messages."""
    if not is_plain(values):
        from course_lib.metrics.columns import column, encode  # loads numpy and pandas

        coded = encode(column(values, role), role, classes=classes)
        return [coded.labels[code] for code in coded.codes]
    checked = _distinct(list(values), role, classes)
    return [checked[label] for label in values]


def _distinct(values: list[Any], role: str, classes: bool) -> dict[Any, Any]:
    """Each label as it was given, with the same label once checked."""
    try:
        given = list(dict.fromkeys(values))
    except TypeError:
        raise Refusal(f"{role} must hold one label a sample, not a list a sample.") from None
    if any(map(is_missing, given)):
        raise missing_label(role, next(i for i, label in enumerate(values) if is_missing(label)))
    return dict(zip(given, checked_labels(given, role, classes), strict=True))


def checked_labels(distinct: Sequence[Any], role: str, classes: bool) -> list[Any]:
    """One column's labels as Python values. Clusters may be any number; `classes` are limited."""
    labels = [_python_value(label, role) for label in distinct[: MAX_CLASSES if classes else None]]
    if classes:  # after the scores among them have been noticed, and before any slow work
        refuse_too_many_classes(len(distinct))
    _refuse_two_spellings(labels)
    return labels


def shared_classes(actual: Iterable[Any], predicted: Iterable[Any]) -> list[Any]:
    """The sorted labels of two columns that must be able to match."""
    truth, guesses = list(actual), list(predicted)
    both = truth + guesses
    examples = {kind(label): label for label in both}
    if len(examples) > 1:
        mixed = " and ".join(f"{name} ({label!r})" for name, label in examples.items())
        raise Refusal(f"The labels mix {mixed}, which never match. Convert them to one type.")
    labels = sorted(set(both))
    _refuse_two_spellings(labels)
    if min(len(set(truth)), len(set(guesses))) > 1 and set(truth).isdisjoint(guesses):
        raise Refusal(
            f"The actual labels are {listing(truth, 4)}, but the predicted ones are "
            f"{listing(guesses, 4)}. Spell them alike or, for clusters, use cl.rand_index."
        )
    return labels


def is_missing(label: Any) -> bool:
    """Whether a label is None, blank text, or a value such as NaN that does not equal itself."""
    return label is None or not str(label).strip() or str(label == label) != "True"


def missing_label(role: str, position: int, sample: Any = None) -> Refusal:
    """The error for a sample that has no label."""
    name = "" if sample is None else f" (sample {sample})"
    return Refusal(
        f"{role} has no label at position {position}{name}, counting from 0. "
        "Fill it in, or drop that sample."
    )


def refuse_unequal_lengths(first: Any, second: Any, roles: tuple[str, str]) -> None:
    """Two columns about the same samples must be equally long, and not empty."""
    if len(first) != len(second) or len(first) == 0:
        raise Refusal(
            f"{roles[0]} has {len(first):,} samples and {roles[1]} has {len(second):,}. "
            "They need the same number, and at least one."
        )


def refuse_too_many_classes(classes: int) -> None:
    """A table has a cell for every two classes, so their number is limited."""
    if classes > MAX_CLASSES:
        raise Refusal(
            f"There are {classes:,} different labels, and the limit is {MAX_CLASSES:,}. "
            "Is this a column of sample names or measurements?"
        )


def display_order(labels: Iterable[Any], *columns: Any) -> list[Any]:
    """The labels in the order of the first column that is an ordered Categorical, if one is.

    >>> display_order(["c10", "c2", "c1"])
    ['c1', 'c2', 'c10']
    """
    types = (getattr(each, "dtype", each) for each in columns)
    declared: Any = next((each.categories for each in types if getattr(each, "ordered", False)), [])
    rank = {label: place for place, label in enumerate(declared)}
    return sorted(labels, key=lambda label: (rank.get(label, len(rank)), natural_order(label)))


def natural_order(label: Any) -> tuple[str, Any, Any]:
    """A key for sorting, by which the numbers inside text count as numbers."""
    if not isinstance(label, str):
        return kind(label), label, label
    parts = re.split(r"(\d+(?:\.\d+)?)", label)
    return "text", [float(part) if place % 2 else part for place, part in enumerate(parts)], label


def sorted_order(label: Any) -> tuple[str, Any]:
    """A key for Python's usual order, which also works where numbers and text are mixed."""
    return kind(label), label


def kind(label: Any) -> str:
    """The type of a label, in the words of a message: "numbers" or "text"."""
    if isinstance(label, Real) or _is_numpy(label, "b"):
        return "numbers"
    return "text" if isinstance(label, str) else type(label).__name__


def listing(values: Sequence[Any], most: int = 8) -> str:
    """The first few values, for a message.

    >>> listing(["a", "b", "c"], most=2)
    "'a', 'b' and 1 more"
    """
    shown = ", ".join(repr(value) for value in values[:most])
    return shown if len(values) <= most else f"{shown} and {len(values) - most:,} more"


def spelling(text: str) -> str:
    """What is left of a label once letter case and stray spaces are ignored."""
    return " ".join(text.split()).casefold()


def _is_numpy(label: Any, kinds: str) -> bool:
    return hasattr(label, "dtype") and label.dtype.kind in kinds


def _python_value(label: Any, role: str) -> Any:
    if _is_numpy(label, "biufU"):
        label = label.item()
    if isinstance(label, float) and not label.is_integer():
        raise Refusal(
            f"{role} holds scores such as {label:g}, not labels. "
            "Apply a threshold first, for example np.array(scores) >= 0.5."
        )
    return int(label) if isinstance(label, float) else label


def _refuse_two_spellings(labels: list[Any]) -> None:
    seen: dict[str, Any] = {}
    for label in labels:
        other = seen.setdefault(spelling(str(label)), label)
        if other is not label:
            raise Refusal(
                f"{other!r} ({kind(other)}) and {label!r} ({kind(label)}) look like two spellings "
                "of one label. Spell it one way or, if they are two classes, rename one."
            )
