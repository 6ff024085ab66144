"""A feedback page for each student, and a report on the class for the lecturer."""

import re
import statistics
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from course_lib.homework.assignment import Assignment
from course_lib.homework.draws import PRACTICE_ID
from course_lib.homework.grading.results import Result
from course_lib.homework.grading.submissions import LITTER
from course_lib.homework.marks import NOT_ATTEMPTED, NOT_YET, RIGHT
from course_lib.views.templating import render

MOST_MISTAKES_SHOWN = 15


@dataclass(frozen=True)
class QuestionSummary:
    mean: float | None
    counts: list[int]  # right, not yet, not attempted, never ran


def write_feedback(folder: Path, assignment: Assignment, results: list[Result]) -> None:
    available = assignment.marks_available()
    for result in results:
        if not (result.student and result.file):
            continue
        posed = {name: assignment.questions[name].problem(result.student) for name in result.marks}
        # The prefix keeps an ID such as "con" from being a name that Windows reserves.
        stem = f"{assignment.name}-" + re.sub(r"[^\w-]", "_", result.student)[:50]
        path, copy = folder / f"{stem}.html", 1
        while path.exists():
            path = folder / f"{stem} ({(copy := copy + 1)}).html"
        _write(path, "feedback", assignment, result=result, posed=posed, available=available)


def write_report(path: Path, assignment: Assignment, results: list[Result]) -> None:
    counted = _one_for_each_student(results)
    totals = [result.total or 0 for result in counted]
    mistakes = Counter(
        (name, mistake)
        for result in counted
        for name, mark in result.marks.items()
        for mistake in mark.mistakes
    )
    _write(
        path,
        "report",
        assignment,
        available=assignment.marks_available(),
        totals=totals,
        median=statistics.median(totals) if totals else None,
        summaries={name: _summary(name, counted) for name in assignment.questions},
        mistakes=mistakes.most_common(MOST_MISTAKES_SHOWN),
        to_review=[result for result in results if result.notes and LITTER not in result.notes],
    )


def _one_for_each_student(results: list[Result]) -> list[Result]:
    marked = [result for result in results if result.marks and result.student != PRACTICE_ID]
    best_last = sorted(marked, key=lambda result: result.total or 0)
    return list({result.student: result for result in best_last}.values())


def _summary(question: str, results: list[Result]) -> QuestionSummary:
    marks = [result.marks[question] for result in results if question in result.marks]
    states = Counter(mark.state for mark in marks)
    return QuestionSummary(
        statistics.fmean(mark.earned for mark in marks) if marks else None,
        [states[RIGHT], states[NOT_YET], states[NOT_ATTEMPTED], len(results) - len(marks)],
    )


def _write(path: Path, template: str, assignment: Assignment, **values: Any) -> None:
    page = render(f"homework/{template}.html", assignment=assignment, **values)
    with path.open("x", encoding="utf-8", errors="replace") as file:
        file.write(page)
