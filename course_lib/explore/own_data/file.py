"""A user's file as the panel holds it: what each set of answers makes of it."""

import re
from collections.abc import Hashable, Mapping
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any

import pandas as pd

from course_lib.explore.own_data.python_code import Origin
from course_lib.explore.own_data.view import Source
from course_lib.files.cell_values import labels
from course_lib.files.choices import Choices, Question, among
from course_lib.files.interpretation import Interpretation, interpret
from course_lib.files.table_file import Table, parse_table
from course_lib.metrics.calibration import Calibration
from course_lib.models import evaluation
from course_lib.refusal import Refusal

MOST_GROUPS = 50  # a column with more values is not offered under "Group by"
QUESTIONS = ("sheet", "actual", "predicted", "gaps", "letter_case", "matching", "task", "positive")


class OwnFile:
    def __init__(self, content: bytes, origin: Origin, hints: list[str]) -> None:
        self.content, self.origin, self._hints = content, origin, hints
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
        except Question:
            if "sheet" in given:
                raise
            return given
        for role in given.keys() & {"actual", "predicted", "group"}:
            given[role] = table.column(given[role]).name
        choices, reading = self.read(given)
        if "positive" in given and "positive" in choices.options:
            among(choices.options["positive"], given["positive"], "positive")
        if "matching" in given and type(reading) is Refusal:
            raise reading
        if "group" in given and isinstance(reading, Reading):
            among(reading.group_columns, given["group"], "group")
        return given

    def table(self, sheet: str | None) -> Table:
        if sheet not in self._tables:
            encoding = self.origin.encoding
            table = parse_table(self.content, self._hints, sheet=sheet, encoding=encoding)
            self._tables |= {sheet: table, table.sheet: table}
        return self._tables[sheet]

    def _read_afresh(self, *answers: Hashable) -> "tuple[Choices, Reading | Refusal]":
        choices = Choices(dict(zip(QUESTIONS, answers, strict=True)), lenient=True)
        try:
            table = self.table(choices.given["sheet"])
            if len(table.sheets) > 1:
                choices.options["sheet"], choices.made["sheet"] = table.sheets, table.sheet
            return choices, Reading(self.origin, table, choices, interpret(table, choices))
        except Refusal as refusal:
            if isinstance(refusal, Question) and refusal.name:
                choices.options[refusal.name] = refusal.options
            return choices, refusal


class Reading:
    """A file with every question answered. Only the threshold and the groups are still free."""

    def __init__(
        self, origin: Origin, table: Table, choices: Choices, meaning: Interpretation
    ) -> None:
        self._origin, self._table, self._choices, self.meaning = origin, table, choices, meaning
        self._chosen = choices.made["actual"], choices.made["predicted"]
        self._at = lru_cache(maxsize=16)(self._evaluate)

    @cached_property
    def source(self) -> Source:
        first = self._table.cells.iloc[:, 0]
        names = first if first.name not in self._chosen and first.is_unique else None
        assumed = list(self._choices.assumed.values())
        return Source(self._origin, self._choices.made, self.meaning.notes, assumed, names)

    @cached_property
    def group_columns(self) -> list[str]:
        cells = self._table.cells
        others = cells.loc[:, ~cells.columns.duplicated(keep=False)].drop(columns=[*self._chosen])
        most = min(MOST_GROUPS, len(cells) - 1)
        return [name for name, column in others.items() if column.nunique() <= most]

    @cached_property
    def scale(self) -> tuple[float, float]:
        scores = self.meaning.data.predicted.astype(float)
        return (0, 1) if scores.between(0, 1).all() else (scores.min(), scores.max())

    @cached_property
    def usual_threshold(self) -> float:
        """Other scores than probabilities have none, so it splits the rows in the middle."""
        if not self.meaning.scored or self.scale == (0, 1):
            return 0.5
        scores = self.meaning.data.predicted.astype(float)
        middle = scores.median()
        if middle == scores.min() < scores.max():  # which would call everyone positive
            middle = scores[scores > middle].min()
        return float(f"{middle:.3g}")

    def if_on_scale(self, threshold: float | None) -> float | None:
        """A threshold for one model's scores suits another's only if they cover it."""
        if threshold is None or not self.meaning.scored:
            return threshold
        return threshold if self.scale[0] <= threshold <= self.scale[1] else None

    def evaluate(self, threshold: float, group: str) -> tuple[evaluation.Evaluation, Source]:
        result, source = self._at(threshold if self.meaning.scored else None), self.source
        if self.meaning.scored and self.scale != (0, 1) and threshold == self.usual_threshold:
            middle = "the threshold is the middle score, as these are no probabilities"
            source = replace(source, assumed=[*source.assumed, middle])
        if group:
            result = replace(result, groups=self._groups(group))
        return result, source

    def _evaluate(self, threshold: float | None) -> evaluation.Evaluation:
        data, task = self.meaning.data, self.meaning.task
        if task == "clustering":
            return evaluation.clustering(data)
        if task == "multi-class":
            return evaluation.multiclass(data)
        result = evaluation.binary(data, self.meaning.positive, threshold)
        if threshold is not None:
            result.scores["auc"] = self._auc
            result = replace(result, calibration=self._calibration)
        return result

    @cached_property
    def _calibration(self) -> Calibration | None:
        """Only scores from 0 to 1 can be probabilities."""
        data, positive = self.meaning.data, self.meaning.positive
        return evaluation.calibrated(data, positive) if self.scale == (0, 1) else None

    @cached_property
    def _auc(self) -> evaluation.Score:
        return evaluation.auc(self.meaning.data, self.meaning.positive)

    def _groups(self, name: str) -> pd.Series:
        cells = self._table.cells.loc[self.meaning.data.index, name]
        return labels([cells.mask(cells == "", "(empty)")], [])[0]


def keep_upload(name: str, content: bytes) -> str:
    """The path of a private copy, which lets the Code page run. It goes when the kernel stops."""
    path = Path(mkdtemp(dir=_uploads().name), re.sub(r"[^\w.-]+|^\.+", "_", name)[-60:] or "_")
    path.write_bytes(content)
    return str(path)


@cache
def _uploads() -> TemporaryDirectory:
    return TemporaryDirectory(prefix="uploads_")
