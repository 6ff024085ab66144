"""Clusterings: the panels `pairs`, `rand`, `rename` and `cluster_map`."""
