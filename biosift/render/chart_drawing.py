"""Lays out any `Chart`: its title, axes and legend."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from biosift.core.charts import Chart, Series
from biosift.render import canvas
from biosift.render.canvas import FAINT, FONT_SIZE, PAGE_WIDTH, SMALL_SIZE, TITLE_SIZE, Sheet
from biosift.render.lettering import fit_text, text_height, text_width, wrap
from biosift.render.picture import Picture
from biosift.render.series_drawing import draw_cells, draw_series
from biosift.render.ticks import Ticks, named_ticks, number_ticks

_PLOT_HEIGHT, _SMALL_HEIGHT, _SQUARE = 135, 105, 160
_SMALL_TITLE = 21
_NAME_WIDTH = 310
_KEY = 26  # A legend's symbol, with the space around it.
_GUIDE: dict[str, Any] = {"color": "0.3", "linestyle": "--", "linewidth": 0.6, "zorder": 1.5}


def draw_chart(chart: Chart) -> Picture:
    """Categories run down the side, where long names stay whole; the values then run across."""
    chart = _on_a_linear_axis(chart)
    width, sideways = PAGE_WIDTH / (3 if chart.small else 2), bool(chart.categories)
    width = max(width, 50 + 30 * len(chart.groups))
    is_table = any(series.style == "cells" for series in chart.series)
    counted = [series for series in chart.series if series.ends is not None]
    keyed = [own.name for own in chart.series if own.name]
    keyed *= (len(keyed) > 1 or chart.always_legend) and not (is_table or chart.small or counted)
    names = [wrap(name, width - _KEY - 4, SMALL_SIZE) for name in keyed]
    columns, legend = _legend_shape(names, width)

    across, up = _ticks(chart)
    height: float = _SMALL_HEIGHT if chart.small else _SQUARE if chart.diagonal else _PLOT_HEIGHT
    left = 21 + max((text_width(label, SMALL_SIZE) for label in up.labels), default=0)
    left = max(left, *(14 + text_width(own.name, SMALL_SIZE) for own in counted), 32 * chart.small)
    if sideways:
        left, lines = left - 12, max(text_height(label, SMALL_SIZE) for label in up.labels)
        width = width if left < width - 105 else PAGE_WIDTH
        height = max(50, len(up.labels) * (lines + 2 + 14 * is_table))
    room, size = width - left - 10, float(SMALL_SIZE)
    if groups := [own.name for own in chart.series] if is_table else chart.groups:
        across, size = _side_by_side(groups, room, chart.group_sizes)
    below = 5 + max((text_height(label, size) for label in across.labels), default=0)
    x_label = wrap(chart.y_label if sideways else chart.x_label, width - 12, FONT_SIZE)
    bottom = 4 + legend + 9 * len(counted) + text_height(x_label, FONT_SIZE) + below + 2
    title = fit_text(
        chart.title, (width - 8) / 1.15, _SMALL_TITLE if chart.small else 60, TITLE_SIZE
    )
    top = 9 + (_SMALL_TITLE if chart.small else text_height(*title)) + 8 * bool(chart.subtitle)

    with canvas.drawing(width, bottom + height + top) as sheet:
        axes = sheet.place(left, bottom, room, height)
        axes.set(xlim=across.limits, ylim=up.limits[:: -1 if sideways else 1])
        axes.set_xticks(across.places, across.labels, size=size)
        axes.set_yticks(up.places, up.labels)
        if is_table:
            draw_cells(axes, np.transpose([series.y for series in chart.series]))
        else:
            _draw_legend(sheet, _draw_data(axes, chart), names, columns)
        for row, series in enumerate(counted):
            _write_at_risk(sheet, series, across, (left, room), 9 * (len(counted) - row) - 5)
        raised = top - 9 - text_height(*title) - 8 * bool(chart.subtitle)
        sheet.title("\n" * round(raised / text_height("x", title[1])) + title[0], title[1])
        subtitle = fit_text(chart.subtitle, width - 8, 9, SMALL_SIZE - 0.5)
        sheet.write(width / 2, bottom + height + 5, *subtitle, ha="center", color=FAINT)
        half = text_width(x_label, FONT_SIZE) / 2 + 3
        sheet.write(
            min(left + room / 2, width - half), bottom - below - 2, x_label, ha="center", va="top"
        )
        if not sideways:
            label = fit_text(chart.y_label, height + 24, 14, FONT_SIZE)
            sheet.write(9, bottom + height / 2, *label, rotation=90, ha="center", va="center")
        return sheet.picture()


def _on_a_linear_axis(chart: Chart) -> Chart:
    if not chart.log_x:
        return chart
    series = [replace(own, x=np.log10(own.x)) for own in chart.series]
    return replace(chart, series=series, x_mark=chart.x_mark and math.log10(chart.x_mark))


def _ticks(chart: Chart) -> tuple[Ticks, Ticks]:
    """Across, and up."""

    def ticks(
        fields: Sequence[str], more: Sequence[float | None], most: int, logged: bool = False
    ) -> Ticks:
        drawn = [
            np.asarray(v)
            for own in chart.series
            for f in fields
            if (v := getattr(own, f)) is not None
        ]
        whole = all(own.dtype.kind in "iu" for own in drawn)
        values = np.concatenate([*drawn, np.array(more, dtype=float)])
        return number_ticks(values, most, whole=whole, logged=logged)

    ends = [0.0, 1.0] * chart.diagonal
    most = 4 if chart.small or chart.categories else 6
    ends_up = [*ends, chart.y_mark, *(0 for own in chart.series if own.style == "bars")]
    values = ticks(("y", "low", "high"), ends_up, most)
    if chart.y_range:
        values = number_ticks(np.array(chart.y_range, dtype=float), most + 1)
    if chart.categories:
        return values, named_ticks(
            [wrap(name, _NAME_WIDTH, SMALL_SIZE) for name in chart.categories]
        )
    return ticks(("x",), [*ends, chart.x_mark], most, chart.log_x), values


def _side_by_side(names: Sequence[str], room: float, sizes: Sequence[int]) -> tuple[Ticks, float]:
    """And the one font size at which each name fits its share of the room."""
    slot = room / len(names) - 3
    size = min(fit_text(name, slot, 26, SMALL_SIZE)[1] for name in names)
    counts = [f"\nn = {count:,}" for count in sizes] or [""] * len(names)
    return named_ticks(
        [wrap(name, slot, size) + n for name, n in zip(names, counts, strict=True)]
    ), size


def _legend_shape(names: Sequence[str], width: float) -> tuple[int, float]:
    """Its columns and its height."""
    if not names:
        return 0, 0
    widest = _KEY + max(text_width(name, SMALL_SIZE) for name in names)
    columns = max(1, min(int(width // widest), len(names)))
    parts = np.array_split([text_height(name, SMALL_SIZE) + 2 for name in names], columns)
    return columns, 2 + max(part.sum() for part in parts)


def _draw_data(axes: Axes, chart: Chart) -> list[Any]:
    """Returns the legend's symbols."""
    sideways = bool(chart.categories)
    crowd = sum(len(own.x) for own in chart.series if own.style in ("points", "hollow"))
    crowd *= 1 + chart.small
    drawn = [draw_series(axes, own, at, sideways, crowd) for at, own in enumerate(chart.series)]
    if chart.x_mark is not None:
        axes.axvline(chart.x_mark, **_GUIDE)
    if chart.y_mark is not None:
        (axes.axvline if sideways else axes.axhline)(chart.y_mark, **_GUIDE)
    if chart.diagonal:
        axes.plot([0, 1], [0, 1], **_GUIDE)
    return [symbol for symbol, own in zip(drawn, chart.series, strict=True) if own.name]


def _draw_legend(sheet: Sheet, symbols: Sequence[Any], names: Sequence[str], columns: int) -> None:
    if names:
        legend = sheet.figure.legend(
            symbols, names, loc="lower center", ncols=columns, fontsize=SMALL_SIZE, borderpad=0,
            labelspacing=0.3, handlelength=1.6, handletextpad=0.5, columnspacing=1.2,
        )  # fmt: skip
        for symbol in legend.legend_handles:
            if isinstance(symbol, Line2D):
                symbol.set_markersize(4)


def _write_at_risk(
    sheet: Sheet, series: Series, ticks: Ticks, span: tuple[float, float], y: float
) -> None:
    """Under each tick. `span` is the axis's left end and length."""
    ends, (left, room) = np.asarray(series.ends), span
    style: dict[str, Any] = {"color": canvas.colour(series.colour or 0), "size": SMALL_SIZE}
    sheet.write(3, y, series.name, **style)
    for tick in ticks.places:
        x = float(np.interp(tick, ticks.limits, (left, left + room)))
        sheet.write(x, y, f"{np.sum(ends >= tick):,}", ha="center", **style)
