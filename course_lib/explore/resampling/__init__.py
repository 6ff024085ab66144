"""n-fold cross-validation: the panels `folds`, `shuffles` and `overfitting`."""
