"""Homework: each student's own numbers, and a check that names the mistake.

A teacher writes questions with the names that are exported here: see docs/teachers.md.

student          Homework: the `hw` object of a notebook
cards            what `hw` shows
assignment       Assignment: a homework's questions, loaded from its question file
question         one question, and how it gets a student's numbers
draws            Draw: the random choices that a student's ID decides
kinds/           Worked, Coded, Built and Written problems
answers          reads answers as people write them
marks            what a check finds
follow_through   marks for a part that is worked rightly from an earlier slip
sealed           a question file with the numbers and no answers
parcel           the cell in which a handout carries its questions
notebook_format  reads a homework notebook without running it
blame            names the line of a question file that failed
questions/       the homework that comes with the course; `toolkit` has its helpers
practice/        practice problems; `working` typesets their solutions
"""

from course_lib.homework.answers import read_choice, read_count, read_counts, read_list, read_number
from course_lib.homework.assignment import Assignment
from course_lib.homework.draws import Draw
from course_lib.homework.kinds import (
    Built,
    Choice,
    Coded,
    Count,
    Equation,
    Faults,
    Mistake,
    Score,
    Table,
    Worked,
    Written,
    WrongCode,
)
from course_lib.homework.student import Homework
from course_lib.refusal import Refusal

__all__ = [
    "Assignment",
    "Built",
    "Choice",
    "Coded",
    "Count",
    "Draw",
    "Equation",
    "Faults",
    "Homework",
    "Mistake",
    "Refusal",
    "Score",
    "Table",
    "Worked",
    "Written",
    "WrongCode",
    "read_choice",
    "read_count",
    "read_counts",
    "read_list",
    "read_number",
]
