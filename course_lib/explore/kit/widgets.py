"""Controls as ipywidgets, and ipywidgets as controls. Only a kernel imports this."""

from typing import Any

import ipywidgets
from traitlets import TraitError

from course_lib.explore.kit.controls import Choice, Control, NumberBox, Slider
from course_lib.refusal import Refusal

LOOKS = ["description", "disabled", "options", "min", "max", "step"]  # traits that a page draws
_SLIDERS = ipywidgets.IntSlider, ipywidgets.FloatSlider
_NUMBERS = (
    *(ipywidgets.IntText, ipywidgets.BoundedIntText),
    *(ipywidgets.FloatText, ipywidgets.BoundedFloatText),
)
_CHOICES = {
    ipywidgets.SelectionSlider: "slider",
    ipywidgets.ToggleButtons: "switch",
    ipywidgets.Dropdown: "menu",
}
_OTHERS = {ipywidgets.Checkbox: "check", ipywidgets.Text: "text"}


def widget_of(control: Any) -> Any:
    if not isinstance(control, Control):
        return control
    traits = {name: getattr(control, name) for name in ("value", *LOOKS) if hasattr(control, name)}
    whole = isinstance(control.value, int)
    if isinstance(control, Slider):
        kind = ipywidgets.IntSlider if whole else ipywidgets.FloatSlider
        traits |= {"readout_format": control.readout_format, "max": control.limit or control.max}
    elif isinstance(control, NumberBox):
        kind = ipywidgets.BoundedIntText if whole else ipywidgets.BoundedFloatText
    else:
        kinds = _CHOICES if isinstance(control, Choice) else _OTHERS
        kind = next(widget for widget, name in kinds.items() if name == control.kind)
    if hasattr(kind, "continuous_update"):
        traits["continuous_update"] = control.continuous
    return kind(**traits, _dom_classes=control.classes)


def control_of(widget: Any, made_from: Any = None) -> Control | None:
    """How the stage draws a widget now. It is None for a kind that is shown as itself."""
    kind = type(widget)
    if kind not in (*_SLIDERS, *_NUMBERS, *_CHOICES, *_OTHERS):
        return None
    shared = {
        "description": widget.description,
        "value": widget.value,
        "disabled": widget.disabled,
        "hidden": widget.layout.visibility == "hidden" or widget.layout.display == "none",
        "continuous": getattr(widget, "continuous_update", True),
        "classes": tuple(widget._dom_classes),
    }
    if kind in _CHOICES:
        options = list(zip(widget._options_labels, widget._options_values, strict=True))
        return Choice(**shared, kind=_CHOICES[kind], options=options)
    if kind in _OTHERS:
        return Control(**shared, kind=_OTHERS[kind], hint=getattr(widget, "placeholder", ""))
    bounds: dict[str, Any] = {name: getattr(widget, name, None) for name in ("min", "max", "step")}
    if kind in _NUMBERS:
        return NumberBox(**shared, **bounds)
    # An Explorer's function may be written for its own steps only, such as odd values of K.
    bounds["between"] = isinstance(made_from, Slider)
    if getattr(made_from, "limit", None) == widget.max:
        bounds |= {"max": made_from.max, "limit": made_from.limit}
    return Slider(**shared, **bounds, readout_format=widget.readout_format) if widget.step else None


def assign(widget: Any, value: Any, name: str) -> None:
    """Set a widget of a kind that the stage does not draw, which may reject or limit the value."""
    try:
        widget.value = value
    except TraitError as problem:
        raise Refusal(f"{name!r} cannot be {value!r}. {problem}") from None
    if hasattr(widget, "max") and widget.value != type(widget.value)(value):
        raise Refusal(f"{name!r} cannot be {value!r}, which is outside its range.")
