"""The evaluation of a user's file: the panel's pages, scikit-learn code, and a report."""

import re
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any

import pandas as pd
from markupsafe import Markup

from course_lib.models.evaluation import Evaluation
from course_lib.views import binary, multiclass
from course_lib.views.multiclass import MOST_DRAWN
from course_lib.views.portable import STYLESHEET
from course_lib.views.templating import macros, render

PAGES = ("Scores", "Matrix", "Mistakes", "Code")
MISTAKES_ON_PAGE, MISTAKES_IN_REPORT = 10, 5_000

# A score's name on the page, and its scikit-learn function with the arguments.
SCORES = {
    "accuracy": ("Accuracy", "accuracy_score(actual, predicted)"),
    "precision": ("Precision", "precision_score(actual, predicted)"),
    "recall": ("Recall", "recall_score(actual, predicted)"),
    "f1": ("F1", "f1_score(actual, predicted)"),
    "specificity": ("Specificity", "recall_score(actual, predicted, pos_label=False)"),
    "balanced accuracy": ("Balanced accuracy", "balanced_accuracy_score(actual, predicted)"),
    "auc": ("AUC", "roc_auc_score(actual, scores)"),
    "macro recall": ("Macro recall", "recall_score(actual, predicted, **macro)"),
    "macro f1": ("Macro F1", "f1_score(actual, predicted, **macro)"),
    "rand": ("Rand index", "rand_score(actual, predicted)"),
    "adjusted rand": ("Adjusted Rand", "adjusted_rand_score(actual, predicted)"),
}


@dataclass(frozen=True, eq=False)
class Source:
    """Where the predictions came from."""

    name: str
    path: str | None  # as code should give it; None for the shipped sample
    options: dict[str, str]  # the other arguments of `read_predictions`
    notes: list[str]
    sample_names: pd.Series | None  # by row number


def page(name: str, result: Evaluation, source: Source) -> Markup:
    content = _section(name, result, source, MISTAKES_ON_PAGE)
    return macros("own_data.html").page(name, content, result, source)


def report(result: Evaluation, source: Source) -> str:
    """One page of HTML that needs no other file."""
    sections = {name: _section(name, result, source, MISTAKES_IN_REPORT) for name in PAGES}
    style = Markup(STYLESHEET)
    return render("own_report.html", result=result, source=source, sections=sections, style=style)


def save_report(result: Evaluation, source: Source, folder: Path) -> Path:
    """Write the report under the first name that is free."""
    stem = re.sub(r"[^\w-]+", "_", Path(source.name).stem)[:40]
    content = report(result, source).encode()
    for number in count(1):
        path = folder / f"{stem}_report{f'_{number}' if number > 1 else ''}.html"
        try:
            with path.open("xb") as file:
                file.write(content)
            break
        except FileExistsError:
            continue
    return path


def code(result: Evaluation, source: Source) -> str:
    """Python that prints the same scores. The user's text enters it only through `repr`."""
    path = "cl.datasets.SAMPLE_PREDICTIONS" if source.path is None else repr(source.path)
    options = ", ".join(f"{name}={value!r}" for name, value in source.options.items())
    lines = [
        "import course_lib as cl",
        "from sklearn import metrics",
        "",
        f"data = cl.read_predictions({path}, {options})",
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
        label, call = SCORES[name]
        undefined = pd.isna(score.value)
        lines += [f"# {label} is 0/0." if undefined else f"print({label!r}, metrics.{call})"]
    return "\n".join(lines)


def _section(name: str, result: Evaluation, source: Source, most_mistakes: int) -> Markup:
    parts = macros("own_data.html")
    if name == "Scores":
        labelled = {SCORES[name][0]: score for name, score in result.scores.items()}
        return parts.scores(result, labelled, _briefly_headed(result))
    if name == "Matrix":
        return _matrix(result)
    if name == "Mistakes":
        return parts.mistakes(result, result.mistakes.head(most_mistakes), source.sample_names)
    return parts.code(code(result, source))


def _briefly_headed(result: Evaluation) -> Any:
    """The table. Long labels leave no room beside a 2×2, and the summary names the positive one."""
    if result.task == "binary" and max(map(len, result.table.classes)) > 10:
        return replace(result.table, classes=("Positive", "Negative"))
    return result.table


def _ten_after_nine(cluster: Any) -> str:
    return str(cluster).zfill(9)


def _matrix(result: Evaluation) -> Markup:
    if result.task == "binary":
        return binary.worked(_briefly_headed(result))
    if result.task == "multi-class":
        drawn = multiclass.drawable(result.table)
        return macros("own_data.html").classes(result.table, drawn)
    groups, clusters = (result.data[name].value_counts().index for name in ("actual", "predicted"))
    table = result.data.groupby(["actual", "predicted"]).size().unstack(fill_value=0)
    largest = table.loc[
        sorted(groups[:MOST_DRAWN]), sorted(clusters[:MOST_DRAWN], key=_ten_after_nine)
    ]
    return macros("own_data.html").clusters(largest, table.shape)
