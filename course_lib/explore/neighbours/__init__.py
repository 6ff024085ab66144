"""K nearest neighbours: the panels `knn`, `loocv` and `accuracy_by_k`."""
