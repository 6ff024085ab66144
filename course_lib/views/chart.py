"""A matplotlib figure in the course's style, which can be redrawn quickly as a slider moves."""

import base64
import io
from typing import Any, Self, TypeVar

import matplotlib
from markupsafe import Markup
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from PIL import Image

from course_lib.views.portable import View
from course_lib.views.templating import CLASS_COLOURS

INCHES_AN_EM = 0.14  # so that 10-point text is as large as the text around the chart
INK, FAINT = "#222222", "#8a8a8a"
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
A = TypeVar("A", bound=Artist)


class Chart:
    """Draw on `chart.ax` (or `chart.axes`) inside `with Chart("What it shows") as chart:`.

    Sizes are in ems; a panel is 58 wide. The figure is drawn once, as the block ends. After
    that only the artists passed to `moving` are drawn again, each time `html` is called.
    """

    def __init__(
        self, alt: str = "", width: float = 44, height: float = 18, columns: int = 1, **grid: Any
    ) -> None:
        self.alt, self._size, self._grid = alt, (width, height), {"ncols": columns, **grid}
        self._moving: list[Artist] = []

    def __enter__(self) -> Self:
        self._style = matplotlib.rc_context(STYLE)
        self._style.__enter__()
        width, height = (ems * INCHES_AN_EM for ems in self._size)
        self.figure = Figure((width, height), dpi=150, layout="constrained", facecolor="white")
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
        self._canvas.restore_region(self._background)
        for artist in self._moving:
            self.figure.draw_artist(artist)
        pixels = self._canvas.buffer_rgba()
        return Image.frombuffer("RGBA", (pixels.shape[1], pixels.shape[0]), pixels)

    def html(self, alt: str = "") -> Markup:
        return picture(self.image(), alt or self.alt, self._size[0])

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
