"""Formulas as MathML, which a browser draws with no script."""

import re

from bs4 import BeautifulSoup, Tag
from latex2mathml.converter import convert

from course_lib.refusal import Refusal

# In |x|, a browser would take the first bar for "divides", and stretch the second.
_BAR = re.compile('<mo(?: stretchy="false")?>&#x0007C;</mo>')
_BREAK_BEFORE = ("=", "≈", "<", ">", "≤", "≥", "+", "−")
MOST_UNBROKEN = 20  # letters, of a formula within a sentence
_OPENING, _CLOSING = ("(", "[", "{"), (")", "]", "}")


def inline_formula(latex: str) -> str:
    """A formula within a sentence. A long one can wrap, as a displayed one does."""
    equations = _equations(latex, "inline")
    parts = [part for pieces in equations for piece in pieces for part in piece]
    if sum(map(_letters, parts)) <= MOST_UNBROKEN:
        return _mathml(latex, "inline")
    return "&emsp;".join(_wrapping(pieces, "false") for pieces in equations)


def _mathml(latex: str, display: str) -> str:
    try:
        mathml = convert(latex, display=display)
    except Exception:  # its many errors share no base class
        raise Refusal(f"the formula ${latex}$ cannot be typeset") from None
    mathml = _BAR.sub('<mo stretchy="false" lspace="0" rspace="0">|</mo>', mathml)
    # A browser takes <mtext> for a space, and would then leave none round the + of "TP + FN".
    return re.sub("<mtext>([^<]*)</mtext>", r'<mi mathvariant="normal">\1</mi>', mathml)


def displayed_formula(latex: str) -> str:
    """A formula on its own line, which wraps on a phone."""
    equations = _equations(latex, "block")
    spans = "".join(f"<span>{_wrapping(pieces, 'true')}</span>" for pieces in equations)
    widest = max(sum(map(_letters, piece)) for pieces in equations for piece in pieces)
    return f'<span class="formula scrolls" style="--letters: {max(widest, 1):.0f}">{spans}</span>'


def _equations(latex: str, display: str) -> list[list[list[Tag]]]:
    r"""Browsers do not break MathML into lines, so it is cut into equations, and those into pieces.

    An equation ends at \quad or \qquad. A piece begins at a sign that is outside all brackets.
    """
    row = BeautifulSoup(_mathml(latex, display), "html.parser").select("math > mrow > *")
    equations: list[list[list[Tag]]] = [[[]]]
    depth, previous = 0, None
    for part in row:
        sign = part.get_text()
        if depth == 0 and part.name == "mspace" and part.get("width") in ("1em", "2em"):
            equations.append([[]])
            previous = None
            continue
        if depth == 0 and part.name == "mo" and sign in _BREAK_BEFORE and _is_operand(previous):
            part["form"] = "infix"
            equations[-1].append([])
        equations[-1][-1].append(part)
        depth += (sign in _OPENING) - _closes(part)
        previous = part
    return equations


def _wrapping(pieces: list[list[Tag]], displaystyle: str) -> str:
    rows = ("".join(map(str, piece)) for piece in pieces)
    math = f'<math displaystyle="{displaystyle}">'
    return "<wbr>".join(f"{math}<mrow>{row}</mrow></math>" for row in rows)


def _letters(part: Tag) -> float:
    """Its width, roughly. From this, the style sheet makes a wide piece small enough to fit."""
    widths = [_letters(child) for child in part.find_all(True, recursive=False)]
    if not widths:
        text = part.get_text()
        is_operator = part.name == "mo" and text not in "()[],"
        return 2 if is_operator else len(text) + 0.25 * sum(map(str.isupper, text))
    return (
        max(widths) + 0.5
        if part.name in ("mfrac", "mtable")
        else sum(widths) + 2 * (part.name == "msqrt")
    )


def _is_operand(part: Tag | None) -> bool:
    return part is not None and (part.name != "mo" or _closes(part))


def _closes(part: Tag) -> bool:
    """In (a + b)², the closing bracket is the base of the power."""
    base = part.find(True) if part.name in ("msup", "msub", "msubsup") else part
    return base is not None and base.get_text() in _CLOSING
