"""The evaluation of a user's file: the panel's pages, and a report."""

import re
from dataclasses import replace
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import Any

from markupsafe import Markup

from course_lib.explore.calibration import view as calibration
from course_lib.explore.classes import view as multiclass
from course_lib.explore.classes.view import MOST_DRAWN
from course_lib.explore.groups import view as groups
from course_lib.explore.kit.portable import STYLESHEET
from course_lib.explore.kit.templating import macros, render
from course_lib.explore.own_data.python_code import Source, code
from course_lib.explore.two_by_two import view as binary
from course_lib.metrics.calibration import Calibration
from course_lib.metrics.formulas import FORMULAS
from course_lib.metrics.labels import natural_order
from course_lib.metrics.roc import Roc
from course_lib.models.bootstrap import table_interval
from course_lib.models.evaluation import Evaluation

PAGES = ("Scores", "Matrix", "ROC", "Calibration", "Compare", "Groups", "Mistakes", "Code")
MISTAKES_ON_PAGE, MISTAKES_IN_REPORT = 10, 5_000
MOST_ROOMY_GROUPS = 4
OTHER_TITLES = {
    "auc": "AUC",
    "macro recall": "Macro recall",
    "macro f1": "Macro F1",
    "macro auc": "Macro AUC",
    "rand": "Rand index",
    "adjusted rand": "Adjusted Rand",
}


def title(score: str) -> str:
    return OTHER_TITLES.get(score) or FORMULAS[score.replace(" ", "_")].name


def page(name: str, result: Evaluation, source: Source) -> Markup:
    content = _section(name, result, source, in_full=False, with_names=True)
    content = content or Markup("<p>{}</p>").format(_why_empty(name, result))
    return macros("explore/own_data/view.html").page(name, content, result, source)


def report(result: Evaluation, source: Source, with_names: bool) -> str:
    """One page of HTML that needs no other file. The long list of mistakes comes last."""
    source = source.without_folder()
    if result.groups is not None and result.groups.name == source.choices["patient"]:
        result = result if with_names else replace(result, groups=None)  # its rows name patients
    order = sorted(PAGES, key=lambda name: name == "Mistakes")
    every = {name: _section(name, result, source, True, with_names) for name in order}
    sections = {name: section for name, section in every.items() if section}
    style = Markup(STYLESHEET)
    return render(
        "explore/own_data/report.html", result=result, source=source, sections=sections, style=style
    )


def save_report(result: Evaluation, source: Source, folder: Path, with_names: bool) -> Path:
    """Write the report under the first name that is free."""
    stem = re.sub(r"[^\w-]+", "_", Path(source.origin.name).stem)[:40]
    content = report(result, source, with_names).encode()
    for number in count(1):
        path = folder / f"{stem}_report{f'_{number}' if number > 1 else ''}.html"
        try:
            with path.open("xb") as file:
                file.write(content)
            break
        except FileExistsError:
            continue
    return path


def _section(
    name: str, result: Evaluation, source: Source, in_full: bool, with_names: bool
) -> Markup | None:
    parts = macros("explore/own_data/view.html")
    if name == "Scores":
        return _scores(result)
    if name == "Matrix":
        return _matrix(result)
    if name == "Calibration":
        return _calibration(result.calibration, in_full) if result.calibration else None
    if name == "ROC":
        return _roc(result) if result.curves else None
    if name == "Compare":
        titled = {title(metric): each for metric, each in (result.comparison or {}).items()}
        return (
            parts.comparison(titled, source.choices["predicted"], source.versus) if titled else None
        )
    if name == "Groups":
        return _groups(result)
    if name == "Mistakes":
        shown = result.mistakes.head(MISTAKES_IN_REPORT if in_full else MISTAKES_ON_PAGE)
        return parts.mistakes(result, shown, source.sample_names if with_names else None)
    titles = {score: title(score) for score in result.scores}
    return parts.code(code(result, source, titles))


def _why_empty(name: str, result: Evaluation) -> str:
    if name == "Calibration":
        return "Calibration needs probabilities. Under Predicted, choose a column of them."
    if name == "ROC":
        return "A ROC curve needs scores. Under Predicted, choose a column of them."
    if result.task == "clustering":
        return "This page is for a classifier. It does not apply to a clustering."
    if name == "Compare":
        return "If the file has a second model's predictions, choose them under Compare with."
    return "Under Group by, choose a column such as the hospital or the sex, if the file has one."


def _scores(result: Evaluation) -> Markup:
    parts, table = macros("explore/own_data/view.html"), result.table
    labelled = {title(name): score for name, score in result.scores.items()}
    if result.task == "binary":
        return parts.binary_scores(labelled, _briefly_headed(result))
    if result.task == "clustering":
        return parts.cluster_scores(labelled, table)
    recalls = table.weighted("recall").terms
    lowest = {label: table.one_vs_rest(label) for label in sorted(recalls, key=recalls.get)[:4]}
    is_independent = result.patients is None  # as an interval from counts alone requires
    weakest = {
        label: (counts, table_interval(counts, "recall") if is_independent else None)
        for label, counts in lowest.items()
    }
    return parts.class_scores(labelled, table, weakest)


def _roc(result: Evaluation) -> Markup:
    is_binary = result.task == "binary"
    chart = _roc_chart(tuple((result.curves or {}).items()))
    picture = chart.html(result.table if is_binary else None)
    return macros("explore/own_data/view.html").roc(picture, result.threshold)


@lru_cache(maxsize=4)
def _roc_chart(curves: tuple[tuple[Any, Roc], ...]) -> Any:
    from course_lib.explore.own_data.charts import RocChart  # matplotlib loads slowly

    return RocChart(dict(curves))


@lru_cache(maxsize=4)  # its picture is slow, and is the same at every threshold
def _calibration(result: Calibration, in_full: bool) -> Markup:
    from course_lib.explore.calibration.charts import ReliabilityChart  # matplotlib loads slowly

    if in_full:
        return calibration.worked(result)
    picture = ReliabilityChart(result.classes[0], width=18).html(result)
    return macros("explore/own_data/view.html").calibration(picture, result)


def _groups(result: Evaluation) -> Markup | None:
    """Many groups get one line each, so that they can be seen together."""
    if (table := result.by_group) is None:
        return None
    if result.task == "binary" and len(table) <= MOST_ROOMY_GROUPS and result.patients is None:
        return groups.worked(table)
    scores = ["recall", "specificity"] if result.task == "binary" else ["accuracy"]
    return macros("explore/own_data/view.html").group_lines(table, scores)


def _briefly_headed(result: Evaluation) -> Any:
    """The table. Long labels leave no room beside a 2×2, and the summary names the positive one."""
    if result.task == "binary" and max(map(len, result.table.classes)) > 10:
        return replace(result.table, classes=("Positive", "Negative"))
    return result.table


def _matrix(result: Evaluation) -> Markup:
    if result.task == "binary":
        return binary.worked(_briefly_headed(result))
    if result.task == "multi-class":
        drawn = multiclass.drawable(result.table)
        return macros("explore/own_data/view.html").classes(result.table, drawn)
    real, clusters = (result.data[name].value_counts().index for name in ("actual", "predicted"))
    table = result.data.groupby(["actual", "predicted"]).size().unstack(fill_value=0)
    largest = table.loc[
        sorted(real[:MOST_DRAWN], key=natural_order),
        sorted(clusters[:MOST_DRAWN], key=natural_order),
    ]
    return macros("explore/own_data/view.html").clusters(largest, table.shape)
