"""A user's file as the panel holds it: what each set of answers makes of it."""

import re
from collections.abc import Hashable, Mapping
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from course_lib.explore.own_data.python_code import Origin, Source
from course_lib.files.cell_values import fractions, labels, numbers
from course_lib.files.choices import Choices, OpenChoice, among
from course_lib.files.column_choice import ClassList, choose_columns
from course_lib.files.interpretation import Interpretation, interpret
from course_lib.files.predictions import tidied
from course_lib.files.probabilities import label_columns, most_probable_name, read_probabilities
from course_lib.files.repeats import with_name_starts
from course_lib.files.table import HEAD_ROWS, Table
from course_lib.files.table_file import parse_table
from course_lib.metrics.calibration import Calibration
from course_lib.metrics.roc import Roc
from course_lib.models import evaluation
from course_lib.models.evaluation import Evaluation
from course_lib.refusal import Refusal

MOST_GROUPS = 50  # a column with more values is not offered under "Group by"
QUESTIONS = (
    *("sheet", "actual", "predicted", "subset", "gaps", "letter_case", "matching", "task"),
    *("positive", "score_of", "scale", "patient"),
)
COMPARED = {
    "binary": ("accuracy", "recall", "specificity", "precision", "auc"),
    "multi-class": ("accuracy", "macro recall", "macro f1", "macro auc"),
}
USUAL_THRESHOLDS = {"probability": 0.5, "percent": 50.0, "log-odds": 0.0}


class OwnFile:
    """`hints` mark the header. `listed` are columns of class probabilities that code named."""

    def __init__(self, content: bytes, origin: Origin, hints: list[str], listed: ClassList) -> None:
        self.content, self.origin, self._hints, self._listed = content, origin, hints, listed
        self._tables: dict[str | None, Table] = {}
        self._read = lru_cache(maxsize=8)(self._read_afresh)

    def read(self, answers: Mapping[str, Hashable]) -> "tuple[Choices, Reading | Refusal]":
        """The choices met on the way, and where they led: to a reading, or to a sentence."""
        return self._read(*(answers.get(name) for name in QUESTIONS))

    def checked(self, answers: Mapping[str, Any]) -> dict[str, Any]:
        """The answers that code gave, spelt as the file spells them. A slip is refused."""
        given = {name: answer for name, answer in answers.items() if answer is not None}
        try:
            table = self.table(given.get("sheet"))
        except OpenChoice:
            if "sheet" in given:
                raise
            return given
        for role in given.keys() & {"actual", "predicted", "versus", "group", "patient"}:
            given[role] = given[role] is not False and table.column(given[role]).name
        if self._listed:
            self._listed = tuple(table.column(name).name for name in self._listed)
            chosen = choose_columns(
                table, Choices(given | {"predicted": self._listed[0]}), self._listed
            )
            given["predicted"] = most_probable_name([*chosen.class_columns.values()][-1])
        self.refuse_slips(given, given)
        _, reading = self.read(given)
        if given.keys() & {"matching", "subset"} and type(reading) is Refusal:
            raise reading
        return given

    def refuse_slips(self, answers: Mapping[str, Any], new: Mapping[str, Any]) -> None:
        """Refuse any of the `new` answers that is no option, where its question has come up."""
        choices, reading = self.read(answers)
        options = dict(choices.options)
        if "positive" in options:
            options.setdefault("score_of", options["positive"])
        if isinstance(reading, Reading):
            options |= {
                "group": ["", *reading.group_columns],
                "versus": ["", *reading.other_models],
            }
        if "actual" not in choices.made:
            options.pop("predicted", None)  # the classes, and so their probabilities, are unknown
        for name in new.keys() & options.keys() - {"matching", "subset", "sheet", "gaps", "scale"}:
            if new[name] is not None:
                among(options[name], new[name], name)

    def compared(self, answers: Mapping[str, Any], result: Evaluation) -> Evaluation:
        """`result`, with its comparison to the model in the column that "versus" names."""
        (_, first), name = self.read(answers), answers["versus"]
        about_first = dict.fromkeys(("score_of", "matching")) | {"scale": "other"}
        _, second = self.read({**answers, **about_first, "predicted": name})
        if isinstance(second, Refusal) or isinstance(first, Refusal):
            raise Refusal(
                f"There is a question about {name!r}. Choose it under Predicted, answer there, and "
                "put the other model under Compare with (in code, predicted= and versus=)."
            )
        threshold, metrics = answers["threshold"], list(COMPARED[result.task])
        other = second.evaluate(threshold, "")
        if first.scale != second.scale or first.scale == "other":  # no threshold suits both
            metrics = ["auc"]
        shared = [each for each in metrics if each in result.scores and each in other.scores]
        defined = [
            each
            for each in shared
            if not np.isnan(result.scores[each].value + other.scores[each].value)
        ]
        return replace(result, comparison=evaluation.compared(result, other, defined))

    def table(self, sheet: str | None) -> Table:
        if sheet not in self._tables:
            encoding = self.origin.encoding
            table = tidied(parse_table(self.content, self._hints, sheet=sheet, encoding=encoding))
            table = with_name_starts(table)
            self._tables |= {sheet: table, table.sheet: table}
        return self._tables[sheet]

    def _read_afresh(self, *answers: Hashable) -> "tuple[Choices, Reading | Refusal]":
        choices = Choices(dict(zip(QUESTIONS, answers, strict=True)), lenient=True)
        try:
            table = self.table(choices.given["sheet"])
            if len(table.sheets) > 1:
                choices.options["sheet"], choices.made["sheet"] = table.sheets, table.sheet
            return choices, Reading(self.origin, choices, interpret(table, choices, self._listed))
        except Refusal as refusal:
            if isinstance(refusal, OpenChoice) and refusal.name:
                choices.options[refusal.name] = refusal.options
            return choices, refusal


class Reading:
    """A file with every question answered. Only the threshold and the groups are still free."""

    def __init__(self, origin: Origin, choices: Choices, meaning: Interpretation) -> None:
        self.source = Source(origin, meaning, choices.made, choices.assumed)
        self.meaning, self._table = meaning, meaning.chosen.table
        self.is_tied = meaning.scores is not None and meaning.scores.is_tied
        self.scale = meaning.scores.scale if meaning.scores else None
        self._at = lru_cache(maxsize=16)(self._evaluate)

    @cached_property
    def group_columns(self) -> list[str]:
        chosen = self.meaning.chosen
        others = self._table.side_columns(chosen.actual, chosen.predicted)
        most = min(MOST_GROUPS, len(self._table.cells) - 1)
        return [
            cells.name for cells in others if cells.nunique() <= most and not _has_fractions(cells)
        ]

    @cached_property
    def other_models(self) -> list[str]:
        """The columns that may hold a second model's predictions, of the same kind as these."""
        chosen, meaning = self.meaning.chosen, self.meaning
        if meaning.task == "clustering":
            return []
        if meaning.scores is None:
            return [
                each.name for each in label_columns(self._table, chosen.actual, chosen.predicted)
            ]
        others = self._table.side_columns(chosen.actual, chosen.predicted)
        own = [each.values() for each in chosen.class_columns.values()]
        same_model = {name for names in own if chosen.predicted in names for name in names}
        has_fractions = _has_fractions(self._table.column(chosen.predicted))
        return [
            cells.name
            for cells in others
            if cells.name not in same_model and np.isfinite(numbers(cells.head(HEAD_ROWS))).any()
            if _has_fractions(cells) or not has_fractions
        ]

    @cached_property
    def usual_threshold(self) -> float:
        """Where the user says that the scores have no usual threshold, it starts at the median."""
        if self.scale != "other":
            return USUAL_THRESHOLDS[self.scale or "probability"]
        scores = self.meaning.data.predicted
        middle = scores.median()
        if middle == scores.min() < scores.max():  # which would call everyone positive
            middle = scores[scores > middle].min()
        return float(f"{middle:.3g}")

    def evaluate(self, threshold: float, group: str) -> Evaluation:
        result = self._at(threshold if self.meaning.scores else None)
        return replace(result, groups=self._groups(group)) if group else result

    def _evaluate(self, threshold: float | None) -> Evaluation:
        meaning, data, patients = self.meaning, self.meaning.data, self.meaning.patients
        if meaning.task == "clustering":
            return evaluation.clustering(data, patients)
        if meaning.task == "multi-class":
            columns = meaning.class_columns
            found = read_probabilities(self._table, columns).loc[data.index] if columns else None
            return evaluation.multiclass(data, found, patients)
        result = evaluation.binary(data, meaning.positive, threshold, patients)
        if threshold is not None:
            curve, result.scores["auc"] = self._ranking
            curves = {meaning.positive: curve}
            result = replace(result, curves=curves, calibration=self._calibration)
        return result

    @cached_property
    def _calibration(self) -> Calibration | None:
        data, scores = self.meaning.data, self.meaning.scores
        if scores is None or scores.scale == "other":
            return None
        given = data.predicted
        by_scale = {"probability": given, "percent": given / 100, "log-odds": expit(given)}
        return evaluation.calibrated(data.assign(predicted=by_scale[scores.scale]), scores.positive)

    @cached_property
    def _ranking(self) -> tuple[Roc, evaluation.Estimate]:
        return evaluation.ranking(self.meaning.data, self.meaning.positive, self.meaning.patients)

    def _groups(self, name: str) -> pd.Series:
        cells = self._table.cells.loc[self.meaning.data.index, name]
        return labels([cells.mask(cells == "", "(empty)")], [])[0]


def _has_fractions(cells: pd.Series) -> bool:
    return bool(fractions(cells.head(10 * HEAD_ROWS).unique()))


def keep_upload(name: str, content: bytes) -> str:
    """The path of a private copy, which lets the Code page run. It goes when the kernel stops."""
    path = Path(mkdtemp(dir=_uploads().name), re.sub(r"[^\w.-]+|^\.+", "_", name)[-60:] or "_")
    path.write_bytes(content)
    return str(path)


@cache
def _uploads() -> TemporaryDirectory:
    return TemporaryDirectory(prefix="uploads_")
