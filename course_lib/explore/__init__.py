"""The live panels. Each function returns a `Panel`: controls, and a view that follows them.

A subject has one folder. Its panels.py makes the panels, view.html (with any view.py) lays out
their working, and charts.py draws any charts.

    two_by_two/    binary, counts, f1             thresholds/    threshold
    rare_disease/  screening, costs               classes/       multiclass, averages
    neighbours/    knn, loocv, accuracy_by_k      resampling/    folds, shuffles, overfitting
    leakage/       gene_selection, patients       clusters/      pairs, rand, rename, cluster_map
    expression/    cell_map, project              own_data/      own_predictions
    calibration/   brier, bend, recalibration     net_benefit/   decision_curve
    groups/        subgroups                      transfer/      hospitals, batches, learning_curve
    logistic/      boundary, gradient_descent, one_vs_rest, network
    uncertainty/   interval, comparison, chance, winners_curse

    kit/           what every panel shares
    explain.py     `cl.explain`, which shows a result's working with no controls
    explorer.py    `cl.Explorer`, which makes a panel from your own function
"""

import lazy_loader

# The names are in __init__.pyi. Each loads on first use, so a notebook pays only for what it calls.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
