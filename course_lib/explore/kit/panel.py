"""What every panel shares: controls, a function from their values to a scene, and a still."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from functools import cached_property, partial
from typing import Any, Self

from markupsafe import Markup

from course_lib.explore.kit.controls import (
    MAX_UPLOAD_BYTES,
    Button,
    Choice,
    Control,
    Upload,
    listed,
    shown_value,
)
from course_lib.explore.kit.portable import View
from course_lib.explore.kit.scene import Scene, as_frame, refused
from course_lib.explore.kit.templating import macros
from course_lib.refusal import Refusal

__all__ = ["Panel", "Scene", "Values", "is_panel"]

Values = dict[str, Any]  # each control's value, by the control's name
Link = Callable[[Values, Any], Values]  # from the values now and a control's next, to the others'
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
MOST_LISTED = 8  # controls, in a still


def is_panel(output: Mapping[str, Any]) -> bool:
    """Whether an output of a notebook's cell shows a panel."""
    return bool(output.get("metadata", {}).get("course_lib", {}).get("panel"))


class Panel:
    """Controls, and a view that follows them. `result` is the result that is now on show.

    title: What the panel is called.
    controls: By name. Each is from controls.py, or is an ipywidget.
    show: Turns the controls' values into a `Scene`. For an impossible position it raises
        `Refusal`. The panel then shows that sentence, and `result` is None.
    rows: Lays out the controls by name, and any further buttons and uploads.
    presets: Buttons that set several controls, by label.
    links: For a choice that takes other controls with it, the function that gives their values.
    hint: Says what can be dragged.
    steps: For any control, values that the site's recording must offer.
    most_recorded: How many positions the site may record, if the panel is slow.
    not_recorded: Controls that the site disables, since their moves are too slow to record.

    >>> from course_lib.explore.kit.controls import slider
    >>> def show(values):
    ...     return Scene(values["n"] ** 2, Markup("<p>{}</p>").format(values["n"] ** 2))
    >>> panel = Panel("Squares", {"n": slider("n", 2, 0, 9)}, show)
    >>> panel.set({"n": 3})
    >>> panel.result
    9
    """

    pure = True  # the scene depends on the values alone, so it may be prefetched and kept
    recipe: str | None = None  # see recipes.py

    def __init__(
        self,
        title: str,
        controls: Mapping[str, Any],
        show: Callable[[Values], Scene],
        *,
        rows: Sequence[Sequence[Any]] | None = None,
        presets: Mapping[str, Values] | None = None,
        links: Mapping[str, Link] | None = None,
        hint: str = "Move a control.",
        steps: Mapping[str, Iterable[Any]] | None = None,
        most_recorded: int | None = None,
        not_recorded: Iterable[str] = (),
    ) -> None:
        self.title, self._given, self._show = title, dict(controls), show
        self._rows, self._links, self._hint = rows or [list(controls)], links or {}, hint
        self._steps = {name: list(values) for name, values in (steps or {}).items()}
        self.most_recorded, self._not_recorded = most_recorded, set(not_recorded)
        self._setting = False
        self._stage: Any = None
        if not all(isinstance(control, Control) for control in controls.values()):
            self.controls = self._make_widgets()
        self._presets = {**(presets or {}), "Reset": self.values}
        self.buttons = {
            label: Button(label, partial(self.set, values, label))
            for label, values in self._presets.items()
        }
        extras = [each for row in self._rows for each in row if not isinstance(each, str)]
        self.actions = [*self.buttons.values(), *extras]
        self._update()

    @cached_property
    def controls(self) -> dict[str, Any]:
        """The controls as ipywidgets. They are made on first use, and then hold the values."""
        return self._make_widgets()

    @property
    def values(self) -> Values:
        return {name: holder.value for name, holder in self._holders.items()}

    @property
    def result(self) -> Any:
        return self._scene.result

    @property
    def html(self) -> Markup:
        return self._scene.html

    def set(self, values: Values, cause: str = "") -> None:
        """Move several controls, and redraw once. If one value is refused, nothing moves."""
        self._check_names(values)
        self._setting = True
        try:
            self._assign(values)
        finally:
            self._setting = False
            self._update(cause)

    def reset(self) -> None:
        self.buttons["Reset"].click()

    def with_steps(self, **values: Iterable[Any]) -> Self:
        """Name further values that the site's recording of this panel must offer."""
        self._check_names(values)
        drawn = self._drawn()
        for name, wanted in values.items():
            checked = [drawn[name].checked(value, name) for value in wanted]
            self._steps[name] = [*self._steps.get(name, []), *checked]
        return self

    def _check_names(self, values: Any) -> None:
        if not isinstance(values, Mapping):
            raise Refusal(f"Give a dict from a control's name to its value, not {values!r:.60}.")
        if unknown := [name for name in values if name not in self._given]:
            known = listed(list(self._given))
            raise Refusal(f"This panel has no control {unknown[0]!r}. It has {known}.")

    def _assign(self, values: Values) -> None:
        now = dict(self._tried)
        try:
            for name, value in values.items():
                held = self._put(name, value)
                now |= self._taken_along(now, name, held) | {name: held}
        except Refusal:
            for name in values:
                self._holders[name].value = self._tried[name]
            raise
        for name in now.keys() - values.keys() if self._links else []:
            self._holders[name].value = now[name]

    def _put(self, name: str, value: Any) -> Any:
        holder = self._holders[name]
        if control := self._drawn([name]).get(name):
            holder.value = control.checked(value, name)
        else:
            from course_lib.explore.kit.widgets import assign

            assign(holder, value, name)
        return holder.value

    def _taken_along(self, now: Values, name: str, value: Any) -> Values:
        if name not in self._links or value == now[name]:
            return {}
        return {key: to for key, to in self._links[name](now, value).items() if to != now[key]}

    def _scene_for(self, values: Values) -> Scene:
        try:
            return self._show(values)
        except Refusal as refusal:
            return refused(str(refusal))

    def _update(self, cause: str = "") -> None:
        self._tried = self.values
        # The page words the change line, from this cause and two frames. `change` replaces it.
        self.cause, self.change = cause, ""
        # Should `show` fail, the figures of another position must not stay on show.
        self._scene = refused("This panel has met a bug. Try Reset.")
        try:
            self._scene = self._scene_for(self.values)
        finally:
            self._refresh()

    def _refresh(self, _change: Any = None) -> None:
        if self._stage and not self._setting:
            self._stage.refresh()

    # What a page needs.

    def layout(self) -> dict[str, Any]:
        """The controls and buttons, for a page to draw."""
        drawn = self._drawn()
        actions = [{"label": each.description, "disabled": each.disabled} for each in self.actions]
        for action, values in zip(actions, self._presets.values(), strict=False):
            action["changes"] = _positions(drawn, values)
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
            "controls": [
                control.describe() | {"name": name, "label": control.description or name}
                for name, control in drawn.items()
            ],
            "actions": actions,
            "head": list(range(len(self.buttons))),
            "rows": [row for row in rows if row],
        }

    def frame(self, position: Sequence[Any] | None = None) -> dict[str, Any]:
        """The scene on show, or the one at another position. No control moves."""
        values, scene, drawn = self.values, self._scene, self._drawn()
        if position is not None:
            values |= _values_at(drawn, dict(zip(drawn, position, strict=True)))
            scene = self._scene_for(values)
        links = {
            name: {
                setting: _positions(drawn, along)
                for setting, (_, value) in enumerate(control.options)
                if (along := self._taken_along(values, name, value))
            }
            for name, control in drawn.items()
            if name in self._links and isinstance(control, Choice)
        }
        return as_frame(scene) | {
            "position": list(_positions(drawn, values).values()),
            "ends": _positions(drawn, scene.ends),
            "links": links,
        }

    def move(self, positions: Mapping[str, Any]) -> None:
        """As `set`, with the page's positions in place of values."""
        self.set(_values_at(self._drawn(positions), positions))

    def recorded_steps(self, round_values: int = 21) -> dict[str, list[Any]]:
        """For each control but a text box, the positions that a recording offers.

        They are the opening's, the presets', those declared, and some `round_values` of a slider.
        """
        offered = {}
        for name, control in self._drawn().items():
            if control.kind != "text" and name not in self._not_recorded:
                values = [control.value, *self._steps.get(name, [])]
                values += [each[name] for each in self._presets.values() if name in each]
                usual = control.round_positions(round_values)
                offered[name] = sorted({*usual, *map(control.position_of, values)})
        return offered

    # What only a notebook needs. A browser's Python has no ipywidgets, so they are imported late.

    @property
    def _widgets(self) -> dict[str, Any]:
        return vars(self).get("controls", {})

    @property
    def _holders(self) -> dict[str, Any]:
        return self._widgets or self._given

    def _drawn(self, names: Iterable[str] | None = None) -> dict[str, Control]:
        """The controls that the stage can draw, as they now are."""
        if not self._widgets:
            return self._given
        from course_lib.explore.kit.widgets import control_of

        made = {
            name: control_of(self._widgets[name], self._given[name])
            for name in names or self._given
        }
        return {name: control for name, control in made.items() if control}

    def _make_widgets(self) -> dict[str, Any]:
        from course_lib.explore.kit.widgets import LOOKS, widget_of

        widgets = {name: widget_of(control) for name, control in self._given.items()}
        for name, widget in widgets.items():
            widget.observe(partial(self._widget_moved, name), "value")
            widget.observe(self._refresh, LOOKS)
        return widgets

    def _widget_moved(self, name: str, _change: Any) -> None:
        if not self._setting and self.values != self._tried:  # one control may move another
            self.set({name: self.values[name]})

    def holding_widgets(self) -> ExitStack:
        """Inside this block, the ipywidgets keep their messages back."""
        held = ExitStack()
        for widget in self._widgets.values():
            held.enter_context(widget.hold_sync())
        return held

    @cached_property
    def widget(self) -> Any:
        """The live panel. Widgets that the stage cannot draw stand above it, as themselves."""
        import ipywidgets

        from course_lib.explore.kit.stage.widget import Stage

        self._stage, drawn = Stage(self), self._drawn()
        fallback = ipywidgets.HTML(self.still()._repr_html_()).add_class("cl-fallback")
        self._stage.observe(lambda _: setattr(fallback, "value", ""), "mounted")
        foreign = [each for name, each in self._widgets.items() if name not in drawn]
        return ipywidgets.VBox([*foreign, self._stage, fallback]).add_class("cl-box")

    def still(self) -> View:
        """The panel as a picture of its present position."""
        settings = [
            f"{control.description or name}: {shown_value(control, control.value)}"
            for name, control in (self._holders | self._drawn()).items()
            if not getattr(control, "hidden", False)
        ]
        line = " · ".join(settings) if len(settings) <= MOST_LISTED else ""
        return View(macros("explore/kit/parts.html").still(self.title, line, self.html))

    def _repr_mimebundle_(self, **_options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        still, metadata = self.still(), {"course_lib": {"panel": True}}
        data: dict[str, Any] = {"text/plain": repr(still), "text/html": still._repr_html_()}
        try:
            model_id = self.widget.model_id
        except ImportError:  # no anywidget
            return data, metadata
        live, for_colab = self._stage._repr_mimebundle_()
        data[WIDGET_VIEW] = live[WIDGET_VIEW] | {"model_id": model_id}
        return data, for_colab | metadata

    def __repr__(self) -> str:
        return repr(self.still())


def _positions(drawn: Mapping[str, Control], values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: drawn[name].position_of(value) for name, value in values.items() if name in drawn}


def _values_at(drawn: Mapping[str, Control], positions: Mapping[str, Any]) -> Values:
    return {name: drawn[name].value_at(position) for name, position in positions.items()}
