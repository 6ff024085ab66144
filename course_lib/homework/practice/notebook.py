"""What a notebook calls. Each result is live with a kernel, and has a still form for saving."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from course_lib.homework.practice import engine
from course_lib.homework.practice.bank.functions import FUNCTIONS
from course_lib.homework.practice.topics import PAPER, PAPER_MINUTES, SHORT, TOPICS, find_topic
from course_lib.refusal import Refusal

METADATA_KEY = "course_practice"  # the site finds an output's `spec` under this key
_STILL_SEED = "1"
_TOPICS = [
    {"name": name, "title": topic.title, "lesson": topic.lesson, "href": topic.section.href}
    for name, topic in TOPICS.items()
]


@dataclass(frozen=True, repr=False)
class Practice:
    """It shows itself when it is the last line of a cell. `spec` is what its script starts from."""

    spec: engine.Json
    text: str
    still: Markup

    def _repr_mimebundle_(self, **_options: Any) -> tuple[engine.Json, engine.Json]:
        data: engine.Json = {}
        metadata: engine.Json = {}
        if self.spec["kind"] != "function":  # in a notebook, a function is written in a cell
            from course_lib.homework.practice.widget import (
                PracticeWidget,
            )  # the site has no widgets

            data, metadata = PracticeWidget(self.spec)._repr_mimebundle_() or ({}, {})
        still = {"text/plain": self.text, "text/html": str(self.still)}
        return data | still, metadata | {METADATA_KEY: self.spec}

    def __repr__(self) -> str:
        return self.text


def practice(topic: str | int | None = None) -> Practice:
    """Endless problems to work by hand, with a check, hints and the working.

    topic: "binary", "screening", "multiclass", "loocv", "folds" or "rand" for lessons 1 to 6, and
        "logistic", "uncertainty", "expression", "own_data", "calibration" or "transfer" for lessons
        7 to 12. A lesson's number works too. With no topic you get a mix, in which the topics that
        you get wrong come more often.

    >>> practice("rand")
    Practice: The Rand index
    """
    chosen = None if topic is None else find_topic(topic)
    name = chosen.name if chosen else ""
    example = engine.describe(TOPICS[name or "binary"].calculations[0].name, _STILL_SEED)
    return Practice(
        {"kind": "practice", "topic": name, "topics": _TOPICS, "problem": example},
        f"Practice: {chosen.title if chosen else 'a mix of topics'}",
        engine.templates().still_problem("Practice", example),
    )


def your_turn(name: str) -> Practice:
    """One short problem, to follow a worked example in a lesson.

    Everyone sees the same numbers first, so a class can work together. *Another one* gives others.

    name: which problem. A name that does not exist gets the list of names.

    >>> your_turn("f1")
    Your turn: F1 from precision and recall
    """
    names = [exercise.name for exercise in SHORT]
    if name not in names:
        raise Refusal(f"There is no problem {name!r}. Choose from {', '.join(names)}.")
    problem = engine.describe(name, _STILL_SEED)
    return Practice(
        {"kind": "turn", "problem": problem},
        f"Your turn: {problem['title']}",
        engine.templates().still_problem("Your turn", problem),
    )


def practice_paper() -> Practice:
    """A mixed paper on lessons 1 to 6. It is marked when you hand it in, with a score by topic.

    >>> practice_paper()
    Mixed paper: 17 questions in 30 minutes
    """
    questions = sum(len(calculations) + 1 for calculations in PAPER.values())
    introduction = (
        f"The paper has {questions} questions on lessons 1 to 6, for {PAPER_MINUTES} minutes. Use "
        "a pen and a calculator. When you hand it in, you get a score for each topic, and the "
        "working of every question."
    )
    return Practice(
        {
            "kind": "paper",
            "minutes": PAPER_MINUTES,
            "introduction": introduction,
            "topics": _TOPICS,
        },
        f"Mixed paper: {questions} questions in {PAPER_MINUTES} minutes",
        engine.templates().still_paper(introduction),
    )


def check_function(function: Callable[..., Any]) -> Practice:
    """Try a function that a lesson asks you to write, and say what seems to be wrong with it.

    function: your function, under the name that the lesson gave it, and with no ().

    >>> def pooled_folds(correct, sizes):
    ...     return sum(correct) / sum(sizes)
    >>> check_function(pooled_folds)
    pooled_folds: right. Right on all 5 inputs, edge cases included.
    """
    asked = FUNCTIONS.get(getattr(function, "__name__", ""))
    if not asked:
        raise Refusal(f"Give the check one of these functions, with no (): {', '.join(FUNCTIONS)}.")
    described = engine.describe_function(asked)
    mark = engine.function_mark(asked.problem().mark(function))
    return Practice(
        {"kind": "function", "function": described},
        f"{asked.name}: {mark['state']}. {mark['remark'].striptags()}",
        engine.templates().checked_function(described, mark),
    )
