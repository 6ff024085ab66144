"""A problem's working as HTML, the same in a notebook, on the site and on paper.

The styles are inline, so the HTML needs no style sheet, script or font.
"""

from collections.abc import Iterable

from markupsafe import Markup, escape

from course_lib.explore.kit.templating import macros
from course_lib.homework.kinds.equation import Equation
from course_lib.homework.kinds.worked import Step


def working_html(steps: Iterable[Step]) -> Markup:
    """Sentences, equations and tables, in order. All their text is escaped.

    >>> "1 &lt; 2" in working_html(["1 < 2", Equation("recall", "1 / 2", 0.5)])
    True
    """
    template = macros("homework/working.html")
    return Markup("\n").join(
        template.equation([(sign, _typeset(side)) for sign, side in step.written])
        if isinstance(step, Equation)
        else template.sentence_or_table(step)
        for step in steps
    )


def _typeset(text: str) -> Markup:
    """The text with each `top / bottom` stacked."""
    terms = _terms(text)
    done: list[Markup] = []
    while terms:
        if len(terms) > 2 and terms[1] == "/":
            top, bottom = (_typeset(_unbracketed(term)) for term in (terms[0], terms[2]))
            done.append(macros("homework/working.html").fraction(top, bottom))
            del terms[:3]
        else:
            done.append(_typeset_term(terms.pop(0)))
    return Markup(" ").join(done)


def _typeset_term(term: str) -> Markup:
    start, end = term.find("("), term.rfind(")")
    if not 0 <= start < end or _unbracketed(term[start : end + 1]) == term[start : end + 1]:
        return escape(term)
    before, inside, after = term[:start], _typeset(term[start + 1 : end]), term[end + 1 :]
    if before == "√" and not after:
        return macros("homework/working.html").root(inside)
    return Markup("{}({}){}").format(before, inside, after)


def _terms(text: str) -> list[str]:
    """The text, split at each space that is outside all brackets."""
    terms, depth = [""], 0
    for character in text:
        depth += (character == "(") - (character == ")")
        if character == " " and depth == 0:
            terms.append("")
        else:
            terms[-1] += character
    return [term for term in terms if term]


def _unbracketed(term: str) -> str:
    """The term without a pair of brackets that encloses all of it."""
    if not (term.startswith("(") and term.endswith(")")):
        return term
    closes_early = any(term.count("(", 0, n) == term.count(")", 0, n) for n in range(1, len(term)))
    return term if closes_early else term[1:-1]
