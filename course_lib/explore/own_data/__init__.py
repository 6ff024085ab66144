"""Lesson 10's panel, which evaluates a user's own file of predictions.

panels        `own_predictions`, and its controls
file          what a set of answers makes of the file
answers       which answers remain when a control moves
view, charts  the pages and the report, with view.html and report.html
python_code   the script on the Code page

The file is read in `course_lib.files`, and scored in `models/evaluation.py`.
"""
