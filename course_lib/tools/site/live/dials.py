"""Which of a control's settings a recording offers: those that matter first, then finer ones."""

import math
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

from course_lib.tools.site.live.wording import Wording

Layout = dict[str, Any]
Setting = Any  # the number of a notch, or what a box holds
FEWEST_NOTCHES = 5
SHORT_SLIDER = 40  # notches
FIRST_STEPS = 8  # of a slider that opens at its start, and so is there to be stepped through
WHOLE_MENU = 12  # a menu up to this long keeps every option
STEPS_IN_A_BOX = 10  # each way from where a number box starts


class Dial:
    """`settings` holds each one on offer, and how unlikely a reader is to choose it (1 or more).

    `control` is from a panel's layout. `starts` are its settings at the opening and in presets.
    """

    def __init__(self, control: dict[str, Any], starts: list[Setting], wording: Wording) -> None:
        self._control, self._count = control, control.get("count", 0)
        self.settings: dict[Setting, float] = {}
        kind = control["kind"]
        if kind == "check":
            self._offer([False, True], 1)
        elif kind == "number":
            self._offer_numbers(starts, wording)
        elif kind != "text":
            notches = [each for each in starts if isinstance(each, int) and 0 <= each < self._count]
            self._offer(self._named(wording), 1)
            self._offer(notches, 1.5)
            if kind == "switch" or (kind == "menu" and self._count <= WHOLE_MENU):
                self._offer(range(self._count), 1 if kind == "switch" else 2)
            else:
                self._offer([0, self._count - 1], 1.5)
            if kind == "slider" and starts[0] == 0:
                self._offer(range(min(FIRST_STEPS, self._count)), 2)
            while self.coarse and (len(self.settings) < FEWEST_NOTCHES or self._has_wide_gap()):
                self.refine()

    @property
    def coarse(self) -> bool:
        return len(self.settings) < self._count

    def refine(self) -> Setting:
        """Offers the roundest value near the middle of the widest gap."""
        low, high = max(pairwise(sorted(self.settings)), key=lambda gap: gap[1] - gap[0])
        margin = math.ceil((high - low) / 4)
        stride = 10 ** max(0, len(str(high - low)) - 3)  # a slider may have a billion notches
        first = low + margin
        if stride > 1 and "step" in self._control:
            first += -round(self._value(first) / self._control["step"]) % stride
        chosen = min(
            range(first, high - margin + 1, stride),
            key=lambda notch: (_roundness(self._value(notch)), abs(2 * notch - low - high)),
        )
        self.settings[chosen] = 2
        return chosen

    def _has_wide_gap(self) -> bool:
        """The values that a text names may all lie at one end."""
        gaps = (high - low for low, high in pairwise(sorted(self.settings)))
        return max(gaps) > self._count / 3 + 1

    def _offer(self, settings: Iterable[Setting], unlikeliness: float) -> None:
        for setting in settings:
            self.settings.setdefault(setting, unlikeliness)

    def _value(self, notch: int) -> Any:
        if "values" in self._control:
            return self._control["values"][notch]
        return self._control["min"] + notch * self._control["step"]

    def _named(self, wording: Wording) -> list[int]:
        # "Try eight" is a step for a short slider. On a long one, such words are mostly chatter.
        numbers = wording.numbers | (
            wording.spelt_numbers if self._count <= SHORT_SLIDER else set()
        )
        if "labels" in self._control:
            return [
                notch
                for notch, label in enumerate(self._control["labels"])
                if wording.names(label) or self._value(notch) in numbers
            ]
        low, step = self._control["min"], self._control["step"]
        places = (round((number - low) / step, 6) for number in sorted(numbers))
        return [int(place) for place in places if place.is_integer() and 0 <= place < self._count]

    def _offer_numbers(self, starts: list[Setting], wording: Wording) -> None:
        low, high, whole = (self._control[key] for key in ("min", "max", "whole"))
        step = self._control["step"] or 1

        def usable(numbers: Iterable[float]) -> list[float]:
            return [
                int(number) if whole else round(number, 10)
                for number in numbers
                if (low is None or low <= number)
                and (high is None or number <= high)
                and not (whole and number % 1)
            ]

        self._offer(usable([*sorted(wording.numbers), starts[0], 0]), 1.5)
        for away in range(1, STEPS_IN_A_BOX + 1):
            self._offer(usable([starts[0] + away * step, starts[0] - away * step]), 1 + away / 4)


def as_offered(layout: Layout, dials: dict[int, Dial]) -> Layout:
    """For the page: only the recorded notches, no typing of text, and no choosing of a file."""
    controls = [dict(control) for control in layout["controls"]]
    for place, dial in dials.items():
        controls[place]["disabled"] = not dial.settings
        if dial.coarse:
            controls[place]["notches"] = sorted(dial.settings)
    actions = [action | {"mostBytes": 0} for action in layout["actions"]]
    return layout | {"controls": controls, "actions": actions, "pure": True}


def _roundness(value: Any) -> tuple[int, bool]:
    """Lower for 50 than for 55, and for 55 than for 54."""
    if isinstance(value, str):
        return 0, False
    digits = f"{abs(value):.9e}".partition("e")[0].replace(".", "").rstrip("0")
    return len(digits), len(digits) > 1 and digits[-1] != "5"
