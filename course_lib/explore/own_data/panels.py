"""A panel that evaluates the predictions in a user's own file."""

import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from numbers import Real
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Literal

import ipywidgets as widgets

from course_lib.datasets.real import SAMPLE_PREDICTIONS
from course_lib.explore.kit.controls import Button, Upload, shown_value
from course_lib.explore.kit.panel import Panel, Scene, Values
from course_lib.explore.kit.templating import short
from course_lib.explore.own_data import view as views
from course_lib.explore.own_data.answers import Answers, after_moves
from course_lib.explore.own_data.file import OwnFile, Reading, keep_upload
from course_lib.explore.own_data.python_code import Origin
from course_lib.files.choices import Choices, OpenChoice, among
from course_lib.files.column_choice import ClassList
from course_lib.files.interpretation import TASKS
from course_lib.files.matching import as_matching, worded
from course_lib.files.predictions import as_subset
from course_lib.files.text_file import read_bytes
from course_lib.refusal import Refusal

SAMPLE = "(the sample file)"
EXAMPLES = {
    "Binary sample": {"file": SAMPLE, "actual": "treg_actual", "predicted": "treg_score"},
    "Clustering sample": {"file": SAMPLE, "actual": "actual", "predicted": "cluster"},
}
MENUS = {
    "sheet": "Sheet",
    "actual": "Actual",
    "predicted": "Predicted",
    "subset": "Rows",
    "gaps": "Missing values",
    "letter_case": "Spelling",
    "matching": "Matching",
    "positive": "Positive class",
    "score_of": "Score of",
    "scale": "Scale",
    "patient": "Patient",
    "versus": "Compare with",
    "group": "Group by",
}
WORDING: dict[str, dict[Any, str]] = {
    "gaps": {"drop": "Leave out", "keep": "Count as a class"},
    "letter_case": {"ignore": "One label", "keep": "Different labels"},
    "scale": {"percent": "Percentages", "log-odds": "Log-odds", "other": "Other: cut at median"},
    "patient": {False: "(none)"},
    "versus": {"": "(nothing)"},
    "group": {"": "(nothing)"},
}
RARE_QUESTIONS = ("subset", "gaps", "letter_case", "matching", "score_of", "scale")
# A move of one of these shows the page on which its effect is seen.
PAGE_AFTER = {"file": "Scores", "group": "Groups", "versus": "Compare"}


def own_predictions(
    path: str | PathLike[str] | None = None,
    actual: str | None = None,
    predicted: str | Sequence[str] | None = None,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    task: str | None = None,
    positive: Any = None,
    threshold: float | None = None,
    versus: str | None = None,
    group: str | None = None,
    patient: str | Literal[False] | None = None,
    subset: Mapping[str, Any] | None = None,
    score_of: Any = None,
    scale: str | None = None,
    gaps: str | None = None,
    letter_case: str | None = None,
    matching: Mapping[Any, Any] | None = None,
) -> Panel:
    """A panel that evaluates the predictions in a CSV, TSV or xlsx file.

    Where the file gives no evidence for a choice, the panel asks, and its `result` is None. Each
    argument answers one question in advance. `sheet`, `encoding`, `subset`, `gaps` and
    `letter_case` are as in `read_predictions`.

    Args:
        path: The file. Without it, the panel opens on a sample.
        actual: The column with the true classes.
        predicted: The column with the predictions, or a list with a column for each class.
        task: "binary", "multi-class" or "clustering".
        positive: The class that the test looks for.
        threshold: The lowest score at which that class is predicted.
        versus: A second model's column, to compare with the first.
        group: A column, such as the hospital, for each of whose values the scores are given.
        patient: The column of patients, if some have several rows. False says that none has.
        score_of: The class that a high score points to. If each score is the probability of the
            predicted class, the column that names that class.
        scale: For scores outside 0 to 1: "percent", "log-odds" or "other".
        matching: The class that each predicted label stands for, as in {0: "ill", 1: "well"}.

    >>> panel = own_predictions(actual="treg_actual", predicted="treg_score")
    >>> panel.result.table.accuracy
    0.96
    """
    if not isinstance(path, str | PathLike | None):
        raise Refusal(f"Give a file's path, such as 'results.csv', not a {type(path).__name__}.")
    listed = tuple(predicted) if isinstance(predicted, list | tuple) else ()
    answers = {
        "sheet": sheet,
        "actual": actual,
        "predicted": None if listed else predicted,
        "task": task and str(task).replace("multiclass", "multi-class"),
        "positive": positive,
        "threshold": threshold,
        "versus": versus,
        "group": group,
        "patient": patient,
        "subset": as_subset(subset),
        "score_of": score_of,
        "scale": scale or (None if threshold is None else "other"),
        "gaps": gaps,
        "letter_case": letter_case,
        "matching": as_matching(matching),
    }
    file = SAMPLE if path is None else fspath(path)
    return OwnPredictions(file, _checked(answers), encoding, listed)


def _checked(answers: Answers) -> Answers:
    """The answers whose options are the same for every file, spelt as those options are."""
    for name, value in answers.items():
        if not isinstance(value, Hashable):
            raise Refusal(f"{name} takes one value, not {value!r:.60}.")
    threshold = answers.get("threshold")
    if not (threshold is None or (isinstance(threshold, Real) and math.isfinite(threshold))):
        raise Refusal(f"The threshold must be a number, not {threshold!r}.")
    fixed = {name: list(WORDING[name]) for name in ("gaps", "letter_case", "scale")}
    fixed |= {"task": list(TASKS), "page": list(views.PAGES)}
    return answers | {
        name: among(options, answers[name], name)
        for name, options in fixed.items()
        if answers.get(name) is not None
    }


class OwnPredictions(Panel):
    """A control is on show only while its question comes up, and is empty until it is answered."""

    pure = False  # one control sets the others' options

    def __init__(
        self, file: str, answers: Answers, encoding: str | None, listed: ClassList
    ) -> None:
        self.controls = _controls()
        self.save = Button("Save report", self._save)
        self._uploads: dict[str, Origin] = {}
        self._first_file, self._encoding, self._listed = file, encoding, listed
        named = [answers["actual"], answers["predicted"], *listed]
        self._hints = [str(name) for name in named if name is not None] or ["actual", "predicted"]
        self._file: OwnFile | Refusal = self._open(file)
        page = {"page": "Compare"} if answers["versus"] else {}
        self._offer({"file": file, **page, **self._file.checked(answers)})
        # Each comparison of many classes takes seconds, which is too long for the site to record.
        slow = ["versus"] if self.controls["threshold"].disabled else []
        super().__init__(
            "Evaluate a file",
            self.controls,
            self._evaluate,
            rows=[
                [Upload("Upload", self._receive), "file", "sheet", "names"],
                ["actual", "predicted", "patient"],
                ["task", "positive", "threshold"],
                [*RARE_QUESTIONS, "versus", "group", self.save],
                ["page"],
            ],
            presets=EXAMPLES if file == SAMPLE else None,
            steps={
                "threshold": [hundredths / 100 for hundredths in range(101)],
                "group": ["actual"],  # lesson 10 asks for these two together
                "versus": ["treg_knn_score"],
            },
            most_recorded=600 if slow else 1100,
            not_recorded=["actual", "predicted", "patient", "task", "names", *slow],
        )

    def set(self, values: Values, cause: str = "") -> None:
        if len(values) == 1 and self.result is None:  # there is no last view to compare with
            [(name, value)] = values.items()
            control = self.controls[name]
            cause = cause or f"{control.description} is set to {shown_value(control, value)}"
        super().set(values, cause)

    def _assign(self, values: Values) -> None:
        """Naming the file reads it afresh, and starts its questions again."""
        values = _checked(values)
        if "file" in values:
            try:
                self._file = self._open(values["file"])
            except Refusal as refusal:
                self._file = refusal
            answers = values
        elif isinstance(self._file, OwnFile):
            answers = after_moves(self._file, self._answers, values)
            self._file.refuse_slips(answers, values)
        else:
            answers = self._answers | values
        pages = [page for name, page in PAGE_AFTER.items() if values.get(name)]
        self._offer(answers | {"page": pages[0]} if pages and "page" not in values else answers)

    def _open(self, file: str) -> OwnFile:
        if file == SAMPLE:
            origin = Origin(SAMPLE_PREDICTIONS.name, None)
        elif file in self._uploads:
            origin = self._uploads[file]
        elif path := file.strip().strip("\"'"):  # Windows copies a path with quotation marks
            origin = Origin(
                Path(path).name, path, self._encoding if file == self._first_file else None
            )
        else:
            raise Refusal("Upload a file, or type its path and press Enter.")
        content, held = read_bytes(origin.path or SAMPLE_PREDICTIONS), getattr(self, "_file", None)
        if isinstance(held, OwnFile) and (held.origin, held.content) == (origin, content):
            return held
        return OwnFile(
            content, origin, self._hints, self._listed if file == self._first_file else ()
        )

    def _offer(self, answers: Answers) -> None:
        """Put the controls in step with what these answers make of the file."""
        choices, outcome = self._read(answers)
        reading = outcome if isinstance(outcome, Reading) else None
        asked = outcome.name if isinstance(outcome, OpenChoice) else ""
        if reading:
            free = {"group": reading.group_columns, "versus": reading.other_models}
            kept = {
                name: answers.get(name) if answers.get(name) in each else ""
                for name, each in free.items()
            }
        else:  # answers to later questions wait in their hidden controls
            free, kept = {}, answers | {asked: None}
        settled = kept | choices.made
        options = choices.options | {name: ["", *each] for name, each in free.items()}
        has_choice = [name for name in (*free, "patient") if len(options.get(name, [])) > 1]
        shown = {asked, "actual", "predicted", *has_choice, *(choices.made.keys() - {"patient"})}
        for name in MENUS:
            self._fill(name, options.get(name, []), settled.get(name))
            self._show_if(name, name in shown)
        self._show_if("threshold", reading is not None and reading.meaning.scores is not None)
        self.save.disabled = reading is None

        usual = reading.usual_threshold if reading else 0.5
        threshold = usual if answers.get("threshold") is None else answers["threshold"]
        self.controls["threshold"].value = threshold
        self.controls["task"].value = settled.get("task")
        for name in {"file", "page", "names"} & answers.keys():
            self.controls[name].value = answers[name]
        self._answers = self.values | ({"threshold": None} if threshold == usual else {})

    def _fill(self, name: str, options: Sequence[Any], value: Any) -> None:
        if value is not None and value not in options:
            options = [*options, value]
        if name == "matching":
            whole = [worded(option) for option in options]
        elif name == "subset":
            whole = [worded(option) if option else "All the rows" for option in options]
        else:
            whole = [WORDING.get(name, {}).get(option, str(option)) for option in options]
        brief = [short(label, 60 if name in ("matching", "subset") else 24) for label in whole]
        labels = brief if len(set(brief)) == len(brief) else whole
        menu, pairs = self.controls[name], tuple(zip(labels, options, strict=True))
        if tuple(menu.options) != pairs:
            menu.value, menu.options = None, pairs
        menu.value = value

    def _show_if(self, name: str, applies: bool) -> None:
        self.controls[name].disabled = not applies
        self.controls[name].layout.visibility = "visible" if applies else "hidden"

    def _read(self, answers: Answers) -> tuple[Choices, Reading | Refusal]:
        if isinstance(self._file, Refusal):
            return Choices({}), self._file
        return self._file.read(answers)

    def _evaluate(self, values: Values) -> Scene:
        _, reading = self._read(values)
        if isinstance(reading, Refusal):
            raise reading.with_traceback(None)
        result, self._source = (
            reading.evaluate(values["threshold"], values["group"]),
            reading.source,
        )
        if values["versus"] and isinstance(self._file, OwnFile):
            result = self._file.compared(values, result)
            self._source = replace(self._source, versus=values["versus"])
        figures = {views.title(name): score.value for name, score in result.scores.items()}
        about = str([values[name] for name in ("file", "sheet", "actual", "task", "page")])
        html = views.page(values["page"], result, self._source)
        return Scene(result, html, figures, about=about)

    def _receive(self, name: str, content: bytes) -> None:
        label = f"{name} (uploaded)"
        self._uploads[label] = Origin(name, keep_upload(name, content), uploaded=True)
        self.set({"file": label}, f"Uploaded {short(name, 60)}")

    def _save(self) -> None:
        if self.result is None:
            return
        try:
            path = views.save_report(self.result, self._source, Path.cwd(), self.values["names"])
        except OSError as problem:
            self.change = f"The report cannot be saved in '{Path.cwd()}': {problem.strerror}."
        else:
            self.change = f"Saved the report as {path.name}, in {short(path.parent, 60)}."
        self._refresh()


def _controls() -> dict[str, Any]:
    hint = "Type a path, then press Enter"
    return {
        "file": widgets.Text(description="File", placeholder=hint, continuous_update=False),
        **{name: widgets.Dropdown(description=label) for name, label in MENUS.items()},
        "task": widgets.ToggleButtons(
            description="Task", options=[(task.capitalize(), task) for task in TASKS]
        ),
        "threshold": widgets.FloatText(0.5, description="Threshold", step=0.05),
        "names": widgets.Checkbox(False, description="Names in the report"),
        "page": widgets.ToggleButtons(description="Show", options=views.PAGES),
    }
