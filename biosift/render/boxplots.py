"""Boxplots by class with every sample as a point. One figure is redrawn for each feature."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgba_array
from matplotlib.ticker import MaxNLocator
from PIL import Image

from biosift.core.arrays import Floats, Ints
from biosift.core.charts import Box
from biosift.render import canvas
from biosift.render.canvas import FONT_SIZE, fit_text

MOST_TOGETHER = 48
_HEIGHT, _LEFT, _BOTTOM, _TOP, _RIGHT = 230, 56, 38, 50, 10
_HALF_BOX = 0.3
_PLOT_HEIGHT = _HEIGHT - _BOTTOM - _TOP
_FAINT = "#595959"


@dataclass(frozen=True)
class _Axis:
    """From values to heights between 0 and 1. matplotlib's own takes most of a plot's time."""

    low: float
    high: float

    def height(self, values: Floats) -> Floats:
        return np.asarray(0.04 + 0.92 * (values - self.low) / (self.high - self.low))

    @cached_property
    def ticks(self) -> Floats:
        locator = MaxNLocator(6, steps=[1, 2, 5, 10])
        ticks = np.asarray(locator.tick_values(self.low, self.high))
        return ticks[(self.height(ticks) >= 0) & (self.height(ticks) <= 1)]


class BoxplotPainter:
    def __init__(self, labels: Ints, classes: Sequence[str], unit: str) -> None:
        self.labels, self.classes, self.unit = labels, classes, unit
        self.slot = max(52, 164 / len(classes))
        self.width = _LEFT + self.slot * len(classes) + _RIGHT
        # A low-discrepancy sequence spreads the points evenly, and alike in every plot.
        place = np.empty(len(labels))
        place[np.argsort(labels, kind="stable")] = np.arange(len(labels))
        self.across = labels + 0.44 * ((place * 0.618034) % 1 - 0.5)
        with canvas.drawing():
            self.figure = canvas.new_figure(self.width, _HEIGHT)
            self._add_artists()

    def _add_artists(self) -> None:
        count = len(self.classes)
        axes = canvas.add_axes(self.figure, _LEFT, _BOTTOM, self.slot * count, _PLOT_HEIGHT)
        axes.set_axis_off()
        axes.set(xlim=(-0.5, count - 0.5), ylim=(0, 1))
        colours = to_rgba_array([canvas.colour(label) for label in range(count)])
        tints = colours * [1, 1, 1, 0.15]
        self.boxes = PolyCollection([], facecolors=tints, edgecolors="0.2", linewidths=0.8)
        self.lines = LineCollection([], colors="0.1", linewidths=0.8, clip_on=False)
        self.medians = LineCollection([], colors="0.1", linewidths=1.8, zorder=3)
        for collection in (self.boxes, self.lines, self.medians):
            axes.add_collection(collection, autolim=False)
        size = float(np.clip(1500 / len(self.labels), 2, 13))
        self.points = [
            axes.plot(
                [], [], "o", markersize=math.sqrt(size), markeredgewidth=0.6, alpha=0.75,
                markeredgecolor=colour, markerfacecolor=colour if filled else "white",
            )[0]
            for colour in colours
            for filled in (True, False)
        ]  # fmt: skip

    def draw(self, box: Box, subtitle: str) -> Image.Image:
        low, high = box.values.min(), box.values.max()
        axis = _Axis(low, high)
        image = self._shapes(box, axis)
        self._label(image, box.feature, subtitle, axis)
        return image

    def _shapes(self, box: Box, axis: _Axis) -> Image.Image:
        lines = [
            [(-0.5, 1), (-0.5, 0), (len(self.classes) - 0.5, 0)],
            *([(-0.5 - 3 / self.slot, y), (-0.5, y)] for y in axis.height(axis.ticks)),
        ]
        boxes, medians = [], []
        for x, (least, lower, median, upper, most) in enumerate(axis.height(box.five)):
            left, right = x - _HALF_BOX, x + _HALF_BOX
            boxes.append([(left, lower), (right, lower), (right, upper), (left, upper)])
            medians.append([(left, median), (right, median)])
            lines += [[(x, lower), (x, least)], [(x, upper), (x, most)]]
        with canvas.drawing():
            self.boxes.set_verts(boxes)
            self.lines.set_segments(lines)
            self.medians.set_segments(medians)
            for index, points in enumerate(self.points):
                shown = (self.labels == index // 2) & (box.measured == (index % 2 == 0))
                points.set_data(self.across[shown], axis.height(box.values[shown]))
            return canvas.picture(self.figure)

    def _label(self, image: Image.Image, title: str, subtitle: str, axis: _Axis) -> None:
        stamp, middle, room = partial(canvas.stamp, image), self.width / 2, self.width - 10
        stamp(middle, _HEIGHT - 35, *fit_text(title, room, 33, FONT_SIZE + 1), "md")
        stamp(middle, _HEIGHT - 36, *fit_text(subtitle, room, 10, 7.5), "ma", _FAINT)
        stamp(3, _BOTTOM + _PLOT_HEIGHT / 2, self.unit, 8, "ma", upward=True)
        ticks = _tick_labels(axis.ticks)
        size = min(8, (_LEFT - 18) / canvas.text_width("\n".join([*ticks, "0"]), 1))
        for tick, y in zip(ticks, axis.height(axis.ticks), strict=True):
            stamp(_LEFT - 5, _BOTTOM + y * _PLOT_HEIGHT, tick, size, "rm")
        for label, name in enumerate(self.classes):
            text, size = fit_text(name, self.slot - 4, 20)
            x, below = _LEFT + (label + 0.5) * self.slot, 1.2 * size * (text.count("\n") + 1)
            stamp(x, _BOTTOM - 3, text, size, "ma")
            count = f"n = {np.count_nonzero(self.labels == label)}"
            stamp(x, _BOTTOM - 4 - below, count, 7, "ma", _FAINT)


def _tick_labels(ticks: Floats) -> list[str]:
    """The fewest digits that tell the ticks apart. All have short exponents, or none has."""
    ticks = np.where(np.abs(ticks) < 1e-9 * np.abs(ticks).max(initial=0), 0, ticks)
    is_plain = all(tick == 0 or 1e-4 <= abs(tick) < 1e7 for tick in ticks)
    for digits in (6, 9, 12):
        layout = f".{digits + 1}g" if is_plain else f".{digits}e"
        labels = [f"{tick:{layout}}" if tick else "0" for tick in ticks]
        if len(set(labels)) == len(labels):
            break
    return [re.sub(r"\.?0*e\+?(-?)0?", r"e\1", label) for label in labels]


def together(images: Sequence[Image.Image], footnote: str) -> Image.Image:
    """The plots in a grid, above a line of small print."""
    width, height = (max(side) for side in zip(*(image.size for image in images), strict=True))
    columns = len(images) if len(images) < 4 else math.ceil(math.sqrt(len(images) * height / width))
    rows = math.ceil(len(images) / columns)
    strip = [message(footnote, columns * width * 72 / canvas.DPI, 8)] if footnote else []
    size = (columns * width, rows * height + sum(image.height for image in strip))
    sheet = Image.new("RGB", size, "white")
    for index, image in enumerate(images):
        sheet.paste(image, (index % columns * width, index // columns * height))
    for image in strip:
        sheet.paste(image, (0, rows * height))
    return sheet


def message(text: str, width: float = 360, size: float = 11) -> Image.Image:
    """A picture that says why there is nothing to plot."""
    wrapped = canvas.wrap(text, width - 20, size)
    height = (wrapped.count("\n") + 3) * size * 1.3
    image = Image.new("RGB", [round(side * canvas.DPI / 72) for side in (width, height)], "white")
    canvas.stamp(image, width / 2, height / 2, wrapped, size, "mm")
    return image


def file_name(place: int, count: int, feature: str) -> str:
    """The place keeps names distinct and in order; the id is reduced to harmless characters."""
    harmless = re.sub(r"[^A-Za-z0-9-]+", "_", feature).strip("_")[:60] or "feature"
    return f"{place:0{max(2, len(str(count)))}}_{harmless}.png"
