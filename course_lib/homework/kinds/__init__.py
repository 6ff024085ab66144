"""The three kinds of problem: work out values, write or mend a function, build an example."""

from course_lib.homework.kinds.built import Built, Faults
from course_lib.homework.kinds.coded import Coded, WrongCode
from course_lib.homework.kinds.problem import Problem, Table
from course_lib.homework.kinds.worked import Choice, Count, Mistake, Score, Worked

__all__ = [
    "Built",
    "Choice",
    "Coded",
    "Count",
    "Faults",
    "Mistake",
    "Problem",
    "Score",
    "Table",
    "Worked",
    "WrongCode",
]
