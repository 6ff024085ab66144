"""A scene, and the form in which it travels to a page."""

import hashlib
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from markupsafe import Markup

from course_lib.explore.kit.templating import number

Figures = Mapping[str, float | str]
_PICTURE = re.compile(r' (?:src|href)="(data:image/[^"]*)"')


@dataclass(frozen=True)
class Scene:
    """What one position of the controls shows."""

    result: Any
    html: Markup
    figures: Figures = field(default_factory=dict)  # the change line compares these
    places: Mapping[str, str] = field(default_factory=dict)  # a sample's name: where it now is
    about: str = ""  # only figures about the same thing are compared
    ends: Mapping[str, int] = field(default_factory=dict)  # sliders that now stop short, and where
    refusal: str = ""


def refused(sentence: str) -> Scene:
    html = Markup('<div class="refusal"><p>{}</p></div>').format(sentence)
    return Scene(None, html, refusal=sentence)


def as_frame(scene: Scene) -> dict[str, Any]:
    """Pictures are set apart under a key, so that a backdrop is sent and stored once."""
    pictures = {}

    def set_apart(found: re.Match[str]) -> str:
        key = hashlib.sha256(found[1].encode()).hexdigest()[:12]
        pictures[key] = found[1]
        return f' data-picture="{key}"'

    return {
        "html": _PICTURE.sub(set_apart, str(scene.html)),
        "pictures": pictures,
        "figures": [[name, _worded(each), _size(each)] for name, each in scene.figures.items()],
        "places": dict(scene.places),
        "about": scene.about,
        "refused": bool(scene.refusal),
    }


def _worded(figure: float | str) -> str:
    return figure if isinstance(figure, str) else number(figure)


def _size(figure: float | str) -> float | None:
    return None if isinstance(figure, str) or not math.isfinite(figure) else float(figure)
