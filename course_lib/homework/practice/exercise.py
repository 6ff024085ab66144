"""One kind of practice problem: how its numbers are drawn, and where it is taught."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import cast

from course_lib.homework.assignment import Assignment
from course_lib.homework.draws import Draw
from course_lib.homework.kinds import Worked
from course_lib.homework.practice.sections import Section
from course_lib.homework.question import Question

# No homework can have this name, so no seed can give the numbers of a student's ID.
STREAM = "endless practice"


@dataclass(frozen=True)
class Exercise:
    """`last_answers` makes each of these values of the last part equally likely."""

    name: str
    title: str
    section: Section
    hints: Sequence[str]
    pose: Callable[[Draw], Worked]
    last_answers: Sequence[str] = ()

    def problem(self, seed: str) -> Worked:
        """The same seed always gives the same problem."""
        wanted = Draw(STREAM, f"{self.name} answer", seed).choice(self.last_answers or [None])

        def pose(draw: Draw) -> Worked:
            problem = self.pose(draw)
            draw.require(wanted in (None, problem.parts[-1].right))
            # Homework cannot redraw for a later mistake. Here no known slip earns the marks.
            for slip in problem.later_mistakes:
                draw.require(problem.mark(slip.values).earned < len(slip.values))
            return problem

        question = Question(STREAM, self.name, self.title, self.hints, "", pose)
        return cast(Worked, question.problem(seed))


def exercise(
    title: str, section: Section, *hints: str, last_answers: Sequence[str] = ()
) -> Callable[[Callable[[Draw], Worked]], Exercise]:
    """Makes an Exercise of a function that draws a problem, under the function's name."""
    return lambda pose: Exercise(pose.__name__, title, section, hints, pose, last_answers)


def from_homework(
    homework: Assignment, name: str, section: Section, last_answers: Sequence[str] = ()
) -> Exercise:
    """A homework's question, with numbers from a stream of its own."""
    question = homework.find(name)
    pose = cast(Callable[[Draw], Worked], question.pose)
    key = f"{homework.name}_{name}"
    return Exercise(key, question.title, section, question.hints, pose, last_answers)
