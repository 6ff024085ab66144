"""The lessons' sections that practice links to. A test compares them with the lessons' headings."""

from typing import NamedTuple

LESSONS = {
    1: "01_binary_metrics",
    2: "02_imbalance_and_screening",
    3: "03_multiclass_aggregation",
    4: "04_loocv_choosing_k",
    5: "05_n_fold_cross_validation",
    6: "06_rand_index",
    7: "07_logistic_regression",
    8: "08_is_the_difference_real",
    9: "09_gene_expression_project",
    10: "10_your_own_predictions",
    11: "11_calibration",
    12: "12_another_hospital",
}


class Section(NamedTuple):
    """A heading in a lesson. With no heading, it is the whole lesson."""

    lesson: int
    heading: str = ""

    @property
    def href(self) -> str:
        """The address from another lesson, with the anchor that Jupyter gives the heading."""
        anchor = f"#{self.heading.replace(' ', '-')}" if self.heading else ""
        return f"{LESSONS[self.lesson]}.ipynb{anchor}"

    @property
    def title(self) -> str:
        return f"Lesson {self.lesson}" + (f": {self.heading}" if self.heading else "")


COUNTS = Section(1, "Six people, by hand")
SCORES = Section(1, "Six scores")
POSITIVE_CLASS = Section(1, "Edit the predictions")
BLIND_SPOTS = Section(1, "What each score cannot see")
F1 = Section(1, "F1 is not the plain mean")
THRESHOLD = Section(1, "Real data: choosing a threshold")
MCC = Section(1, "The Matthews correlation coefficient")

BASELINE = Section(2, "A model that does nothing")
FALSE_ALARMS = Section(2, "When most alarms are false")
NPV = Section(2, "Can you trust a negative result?")
COSTS = Section(2, "Which test would you choose?")
AUC = Section(2, "Real data: every threshold at once")

ONE_VS_REST = Section(3, "One class against the rest")
KAPPA = Section(3, "Cohen's kappa")
AVERAGES = Section(3, "From six scores to one")
POOLED = Section(3, "The other micro-average")

KNN = Section(4, "KNN in three steps")
LEAVE_ONE_OUT = Section(4, "Leave one out")
FOUR_PEOPLE = Section(4, "What four people cannot show")
CHOOSING_K = Section(4, "Training, validation and test data")

FOLDS = Section(5, "Fourteen lumps, by hand")
OVERFITTING = Section(5, "Memorise or generalise?")
SELECTION_LEAK = Section(5, "Leak 1: choosing genes before the split")
PATIENT_LEAK = Section(5, "Leak 2: one patient on both sides")
PURPOSE = Section(5, "What cross-validation is for")

CLUSTER_NAMES = Section(6, "Names mean nothing")
PAIRS = Section(6, "Ask about pairs")
CROSS_TABLE = Section(6, "A shortcut")
CHANCE = Section(6, "Is 0.6 a good score?")
SILHOUETTE = Section(6, "The silhouette")
ENTROPY = Section(6, "Entropy and mutual information")

SIGMOID = Section(7, "The weighted sum and the sigmoid")
DESCENT = Section(7, "Let the data set the weights")
ONE_MODEL_EACH = Section(7, "Many classes: one model each")

BOOTSTRAP = Section(8, "The bootstrap, by hand")
MCNEMAR = Section(8, "Two models, the same patients")
PERMUTATION = Section(8, "What does chance score?")
WINNERS_CURSE = Section(8, "The winner's curse")

CLEANING = Section(9, "Clean")
FINAL_TEST = Section(9, "Evaluate, once")

OWN_FILE = Section(10, "Now your own file")
OWN_BASELINE = Section(10, "Is 96% good?")

BRIER = Section(11, "The Brier score")
RECALIBRATION = Section(11, "Repair it: recalibration")
NET_BENEFIT = Section(11, "Does it help the patient? Net benefit")

SPECTRUM = Section(12, "The spectrum effect")
BATCH = Section(12, "A batch effect that cross-validation cannot see")
GROUPS = Section(12, "Who is missed?")
REVIEW = Section(12, "Recap: twelve questions for any paper")
