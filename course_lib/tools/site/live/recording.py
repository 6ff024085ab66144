"""Records a panel: walks its controls outwards from the opening, the likeliest moves first.

The walk starts on coarse notches. Once it has met every position that those give, it adds notches
for as long as it can afford all their positions too. A panel with many controls never gets so far,
and its recording holds the positions that are a few moves from the opening.
"""

import heapq
import math
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path
from typing import Any, NamedTuple

from course_lib.explore.kit.changes import in_words
from course_lib.explore.kit.handles import drops
from course_lib.explore.kit.panel import Panel, Values
from course_lib.tools.site.live.dials import Dial, Layout, Setting, as_offered
from course_lib.tools.site.live.packing import Pack, Position, as_json
from course_lib.tools.site.live.wording import Wording

Mover = str | int  # a control's name, or a preset's number
_Move = tuple[Mover, Position, float]  # with the position that it asks for, and its unlikeliness
MOST_VIEWS = 24  # combinations of a panel's switches
DROP = 0.6  # the unlikeliness of a drop: a reader makes about two for each number typed
OVERDRAFT = 3  # single moves are recorded even if they take this many times the budget


@dataclass(frozen=True)
class Budget:
    """What one panel may take."""

    seconds: float  # of CPU
    size: int = 4_000_000
    positions: int = 15_000


class _Stop(NamedTuple):
    """A position that has been recorded."""

    position: Position
    layout: int
    links: dict[str, dict[int, dict[str, Setting]]]
    ends: dict[str, int]
    values: Values
    moves: int  # from the opening, or from a preset
    unlikeliness: float


class Recording:
    """`text` is the prose around the panel. The panel is left as it was found."""

    def __init__(self, panel: Panel, text: str, budget: Budget) -> None:
        self._panel, self._wording, self._budget = panel, Wording(text), budget
        self._began = time.process_time(), time.monotonic()
        self._pack, self._order = Pack(), count()
        self.stops: dict[Position, _Stop] = {}
        self._layouts: list[Layout] = []
        self._dials: list[dict[int, Dial]] = []  # for each layout, by the control's place
        self._alike: dict[str, Dial] = {}  # layouts share the dial of a control that is the same
        self._queue: list[tuple[bool, float, int, _Stop, Mover, Position]] = []
        self._queued: dict[Any, tuple[bool, float]] = {}
        self._leads_to: dict[tuple[Mover, Position], Position] = {}

        frame = panel.frame()
        self._opening: Position = tuple(frame["position"])
        self._leaders: set[Mover] = set()
        opening = self._keep(frame, self._layout_number(), 0, 0)
        try:
            self._leaders = self._find_leaders(opening)
            self._views = self._find_views()
            self._queue_moves(opening, chain(self._moves(opening), self._drops(opening, frame)))
            self._walk(OVERDRAFT, far=False)
            self._walk(max(1, self._spent() + 0.5))
            if self._combinations() <= 1.5 * len(self.stops):
                self._walk(OVERDRAFT)  # being whole is worth the little that is left
            while not self._queue and self._refine():
                self._walk(OVERDRAFT)  # a notch that is offered must work in every combination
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

    def _moves(self, stop: _Stop) -> Iterator[_Move]:
        """Each move that the page allows."""
        for number, action in enumerate(self._layouts[stop.layout]["actions"]):
            if "changes" in action:
                yield number, self._changed(stop, action["changes"]), 0.5
        for place, dial in self._dials[stop.layout].items():
            yield from self._turns(stop, place, dial.settings)

    def _drops(self, stop: _Stop, frame: dict[str, Any]) -> Iterator[_Move]:
        """A sample that is dragged between two counts changes both boxes in one move."""
        controls = self._layouts[stop.layout]["controls"]
        boxes = {control["name"] for control in controls if control["kind"] == "number"}
        for values in drops(frame["html"]) if boxes and not self._leaders else []:
            if values.keys() <= boxes:
                yield "", self._changed(stop, dict(values)), DROP

    def _turns(self, stop: _Stop, place: int, settings: dict[Setting, float]) -> Iterator[_Move]:
        name = self._layouts[stop.layout]["controls"][place]["name"]
        links, end = stop.links.get(name, {}), stop.ends.get(name, math.inf)
        before, now, after = stop.position[:place], stop.position[place], stop.position[place + 1 :]
        for setting, unlikeliness in settings.items():
            if setting in links:
                yield name, self._changed(stop, links[setting] | {name: setting}), unlikeliness
            elif setting != now and setting <= end:
                yield name, (*before, setting, *after), unlikeliness

    def _changed(self, stop: _Stop, changes: dict[str, Setting]) -> Position:
        controls = self._layouts[stop.layout]["controls"]
        pairs = zip(controls, stop.position, strict=True)
        return tuple(changes.get(control["name"], setting) for control, setting in pairs)

    def _queue_moves(self, stop: _Stop, moves: Iterable[_Move]) -> None:
        for mover, asked, unlikeliness in moves:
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
        first_preset = isinstance(mover, int) and stop.position == self._opening
        return stop.moves if first_preset or mover in self._views else stop.moves + 1

    def _walk(self, share: float, far: bool = True) -> None:
        """Until no move is left, or this share of the budget is spent. Far is past one move."""
        while self._queue and (far or not self._queue[0][0]) and self._spent() <= share:
            _, unlikeliness, _, stop, mover, asked = heapq.heappop(self._queue)
            leads = mover in self._leaders
            if (mover, asked) in self._leads_to or (not leads and asked in self.stops):
                continue
            frame, layout = self._visit(stop, mover, asked)
            if tuple(frame["position"]) not in self.stops:
                reached = self._keep(frame, layout, self._moves_after(stop, mover), unlikeliness)
                self._queue_moves(reached, chain(self._moves(reached), self._drops(reached, frame)))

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
            self._dials.append(
                {
                    place: self._dial(layout, place)
                    for place, control in enumerate(layout["controls"])
                    if not (control["disabled"] or control["hidden"])
                }
            )
        return self._layouts.index(layout)

    def _dial(self, layout: Layout, place: int) -> Dial:
        control = layout["controls"][place]
        presets = [action.get("changes", {}) for action in layout["actions"]]
        starts = [self._opening[place]]
        starts += [each[control["name"]] for each in presets if control["name"] in each]
        if (key := as_json(control)) not in self._alike:
            self._alike[key] = Dial(control, starts, self._wording)
        return self._alike[key]

    def _spent(self) -> float:
        """The share of the budget that has gone. Waiting counts less: the machine may be busy."""
        seconds = max(time.process_time() - self._began[0], (time.monotonic() - self._began[1]) / 8)
        return max(
            seconds / self._budget.seconds,
            self._pack.size / self._budget.size,
            len(self.stops) / self._budget.positions,
        )

    def _combinations(self) -> int:
        return math.prod(len(dial.settings) or 1 for dial in self._dials[0].values())

    def _refine(self) -> bool:
        """Adds a notch to the control that has fewest, if what that multiplies can be afforded."""
        users = Counter[Dial]()
        for layout, stops in Counter(stop.layout for stop in self.stops.values()).items():
            users.update({dial: stops for dial in self._dials[layout].values() if dial.coarse})
        growth = {dial: n / len(dial.settings) / len(self.stops) for dial, n in users.items()}
        affordable = [dial for dial in growth if self._spent() * (1 + growth[dial]) <= 1]
        if not affordable:
            return False
        dial = min(affordable, key=lambda each: len(each.settings))
        setting = dial.refine()
        for stop in self.stops.values():
            for place, each in self._dials[stop.layout].items():
                if each is dial:
                    self._queue_moves(stop, self._turns(stop, place, {setting: 0}))
        return True

    @property
    def limits(self) -> str:
        """How the page's panel falls short of the notebook's, for the reader."""
        layout = self._layouts[0]
        drawn = {control["name"] for control in layout["controls"] if control["kind"] != "text"}
        fixed = [
            control.description or name
            for name, control in self._panel.controls.items()
            if name not in drawn
        ]
        fixed += [action["label"] for action in layout["actions"] if "changes" not in action]
        sentences = []
        if self._queue:
            sentences.append("This page holds the positions that are a few moves from the start.")
        elif any(dial.coarse for dial in self._alike.values()):
            sentences.append("Here the controls have fewer stops than in the notebook.")
        if fixed:
            sentences.append(f"You need the notebook for {in_words([f'“{n}”' for n in fixed])}.")
        return " ".join(sentences)

    def write(self, folder: Path) -> None:
        self._pack.write(
            folder,
            {
                "opening": self._opening,
                "layouts": list(map(as_offered, self._layouts, self._dials)),
                "leadsTo": [[*move, position] for move, position in self._leads_to.items()],
                "limits": self.limits,
            },
        )
