"""Draws any `Chart`, and lists its numbers."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator
from PIL.Image import Image

from biosift.core.charts import Chart, Series
from biosift.render import canvas
from biosift.render.canvas import FONT_SIZE, MARKERS, text_width, wrap

_PLOT_WIDTH, _PLOT_HEIGHT = 270, 190
_SMALL = 135
_ROW_HEIGHT = 14
_LABEL_WIDTH = 170
_LEGEND_SIZE = 8
_GUIDE: dict[str, Any] = {"color": "0.3", "linestyle": "--", "linewidth": 0.8, "zorder": 1.5}


def draw_chart(chart: Chart) -> Image:
    """Categories run down the side, where long names stay whole; the values then run across."""
    sideways = bool(chart.categories)
    with canvas.drawing():
        categories = [wrap(name, _LABEL_WIDTH, 8) for name in chart.categories]
        names = [wrap(series.name, _LABEL_WIDTH, _LEGEND_SIZE) for series in chart.series]
        is_table = any(series.style == "cells" for series in chart.series)
        counted = [series for series in chart.series if series.ends is not None]
        has_legend = (len(names) > 1 or chart.always_legend) and not (is_table or chart.small)
        left = 16 + max(text_width(name, 8) for name in categories) if sideways else 56
        right = 42 + max(text_width(name, _LEGEND_SIZE) for name in names) if has_legend else 16
        height = float(_SMALL if chart.small else _PLOT_HEIGHT)
        if sideways:
            lines = max(name.count("\n") + 1 for name in categories)
            height = max(70, len(categories) * (_ROW_HEIGHT * (1 + is_table) + 10 * (lines - 1)))
        if has_legend:
            height = max(height, sum(13 + 10 * name.count("\n") for name in names))
        width = _SMALL + 20 if chart.small else _PLOT_HEIGHT if chart.diagonal else _PLOT_WIDTH
        title = wrap(chart.title, width + right - 8, FONT_SIZE + 1)
        across = wrap(chart.y_label if sideways else chart.x_label, width + 20)
        bottom = 38 + 11 * (across.count("\n") + len(counted)) + 20 * is_table
        figure = canvas.new_figure(
            left + width + right, bottom + height + 26 + 12 * title.count("\n")
        )
        axes = canvas.add_axes(figure, left, bottom, width, height)
        if is_table:
            _draw_table(axes, chart.series, categories, width)
        else:
            handles = [_draw(axes, own, index, sideways) for index, own in enumerate(chart.series)]
            _decorate(axes, chart, categories)
        for row, series in enumerate(counted):
            _write_at_risk(axes, series, 11 * (len(counted) - row) - 6 - bottom)
        canvas.write(figure, left, bottom + height + 8, title, size=FONT_SIZE + 1, va="bottom")
        canvas.write(
            figure, left + width / 2, bottom - 21 - 20 * is_table, across, ha="center", va="top"
        )
        if not sideways:
            label, size = canvas.fit_text(chart.y_label, height + 20, 12)
            canvas.write(figure, 5, bottom + height / 2, label, rotation=90, va="center", size=size)
        if has_legend:
            place: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1.01, 1.02)}
            legend = axes.legend(handles, names, fontsize=_LEGEND_SIZE, labelspacing=0.45, **place)
            for handle in legend.legend_handles:
                if isinstance(handle, PathCollection):
                    handle.set_sizes([36])
        return canvas.picture(figure)


def _draw(axes: Axes, series: Series, index: int, sideways: bool) -> Any:
    shade = index if series.colour is None else series.colour
    colour, marker = canvas.colour(shade), MARKERS[index % len(MARKERS)]
    x, y = np.asarray(series.x, dtype=float), np.asarray(series.y, dtype=float)
    at = (y, x) if sideways else (x, y)
    if series.low is not None and series.high is not None:
        if series.style == "curve":
            axes.fill_between(x, series.low, series.high, color=colour, alpha=0.2, linewidth=0)
        else:
            whiskers = axes.hlines if sideways else axes.vlines
            whiskers(x, series.low, series.high, color=colour, linewidth=1)
    if series.style == "bars":
        thickness = 0.7 if sideways else 0.92 * float(np.diff(x).min())
        return (axes.barh if sideways else axes.bar)(x, y, thickness, color=colour)
    if series.style == "points":
        sizes = series.sizes if series.sizes is not None else 22 if len(x) < 300 else 8
        if series.sizes is not None:  # Large markers need room inside the axes.
            axes.margins(0.12)
        return axes.scatter(*at, s=sizes, color=colour, marker=marker, alpha=0.8, linewidths=0)
    repeated = shade >= len(canvas.COLOURS)
    return axes.plot(
        *at,
        color=colour,
        linestyle="--" if series.style == "dashed" or repeated else "-",
        linewidth=1.4,
        marker=marker if series.style in ("line", "dashed") or len(x) == 1 else "",
        drawstyle="steps-post" if series.style == "steps" else "default",
        markersize=3.5,
    )[0]


def _draw_table(axes: Axes, columns: Sequence[Series], rows: list[str], width: float) -> None:
    counts = np.transpose([series.y for series in columns])
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto", interpolation="none")
    for (row, column), count in np.ndenumerate(counts):
        colour = "white" if shares[row, column] > 0.55 else "black"
        axes.text(column, row, f"{count:,}", ha="center", va="center", color=colour, fontsize=8)
    fitted = [canvas.fit_text(series.name, width / len(columns) - 3, 30, 8) for series in columns]
    texts, sizes = zip(*fitted, strict=True)
    axes.set_xticks(range(len(columns)), texts, fontsize=min(sizes))
    axes.set_yticks(range(len(rows)), rows, fontsize=8)


def _write_at_risk(axes: Axes, series: Series, rise: float) -> None:
    """Under each tick, `rise` points from the axis."""
    ends, (low, high) = np.asarray(series.ends), axes.get_xlim()
    style: dict[str, Any] = {"color": canvas.colour(series.colour or 0), "fontsize": 7.5}
    style |= {"textcoords": "offset points", "annotation_clip": False}
    axes.annotate(series.name, (0, 0), (-6, rise), "axes fraction", ha="right", **style)
    for tick in (tick for tick in axes.get_xticks() if low <= tick <= high):
        count, place = f"{np.sum(ends >= tick):,}", ("data", "axes fraction")
        axes.annotate(count, (tick, 0), (0, rise), place, ha="center", **style)


def _decorate(axes: Axes, chart: Chart, categories: list[str]) -> None:
    sideways = bool(categories)
    if chart.log_x:
        axes.set_xscale("log")
        low, high = axes.get_xlim()
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 300 * low else (1,)))
        axes.xaxis.set_minor_locator(NullLocator())
    for axis, drawn in ((axes.xaxis, "y" if sideways else "x"), (axes.yaxis, "y")):
        axis.set_major_formatter(FuncFormatter(lambda value, _: f"{round(value, 12) + 0.0:g}"))
        if not (chart.log_x and drawn == "x"):
            whole = all(np.asarray(getattr(s, drawn)).dtype.kind in "iu" for s in chart.series)
            axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=whole))
    if sideways:
        axes.set_yticks(range(len(categories)), categories, fontsize=8)
        axes.set_ylim(len(categories) - 0.5, -0.5)
    if chart.y_range:
        margin = 0.03 * (chart.y_range[1] - chart.y_range[0])
        limits = (chart.y_range[0] - margin, chart.y_range[1] + margin)
        (axes.set_xlim if sideways else axes.set_ylim)(limits)
    if chart.x_mark is not None:
        axes.axvline(chart.x_mark, **_GUIDE)
    if chart.y_mark is not None:
        (axes.axvline if sideways else axes.axhline)(chart.y_mark, **_GUIDE)
    if chart.diagonal:
        axes.plot([0, 1], [0, 1], **_GUIDE)


def plotted_numbers(charts: Iterable[Chart]) -> pd.DataFrame:
    """plotted.tsv: one row per point of every chart."""
    columns: dict[str, list[Any]] = {
        name: [] for name in ("figure", "series", "label", "x", "y", "low", "high")
    }
    for chart in charts:
        for series in chart.series:
            size = len(series.x)
            labels = series.labels or [""] * size
            if chart.categories and not series.labels:
                labels = [chart.categories[round(x)] for x in series.x]
            columns["figure"] += [chart.name] * size
            columns["series"] += [series.name] * size
            columns["label"] += labels
            for name in ("x", "y", "low", "high"):
                numbers = getattr(series, name)
                columns[name] += (
                    [np.nan] * size if numbers is None else np.asarray(numbers, float).tolist()
                )
    return pd.DataFrame(columns).set_index("figure")
