"""The `hw` object of a homework notebook."""

import copy
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from typing import Any, ClassVar, Protocol

from course_lib.homework import cards, parcel
from course_lib.homework.answers import as_text
from course_lib.homework.assignment import (
    SHIPPED,
    Assignment,
    course_around,
    load_assignment,
    question_files,
    standard_name,
)
from course_lib.homework.draws import PRACTICE_ID, standard_id
from course_lib.homework.kinds import Problem
from course_lib.homework.marks import DONE, Mark
from course_lib.homework.question import Question
from course_lib.homework.sealed import form_of, has_right_form
from course_lib.refusal import Refusal


class Unfinished(AssertionError):
    """Some questions are not right yet. Raising is what makes nbval fail the notebook."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]  # IPython shows this in place of a traceback


class Observer(Protocol):
    """Whoever runs a notebook in order to mark it. Its questions replace the notebook's."""

    assignment: Assignment

    def opened(self, edition: Assignment, student_id: str) -> None: ...

    def checked(self, question: Question, student_id: str, mark: Mark) -> None: ...


class Homework:
    """One student's copy of a homework, with the numbers that their ID decides.

    `name` says which homework, such as "hw1". Letter case and spaces in `student_id` make no
    difference. `course build` writes `term` and `sealed` into a handout: leave them as they are.

    >>> hw = Homework("hw1", "s1234567")
    >>> data = hw.data("q3")
    >>> mark = hw.check("q3", 1 / (2 / data.f1 - 1 / data.precision))
    q3: right, 1 of 1
    >>> mark.earned
    1
    """

    _observer: ClassVar[Observer | None] = None

    def __init__(
        self,
        name: str,
        student_id: str | int = PRACTICE_ID,
        *,
        term: str = "",
        sealed: bool = False,
    ) -> None:
        observer = self._observer
        self._marker = observer if observer and observer.assignment.is_called(name) else None
        found = self._marker.assignment if self._marker else _find(name, sealed)
        self._assignment = found.edition(term, sealed)
        self.student_id = standard_id(student_id)
        self._marks: dict[str, Mark] = {}  # of each question's latest check
        self._problems: dict[str, Problem] = {}
        self._hints_taken: Counter[str] = Counter()
        if self._marker:
            self._marker.opened(self._assignment, self.student_id)

    def show(self, question: str) -> None:
        """Show your numbers for a question, and the form that its answer takes."""
        asked = self._assignment.find(question)
        self._show(cards.problem(asked, self._problem(question), self.student_id))

    def data(self, question: str) -> SimpleNamespace:
        """The numbers that `show` shows, for use in code, as in `hw.data("q1").actual`."""
        return SimpleNamespace(**copy.deepcopy(self._problem(question).data))

    def check(self, question: str, answer: Any) -> Mark:
        """Say whether an answer is right and, if not, what seems to have gone wrong.

        A sealed homework says only whether the answer has the right form. The result has `.state`,
        `.earned` and `.out_of`.
        """
        asked, problem = self._assignment.find(question), self._problem(question)
        mark = asked.mark(problem, answer)
        if self._marker:
            self._marker.checked(asked, self.student_id, mark)
        if asked.sealed:  # in grading too, or a loop could try every choice
            mark = replace(form_of(problem).mark(answer), answer=mark.answer)
        self._marks[asked.name] = mark
        self._show(cards.mark(asked, mark))
        return mark

    def hint(self, question: str) -> None:
        """Show one more hint each time. Hints cost no marks."""
        asked = self._assignment.find(question)
        self._hints_taken[asked.name] += 1
        self._show(cards.hints(asked, self._hints_taken[asked.name]))

    def finish(self) -> None:
        """Show the score table, and raise unless each answer is right, or ready to be marked."""
        available = {name: self._problem(name).out_of for name in self._assignment.questions}
        states = dict.fromkeys(available, "not checked")
        states |= {name: mark.state for name, mark in self._marks.items()}
        if self._assignment.sealed:
            for name in self._changed_since_checked(sys._getframe(1).f_globals):
                del self._marks[name]
                variable = self._assignment.questions[name].variable
                states[name] = f"`{variable}` has changed since its check, so check it again"
        left = [f"{name} ({state})" for name, state in states.items() if state not in DONE]
        self._show(
            cards.scores(self._assignment, self.student_id, self._marks, available, not left)
        )
        if left:
            raise Unfinished(f"Still to do: {', '.join(left)}.")

    def _changed_since_checked(self, variables: dict[str, Any]) -> list[str]:
        """The questions whose variable now holds another answer, which grading would mark."""
        changed = []
        for name, mark in self._marks.items():
            value = variables.get(self._assignment.questions[name].variable)
            if has_right_form(self._problem(name), value) and as_text(value) != mark.answer:
                changed.append(name)
        return changed

    def _show(self, card: cards.Card) -> None:
        if not self._marker:  # nobody is watching a notebook that is being marked
            card.show()

    def _problem(self, question: str) -> Problem:
        asked = self._assignment.find(question)
        if asked.name not in self._problems:
            self._problems[asked.name] = asked.problem(self.student_id)
        return self._problems[asked.name]

    def __repr__(self) -> str:
        return f"Homework({self._assignment.name!r}, {self.student_id!r})"

    def _repr_html_(self) -> str:
        return cards.welcome(self._assignment, self.student_id)


def _find(name: str, sealed: bool) -> Assignment:
    """What the handout carries; or, for a solution, its teacher's file; or a shipped homework."""
    if packed := parcel.carried.get(standard_name(name)):
        return parcel.carried_assignment(standard_name(name), packed, sealed=sealed)
    course = course_around(Path.cwd())
    known = question_files(SHIPPED) | question_files(course)
    advice = "Run the notebook's first cell, which holds its questions, and then this one again."
    if sealed:
        raise Refusal(advice)
    if standard_name(name) not in known:
        raise Refusal(f"There is no homework {name!r} here, only {', '.join(known)}. {advice}")
    return load_assignment(name, course)
