"""Where a user's predictions came from, and Python that reads and scores them again."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from course_lib.files.interpretation import Interpretation
from course_lib.files.name_evidence import sought
from course_lib.models.evaluation import Evaluation

READER_ARGUMENTS = ("actual", "predicted", "sheet", "gaps", "letter_case")
CALLS = {
    "accuracy": "accuracy_score(actual, predicted)",
    "precision": "precision_score(actual, predicted)",
    "recall": "recall_score(actual, predicted)",
    "f1": "f1_score(actual, predicted)",
    "specificity": "recall_score(actual, predicted, pos_label=False)",
    "balanced accuracy": "balanced_accuracy_score(actual, predicted)",
    "auc": "roc_auc_score(actual, scores)",
    "macro recall": "recall_score(actual, predicted, **macro)",
    "macro f1": "f1_score(actual, predicted, **macro)",
    "rand": "rand_score(actual, predicted)",
    "adjusted rand": "adjusted_rand_score(actual, predicted)",
}


@dataclass(frozen=True)
class Origin:
    name: str
    path: str | None  # as code should give it; None for the shipped sample
    encoding: str | None = None
    uploaded: bool = False


@dataclass(frozen=True, eq=False)
class Source:
    """Where the predictions came from, and how they were read."""

    origin: Origin
    meaning: Interpretation
    choices: Mapping[str, Any]
    assumed: list[str]
    versus: str = ""  # the column of a second model

    @property
    def sample_names(self) -> pd.Series | None:
        """The file's first column, if it tells the rows apart."""
        chosen = self.meaning.chosen
        first = chosen.table.cells.iloc[:, 0]
        is_name = first.name not in (chosen.actual, chosen.predicted) and first.is_unique
        return first if is_name else None

    def without_folder(self) -> "Source":
        """For a report. A folder's name may name a person or a project."""
        path = None if self.origin.path is None else self.origin.name
        return replace(self, origin=replace(self.origin, path=path, uploaded=False))


def code(result: Evaluation, source: Source, titles: Mapping[str, str]) -> str:
    """It prints the same scores. The user's text enters it only through `repr`."""
    lines = ["import course_lib as cl", "from sklearn import metrics", "", *_reading(source)]
    if result.task != "binary":
        lines += ["actual, predicted = data.actual, data.predicted"]
    else:
        lines += [f"actual = data.actual == {result.positive!r}"]
        if result.threshold is None:
            lines += [f"predicted = data.predicted == {result.positive!r}"]
        else:
            lines += [f"scores = {_scores(source)}"]
            lines += [f"predicted = scores >= {result.threshold!r}"]
    if result.task == "multi-class":
        lines += ["macro = {'average': 'macro', 'zero_division': float('nan')}  # leave out 0/0"]
    if "macro auc" in result.scores:
        lines += ["aucs = [metrics.roc_auc_score(actual == c, table[c]) for c in actual.unique()]"]
    lines += [""]
    for name, score in result.scores.items():
        value = "sum(aucs) / len(aucs)" if name == "macro auc" else f"metrics.{CALLS[name]}"
        call = f"print({titles[name]!r}, {value})"
        lines += [f"# {titles[name]} is 0/0." if pd.isna(score.value) else call]
    return "\n".join(lines)


def _score_of(source: Source) -> Any:
    """The answer for the reader, which asks unless a high score points to the class sought."""
    scores, classes = source.meaning.scores, source.meaning.data.actual.unique().tolist()
    is_unusual = scores and sought(classes) not in (None, scores.owner)
    return scores.owner if scores and (is_unusual or "score_of" in source.choices) else None


def _scores(source: Source) -> str:
    scores, classes = source.meaning.scores, source.meaning.data.actual.nunique()
    if scores is None or _score_of(source) is None or classes != 2:
        return "data.predicted.astype(float)"
    # The reader reverses anything but a probability by changing its sign.
    is_reversed_percentage = scores.scale == "percent" and scores.owner != scores.positive
    return f"{'100 + ' * is_reversed_percentage}data[{scores.positive!r}]"


def _call(origin: Origin, arguments: Mapping[str, Any]) -> str:
    path = "cl.datasets.SAMPLE_PREDICTIONS" if origin.path is None else repr(origin.path)
    given = ", ".join(f"{name}={value!r}" for name, value in arguments.items() if value is not None)
    return f"cl.read_predictions({path}, {given})"


def _reading(source: Source) -> list[str]:
    origin, choices, meaning = source.origin, source.choices, source.meaning
    arguments = {name: choices.get(name) for name in READER_ARGUMENTS}
    arguments |= {"score_of": _score_of(source), "encoding": origin.encoding}
    if columns := meaning.chosen.class_columns.get(choices["predicted"]):
        arguments["predicted"] = list(columns.values())
    arguments |= {name: dict(choices[name]) for name in ("subset", "matching") if name in choices}
    if meaning.task == "clustering" and set(meaning.data.predicted) & set(meaning.data.actual):
        arguments["matching"] = {}  # a cluster that shares a name with a class is not that class
    lines = [f"data = {_call(origin, arguments)}"]
    if meaning.class_columns:
        listed = {"predicted": list(meaning.class_columns.values())}
        lines += [f"table = {'data' if columns else _call(origin, arguments | listed)}"]
    if origin.uploaded:
        lines.insert(0, "# This copy of your upload lasts until the kernel stops.")
    return lines
