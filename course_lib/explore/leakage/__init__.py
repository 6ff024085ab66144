"""Data leakage: the panels `gene_selection` and `patients`."""
