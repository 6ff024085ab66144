"""Probabilities: the panels `brier`, `bend` and `recalibration`."""
