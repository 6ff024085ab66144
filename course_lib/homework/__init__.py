"""Homework: personal numbers, feedback that names the mistake, and grading."""

from course_lib.homework.student import Homework

__all__ = ["Homework"]
