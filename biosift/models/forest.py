"""Breiman's random forest: fully grown Gini trees, majority vote, permutation importance."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import batched, chain
from typing import NamedTuple

import numpy as np

from biosift.core.arrays import Bools, Floats, Ints, blocks
from biosift.core.parallel import in_threads
from biosift.models.base import Shuffle, TestSets
from biosift.models.tree_importances import add_importances
from biosift.models.tree_votes import count_votes
from biosift.models.trees import LEAF_SLOTS, WINDOW, WORD, grow
from biosift.stats.ranks import byte_ranks

_NO_SHUFFLE = Shuffle(np.empty(0, dtype=np.uint32), np.empty((0, 0), dtype=np.uint32))
_CACHED_RANKS, _MOST_DECKS, _FEW_SAMPLES = 1 << 19, 16, 200
_ROWS_AT_ONCE = 1 << 17  # Trees times samples. Small forests share a call, which is slow to make.
_LONG_VOTE = 1 << 22  # Splits times test samples.


@dataclass(frozen=True)
class Forest:
    """Tree t is the splits starts[t] to starts[t + 1]; `trees` describes their layout."""

    starts: Ints
    features: Ints
    thresholds: Floats
    children: Ints
    cutoff: float = 0.5

    def raw_score(self, values: Floats) -> Floats:
        """The share of trees that vote case."""
        everyone = np.arange(values.shape[1], dtype=np.uint32)[None]
        values, intact = np.ascontiguousarray(values, dtype=float), np.zeros(len(values), bool)
        return self.vote(values, everyone, np.array([everyone.size]), intact, _NO_SHUFFLE)[0]

    def link(self, raw: Floats) -> Floats:
        return raw

    def vote(
        self, values: Floats, tests: Ints, sizes: Ints, shuffled: Bools, shuffle: Shuffle
    ) -> Floats:
        """Each row of `tests` meets an equal share of the trees: those of its resample."""
        each, width = (len(self.starts) - 1) // len(tests), -(-tests.shape[1] // WORD) * WORD
        splits = int(np.diff(self.starts[::each]).max())
        votes, rows = np.zeros((len(tests), width), dtype=np.int64), min(splits, len(values)) + 2
        count_votes(
            values, self.starts, self.features, self.thresholds, self.children,
            tests, sizes, shuffled, shuffle.donors, shuffle.starts, votes,
            table=np.empty((rows, width)),
            row_of=np.zeros(len(values), dtype=np.uint32),
            used=np.empty(rows, dtype=np.uint32),
            says_case=np.empty(LEAF_SLOTS + splits, dtype=np.int64),
        )  # fmt: skip
        return votes[:, : tests.shape[1]] / each


class _Batch(NamedTuple):
    """The trees of several resamples, end to end."""

    resamples: slice
    tests: TestSets
    trees: Forest

    def hits(self, values: Floats, shuffled: Bools, shuffle: Shuffle) -> list[int]:
        shuffle = Shuffle(shuffle.donors, shuffle.starts[self.resamples])
        shares = self.trees.vote(values, self.tests.samples, self.tests.sizes, shuffled, shuffle)
        return self.tests.hits(shares > Forest.cutoff).tolist()


@dataclass(frozen=True)
class ForestFits:
    values: Floats
    batches: Sequence[_Batch]
    importances: Floats
    is_flipped: bool

    def hits(self) -> Ints:
        return self._intact_hits

    @cached_property
    def _intact_hits(self) -> Ints:
        intact = np.zeros(len(self.values), dtype=bool)
        return np.concatenate(
            in_threads(lambda own: own.hits(self.values, intact, _NO_SHUFFLE), self.batches)
        )

    def shuffled_hits(self, order: Ints, shuffle: Shuffle) -> Callable[[int], Iterator[int]]:
        # The caller may stop after a few forests, so only long votes are worth running together.
        _, tests, trees = self.batches[0]
        together = 4 if len(trees.features) * tests.sizes[0] > _LONG_VOTE else 1

        def at_cut(intact: int) -> Iterator[int]:
            shuffled = np.ones(len(order), dtype=bool)
            shuffled[order[:intact]] = False
            for some in batched(self.batches, together, strict=False):
                yield from chain(
                    *in_threads(lambda b: b.hits(self.values, shuffled, shuffle), some)
                )

        return at_cut

    def predictor(self, resample: int) -> Forest:
        part, tests, trees = next(own for own in self.batches if resample < own.resamples.stop)
        each = (len(trees.starts) - 1) // len(tests.sizes)
        starts = trees.starts[(resample - part.start) * each :][: each + 1]
        own, children = slice(starts[0], starts[-1]), trees.children[2 * starts[0] : 2 * starts[-1]]
        flipped = children ^ ((children < LEAF_SLOTS) & self.is_flipped)
        return Forest(starts - starts[0], trees.features[own], trees.thresholds[own], flipped)


def fit_forests(
    values: Floats, case: Bools, counts: Ints, rng: np.random.Generator, *, trees: int = 500
) -> ForestFits:
    # Signed bytes compare in one instruction.
    ranks = np.bitwise_xor(byte_ranks(values).T, 128, order="C").view(np.int8)
    # Ties fall toward the control, so the classes' names must not decide which that is.
    is_flipped, case = bool(case[0]), case ^ case[0]
    seeds, tests = rng.integers(2**63, size=len(counts)).tolist(), TestSets.of(case, counts)
    importances = np.zeros((len(counts), len(values)))

    def fit(part: slice) -> _Batch:
        forest = _grow(
            values, ranks, case, counts[part], trees, seeds[part.start], importances[part]
        )
        return _Batch(part, tests.part(part), forest)

    batches = in_threads(fit, blocks(len(counts), trees * len(case), _ROWS_AT_ONCE))
    return ForestFits(values, batches, importances / trees, is_flipped)


def _decks(features: int, samples: int) -> Ints:
    """A small table's features are shuffled several times, so that each meets enough others."""
    count = min(max(_CACHED_RANKS // (features * max(samples, _FEW_SAMPLES)), 1), _MOST_DECKS)
    return np.tile(np.arange(features + WINDOW, dtype=np.uint32), count)


def _grow(
    values: Floats,
    ranks: Ints,
    case: Bools,
    counts: Ints,
    trees_each: int,
    seed: int,
    importances: Floats,
) -> Forest:
    (feature_count, samples), trees = values.shape, trees_each * len(counts)
    decks, size = _decks(*values.shape), int(counts.sum(axis=1).max())
    most_splits = trees_each * np.count_nonzero(counts)
    starts = np.zeros(trees + 1, dtype=np.int64)
    features, thresholds = np.empty(most_splits, dtype=np.uint32), np.empty(most_splits)
    children = np.empty(2 * most_splits, dtype=np.uint16)
    out_of_bag = np.empty((trees, size), dtype=np.uint16), np.empty(trees, dtype=np.int64)
    grown = (starts, features, thresholds, children, *out_of_bag)
    grow(
        values,
        ranks,
        case,
        np.ascontiguousarray(counts, dtype=np.int64),
        math.isqrt(feature_count),
        seed,
        *grown,
        decks,
        rows=np.empty(size, dtype=np.uint16),
        ranks=np.empty((samples, len(decks)), dtype=np.int8),
        weights=np.empty(samples, dtype=np.int64),
        members=np.empty(size + 1, dtype=np.uint16),
        loads=np.empty(2 * size, dtype=np.uint16),
        cuts=np.empty(6 * WINDOW, dtype=np.uint32),
        stack=np.empty((size + 2, 5), dtype=np.int64),
    )
    if feature_count > 1:  # One feature needs no ranking.
        slots = LEAF_SLOTS + int(np.diff(starts).max())
        above = np.empty((-(-size // WORD), slots), dtype=np.int64)
        masks, tallies = np.zeros((4, slots), dtype=np.int64), np.zeros((5, slots), dtype=np.int64)
        add_importances(values, case, *grown, importances, above, masks, tallies)
    splits = starts[-1]
    return Forest(
        starts, features[:splits].copy(), thresholds[:splits].copy(), children[: 2 * splits].copy()
    )
