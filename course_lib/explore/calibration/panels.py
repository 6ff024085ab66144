"""Panels on probabilities: what the Brier score rewards, and how to spoil and to repair them."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup

from course_lib.explore.calibration.charts import ErrorChart, ReliabilityChart
from course_lib.explore.calibration.view import compared
from course_lib.explore.kit.controls import slider, steps, switch
from course_lib.explore.kit.panel import Panel, Scene, Values
from course_lib.explore.kit.templating import macros, number, short
from course_lib.metrics.calibration import Calibration, calibration, log_odds, sigmoid
from course_lib.metrics.columns import column, encode, line_up
from course_lib.metrics.labels import Labels, listing
from course_lib.models.validation import Validation, validate
from course_lib.refusal import Refusal

STRETCHES = (0.25, 0.33, 0.5, 0.67, 0.8, 1, 1.25, 1.5, 2, 2.5, 3)
PUSHES = tuple(quarters / 4 for quarters in range(-12, 13))
STRETCH_KNOB_AT = 1.25  # in log-odds; the knob that pushes is at 0
MAX_PARTS = 8
NO_REPAIR = "none"
SHOWN = ("AUC", "accuracy", "Brier score", "slope", "mean probability")
_FIGURES = ("AUC", "Brier score", "slope")


def brier(actual: Labels, positive: Any = None) -> Panel:
    """Give every sample the same probability, and see which one the Brier score rewards.

    Brier score = the mean of (probability − outcome)²

    The control is "probability". `result` is a calibration, as from `cl.calibration`.

    actual: each sample's true label.
    positive: the class that you are looking for. It may be left out for booleans and 0/1.

    >>> panel = brier([1, 0, 0, 0])
    >>> panel.set({"probability": 0.25})
    >>> round(panel.result.brier, 4)
    0.1875
    """
    labels = column(actual, "actual")
    everyone = calibration(labels, np.zeros(len(labels)), positive)
    chart = ErrorChart(everyone)

    def show(values: Values) -> Scene:
        result = replace(everyone, probabilities=np.array([values["probability"]]))
        html = macros("explore/calibration/view.html").one_probability(chart.html(result), result)
        return Scene(result, html, {"the Brier score": result.brier})

    controls = {"probability": slider("Probability", 0.8, 0, 1, 0.05)}
    return Panel("One probability for everyone", controls, show, hint="Drag the line up or down.")


def bend(actual: Labels, probabilities: Iterable[float], positive: Any = None) -> Panel:
    """Spoil a model's probabilities without changing their order, and see which scores notice.

    new log-odds = stretch × old log-odds + push

    The controls are "stretch" and "push". `result` has the new `curve` and `calibration`.

    actual: each sample's true label.
    probabilities: each sample's probability of being positive.
    positive: the class that you are looking for. It may be left out for booleans and 0/1.

    >>> actual, risk = [0, 0, 1, 0, 1, 1], [0.1, 0.3, 0.4, 0.6, 0.7, 0.9]
    >>> panel = bend(actual, risk)
    >>> before = panel.result.curve.auc
    >>> panel.set({"stretch": 3})
    >>> bool(panel.result.curve.auc == before)
    True
    """
    given = validate(actual, probabilities, positive)
    chart = ReliabilityChart(given.curve.classes[0], given.curve, width=18.5)

    def show(values: Values) -> Scene:
        stretch, push = values["stretch"], values["push"]
        bent = given.bent(push, stretch)
        knobs = _knobs(chart, given.calibration, stretch, push)
        return _scene(given, bent, chart.html(bent.calibration, knobs=knobs))

    controls = {
        "stretch": steps("Stretch", {f"× {each:g}": each for each in STRETCHES}, 1),
        "push": steps("Push", {f"{each:g}".replace("-", "−"): each for each in PUSHES}, 0),
    }
    presets: dict[str, Values] = {
        "Overconfident": {"stretch": 3, "push": 0},
        "Underconfident": {"stretch": 0.33, "push": 0},
        "Too high": {"stretch": 1, "push": 2},
    }
    hint = "Drag a handle sideways."
    return Panel("Bend the probabilities", controls, show, presets=presets, hint=hint)


def recalibration(
    actual: Labels, probabilities: Iterable[float], parts: Labels, positive: Any = None
) -> Panel:
    """Fit the calibration line on one part of the samples, and judge the repair on another.

    The control "fit_on" names the part. `result` has the test's `curve` and `calibration`.

    actual: each sample's true label.
    probabilities: each sample's probability of being positive.
    parts: each sample's part. One of the parts must be called "test".
    positive: the class that you are looking for. It may be left out for booleans and 0/1.

    >>> actual, risk = [0, 0, 1, 0, 1, 1], [0.1, 0.3, 0.4, 0.6, 0.7, 0.9]
    >>> panel = recalibration(actual * 2, risk * 2, ["fit"] * 6 + ["test"] * 6)
    >>> panel.set({"fit_on": "fit"})
    >>> round(float(panel.result.calibration.slope), 2)
    1.0
    """
    labels = column(actual, "actual")
    risks = line_up(labels, column(probabilities, "probabilities"), ("actual", "probabilities"))
    whole = calibration(labels, risks, positive)  # so that a refusal counts positions among all
    named = labels if isinstance(labels, pd.Series) else risks
    coded = encode(line_up(named, column(parts, "parts"), ("actual", "parts")), "parts")
    if "test" not in coded.labels or not 2 <= len(coded.labels) <= MAX_PARTS:
        raise Refusal(
            f"parts must name 2 to {MAX_PARTS} parts, one of them 'test', "
            f"but it names {listing(coded.labels)}."
        )

    @cache
    def judged(part: Any) -> Validation:
        rows = coded.codes == coded.labels.index(part)
        return validate(labels[rows], risks[rows], positive)

    chart, repair = (
        ReliabilityChart(whole.classes[0]),
        macros("explore/calibration/view.html").repair,
    )

    def show(values: Values) -> Scene:
        part, test = values["fit_on"], judged("test")
        if part is None:
            return _scene(test, test, repair(), chart.html(test.calibration))
        line = judged(part).calibration
        if not line.slope > 0:
            raise Refusal(f"No rising line fits the “{short(part)}” samples. Try another part.")
        repaired = test.bent(line.intercept, line.slope)
        words = repair(line, part, sigmoid(line.intercept + line.slope * log_odds(0.99)))
        return _scene(test, repaired, words, chart.html(repaired.calibration, test.calibration))

    options = {NO_REPAIR: None} | {short(part): part for part in coded.labels if part != "test"}
    controls = {"fit_on": switch("Fit the line on", options, None)}
    title = f"Recalibrate, then judge on the {judged('test').calibration.total:,} test samples"
    return Panel(title, controls, show)


def _knobs(chart: ReliabilityChart, given: Calibration, stretch: float, push: float) -> Markup:
    """Bending moves a point of the fitted line sideways: its samples' outcomes stay the same."""
    if np.isnan(given.slope):
        return Markup()
    middle, upper = sigmoid(given.intercept + given.slope * np.array([0, STRETCH_KNOB_AT]))
    pushed = [(sigmoid(each), {"push": each}) for each in PUSHES]
    stretched = [(sigmoid(push + each * STRETCH_KNOB_AT), {"stretch": each}) for each in STRETCHES]
    stretching = chart.knob((sigmoid(push + stretch * STRETCH_KNOB_AT), upper), stretched)
    return chart.knob((sigmoid(push), middle), pushed) + stretching


def _scene(before: Validation, after: Validation, *parts: Markup) -> Scene:
    scores = after.scores
    note = (
        f"The slope should be 1, and the mean probability {number(scores['prevalence'])}. "
        f"The Brier baseline is {number(scores['Brier baseline'])}."
    )
    table = compared({"Before": before, "Now": after}, SHOWN, note)
    html = macros("explore/calibration/view.html").side_by_side([*parts, table])
    return Scene(after, html, {f"the {name}": scores[name] for name in _FIGURES})
