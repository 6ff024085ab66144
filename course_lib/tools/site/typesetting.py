"""Formulas as MathML, which a browser draws with no script."""

import re

from bs4 import BeautifulSoup, Tag
from latex2mathml.converter import convert

from course_lib.refusal import Refusal

# In |x|, a browser would take the first bar for "divides", and stretch the second.
_BAR = re.compile('<mo(?: stretchy="false")?>&#x0007C;</mo>')
_BREAK_BEFORE = ("=", "≈", "+", "−")
_OPENING, _CLOSING = ("(", "[", "{"), (")", "]", "}")


def inline_formula(latex: str) -> str:
    """A formula within a sentence."""
    return _mathml(latex, "inline")


def _mathml(latex: str, display: str) -> str:
    try:
        mathml = convert(latex, display=display)
    except Exception:  # its many errors share no base class
        raise Refusal(f"the formula ${latex}$ cannot be typeset") from None
    mathml = _BAR.sub('<mo stretchy="false" lspace="0" rspace="0">|</mo>', mathml)
    # A browser takes <mtext> for a space, and would then leave none round the + of "TP + FN".
    return re.sub("<mtext>([^<]*)</mtext>", r'<mi mathvariant="normal">\1</mi>', mathml)


def displayed_formula(latex: str) -> str:
    r"""A formula on its own line.

    Browsers do not break MathML into lines, so it is cut into pieces that can wrap on a phone:
    first at each \quad or \qquad, and then before an =, + or − that is outside all brackets.
    """
    row = BeautifulSoup(_mathml(latex, "block"), "html.parser").select("math > mrow > *")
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
    spans = "".join(f"<span>{'<wbr>'.join(map(_piece, pieces))}</span>" for pieces in equations)
    widest = max(sum(map(_letters, piece)) for pieces in equations for piece in pieces)
    return f'<span class="formula scrolls" style="--letters: {max(widest, 1):.0f}">{spans}</span>'


def _piece(parts: list[Tag]) -> str:
    return f'<math displaystyle="true"><mrow>{"".join(map(str, parts))}</mrow></math>'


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
