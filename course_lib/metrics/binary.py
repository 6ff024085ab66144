"""Counts samples into the 2×2 table. Its scores are in formulas.py."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from difflib import get_close_matches
from numbers import Real
from typing import Any

from course_lib.metrics.formulas import FourCounts
from course_lib.metrics.labels import Labels, count_together, kind, listing, spelling
from course_lib.refusal import Refusal

CELLS = ("tp", "fn", "fp", "tn")
# The lecture's six, which a view shows unless it is asked for others.
METRICS = ("accuracy", "precision", "recall", "f1", "specificity", "balanced_accuracy")


@dataclass(frozen=True)
class Confusion(FourCounts):
    """A 2×2 confusion matrix, with its scores: `accuracy`, `precision`, `recall`, `f1` and more.

    tp: true positives, which are positive and were predicted positive.
    fn: false negatives, which are positive but were predicted negative.
    fp: false positives, which are negative but were predicted positive.
    tn: true negatives, which are negative and were predicted negative.
    classes: the names of the positive and the negative class, for display.

    >>> Confusion(tp=30, fn=10, fp=20, tn=40).recall
    0.75
    """

    tp: int
    fn: int
    fp: int
    tn: int
    classes: tuple[str, str] = field(
        default=("Positive", "Negative"), kw_only=True, compare=False, repr=False
    )

    def __post_init__(self) -> None:
        for cell in CELLS:
            count = getattr(self, cell)
            if type(count) is int and count >= 0:  # the usual case, which resampling meets often
                continue
            if not (isinstance(count, Real) and float(count) >= 0 and float(count).is_integer()):
                raise Refusal(f"{cell} is a count: a whole number, 0 or more, not {count!r}.")
            object.__setattr__(self, cell, int(getattr(self, cell)))  # Python's ints never overflow

    @property
    def baseline(self) -> "Confusion":
        """The table of a model that always answers with the larger class.

        Each of its scores is the baseline of the score that has the same name in this table.

        >>> Confusion(tp=5, fn=5, fp=10, tn=80).baseline.accuracy
        0.9
        """
        positives, negatives = self.tp + self.fn, self.fp + self.tn
        if positives > negatives:
            return Confusion(positives, 0, negatives, 0, classes=self.classes)
        return Confusion(0, positives, 0, negatives, classes=self.classes)

    def swapped(self) -> "Confusion":
        """The same predictions, with the other class called positive.

        >>> Confusion(tp=1, fn=2, fp=3, tn=4).swapped()
        Confusion(tp=4, fn=3, fp=2, tn=1)
        """
        return Confusion(self.tn, self.fp, self.fn, self.tp, classes=self.classes[::-1])


def confusion(actual: Labels, predicted: Labels, positive: Any = None) -> Confusion:
    """Count each sample into the 2×2 confusion matrix of true and false positives and negatives.

    actual: each sample's true class, as a list, an array or a Series.
    predicted: the class that the model gave to each sample.
    positive: the class that you are looking for. For True and False, or 1 and 0, leave it out.

    The result has `accuracy`, `precision`, `recall`, `f1`, `specificity` and more.

    >>> table = confusion(["ill", "ill", "well"], ["ill", "well", "well"], positive="ill")
    >>> table
    Confusion(tp=1, fn=1, fp=0, tn=1)
    >>> table.recall
    0.5
    """
    seen = count_together(actual, predicted, classes=True)
    labels = sorted({label for pair in seen for label in pair})
    place, classes = find_positive(labels, positive)
    yes = labels[place] if place >= 0 else None
    no = next((label for label in labels if label != yes), None)
    return Confusion(
        tp=seen[yes, yes], fn=seen[yes, no], fp=seen[no, yes], tn=seen[no, no], classes=classes
    )


def count(is_positive: Any, called: Any, classes: tuple[str, str]) -> Confusion:
    """The table of two numpy arrays of booleans: who is positive, and who was predicted so."""
    return Confusion(
        tp=(is_positive & called).sum(),
        fn=(is_positive & ~called).sum(),
        fp=(~is_positive & called).sum(),
        tn=(~is_positive & ~called).sum(),
        classes=classes,
    )


def find_positive(labels: list[Any], positive: Any) -> tuple[int, tuple[str, str]]:
    """The positive class's place in `labels` (-1 if it never occurs), and both classes' names."""
    if len(labels) > 2:
        raise Refusal(
            f"A 2×2 table needs two classes, but there are {len(labels):,}: {listing(labels)}. "
            "Use cl.multiclass_confusion(actual, predicted).one_vs_rest(label)."
        )
    if positive is None:
        if not set(labels) <= {0, 1}:
            raise Refusal(
                f"Say which class you are looking for, as in positive={labels[-1]!r}. "
                f"The labels are {listing(labels)}."
            )
        positive = True if isinstance(labels[0], bool) else 1
    if not _is_one_label(positive) or (
        positive not in labels and not _merely_absent(positive, labels)
    ):
        raise Refusal(f"positive={positive!r} is not one of the labels: {listing(labels)}.")
    negative = next((label for label in labels if label != positive), f"not {positive}")
    return labels.index(positive) if positive in labels else -1, (str(positive), str(negative))


def _is_one_label(value: Any) -> bool:
    return isinstance(value, str) or not isinstance(value, Iterable)


def _merely_absent(positive: Any, labels: list[Any]) -> bool:
    """A batch with only negatives is fine; a slip in typing its one label is not."""
    if len(labels) > 1 or kind(positive) != kind(labels[0]):
        return False
    return not get_close_matches(spelling(str(positive)), [spelling(str(labels[0]))], cutoff=0.85)
