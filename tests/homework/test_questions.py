"""The question banks, against the solution notebooks, scikit-learn and the lecture."""

import hashlib
import json
from pathlib import Path

import numpy as np
import pytest
from sklearn import metrics
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import MinMaxScaler

from course_lib.homework.assignment import Assignment, homework_names, load_assignment
from course_lib.homework.kinds import Built, Coded, Mistake, Score, Worked

IDS = [f"11552{number:05}" for number in range(40)]
PINNED = {
    homework: fingerprints
    for path in (Path(__file__).parent / "frozen").glob("numbers*.json")
    for homework, fingerprints in json.loads(path.read_text("utf-8")).items()
}


def posed(homework, question, student_id):
    return load_assignment(homework).questions[question].problem(student_id)


@pytest.mark.parametrize("homework", homework_names())
def test_right_answers_get_full_marks_and_wrong_methods_fail_by_name(homework, work_through):
    assignment = load_assignment(homework)
    available = assignment.marks_available()
    for student_id in IDS:
        variables = work_through(homework, student_id)
        for name, question in assignment.questions.items():
            problem, where = variables["hw"]._problem(name), (student_id, name)
            mark = problem.mark(variables[question.variable])
            assert (mark.state, mark.earned) == ("right", available[name]), where
            for mistake, answer in wrong_answers(problem):
                mark = problem.mark(answer)
                assert mark.earned < mark.out_of, (*where, mistake)
                assert is_named(mistake, mark), (*where, mistake)


def is_named(mistake, mark):
    """By itself, or as one of the slips that lead to the same value."""
    among_others = any(
        f" {mistake}" in remark.text for remark in mark.remarks if not remark.mistake
    )
    return mark.mistakes == [mistake] or (among_others and not mark.mistakes)


def wrong_answers(problem):
    if isinstance(problem, Coded):
        return [(wrong.name, wrong.function) for wrong in problem.mistakes]
    if isinstance(problem, Built):
        return []
    return [(wrong.name, as_typed(problem, wrong.values)) for wrong in problem.mistakes]


def as_typed(problem, values):
    """Rounded to three decimals, with the other parts left blank."""
    scores = {part.name for part in problem.parts if isinstance(part, Score)}
    return {k: round(float(v), 3) if k in scores else v for k, v in values.items()}


@pytest.mark.parametrize("homework", homework_names())
def test_each_homework_mixes_the_kinds_and_differs_between_students(homework):
    questions = load_assignment(homework).questions.values()
    assert 6 <= len(questions) <= 8
    assert {type(question.problem("practice")) for question in questions} == {Worked, Coded, Built}
    for question in questions:
        assert len(question.hints) >= 2
        assert len({numbers_of(question.problem(student_id)) for student_id in IDS[:30]}) >= 5


def numbers_of(problem):
    if isinstance(problem, Coded):
        return json.dumps([problem.out_of, problem.cases, list(problem.edges.values())])
    return json.dumps([problem.out_of, problem.data, list(problem.asked)])


def fingerprint(homework, question):
    numbers = (numbers_of(posed(homework, question, i)) for i in ["practice", "陳大文", *IDS[:40]])
    return hashlib.sha256("".join(numbers).encode()).hexdigest()[:16]


@pytest.mark.parametrize("homework", homework_names())
def test_released_numbers_never_change(homework):
    """Students hold work done on these. Add a line for a new question; never change one."""
    found = {name: fingerprint(homework, name) for name in load_assignment(homework).questions}
    assert found == PINNED[homework]


def earns_full_marks(problem, answer):
    return problem.mark(answer).state == "right"


def labels_from(table):
    rows, columns = np.indices(np.shape(table))
    return np.repeat(rows.ravel(), np.ravel(table)), np.repeat(columns.ravel(), np.ravel(table))


@pytest.mark.parametrize("student_id", IDS[:3])
class TestAgainstScikitLearn:
    """Its answers are right, and its defaults and other options are the named mistakes."""

    def test_binary(self, student_id):
        problem = posed("hw1", "q1", student_id)
        labels = problem.data["actual"], problem.data["predicted"]
        table = metrics.confusion_matrix(*labels, labels=["M", "B"])
        assert earns_full_marks(problem, table.ravel())
        assert problem.mark(table.T.ravel()).mistakes == ["FP and FN swapped"]
        by_default = metrics.confusion_matrix(*labels).ravel()
        assert problem.mark(by_default).mistakes == ["the wrong positive class"]

        problem = posed("hw1", "q2", student_id)
        labels = labels_from(problem.data["table"])
        p, r, f1, _ = metrics.precision_recall_fscore_support(*labels, average="binary")
        assert earns_full_marks(problem, [p, r, f1])
        assert problem.mark([p, r, (p + r) / 2]).mistakes == ["F1 as an arithmetic mean"]

    def test_imbalance(self, student_id):
        problem = posed("hw2", "q1", student_id)
        actual, predicted = labels_from(problem.data["table"])
        accuracy = metrics.accuracy_score(actual, predicted)
        balanced = metrics.balanced_accuracy_score(actual, predicted)
        assert earns_full_marks(problem, [accuracy, np.mean(actual == 1), balanced])

    def test_averages(self, student_id):
        problem = posed("hw3", "q3", student_id)
        labels = labels_from(problem.data["table"])
        weighted, macro = (metrics.recall_score(*labels, average=a) for a in ["weighted", "macro"])
        summed = metrics.multilabel_confusion_matrix(*labels).sum(axis=0)
        pooled = summed.trace() / summed.sum()
        assert earns_full_marks(problem, [weighted, pooled])
        assert problem.mark([macro, pooled]).mistakes == ["macro for micro"]
        assert problem.mark([weighted, weighted]).mistakes == ["the other year's micro-average"]

        def macro_precision(table):
            labels = labels_from(table)
            return metrics.precision_score(*labels, average="macro", zero_division=np.nan)

        assert earns_full_marks(posed("hw3", "q5", student_id), macro_precision)

    def test_neighbours(self, student_id):
        problem = posed("hw4", "q1", student_id)
        data = problem.data
        training = np.column_stack([data["ages"], data["glucoses"]])
        scale = MinMaxScaler().fit(training).transform
        new, first = scale([[data["new_age"], data["new_glucose"]], training[0]])
        assert earns_full_marks(problem, [*new, np.abs(new - first).max()])

        problem = posed("hw4", "q2", student_id)
        X, y = np.array(problem.data["distances"]), problem.data["labels"]
        models = [KNeighborsClassifier(k, metric="precomputed") for k in (1, 3)]
        one, three = (cross_val_score(model, X, y, cv=LeaveOneOut()).mean() for model in models)
        assert earns_full_marks(problem, [one, three, 1 if one > three else 3])
        on_training = [model.fit(X, y).score(X, y) for model in models]
        assert problem.mark([*on_training, ...]).mistakes == ["a point as its own neighbour"]

    def test_pairs(self, student_id):
        problem = posed("hw5", "q1", student_id)
        labels = problem.data["actual"], problem.data["predicted"]
        ordered = metrics.cluster.pair_confusion_matrix(*labels).ravel()[::-1]
        rand = metrics.rand_score(*labels)
        assert earns_full_marks(problem, [*ordered // 2, rand])
        assert problem.mark([*ordered, rand]).mistakes == ["ordered pairs"]


@pytest.mark.parametrize(
    ("homework", "question", "case", "expected"),
    [
        ("hw1", "q5", (list("YNYYYN"), list("YNNYNY"), "Y"), 0.571),
        ("hw2", "q3", (0.001, 0.95, 0.95), 0.019),
        ("hw4", "q5", ([[1, 1, 1], [1, 0]],), 0.75),
        ("hw5", "q3", ([[2, 1], [0, 2]],), 0.6),
    ],
)
def test_the_lectures_figures(homework, question, case, expected):
    assert round(float(posed(homework, question, "practice").right(*case)), 3) == expected


@pytest.mark.parametrize(
    ("homework", "question", "build", "mistake"),
    [
        ("hw1", "q6", lambda d: [[1, 1, 1, 1]] * 2, "the wrong number of samples"),
        ("hw1", "q6", lambda d: [[0, 3, d["ill"], d["healthy"] - 3]] * 2, "FP and FN swapped"),
        ("hw1", "q6", lambda d: [[d["ill"], 0, 0, d["healthy"]]] * 2, "accuracy off target"),
        ("hw2", "q7", lambda d: [0, 0, 5, d["people"] - 5], "a class left empty"),
        ("hw2", "q7", lambda d: [1, 0, 999, d["people"] - 1000], "specificity off target"),
        ("hw2", "q7", lambda d: [9, 0, 1, d["people"] - 10], "precision off target"),
        ("hw3", "q7", lambda d: np.diag(d["sizes"]), "macro recall off target"),
        ("hw3", "q7", lambda d: [[n, 0, 0] for n in d["sizes"]], "a class never found"),
        ("hw3", "q7", lambda d: [d["sizes"], [0] * 3, [0] * 3], "rows and columns swapped"),
        (
            "hw4",
            "q6",
            lambda d: [range(d["responders"]), range(50, 50 + d["non_responders"])],
            "a patient predicted rightly",
        ),
        (
            "hw4",
            "q6",
            lambda d: [range(d["responders"]), range(d["non_responders"])],
            "two patients with one value",
        ),
        ("hw5", "q5", lambda d: d["actual"], "a label is right"),
        (
            "hw5",
            "q5",
            lambda d: ["B" if x == "T" else "T" for x in d["actual"]],
            "the grouping changed",
        ),
        ("hw5", "q6", lambda d: [d["cells"]], "Rand index off target"),
        ("hw5", "q6", lambda d: [1] * d["cells"], "a group too small"),
    ],
)
def test_an_example_that_misses_a_condition_is_told_which(homework, question, build, mistake):
    for student_id in IDS[:20]:
        problem = posed(homework, question, student_id)
        mark = problem.mark(build(problem.data))
        assert (mark.earned, mark.mistakes) == (0, [mistake])


def test_a_question_that_can_never_be_fair_says_so():
    assignment = Assignment("hw9", "Test")

    @assignment.question("q1", "Unfair", hints=[])
    def unfair(draw):
        return Worked(parts=[Score("x", 0.5)], mistakes=[Mistake("lucky", "", x=0.501)])

    with pytest.raises(ValueError, match="none of 10,000 draws was fair"):
        assignment.questions["q1"].problem("practice")
