"""Finds a written answer that a student typed in a text cell or a comment, and not in quotes."""

import re

from course_lib.homework.answers import MAX_ANSWER_CHARACTERS
from course_lib.homework.question import Question
from course_lib.tools.editions import Edition
from course_lib.tools.grading.submissions import Submission


def misplaced_answer(submission: Submission, question: Question, edition: Edition) -> str:
    """The lines beside the question that the handout did not have, or "" if there are none."""
    names_it = re.compile(rf"""["']{question.name}["']|\b{question.variable}\b""")
    places = [place for place, code in submission.cells.items() if names_it.search(code)]
    if not places:
        return ""
    first, last = places[0], places[-1]
    while first - 1 in submission.texts:
        first -= 1
    while last + 1 in submission.texts:
        last += 1
    handed_out = {line.strip() for cell in edition.cells for line in cell.source.splitlines()}
    lines = []
    for place in range(first, last + 1):
        lines += submission.texts.get(place, "").splitlines()
        lines += re.findall(r"(?m)^ *#.*", submission.cells.get(place, ""))
    typed = [line.strip("# ") for line in lines if line.strip() not in handed_out]
    text = "\n".join(filter(None, typed))[:MAX_ANSWER_CHARACTERS]
    return text and f"[{question.variable} is blank. This was typed beside it:]\n{text}"
