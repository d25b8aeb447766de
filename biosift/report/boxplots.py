"""Boxplots by class with every sample as a point. One figure is redrawn for each feature."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgba_array
from matplotlib.ticker import LogLocator, MaxNLocator
from PIL import Image

from biosift.arrays import Bools, Floats, Ints
from biosift.report import canvas
from biosift.report.canvas import FONT_SIZE, fit_text
from biosift.stats.ranks import quantiles

MOST_TOGETHER = 48
_HEIGHT, _LEFT, _BOTTOM, _TOP, _RIGHT = 230, 56, 38, 50, 10
_HALF_BOX = 0.3
_MOST_TICKS = 9
_LOG_AXIS_RANGE = 30  # Raw values that span this factor get a logarithmic axis.


@dataclass(frozen=True)
class Box:
    """values and measured: (samples,). An imputed value is drawn hollow, and not in the box."""

    feature: str
    subtitle: str
    values: Floats
    measured: Bools

    def quartiles(self, labels: Ints) -> Floats:
        """(classes, 3); NaN for a class without a measured value."""
        members = (labels == np.arange(labels.max() + 1)[:, None]) & self.measured
        return quantiles(np.where(members, self.values, np.nan), (0.25, 0.5, 0.75))


class BoxplotPainter:
    def __init__(self, labels: Ints, classes: Sequence[str], unit: str) -> None:
        self.labels, self.unit = labels, unit
        slot = max(52, 164 / len(classes))
        self.plot_width = slot * len(classes)
        self.colours = to_rgba_array([canvas.colour(label) for label in range(len(classes))])
        # A low-discrepancy sequence spreads the points evenly, and alike in every plot.
        place = np.empty(len(labels))
        place[np.argsort(labels, kind="stable")] = np.arange(len(labels))
        self.across = labels + 0.44 * ((place * 0.618034) % 1 - 0.5)
        with canvas.drawing():
            self.figure = canvas.new_figure(_LEFT + self.plot_width + _RIGHT, _HEIGHT)
            self.axes = canvas.add_axes(
                self.figure, _LEFT, _BOTTOM, self.plot_width, _HEIGHT - _BOTTOM - _TOP
            )
            self._add_artists(classes, slot)

    def _add_artists(self, classes: Sequence[str], slot: float) -> None:
        """The axis is drawn by hand, because matplotlib's own takes most of a plot's time."""
        axes, figure = self.axes, self.figure
        axes.set_axis_off()
        axes.set(xlim=(-0.5, len(classes) - 0.5), ylim=(0, 1))
        tints = self.colours * [1, 1, 1, 0.15]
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
            for colour in self.colours
            for filled in (True, False)
        ]  # fmt: skip
        self.ticks = [
            axes.text(-0.5 - 5 / slot, 0, "", ha="right", va="center_baseline", size=8)
            for _ in range(_MOST_TICKS)
        ]
        for label, name in enumerate(classes):
            text, size = fit_text(name, slot - 4, 20)
            x = _LEFT + (label + 0.5) * slot
            canvas.write(figure, x, _BOTTOM - 4, text, size=size, ha="center", va="top")
            count = f"n = {np.count_nonzero(self.labels == label)}"
            below = _BOTTOM - 5 - 1.2 * size * (text.count("\n") + 1)
            canvas.write(figure, x, below, count, size=7, ha="center", va="top", color="0.35")
        middle = (_LEFT + self.plot_width + _RIGHT) / 2
        self.title = canvas.write(figure, middle, _HEIGHT - 35, "", ha="center", va="bottom")
        self.subtitle = canvas.write(
            figure, middle, _HEIGHT - 37, "", ha="center", va="top", color="0.35"
        )
        up = (_HEIGHT + _BOTTOM - _TOP) / 2
        self.axis_label = canvas.write(figure, 4, up, "", rotation=90, va="center", size=8)

    def draw(self, box: Box) -> Image.Image:
        low, high = box.values.min(), box.values.max()
        logarithmic = self.unit == "Intensity" and low > 0 and high > _LOG_AXIS_RANGE * low
        stretch = np.log10 if logarithmic else np.asarray
        start, span = stretch(low), stretch(high) - stretch(low)

        def height(values: Floats) -> Floats:
            return np.asarray(0.04 + 0.92 * (stretch(values) - start) / span)

        locator = LogLocator(numticks=6) if logarithmic else MaxNLocator(6, steps=[1, 2, 5, 10])
        if logarithmic and span < 2.5:
            locator = LogLocator(subs=(1, 3))
        ticks = np.asarray(locator.tick_values(low, high))
        ticks = ticks[(height(ticks) >= 0) & (height(ticks) <= 1)][:_MOST_TICKS]
        right, tick_end = (
            self.labels.max() + 0.5,
            -0.5 - 3 * (self.labels.max() + 1) / self.plot_width,
        )
        lines = [
            [(-0.5, 1), (-0.5, 0), (right, 0)],
            *([(tick_end, y), (-0.5, y)] for y in height(ticks)),
        ]
        boxes, medians = [], []
        for x, quartiles in enumerate(box.quartiles(self.labels)):
            own = box.values[(self.labels == x) & box.measured]
            reach = 1.5 * (quartiles[2] - quartiles[0])
            near = own[(own >= quartiles[0] - reach) & (own <= quartiles[2] + reach)]
            lower, median, upper = height(quartiles)
            left, end = x - _HALF_BOX, x + _HALF_BOX
            boxes.append([(left, lower), (end, lower), (end, upper), (left, upper)])
            medians.append([(left, median), (end, median)])
            if len(near):
                lines += [
                    [(x, lower), (x, height(near.min()))],
                    [(x, upper), (x, height(near.max()))],
                ]

        with canvas.drawing():
            self.boxes.set_verts(boxes)
            self.lines.set_segments(lines)
            self.medians.set_segments(medians)
            for index, points in enumerate(self.points):
                shown = (self.labels == index // 2) & (box.measured == (index % 2 == 0))
                points.set_data(self.across[shown], height(box.values[shown]))
            for text in self.ticks:
                text.set_visible(False)
            for text, tick, y in zip(self.ticks, _tick_labels(ticks), height(ticks), strict=False):
                text.set(text=tick, y=y, visible=True)
            room = _LEFT + self.plot_width + _RIGHT - 10
            for artist, words, lines_high, size in (
                (self.title, box.feature, 33, FONT_SIZE + 1),
                (self.subtitle, box.subtitle, 10, 7.5),
            ):
                wrapped, size = fit_text(words, room, lines_high, size)
                artist.set(text=wrapped, fontsize=size)
            self.axis_label.set_text(self.unit + (" (log axis)" if logarithmic else ""))
            return canvas.picture(self.figure)


def _tick_labels(ticks: Floats) -> list[str]:
    """The fewest digits that tell the ticks apart, with short exponents."""
    ticks = np.where(np.abs(ticks) < 1e-9 * np.abs(ticks).max(initial=0), 0, ticks)
    for digits in (5, 8, 12):
        labels = [re.sub(r"e\+?(-?)0?", r"e\1", f"{tick:.{digits}g}") for tick in ticks]
        if len(set(labels)) == len(labels):
            break
    return labels


def together(images: Sequence[Image.Image], footnote: str) -> Image.Image:
    """The plots in a grid, above a line of small print."""
    width, height = images[0].size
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
    with canvas.drawing():
        wrapped = canvas.wrap(text, width - 20, size)
        height = (wrapped.count("\n") + 3) * size * 1.3
        figure = canvas.new_figure(width, height)
        canvas.write(figure, width / 2, height / 2, wrapped, size=size, ha="center", va="center")
        return canvas.picture(figure)


def file_name(place: int, count: int, feature: str) -> str:
    """The place keeps names distinct and in order; the id is reduced to harmless characters."""
    harmless = re.sub(r"[^A-Za-z0-9-]+", "_", feature).strip("_")[:60] or "feature"
    return f"{place:0{max(2, len(str(count)))}}_{harmless}.png"
