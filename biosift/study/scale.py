"""What kind of numbers a matrix holds. Nothing here reads a label."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from biosift.core.arrays import Floats, blocks, ratio
from biosift.core.parallel import in_threads
from biosift.core.settings import Preprocessing
from biosift.stats.ranks import medians, quantiles

_SAMPLED_CELLS = 50_000
_MANY_VALUES = 20
_NARROW = 0.1  # A feature's interquartile range, against its median.
_LEAST_GAIN = 0.04  # In nats a value: what a log-normal with a CV of 25% gains.
MOST_NEGATIVES = 0.1  # So many may come from a subtracted baseline; more mean centred values.
_LARGEST_LOGS = {10: 15, 2: 50}

Gaps = Literal["nothing", "zeros", "non-positive"]


@dataclass(frozen=True)
class Scale:
    """not_measured: the values that stand for a gap, beside NaN.

    base: of the logarithm that values which are not raw seem to have had; 0 if they cannot be logs.
    """

    is_raw: bool
    not_measured: Gaps
    is_continuous: bool = True
    base: int = 0

    def with_gaps(self, values: Floats) -> Floats:
        """NaN for each value that is no measurement. Without any, this is not a copy."""
        if self.not_measured == "nothing":
            return values
        gaps = values == 0 if self.not_measured == "zeros" else values <= 0
        return np.where(gaps, np.nan, values) if gaps.any() else values

    def levels(self, values: Floats, reference: Floats, *, total: bool = False) -> Floats:
        """(samples,) each one's overall level against the reference: a ratio if raw, else a shift.

        It is the median over the measured features (Dieterle et al. 2006), or that of their sum.
        """
        levels = np.empty(values.shape[1])

        def measure(part: slice) -> None:
            own = self.with_gaps(values[:, part]).T
            gaps = ratio(own, reference, np.nan) if self.is_raw else own - reference
            weights = np.where(np.isnan(gaps), 0, reference if self.is_raw else 1)
            means = ratio(np.nansum(gaps * weights, axis=1), weights.sum(axis=1), np.nan)
            levels[part] = means if total else medians(gaps)

        in_threads(measure, blocks(len(levels), min(len(values), 1 << 14), 1 << 17))
        return levels

    def reference(self, values: Floats) -> Floats:
        """(features,) the median sample; NaN for a feature that most samples lack."""
        middle = np.empty(len(values))
        for part in blocks(*values.shape):
            own = self.with_gaps(values[part])
            middle[part] = np.where(np.isnan(own).mean(axis=1) > 0.5, np.nan, medians(own))
        return middle


def recognise_scale(values: Floats, settings: Preprocessing) -> Scale:
    """Values are raw if, all together, they are far more like a normal sample once logged, unless
    the features' spreads show that they were logged already.
    """
    rows = values[:: -(-values.size // _SAMPLED_CELLS)]
    few = np.sort(rows[~np.isnan(rows)])
    others, positive = few[few != 0], few[few > 0]
    is_continuous = len(np.unique(others)) >= max(3, min(_MANY_VALUES, len(others) / 2))
    is_signed = (few < 0).sum() > MOST_NEGATIVES * len(few)
    is_raw = settings.log in ("log10", "log2")
    if is_continuous and not (is_signed or is_raw):
        is_raw = _gain_by_logarithm(positive) > _LEAST_GAIN and not _vary_as_logs(rows)
    are_gaps = settings.zeros == "missing"
    if settings.zeros == "auto" and is_continuous:
        # Among logarithms, a measured zero would have neighbours.
        near = np.abs(others) < 0.1 * (others[len(others) * 3 // 4] - others[len(others) // 4])
        are_gaps = is_raw or len(few) - len(others) >= near.sum()
    gaps: Gaps = "non-positive" if is_raw and settings.log == "auto" else "zeros"
    largest = np.abs(few).max(initial=0)
    base = next((base for base, most in _LARGEST_LOGS.items() if largest <= most), 0)
    return Scale(
        is_raw, gaps if are_gaps else "nothing", is_continuous, 0 if is_raw or is_signed else base
    )


def _gain_by_logarithm(ordered: Floats) -> float:
    """Box and Cox's likelihood, which no unit changes. The outer 1% are pulled in."""
    tail = len(ordered) // 100
    relative = ordered.clip(ordered[tail], ordered[-1 - tail]) / ordered[len(ordered) // 2]
    logs = np.log(relative)
    return float(np.log(ratio(relative.std(), logs.std(), 1)) - logs.mean())


def _vary_as_logs(rows: Floats) -> bool:
    """Small numbers that vary by a few per cent: a few intense features can skew those too."""
    low, level, high, most = quantiles(np.where(rows > 0, rows, np.nan), (0.25, 0.5, 0.75, 1)).T
    usual = medians(((high - low) / level)[None])[0]
    return bool(usual < _NARROW and np.fmax.reduce(most) <= max(_LARGEST_LOGS.values()))
