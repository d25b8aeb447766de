"""Dependent samples. Split between folds, they would validate noise.

Only a likeness that stays within a class can do that: a batch or a sex that both classes share
cannot. So samples belong together if they are far more alike than any of them is to a sample of
another class. The same measure judges pairs of samples, and the groups of a column.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from statistics import NormalDist

import numpy as np

from biosift.core.arrays import Floats, Ints, blocks, ratio
from biosift.core.parallel import in_threads
from biosift.stats.ranks import average_ranks, quantiles
from biosift.study.columns import subject_codes

_FEW_FEATURES, _MOST_FEATURES, _YARDSTICKS = 10, 1000, 1000
_ALL_PAIRS, _CROWD, _SEARCHES = 20_000, 400, 8
_FALSE_LINKS, _SAME = 0.2, 0.999
_MARGIN, _CLEAR = 2, 3  # In standard deviations.


class Likeness:
    """Correlations between samples, of the features' ranks within each class."""

    def __init__(self, values: Floats, members: Ints, strata: Ints) -> None:
        values = values[:: -(-len(values) // _MOST_FEATURES), members]
        self.strata, self.rows = strata, np.empty(values.shape[::-1], dtype=np.float32)
        for stratum, part in product(np.unique(strata), blocks(*values.shape)):
            own = values[part, strata == stratum]
            middles = (np.count_nonzero(~np.isnan(own), axis=1, keepdims=True) + 1) / 2
            ranks = np.where(np.isnan(own), 0, average_ranks(own) / middles - 1)
            self.rows[strata == stratum, part] = ranks.T
        if len(values) >= _FEW_FEATURES:  # Dilution would drown all other likeness.
            self.rows -= self.rows.mean(axis=1, keepdims=True)
        self.rows *= ratio(1, np.linalg.norm(self.rows, axis=1, keepdims=True).round(4))
        step = -(-len(strata) // _YARDSTICKS)
        self.middles, upper = np.empty((2, len(strata)))

        def measure(samples: Ints) -> None:
            own = strata[::step] == strata[samples[0]]
            usual = self.rows[samples] @ self.rows[::step][~own | own.all()].T
            self.middles[samples], upper[samples] = quantiles(_fisher(usual), (0.5, 0.75)).T

        classes = map(np.flatnonzero, np.unique(strata)[:, None] == strata)
        in_threads(
            measure, [own[part] for own in classes for part in blocks(len(own), _YARDSTICKS)]
        )
        spreads = (upper - self.middles) / NormalDist().inv_cdf(0.75)
        self.spreads = np.maximum(spreads, np.median(spreads))

    def links(self) -> tuple[Ints, Ints]:
        """The pairs that each stand out for both of their samples."""
        size = len(self.strata)
        rare = -NormalDist().inv_cdf(1 / size**2)  # Half a pair in a study goes so far by chance.
        needed, crowds = self.middles + rare * self.spreads, self._crowds()
        for own, products, columns in self._products(crowds):
            others = self.strata[own, None] != self.strata[columns]
            best = np.max(products, axis=1, where=others, initial=-1)
            needed[own] = np.maximum(needed[own], _fisher(best) + _MARGIN * self.spreads[own])
        found, needed = list[Ints](), np.tanh(needed) + 1e-6
        for own, products, columns in self._products(crowds):
            np.minimum(products, _SAME, out=products)  # A tie there stands out from nothing.
            row, column = np.nonzero(products > needed[own, None])
            found.append(
                np.array([own[row], columns[column]])[
                    :, products[row, column] > needed[columns[column]]
                ]
            )
        first, second = np.hstack(found)
        return first[first > second], second[first > second]

    def _products(self, crowds: Sequence[Ints]) -> Iterator[tuple[Ints, Floats, Ints]]:
        for crowd in crowds:
            rows = self.rows[crowd]
            for part in blocks(len(crowd), len(crowd)):
                yield crowd[part], rows[part] @ rows.T, crowd

    def _crowds(self) -> list[Ints]:
        """The samples that are compared with each other: all, unless that would take minutes.

        Else they are halved along random directions until few are left, several times over. Close
        replicates mostly stay together.
        """
        if (size := len(self.strata)) <= _ALL_PAIRS:
            return [np.arange(size)]
        rng, crowds = np.random.default_rng(0), list[Ints]()
        for _ in range(_SEARCHES):
            parts, depth = [np.arange(size)], math.ceil(math.log2(size / _CROWD))
            directions = rng.standard_normal((depth, len(self.rows.T)), np.float32)
            for along in directions @ self.rows.T:
                parts = [
                    half for own in parts for half in np.array_split(own[along[own].argsort()], 2)
                ]
            crowds += parts
        return crowds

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
