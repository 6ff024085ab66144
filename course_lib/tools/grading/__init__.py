"""Grading: `submissions` are read, `workers` pass each to `nbval_run`, whose kernel runs `probe`,
and the `results` become a `gradebook` and `pages`.
"""
