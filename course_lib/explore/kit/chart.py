"""A matplotlib figure in the course's style: a backdrop drawn once, and what moves on top."""

import base64
import io
import logging
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from itertools import pairwise
from typing import Any, Self, TypeVar

import matplotlib.style
import numpy as np
from markupsafe import Markup
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import get_font_names
from matplotlib.rcsetup import cycler
from matplotlib.transforms import Affine2D
from PIL import Image

from course_lib.explore.kit.handles import click
from course_lib.explore.kit.overlay import Overlay, suits_an_overlay
from course_lib.explore.kit.portable import View
from course_lib.explore.kit.templating import CLASS_COLOURS, macros

DPI, UNITS_AN_EM = 150, 14  # the units are those of a diagram
INCHES_AN_EM = 0.14  # so that 10-point text is as large as the text around the chart
INK, FAINT = "#222222", "#8a8a8a"
LEGEND_ABOVE: Any = {"loc": "lower left", "bbox_to_anchor": (0, 1), "borderaxespad": 0}
CLASS_MARKERS = "o^sDvP<X>ph*"
STYLE: Any = {
    "axes.prop_cycle": cycler(color=CLASS_COLOURS),
    "axes.edgecolor": FAINT,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 10,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "font.size": 9.5,
    "legend.frameon": False,
    "legend.fontsize": 9,
    "xtick.labelsize": 9,
    "ytick.labelsize": 9,
    "text.parse_math": False,  # a label with two $ signs is still a label
    "axes.formatter.use_mathtext": False,
}
# For Chinese, Japanese and Korean labels, as Linux, Windows and macOS name them.
_EAST_ASIAN_FONTS = (
    *("Noto Sans CJK SC", "Noto Sans CJK JP", "WenQuanYi Micro Hei", "Droid Sans Fallback"),
    *("Microsoft YaHei", "Yu Gothic", "Malgun Gothic"),
    *("Arial Unicode MS", "PingFang SC", "Hiragino Sans GB", "Hiragino Sans"),
)
A = TypeVar("A", bound=Artist)

# Some of these have no bold, and matplotlib would say so under every chart that has a title.
logging.getLogger("matplotlib.font_manager").addFilter(
    lambda record: not any(name in record.getMessage() for name in _EAST_ASIAN_FONTS)
)


@cache
def _fonts() -> list[str]:
    installed = set(get_font_names())
    return ["DejaVu Sans", *(name for name in _EAST_ASIAN_FONTS if name in installed)]


class Chart:
    """A matplotlib figure in the course's style. Draw on `chart.ax` inside a `with` block.

    The figure is drawn once, as the block ends. After that, only the artists that were passed to
    `moving` are drawn again, each time `html` is called.

    alt: what the chart shows, for a reader who cannot see it.
    width, height: the size in ems. A panel is 58 wide.
    columns: how many axes stand side by side, in `chart.axes`. On a phone they go below each other.
    grid: further arguments for matplotlib's `subplots`.

    >>> with Chart("Accuracy falls as K grows") as chart:
    ...     lines = chart.ax.plot([1, 3, 5], [0.9, 0.8, 0.6])
    >>> chart
    [Accuracy falls as K grows]
    """

    _zoom = UNITS_AN_EM / (INCHES_AN_EM * DPI)

    def __init__(
        self, alt: str = "", width: float = 44, height: float = 18, columns: int = 1, **grid: Any
    ) -> None:
        self.alt, self._size, self._grid = alt, (width, height), {"ncols": columns, **grid}
        self._moving: list[Artist] = []

    def __enter__(self) -> Self:
        self._style = matplotlib.style.context(["default", STYLE, {"font.family": _fonts()}])
        self._style.__enter__()
        width, height = (ems * INCHES_AN_EM for ems in self._size)
        self.figure = Figure((width, height), dpi=DPI, layout="constrained", facecolor="white")
        self._canvas = FigureCanvasAgg(self.figure)
        self.axes = list(self.figure.subplots(squeeze=False, **self._grid).flat)
        self.ax = self.axes[0]
        return self

    def __exit__(self, problem: Any, *details: Any) -> None:
        try:
            if problem is None:
                self._canvas.draw()
                self._background = self._canvas.copy_from_bbox(self.figure.bbox)
        finally:
            self._style.__exit__(None, None, None)

    def moving(self, artist: A) -> A:
        artist.set_animated(True)
        artist.set_in_layout(False)
        self._moving.append(artist)
        return artist

    def image(self) -> Image.Image:
        return self._draw(self._moving)

    def _draw(self, artists: list[Artist]) -> Image.Image:
        self._canvas.restore_region(self._background)
        for artist in artists:
            self.figure.draw_artist(artist)
        pixels = self._canvas.buffer_rgba()
        return Image.frombuffer("RGBA", (pixels.shape[1], pixels.shape[0]), pixels)

    def html(self, alt: str = "", handles: Mapping[Any, Markup] | None = None) -> Markup:
        """`handles` holds, for any of the axes, marks that can be dragged or clicked."""
        tiles = []
        for place, (columns, axes) in enumerate(self._tiles):
            artists = [each for each in self._moving if (each.axes or self.ax) in axes]
            if suits_an_overlay(artists):
                backdrop, marks = self._backdrops[place], self._overlay.svg(artists)
            else:
                backdrop, marks = data_uri(self.image().crop(columns)), Markup()
            marks += Markup().join((handles or {}).get(ax, "") for ax in axes)
            left, _, right, height = (round(edge * self._zoom, 1) for edge in columns)
            words = "The same chart, continued." if place else alt or self.alt
            tiles.append((backdrop, marks, left, round(right - left, 1), height, words))
        return macros("explore/kit/parts.html").chart(tiles)

    def place(self, ax: Any, x: Any, y: Any) -> list[list[float]]:
        """Where points of an axes lie among the marks."""
        points = np.column_stack(np.broadcast_arrays(x, y))
        return (ax.transData + self._to_diagram).transform(points).round(1).tolist()

    def scales(self, ax: Any) -> np.ndarray:
        """For the x and the y of a linear axes, the scale that `handles.drag` takes."""
        return (ax.transData + self._to_diagram).inverted().get_matrix()[:2]

    def columns(self, ax: Any, control: str, stops: Sequence[float]) -> Markup:
        """Handles by which a click anywhere above one of the `stops` of the x axis chooses it."""
        (left, bottom), (right, top) = self.place(ax, ax.get_xlim(), ax.get_ylim())
        across = [x for x, _ in self.place(ax, stops, ax.get_ylim()[0])]
        edges = [left, *((a + b) / 2 for a, b in pairwise(across)), right]
        return macros("explore/kit/parts.html").targets(
            (start, top, end - start, bottom - top, click({control: stop}))
            for (start, end), stop in zip(pairwise(edges), stops, strict=True)
        )

    @cached_property
    def _to_diagram(self) -> Affine2D:
        return Affine2D().translate(0, -self.figure.bbox.height).scale(self._zoom, -self._zoom)

    @cached_property
    def _overlay(self) -> Overlay:
        return Overlay(self._canvas.get_renderer(), self._to_diagram)

    @cached_property
    def _tiles(self) -> list[tuple[tuple[int, int, int, int], list[Any]]]:
        """The pixels and the axes of each column, cut through the blank between two."""
        width, height = self._canvas.get_width_height()
        boxes = [ax.get_tightbbox() for ax in self.axes] if len(self.axes) > 1 else []
        apart = all(left.x1 <= right.x0 for left, right in pairwise(boxes))
        if not apart or self.figure.axes != self.axes or self.figure.legends or self.figure.texts:
            return [((0, 0, width, height), self.figure.axes)]
        cuts = [0, *(round((left.x1 + right.x0) / 2) for left, right in pairwise(boxes)), width]
        columns = [(left, 0, right, height) for left, right in pairwise(cuts)]
        return [(pixels, [ax]) for pixels, ax in zip(columns, self.axes, strict=True)]

    @cached_property
    def _backdrops(self) -> list[Markup]:
        still = self._draw([])
        return [data_uri(still.crop(columns)) for columns, _ in self._tiles]

    def _repr_html_(self) -> str:
        return View(self.html())._repr_html_()

    def __repr__(self) -> str:
        return f"[{self.alt}]"


def data_uri(image: Image.Image) -> Markup:
    file = io.BytesIO()
    # With 256 colours, a chart takes half the time to encode, and half the bytes.
    paletted = image.convert("RGB").quantize(method=Image.Quantize.FASTOCTREE)
    # Averaging leaves the white a little grey, which would show as a box on the page.
    paletted.putpalette([255 if level > 252 else level for level in paletted.getpalette() or []])
    paletted.save(file, "png", compress_level=2)
    return Markup(f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}")


def picture(image: Image.Image, alt: str, ems: float) -> Markup:
    # With its size stated, the image holds its place while it loads, and the page stays still.
    return Markup(
        '<img class="picture" alt="{}" width="{}" height="{}" style="width:{}em" decoding="sync" '
        'src="{}">'
    ).format(alt, *image.size, ems, data_uri(image))


def class_style(place: int) -> dict[str, Any]:
    """The colour and marker of the class that sorts into this place."""
    place %= len(CLASS_COLOURS)
    return {"color": CLASS_COLOURS[place], "marker": CLASS_MARKERS[place], "linestyle": ""}
