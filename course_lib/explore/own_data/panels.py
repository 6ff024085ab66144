"""A panel that evaluates the predictions in a user's own file."""

import math
from collections.abc import Hashable, Mapping, Sequence
from numbers import Real
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import ipywidgets as widgets

from course_lib.datasets.real import SAMPLE_PREDICTIONS
from course_lib.explore.kit.controls import Upload, shown_value, switch
from course_lib.explore.kit.panel import Panel, Scene, Values
from course_lib.explore.kit.templating import short
from course_lib.explore.own_data import view as views
from course_lib.explore.own_data.answers import Answers, after_moves
from course_lib.explore.own_data.file import OwnFile, Reading, keep_upload
from course_lib.explore.own_data.python_code import Origin
from course_lib.files.choices import Choices, Question, among
from course_lib.files.interpretation import TASKS, worded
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
    "gaps": "Gaps",
    "letter_case": "Letter case",
    "matching": "Matching",
    "positive": "Positive class",
    "group": "Group by",
}
ALWAYS_SHOWN = ("actual", "predicted", "group")  # so no row empties, and the height stays
WORDING = {
    "gaps": {"drop": "Leave out", "keep": "Count as a class"},
    "letter_case": {"ignore": "Ignore", "keep": "Keep apart"},
    "group": {"": "(nothing)"},
}


def own_predictions(
    path: str | PathLike[str] | None = None,
    actual: str | None = None,
    predicted: str | None = None,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    task: str | None = None,
    positive: Any = None,
    threshold: float | None = None,
    group: str | None = None,
    gaps: str | None = None,
    letter_case: str | None = None,
    matching: Mapping[Any, Any] | None = None,
) -> Panel:
    """Evaluate two columns of a CSV, TSV or xlsx file. With no path, it opens on a sample.

    Where the file gives no evidence for a choice, the panel asks, and its `result` is None.
    The arguments answer: `task` is "binary", "multi-class" or "clustering", `gaps` is "drop" or
    "keep", `letter_case` is "ignore" or "keep", and `matching` is like {0: "ill", 1: "well"}.
    """
    if not isinstance(path, str | PathLike | None):
        raise Refusal(f"Give a file's path, such as 'results.csv', not a {type(path).__name__}.")
    if not isinstance(matching, Mapping | None):
        raise Refusal("Give matching as a dict from predicted labels to classes, as in {0: 'ill'}.")
    if not isinstance(positive, Hashable):
        raise Refusal(f"positive is one class, not {positive!r:.60}.")
    if not (threshold is None or (isinstance(threshold, Real) and math.isfinite(threshold))):
        raise Refusal(f"The threshold must be a number, not {threshold!r}.")
    answers = {
        "sheet": sheet,
        "actual": actual,
        "predicted": predicted,
        "task": task and among(TASKS, str(task).replace("multiclass", "multi-class"), "task"),
        "positive": positive,
        "threshold": threshold,
        "group": group,
        "gaps": gaps and among(list(WORDING["gaps"]), gaps, "gaps"),
        "letter_case": letter_case
        and among(list(WORDING["letter_case"]), letter_case, "letter_case"),
        "matching": None if matching is None else tuple(matching.items()),
    }
    return OwnPredictions(SAMPLE if path is None else fspath(path), answers, encoding)


class OwnPredictions(Panel):
    """A control is on show only while its question comes up, and is empty until it is answered."""

    pure = False  # one control sets the others' options

    def __init__(self, file: str, answers: Answers, encoding: str | None) -> None:
        self.controls = _controls()
        self.save = widgets.Button(description="Save report")
        self.save.on_click(self._save)
        self.upload = widgets.FileUpload()  # for a program; the page has a button of its own
        self.upload.observe(self._upload_set, "value")
        self._uploads: dict[str, Origin] = {}
        self._encodings = {file: encoding}
        named = [
            str(answers[role]) for role in ("actual", "predicted") if answers[role] is not None
        ]
        self._hints = named or ["actual", "predicted"]
        self._file: OwnFile | Refusal = self._open(file)
        self._offer({"file": file, **self._file.checked(answers)})
        super().__init__(
            "Evaluate a file",
            self.controls,
            self._evaluate,
            rows=[
                [Upload("Upload", self._receive), "file", "sheet", self.save],
                ["actual", "predicted", "task"],
                ["gaps", "letter_case", "matching", "positive", "threshold", "group"],
                ["page"],
            ],
            presets=EXAMPLES if file == SAMPLE else None,
        )

    def set(self, values: Values, cause: str = "") -> None:
        if len(values) == 1 and self.result is None:  # there is no last view to compare with
            [(name, value)] = values.items()
            control = self.controls[name]
            cause = cause or f"{control.description} is set to {shown_value(control, value)}"
        super().set(values, cause)

    def _assign(self, values: Values) -> None:
        """Naming the file reads it afresh, and starts its questions again."""
        if unknown := values.keys() - self.controls.keys():
            raise KeyError(*unknown)
        if "file" in values:
            try:
                self._file = self._open(values["file"])
            except Refusal as refusal:
                self._file = refusal
            answers = values
        elif isinstance(self._file, OwnFile):
            answers = after_moves(self._file, self._answers, values)
        else:
            answers = self._answers | values
        if values.get("group") and "page" not in values:
            answers = answers | {"page": "Groups"}
        self._offer(answers)

    def _open(self, file: str) -> OwnFile:
        if file == SAMPLE:
            origin = Origin(SAMPLE_PREDICTIONS.name, None)
        elif file in self._uploads:
            origin = self._uploads[file]
        elif path := file.strip().strip("\"'"):  # Windows copies a path with quotation marks
            origin = Origin(Path(path).name, path, self._encodings.get(file))
        else:
            raise Refusal("Upload a file, or type its path and press Enter.")
        content, held = read_bytes(origin.path or SAMPLE_PREDICTIONS), getattr(self, "_file", None)
        if isinstance(held, OwnFile) and (held.origin, held.content) == (origin, content):
            return held
        return OwnFile(content, origin, self._hints)

    def _offer(self, answers: Answers) -> None:
        """Put the controls in step with what these answers make of the file."""
        choices, outcome = self._read(answers)
        reading = outcome if isinstance(outcome, Reading) else None
        asked = outcome.name if isinstance(outcome, Question) else ""
        if reading:
            groups = ["", *reading.group_columns]
            kept = {"group": answers["group"] if answers.get("group") in groups else ""}
        else:  # answers to later questions wait in their hidden controls
            groups, kept = [], answers | {asked: None}
        settled, options = kept | choices.made, choices.options | {"group": groups}
        for name in MENUS:
            self._fill(name, options.get(name, []), settled.get(name))
            self._show_if(name, name in (asked, *ALWAYS_SHOWN, *choices.made))
        self._show_if("threshold", reading is not None and reading.meaning.scored)
        self.save.disabled = reading is None

        usual = reading.usual_threshold if reading else 0.5
        threshold = usual if answers.get("threshold") is None else answers["threshold"]
        self.controls["threshold"].value = threshold
        self.controls["task"].value = settled.get("task")
        for name in {"file", "page"} & answers.keys():
            self.controls[name].value = answers[name]
        self._answers = self.values | ({"threshold": None} if threshold == usual else {})

    def _fill(self, name: str, options: Sequence[Any], value: Any) -> None:
        if value is not None and value not in options:
            options = [*options, value]
        if name == "matching":
            whole = [worded(option) for option in options]
        else:
            whole = [WORDING.get(name, {}).get(option, str(option)) for option in options]
        brief = [short(label, 60 if name == "matching" else 24) for label in whole]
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
        result, self._source = reading.evaluate(values["threshold"], values["group"])
        figures = {views.title(name): score.value for name, score in result.scores.items()}
        about = str([values[name] for name in ("file", "sheet", "actual", "task")])
        html = views.page(values["page"], result, self._source)
        return Scene(result, html, figures, about=about)

    def _receive(self, name: str, content: bytes) -> None:
        label = f"{name} (uploaded)"
        self._uploads[label] = Origin(name, keep_upload(name, content), uploaded=True)
        self.set({"file": label}, f"Uploaded {short(name, 60)}")

    def _upload_set(self, _change: Any) -> None:
        for file in self.upload.value:
            self._receive(file["name"], bytes(file["content"]))

    def _save(self, _button: Any) -> None:
        if self.result is None:
            return
        try:
            path = views.save_report(self.result, self._source, Path.cwd())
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
        "task": switch("Task", {task.capitalize(): task for task in TASKS}, TASKS[0]),
        "threshold": widgets.FloatText(0.5, description="Threshold", step=0.05),
        "page": widgets.ToggleButtons(description="Show", options=views.PAGES),
    }
