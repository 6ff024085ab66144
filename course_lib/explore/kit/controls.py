"""The few kinds of control that panels use. Each has a label, which is also its spoken name."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import ipywidgets as widgets

from course_lib.explore.kit.templating import short
from course_lib.metrics.rounding import decimals

Control = Any  # an ipywidget with a `value` and a `description`
MOST_SAMPLE_CONTROLS = 12  # rows of widgets are slow to build, so larger data get other controls
MAX_UPLOAD_BYTES = 10_000_000  # Jupyter's server drops a larger message without a word


@dataclass(eq=False)
class Upload:
    """A button for a panel's `rows`. It calls `receive` with a file's name and its bytes."""

    description: str
    receive: Callable[[str, bytes], None]
    disabled: bool = False


def slider(
    label: str, value: float, low: float, high: float, step: float = 1, shown: str = ""
) -> Control:
    """`shown` is a d3 format such as ".0%"."""
    whole = isinstance(step, int)
    return (widgets.IntSlider if whole else widgets.FloatSlider)(
        description=label,
        value=value,
        min=low,
        max=high,
        step=step,
        readout_format=shown or (",d" if whole else ".2f"),
        disabled=bool(low == high),
    )


def steps(label: str, options: Iterable[Any], value: Any) -> Control:
    """A slider over a list of values, or over a dict from what is shown to the value."""
    pairs = _labelled(options)
    return widgets.SelectionSlider(
        description=label, options=pairs, value=value, disabled=len(pairs) == 1
    )


def share_slider(label: str, value: float) -> Control:
    """From 0 to 1 in hundredths, with a stop at `value` too, which a plain slider would round."""
    stops = sorted({value, *(hundredths / 100 for hundredths in range(101))})
    return steps(label, {decimals(stop): stop for stop in stops} | {decimals(value): value}, value)


def switch(label: str, options: Iterable[Any], value: Any) -> Control:
    """Buttons, so that a class can see the choices, or a menu where they would not fit."""
    pairs = _labelled(options)
    fits = sum(len(text) + 4 for text, _ in pairs) <= 56
    kind = widgets.ToggleButtons if fits else widgets.Dropdown
    return kind(description=label, options=pairs, value=value)


def count_box(label: str, value: int) -> Control:
    return widgets.BoundedIntText(value, max=max(value, 10**9), description=label)


def per_sample(
    names: Sequence[str], options: Iterable[Any], values: Iterable[Any]
) -> dict[str, Control]:
    return {
        name: steps(name, options, value).add_class("cl-sample")
        for name, value in zip(names, values, strict=True)
    }


def control_names(index: Iterable[Any], taken: Iterable[str] = ()) -> list[str]:
    """The samples' own names if those are distinct words, or else S1, S2, ..."""
    given = list(index)
    names = [str(name) for name in given]
    worded = all(isinstance(name, str) and name.strip() for name in given)
    if worded and len(set(names) - set(taken)) == len(names):
        return names
    return [f"S{place + 1}" for place in range(len(names))]


def shown_value(control: Control, value: Any) -> str:
    """A value as the control itself words it."""
    if hasattr(control, "_options_labels"):
        pairs = zip(control._options_labels, control._options_values, strict=True)
        return next((text for text, option in pairs if option == value), str(value))
    if isinstance(value, int | float) and hasattr(control, "readout_format"):
        try:
            return format(value, control.readout_format)
        except ValueError:  # d3 knows formats that Python does not
            pass
    return short(value)


def _labelled(options: Iterable[Any]) -> list[tuple[str, Any]]:
    if isinstance(options, Mapping):
        return list(options.items())
    return [(short(option), option) for option in options]
