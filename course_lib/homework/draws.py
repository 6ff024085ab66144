"""A student's ID, and the numbers that it decides.

Nothing here may change: it would give every student new numbers. That is also why the source of
randomness is SHA-256 and not numpy or `random`, whose streams may differ between releases.
"""

import hashlib
import itertools
import re
import unicodedata
from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import TypeVar

from course_lib.refusal import Refusal

T = TypeVar("T")
PRACTICE_ID = "practice"
# `course build` tries every question on these, and a sealed handout holds their numbers.
TRIAL_IDS = [f"trial{number}" for number in range(1, 201)]
MAX_ID_CHARACTERS = 100
_WHOLE = (int, Integral)  # int comes first, because the test for Integral is slow


def standard_id(student_id: object) -> str:
    if isinstance(student_id, bool) or not isinstance(student_id, str | Integral):
        raise Refusal('Write your student ID in quotes, like STUDENT_ID = "s1234567".')
    text = _one_spelling(student_id)
    if not 0 < len(text) <= MAX_ID_CHARACTERS:
        raise Refusal(
            f"A student ID has 1 to {MAX_ID_CHARACTERS} characters; this has {len(text)}."
        )
    return text


def standard_term(term: object) -> str:
    if len(text := _one_spelling(term)) > MAX_ID_CHARACTERS or re.search(r'["\\\x00-\x1f]', text):
        raise Refusal(
            f'A term has up to {MAX_ID_CHARACTERS} characters, with no " or \\. Try 2027-spring.'
        )
    return text


def _one_spelling(name: object) -> str:
    """Lower case, without spaces or invisible characters."""
    text = unicodedata.normalize("NFKC", str(name)).casefold()
    return "".join(c for c in text if not c.isspace() and unicodedata.category(c) != "Cf")


class UnfairDraw(Exception):
    """These numbers make a poor question: draw again."""


class Draw:
    """The random choices of one question for one student. They are the same on every computer.

    A question's function is given one, and must take all that is random from it.

    >>> draw = Draw("quiz1", "q1", "s1234567")
    >>> draw.integer(1, 100) == Draw("quiz1", "q1", "s1234567").integer(1, 100)
    True
    >>> sorted(draw.shuffled("abc"))
    ['a', 'b', 'c']
    """

    def __init__(self, homework: str, question: str, student_id: str, term: str = "") -> None:
        self.student_id = student_id
        # No ID holds a space, so no ID can stand for another with a term.
        self._seed = f"{homework}/{question}/{student_id} {term}".rstrip()
        self._turns = itertools.count()
        self.drawn: list[int] = []  # every choice comes down to these

    def integer(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`, both included."""
        if not (isinstance(low, _WHOLE) and isinstance(high, _WHOLE) and low <= high):
            raise Refusal(f"there is no whole number to draw from {low!r} to {high!r}.")
        digest = hashlib.sha256(f"{self._seed}/{next(self._turns)}".encode()).digest()
        self.drawn.append(int(low) + int.from_bytes(digest, "big") % int(high - low + 1))
        return self.drawn[-1]

    def integers(self, low: int, high: int, count: int) -> list[int]:
        """`count` whole numbers from `low` to `high`, which may repeat."""
        return [self.integer(low, high) for _ in range(count)]

    def choice(self, options: Sequence[T]) -> T:
        """One of the options."""
        return options[self.integer(0, len(options) - 1)]

    def choices(self, options: Sequence[T], count: int) -> list[T]:
        """`count` of the options, which may repeat."""
        return [self.choice(options) for _ in range(count)]

    def sample(self, options: Iterable[T], count: int) -> list[T]:
        """`count` of the options, none taken twice."""
        left = list(options)
        return [left.pop(self.integer(0, len(left) - 1)) for _ in range(count)]

    def shuffled(self, options: Sequence[T]) -> list[T]:
        """All the options, in a random order."""
        return self.sample(options, len(options))

    def require(self, condition: object) -> None:
        """Discard what was drawn so far unless the condition holds."""
        if not condition:
            raise UnfairDraw


class Replay(Draw):
    """Makes the choices that another Draw made, whatever ranges and conditions are asked now."""

    def __init__(self, original: Draw) -> None:
        vars(self).update(vars(original), drawn=[])
        self._to_repeat = original.drawn[::-1]

    def integer(self, low: int, high: int) -> int:
        return self._to_repeat.pop() if self._to_repeat else super().integer(low, high)

    def require(self, condition: object) -> None:
        """These numbers have been handed out, so they stand."""
