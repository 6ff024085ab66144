"""Reads answers as people write them. A Refusal from here is worded for the student."""

import contextlib
import inspect
import math
import os
import re
import reprlib
import unicodedata
from collections.abc import Mapping, Sequence
from decimal import Decimal
from numbers import Real
from typing import Any

from course_lib.files.number_text import read_decimal
from course_lib.metrics.rounding import decimals
from course_lib.refusal import Refusal

MAX_ANSWER_CHARACTERS = 5_000  # of an answer that is kept for a person to read
_THOUSANDS = re.compile(r"[1-9]\d{0,2}([, ]\d{3})+")
_SHORT = reprlib.Repr()
_SHORT.maxlist, _SHORT.maxtuple, _SHORT.maxstring, _SHORT.maxother = 20, 8, 60, 60


def quote(value: object) -> str:
    """A student's value, short enough for a sentence."""
    value = plain(value)
    if isinstance(value, float):
        return decimals(value, 4).rstrip("0").rstrip(".") if abs(value) < 1e12 else f"{value:.4g}"
    if isinstance(value, int) and value.bit_length() > 200:
        return "a huge number"
    return _SHORT.repr(value)


def as_text(answer: Any) -> str:
    """A whole answer, as a feedback page shows it. A function is given as its source."""
    if inspect.isfunction(answer):
        with contextlib.suppress(OSError, SyntaxError):
            return inspect.getsource(answer).strip()[:MAX_ANSWER_CHARACTERS]
    text = inspect.cleandoc(answer) if isinstance(answer, str) else _spelled_out(answer, depth=3)
    return text.strip()[:MAX_ANSWER_CHARACTERS]


def _spelled_out(value: Any, depth: int) -> str:
    value = dict(value) if _by_key(value) else plain(value)
    if depth and isinstance(value, Mapping):
        pairs = list(value.items())[:50]
        return "{" + ", ".join(f"{quote(k)}: {_spelled_out(v, depth - 1)}" for k, v in pairs) + "}"
    if depth and isinstance(value, list):
        return "[" + ", ".join(_spelled_out(item, depth - 1) for item in value[:50]) + "]"
    return "..." if value is ... else quote(value)


class Placeholder:
    """Stands in for an answer, and notes what the `read_` functions expect it to be.

    That is how a sealed handout learns an answer's shape without holding the code that checks it.
    """

    def __init__(self, number: int) -> None:
        self.number = number  # what it is read as
        self.expected: tuple[Any, ...] = ()
        self.items: list[Placeholder] = []


def plain(value: Any) -> Any:
    """Python's own numbers and lists in place of numpy's and pandas'."""
    if isinstance(value, type):
        return value
    if hasattr(value, "to_numpy"):
        value = value.to_numpy()
    return value.tolist() if hasattr(value, "tolist") else value


def is_blank(value: object) -> bool:
    """Is this still the handout's `...`, or nothing but those?"""
    if isinstance(value, Mapping):
        return all(map(is_blank, value.values()))
    if isinstance(value, list | tuple):
        return all(map(is_blank, value))
    return (
        value is ... or value is None or (isinstance(value, str) and not value.strip(".… \t\r\n"))
    )


def read_number(answer: object, *, whole: bool = False) -> float:
    """Read an answer as one number, or raise a `Refusal` that says how to write it.

    It may be a number, or text with a fraction, a percentage or a decimal comma. "undefined" is
    NaN. With `whole=True`, a comma before three digits separates thousands.

    >>> read_number("1/4"), read_number("25%"), read_number("0,25")
    (0.25, 0.25, 0.25)
    """
    if isinstance(answer, Placeholder):
        answer.expected = ("count",) if whole else ("number",)
        return answer.number
    value = plain(answer)
    while isinstance(value, list | tuple) and len(value) == 1:
        value = plain(value[0])
    if isinstance(value, tuple) and [type(item) for item in value] == [int, int]:
        value = "{},{}".format(*value)  # to Python, a bare 0,571 is a pair
    try:
        if isinstance(value, str):
            return _from_text(value, whole)
        if isinstance(value, Real | Decimal) and not isinstance(value, bool):
            return float(value)
    except (ValueError, ArithmeticError):
        pass
    examples = "12" if whole else '0.25, 1/4 or "25%"'
    raise Refusal(f"{quote(answer)} cannot be read as one number. Write it like {examples}.")


def _from_text(text: str, whole: bool) -> float:
    text = unicodedata.normalize("NFKC", text).strip().replace("⁄", "/")
    if text.casefold() == "undefined":
        return math.nan
    if text.count("/") == 1:
        top, bottom = text.removesuffix("%").split("/")
        unit = 100 if text.endswith("%") else 1
        return _from_text(top, whole=True) / _from_text(bottom, whole=True) / unit
    if whole and _THOUSANDS.fullmatch(text):
        return float(re.sub("[, ]", "", text))
    return read_decimal(text)


def read_count(answer: object) -> int:
    """Read an answer as a whole number, zero or more, or raise a `Refusal`.

    >>> read_count("4,970"), read_count(7.0)
    (4970, 7)
    """
    value = read_number(answer, whole=True)
    # The slack is for arithmetic like 0.07 * 100, which is not quite 7.
    if not math.isfinite(value) or value < 0 or abs(value - round(value)) > 1e-6:
        raise Refusal(f"{quote(answer)} is not a count: a whole number, zero or more.")
    return round(value)


def read_list(answer: object, length: int | None = None) -> list[Any]:
    """Read an answer as a list, of `length` values if that is given, or raise a `Refusal`.

    A tuple or a numpy array serves too. The values themselves are not read.

    >>> read_list(("T", "B"), 2)
    ['T', 'B']
    """
    if isinstance(answer, Placeholder):
        answer.expected = ("list", length)
        answer.items = [Placeholder(answer.number) for _ in range(length or answer.number)]
        return answer.items
    value = plain(answer)
    if not isinstance(value, list | tuple | range):
        raise Refusal(f"{quote(answer)} is not a list. Write the values in [square brackets].")
    if length is not None and len(value) != length:
        raise Refusal(f"{length} values are needed, and {quote(answer)} has {len(value)}.")
    if any(item is ... for item in value):
        raise Refusal("Some of the list is still `...`.")
    return [plain(item) for item in value]


def read_counts(answer: object, length: int | None = None) -> list[int]:
    """Read an answer as a list of counts, of `length` if that is given, or raise a `Refusal`.

    >>> read_counts([0, "10", 0, 990.0], 4)
    [0, 10, 0, 990]
    """
    return [read_count(item) for item in read_list(answer, length)]


def read_choice(answer: object, options: Sequence[Any]) -> Any:
    """Read an answer as one of the `options`, or raise a `Refusal` that lists them.

    Letter case and spaces make no difference. A word such as "Model" may be added or left out.

    >>> read_choice("b", ["Model A", "Model B"])
    'Model B'
    >>> read_choice("treat_all", ["treat all", "treat none"])
    'treat all'
    """
    if isinstance(answer, Placeholder):
        answer.expected = ("choice", [str(option) for option in options])
        return options[0]
    value = plain(answer)
    written = value if isinstance(value, str) else quote(value)
    if written in list(options):
        return written
    text, by_spelling = _bare(written), {_bare(str(option)): option for option in options}
    shared_words = os.path.commonprefix([str(option).split() for option in options])
    without_word = re.sub(r"^(test|model|clustering|k=)", "", text)
    for spelling in (text, without_word, _bare("".join(shared_words)) + text):
        if spelling in by_spelling:
            return by_spelling[spelling]
    raise Refusal(f"{quote(answer)} is not {one_of(options)}.")


def one_of(options: Sequence[Any]) -> str:
    return "one of " + ", ".join(f'"{option}"' for option in options)


def _bare(text: str) -> str:
    """Lower case, without whatever joins its words. A minus sign stays."""
    return re.sub(r"[\s_]|(?<=[a-z])-(?=[a-z])", "", text.casefold()).strip(".()")


def _by_key(answer: Any) -> dict[str, Any] | None:
    has_keys = isinstance(answer, Mapping) or type(answer).__name__ == "Series"
    if has_keys and all(isinstance(key, str) for key in dict(answer)):
        return {key.strip().casefold(): value for key, value in dict(answer).items()}
    return None


def stray_keys(answer: Any, names: list[str]) -> str:
    """A sentence on the keys that name no part, if there are any."""
    known = [name.casefold() for name in names]
    stray = " or ".join(quote(key) for key in _by_key(answer) or {} if key not in known)
    return stray and f"There is no part {stray}. The parts are {', '.join(names)}."


def read_parts(answer: Any, names: list[str]) -> dict[str, Any]:
    """Each part's value, from a dictionary, a list in order, or the only part's bare value."""
    if (given := _by_key(answer)) is not None:
        return {name: given.get(name.casefold(), ...) for name in names}
    if len(names) == 1:
        return {names[0]: answer}
    values = plain(answer)
    if isinstance(values, list | tuple) and len(values) == len(names):
        return dict(zip(names, values, strict=True))
    form = ", ".join(f'"{name}": ...' for name in names)
    raise Refusal(f"This question has {len(names)} parts. Answer in the form {{{form}}}.")
