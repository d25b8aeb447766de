"""What all figures share: style, colours, text that fits, and pictures."""

import io
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font, LoadFlags
from PIL import Image

DPI = 200
FONT_SIZE = 9
FONTS = Path(mpl.get_data_path(), "fonts", "ttf")
# Okabe and Ito's palette, which people with any common colour blindness can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
GREY = "#999999"
MARKERS = "os^Dv<>PXph*"

_STYLE: dict[Any, Any] = {
    **{key: value for key, value in mpl.rcParamsDefault.items() if not key.startswith("backend")},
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


@contextmanager
def drawing() -> Iterator[None]:
    """matplotlib's settings are global, so one thread draws at a time and then restores them."""
    with _drawing, mpl.rc_context(), warnings.catch_warnings():
        dict.update(mpl.rcParams, _STYLE)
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


def png(image: Image.Image) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "PNG", compress_level=1, dpi=(DPI, DPI))
    return buffer.getvalue()


@cache
def _font() -> FT2Font:
    return FT2Font(str(FONTS / "DejaVuSans.ttf"))


@cache
def _advance(character: str) -> float:
    font = _font()
    if not font.get_char_index(ord(character)):
        return 1.2
    return float(font.load_char(ord(character), LoadFlags.NO_SCALE).horiAdvance) / font.units_per_EM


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
