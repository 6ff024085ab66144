"""A user's own file of predictions: the panel `own_predictions`."""
