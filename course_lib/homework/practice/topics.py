"""The topics, the problems of each, and the plan of the mixed paper."""

from dataclasses import dataclass

from course_lib.homework.practice import sections
from course_lib.homework.practice.bank import binary, classes, later, pairs, validation
from course_lib.homework.practice.bank.statements import STATEMENTS
from course_lib.homework.practice.exercise import Exercise, from_homework
from course_lib.homework.questions import hw1, hw2, hw3, hw4, hw5, hw6, hw7
from course_lib.metrics.labels import spelling
from course_lib.refusal import Refusal

SHORT = [
    found
    for module in (binary, classes, validation, pairs, later)
    for found in vars(module).values()
    if isinstance(found, Exercise)
]
_FROM_HOMEWORK = [
    from_homework(hw1.homework, "q1", sections.COUNTS),
    from_homework(hw1.homework, "q2", sections.SCORES),
    from_homework(hw1.homework, "q3", sections.F1),
    from_homework(hw1.homework, "q7", sections.BLIND_SPOTS),
    from_homework(hw2.homework, "q1", sections.BASELINE),
    from_homework(hw2.homework, "q2", sections.FALSE_ALARMS),
    from_homework(hw2.homework, "q4", sections.COSTS),
    from_homework(hw2.homework, "q5", sections.AUC),
    from_homework(hw3.homework, "q1", sections.ONE_VS_REST),
    from_homework(hw3.homework, "q2", sections.AVERAGES),
    from_homework(hw3.homework, "q3", sections.POOLED),
    from_homework(hw3.homework, "q4", sections.POOLED),
    from_homework(hw3.homework, "q8", sections.AVERAGES),
    from_homework(hw4.homework, "q1", sections.KNN),
    from_homework(hw4.homework, "q2", sections.LEAVE_ONE_OUT, last_answers=["1", "3"]),
    from_homework(hw4.homework, "q3", sections.FOLDS),
    from_homework(hw4.homework, "q7", sections.CHOOSING_K),
    from_homework(hw5.homework, "q1", sections.PAIRS),
    from_homework(hw5.homework, "q2", sections.CROSS_TABLE),
    from_homework(hw5.homework, "q7", sections.PAIRS),
    from_homework(hw6.homework, "q1", sections.SIGMOID),
    from_homework(hw6.homework, "q2", sections.DESCENT),
    from_homework(hw6.homework, "q4", sections.BOOTSTRAP),
    from_homework(hw6.homework, "q5", sections.MCNEMAR),
    from_homework(hw6.homework, "q8", sections.WINNERS_CURSE),
    from_homework(hw7.homework, "q1", sections.CLEANING),
    from_homework(hw7.homework, "q3", sections.BRIER),
    from_homework(hw7.homework, "q4", sections.RECALIBRATION),
    from_homework(hw7.homework, "q5", sections.NET_BENEFIT, last_answers=["model", "treat all"]),
    from_homework(hw7.homework, "q7", sections.GROUPS, last_answers=["below", "unclear"]),
    from_homework(hw7.homework, "q8", sections.REVIEW),
]
EXERCISES = {each.name: each for each in [*SHORT, *_FROM_HOMEWORK, *STATEMENTS]}


@dataclass(frozen=True)
class Topic:
    """What one lesson teaches."""

    name: str
    title: str
    lesson: int

    @property
    def section(self) -> sections.Section:
        return sections.Section(self.lesson)

    @property
    def calculations(self) -> list[Exercise]:
        return [each for each in SHORT + _FROM_HOMEWORK if each.section.lesson == self.lesson]

    @property
    def statements(self) -> list[Exercise]:
        return [each for each in STATEMENTS if each.section.lesson == self.lesson]


_TITLES = {
    "binary": "Binary metrics",
    "screening": "Imbalance and screening",
    "multiclass": "Many classes",
    "loocv": "KNN and leave-one-out",
    "folds": "n-fold cross-validation",
    "rand": "The Rand index",
    "logistic": "Logistic regression",
    "uncertainty": "Intervals and tests",
    "expression": "Gene expression",
    "own_data": "Your own predictions",
    "calibration": "Calibration and net benefit",
    "transfer": "Another hospital",
}
TOPICS = {name: Topic(name, title, n) for n, (name, title) in enumerate(_TITLES.items(), 1)}

PAPER_MINUTES = 30
# For each topic of the lecture, about four minutes of calculation: one question from each list.
# The paper adds one true-or-false statement to each topic.
PAPER = {
    "binary": [[binary.counts, binary.f1], [binary.scores, binary.more_scores]],
    "screening": [[binary.screening], [binary.baseline, binary.costs]],
    "multiclass": [[classes.one_vs_rest], [classes.averages, classes.pooled]],
    "loocv": [[validation.scaling, validation.distance, validation.vote], [validation.choose_k]],
    "folds": [[validation.folds], [validation.rounds]],
    "rand": [[pairs.pairs]],
}
# The paper keeps to the lecture, so it leaves out the statements on these sections.
BEYOND_THE_LECTURE = [
    sections.THRESHOLD,
    sections.AUC,
    sections.SELECTION_LEAK,
    sections.PATIENT_LEAK,
    sections.CHANCE,
]


def find_topic(topic: object) -> Topic:
    """A topic by its name, or by its lesson's number."""
    for each in TOPICS.values():
        if spelling(str(topic)) in (spelling(each.name), str(each.lesson)):
            return each
    raise Refusal(f"There is no topic {topic!r}. Choose from {', '.join(TOPICS)}.")


def topic_of(section: sections.Section) -> Topic:
    return find_topic(section.lesson)
