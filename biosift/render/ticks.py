"""An axis's range, its ticks and their labels."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.ticker import MaxNLocator

from biosift.core.arrays import Floats

_MARGIN = 0.045


class Ticks(NamedTuple):
    limits: tuple[float, float]
    places: Floats
    labels: Sequence[str]


def named_ticks(names: Sequence[str]) -> Ticks:
    return Ticks((-0.5, len(names) - 0.5), np.arange(len(names), dtype=float), names)


def number_ticks(values: Floats, most: int, *, whole: bool = False, logged: bool = False) -> Ticks:
    """Around these values. Those of a `logged` axis are log10, and its labels are not."""
    values = values[np.isfinite(values)]
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
    margin = _MARGIN * (high - low) if high - low > 1e-12 * abs(high) else abs(high) / 20 or 1
    low, high = low - margin, high + margin
    if logged and high - low > 0.7:
        steps = (1, 2, 5) if high - low < 2 else (1,)
        decades = np.arange(np.floor(low), high, np.ceil((high - low) / most))
        places = np.add.outer(decades, np.log10(steps)).ravel()
    else:
        locator = MaxNLocator(
            most, steps=[1, 2, 5, 10], integer=whole, min_n_ticks=1 if whole else 3
        )
        places = np.asarray(
            locator.tick_values(*(np.power(10, [low, high]) if logged else (low, high)))
        )
        places = np.log10(places[places > 0]) if logged else places
    places = places[(low <= places) & (places <= high)]
    return Ticks((low, high), places, _labels(10**places if logged else places))


def _labels(ticks: Floats) -> list[str]:
    """The fewest digits that tell the ticks apart. All have short exponents, or none has."""
    ticks = np.where(np.abs(ticks) < 1e-9 * np.abs(ticks).max(initial=0), 0, ticks)
    is_plain = all(tick == 0 or 1e-4 <= abs(tick) < 1e7 for tick in ticks)
    for digits in (6, 9, 12):
        layout = f".{digits + 1}g" if is_plain else f".{digits}e"
        labels = [f"{tick:{layout}}" if tick else "0" for tick in ticks]
        if len(set(labels)) == len(labels):
            break
    return [re.sub(r"\.?0*e\+?(-?)0?", r"e\1", label) for label in labels]
