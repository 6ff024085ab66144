"""Screening for a rare disease: the panels `screening` and `costs`."""
