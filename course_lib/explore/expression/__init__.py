"""A gene expression matrix: the panels `cell_map` and `project`."""
