"""Endless practice: problems with fresh numbers, the homework's checker, and the working.

notebook   `cl.practice`, `cl.your_turn`, `cl.practice_paper` and `cl.check_function`
engine     draws, checks and marks: JSON in and JSON out, for a kernel or for the site
topics     the topics, the problems of each, and the mixed paper's plan
sections   the lessons' sections that problems link to
exercise   one kind of problem, and the section that teaches it
bank/      the short questions, the true-or-false statements and the functions to write
page       the script and the style sheet that show all this, in a notebook and on the site
widget     the kernel's end of that script
"""

from course_lib.homework.practice.notebook import (
    check_function,
    practice,
    practice_paper,
    your_turn,
)

__all__ = ["check_function", "practice", "practice_paper", "your_turn"]
