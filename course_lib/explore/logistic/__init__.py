"""Logistic regression: the panels `boundary`, `one_vs_rest`, `gradient_descent` and `network`."""
