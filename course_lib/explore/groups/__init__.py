"""Scores by group: the panel `subgroups`."""
