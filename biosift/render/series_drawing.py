"""Draws one series of a chart, in its style."""

from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from biosift.core.arrays import Floats
from biosift.core.charts import Series
from biosift.render import canvas
from biosift.render.canvas import MARKERS, SMALL_SIZE

_MOST_POINTS, _MOST_LINKS = 600, 300
_HALF_BOX = 0.3


def draw_series(axes: Axes, series: Series, index: int, sideways: bool, crowd: int) -> Any:
    """Returns what the legend shows. `crowd` is the number of the chart's points."""
    shade = index if series.colour is None else series.colour
    colour, marker = canvas.colour(shade), MARKERS[max(shade, 0) % len(MARKERS)]
    x, y = np.asarray(series.x, dtype=float), np.asarray(series.y, dtype=float)
    turn = slice(None, None, -1 if sideways else 1)

    def line(along: Any, up: Any, **style: Any) -> Any:
        return axes.plot(*(np.ravel(along), np.ravel(up))[turn], **{"color": colour, **style})[0]

    def strokes(along: tuple[Any, Any], up: tuple[Any, Any], **style: Any) -> Any:
        return line(*(np.column_stack([*ends, x * np.nan]) for ends in (along, up)), **style)

    def rectangles(half: float, low: Any, high: Any, **style: Any) -> Any:
        corners = [[x - half, x + half, x + half, x - half], [low, low, high, high]][turn]
        return axes.add_collection(
            PolyCollection(list(np.transpose(corners)), **style), autolim=False
        )

    if series.style == "boxes":
        tints = [(canvas.colour(round(place)), 0.15) for place in x]
        rectangles(_HALF_BOX, series.low, series.high, facecolors=tints, edgecolors="0.2", lw=0.6)
        return strokes((x - _HALF_BOX, x + _HALF_BOX), (y, y), color="0.1", lw=1.4, zorder=3)
    if series.style == "whiskers":
        return strokes((x, x), (series.low, series.high), color="0.2", lw=0.6)
    if series.style == "links":
        return line(x[: 3 * _MOST_LINKS], y[: 3 * _MOST_LINKS], lw=0.4, alpha=0.6, zorder=1.5)
    if series.low is not None and series.high is not None:
        if series.style == "curve":
            axes.fill_between(x, series.low, series.high, color=colour, alpha=0.18, linewidth=0)
        else:
            strokes((x, x), (series.low, series.high), lw=0.8)
    if series.style == "bars":
        half = 0.35 if sideways else 0.46 * float(np.diff(x).min())
        return rectangles(half, 0 * y, y, facecolors=colour, linewidths=0)
    if series.style in ("points", "hollow"):
        area = np.clip(1500 / max(crowd, 1), 2, 16) if series.area is None else series.area
        shown = _apart(x, y, axes.transData.transform(np.array([x, y])[turn].T))
        return line(
            *shown, linestyle="", marker=marker, markersize=np.sqrt(area), alpha=0.8,
            markerfacecolor="white" if series.style == "hollow" else colour,
            markeredgewidth=0.5 * (series.style == "hollow"),
        )  # fmt: skip
    return line(
        x,
        y,
        linestyle="--" if series.style == "dashed" or shade >= len(canvas.COLOURS) else "-",
        linewidth=1.2 if shade >= 0 else 0.9,
        marker=marker if series.style in ("line", "dashed") or len(x) == 1 else "",
        drawstyle="steps-post" if series.style == "steps" else "default",
        markersize=2.8,
    )


def _apart(x: Floats, y: Floats, on_page: Floats) -> tuple[Floats, Floats]:
    """Of many points, one for each spot of the page: those that others hide only swell the file."""
    if len(x) <= _MOST_POINTS:
        return x, y
    kept = np.unique(np.nan_to_num(on_page / 1.2).round() @ (1, 1e4), return_index=True)[1]
    return x[kept], y[kept]


def draw_cells(axes: Axes, counts: Floats) -> None:
    """A table of (rows, columns), shaded by each row's shares."""
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    edges = (np.arange(size + 1) - 0.5 for size in counts.shape[::-1])
    axes.pcolormesh(*edges, colormaps["Blues"](shares))
    for (row, column), count in np.ndenumerate(counts):
        ink = "white" if shares[row, column] > 0.55 else "black"
        axes.text(column, row, f"{count:,}", ha="center", va="center", color=ink, size=SMALL_SIZE)
