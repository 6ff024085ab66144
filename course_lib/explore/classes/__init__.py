"""Many classes: the panels `multiclass` and `averages`."""
