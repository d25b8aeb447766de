"""Figures as plain data. One renderer draws them, and their numbers go into a table."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from biosift.core.arrays import Bools, Floats, Ints

Numbers = Sequence[float] | np.ndarray[Any, Any]
Style = Literal[
    "line",
    "dashed",
    "curve",
    "steps",
    "points",
    "hollow",
    "bars",
    "cells",
    "boxes",
    "whiskers",
    "links",
]


@dataclass(frozen=True)
class Series:
    """`labels` name the points; `low` and `high` bound an interval around each y.

    Series that share a `colour` number share a colour; -1 is grey. One without a name is not in
    the legend. `area` is a point's. `ends` are the x at which each subject leaves, for the numbers
    at risk. A series of cells is a column of a table. Links are lines that NaN keeps apart.
    """

    name: str
    x: Numbers
    y: Numbers
    style: Style = "line"
    labels: Sequence[str] = ()
    low: Numbers | None = None
    high: Numbers | None = None
    area: float | None = None
    colour: int | None = None
    ends: Numbers | None = None


def marker_area(features: float) -> float:
    """The size of a point that stands for a signature of so many features."""
    return float(28 + 45 * np.log10(max(features, 1)) ** 2)


@dataclass(frozen=True)
class Chart:
    """`name` becomes a file name. With `categories` or `groups`, x counts them from 0.

    Categories run down the side. Groups run across, above their sizes.
    """

    name: str
    title: str
    x_label: str
    y_label: str
    series: Sequence[Series]
    caption: str = ""
    categories: Sequence[str] = ()
    log_x: bool = False
    y_range: tuple[float, float] | None = None
    x_mark: float | None = None
    y_mark: float | None = None
    diagonal: bool = False
    always_legend: bool = False
    small: bool = False
    groups: Sequence[str] = ()
    group_sizes: Sequence[int] = ()
    subtitle: str = ""


@dataclass(frozen=True)
class Box:
    """values and measured: (samples,). An imputed value is drawn hollow, and is not in the box.

    five: (groups, 5) the whiskers' ends with the quartiles between; NaN without a measured value.
    subjects: (samples,) codes. A subject's samples in neighbouring groups are joined by a line.
    """

    feature: str
    values: Floats
    measured: Bools
    five: Floats
    subjects: Ints


@dataclass(frozen=True)
class HeatMap:
    """values: (features, samples) in standard deviations, NaN where imputed; by group."""

    title: str
    features: Sequence[str]
    values: Floats
    groups: Sequence[str]
    sizes: Sequence[int]


@dataclass(frozen=True)
class Stage:
    """A box of a flow chart: what it holds, its parts, and what was lost on the way to it."""

    text: str
    parts: Sequence[str] = ()
    losses: Sequence[str] = ()
