"""Counts and scores. The same 2×2 table counts samples, one class against the rest, and pairs.

The lecture's arithmetic, in plain Python. Read it in this order:

    formulas        accuracy, precision, recall, F1 and the other scores of a 2×2 table
    binary          `confusion`: counts samples into that table
    multiclass      a table of many classes, and the macro- and micro-averages
    pairs           the Rand index: counts pairs of samples into the 2×2 table

Beyond the lecture, with numpy:

    roc             scores in place of labels: the ROC curve and the AUC
    calibration     whether probabilities are right: the Brier score and the calibration line
    net_benefit     whether acting on a model does more good than harm
    groups          a 2×2 table for each group, such as each hospital
    intervals       Wilson's confidence interval for a proportion

Checks of the input, and other support:

    labels          checks labels, and counts how often two occur together
    columns         the same for arrays and Series, which it also pairs sample by sample
    printed_matrix  checks a confusion matrix that was typed in
    scoring         what may be given as `metric=`
    ties            when two scores count as equal
    rounding        how a score is rounded for display
"""
