"""The 2×2 table: the panels `binary`, `counts` and `f1`."""
