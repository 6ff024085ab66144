"""Practice as requests and replies, in JSON. It keeps nothing between two requests.

A problem is an exercise's name and a seed, so it can be drawn again to be checked. This needs only
the standard library and Jinja, because the site runs it in the browser.

request["do"]   other keys                      reply
"draw"          seed, topic, results, recent    a problem of the topic, or of the mix
"again"         seed, exercise                  a problem of that exercise
"check"         seed, exercise, answers         a mark
"paper"         seed                            the problems of a mixed paper
"mark_paper"    seed, answers                   their marks, and a score by topic
"run"           function, code                  the mark of a function
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from course_lib.explore.kit.templating import macros
from course_lib.homework.draws import Draw
from course_lib.homework.kinds import Choice, Count, Worked
from course_lib.homework.kinds.equation import figure
from course_lib.homework.marks import CARRIED, NOT_YET, UNREADABLE, Mark, Remark
from course_lib.homework.practice.bank.functions import FUNCTIONS, FunctionToWrite
from course_lib.homework.practice.exercise import STREAM, Exercise
from course_lib.homework.practice.sections import Section
from course_lib.homework.practice.topics import (
    BEYOND_THE_LECTURE,
    EXERCISES,
    PAPER,
    TOPICS,
    Topic,
    find_topic,
    topic_of,
)
from course_lib.homework.working import working_html
from course_lib.refusal import Refusal

Json = dict[str, Any]
MAX_CODE_CHARACTERS = 20_000
_CARRIED_TEXT = "Your method is right here, but it starts from an earlier answer that is wrong."


def answer(request: Json, *, may_run_code: bool = False) -> Json:
    """The reply to a request, or {"refused": a sentence}.

    Only a student's own browser should pass `may_run_code`. A kernel may be serving other people.

    >>> request = {"exercise": "idea_miss", "seed": "7"}
    >>> answer({"do": "again", **request})["title"]
    'True or false?'
    >>> answer({"do": "check", "answers": {}, **request})["state"]
    'not attempted'
    """
    actions: dict[str, Callable[..., Json]] = {
        "draw": draw_problem,
        "again": describe,
        "check": check,
        "paper": draw_paper,
        "mark_paper": mark_paper,
        **({"run": run_code} if may_run_code else {}),
    }
    details = dict(request)
    try:
        return _find(actions, details.pop("do", ""), "request")(**details)
    except Refusal as problem:
        return {"refused": str(problem)}


def _find(known: Mapping[str, Any], name: str, kind: str) -> Any:
    if name not in known:
        raise Refusal(f"There is no {kind} {name!r} here. Reload the page, and try again.")
    return known[name]


def draw_problem(
    seed: str, topic: str = "", results: Json | None = None, recent: Sequence[str] = ()
) -> Json:
    """`results` holds each topic's latest outcomes, 1 or 0. `recent` exercises are not repeated."""
    draw = Draw(STREAM, "choice", seed)
    chosen = find_topic(topic) if topic else _lean(draw, results or {})
    groups = [chosen.calculations] * 3 + [chosen.statements]
    fresh = [[each for each in group if each.name not in recent] for group in groups]
    return describe(draw.choice(draw.choice([*filter(None, fresh)] or groups)).name, seed)


def _lean(draw: Draw, results: Json) -> Topic:
    """A topic of the lecture, or a later one that was tried. Errors make a topic more likely."""
    tickets = []
    for name, topic in TOPICS.items():
        outcomes = results.get(name, [])
        if outcomes or name in PAPER:
            error_rate = (outcomes.count(0) + 0.5) / (len(outcomes) + 1)  # a half, if untried
            tickets += [topic] * round(2 + 10 * error_rate)
    return draw.choice(tickets)


def describe(exercise: str, seed: str) -> Json:
    """All that a page needs to show a problem, its hints and its working."""
    kind: Exercise = _find(EXERCISES, exercise, "problem")
    problem = kind.problem(seed)
    right = [(problem.label(part.name), figure(part.right)) for part in problem.parts]
    return {
        "exercise": exercise,
        "seed": seed,
        "title": kind.title,
        "question": working_html(filter(None, [problem.task, *problem.shown])),
        "parts": [
            {
                "name": part.name,
                "label": problem.label(part.name),
                "options": [*map(str, part.options)] if isinstance(part, Choice) else [],
                "whole": isinstance(part, Count),
            }
            for part in problem.parts
        ],
        "working": working_html(problem.steps()) + templates().answers(right),
        **_help(kind.hints, kind.section),
    }


def _help(hints: Sequence[str], section: Section) -> Json:
    return {
        "hints": [templates().prose_of(hint) for hint in hints],
        "topic": topic_of(section).name,
        "section": {"title": section.title, "href": section.href},
    }


def check(exercise: str, seed: str, answers: dict[str, str]) -> Json:
    """The homework's own mark, with each remark beside the last box that it is about."""
    problem: Worked = _find(EXERCISES, exercise, "problem").problem(seed)
    typed = {part.name: answers.get(part.name, "").strip("\"' ") for part in problem.parts}
    mark = problem.mark(typed)
    remarks = problem.remarks_by_part(typed)
    last_box = {remark: name for name, remark in remarks.items() if remark.state == NOT_YET}
    parts = {
        name: {
            "state": remark.state,
            "remark": _remark_html(remark) if last_box.get(remark) == name else "",
        }
        for name, remark in remarks.items()
    }
    return {
        "state": mark.state,
        "earned": mark.earned,
        "out_of": mark.out_of,
        "parts": parts,
        "has_error": any(remark.mistake != UNREADABLE for remark in last_box),  # not just a typo
    }


def _remark_html(remark: Remark) -> str:
    if remark.mistake == CARRIED:  # its own text names the parts as a notebook's code does
        return templates().remark("", _CARRIED_TEXT)
    return templates().remark(remark.mistake, remark.text)


def _paper(seed: str) -> list[Exercise]:
    draw = Draw(STREAM, "paper", seed)
    questions: list[Exercise] = []
    for name, calculations in PAPER.items():
        statements = [s for s in TOPICS[name].statements if s.section not in BEYOND_THE_LECTURE]
        questions += map(draw.choice, [*calculations, statements])
    return questions


def draw_paper(seed: str) -> Json:
    return {"problems": [describe(each.name, seed) for each in _paper(seed)]}


def mark_paper(seed: str, answers: Json) -> Json:
    """`answers` holds the typed answers of each exercise, by its name. Each box is one mark."""
    marks = {each.name: check(each.name, seed, answers.get(each.name, {})) for each in _paper(seed)}
    scores = {name: {"earned": 0, "out_of": 0} for name in PAPER}
    for name, mark in marks.items():
        score = scores[topic_of(EXERCISES[name].section).name]
        score["earned"] += mark["earned"]
        score["out_of"] += mark["out_of"]
    return {"marks": marks, "scores": scores}


def describe_function(function: FunctionToWrite) -> Json:
    return {
        "name": function.name,
        "question": working_html([function.task]),
        "starter": function.starter,
        "solution": function.solution,
        **_help(function.hints, function.section),
    }


def run_code(function: str, code: str) -> Json:
    """The mark of the function that this text defines."""
    asked: FunctionToWrite = _find(FUNCTIONS, function, "function")
    if len(code) > MAX_CODE_CHARACTERS:
        raise Refusal(f"The code may have up to {MAX_CODE_CHARACTERS:,} characters.")
    try:
        names: Json = {"_code": compile(code, "your code", "exec"), "__name__": "your_code"}
    except SyntaxError as error:
        raise Refusal(f"Python cannot read line {error.lineno or 1}: {error.msg}.") from None
    # The text runs inside the checked call, so the checker also stops a loop outside the function.
    exec(f"def _run(*case):\n    exec(_code, globals())\n    return {function}(*case)", names)
    return function_mark(asked.problem().mark(names["_run"]))


def function_mark(mark: Mark) -> Json:
    return {"state": mark.state, "remark": _remark_html(mark.remarks[0])}


def templates() -> Any:
    return macros("homework/practice/practice.html")
