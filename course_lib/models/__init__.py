"""Classifiers, and the methods that judge them.

The lecture's methods. Start with by_hand, which is plain Python:

    by_hand           K nearest neighbours and leave-one-out, step by step
    knn               `KNN`: the same for many samples, with `fit` and `predict`
    loocv             `choose_k`: leave-one-out cross-validation for each K
    cross_validation  `cross_validate`: n-fold cross-validation of any model
    folds             deals the samples into folds
    logistic          `LogisticRegression`
    descent           gradient descent step by step, and a small neural network

Beyond the lecture:

    bootstrap         `bootstrap`: a confidence interval for any score
    comparison        `compare`: is one model really better than another?
    selection         choosing genes, with and without data leakage
    k_curves          overfitting and the winner's curse, for KNN
    transfer          training in some hospitals and testing in others
    validation        the ranking and the calibration of one set of probabilities
    evaluation        all the scores of a user's own predictions, for lesson 10
    expression_*      the steps from a gene expression matrix to a result, for lesson 9

Checks of the input, and the parts that make large data quick:

    settings, features, distance_table, metric_functions
    classifier, scaling, distance, neighbour_search, fast_loocv, tally, resampling
"""
