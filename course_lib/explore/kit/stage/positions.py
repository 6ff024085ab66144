"""Controls as the page sees them. A slider's or a choice's position is the number of its notch."""

import re
from typing import Any

import ipywidgets as widgets

from course_lib.explore.kit.controls import Control
from course_lib.explore.kit.handles import page_value

_RANGES = widgets.IntSlider, widgets.FloatSlider
_NUMBERS = widgets.IntText, widgets.FloatText, widgets.BoundedIntText, widgets.BoundedFloatText
_CHOICES = {
    widgets.SelectionSlider: "slider",
    widgets.ToggleButtons: "switch",
    widgets.Dropdown: "menu",
}
_OTHERS = {widgets.Checkbox: "check", widgets.Text: "text"}


def is_native(control: Control) -> bool:
    """Whether the stage draws it. Any other widget is shown as itself."""
    if type(control) in _RANGES:
        return bool(control.step)
    return type(control) in (*_NUMBERS, *_CHOICES, *_OTHERS)


def describe(name: str, control: Control) -> dict[str, Any]:
    shared = {
        "name": name,
        "label": control.description or name,
        "disabled": control.disabled,
        "hidden": control.layout.visibility == "hidden" or control.layout.display == "none",
        "classes": list(control._dom_classes),
        "continuous": getattr(control, "continuous_update", True),
    }
    if type(control) in _RANGES:
        return shared | _describe_range(control)
    if type(control) in _CHOICES:
        return shared | {
            "kind": _CHOICES[type(control)],
            "count": len(control._options_labels),
            "labels": list(control._options_labels),
            "values": [page_value(value) for value in control._options_values],
        }
    if type(control) in _NUMBERS:
        bounds = {key: getattr(control, key, None) for key in ("min", "max", "step")}
        return shared | bounds | {"kind": "number", "whole": isinstance(control.value, int)}
    return shared | {"kind": _OTHERS[type(control)], "hint": getattr(control, "placeholder", "")}


def _describe_range(control: Control) -> dict[str, Any]:
    fixed = re.search(r"\.(\d+)[f%]", control.readout_format)
    return {
        "kind": "slider",
        "count": int(position_of(control, control.max)) + 1,
        "min": control.min,
        "step": control.step,
        "decimals": int(fixed[1]) if fixed else None,
        "percent": control.readout_format.endswith("%"),
    }


def position_of(control: Control, value: Any) -> Any:
    """A value that code set between two notches has a fractional position. No choice is -1."""
    if type(control) in _RANGES:
        notch = round((float(value) - control.min) / control.step, 6)
        return int(notch) if notch.is_integer() else notch
    if type(control) in _CHOICES:
        if value is control.value and control.index is not None:
            return control.index
        options = control._options_values
        return options.index(value) if value in options else -1
    return value


def value_at(control: Control, position: Any) -> Any:
    if position == position_of(control, control.value):
        return control.value
    if type(control) in _RANGES:
        # Or three steps of 0.1 would be 0.30000000000000004.
        digits = 9 - int(f"{control.step:e}".partition("e")[2])
        return type(control.value)(round(control.min + position * control.step, digits) + 0)
    if type(control) in _CHOICES:
        return control._options_values[position] if position >= 0 else None
    return type(control.value)(position)
