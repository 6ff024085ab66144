"""True or false? Each idea has a true wording and a false one, and a draw picks between them."""

from course_lib.homework import Choice, Draw, Mistake, Worked
from course_lib.homework.practice import sections
from course_lib.homework.practice.exercise import Exercise

STATEMENTS: list[Exercise] = []


def _add(name: str, section: sections.Section, true: str, false: str, hint: str, why: str) -> None:
    def pose(draw: Draw) -> Worked:
        right, wrong = draw.shuffled(["true", "false"])
        return Worked(
            shown=true if right == "true" else false,
            parts=[Choice("answer", right, ["true", "false"])],
            labels={"answer": "This is"},
            working=[why, f"So the statement is {right}."],
            mistakes=[Mistake("", why, answer=wrong)],
        )

    STATEMENTS.append(Exercise(f"idea_{name}", "True or false?", section, [hint], pose))


_add(
    "miss",
    sections.COUNTS,
    true="An ill patient whom the model calls healthy is a false negative.",
    false="An ill patient whom the model calls healthy is a false positive.",
    hint="Ill is the positive class. What did the model say?",
    why="The model said negative, and it was wrong. That is a false negative, or a miss.",
)
_add(
    "sensitivity",
    sections.SCORES,
    true="Sensitivity is another name for recall.",
    false="Sensitivity is another name for precision.",
    hint="Sensitivity is measured on the people who are ill.",
    why="Sensitivity and recall are both TP / (TP + FN). The clinical name for precision is "
    "positive predictive value.",
)
_add(
    "true_negatives",
    sections.BLIND_SPOTS,
    true="If only TN grows, precision, recall and F1 all stay the same.",
    false="If only TN grows, F1 rises.",
    hint="Write down the formulas, and look for TN.",
    why="TN is not in the formula of precision, of recall or of F1, so none of them changes.",
)
_add(
    "harmonic",
    sections.F1,
    true="If precision and recall differ, F1 is nearer to the lower one.",
    false="F1 is always halfway between precision and recall.",
    hint="Try a precision of 0.01 and a recall of 1.",
    why="F1 is the harmonic mean, which is nearer to the lower score. A precision of 0.01 and a "
    "recall of 1 give an F1 of about 0.02.",
)
_add(
    "positive_class",
    sections.POSITIVE_CLASS,
    true="Taking the other class as positive can change F1, although no prediction changes.",
    false="F1 is the same whichever class is taken as positive.",
    hint="Which count becomes TP when the classes change places?",
    why="The old TN becomes TP. F1 uses TP but not TN, so it can change. Always say which class "
    "is positive.",
)
_add(
    "lower_threshold",
    sections.THRESHOLD,
    true="Lowering the threshold can never lower the recall.",
    false="Raising the threshold is a way to miss fewer of the ill.",
    hint="A patient is flagged if their risk score is at or above the threshold.",
    why="A lower threshold flags everyone who was flagged before, and perhaps others. So it "
    "misses fewer of the ill, or the same number.",
)
_add(
    "accuracy_misleads",
    sections.BASELINE,
    true="A model can have an accuracy of 99% and find none of the ill.",
    false="A model with an accuracy of 99% must find most of the ill.",
    hint="Suppose that 1 person in 100 is ill.",
    why="If 1 person in 100 is ill, calling everyone healthy has an accuracy of 99% and a recall "
    "of 0.",
)
_add(
    "prevalence",
    sections.FALSE_ALARMS,
    true="With the same sensitivity and specificity, a test has a lower precision where the "
    "disease is rarer.",
    false="With the same sensitivity and specificity, a test has the same precision in every "
    "population.",
    hint="Which group do the false alarms come from?",
    why="Where the disease is rarer, there are fewer ill people to give true alarms, and more "
    "healthy people to give false ones. So precision falls.",
)
_add(
    "prescreening",
    sections.COSTS,
    true="If a miss is deadly and a second test is cheap, high recall matters more than high "
    "accuracy.",
    false="Of two screening tests, the one with the higher accuracy is always the better choice.",
    hint="Does accuracy treat a miss and a false alarm differently?",
    why="Accuracy counts both kinds of error equally. When a miss costs far more than a false "
    "alarm, a test with high recall can be better, even if its accuracy is lower.",
)
_add(
    "balanced",
    sections.BASELINE,
    true="A model that calls everyone healthy has a balanced accuracy of 0.5.",
    false="A model that calls everyone healthy has a high balanced accuracy if the disease is "
    "rare.",
    hint="Work out its recall and its specificity.",
    why="Its recall is 0 and its specificity is 1. Their mean is 0.5, however rare the disease is.",
)
_add(
    "auc",
    sections.AUC,
    true="The AUC does not depend on the choice of a threshold.",
    false="Choosing a better threshold raises the AUC.",
    hint="What does one point of the ROC curve stand for?",
    why="The ROC curve has a point for every threshold. Choosing a threshold picks one point, and "
    "does not change the area.",
)
_add(
    "macro",
    sections.AVERAGES,
    true="In a macro-average, a rare class counts as much as a common one.",
    false="In a macro-average, a large class counts for more than a small one.",
    hint="Are the class sizes in its formula?",
    why="A macro-average is the plain mean of the classes' scores. In the weighted average, a "
    "large class counts more.",
)
_add(
    "weighted",
    sections.AVERAGES,
    true="The mean of the recalls, weighted by class size, equals the accuracy.",
    false="The plain mean of the classes' recalls always equals the accuracy.",
    hint="What is a class's recall times its size?",
    why="Recall × size is the number of a class's samples that are right. Adding these up and "
    "dividing by all the samples gives the accuracy. The plain mean ignores the sizes.",
)
_add(
    "pooled",
    sections.POOLED,
    true="With six classes, the pooled one-vs-rest accuracy is above 0.5 even if every prediction "
    "is wrong.",
    false="With six classes, the pooled one-vs-rest accuracy is 0 if every prediction is wrong.",
    hint="In how many of the six tables is a wrong sample an error?",
    why="A wrong sample is an error in two tables, and a true negative in the other four. So the "
    "pooled accuracy is at least 4/6.",
)
_add(
    "other_classes",
    sections.ONE_VS_REST,
    true="With class A as positive, a B that is called C is a true negative.",
    false="With class A as positive, a B that is called C is a false negative.",
    hint="This table asks only whether a sample is A.",
    why="The sample is not A, and it was not called A. In the table for A it is a true negative.",
)
_add(
    "knn_classes",
    sections.ONE_VS_REST,
    true="KNN works for three classes with no change.",
    false="For three classes, KNN needs a separate model for each class.",
    hint="What do the K nearest samples do?",
    why="The K nearest samples vote, and a vote works for any number of classes. It is logistic "
    "regression that fits one model for each class.",
)
_add(
    "scaling",
    sections.KNN,
    true="Scaling the features can change which sample is the nearest.",
    false="Scaling the features never changes which sample is the nearest.",
    hint="Compare height in metres with weight in kilograms.",
    why="Without scaling, the feature with the largest numbers decides the distance. Scaling "
    "changes how much each feature counts, so it can change the nearest sample.",
)
_add(
    "knn_stores",
    sections.KNN,
    true="KNN must keep its training samples in order to predict.",
    false="KNN learns a weight for each feature, and then no longer needs its training samples.",
    hint="What does KNN compare a new sample with?",
    why="KNN learns no weights. It measures the distance from a new sample to the training "
    "samples, so it must store them.",
)
_add(
    "own_neighbour",
    sections.LEAVE_ONE_OUT,
    true="In leave-one-out, the sample that is held out is not one of its own neighbours.",
    false="In leave-one-out with K = 1, each sample is its own nearest neighbour.",
    hint="Is the held-out sample in that round's training set?",
    why="The held-out sample is predicted from the other samples only. If it could vote for "
    "itself, K = 1 would always be right.",
)
_add(
    "rounds",
    sections.LEAVE_ONE_OUT,
    true="Leave-one-out on 50 samples has 50 rounds, and each trains on 49 samples.",
    false="Leave-one-out on 50 samples has 49 rounds, and each trains on 50 samples.",
    hint="How often is each sample held out?",
    why="Each of the 50 samples is held out once, and the other 49 are that round's training set.",
)
_add(
    "hyperparameter",
    sections.FOUR_PEOPLE,
    true="K can be chosen by cross-validation on the training data alone.",
    false="K should be chosen by its accuracy on the test data.",
    hint="What must test data be kept for?",
    why="Cross-validation holds out parts of the training data, so it needs no other data. Test "
    "data that helped to choose K can no longer give a fair score.",
)
_add(
    "weights",
    sections.PURPOSE,
    true="Cross-validation judges a method. It does not train the weights of a logistic "
    "regression.",
    false="Cross-validation is the procedure that trains the weights of a logistic regression.",
    hint="What happens to the weights at the start of each round?",
    why="The model learns new weights in each round, by gradient descent. Cross-validation only "
    "scores the method, so that you can compare it with others.",
)
_add(
    "held_once",
    sections.FOLDS,
    true="In 5-fold cross-validation, each sample is held out exactly once.",
    false="In 5-fold cross-validation, each sample is held out five times.",
    hint="How many folds does one sample belong to?",
    why="Each sample is in one fold. It is held out in that fold's round, and is used for "
    "training in the other four.",
)
_add(
    "special_case",
    sections.FOLDS,
    true="Leave-one-out is n-fold cross-validation with as many folds as samples.",
    false="Leave-one-out is n-fold cross-validation with only one fold.",
    hint="How many samples are in each fold of leave-one-out?",
    why="In leave-one-out each fold holds one sample, so there are as many folds as samples.",
)
_add(
    "report_mean",
    sections.FOLDS,
    true="The usual result of cross-validation is the mean of the folds' scores.",
    false="The usual result of cross-validation is the score of the best fold.",
    hint="Why do the folds' scores differ?",
    why="The folds' scores differ by chance. The best one tends to be too high, so we report "
    "their mean.",
)
_add(
    "selection",
    sections.SELECTION_LEAK,
    true="Choosing genes by their labels before the split can make random data look predictive.",
    false="It is safe to choose the best genes on all the samples, if you cross-validate "
    "afterwards.",
    hint="Did the held-out samples help to choose the genes?",
    why="The held-out samples' labels helped to choose the genes, and that is a leak. Choose the "
    "genes inside each round, from the training folds only.",
)
_add(
    "patients",
    sections.PATIENT_LEAK,
    true="All the biopsies of one patient should be in the same fold.",
    false="The biopsies of one patient should be spread evenly over the folds.",
    hint="Will the model be used on new biopsies, or on new patients?",
    why="If a patient has both training and held-out biopsies, the model can score well by "
    "recognising that patient. That says nothing about new patients.",
)
_add(
    "names",
    sections.CLUSTER_NAMES,
    true="Renaming the clusters does not change the Rand index.",
    false="The Rand index is 1 only if each cluster has the same name as its real group.",
    hint="What does the Rand index ask about a pair?",
    why="The Rand index asks only whether two samples are together or apart. The clusters' names "
    "are never used.",
)
_add(
    "truth",
    sections.PAIRS,
    true="To judge a clustering by the Rand index, you need the real groups.",
    false="The Rand index can judge one clustering by itself, with no labels to compare it with.",
    hint="What do the rows of the table of pairs stand for?",
    why="The Rand index compares two groupings of the same samples. To judge a clustering, the "
    "other grouping is the truth.",
)
_add(
    "pair_count",
    sections.PAIRS,
    true="Ten cells make 45 pairs.",
    false="Ten cells make 90 pairs.",
    hint="Is C1 with C2 the same pair as C2 with C1?",
    why="Each of the 10 cells has 9 partners, but that counts every pair twice. There are 10 × 9 "
    "/ 2 = 45 pairs.",
)
_add(
    "merged",
    sections.PAIRS,
    true="Two cells of different types in one cluster are a false positive pair.",
    false="Two cells of different types in one cluster are a false negative pair.",
    hint="For pairs, the positive class is being together.",
    why="The clustering says that they belong together, which is a positive answer, and it is "
    "wrong. That is a false positive.",
)
_add(
    "useless",
    sections.CHANCE,
    true="Giving every cell its own cluster can score a high Rand index.",
    false="Giving every cell its own cluster always scores a Rand index of 0.",
    hint="Which pairs does that clustering get right?",
    why="It is correct for every pair from two different real groups. With many real groups of "
    "similar size, that is most of the pairs, so the index is high.",
)
_add(
    "boundary",
    sections.SIGMOID,
    true="A logistic regression gives the probability 0.5 where its weighted sum is 0.",
    false="A logistic regression gives the probability 0 where its weighted sum is 0.",
    hint="Put t = 0 into 1 / (1 + exp(−t)).",
    why="At t = 0, the sigmoid is 1 / (1 + 1) = 0.5.",
)
_add(
    "descent",
    sections.DESCENT,
    true="Gradient descent learns the weights, and you choose the learning rate.",
    false="Gradient descent learns the learning rate, and you choose the weights.",
    hint="Which of them changes at each step?",
    why="Each step changes the weights. The learning rate is a hyper-parameter, which sets the "
    "size of the steps.",
)
_add(
    "one_model_each",
    sections.ONE_MODEL_EACH,
    true="With one logistic model for each class, the highest value wins even if it is below 0.5.",
    false="With one logistic model for each class, a class can win only with a value above 0.5.",
    hint="What would the answer be if every value were below 0.5?",
    why="The prediction is the class with the highest value. All the values may be below 0.5.",
)
_add(
    "replacement",
    sections.BOOTSTRAP,
    true="A bootstrap resample can hold the same patient more than once.",
    false="A bootstrap resample holds every patient exactly once, in a new order.",
    hint="Would a new order change the accuracy?",
    why="A resample is drawn with replacement. Some patients appear several times, and others not "
    "at all.",
)
_add(
    "large_p",
    sections.MCNEMAR,
    true="A large p-value does not show that two models are equally accurate.",
    false="A p-value of 0.6 shows that two models are equally accurate.",
    hint="What p-value would a study of three patients give?",
    why="A large p-value says only that chance could explain the difference. There may be too few "
    "patients to show a real one.",
)
_add(
    "curse",
    sections.WINNERS_CURSE,
    true="The best of many validation scores tends to be higher than that model's true score.",
    false="The best of many validation scores is a fair estimate of that model's true score.",
    hint="Why was that score picked?",
    why="Each score is partly due to chance, and chance tends to have helped the highest. Score "
    "that model on data that had no part in the choice.",
)
_add(
    "fill",
    sections.CLEANING,
    true="The mean that replaces a missing value should come from the training samples only.",
    false="The mean that replaces a missing value should come from all the samples, test samples "
    "included.",
    hint="Is that mean learnt from data?",
    why="The mean is learnt from data, like any other part of the model. Test samples must have "
    "no part in it.",
)
_add(
    "test_once",
    sections.FINAL_TEST,
    true="A test set should be scored once, after every choice has been made.",
    false="If the test score is poor, you can change the model and report its new test score as a "
    "fair estimate.",
    hint="What has the test set then helped to do?",
    why="A test set that guides a change has helped to choose the model. Its score then tends to "
    "be too high.",
)
_add(
    "compare",
    sections.OWN_BASELINE,
    true="To judge an accuracy of 96%, you need to know how large the largest class is.",
    false="An accuracy of 96% is good on any data.",
    hint="What would a model score that always gives one answer?",
    why="If 96% of the samples are in one class, always answering that class scores 96%. Compare "
    "every score with its baseline.",
)
_add(
    "ranking",
    sections.RECALIBRATION,
    true="A model can have a high AUC and still give probabilities that are far too high.",
    false="A high AUC shows that a model's probabilities can be trusted.",
    hint="Does the AUC change if every probability is halved?",
    why="The AUC depends only on the order of the risk scores. Whether the probabilities are "
    "right is a separate question, called calibration.",
)
_add(
    "treat_all",
    sections.NET_BENEFIT,
    true="A model with a high AUC can have a lower net benefit than treating everyone.",
    false="A model with a high AUC always has a higher net benefit than treating everyone.",
    hint="Think of a very low threshold, where a miss costs far more than a false alarm.",
    why="At a low threshold, a few misses can cost more than all the false alarms that the model "
    "avoids.",
)
_add(
    "spectrum",
    sections.SPECTRUM,
    true="A test's sensitivity can fall in a hospital whose patients have milder disease.",
    false="A test's sensitivity is the same in every hospital, because prevalence is not in its "
    "formula.",
    hint="Are all ill patients equally easy to find?",
    why="Mild cases are harder to find than severe ones, so sensitivity depends on the kind of "
    "patient. This is the spectrum effect.",
)
_add(
    "batch",
    sections.BATCH,
    true="If all the ill were measured on one machine and all the healthy on another, shuffled "
    "cross-validation cannot reveal it.",
    false="Shuffled cross-validation protects a study against batch effects.",
    hint="Which machines are in the fold held out?",
    why="Every shuffled fold has the same link between the machine and the label. A model that "
    "learns the machine still scores well.",
)
