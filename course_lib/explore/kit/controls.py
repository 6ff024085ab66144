"""The kinds of control that panels use, as plain objects. widgets.py makes ipywidgets of them.

A page knows a control's *position*. For a slider or a choice, that is the number of its step.
"""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

from course_lib.explore.kit.handles import page_value
from course_lib.explore.kit.templating import short
from course_lib.refusal import Refusal

MOST_SAMPLE_CONTROLS = 12  # more do not fit above a view, so larger data get other controls
MOST_STEPS_IN_A_BOX = 1_000  # past this, a recording offers only values near the opening
LARGEST_COUNT = 10**9
MAX_UPLOAD_BYTES = 10_000_000  # Jupyter's server drops a larger message without a word


@dataclass(eq=False)
class Button:
    description: str
    click: Callable[[], None]
    disabled: bool = False


@dataclass(eq=False)
class Upload:
    """A button for a panel's `rows`. It calls `receive` with a file's name and its bytes."""

    description: str
    receive: Callable[[str, bytes], None]
    disabled: bool = False


@dataclass(eq=False, kw_only=True)
class Control:
    """A tick box or a text box, whose position is its value. The other kinds build on it."""

    description: str
    value: Any
    kind: str
    disabled: bool = False
    hidden: bool = False
    continuous: bool = True  # whether it reports each move of a drag, or each key
    classes: tuple[str, ...] = ()  # of stage.css
    hint: str = ""

    def describe(self) -> dict[str, Any]:
        """The `Control` of stage/steps.js."""
        return {
            "label": self.description,
            "kind": self.kind,
            "disabled": self.disabled,
            "hidden": self.hidden,
            "continuous": self.continuous,
            "classes": list(self.classes),
            "hint": self.hint,
        }

    def position_of(self, value: Any) -> Any:
        return value

    def value_at(self, position: Any) -> Any:
        return type(self.value)(position)

    def wording(self, value: Any) -> str:
        return short(value)

    def checked(self, value: Any, name: str) -> Any:
        """The value as this control holds it, or a Refusal that says what it takes."""
        if self.kind == "check" and value not in (True, False):
            raise Refusal(f"{name!r} takes True or False, not {value!r}.")
        if self.kind == "text" and not isinstance(value, str):
            raise Refusal(f"{name!r} takes text, not {value!r}.")
        return type(self.value)(value)

    def round_positions(self, most: int) -> list[Any]:
        """The positions for a recording. A slider gives its ends, and `most` round values."""
        return [False, True] if self.kind == "check" else []


@dataclass(eq=False, kw_only=True)
class NumberBox(Control):
    kind: str = "number"
    min: Any = None
    max: Any = None
    step: Any = 1

    def describe(self) -> dict[str, Any]:
        bounds = {"min": self.min, "max": self.max, "step": self.step}
        return super().describe() | bounds | {"whole": isinstance(self.value, int)}

    def checked(self, value: Any, name: str) -> Any:
        return self._within(value, name, self.min, self.max)

    def round_positions(self, most: int) -> list[Any]:
        step, number = self.step or 1, type(self.value)
        if self.min is not None and (self.max - self.min) / step <= MOST_STEPS_IN_A_BOX:
            alike = Slider(description="", value=self.value, min=self.min, max=self.max, step=step)
            return [alike.value_at(position) for position in alike.round_positions(most)]
        reach = min(10, most // 2)
        near = (number(round(self.value + n * step, 10)) for n in range(-reach, reach + 1))
        return [each for each in near if self.min is None or self.min <= each <= self.max]

    def _within(self, value: Any, name: str, low: Any, high: Any) -> Any:
        whole = isinstance(self.value, int)
        is_number = isinstance(value, Real) and math.isfinite(value)
        if is_number and (not whole or value == int(value)):
            if low is None:
                return type(self.value)(value)
            slack = 1e-9 * (self.step or 1)  # so that 0.1 + 0.2 is not past 0.3
            if low - slack <= value <= high + slack:
                return type(self.value)(min(max(value, low), high))
        span = "" if low is None else f" from {low:,} to {high:,}"
        raise Refusal(f"{name!r} takes a {'whole ' * whole}number{span}, not {value!r}.")


@dataclass(eq=False, kw_only=True)
class Slider(NumberBox):
    """Even steps. Code may set a number between two of them, and with `between` so may typing."""

    kind: str = "slider"
    readout_format: str = ",d"
    between: bool = True
    limit: int | None = None  # how far past the slider's end a typed number may go

    def describe(self) -> dict[str, Any]:
        fixed = re.search(r"\.(\d+)[f%]", self.readout_format)
        return super().describe() | {
            "count": int(self.position_of(self.max)) + 1,
            "max": self.limit or self.max,
            "between": self.between,
            "decimals": int(fixed[1]) if fixed else None,
            "percent": self.readout_format.endswith("%"),
        }

    def position_of(self, value: Any) -> Any:
        position = round((float(value) - self.min) / self.step, 6)
        return int(position) if position.is_integer() else position

    def value_at(self, position: Any) -> Any:
        if position == self.position_of(self.value):
            return self.value
        # Without rounding, three steps of 0.1 would be 0.30000000000000004.
        digits = 9 - int(f"{self.step:e}".partition("e")[2])
        return type(self.value)(round(self.min + position * self.step, digits) + 0)

    def wording(self, value: Any) -> str:
        if not isinstance(self.position_of(value), int):
            return f"{value:,}" if round(value, 6) == value else f"{value:.3g}"
        try:
            return format(value, self.readout_format)
        except ValueError:  # d3 knows formats that Python does not
            return short(value)

    def checked(self, value: Any, name: str) -> Any:
        return self._within(value, name, self.min, self.limit or self.max)

    def round_positions(self, most: int) -> list[Any]:
        last = int(self.position_of(self.max))
        if most < 2:
            return [0, last]
        strides = (digit * 10**power for power in range(20) for digit in (1, 2, 5))
        stride = next(each for each in strides if last / each < most)
        first = -round(self.min / self.step) % stride
        return [0, *range(first, last, stride), last]


@dataclass(eq=False, kw_only=True)
class Choice(Control):
    """One of the `options`, which are (label, value) pairs. It is a slider, a switch or a menu."""

    options: Sequence[tuple[str, Any]]

    def describe(self) -> dict[str, Any]:
        return super().describe() | {
            "count": len(self.options),
            "labels": [label for label, _ in self.options],
            "values": [page_value(value) for _, value in self.options],
        }

    def position_of(self, value: Any) -> Any:
        """It is -1 while nothing is chosen."""
        values = [option for _, option in self.options]
        # An Explorer's options may be arrays, which == cannot compare.
        same = [place for place, option in enumerate(values) if option is value]
        try:
            return same[0] if same else values.index(value)
        except ValueError:
            return -1

    def value_at(self, position: Any) -> Any:
        return self.options[position][1] if position >= 0 else None

    def wording(self, value: Any) -> str:
        position = self.position_of(value)
        return self.options[position][0] if position >= 0 else str(value)

    def checked(self, value: Any, name: str) -> Any:
        position = self.position_of(value)
        if position < 0 and isinstance(value, float):
            position = self.position_of(round(value, 9))
        if position < 0 and not (value is None and self.kind != "slider" and self.value is None):
            known = listed([option for _, option in self.options])
            raise Refusal(f"{name!r} cannot be {value!r}. Choose from {known}.")
        return self.value_at(position)

    def round_positions(self, most: int) -> list[Any]:
        last = len(self.options) - 1
        if self.kind != "slider":
            return list(range(last + 1)) if most else []
        return Slider(description="", value=0, min=0, max=last).round_positions(most)


def slider(
    label: str, value: float, low: float, high: float, step: float = 1, shown: str = ""
) -> Slider:
    """`shown` is a d3 format such as ".0%"."""
    kind = int if isinstance(step, int) else float
    return Slider(
        description=label,
        value=kind(value),
        min=kind(low),
        max=kind(high),
        step=kind(step),
        readout_format=shown or (",d" if kind is int else ".2f"),
        disabled=bool(low == high),
    )


def share_slider(label: str, value: float) -> Slider:
    return slider(label, value, 0, 1, 0.01)


def count_slider(label: str, value: int, low: int, high: int) -> Slider:
    """A count that is typed may be larger than `high`."""
    control = slider(label, value, low, high)
    control.limit = max(high, LARGEST_COUNT)
    return control


def count_box(label: str, value: int) -> NumberBox:
    return NumberBox(description=label, value=value, min=0, max=max(value, LARGEST_COUNT))


def steps(label: str, options: Iterable[Any], value: Any) -> Choice:
    """A slider over a list of values, or over a dict from what is shown to the value."""
    pairs = _labelled(options)
    return Choice(
        description=label, value=value, kind="slider", options=pairs, disabled=len(pairs) == 1
    )


def switch(label: str, options: Iterable[Any], value: Any) -> Choice:
    """Buttons, so that a class can see the choices, or a menu where they would not fit."""
    pairs = _labelled(options)
    fits = sum(len(text) + 4 for text, _ in pairs) <= 56
    return Choice(description=label, value=value, kind="switch" if fits else "menu", options=pairs)


def per_sample(
    names: Sequence[str], options: Iterable[Any], values: Iterable[Any]
) -> dict[str, Control]:
    controls: dict[str, Control] = {}
    for name, value in zip(names, values, strict=True):
        controls[name] = steps(name, options, value)
        controls[name].classes = ("cl-sample",)
    return controls


def control_names(index: Iterable[Any], taken: Iterable[str] = ()) -> list[str]:
    """The samples' own names if those are distinct words, or else S1, S2, ..."""
    given = list(index)
    names = [str(name) for name in given]
    worded = all(isinstance(name, str) and name.strip() for name in given)
    if worded and len(set(names) - set(taken)) == len(names):
        return names
    return [f"S{place + 1}" for place in range(len(names))]


def shown_value(control: Any, value: Any) -> str:
    """A value as a control words it. The control may be an ipywidget."""
    if isinstance(control, Control):
        return control.wording(value)
    labels = getattr(control, "_options_labels", ())
    pairs = zip(labels, getattr(control, "_options_values", ()), strict=True)
    return next((label for label, option in pairs if option == value), short(value))


def listed(values: Sequence[Any], most: int = 15) -> str:
    shown = ", ".join(short(repr(value), 40) for value in values[:most])
    return shown if len(values) <= most else f"{shown} and {len(values) - most:,} more"


def _labelled(options: Iterable[Any]) -> list[tuple[str, Any]]:
    if isinstance(options, Mapping):
        return list(options.items())
    return [(short(option), option) for option in options]
