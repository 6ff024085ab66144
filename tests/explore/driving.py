"""Moves a panel's controls as a person could."""

import json
import random
import re
from functools import lru_cache

from bs4 import BeautifulSoup


def ends(control):
    """Every choice of a short list, and otherwise the two ends and the middle."""
    if isinstance(control.value, bool) and not hasattr(control, "options"):
        return [True, False]
    if hasattr(control, "options"):
        options = control.options
        values = list(options.values()) if isinstance(options, dict) else list(options)
        values = [each[1] if isinstance(each, tuple) else each for each in values]
        return values if len(values) <= 12 else [values[0], values[len(values) // 2], values[-1]]
    return [control.min, control.max] if hasattr(control, "max") else []


def page(panel):
    return BeautifulSoup(panel.html, "html.parser")


def check(panel, refusing=()):
    """The panel shows a result, or one of the expected refusals, and nothing half-made."""
    try:
        refusal, moved = _checked_view(panel.html)
    except AssertionError as fault:
        fault.add_note(f"The controls are at {panel.values}.")
        raise
    assert (panel.result is None) == (refusal is not None), panel.values
    if refusal is not None:
        assert re.fullmatch(r"\S+( \S+){2,}[.?]", refusal), refusal
        assert any(words in refusal for words in refusing), (panel.values, refusal)
    json.dumps([panel.frame(), panel.layout()], allow_nan=False)
    assert moved <= panel.controls.keys()


@lru_cache(maxsize=64)  # a drive comes back to the same view often, and parsing is slow
def _checked_view(html):
    """The view's refusal, if it has one, and the controls that its handles move."""
    shown = BeautifulSoup(html, "html.parser")
    refusal = shown.select_one(".refusal > p") if "refusal" in html else None
    sentence = refusal.text if refusal else None
    for code in shown.find_all(class_="code"):  # where np.nan belongs
        code.decompose()
    assert not re.search(r"\b(nan|inf)\b|np\.\w+\(|<function", shown.text)
    moves = []
    for tag in shown.find_all():
        assert tag.name != "script"
        assert tag.name != "img" or tag.get("alt")
        assert tag.name != "svg" or tag.get("aria-label") or tag.find_parent("svg")
        if "data-set" in tag.attrs or "data-drag" in tag.attrs:
            given = json.loads(tag.get("data-drag", "{}"))
            moves += [json.loads(tag.get("data-set", "{}")), given.get("scales", {})]
            moves += given.get("zones", {}).values()
            moves += [stop[2] for stop in given.get("stops", [])]
    return sentence, {name for move in moves for name in move}


def drive(panel, mixes=10, refusing=()):
    """Each control to its ends, each button, then seeded mixtures of ends, then back.

    `refusing` holds words of the refusals that may be met on the way.
    """
    panel.reset()
    start = repr(panel)
    for control in panel.controls.values():
        for value in ends(control):
            control.value = value
            check(panel, refusing)
        panel.reset()
    for button in panel.buttons.values():
        button.click()
        check(panel, refusing)
    chance = random.Random(0)
    for _ in range(mixes):
        for control in panel.controls.values():
            if ends(control) and chance.random() < min(1, 4 / len(panel.controls)):
                control.value = chance.choice(ends(control))
                check(panel, refusing)
    panel.buttons["Reset"].click()
    assert repr(panel) == start
