"""Figures as plain data. One renderer draws them, and their numbers go into a table."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from biosift.core.arrays import Bools, Floats

Numbers = Sequence[float] | np.ndarray[Any, Any]


@dataclass(frozen=True)
class Series:
    """`labels` name the points; `low` and `high` bound an interval around each y.

    Series that share a `colour` number share a colour; -1 is grey. `ends` are the x at which
    each subject leaves, for the numbers at risk. A series of cells is a column of a table.
    """

    name: str
    x: Numbers
    y: Numbers
    style: Literal["line", "dashed", "curve", "steps", "points", "bars", "cells"] = "line"
    labels: Sequence[str] = ()
    low: Numbers | None = None
    high: Numbers | None = None
    sizes: Numbers | None = None
    colour: int | None = None
    ends: Numbers | None = None


def marker_area(features: float) -> float:
    """The size of a point that stands for a signature of so many features."""
    return float(28 + 45 * np.log10(max(features, 1)) ** 2)


@dataclass(frozen=True)
class Chart:
    """`name` becomes a file name. With `categories`, x counts them from 0."""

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


@dataclass(frozen=True)
class Box:
    """values and measured: (samples,). An imputed value is drawn hollow, and is not in the box.

    five: (groups, 5) the whiskers' ends with the quartiles between; NaN without a measured value.
    """

    feature: str
    values: Floats
    measured: Bools
    five: Floats
