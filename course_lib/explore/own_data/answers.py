"""Which answers outlive a move: one who compares two models should not have to give them twice."""

from collections.abc import Mapping
from typing import Any

from course_lib.explore.own_data.file import OwnFile, Reading
from course_lib.files.choices import OpenChoice
from course_lib.files.name_evidence import class_in

Answers = dict[str, Any]  # by the control's name; None leaves the choice to the evidence

# A move of one control opens these questions again.
_ABOUT_PREDICTIONS = {"task", "matching", "score_of", "scale"}
REOPENS = {
    "sheet": _ABOUT_PREDICTIONS | {"letter_case", "subset", "patient"},
    "actual": _ABOUT_PREDICTIONS | {"letter_case", "subset", "positive"},
    "predicted": _ABOUT_PREDICTIONS,
    "subset": {"score_of"},
    "gaps": {"task"},
    "letter_case": {"task"},
    "matching": {"task"},
}


def after_moves(file: OwnFile, before: Answers, changes: Mapping[str, Any]) -> Answers:
    """An answer that code gave to a question which has not come up yet stays in wait."""
    moved = {name for name, value in changes.items() if value != before.get(name)}
    choices, old = file.read(before)
    reopened = {name for each in moved for name in REOPENS.get(each, ()) if name in choices.made}
    if moved - {"threshold", "page"}:  # these were not the user's answers, and may hold no longer
        reopened |= {"patient", "score_of"} & choices.guessed.keys()
    answers = before | dict.fromkeys(reopened)
    was_tied = isinstance(old, Reading) and old.is_tied
    if "positive" in moved and before.get("task") != "binary":
        answers["task"] = None
    if (
        "positive" in moved
        and was_tied
        and (name := _column_of(changes["positive"], choices.options))
    ):
        answers |= {"predicted": name, "score_of": None}
    if "predicted" in moved and isinstance(old, Reading):
        _, new = file.read(answers | dict(changes))
        if was_tied or old.meaning.task != "binary" or (isinstance(new, Reading) and new.is_tied):
            answers["positive"] = None
    if "threshold" in moved and _asks(file, answers | dict(changes)) == "scale":
        answers["scale"] = "other"  # it no longer matters what the scores are
    if moved & {"sheet", "predicted", "scale"}:  # a threshold suits only scores on its own scale
        after, _ = file.read(answers | dict(changes))
        if "scale" in choices.made or "scale" in after.options:
            answers["threshold"] = None
    return answers | dict(changes)


def _asks(file: OwnFile, answers: Answers) -> str:
    _, outcome = file.read(answers)
    return outcome.name if isinstance(outcome, OpenChoice) else ""


def _column_of(positive: Any, options: Mapping[str, Any]) -> str | None:
    """Where each class has a column of scores, the column goes with the class."""
    classes = options["positive"]
    found = [name for name in options["predicted"] if class_in(name, classes) == ([positive], True)]
    return found[0] if len(found) == 1 else None
