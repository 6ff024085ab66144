"""Figures as a student sees them, for comparing with a lesson's prose."""

import re

from course_lib.explore.kit.templating import number


def figure(panel, name):
    """The text of one of the panel's named figures, at its present position."""
    return {label: text for label, text, _ in panel.frame()["figures"]}[name]


def on_show(panel, value):
    """A count or a score as the library writes it. The panel must be showing it now."""
    text = number(value)
    assert re.search(rf"(?<![\d.,]){re.escape(text)}(?![.,]?\d)", repr(panel)), (text, repr(panel))
    return text


def printed(page, pattern):
    """What the pattern's group matches in the output that the lesson's cells print."""
    return re.search(pattern, "".join(run.printed for run in page.runs))[1]
