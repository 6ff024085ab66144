"""What a user's table means: its two columns, the task, and the class that a score belongs to.

Every decision goes through `Choices.settle`, with the evidence for it, or with None.
"""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations
from typing import Any

import numpy as np
import pandas as pd

from course_lib.files import name_evidence as evidence
from course_lib.files.cell_values import labels
from course_lib.files.choices import Choices, Guess, Question, among
from course_lib.files.gaps import SUSPECT
from course_lib.files.predictions import predictions
from course_lib.files.table import HEAD_ROWS, Table
from course_lib.metrics.labels import listing, natural_order, refuse_too_many_classes
from course_lib.refusal import Refusal

TASKS = ("binary", "multi-class", "clustering")
MOST_PERMUTED = 4  # with more classes, only the alphabetical matching is offered
NO_ANSWER_CODE = re.compile(r"-[0-9]+|9+")  # as a survey or a script marks a failure

Matching = tuple[tuple[Any, Any], ...]  # each predicted label, with the class that it stands for


@dataclass(frozen=True, eq=False)
class Interpretation:
    data: pd.DataFrame  # the columns "actual" and "predicted", by row number
    notes: list[str]
    task: str
    positive: Any = None
    scored: bool = False
    tied: bool = False  # the scores are one class's, so their positive class is no other column's


def interpret(table: Table, choices: Choices) -> Interpretation:
    actual, predicted = _choose_columns(table, choices)
    data, notes = predictions(table, actual, predicted, choices)
    pair = Pair(table, actual, predicted, data)
    choices.options["positive"] = pair.classes
    if choices.given.get("task") == "clustering" or (pair.clustered and not pair.fractions):
        because = pair.clustered and f"{predicted!r} holds clusters, as its name says"
        if _choose_task(pair, choices, Guess("clustering", because or "")) == "clustering":
            return Interpretation(data, notes, "clustering")
    if pair.may_be_scores:
        plainly = pair.fractions or pair.named_as_scores or choices.has("positive", pair.classes)
        guess = Guess("binary", "") if plainly else None
        if _choose_task(pair, choices, guess) == "binary":
            return _as_scores(pair, choices, notes)
    return _as_labels(pair, choices, notes)


@dataclass(frozen=True, eq=False)
class Pair:
    """The chosen columns, and what their names and values show."""

    table: Table
    actual: str
    predicted: str
    data: pd.DataFrame

    @cached_property
    def classes(self) -> list[Any]:
        return sorted(self.data.actual.unique().tolist(), key=natural_order)

    @cached_property
    def guesses(self) -> list[Any]:
        refuse_too_many_classes(self.data.predicted.nunique())
        return sorted(self.data.predicted.unique().tolist(), key=natural_order)

    @property
    def fractions(self) -> bool:
        return self.data.predicted.dtype == float

    @property
    def clustered(self) -> bool:
        return bool(evidence.CLUSTER.search(self.predicted))

    @cached_property
    def named_as_scores(self) -> bool:
        """A tree's probabilities may all be 0 or 1, and must not pass for labels."""
        has = set(evidence.words(self.predicted))
        if len(self.classes) > 2 and not has & evidence.PROBABILITY:
            return False  # such as a Gleason score
        named, _ = evidence.class_in(self.predicted, self.classes)
        return bool(has & evidence.SCORE or (named and self.complement))

    @cached_property
    def may_be_scores(self) -> bool:
        if self.fractions:
            return True
        values = [str(value) for value in self.data.predicted.unique()]
        if not all(re.fullmatch(r"-?[0-9]*(\.0+)?", value) for value in values):
            return False
        strays = set(values) - set(map(str, self.classes))
        coded = len(strays) == 1 and NO_ANSWER_CODE.fullmatch(strays.pop())
        return self.named_as_scores or (len(self.classes) == 2 < len(values) and not coded)

    @cached_property
    def complement(self) -> str | None:
        """The column that adds up to 1 with the predictions, as two classes' probabilities do."""
        top = self.table.cells.head(HEAD_ROWS).drop(columns=self.actual)
        numbers = {
            name: pd.to_numeric(cells.str.replace(",", "."), errors="coerce")
            for name, cells in top.items()
        }
        own = numbers.pop(self.predicted)
        sums = {name: (own + other).dropna() for name, other in numbers.items()}
        fit = (
            name for name, each in sums.items() if len(each) and np.allclose(each, 1, atol=0.011)
        )
        return next(fit, None)

    def class_named(self) -> Any:
        """The class whose score this is, by its name. A 1 or an A may only name a model."""
        named, at_end = evidence.class_in(self.predicted, self.classes)
        if not at_end:
            return None
        [label] = named
        if self.complement:
            others, _ = evidence.class_in(self.complement, self.classes)
            return label if others and label not in others else None
        if len(str(label)) > 1 and not str(label).lstrip("-").isdigit():
            return label
        headings = self.table.cells.columns.drop(self.actual)
        spoken = {each for name in headings for each in evidence.class_in(name, self.classes)[0]}
        if len(self.classes) > 2:
            return label if len(spoken) == len(self.classes) else None
        # Of the classes 1 and 2, prob_1 may be the second: Python counts from 0.
        counted = isinstance(label, int) and not evidence.yes_and_no(self.classes)
        probable = evidence.PROBABILITY & set(evidence.words(self.predicted))
        return label if probable and spoken == {label} and not counted else None

    def class_scored(self) -> Guess | None:
        """Never the class that would score better: that would flatter a model that is backwards."""
        if (label := self.class_named()) is not None:
            return Guess(label, f"{self.predicted!r} is the score of {label!r}, as its name says")
        yes, _ = evidence.yes_and_no(self.classes) or (None, None)
        named, _ = evidence.class_in(self.predicted, self.classes)
        doubt = self.complement or evidence.WELL & set(evidence.words(self.predicted))
        if yes is None or doubt or named not in ([], [yes]):
            return None
        return Guess(yes, f"a high score means {yes!r}")


def _choose_columns(table: Table, choices: Choices) -> tuple[str, str]:
    table.refuse_one_column()
    names = choices.options["predicted"] = list(dict.fromkeys(table.cells.columns))

    def settle(role: str, likely: str | None, holds: str) -> str:
        plain = likely is None or likely.casefold() == role
        guess = Guess(likely, "" if plain else f"{likely!r} holds the {holds}") if likely else None
        question = f"Choose the column of {holds} under {role.title()} (in code, {role}=)."
        return choices.settle(role, names, guess, question)

    others = [name for name in names if name != choices.given.get("predicted")]
    counters = _row_counters(table)  # SAS heads one "Obs"
    likely = evidence.actual_column(name for name in others if name not in counters)
    actual = settle("actual", likely or evidence.actual_column(others), "actual classes")
    written = table.column(actual).drop_duplicates()
    refuse_too_many_classes(len(written))
    classes = labels([written[~written.str.fullmatch(SUSPECT)]], [])[0].unique().tolist()
    wanted = evidence.sought(classes)
    if choices.has("positive", classes):
        wanted = among(classes, choices.given["positive"], "positive")
    likely = evidence.predicted_column([name for name in names if name != actual], classes, wanted)
    return actual, settle("predicted", likely, "predictions")


def _row_counters(table: Table) -> set[str]:
    top = table.cells.head(HEAD_ROWS)
    counting = [str(row + 1) for row in range(max(len(top), 4))]
    return {name for name, cells in top.items() if cells.tolist() == counting}


def _choose_task(pair: Pair, choices: Choices, guess: Guess | None) -> str:
    question = (
        f"Are the numbers in {pair.predicted!r} scores, classes or clusters? Set the Task to "
        "Binary, Multi-class or Clustering (in code, task=)."
    )
    task = choices.settle("task", TASKS, guess, question)
    if pair.fractions and task != "binary":
        raise Refusal(f"{pair.predicted!r} holds scores, not labels. Set the task to Binary.")
    if task == "clustering":
        refuse_too_many_classes(len(pair.guesses))
    return task


def _as_scores(pair: Pair, choices: Choices, notes: list[str]) -> Interpretation:
    question = (
        f"Which class does a high {pair.predicted!r} point to? "
        "Choose the Positive class (in code, positive=)."
    )
    guess = pair.class_scored()
    positive = choices.settle("positive", pair.classes, guess, question)
    if (named := pair.class_named()) not in (None, positive):
        notes.append(
            f"By its name, {pair.predicted!r} is the score of {named!r}, not {positive!r}."
        )
    maybe_of_no = guess is None and evidence.yes_and_no(pair.classes)
    tied = bool(named is not None or pair.complement or maybe_of_no)
    return Interpretation(pair.data, notes, "binary", positive, scored=True, tied=tied)


def _as_labels(pair: Pair, choices: Choices, notes: list[str]) -> Interpretation:
    data = pair.data
    if matching := dict(_choose_matching(pair, choices)):
        data = data.assign(predicted=data.predicted.map(lambda label: matching.get(label, label)))
    guesses = {matching.get(label, label) for label in pair.guesses}
    every = sorted({*pair.classes, *guesses}, key=natural_order)
    # A batch with only negatives may still have predicted positives.
    positives = choices.options["positive"] = every if len(every) == 2 else pair.classes
    if strays := [label for label in every if label not in positives]:
        row = data.predicted.isin(strays).idxmax()
        notes.append(
            f"Predicted, but never the actual class: {listing(strays)} (first in row {row})."
        )

    likely = evidence.sought(every)
    if likely is not None or choices.has("positive", positives):
        guess = Guess("binary", "")
    else:
        even = "the classes count alike, as neither name says which is positive"
        guess = Guess("multi-class", even if len(every) == 2 else "")
    if _choose_task(pair, choices, guess) == "multi-class":
        return Interpretation(data, notes, "multi-class")
    likely = evidence.sought(positives)
    question = "Which class are you looking for? Choose the Positive class (in code, positive=)."
    guessed = None if likely is None else Guess(likely, "")  # the summary names it
    positive = choices.settle("positive", positives, guessed, question)
    return Interpretation(data, notes, "binary", positive)


def _choose_matching(pair: Pair, choices: Choices) -> Matching:
    """Where the two columns seem to call the classes by different names: which is which."""
    classes, guesses = pair.classes, pair.guesses
    unrelated = set(classes).isdisjoint(guesses)
    shifted = all(type(label) is int for label in [*classes, *guesses]) and any(
        [label + step for label in classes] == guesses for step in (-1, 1)
    )
    renamed = len(classes) == len(guesses) > 1 and classes != guesses
    given = _given_matching(pair, choices.given.get("matching") or ())
    if not (given or unrelated or (renamed and (shifted or len(classes) == 2))):
        return ()
    orders = permutations(classes, len(guesses)) if len(classes) <= MOST_PERMUTED else [classes]
    options = [
        tuple(zip(guesses, each, strict=True)) for each in orders if len(each) == len(guesses)
    ]
    options += [given] if given and given not in options else []
    options += [] if unrelated and len(classes) > 1 else [()]
    differ = f"{pair.actual!r} has {listing(classes, 3)}, "
    differ += f"but {pair.predicted!r} has {listing(guesses, 3)}"
    if not options:
        raise Question(
            f"{differ}: choose other columns, spell the labels alike or, if these are clusters, "
            "set the Task to Clustering (in code, task='clustering')."
        )
    guess = None
    if (ours := evidence.yes_and_no(classes)) and (theirs := evidence.yes_and_no(guesses)):
        same = dict(zip(theirs, ours, strict=True))
        guess = Guess(tuple((label, same[label]) for label in guesses), worded(tuple(same.items())))
    question = (
        f"{differ}: say which is which under Matching or, if these are clusters, set the Task to "
        "Clustering (in code, matching= or task=)."
    )
    if given:
        choices.given["matching"] = given
    return choices.settle("matching", options, guess, question)


def _given_matching(pair: Pair, given: Matching) -> Matching:
    """In the columns' own spelling and order."""
    meant = {
        among(pair.guesses, label, "matching"): among(pair.classes, meaning, "matching")
        for label, meaning in given
    }
    return tuple((label, meant[label]) for label in pair.guesses if label in meant)


def worded(matching: Matching) -> str:
    return ", ".join(f"{label} = {meaning}" for label, meaning in matching) or "As written"
