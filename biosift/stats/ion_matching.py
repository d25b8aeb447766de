"""The same ions in two LC-MS runs, with the mass offset and the gradient's warp learned from both.

Each pair of nearly equal mass is either one ion or a coincidence, such as two isomers. The two
explanations are fitted in turn, and rivals for one ion share its probability.
"""

from typing import NamedTuple

import numpy as np

from biosift.core.arrays import Floats, Ints, ratio

LEAST_PAIRS = 10
_ROUNDS, _KNOTS = 12, 120
_SURE = 0.7
_NEIGHBOURS = (1.2, 6)  # The smoother's width, in pairs.
_LEAST_WINDOW = 0.003  # In daltons, since small masses are often rounded.
# In lengths of the run: isomers lie about this far apart, and strays this far from the warp. No
# peak is surer than this, and a warp that leaves this much is none.
_ISOMERS, _STRAYS, _SHARPEST, _UNRELATED = 0.06, 0.015, 0.0007, 0.03


class Ions(NamedTuple):
    """(features,) each. level: the logarithm of the usual intensity, or NaN."""

    mz: Floats
    rt: Floats
    level: Floats


class Pairs(NamedTuple):
    """ppm, delay: the distances after the offset and the warp, the latter in the new unit."""

    old: Ints
    new: Ints
    probability: Floats
    ppm: Floats
    delay: Floats

    def take(self, keep: np.typing.ArrayLike) -> "Pairs":
        return Pairs(*(own[np.asarray(keep)] for own in self))


def mass_neighbours(masses: Floats, among: Floats, ppm: float) -> tuple[Ints, Ints]:
    """Every pair of positions whose masses agree."""
    order, reach = np.argsort(among), np.maximum(masses * ppm * 1e-6, _LEAST_WINDOW)
    low, high = (np.searchsorted(among[order], masses + side * reach) for side in (-1, 1))
    own = np.repeat(np.arange(len(masses)), high - low)
    return own, order[np.arange(len(own)) - np.searchsorted(own, own) + low[own]]


def match_ions(old: Ions, new: Ions, ppm: float) -> Pairs:
    """The pairs that are not in doubt, one to one. Retention times may be in any two units."""
    ours, theirs = (
        np.where(np.isnan(own.mz + own.rt), far, own.mz) for own, far in ((old, -1), (new, np.inf))
    )
    i, j = mass_neighbours(ours, theirs, ppm)
    none = Pairs(i[:0], j[:0], *np.empty((3, 0)))
    if len(np.unique(i)) < LEAST_PAIRS or not (np.ptp(new.rt[j]) and np.ptp(old.rt[i])):
        return none
    length = np.ptp(np.nanquantile(new.rt, (0.01, 0.99)))
    error, x, y = (new.mz[j] / old.mz[i] - 1) * 1e6, old.rt[i], new.rt[j] / length
    gap = new.level[j] - old.level[i]
    weights, present = 1 / (np.bincount(i)[i] * np.bincount(j)[j]), 0.5
    levels = np.nan_to_num(new.level, nan=float(np.nan_to_num(new.level).mean()))
    by_chance, count = _student(*_centred(levels, np.ones(len(levels)), 0.5))[j], len(np.unique(i))
    smoother = _Smoother(x, weights)
    delay = y - smoother.running_median(y, weights)
    for _ in range(_ROUNDS):
        mass, mass_width = _centred(error, weights, 0.3)
        height, height_width = _centred(np.nan_to_num(gap), weights, 0.1)
        usual = max(_median(np.abs(delay), weights), _SHARPEST)
        width = np.hypot(smoother.mean(np.abs(delay).clip(max=4 * usual), weights), usual / 2)
        by_mass = _strays(mass, mass_width, ppm / 5)
        odds = by_mass / (by_mass / 2 + 0.25 / ppm)
        odds *= _strays(delay, width, _STRAYS) / (_student(delay, _ISOMERS) / 2 + 0.5)
        odds *= np.where(np.isnan(gap), 1, _student(height, height_width) / by_chance)
        coincidences = max((1 - weights).sum() / count, 0.05)
        weights = _shared(odds * present / (1 - present) / coincidences, i, j) + 1e-9
        present = float(np.clip(weights.sum() / count, 0.05, 0.95))
        delay = y - smoother.line(y, weights / (1 + (delay / width) ** 2 / 3))
    pairs = Pairs(i, j, weights.clip(max=1), mass, delay * length).take(weights > _SURE)
    return pairs if usual < _UNRELATED and len(pairs.old) >= max(LEAST_PAIRS, count / 4) else none


def _student(distance: Floats, width: Floats | float) -> Floats:
    """The density with three degrees of freedom."""
    return 0.3676 / width / (1 + (distance / width) ** 2 / 3) ** 2


def _strays(distance: Floats, width: Floats | float, far: float) -> Floats:
    """A tenth of the ions stray far, as compounds of another chemistry or distorted peaks do."""
    return 0.9 * _student(distance, width) + 0.1 * _student(distance, np.maximum(width, far))


def _median(values: Floats, weights: Floats) -> float:
    order = np.argsort(values)
    return float(values[order[np.searchsorted(np.cumsum(weights[order]), weights.sum() / 2)]])


def _centred(values: Floats, weights: Floats, least: float) -> tuple[Floats, float]:
    distances = values - _median(values, weights)
    return distances, max(1.4 * _median(np.abs(distances), weights), least)


def _shared(odds: Floats, i: Ints, j: Ints) -> Floats:
    """Each pair's probability when an ion has one partner at most (Williams and Lau 2014)."""
    free = np.ones(len(odds))
    for _ in range(15):
        claims = odds / (1 + np.bincount(i, odds * free)[i] - odds * free)
        free = 1 / (1 + np.bincount(j, claims)[j] - claims)
    return odds * free / (1 + np.bincount(i, odds * free)[i])


class _Smoother:
    """Fits around knots that lie close where the pairs do, and interpolates between them."""

    def __init__(self, x: Floats, weights: Floats) -> None:
        order, place = np.argsort(x), np.empty(len(x))
        place[order] = np.cumsum(weights[order])
        width = max(np.clip(place.max() / 25, *_NEIGHBOURS), place.max() / _KNOTS)
        centres = np.linspace(0, place.max(), _KNOTS)
        self.x, self.knots = x, np.interp(centres, place[order], x[order])
        self.kernel = np.exp(-0.5 * ((place - centres[:, None]) / width) ** 2).astype(np.float32)

    def running_median(self, y: Floats, weights: Floats) -> Floats:
        return np.interp(self.x, self.knots, [_median(y, own * weights) for own in self.kernel])

    def mean(self, y: Floats, weights: Floats) -> Floats:
        return np.interp(self.x, self.knots, self.kernel @ (weights * y) / (self.kernel @ weights))

    def line(self, y: Floats, weights: Floats) -> Floats:
        x = self.x
        total, *sums = (self.kernel @ (weights * own) for own in (1, x, y, x * x, x * y))
        mean_x, mean_y, square, shared = np.divide(sums, total)
        slope = ratio(shared - mean_x * mean_y, square - mean_x**2 + 1e-9 * square).clip(0)
        return np.interp(x, self.knots, mean_y + slope * (self.knots - mean_x))
