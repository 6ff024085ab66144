"""Net benefit: the panel `decision_curve`."""
