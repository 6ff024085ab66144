"""From scores to predictions: the panel `threshold`."""
