"""What a column of scores means: which class a high score points to, and on what scale."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from course_lib.files import name_evidence as evidence
from course_lib.files import probabilities
from course_lib.files.cell_values import numbers
from course_lib.files.choices import Choices, Guess, among
from course_lib.files.column_choice import ChosenColumns
from course_lib.files.missing_values import NO_ANSWER_CODE
from course_lib.files.table import HEAD_ROWS
from course_lib.metrics.labels import natural_order
from course_lib.metrics.roc import roc
from course_lib.refusal import Refusal

SCALES = ("percent", "log-odds", "other")  # of scores that are not probabilities
TOTALS = {"probability": 1, "percent": 100}  # of two classes' scores; on other scales it is 0
SCALE_WORDS = evidence.PROBABILITY | {"percent", "pct", "risk", "confidence", "logit", "odds"}
MOST_RANKED = 20_000  # rows that are enough to show which way the scores run
WHICH_POSITIVE = "Which class are you looking for? Choose the Positive class (in code, positive=)."


@dataclass(frozen=True, eq=False)
class ScoreMeaning:
    scores: pd.Series  # higher for the positive class
    positive: Any
    scale: str  # "probability", or one of SCALES
    owner: Any  # the class that the file's scores belong to, or the column that names it by row
    is_tied: bool  # to one class, so that another column may have another positive class


@dataclass(frozen=True, eq=False)
class ScoreColumn:
    """A predicted column that may hold scores, and what its name and its values show."""

    chosen: ChosenColumns
    data: pd.DataFrame

    @property
    def name(self) -> str:
        return self.chosen.predicted

    @cached_property
    def classes(self) -> list[Any]:
        return sorted(self.data.actual.unique().tolist(), key=natural_order)

    @cached_property
    def is_named_as_scores(self) -> bool:
        """A tree's probabilities may all be 0 or 1, and must not pass for labels."""
        has = evidence.word_set(self.name)
        if self.name in self.chosen.class_columns:
            return False
        if len(self.classes) > 2 and not has & evidence.PROBABILITY:
            return False  # such as a Gleason score
        named, _ = evidence.class_in(self.name, self.classes)
        return bool(has & evidence.SCORE or (named and self._complement))

    @property
    def may_be_whole_scores(self) -> bool:
        values = [str(value) for value in self.data.predicted.unique()]
        if not all(re.fullmatch(r"-?[0-9]*(\.0+)?", value) for value in values):
            return False
        strays = set(values) - set(map(str, self.classes))
        coded = len(strays) == 1 and NO_ANSWER_CODE.fullmatch(strays.pop())
        return self.is_named_as_scores or (len(self.classes) == 2 < len(values) and not coded)

    def meaning(self, choices: Choices) -> ScoreMeaning:
        if source := self._source_of_confidence(choices):
            return self._from_confidence(source, choices)
        guess = self._class_by_name()
        if choices.has("score_of", self.classes):
            guess = Guess(among(self.classes, choices.given["score_of"], "score_of"), "")
        question = (
            f"Which class does a high {self.name!r} point to? "
            "Choose the Positive class (in code, positive=)."
        )
        positive = choices.settle("positive", self.classes, guess, question)
        owner = self._owner(positive, choices)
        scores = self.data.predicted.astype(float)
        scale = self._scale(scores, choices)
        if owner != positive:
            if len(self.classes) > 2:
                raise Refusal(
                    f"The score of {owner!r} does not give that of {positive!r}. Choose "
                    f"{owner!r} as the Positive class, or choose another Predicted column."
                )
            scores = _of_other_class(scores, scale)
        maybe_of_no = guess is None and evidence.yes_and_no(self.classes)
        is_tied = bool(self._named_class is not None or self._complement or maybe_of_no)
        return ScoreMeaning(scores, positive, scale, owner, is_tied)

    def by_class(self, choices: Choices) -> pd.DataFrame:
        """The data for `read_predictions`. Once `score_of` is answered, each class has a column."""
        table, data, sought = self.chosen.table, self.data, evidence.sought(self.classes)
        if source := self._source_of_confidence(choices):
            both = probabilities.from_confidence(table, source, data)
            called = probabilities.as_classes(table.column(source), data)
            return data.assign(predicted=called).join(both)
        if choices.given["score_of"] is None:
            if data.predicted.dtype == float:
                self._owner(sought if self._named_class is None else self._named_class, choices)
            return data
        owner = among(self.classes, choices.given["score_of"], "score_of")
        if len(self.classes) != 2:
            return data
        scores = data.predicted.astype(float)
        other = _of_other_class(scores, "probability" if scores.between(0, 1).all() else "other")
        both = pd.DataFrame({each: scores if each == owner else other for each in self.classes})
        return data.assign(predicted=both[owner if sought is None else sought]).join(both)

    def _source_of_confidence(self, choices: Choices) -> str | None:
        """The column of predicted labels, if each score is the probability of that label."""
        table, actual = self.chosen.table, self.chosen.actual
        if not (sources := probabilities.confidence_sources(table, actual, self.name, self.data)):
            return None
        question = (
            f"Every value of {self.name!r} is high, whichever class {sources[0]!r} predicts. Is it "
            "the probability of that predicted class, or always of the same class? Choose under "
            f"Score of (in code, score_of={sources[0]!r}, or the class)."
        )
        owner = choices.settle("score_of", [*sources, *self.classes], None, question)
        return owner if owner in sources else None

    def _from_confidence(self, source: str, choices: Choices) -> ScoreMeaning:
        both = probabilities.from_confidence(self.chosen.table, source, self.data)
        likely = evidence.sought(self.classes)
        guess = None if likely is None else Guess(likely, "")
        positive = choices.settle("positive", self.classes, guess, WHICH_POSITIVE)
        return ScoreMeaning(both[positive], positive, "probability", source, is_tied=False)

    def _owner(self, positive: Any, choices: Choices) -> Any:
        """The class that scores better is never picked: that would flatter a backward model."""
        likely = positive if self._named_class is None else self._named_class
        doubt = self._evidence_against(likely)
        if not doubt and likely == positive and not choices.has("score_of", self.classes):
            return positive
        question = (
            f"{doubt} Which class does a high score point to? "
            "Choose under Score of (in code, score_of=)."
        )
        because = f"{self.name!r} is the score of {likely!r}, so it was reversed"
        guess = None if doubt else Guess(likely, "" if likely == positive else because)
        return choices.settle("score_of", self.classes, guess, question)

    def _evidence_against(self, label: Any) -> str:
        """A sentence on why the scores may not be this class's, or nothing."""
        scores = self.data.predicted.astype(float)
        is_high = scores.max() <= 1 and probabilities.may_be_confidence(scores, len(self.classes))
        if is_high and len(scores) >= 8:
            return (
                f"Every value of {self.name!r} is high. If it is the probability of whichever "
                "class was predicted, add a column with that class to the file."
            )
        if label is None:
            return ""
        if self._ranks_backwards(label):
            return f"{self.name!r} tends to be lower for {label!r} than for the other rows."
        for cells in probabilities.label_columns(self.chosen.table, self.chosen.actual, self.name):
            called = probabilities.as_classes(cells, self.data) == label
            if scores[called].max() < scores[~called].min():
                return f"{self.name!r} is lowest where {cells.name!r} is {label!r}."
        return ""

    def _ranks_backwards(self, label: Any) -> bool:
        """Whether the AUC is clearly below 0.5. Half of all useless models fall a little below."""
        rows = self.data
        if len(rows) > MOST_RANKED:
            rows = rows.sample(MOST_RANKED, replace=True, random_state=0)  # replacing is quicker
        curve = roc(rows.actual == label, rows.predicted.astype(float))
        by_chance = np.sqrt((len(rows) + 1) / (12 * max(1, curve.positives * curve.negatives)))
        return curve.auc < 0.5 - min(0.1, 2 * by_chance)

    def _scale(self, scores: pd.Series, choices: Choices) -> str:
        if scores.between(0, 1).all():
            return "probability"
        options = SCALES if scores.between(0, 100).all() else SCALES[1:]
        question = (
            f"{self.name!r} runs from {scores.min():g} to {scores.max():g}, so its threshold is "
            "not known. Say what the scores are under Scale (in code, scale= or threshold=)."
        )
        # Points on a scale of their own have none of the usual thresholds (0, 0.5, 50) to miss.
        is_points = scores.min() >= 0 and (2 < scores.max() < 50 or scores.max() > 101)
        is_named = "%" in self.name or SCALE_WORDS & evidence.word_set(self.name)
        because = f"{self.name!r} is a scale of points, so the threshold starts at its median"
        guess = Guess("other", because) if is_points and not is_named else None
        return choices.settle("scale", options, guess, question)

    @cached_property
    def _complement(self) -> str | None:
        """The column that adds up to 1 with this one, as two classes' probabilities do."""
        own = numbers(self.chosen.table.column(self.name).head(HEAD_ROWS))
        for cells in self.chosen.table.side_columns(self.chosen.actual, self.name):
            sums = own + numbers(cells.head(HEAD_ROWS))
            if len(sums := sums[~np.isnan(sums)]) and np.allclose(sums, 1, atol=0.011):
                return cells.name
        return None

    @cached_property
    def _named_class(self) -> Any:
        """The class whose score this is, by its name. A 1 or an A may only name a model."""
        for columns in self.chosen.class_columns.values():
            if self.name in columns.values():
                return next(label for label, name in columns.items() if name == self.name)
        named, at_end = evidence.class_in(self.name, self.classes)
        if not at_end:
            return None
        [label] = named
        if self._complement:
            others, _ = evidence.class_in(self._complement, self.classes)
            return label if others and label not in others else None
        if len(str(label)) > 1 and not str(label).lstrip("-").isdigit():
            return label
        headings = evidence.telling(
            self.chosen.table.cells.columns.drop(self.chosen.actual), self.classes
        )
        spoken = {each for name in headings for each in evidence.class_in(name, self.classes)[0]}
        if len(self.classes) > 2:
            return label if len(spoken) == len(self.classes) else None
        # Of the classes 1 and 2, prob_1 may be the second: Python counts from 0.
        counted = isinstance(label, int) and not evidence.yes_and_no(self.classes)
        probable = evidence.PROBABILITY & evidence.word_set(self.name)
        return label if probable and spoken == {label} and not counted else None

    def _class_by_name(self) -> Guess | None:
        if (label := self._named_class) is not None:
            return Guess(label, f"{self.name!r} is the score of {label!r}, as its name says")
        yes, _ = evidence.yes_and_no(self.classes) or (None, None)
        named, _ = evidence.class_in(self.name, self.classes)
        doubt = self._complement or evidence.WELL & evidence.word_set(self.name)
        if yes is None or doubt or named not in ([], [yes]):
            return None
        return Guess(yes, f"a high score means {yes!r}")


def _of_other_class(scores: pd.Series, scale: str) -> pd.Series:
    return (TOTALS.get(scale, 0) - scores).round(15)  # so that 1 − 0.9 is 0.1
