"""The kinds of problem that a question can set.

problem    what every kind has: the sentences and tables that are shown, the data and the marks
worked     Worked: numbers and choices, worked by hand
parts      Count, Score and Choice: the parts of a worked answer
equation   Equation: one line of a worked problem's working
coded      Coded: a function to write or mend
built      Built: an example to invent
written    Written: a few sentences, which a person marks
"""

from course_lib.homework.kinds.built import Built, Faults
from course_lib.homework.kinds.coded import Coded, WrongCode
from course_lib.homework.kinds.equation import Equation
from course_lib.homework.kinds.parts import Choice, Count, Score
from course_lib.homework.kinds.problem import Problem, Table
from course_lib.homework.kinds.worked import Mistake, Worked
from course_lib.homework.kinds.written import Written

__all__ = [
    "Built",
    "Choice",
    "Coded",
    "Count",
    "Equation",
    "Faults",
    "Mistake",
    "Problem",
    "Score",
    "Table",
    "Worked",
    "Written",
    "WrongCode",
]
