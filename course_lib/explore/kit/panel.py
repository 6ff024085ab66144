"""What every panel shares: controls, a function from their values to a scene, and a still."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any

import ipywidgets as widgets
from markupsafe import Markup

from course_lib.explore.kit.changes import effects, in_words
from course_lib.explore.kit.controls import MAX_UPLOAD_BYTES, Control, Upload, shown_value
from course_lib.explore.kit.portable import View
from course_lib.explore.kit.stage.frames import Scene, as_frame, refused
from course_lib.explore.kit.stage.positions import describe, is_native, position_of, value_at
from course_lib.explore.kit.templating import macros
from course_lib.refusal import Refusal

__all__ = ["Panel", "Scene", "Values"]

Values = dict[str, Any]  # each control's value, by the control's name
Link = Callable[[Values, Any], Values]  # from the values now and a control's next, to the others'
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
MOST_LISTED = 8  # controls, in a still
_LOOKS = ["description", "disabled", "options", "min", "max", "step"]


class Panel:
    """`controls` are its ipywidgets by name, and `result` is the result now on show.

    `show` turns the controls' values into a Scene. Where they ask for something impossible it
    raises Refusal: the panel then shows that sentence, and `result` is None. `rows` lays out
    controls by name, buttons and uploads. `presets` are buttons that set several controls.
    `links` name the choices that take other controls with them. `hint` says what can be dragged.
    """

    pure = True  # the scene depends on the values alone, so it may be worked out ahead and kept

    def __init__(
        self,
        title: str,
        controls: Mapping[str, Control],
        show: Callable[[Values], Scene],
        *,
        rows: Sequence[Sequence[Any]] | None = None,
        presets: Mapping[str, Values] | None = None,
        links: Mapping[str, Link] | None = None,
        hint: str = "Move a control.",
    ) -> None:
        self.title, self.controls, self._show = title, dict(controls), show
        self._rows, self._links, self._hint = rows or [list(controls)], links or {}, hint
        self._native = {name: each for name, each in controls.items() if is_native(each)}
        self._start = self._shown = self._tried = self.values
        self._presets = {**(presets or {}), "Reset": self._start}
        self.buttons = {label: self._button(label, each) for label, each in self._presets.items()}
        extras = [each for row in self._rows for each in row if not isinstance(each, str)]
        self.actions = [*self.buttons.values(), *extras]
        self.change = ""
        self._scene = self._last_good = Scene(None, Markup())
        self._setting = False
        self._stage: Any = None
        self._update()
        for name, control in self.controls.items():
            control.observe(lambda _, name=name: self._moved(name), "value")

    @property
    def values(self) -> Values:
        return {name: control.value for name, control in self.controls.items()}

    @property
    def result(self) -> Any:
        return self._scene.result

    @property
    def html(self) -> Markup:
        return self._scene.html

    def set(self, values: Values, cause: str = "") -> None:
        """Move several controls, and redraw once."""
        self._setting = True
        try:
            self._assign(values)
        finally:
            self._setting = False
            self._update(cause)

    def reset(self) -> None:
        self.set(self._start, "Reset")

    def _assign(self, values: Values) -> None:
        now = dict(self._tried)
        for name, value in values.items():
            self.controls[name].value = value
            now |= self._taken_along(now, name, value) | {name: value}
        for name in now.keys() - values.keys() if self._links else []:
            self.controls[name].value = now[name]

    def _taken_along(self, now: Values, name: str, value: Any) -> Values:
        if name not in self._links or value == now[name]:
            return {}
        return {key: to for key, to in self._links[name](now, value).items() if to != now[key]}

    def _moved(self, name: str) -> None:
        if not self._setting and self.values != self._tried:  # one control may move another
            self.set({name: self.controls[name].value})

    def _scene_for(self, values: Values) -> Scene:
        try:
            return self._show(values)
        except Refusal as refusal:
            return refused(str(refusal))

    def _update(self, cause: str = "") -> None:
        values = self._tried = self.values
        # Should `show` fail, the figures of another position must not stay on show.
        self._scene, self.change = refused("This panel has met a bug. Try Reset."), ""
        try:
            self._scene = self._scene_for(values)
            if not self._scene.refusal:
                self.change = self._change_line(values, cause)
                self._last_good, self._shown = self._scene, values
        finally:
            self._refresh()

    def _refresh(self, _change: Any = None) -> None:
        if self._stage and not self._setting:
            self._stage.refresh()

    def _change_line(self, values: Values, cause: str) -> str:
        before, after = self._last_good, self._scene
        moves = [
            f"{name} moved from {before.places[name]} to {place}"
            for name, place in after.places.items()
            if before.places.get(name, place) != place
        ]
        edits = [
            f"{control.description or name} went from {old} to {new}"
            for name, control in self.controls.items()
            if (old := shown_value(control, self._shown[name]))
            != (new := shown_value(control, values[name]))
        ]
        cause = cause or in_words((moves if len(moves) == 1 else edits)[:2])
        effect = effects(before.figures, after.figures) if before.about == after.about else ""
        return f"{': '.join(filter(None, [cause, effect]))}." if cause else ""

    def _button(self, label: str, values: Values) -> widgets.Button:
        button = widgets.Button(description=label)
        button.on_click(lambda _: self.set(values, label))
        return button

    def layout(self) -> dict[str, Any]:
        """The controls and buttons, for a page to draw."""
        actions = [{"label": each.description, "disabled": each.disabled} for each in self.actions]
        for action, values in zip(actions, self._presets.values(), strict=False):
            action["changes"] = self._positions(values)
        for action, each in zip(actions, self.actions, strict=True):
            action |= {"mostBytes": MAX_UPLOAD_BYTES} if isinstance(each, Upload) else {}
        rows = [
            [each if isinstance(each, str) else self.actions.index(each) for each in row]
            for row in self._rows
        ]
        return {
            "title": self.title,
            "hint": f"{self._hint} This line then says what changed.",
            "pure": self.pure,
            "controls": [describe(name, control) for name, control in self._native.items()],
            "actions": actions,
            "head": list(range(len(self.buttons))),
            "rows": [row for row in rows if row],
        }

    def frame(self, position: Sequence[Any] | None = None) -> dict[str, Any]:
        """The scene on show, or the one at another position. No control moves."""
        values, scene = self.values, self._scene
        if position is not None:
            values |= self._values_at(dict(zip(self._native, position, strict=True)))
            scene = self._scene_for(values)
        links = {
            name: {
                setting: self._positions(along)
                for setting, value in enumerate(self.controls[name]._options_values)
                if (along := self._taken_along(values, name, value))
            }
            for name in self._links
        }
        return as_frame(scene) | {
            "position": list(self._positions(values).values()),
            "ends": self._positions(dict(scene.ends)),
            "links": links,
        }

    def move(self, positions: Mapping[str, Any]) -> None:
        """As `set`, with the page's positions in place of values."""
        self.set(self._values_at(positions))

    def _positions(self, values: Values) -> dict[str, Any]:
        native = {name: value for name, value in values.items() if name in self._native}
        return {name: position_of(self.controls[name], value) for name, value in native.items()}

    def _values_at(self, positions: Mapping[str, Any]) -> Values:
        return {name: value_at(self.controls[name], each) for name, each in positions.items()}

    @cached_property
    def widget(self) -> widgets.VBox:
        """The live panel. Widgets that the stage cannot draw stand above it, as themselves."""
        from course_lib.explore.kit.stage.widget import Stage

        self._stage = Stage(self)
        fallback = widgets.HTML(self._still()._repr_html_()).add_class("cl-fallback")
        self._stage.observe(lambda _: setattr(fallback, "value", ""), "mounted")
        for control in self._native.values():
            control.observe(self._refresh, _LOOKS)
        foreign = [each for name, each in self.controls.items() if name not in self._native]
        return widgets.VBox([*foreign, self._stage, fallback]).add_class("cl-box")

    def _still(self) -> View:
        settings = [
            f"{control.description or name}: {shown_value(control, control.value)}"
            for name, control in self.controls.items()
            if getattr(control.layout, "visibility", None) != "hidden"
        ]
        listed = " · ".join(settings) if len(settings) <= MOST_LISTED else ""
        return View(macros("explore/kit/parts.html").still(self.title, listed, self.html))

    def _repr_mimebundle_(self, **_options: Any) -> Any:
        still = self._still()
        data = {"text/plain": repr(still), "text/html": still._repr_html_()}
        try:
            model_id = self.widget.model_id
        except ImportError:  # no anywidget
            return data
        live, for_colab = self._stage._repr_mimebundle_()
        data[WIDGET_VIEW] = live[WIDGET_VIEW] | {"model_id": model_id}
        return (data, for_colab) if for_colab else data

    def __repr__(self) -> str:
        return repr(self._still())
