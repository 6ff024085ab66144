"""Counts and scores. One 2×2 table serves samples, classes and pairs."""
