"""Dependent samples. Split between folds, they would validate noise.

Only a likeness that stays within a class can do that: a batch or a sex that both classes share
cannot. So samples belong together if they are far more alike than any of them is to a sample of
another class. The same measure judges pairs of samples, and the groups of a column.
"""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from biosift.core.arrays import Floats, Ints, blocks, ratio
from biosift.stats.ranks import average_ranks
from biosift.study.columns import subject_codes

_FEW_FEATURES, _MOST_FEATURES, _YARDSTICKS = 10, 1000, 1000
_FALSE_LINKS, _SAME = 0.2, 0.999
_MARGIN, _CLEAR = 2, 3  # In standard deviations.


class Likeness:
    """Correlations between samples, of the features' ranks within each class."""

    def __init__(self, values: Floats, members: Ints, strata: Ints) -> None:
        values = values[:: -(-len(values) // _MOST_FEATURES), members]
        self.strata, self.rows = strata, np.empty(values.shape[::-1], dtype=np.float32)
        for stratum in np.unique(strata):
            own = values[:, strata == stratum]
            middles = (np.count_nonzero(~np.isnan(own), axis=1, keepdims=True) + 1) / 2
            self.rows[strata == stratum] = np.where(
                np.isnan(own), 0, average_ranks(own) / middles - 1
            ).T
        if len(values) >= _FEW_FEATURES:  # Dilution would drown all other likeness.
            self.rows -= self.rows.mean(axis=1, keepdims=True)
        self.rows *= ratio(1, np.linalg.norm(self.rows, axis=1, keepdims=True).round(4))
        step = -(-len(strata) // _YARDSTICKS)
        usual = _fisher(self.rows @ self.rows[::step].T)
        self.middles, upper = np.empty((2, len(strata)))
        for own in np.unique(strata)[:, None] == strata:
            others = ~own[::step] | own[::step].all()
            self.middles[own], upper[own] = np.quantile(usual[own][:, others], (0.5, 0.75), axis=1)
        spreads = (upper - self.middles) / NormalDist().inv_cdf(0.75)
        self.spreads = np.maximum(spreads, np.median(spreads))

    def links(self) -> tuple[Ints, Ints]:
        """The pairs that each stand out for both of their samples."""
        size = len(self.strata)
        rare = -NormalDist().inv_cdf(1 / size**2)  # Half a pair in a study goes so far by chance.
        needed = self.middles + rare * self.spreads
        for part in blocks(size, size):
            others = self.strata[part, None] != self.strata
            best = np.max(self.rows[part] @ self.rows.T, axis=1, where=others, initial=-1)
            needed[part] = np.maximum(needed[part], _fisher(best) + _MARGIN * self.spreads[part])
        found, needed = [], np.tanh(needed) + 1e-6  # A tie at _SAME stands out from nothing.
        for part in blocks(size, size):
            products = np.minimum(self.rows[part] @ self.rows[: part.stop].T, _SAME)
            first, second = np.nonzero(
                products > np.maximum(needed[part, None], needed[: part.stop])
            )
            found.append((first + part.start, second))
        first, second = map(np.concatenate, zip(*found, strict=True))
        return first[first > second], second[first > second]

    def neighbours(self) -> tuple[Ints, Ints]:
        """Where many pairs show what none does alone: nearest ones, and any above the decoys.

        Pairs across classes are the decoys that give the share of false links. The leading
        components are flattened first: they are factors and subtypes, which hide such a likeness.
        """
        size = len(self.strata)
        if min(self.rows.shape) < _FEW_FEATURES or size > _YARDSTICKS:
            return np.arange(0), np.arange(0)
        strengths, axes = np.linalg.eigh(self.rows @ self.rows.T)
        rows = axes * np.sqrt(strengths.clip(0, strengths[-min(size // 8, _FEW_FEATURES) - 1]))
        rows *= ratio(1, np.linalg.norm(rows, axis=1, keepdims=True))
        likeness, same = rows @ rows.T - 2 * np.eye(size), self.strata[:, None] == self.strata
        own, decoys = (-np.sort(-likeness[np.triu(side, 1)]) for side in (same, ~same))
        false = (1 + np.searchsorted(-decoys, -own, "right")) * len(own) / max(len(decoys), 1)
        needed = own[false <= _FALSE_LINKS * np.arange(1, len(own) + 1)].min(initial=np.inf)
        likeness[~same] = -1
        bars = np.minimum(likeness.max(axis=1, keepdims=True), decoys.max(initial=-1))
        first, second = np.nonzero(likeness >= np.maximum(bars, needed))
        return first, second

    def holds_together(self, cells: Ints) -> bool:
        """Whether the cells, each within a class, are far more alike than their closest rivals."""
        sizes, strata = np.bincount(cells), self.strata[np.unique(cells, return_index=True)[1]]
        order = np.argsort(cells, kind="stable")
        means = np.add.reduceat(self.rows[order], np.cumsum(sizes) - sizes) / sizes[:, None]
        pairs = sizes * (sizes - 1) / 2
        within = ratio(np.vecdot(means, means) * sizes - 1, sizes - 1)
        rivals = np.max(means @ means.T, axis=1, where=strata[:, None] != strata, initial=0)
        excess = np.bincount(strata, pairs * (within - 2 * rivals))
        error = np.median(self.spreads) * np.sqrt(pairs.sum())
        return bool(excess.sum() > _CLEAR * error and excess.min() >= 0)


def _fisher(correlations: Floats) -> Floats:
    return np.arctanh(correlations.clip(-_SAME, _SAME))


def cells_of(names: Sequence[str], strata: Ints) -> Ints:
    """A code for each name within each class."""
    return np.unique(subject_codes(names) * (strata.max() + 1) + strata, return_inverse=True)[1]


def fewest_groups(codes: Ints, strata: Ints) -> int:
    return min(len(np.unique(codes[strata == own])) for own in np.unique(strata))


def merged(codes: Ints, first: Ints, second: Ints) -> Ints:
    """The codes after joining those of each pair of samples."""
    roots = np.arange(codes.max() + 1)
    while (roots[codes[first]] != roots[codes[second]]).any():
        ends = roots[codes[first]], roots[codes[second]]
        np.minimum.at(roots, np.maximum(*ends), np.minimum(*ends))
        while (roots[roots] != roots).any():
            roots = roots[roots]
    return np.unique(roots[codes], return_inverse=True)[1]
