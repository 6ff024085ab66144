"""Where a user's predictions came from, and Python that reads and scores them again."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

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


def code(
    result: Evaluation, origin: Origin, choices: Mapping[str, Any], titles: Mapping[str, str]
) -> str:
    """It prints the same scores. The user's text enters it only through `repr`."""
    lines = [
        "import course_lib as cl",
        "from sklearn import metrics",
        "",
        *_reading(origin, choices),
    ]
    if result.task != "binary":
        lines += ["actual, predicted = data.actual, data.predicted"]
    else:
        lines += [f"actual = data.actual == {result.positive!r}"]
        if result.threshold is None:
            lines += [f"predicted = data.predicted == {result.positive!r}"]
        else:
            lines += ["scores = data.predicted.astype(float)"]
            lines += [f"predicted = scores >= {result.threshold!r}"]
    if result.task == "multi-class":
        lines += ["macro = {'average': 'macro', 'zero_division': float('nan')}  # leave out 0/0"]
    lines += [""]
    for name, score in result.scores.items():
        call = f"print({titles[name]!r}, metrics.{CALLS[name]})"
        lines += [f"# {titles[name]} is 0/0." if pd.isna(score.value) else call]
    return "\n".join(lines)


def _reading(origin: Origin, choices: Mapping[str, Any]) -> list[str]:
    path = "cl.datasets.SAMPLE_PREDICTIONS" if origin.path is None else repr(origin.path)
    arguments = {name: choices.get(name) for name in READER_ARGUMENTS} | {
        "encoding": origin.encoding
    }
    given = ", ".join(f"{name}={value!r}" for name, value in arguments.items() if value)
    lines = [f"data = cl.read_predictions({path}, {given})"]
    if origin.uploaded:
        lines.insert(
            0, "# A copy of your upload, until the kernel stops. Later, give your own path."
        )
    if matching := dict(choices.get("matching", ())):
        lines += [f"matching = {matching!r}"]
        lines += ["data['predicted'] = [matching.get(each, each) for each in data.predicted]"]
    return lines
