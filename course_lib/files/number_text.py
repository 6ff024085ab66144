"""Numbers as people write them. This module needs only the standard library."""

from unicodedata import normalize


def with_decimal_point(text: str) -> str:
    """The text with ordinary digits, an ordinary minus sign, and a point for a decimal comma.

    >>> with_decimal_point("−０,5")
    '-0.5'
    """
    return normalize("NFKC", text).replace("−", "-").replace(",", ".")


def read_decimal(text: str) -> float:
    """The number in a text. A comma is a decimal mark. Other text raises ValueError.

    >>> read_decimal("0,25"), read_decimal("12.5 %"), read_decimal("2.5e-1")
    (0.25, 0.125, 0.25)
    """
    plain = with_decimal_point(text).strip()
    return float(plain[:-1]) / 100 if plain.endswith("%") else float(plain)
