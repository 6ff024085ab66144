"""A matplotlib renderer that writes a chart's few moving artists as short SVG marks."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import numpy as np
from markupsafe import Markup
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_hex
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D

MOST_POINTS = 3_000  # past about this many, a new image is the smaller message
POINTS_A_MARKER = 10
_COMMANDS = {Path.MOVETO: "M", Path.LINETO: "L", Path.CURVE3: "Q", Path.CURVE4: "C"}
_ANCHORS = {"left": "start", "center": "middle", "right": "end"}


def suits_an_overlay(artists: Sequence[Artist]) -> bool:
    return sum(_points(artist) for artist in artists if artist.get_visible()) <= MOST_POINTS


def _points(artist: Artist) -> float:
    if isinstance(artist, Line2D):
        marked = artist.get_marker() not in ("None", "none", "", None)
        return np.size(artist.get_xdata()) * (POINTS_A_MARKER if marked else 1)
    if isinstance(artist, Patch) and not artist.get_hatch():
        return len(artist.get_path())
    return 1 if isinstance(artist, Text) else np.inf


class Overlay(RendererBase):
    """`to_diagram` takes the figure's pixels to the diagram's units. `agg` measures text."""

    def __init__(self, agg: Any, to_diagram: Any) -> None:
        super().__init__()
        self._agg, self._to_diagram, self._zoom = agg, to_diagram, to_diagram.get_matrix()[0, 0]
        self._sizes: dict[tuple[str, int], Any] = {}  # measuring is most of the work on a text
        self._marks: list[tuple[str, str]] = []  # the box that clips it, and the mark

    def svg(self, artists: Sequence[Artist]) -> Markup:
        self._marks = []
        for artist in artists:
            artist.draw(self)
        runs = groupby(self._marks, key=lambda mark: mark[0])
        joined = ((box, "".join(mark for _, mark in run)) for box, run in runs)
        return Markup("".join(f"<svg {box}>{run}</svg>" if box else run for box, run in joined))

    def draw_path(self, gc: Any, path: Path, transform: Any, rgbFace: Any = None) -> None:
        to_diagram = self._to_diagram.get_matrix() @ transform.get_matrix()
        segments = path.iter_segments(Affine2D(to_diagram), simplify=rgbFace is None)
        self._add_path(gc, "".join(_segment(code, at) for at, code in segments), rgbFace)

    def draw_markers(
        self,
        gc: Any,
        marker_path: Any,
        marker_trans: Any,
        path: Any,
        trans: Any,
        rgbFace: Any = None,
    ) -> None:
        shape = _relative(marker_path, marker_trans.frozen().scale(self._zoom, -self._zoom))
        places = (trans + self._to_diagram).transform(path.vertices)
        places = places[np.isfinite(places).all(axis=1)]
        self._add_path(gc, "".join(f"M{_numbers(at)}{shape}" for at in places), rgbFace)

    def draw_text(
        self,
        gc: Any,
        x: Any,
        y: Any,
        s: str,
        prop: Any,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        # The browser's font is not quite matplotlib's, so the text is held by its aligned edge.
        align = mtext.get_horizontalalignment() if mtext and not angle else "left"
        x += self.get_text_width_height_descent(s, prop, False)[0] * [*_ANCHORS].index(align) / 2
        mark = Markup(
            '<text transform="translate({}) rotate({:g})" font-size="{:.1f}" font-weight="{}" '
            'text-anchor="{}" fill="{}">{}</text>'
        ).format(
            _numbers(self._to_diagram.transform((x, y))),
            0 - angle,
            self._length(prop.get_size_in_points()),
            prop.get_weight(),
            _ANCHORS[align],
            _colour(gc.get_rgb()),
            s,
        )
        self._marks.append((self._box(gc), str(mark)))

    def _add_path(self, gc: Any, outline: str, face: Any) -> None:
        style = f'fill="{"none" if face is None else _colour(face, gc)}"'
        if gc.get_linewidth() and gc.get_rgb()[3]:
            style += f' stroke="{_colour(gc.get_rgb())}" stroke-linejoin="round"'
            style += f' stroke-width="{self._length(gc.get_linewidth()):.1f}"'
        if (dashes := gc.get_dashes()[1]) is not None:
            style += f' stroke-dasharray="{_numbers(self._length(np.array(dashes)))}"'
        if outline:
            self._marks.append((self._box(gc), f'<path d="{outline}" {style}/>'))

    def _box(self, gc: Any) -> str:
        """An inner <svg> clips its marks, and needs no id."""
        if gc.get_clip_rectangle() is None:
            return ""
        (x, bottom), (right, y) = self._to_diagram.transform(gc.get_clip_rectangle().get_points())
        box = _numbers([x, y, right - x, bottom - y])
        return 'x="{}" y="{}" width="{}" height="{}" viewBox="{}"'.format(*box.split(), box)

    def _length(self, points: Any) -> Any:
        return self.points_to_pixels(points) * self._zoom

    def points_to_pixels(self, points: Any) -> Any:
        return self._agg.points_to_pixels(points)

    def get_text_width_height_descent(self, s: str, prop: Any, ismath: Any) -> Any:
        if (key := (s, hash(prop))) not in self._sizes:
            self._sizes[key] = self._agg.get_text_width_height_descent(s, prop, ismath)
        return self._sizes[key]

    def flipy(self) -> bool:
        return False


def _numbers(values: Any) -> str:
    return " ".join([f"{value:z.1f}".removesuffix(".0") for value in np.asarray(values).tolist()])


def _segment(code: Any, vertices: Any) -> str:
    return _COMMANDS[code] + _numbers(vertices) if code in _COMMANDS else "z"


def _relative(marker: Path, transform: Any) -> str:
    """A marker's outline, drawn from wherever its centre is."""
    if marker is Path.unit_circle():
        radius = abs(transform.get_matrix()[0, 0])
        arcs = (f"a{_numbers([radius, radius, 0, 1, 0, way * 2 * radius, 0])}" for way in (1, -1))
        return f"m{_numbers([-radius, 0])}{''.join(arcs)}"
    parts, pen = [], np.zeros(2)
    for vertices, code in marker.iter_segments(transform, simplify=False):
        points = vertices.reshape(-1, 2)
        parts.append(_segment(code, (points - pen).ravel()).lower())
        pen = points[-1]
    return "".join(parts)


def _colour(rgb: Any, gc: Any = None) -> str:
    alpha = gc.get_alpha() if gc and gc.get_forced_alpha() else (*rgb, 1)[3]
    return to_hex((rgb[0], rgb[1], rgb[2], alpha), keep_alpha=alpha < 1)
