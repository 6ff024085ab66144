"""What a user's table means: its two columns, the task, the positive class and the patients.

Every decision goes through `Choices.settle`, with the evidence for it, or with None.
"""

from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from course_lib.files import name_evidence as evidence
from course_lib.files import probabilities
from course_lib.files.choices import Choices, Guess
from course_lib.files.column_choice import ChosenColumns, ClassList, choose_columns
from course_lib.files.matching import matched
from course_lib.files.predictions import predictions
from course_lib.files.repeats import PLAINLY_PATIENT, likely_patients, patient_names, repeating
from course_lib.files.score_meaning import WHICH_POSITIVE, ScoreColumn, ScoreMeaning
from course_lib.files.table import Table, heading
from course_lib.metrics.labels import listing, natural_order, refuse_too_many_classes
from course_lib.refusal import Refusal

TASKS = ("binary", "multi-class", "clustering")


@dataclass(frozen=True, eq=False)
class Interpretation:
    chosen: ChosenColumns
    data: pd.DataFrame  # the columns "actual" and "predicted", by row number
    notes: list[str]
    task: str
    positive: Any = None
    scores: ScoreMeaning | None = None  # where the predictions are scores
    class_columns: probabilities.ClassColumns | None = None  # the probabilities behind the labels
    patients: pd.Series | None = None  # a code for each row


def interpret(table: Table, choices: Choices, listed: ClassList = ()) -> Interpretation:
    """What the table means under the user's answers. An open question is raised."""
    chosen = choose_columns(table, choices, listed)
    data, notes = predictions(chosen.table, chosen.actual, chosen.predicted, choices)
    found = _with_task(ScoreColumn(chosen, data), choices, notes)
    return replace(found, patients=_choose_patients(found, choices))


def _with_task(column: ScoreColumn, choices: Choices, notes: list[str]) -> Interpretation:
    chosen, data = column.chosen, column.data
    choices.options["positive"] = column.classes
    has_fractions = data.predicted.dtype == float
    clustered = bool(evidence.CLUSTER.search(column.name))
    if choices.given.get("task") == "clustering" or (clustered and not has_fractions):
        because = f"{column.name!r} holds clusters, as its name says" if clustered else ""
        if _choose_task(column, choices, Guess("clustering", because)) == "clustering":
            return Interpretation(chosen, data, notes, "clustering")
    if has_fractions or column.may_be_whole_scores:
        plainly = has_fractions or column.is_named_as_scores
        guess = Guess("binary", "") if plainly or choices.has("positive", column.classes) else None
        if _choose_task(column, choices, guess) == "binary":
            meaning = column.meaning(choices)
            data = data.assign(predicted=meaning.scores)
            return Interpretation(chosen, data, notes, "binary", meaning.positive, meaning)
    return _as_labels(column, choices, notes)


def _choose_task(column: ScoreColumn, choices: Choices, guess: Guess | None) -> str:
    question = (
        f"Are the numbers in {column.name!r} scores, classes or clusters? Set the Task to "
        "Binary, Multi-class or Clustering (in code, task=)."
    )
    task = choices.settle("task", TASKS, guess, question)
    if column.data.predicted.dtype == float and task != "binary":
        largest = next(iter(column.chosen.class_columns), None)
        how = f"choose {largest!r}" if largest else "name a column of probabilities after each one"
        raise Refusal(
            f"{column.name!r} holds scores, not labels. For one class against the rest, set the "
            f"Task to Binary. For all the classes, {how}."
        )
    if task == "clustering":
        refuse_too_many_classes(column.data.predicted.nunique())
    return task


def _as_labels(column: ScoreColumn, choices: Choices, notes: list[str]) -> Interpretation:
    chosen, data, classes = column.chosen, column.data, column.classes
    refuse_too_many_classes(data.predicted.nunique())
    data = matched(chosen, data, choices)
    every = sorted({*classes, *data.predicted.unique().tolist()}, key=natural_order)
    # A batch with only negatives may still have predicted positives.
    positives = choices.options["positive"] = every if len(every) == 2 else classes
    if strays := [label for label in every if label not in positives]:
        row = data.predicted.isin(strays).idxmax()
        notes.append(
            f"No row belongs to {listing(strays)}, so predicting it is always a mistake "
            f"(first in row {row})."
        )

    if evidence.sought(every) is not None or choices.has("positive", positives):
        guess = Guess("binary", "")
    else:
        even = "the classes count alike, as neither name says which is positive"
        guess = Guess("multi-class", even if len(every) == 2 else "")
    if _choose_task(column, choices, guess) == "multi-class":
        behind = _probabilities_behind(chosen, data)
        return Interpretation(chosen, data, notes, "multi-class", class_columns=behind)
    likely = evidence.sought(positives)
    guessed = None if likely is None else Guess(likely, "")  # the summary names it
    positive = choices.settle("positive", positives, guessed, WHICH_POSITIVE)
    return Interpretation(chosen, data, notes, "binary", positive)


def _probabilities_behind(
    chosen: ChosenColumns, data: pd.DataFrame
) -> probabilities.ClassColumns | None:
    """The class probabilities that give these labels. Any others may be another model's."""
    for columns in chosen.class_columns.values():
        found = probabilities.read_probabilities(chosen.table, columns).loc[data.index]
        places = found.columns.get_indexer(data.predicted)
        own = found.to_numpy()[range(len(found)), places]
        if (places >= 0).all() and (own >= found.to_numpy().max(axis=1)).all():
            return columns
    return None


def _choose_patients(found: Interpretation, choices: Choices) -> pd.Series | None:
    """A code for each row's patient, or None if the rows are independent."""
    chosen, data = found.chosen, found.data
    sides = chosen.table.side_columns(chosen.actual, chosen.predicted, *chosen.class_columns)
    columns = repeating(cells[data.index] for cells in sides)
    of_labels = probabilities.label_columns(chosen.table, chosen.actual, chosen.predicted)
    results = {cells.name for cells in of_labels if data.actual.dtype.kind != "i"}
    results |= {cells.name for cells in columns if evidence.names_a_result(cells.name)}
    if found.scores:
        called = data.predicted > data.predicted.median()
        outcome = called == (data.actual == found.positive)
    else:
        outcome = data.predicted if found.task == "clustering" else data.predicted == data.actual
    candidates = [cells for cells in columns if cells.name not in results]
    likely = likely_patients(candidates, [data.actual, outcome])
    options = [False, *(cells.name for cells in columns)]
    if (given := choices.given.get("patient")) in chosen.table.cells and given not in options:
        options.append(given)
    question = (
        f"Several rows share a value of {listing(likely, 3)}, as the rows of one patient do. Such "
        "rows are not independent, so the intervals must count patients. Choose under Patient "
        f"(in code, patient={next(iter(likely), '')!r}, or patient=False for independent rows)."
    )
    guess = None if likely else Guess(False, "")
    if len(named := [name for name in likely if PLAINLY_PATIENT.fullmatch(heading(name))]) == 1:
        guess = Guess(named[0], f"the rows with one value of {named[0]!r} are one patient's")
    name = choices.settle("patient", options, guess, question)
    if name is False:
        return None
    patients = patient_names(chosen.table.column(name)[data.index])
    return pd.Series(pd.factorize(patients)[0], data.index, name=name)
