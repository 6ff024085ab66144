"""Sampling error: the panels `interval`, `comparison`, `chance` and `winners_curse`."""
