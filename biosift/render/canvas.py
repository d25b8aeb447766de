"""What all figures share: style, colours, and a sheet to draw on. Positions are in points."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, cast

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from biosift.render.lettering import text_height, wrap
from biosift.render.picture import Picture

PAGE_WIDTH = 498  # Half of it is a journal's column.
FONT_SIZE, SMALL_SIZE, TITLE_SIZE = 8, 7, 8.5
# Okabe and Ito's palette, which people with any common colour blindness can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
GREY, FAINT = "#999999", "#595959"
MARKERS = "os^Dv<>PXph*"

_STYLE: dict[Any, Any] = {
    "font.family": "DejaVu Sans",
    "font.size": FONT_SIZE,
    "text.parse_math": False,  # An id such as $\alpha$ is text.
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.titley": 1.0,
    "legend.frameon": False,
    **{
        f"{axis}tick.{name}": value
        for axis in "xy"
        for name, value in (
            ("labelsize", SMALL_SIZE),
            ("major.size", 2.5),
            ("major.pad", 2),
            ("major.width", 0.6),
        )
    },
}
_drawing = threading.RLock()


def _changes() -> dict[Any, Any]:
    """Only what a user's own settings changed: setting them all would slow every picture."""
    own = {key: value for key, value in mpl.rcParamsDefault.items() if "backend" not in key}
    return {key: value for key, value in own.items() if mpl.rcParams[key] != value} | _STYLE


@cache
def _only_axes() -> Axes:
    axes = Figure(dpi=72, frameon=False).add_axes((0, 0, 1, 1), frameon=True, facecolor="none")
    axes.set_autoscale_on(False)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_label_coords(0, 0)  # Unused, and placing it would measure every tick's label.
    return axes


class Sheet:
    """Making axes takes longer than drawing them, so all pictures take turns on the same."""

    def __init__(self, width: float, height: float) -> None:
        self.width, self.height, self.axes = width, height, _only_axes()
        self.figure = cast(Figure, self.axes.figure)
        self.figure.set_size_inches(width / 72, height / 72, forward=False)
        for artist in (
            *self.axes.lines,
            *self.axes.collections,
            *self.axes.patches,
            *self.axes.images,
            *self.axes.texts,
            *self.figure.texts,
            *self.figure.legends,
        ):
            artist.remove()
        self.place(0, 0, width, height).set(xlim=(0, width), ylim=(0, height))
        self.axes.set_axis_off()

    def place(self, left: float, bottom: float, width: float, height: float) -> Axes:
        """Until this is called, the axes are hidden and their units are the sheet's points."""
        across, up = self.width, self.height
        self.axes.set_position((left / across, bottom / up, width / across, height / up))
        self.axes.set_axis_on()
        return self.axes

    def write(self, x: float, y: float, text: str, size: float = FONT_SIZE, **style: Any) -> None:
        if text:
            self.figure.text(x / self.width, y / self.height, text, size=size, **style)

    def title(self, text: str, size: float = TITLE_SIZE) -> None:
        self.write(
            self.width / 2, self.height - 4, text, size, ha="center", va="top", weight="bold"
        )

    def picture(self) -> Picture:
        return Picture.of(self.figure)


@contextmanager
def drawing(width: float, height: float) -> Iterator[Sheet]:
    """matplotlib's settings are global, so one thread draws at a time and then restores them."""
    with _drawing, mpl.rc_context(_changes()):
        yield Sheet(width, height)


def colour(index: int) -> str:
    return GREY if index < 0 else COLOURS[index % len(COLOURS)]


def message(text: str, width: float = 330, size: float = 10) -> Picture:
    """A picture that says why there is nothing to plot, or the small print of another."""
    wrapped = wrap(text, width - 20, size)
    with drawing(width, text_height(wrapped, size) + 2 * size) as sheet:
        sheet.write(width / 2, sheet.height / 2, wrapped, size, ha="center", va="center")
        return sheet.picture()
