"""Which column of a user's table holds the truth, and which holds the predictions."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from course_lib.files import name_evidence as evidence
from course_lib.files import probabilities
from course_lib.files.cell_values import numbers
from course_lib.files.choices import Choices, Guess, among
from course_lib.files.probabilities import ClassColumns
from course_lib.files.table import Table

ClassList = tuple[str, ...]  # in place of a predicted column: a column for each class


@dataclass(frozen=True, eq=False)
class ChosenColumns:
    table: Table  # with a column added for each set of class probabilities
    actual: str
    predicted: str
    class_columns: dict[str, ClassColumns]  # by the name of that added column


def choose_columns(table: Table, choices: Choices, listed: ClassList = ()) -> ChosenColumns:
    """`listed` are columns of class probabilities that the user has named."""
    table.refuse_one_column()
    names = choices.options["predicted"] = list(dict.fromkeys(table.cells.columns.tolist()))
    actual = _settle(choices, "actual", names, _likely_actual(table, choices), "actual classes")

    classes = probabilities.classes_in(table.column(actual))
    found = probabilities.find_class_columns(table, actual, classes)
    if listed and set(listed) <= set(names):
        found.append(probabilities.given_class_columns(table, listed, classes))
    sets = {probabilities.most_probable_name(columns): columns for columns in found}
    likely = _likely_predicted(table, actual, classes, choices)
    if len(sets) == 1:
        [(name, columns)] = sets.items()
        if likely is None or (len(classes) > 2 and likely in columns.values()):
            likely = likely if likely and choices.has("positive", classes) else name
    for columns in sets.values():
        table = probabilities.with_most_probable(table, columns)
    predicted = _settle(choices, "predicted", [*names, *sets], likely, "predictions")
    return ChosenColumns(table, actual, predicted, sets)


def _settle(choices: Choices, role: str, names: list[str], likely: str | None, holds: str) -> str:
    is_plain = likely is None or likely.casefold() == role
    guess = Guess(likely, "" if is_plain else f"{likely!r} holds the {holds}") if likely else None
    question = f"Choose the column of {holds} under {role.title()} (in code, {role}=)."
    return choices.settle(role, names, guess, question)


def _likely_actual(table: Table, choices: Choices) -> str | None:
    names = [
        name
        for name in dict.fromkeys(table.cells.columns.tolist())
        if name != choices.given.get("predicted")
    ]
    likely = evidence.actual_column(names)
    if likely and table.column(likely).head(4).tolist() == list("1234"):  # SAS's "Obs" counts rows
        likely = evidence.actual_column(name for name in names if name != likely) or likely
    return None if likely and _may_be_predictions(table, likely) else likely


def _may_be_predictions(table: Table, name: str) -> bool:
    """A column such as "Label" may be the model's answer, if the scores in the file give it."""
    if evidence.TRUTH & evidence.word_set(name):
        return False
    rivals = [cells.name for cells in probabilities.label_columns(table, name)]
    if not rivals or any(evidence.PREDICTION & evidence.word_set(each) for each in rivals):
        return False
    for cells in table.side_columns(name, *rivals):
        if evidence.SCORE & evidence.word_set(cells.name):
            scores = pd.Series(numbers(cells), cells.index)
            ends = scores.groupby(table.column(name)).agg(["min", "max"]).sort_values("min")
            separates = (ends["max"].to_numpy()[:-1] < ends["min"].to_numpy()[1:]).all()
            if separates or probabilities.may_be_confidence(scores, len(ends)):
                return True
    return False


def _likely_predicted(
    table: Table, actual: str, classes: list[Any], choices: Choices
) -> str | None:
    positive = evidence.sought(classes)
    if choices.has("positive", classes):
        positive = among(classes, choices.given["positive"], "positive")
    names = [name for name in dict.fromkeys(table.cells.columns.tolist()) if name != actual]
    with_labels = {cells.name for cells in probabilities.label_columns(table, actual)}
    return evidence.predicted_column(names, classes, positive, with_labels)
