"""What all figures share: style, colours, text that fits, and pictures."""

import io
import math
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font, LoadFlags
from PIL import Image, ImageDraw, ImageFont
from png import Writer

Picture = Image.Image

DPI = 200
FONT_SIZE = 9
FONTS = Path(mpl.get_data_path(), "fonts", "ttf")
_REGULAR = FONTS / "DejaVuSans.ttf"
# Okabe and Ito's palette, which people with any common colour blindness can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
GREY = "#999999"
MARKERS = "os^Dv<>PXph*"

_STYLE: dict[Any, Any] = {
    "font.family": "DejaVu Sans",
    "font.size": FONT_SIZE,
    "text.parse_math": False,  # An id such as $\alpha$ is text.
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titley": 1.0,
    "axes.formatter.useoffset": False,
    "legend.frameon": False,
}
_drawing = threading.RLock()


def _changes() -> dict[Any, Any]:
    """Only what a user's own settings changed: setting them all would slow every picture."""
    own = {key: value for key, value in mpl.rcParamsDefault.items() if "backend" not in key}
    return {key: value for key, value in own.items() if mpl.rcParams[key] != value} | _STYLE


@contextmanager
def drawing() -> Iterator[None]:
    """matplotlib's settings are global, so one thread draws at a time and then restores them."""
    with _drawing, mpl.rc_context(_changes()), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def colour(index: int) -> str:
    return GREY if index < 0 else COLOURS[index % len(COLOURS)]


def new_figure(width: float, height: float) -> Figure:
    """Sizes are in points, as are all positions here: fixed layouts draw several times faster."""
    figure = Figure((width / 72, height / 72), dpi=DPI)
    FigureCanvasAgg(figure)
    return figure


def add_axes(figure: Figure, left: float, bottom: float, width: float, height: float) -> Axes:
    across, up = figure.get_size_inches() * 72
    return figure.add_axes((left / across, bottom / up, width / across, height / up))


def write(figure: Figure, x: float, y: float, text: str, **style: Any) -> Any:
    across, up = figure.get_size_inches() * 72
    return figure.text(x / across, y / up, text, **style)


def picture(figure: Figure) -> Image.Image:
    canvas: Any = figure.canvas
    canvas.draw()
    pixels = canvas.buffer_rgba()
    return Image.frombuffer("RGBA", pixels.shape[1::-1], pixels, "raw", "RGBA", 0, 1).convert("RGB")


def stamp(
    image: Image.Image, x: float, y: float, text: str, size: float, anchor: str,
    ink: str = "black", *, upward: bool = False,
) -> None:  # fmt: skip
    """Write on a finished picture, ten times faster than matplotlib. `anchor` is Pillow's."""
    mask, left, top = _lettering(text, size, anchor)
    if upward:
        mask, left, top = mask.transpose(Image.Transpose.ROTATE_90), top, -left - mask.width
    image.paste(ink, (round(x * DPI / 72) + left, image.height - round(y * DPI / 72) + top), mask)


@lru_cache(1000)
def _lettering(text: str, size: float, anchor: str) -> tuple[Image.Image, int, int]:
    """The text as a mask, and that mask's corner as seen from the anchor."""
    font = ImageFont.truetype(_REGULAR, size * DPI / 72, layout_engine=ImageFont.Layout.BASIC)
    style: dict[str, Any] = {"font": font, "anchor": anchor, "align": "center"}
    box = ImageDraw.Draw(Image.new("L", (1, 1))).textbbox((0, 0), text, **style)
    left, top, right, bottom = map(math.floor, box)
    mask = Image.new("L", (right - left + 1, bottom - top + 1))
    ImageDraw.Draw(mask).text((-left, -top), text, 255, **style)
    return mask, left, top


def png(image: Image.Image) -> bytes:
    """Pillow's row filters would double the time to write this, and Galaxy's to read it."""
    buffer, per_metre = io.BytesIO(), round(DPI / 0.0254)
    writer = Writer(
        *image.size, greyscale=False, compression=1,
        x_pixels_per_unit=per_metre, y_pixels_per_unit=per_metre, unit_is_meter=True,
    )  # fmt: skip
    writer.write_packed(buffer, (row.data for row in np.asarray(image).reshape(image.height, -1)))
    return buffer.getvalue()


@cache
def _font() -> FT2Font:
    return FT2Font(str(_REGULAR))


@cache
def _advance(character: str) -> float:
    with _drawing:
        font = _font()
        if not font.get_char_index(ord(character)):
            return 1.2
        glyph = font.load_char(ord(character), LoadFlags.NO_SCALE)
        return float(glyph.horiAdvance) / font.units_per_EM


def text_width(text: str, size: float = FONT_SIZE) -> float:
    return 1.03 * size * max(sum(map(_advance, line)) for line in text.split("\n"))


def wrap(text: str, width: float, size: float = FONT_SIZE) -> str:
    """Break lines after a space or punctuation if there is one nearby. Nothing is cut off."""
    lines, line = [], ""
    for character in " ".join(text.split()):
        if line and text_width(line + character, size) > width:
            cut = max(map(line.rfind, " -_/,;|")) + 1
            cut = cut if cut > len(line) / 3 and character != " " else len(line)
            lines.append(line[:cut].rstrip())
            line = line[cut:]
        line = (line + character).lstrip()
    return "\n".join([*lines, line])


def fit_text(text: str, width: float, height: float, size: float = FONT_SIZE) -> tuple[str, float]:
    """The wrapped text, and the largest font size up to `size` at which it fits the box."""
    while True:
        wrapped = wrap(text, width, size)
        if size < 2 or (wrapped.count("\n") + 1) * size * 1.2 <= height:
            return wrapped, size
        size *= 0.9
