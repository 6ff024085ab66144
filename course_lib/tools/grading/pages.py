"""A feedback page for each student; a class report and the written answers for the teacher."""

import re
import statistics
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from course_lib.explore.kit.templating import render
from course_lib.homework import cards
from course_lib.homework.assignment import Assignment
from course_lib.homework.draws import PRACTICE_ID
from course_lib.homework.kinds import Problem
from course_lib.homework.marks import NOT_ATTEMPTED, NOT_YET, RIGHT
from course_lib.tools.grading.results import Result
from course_lib.tools.grading.submissions import LITTER

MOST_MISTAKES_SHOWN = 15


@dataclass(frozen=True)
class QuestionSummary:
    mean: float | None
    counts: list[int]  # right, not yet, not attempted, never ran


def write_feedback(folder: Path, assignment: Assignment, results: list[Result]) -> None:
    available = assignment.marks_available()
    copies: Counter[str] = Counter()
    for result in results:
        if not (result.student and result.file):
            continue
        # The prefix keeps an ID such as "con" from being a name that Windows reserves.
        stem = f"{assignment.name}-" + re.sub(r"[^\w-]", "_", result.student)[:50]
        copies[stem] += 1
        path = folder / (f"{stem}.html" if copies[stem] == 1 else f"{stem} ({copies[stem]}).html")
        total = cards.total(assignment, result.total or 0, available)
        values = {"posed": _posed(assignment, result), "available": available, "total": total}
        _write(path, "feedback", assignment, result=result, **values)


def write_written(path: Path, assignment: Assignment, results: list[Result]) -> None:
    """Every written answer on one page, a question at a time, in the gradebook's order."""
    files = [row for row in results if row.student and row.file and LITTER not in row.notes]
    handed_in = [(row, _posed(assignment, row)) for row in files]
    _write(path, "written", assignment, handed_in=handed_in, available=assignment.marks_available())


def _posed(assignment: Assignment, result: Result) -> dict[str, Problem]:
    questions = assignment.edition(assignment.term, result.sealed).questions
    answered = [*result.marks, *result.written]
    return {name: questions[name].problem(result.student) for name in answered}


def write_report(path: Path, assignment: Assignment, results: list[Result]) -> None:
    counted = _one_for_each_student(results)
    available = assignment.marks_available()
    automatic = {name: marks for name, marks in available.items() if name not in assignment.written}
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
        available=automatic,
        totals=totals,
        median=statistics.median(totals) if totals else None,
        summaries={name: _summary(name, counted) for name in automatic},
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
    page = render(f"tools/grading/templates/{template}.html", assignment=assignment, **values)
    path.write_text(page, encoding="utf-8", errors="replace")
