"""Lists in a sentence."""

from collections.abc import Sequence


def in_words(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
