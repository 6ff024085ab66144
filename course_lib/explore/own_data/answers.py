"""Which answers outlive a move: one who compares two models should not have to give them twice."""

from collections.abc import Mapping
from typing import Any

from course_lib.explore.own_data.file import OwnFile, Reading
from course_lib.files.name_evidence import class_in

Answers = dict[str, Any]  # by the control's name; None leaves the choice to the evidence

# A move of one control opens these questions again.
REOPENS = {
    "sheet": {"task", "matching", "letter_case"},
    "actual": {"task", "matching", "letter_case", "positive"},
    "predicted": {"task", "matching"},
    "gaps": {"task"},
    "letter_case": {"task"},
    "matching": {"task"},
}


def after_moves(file: OwnFile, before: Answers, changes: Mapping[str, Any]) -> Answers:
    """An answer that code gave to a question which has not come up yet stays in wait."""
    moved = {name for name, value in changes.items() if value != before.get(name)}
    choices, old = file.read(before)
    reopened = {name for each in moved for name in REOPENS.get(each, ()) if name in choices.made}
    answers = before | dict.fromkeys(reopened)
    was_tied = isinstance(old, Reading) and old.meaning.tied
    if "positive" in moved and before.get("task") != "binary":
        answers["task"] = None
    if "positive" in moved and was_tied:
        answers["predicted"] = (
            _column_of(changes["positive"], choices.options) or before["predicted"]
        )
    if "predicted" in moved and isinstance(old, Reading):
        _, new = file.read(answers | dict(changes))
        if (
            was_tied
            or old.meaning.task != "binary"
            or (isinstance(new, Reading) and new.meaning.tied)
        ):
            answers["positive"] = None
    _, new = file.read(answers | dict(changes))
    if moved & {"sheet", "predicted"} and isinstance(new, Reading):
        answers["threshold"] = new.if_on_scale(answers.get("threshold"))
    return answers | dict(changes)


def _column_of(positive: Any, options: Mapping[str, Any]) -> str | None:
    """Where each class has a column of scores, the column goes with the class."""
    classes = options["positive"]
    found = [name for name in options["predicted"] if class_in(name, classes) == ([positive], True)]
    return found[0] if len(found) == 1 else None
