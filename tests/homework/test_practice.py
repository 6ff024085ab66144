"""Practice: every working is recomputed, and the engine is used as a page uses it."""

import json
import math
import re
import subprocess
import sys
from collections import Counter
from functools import cache

import nbformat
import numpy as np
import pytest
from scipy import stats
from sklearn import metrics
from sklearn.model_selection import KFold, LeaveOneOut, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import MinMaxScaler

from course_lib.homework import Choice, Equation, Refusal, Worked
from course_lib.homework.assignment import homework_names, load_assignment
from course_lib.homework.kinds.equation import figure
from course_lib.homework.practice import check_function, practice, practice_paper, your_turn
from course_lib.homework.practice.bank.functions import FUNCTIONS
from course_lib.homework.practice.engine import answer
from course_lib.homework.practice.notebook import METADATA_KEY
from course_lib.homework.practice.topics import EXERCISES, PAPER, PAPER_MINUTES, SHORT, TOPICS
from course_lib.tools.notebook_files import NOTEBOOKS

SEEDS = [str(number) for number in range(1, 31)]
CALCULATIONS = [each.name for topic in TOPICS.values() for each in topic.calculations]


@cache
def drawn(exercise):
    return [EXERCISES[exercise].problem(seed) for seed in SEEDS]


def ask(may_run_code=False, **request):
    return json.loads(json.dumps(answer(request, may_run_code=may_run_code)))


def typed(values):
    return {name: figure(value).replace(",", "") for name, value in values.items()}


def right_answers(problem):
    return typed({part.name: part.right for part in problem.parts})


def calculated(side):
    """What a calculator makes of a side as it is printed, or None if it holds symbols."""
    text = re.sub(r"(?<=\d),(?=\d{3})", "", side)
    text = re.sub(r"\|(.*)\|", r"abs(\1)", text)
    for sign, python in [("−", "-"), ("×", "*"), ("²", "**2"), ("√", "sqrt")]:
        text = text.replace(sign, python)
    if re.search(r"[^\d\s.,()+*/-]", re.sub(r"(abs|sqrt|ln|exp|C)\(", "(", text)):
        return None
    return eval(text, {"sqrt": math.sqrt, "ln": math.log, "exp": math.exp, "C": math.comb})


def check_working(problem):
    steps = problem.steps()
    results = []
    for equation in (step for step in steps if isinstance(step, Equation)):
        sides = [(sign, calculated(side)) for sign, side in equation.written[1:]]
        numbers = [(sign, value) for sign, value in sides if value is not None]
        exact = equation.sides[-1]
        if not isinstance(exact, str):
            is_rounded = False
            for sign, value in numbers:
                is_rounded |= sign == "≈"
                assert value == pytest.approx(exact, abs=0.00075 if is_rounded else 1e-9), equation
            results.append(exact)
    words = " ".join(step for step in steps if isinstance(step, str))
    for part in problem.parts:
        if isinstance(part, Choice):
            assert re.search(rf"\b{part.right}\b", words), part
        else:
            assert any(math.isclose(r, part.right, abs_tol=1e-9) for r in results), part
    last = problem.parts[-1]
    if isinstance(last, Choice):
        assert re.search(rf"\b{last.right}\b[^.]*\.$", steps[-1])
    else:
        assert results[-1] == pytest.approx(last.right, abs=1e-9)


@pytest.mark.parametrize("exercise", CALCULATIONS)
def test_each_step_of_a_working_is_right_and_it_ends_on_the_accepted_answer(exercise):
    for problem in drawn(exercise):
        check_working(problem)
        assert problem.task
        assert problem.mark(right_answers(problem)).state == "right"
    assert (
        len({repr([problem.task, problem.shown]) for problem in drawn(exercise)}) > len(SEEDS) / 2
    )


def test_every_worked_question_of_the_homework_is_practised_on_other_numbers():
    for homework in homework_names():
        for name, question in load_assignment(homework).questions.items():
            if isinstance(question.problem("1"), Worked):
                own = [question.problem(seed).data for seed in SEEDS[:3]]
                assert own != [problem.data for problem in drawn(f"{homework}_{name}")[:3]]


def test_no_choice_can_be_guessed():
    for exercise in EXERCISES:
        for place, part in enumerate(drawn(exercise)[0].parts):
            if isinstance(part, Choice):
                answers = Counter(problem.parts[place].right for problem in drawn(exercise))
                assert max(answers.values()) <= 0.8 * len(SEEDS), (exercise, part.name, answers)


def _from_counts(d):
    counts = [d["tp"], d["fn"], d["fp"], d["tn"]]
    return np.repeat([1, 1, 0, 0], counts), np.repeat([1, 0, 1, 0], counts)


def _from_table(table):
    rows, columns = np.indices(np.shape(table))
    return np.repeat(rows.ravel(), np.ravel(table)), np.repeat(columns.ravel(), np.ravel(table))


def _scores(labels, *names):
    return [getattr(metrics, f"{name}_score")(*labels) for name in names]


def _pairs(*labels):
    ordered = metrics.pair_confusion_matrix(*labels).ravel()[::-1]
    return [*ordered // 2, metrics.rand_score(*labels)]


def _left_out(d, k):
    model = KNeighborsClassifier(k, metric="precomputed")
    return cross_val_score(model, np.array(d["distances"]), d["labels"], cv=LeaveOneOut()).mean()


def _pooled(d):
    actual = np.arange(d["cells"]) % d["types"]
    predicted = (actual + (np.arange(d["cells"]) < d["wrong"])) % d["types"]
    summed = metrics.multilabel_confusion_matrix(actual, predicted).sum(axis=0)
    return [summed.trace() / summed.sum()]


def _rounds(d):
    splits = list(KFold(d["folds"]).split(range(d["patients"])))
    return [len(splits[0][1]), len(splits[0][0]), len(splits) * d["settings"]]


ORACLES = {
    "counts": lambda d: metrics.confusion_matrix(*d.values(), labels=["Yes", "No"]).ravel(),
    "scores": lambda d: _scores(_from_counts(d), "accuracy", "precision", "recall"),
    "more_scores": lambda d: [
        metrics.recall_score(*_from_counts(d), pos_label=0),
        *_scores(_from_counts(d), "f1", "balanced_accuracy"),
    ],
    "f1": lambda d: [stats.hmean(list(d.values()))],
    "threshold": lambda d: _scores(
        [d["actual"], np.array(d["risks"]) >= d["threshold"]], "precision", "recall"
    ),
    "mcc": lambda d: [metrics.matthews_corrcoef(*_from_counts(d))],
    "npv": lambda d: [metrics.precision_score(*_from_counts(d), pos_label=0)],
    "auc": lambda d: [
        metrics.roc_auc_score([1] * 3 + [0] * len(d["healthy"]), d["ill"] + d["healthy"])
    ],
    "one_vs_rest": lambda d: metrics.multilabel_confusion_matrix(*_from_table(d["table"]))[
        d["which"]
    ].ravel()[::-1],
    "kappa": lambda d: _scores(_from_table(d["table"]), "cohen_kappa"),
    "averages": lambda d: [np.mean(d["recalls"]), np.average(d["recalls"], weights=d["sizes"])],
    "pooled": _pooled,
    "scaling": lambda d: MinMaxScaler().fit(np.c_[d["training"]]).transform([[d["new"]]])[0],
    "distance": lambda d: [
        metrics.pairwise_distances([d["P1"]], [d["P2"]], metric=name)[0, 0]
        for name in ["chebyshev", "manhattan", "euclidean"]
    ],
    "vote": lambda d: [
        KNeighborsClassifier(k).fit(np.c_[d["distances"]], d["labels"]).predict([[0]])[0]
        for k in (1, 3, 5)
    ],
    "leave_one_out": lambda d: [_left_out(d, 1)],
    "choose_k": lambda d: [one := _left_out(d, 1), three := _left_out(d, 3), 1 + 2 * (three > one)],
    "rounds": _rounds,
    "pairs": lambda d: _pairs(*d.values()),
    "cross_table": lambda d: _pairs(*_from_table(d["table"])),
    "silhouette": lambda d: [
        metrics.silhouette_samples(np.c_[d["left"] + d["right"]], [0, 0, 0, 1, 1])[
            d["left"].index(d["cell"])
        ]
    ],
    "entropy": lambda d: [stats.entropy(d["sizes"])],
    "brier": lambda d: [metrics.brier_score_loss(d["Outcome"], d["Risk"])],
}


@pytest.mark.parametrize("exercise", ORACLES)
def test_the_short_questions_accept_scikit_learns_answers(exercise):
    for problem in drawn(exercise)[:4]:
        values = list(ORACLES[exercise](problem.data))
        names = [part.name for part in problem.parts][-len(values) :]
        assert problem.mark(dict(zip(names, values, strict=True))).earned == len(values)


@cache
def anchors(file):
    cells = nbformat.read(NOTEBOOKS / file, as_version=4).cells
    text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    return [heading.replace(" ", "-") for heading in re.findall(r"^#+ (.*)$", text, re.MULTILINE)]


def test_every_link_leads_to_one_heading_of_its_lesson():
    sections = {each.section for each in [*EXERCISES.values(), *FUNCTIONS.values()]}
    targets = [section.href.split("#", 1) for section in sections]
    assert [(file, anchor) for file, anchor in targets if anchors(file).count(anchor) != 1] == []
    assert all(topic.calculations and topic.statements for topic in TOPICS.values())


def test_a_wrong_answer_gets_its_name_beside_its_box_and_a_link():
    problem, request = drawn("screening")[0], {"exercise": "screening", "seed": "1"}
    tp, fp = problem.parts[0].right, problem.data["healthy"] - problem.parts[1].right
    answers = {"tp": f' "{tp}" ', "fp": f"{fp:,}", "precision": f"{tp}/{tp + fp}"}
    parts = ask(do="check", answers=answers, **request)["parts"]
    assert parts["tp"] == {"state": "right", "remark": ""}
    assert "Specificity as the false-alarm rate" in parts["fp"]["remark"]
    assert "Your method is right" in parts["precision"]["remark"]
    assert ask(do="again", **request)["section"]["href"].startswith("02_")


def test_what_is_typed_stays_text():
    answers = {"tp": "<img src=x>", "fp": "", "precision": "1/0"}
    mark = ask(do="check", exercise="screening", seed="1", answers=answers)
    assert [part["state"] for part in mark["parts"].values()] == [
        "not yet",
        "not attempted",
        "not yet",
    ]
    assert not mark["has_error"]
    assert "&lt;img" in mark["parts"]["tp"]["remark"]


def test_the_mix_leans_to_errors_and_keeps_to_what_the_student_has_met():
    results = {name: [1] * 10 for name in PAPER} | {"folds": [0] * 10, "expression": [1, 0]}
    topics = Counter(ask(do="draw", seed=str(n), results=results)["topic"] for n in range(150))
    assert set(topics) == set(results)
    assert topics["folds"] > 2 * max(topics[name] for name in PAPER if name != "folds")


def test_a_topic_keeps_to_itself_and_repeats_only_when_it_must():
    for topic in TOPICS:
        recent = []
        for seed in SEEDS[:5]:
            problem = ask(do="draw", topic=topic, seed=seed, recent=recent)
            recent.append(problem["exercise"])
            assert problem["topic"] == topic
        assert len(set(recent)) == min(
            5, len(TOPICS[topic].calculations + TOPICS[topic].statements)
        )


def test_the_paper_is_scored_by_topic():
    problems = ask(do="paper", seed="5")["problems"]
    answers = {
        each["exercise"]: right_answers(EXERCISES[each["exercise"]].problem("5"))
        for each in problems
        if each["topic"] != "rand"
    }
    scores = ask(do="mark_paper", seed="5", answers=answers)["scores"]
    assert {name: s["earned"] / s["out_of"] for name, s in scores.items()} == {
        name: name != "rand" for name in PAPER
    }
    assert sum(s["out_of"] for s in scores.values()) == sum(len(p["parts"]) for p in problems)
    assert f"{len(problems)} questions" in repr(practice_paper())


@pytest.mark.parametrize("function", FUNCTIONS.values(), ids=FUNCTIONS)
def test_a_function_is_checked_alike_in_a_cell_and_on_a_page(function):
    for code, state in [(function.starter, "not attempted"), (function.solution, "right")]:
        exec(code, names := {})
        assert repr(check_function(names[function.name])).startswith(f"{function.name}: {state}.")
        assert ask(True, do="run", function=function.name, code=code)["state"] == state
    call, result = re.search(r"`(\w+\([^`]*\))` is `?(.+?)`?\.$", function.task).groups()
    assert eval(call, names) == pytest.approx(eval(result))


@pytest.mark.parametrize(
    ("code", "told"),
    [
        ("while True: pass", "still running"),
        ("def pooled_folds(a, b)\n    return 1", "cannot read line 1"),
        ("def other(a, b):\n    return 1", "pooled_folds"),
        ("\0", "cannot read"),
        ("#" * 20_001, "up to 20,000 characters"),
    ],
    ids=["loop", "syntax", "renamed", "null", "long"],
)
def test_broken_code_gets_a_sentence(code, told):
    assert told in str(ask(True, do="run", function="pooled_folds", code=code))


def test_the_notebooks_hold_each_function_as_the_check_expects_it():
    cells = {
        path.name: [cell.source for cell in nbformat.read(path, as_version=4).cells]
        for path in NOTEBOOKS.glob("*.ipynb")
    }
    for function in FUNCTIONS.values():
        assert function.starter in cells["revise.ipynb"]
        for sources in cells.values():
            if (check := f"cl.check_function({function.name})") in sources:
                assert function.starter.splitlines()[0] in sources[sources.index(check) - 1]
    assert f"takes {PAPER_MINUTES} minutes" in cells["revise.ipynb"][0]


def test_a_kernel_runs_no_code_for_a_page():
    assert "no request 'run'" in ask(do="run", function="pooled_folds", code="1")["refused"]


def test_the_still_form_is_the_same_each_time_and_holds_what_the_site_needs():
    for make in [practice, practice_paper, lambda: practice(" Rand "), lambda: your_turn("pairs")]:
        (data, metadata), (again, _) = (make()._repr_mimebundle_() for _ in range(2))
        assert [data[kind] == again[kind] for kind in ["text/plain", "text/html"]] == [True] * 2
        assert json.loads(json.dumps(metadata[METADATA_KEY])) == make().spec
    assert all("Show the working" in your_turn(each.name).still for each in SHORT)


@pytest.mark.parametrize(
    ("call", "listed"), [(practice, "loocv"), (your_turn, "counts"), (check_function, "knn_vote")]
)
def test_an_unknown_name_gets_the_known_ones(call, listed):
    with pytest.raises(Refusal, match=listed):
        call("nothing")


def test_the_engine_needs_only_the_standard_library_and_jinja():
    code = """
import sys
sys.modules.update(dict.fromkeys("numpy pandas ipywidgets anywidget IPython css_inline".split()))
from course_lib.homework.practice import engine, page, topics
for name in topics.EXERCISES:
    engine.describe(name, "1"), engine.check(name, "1", {})
for name, function in engine.FUNCTIONS.items():
    print(engine.run_code(name, function.solution)["state"])
"""
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert printed.split() == ["right"] * len(FUNCTIONS)
