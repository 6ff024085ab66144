"""One question, and how it gets a student's numbers."""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from course_lib.homework.answers import as_text
from course_lib.homework.blame import QuestionError, blaming, place
from course_lib.homework.draws import PRACTICE_ID, TRIAL_IDS, Draw, Replay, UnfairDraw
from course_lib.homework.follow_through import with_follow_through
from course_lib.homework.kinds import Problem, Worked
from course_lib.homework.marks import NOT_YET, ON_PRACTICE_NUMBERS, RIGHT, Mark, Remark
from course_lib.refusal import Refusal

Pose = Callable[[Draw], Problem]
MAX_DRAWS = 10_000
_PRACTICE_REMARK = Remark(
    NOT_YET,
    "This would be right for the practice ID. If you worked it out before you put in your own ID, "
    "run `hw.show` again to see your numbers.",
    ON_PRACTICE_NUMBERS,
)


@dataclass(frozen=True)
class Question:
    """A question of a homework. `pose` is the teacher's function, which makes a Problem."""

    homework: str
    name: str
    title: str
    hints: Sequence[str]
    function: str  # the name of the function that is asked for, if one is
    pose: Pose
    term: str = ""
    sealed: bool = False
    corrected: "Question | None" = None  # the same question, after the teacher's later edits

    @property
    def variable(self) -> str:
        """The name under which the notebook keeps the answer."""
        return self.function or f"{self.name}_answer"

    @property
    def place(self) -> str:
        code = self.pose.__code__
        return place(code.co_filename, code.co_firstlineno, self.name)

    def blamed(self, student_id: str = "") -> contextlib.AbstractContextManager[None]:
        code = self.pose.__code__
        return blaming(code.co_filename, self.name, code.co_firstlineno, student_id)

    def problem(self, student_id: str) -> Problem:
        """The question with this student's numbers."""
        if self.sealed and student_id != PRACTICE_ID:
            # A sealed handout cannot draw numbers, so it lends each student a trial ID's.
            student_id = self._stream(student_id).choice(TRIAL_IDS)
        draw = self._stream(student_id)
        with self.blamed(student_id):
            for _ in range(MAX_DRAWS):
                draw.drawn.clear()
                with contextlib.suppress(UnfairDraw):
                    problem = self.pose(draw)
                    if not isinstance(problem, Problem):
                        raise Refusal("it must return a Worked, Coded, Built or Written.")
                    if problem.is_fair():
                        problem.corrected = self._posed_again(problem, draw)
                        return problem
            raise Refusal(
                f"none of {MAX_DRAWS:,} draws was fair. Does one of its wrong methods always give "
                "the right answer, or the same as another? Can every `draw.require` be met?"
            )

    def _posed_again(self, handed: Problem, draw: Draw) -> Problem | None:
        """The corrected question with the same numbers, if it can still ask the same thing."""
        if not self.corrected:
            return None
        try:
            again = self.corrected.pose(Replay(draw))
            again.is_fair()  # it need not be, but this raises if the problem is malformed
        except Exception:  # the edited question was not written for these numbers
            return None
        asks = [(type(each), list(each.asked), each.out_of) for each in (handed, again)]
        return again if asks[0] == asks[1] and again.has_numbers_of(handed) else None

    def _stream(self, student_id: str) -> Draw:
        # A stream for each question, so that adding one cannot change another's numbers.
        return Draw(self.homework, self.name, student_id, self.term)

    def mark(self, problem: Problem, answer: Any) -> Mark:
        """Mark an answer. Where the question was corrected later, the better mark counts."""
        versions = [(self.corrected, problem.corrected), (self, problem)]
        marks, failures = [], []
        for question, posed in versions:
            try:
                if question and posed:
                    marks.append(question._mark(posed, answer))
            except QuestionError as error:
                failures.append(error)
        if not marks:
            raise failures[0]
        return replace(max(marks, key=lambda mark: mark.earned), answer=as_text(answer))

    def _mark(self, problem: Problem, answer: Any) -> Mark:
        with self.blamed():
            mark = problem.mark(answer)
            if not isinstance(problem, Worked):
                return mark
            may_be_practice = (self.sealed or not mark.mistakes) and problem.is_far_off(answer)
            if may_be_practice and self.problem(PRACTICE_ID).mark(answer).state == RIGHT:
                return (
                    mark
                    if mark.mistakes
                    else replace(mark, remarks=[_PRACTICE_REMARK, *mark.remarks])
                )
            return with_follow_through(problem, answer, mark) if self.sealed else mark
