"""Records a panel: walks its controls outwards from the opening, the likeliest moves first.

A panel gets a fixed number of positions, so two exports record the same ones. Its long sliders get
as many round values as fit in every combination. If even a few do not fit, the walk stops early,
and the recording holds the positions that are a few moves from the opening.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from course_lib.explore.kit.panel import Panel, Values
from course_lib.tools.site.recording.packing import Pack, Position

Layout = dict[str, Any]
Setting = Any  # the number of a step, or what a box holds
Steps = dict[str, dict[Setting, float]]  # each control's settings, and how unlikely each choice is
Mover = str | int  # a control's name, or a preset's number
MOST_POSITIONS = 3000  # unless the panel gives its own `most_recorded`
MOST_IF_COMPUTED = 300  # the page's Python gives the rest
MOST_TO_SPARE_PYTHON = 1100  # a computed panel with no more than these is recorded whole
ROUND_VALUES = (3, 5, 7, 11, 16, 21, 31, 41, 61, 101, 201, 501)  # the most that a slider gets
ROUND_VALUES_IF_NONE_FIT = 11
MOST_VIEWS = 24  # combinations of a panel's switches


class _Stop(NamedTuple):
    """A position that has been recorded."""

    position: Position
    layout: int
    links: dict[str, dict[int, dict[str, Setting]]]
    ends: dict[str, int]
    values: Values
    moves: int  # from the opening, or from a preset
    unlikeliness: float


_Queued = tuple[bool, float, int, _Stop, Mover, Position]  # a move, after its rank in the queue


class Recording:
    """The frames of a panel at many positions. The panel is left as it was found."""

    def __init__(self, panel: Panel) -> None:
        self._panel = panel
        self._most = panel.most_recorded or _usual_most(panel)
        self._round_values = _round_values(panel, self._most)
        self._pack, self._order = Pack(), count()
        self.stops: dict[Position, _Stop] = {}
        self._layouts: list[Layout] = []
        self._steps: list[Steps] = []  # for each layout
        self._queue: list[_Queued] = []
        self._queued: dict[Any, tuple[bool, float]] = {}
        self._leads_to: dict[tuple[Mover, Position], Position] = {}

        opening = self._keep(panel.frame(), self._layout_number(), 0, 0)
        self._opening = opening.position
        try:
            self._leaders = self._find_leaders(opening)
            self._views = self._find_views()
            self._queue_moves(opening)
            self._is_whole = self._walk()
        finally:
            self._return_to(opening.values)

    def _find_leaders(self, opening: _Stop) -> set[Mover]:
        """What changes other controls as it moves, as a file's column changes its classes.

        Only a real move shows that, so such a panel is really moved, step by step.
        """
        leaders: set[Mover] = set()
        for mover, asked in {mover: asked for mover, asked, _ in self._moves(opening)}.items():
            self._move(opening, mover, asked)
            position = tuple(self._panel.frame()["position"])
            if position != asked or self._panel.layout() != self._layouts[0]:
                leaders.add(mover)
        self._return_to(opening.values)
        return leaders | set(range(len(self._layouts[0]["actions"]))) if leaders else leaders

    def _find_views(self) -> list[str]:
        """A few switches, such as a page or a class to look at, go with every position for free."""
        counts = {
            control["name"]: control["count"]
            for control in self._layouts[0]["controls"]
            if control["kind"] == "switch" and control["name"] not in self._leaders
        }
        return list(counts) if math.prod(counts.values()) <= MOST_VIEWS else []

    def _moves(self, stop: _Stop) -> Iterator[tuple[Mover, Position, float]]:
        """Each move that the page allows, with the position it asks for and its unlikeliness."""
        layout = self._layouts[stop.layout]
        for number, action in enumerate(layout["actions"]):
            if "changes" in action:
                yield number, self._changed(stop, action["changes"]), 0.5
        for place, control in enumerate(layout["controls"]):
            name, now = control["name"], stop.position[place]
            links, end = stop.links.get(name, {}), stop.ends.get(name, math.inf)
            before, after = stop.position[:place], stop.position[place + 1 :]
            for setting, unlikeliness in self._steps[stop.layout].get(name, {}).items():
                if setting in links:
                    yield name, self._changed(stop, links[setting] | {name: setting}), unlikeliness
                elif setting != now and setting <= end:
                    yield name, (*before, setting, *after), unlikeliness

    def _changed(self, stop: _Stop, changes: dict[str, Setting]) -> Position:
        controls = self._layouts[stop.layout]["controls"]
        pairs = zip(controls, stop.position, strict=True)
        return tuple(changes.get(control["name"], setting) for control, setting in pairs)

    def _queue_moves(self, stop: _Stop) -> None:
        for mover, asked, unlikeliness in self._moves(stop):
            leads = mover in self._leaders
            if leads or asked not in self.stops:
                key = (mover, asked) if leads else asked
                added = 0 if mover in self._views else unlikeliness
                rank = self._moves_after(stop, mover) > 1, stop.unlikeliness + added
                if key not in self._queued or rank < self._queued[key]:
                    self._queued[key] = rank
                    # A view comes straight after its position, whose result is still cached.
                    order = next(self._order) * (-1 if mover in self._views else 1)
                    heapq.heappush(self._queue, (*rank, order, stop, mover, asked))

    def _moves_after(self, stop: _Stop, mover: Mover) -> int:
        is_free = self._is_first_preset(stop, mover) or mover in self._views
        return stop.moves if is_free else stop.moves + 1

    def _is_first_preset(self, stop: _Stop, mover: Mover) -> bool:
        """These are always recorded, so that the page can fall back on them from anywhere."""
        return isinstance(mover, int) and stop.position == self._opening

    def _walk(self) -> bool:
        """Visit the queued positions, and return whether there was room for all of them."""
        left_out: dict[Position, list[_Queued]] = defaultdict(list)
        while self._queue:
            move = heapq.heappop(self._queue)
            _, unlikeliness, _, stop, mover, asked = move
            leads = mover in self._leaders
            if (mover, asked) in self._leads_to or (not leads and asked in self.stops):
                continue
            is_full = len(self.stops) >= self._most
            # The page would show `asked` itself, unless it learns that the move leads elsewhere.
            may_mislead = isinstance(mover, str) and asked in self.stops
            if is_full and not (may_mislead or self._is_first_preset(stop, mover)):
                left_out[asked].append(move)
                continue
            frame, layout = self._visit(stop, mover, asked)
            if tuple(frame["position"]) not in self.stops:
                reached = self._keep(frame, layout, self._moves_after(stop, mover), unlikeliness)
                self._queue_moves(reached)
                for now_misleading in left_out.pop(reached.position, []):
                    heapq.heappush(self._queue, now_misleading)
        return not left_out

    def _visit(self, stop: _Stop, mover: Mover, asked: Position) -> tuple[dict[str, Any], int]:
        if not self._leaders:
            return self._panel.frame(asked), 0
        self._move(stop, mover, asked)
        frame = self._panel.frame()
        if mover in self._leaders or tuple(frame["position"]) != asked:
            self._leads_to[mover, asked] = tuple(frame["position"])
        return frame, self._layout_number()

    def _move(self, stop: _Stop, mover: Mover, asked: Position) -> None:
        self._return_to(stop.values)
        if isinstance(mover, int):
            self._panel.actions[mover].click()
        else:
            names = [control["name"] for control in self._layouts[stop.layout]["controls"]]
            self._panel.move({mover: asked[names.index(mover)]})

    def _return_to(self, values: Values) -> None:
        if self._panel.values != values:
            self._panel.set(values)

    def _keep(self, frame: dict[str, Any], layout: int, moves: int, unlikeliness: float) -> _Stop:
        position = tuple(frame["position"])
        links, ends = frame["links"], frame["ends"]
        stop = _Stop(position, layout, links, ends, self._panel.values, moves, unlikeliness)
        self.stops[position] = stop
        self._pack.add(frame, layout)
        return stop

    def _layout_number(self) -> int:
        layout = self._panel.layout()
        if layout not in self._layouts:
            self._layouts.append(layout)
            self._steps.append(self._steps_now(layout))
        return self._layouts.index(layout)

    def _steps_now(self, layout: Layout) -> Steps:
        """A step is unlikely if it is one of many, and more so if it was not declared."""
        steps = {}
        for control in layout["controls"]:
            name = control["name"]
            if name in self._round_values and not (control["disabled"] or control["hidden"]):
                declared = self._panel.recorded_steps(0)[name]
                offered = self._panel.recorded_steps(self._round_values[name])[name]
                steps[name] = {
                    setting: math.log2(
                        1 + (len(declared) if setting in declared else 4 * len(offered))
                    )
                    for setting in offered
                    if "count" not in control or 0 <= setting < control["count"]  # it may shrink
                }
        return steps

    def _limits(self, offered: list[Layout]) -> str:
        """How the recording falls short of the notebook's panel, for the reader."""
        controls, actions = offered[0]["controls"], offered[0]["actions"]
        hidden = {control["name"] for control in controls if control["hidden"]}
        fixed = [
            control.description or name
            for name, control in self._panel.controls.items()
            if name not in self._round_values and name not in hidden
        ]
        fixed += [action["label"] for action in actions if "changes" not in action]
        sentences = []
        if not self._is_whole:
            sentences.append("This page holds the positions that are a few moves from the start.")
        elif any(_lacks_steps(control) for layout in offered for control in layout["controls"]):
            sentences.append("Here the controls have fewer steps than in the notebook.")
        if fixed:
            sentences.append(f"These need the notebook: {', '.join(f'“{n}”' for n in fixed)}.")
        return " ".join(sentences)

    def write(self, folder: Path) -> None:
        """Write the recording into a new folder, in the form that player.js reads."""
        offered = list(map(_as_offered, self._layouts, self._steps))
        limits = self._limits(offered)
        takes_any_number = any(control.get("between") for control in offered[0]["controls"])
        self._pack.write(
            folder,
            {
                "opening": self._opening,
                "layouts": offered,
                "leadsTo": [[*move, position] for move, position in self._leads_to.items()],
                "limits": limits,
                "recipe": self._panel.recipe if limits or takes_any_number else None,
            },
        )


def _usual_most(panel: Panel) -> int:
    if not panel.recipe:
        return MOST_POSITIONS
    positions = math.prod(each.get("count", math.inf) for each in panel.layout()["controls"])
    return positions if positions <= MOST_TO_SPARE_PYTHON else MOST_IF_COMPUTED


def _round_values(panel: Panel, most_positions: int) -> dict[str, int]:
    """How many round values each control gets. The one with the fewest steps gets more first."""
    offers = {most: panel.recorded_steps(most) for most in ROUND_VALUES}
    chosen = dict.fromkeys(offers[ROUND_VALUES[0]], ROUND_VALUES[0])

    def sizes(choice: dict[str, int]) -> dict[str, int]:
        return {name: len(offers[most][name]) or 1 for name, most in choice.items()}

    if math.prod(sizes(chosen).values()) > most_positions:
        return dict.fromkeys(chosen, ROUND_VALUES_IF_NONE_FIT)
    finer = {name: iter(ROUND_VALUES[1:]) for name in chosen}
    while finer:
        name = min(finer, key=sizes(chosen).__getitem__)
        most = next(finer[name], None)
        if most and math.prod(sizes(chosen | {name: most}).values()) <= most_positions:
            chosen[name] = most
        else:
            del finer[name]
    return chosen


def _lacks_steps(control: dict[str, Any]) -> bool:
    return "steps" in control and len(control["steps"]) < control.get("count", math.inf)


def _as_offered(layout: Layout, steps: Steps) -> Layout:
    """For the page: only the recorded steps, and nothing enabled that needs a kernel."""
    controls = [dict(control) for control in layout["controls"]]
    for control in controls:
        settings = steps.get(control["name"], {})
        control["disabled"] = not settings
        if settings and control["kind"] in ("slider", "number"):
            control["steps"] = sorted(settings)
    actions = [
        action if "changes" in action else action | {"disabled": True}
        for action in layout["actions"]
    ]
    return layout | {"controls": controls, "actions": actions, "pure": True}
