"""Breiman's random forest: fully grown Gini trees, majority vote, permutation importance."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from biosift.core.arrays import Bools, Floats, Ints, blocks
from biosift.core.parallel import in_threads
from biosift.models.base import Shuffle, hit_worth
from biosift.models.tree_importances import add_importances
from biosift.models.tree_votes import count_votes, gather_test_set
from biosift.models.trees import LEAF_SLOTS, WINDOW, WORD, grow
from biosift.stats.ranks import byte_ranks

_NO_DONORS = np.empty(0, dtype=np.uint32)
_CACHED_RANKS, _MOST_DECKS, _FEW_SAMPLES = 1 << 19, 16, 200
_LONG_VOTE = 1 << 22  # Splits times test samples.


@dataclass(frozen=True)
class Forest:
    """Tree t is the splits starts[t] to starts[t + 1]; `trees` describes their layout.

    `used` lists the features that any split reads, and `features` indexes that list.
    """

    used: Ints
    starts: Ints
    features: Ints
    thresholds: Floats
    children: Ints
    cutoff: float = 0.5

    def raw_score(self, values: Floats) -> Floats:
        """The share of trees that vote case."""
        values = np.ascontiguousarray(values, dtype=float)
        everyone = np.arange(values.shape[1], dtype=np.uint32)
        return self.vote(values, everyone, np.zeros(len(values), bool), _NO_DONORS, _NO_DONORS)

    def link(self, raw: Floats) -> Floats:
        return raw

    def vote(
        self, values: Floats, test: Ints, shuffled: Bools, donors: Ints, starts: Ints
    ) -> Floats:
        width = -(-len(test) // WORD) * WORD
        table, votes = np.empty((len(self.used), width)), np.zeros(width, dtype=np.int64)
        gather_test_set(values, self.used, shuffled, test, donors, starts, table)
        slots = np.empty(LEAF_SLOTS + len(self.features), dtype=np.int64)
        count_votes(table, self.starts, self.features, self.thresholds, self.children, votes, slots)
        return votes[: len(test)] / (len(self.starts) - 1)


@dataclass(frozen=True)
class ForestFits:
    values: Floats
    case: Bools
    tests: Sequence[Ints]
    worth: Ints
    forests: list[Forest]
    importances: Floats
    intact_hits: Ints
    is_flipped: bool

    def hits(self) -> Ints:
        return self.intact_hits

    def shuffled_hits(self, order: Ints, shuffle: Shuffle) -> Callable[[int], Iterator[int]]:
        # The caller may stop after a few forests, so only long votes are worth running together.
        is_long = len(self.forests[0].features) * len(self.tests[0]) > _LONG_VOTE
        batches = blocks(len(self.forests), 1, 4 if is_long else 1)

        def at_cut(intact: int) -> Iterator[int]:
            shuffled = np.ones(len(order), dtype=bool)
            shuffled[order[:intact]] = False

            def hits(r: int) -> int:
                test, starts = self.tests[r], shuffle.starts[r]
                shares = self.forests[r].vote(self.values, test, shuffled, shuffle.donors, starts)
                return _hits(shares, self.case[test], self.worth[r, test])

            for batch in batches:
                yield from in_threads(hits, range(batch.start, batch.stop))

        return at_cut

    def predictor(self, resample: int) -> Forest:
        forest = self.forests[resample]
        return replace(
            forest, children=forest.children ^ ((forest.children < LEAF_SLOTS) & self.is_flipped)
        )


def fit_forests(
    values: Floats, case: Bools, counts: Ints, rng: np.random.Generator, *, trees: int = 500
) -> ForestFits:
    # Ties fall toward the control, so the classes' names must not decide which that is.
    ranks = np.bitwise_xor(byte_ranks(values).T, 128, order="C").view(np.int8)
    is_flipped, case = bool(case[0]), case ^ case[0]
    seeds = rng.integers(2**63, size=len(counts)).tolist()
    importances = np.zeros((len(counts), len(values)))
    worth = hit_worth(case, counts)
    tests = [np.flatnonzero(row == 0).astype(np.uint32) for row in counts]
    intact = np.zeros(len(values), dtype=bool)

    def fit(r: int) -> tuple[Forest, int]:
        forest = _grow(values, ranks, case, counts[r], trees, seeds[r], importances[r])
        shares = forest.vote(values, tests[r], intact, _NO_DONORS, _NO_DONORS)
        return forest, _hits(shares, case[tests[r]], worth[r, tests[r]])

    forests, hits = zip(*in_threads(fit, range(len(counts))), strict=True)
    return ForestFits(
        values, case, tests, worth, list(forests), importances / trees, np.array(hits), is_flipped
    )


def _hits(shares: Floats, case: Bools, worth: Ints) -> int:
    return int(worth @ ((shares > Forest.cutoff) == case))


def _decks(rng: np.random.Generator, features: int, samples: int) -> Ints:
    """A small table's features are shuffled several times, so that each meets enough others."""
    count = min(max(_CACHED_RANKS // (features * max(samples, _FEW_SAMPLES)), 1), _MOST_DECKS)
    decks = rng.permuted(np.tile(np.arange(features, dtype=np.uint32), (count, 1)), axis=1)
    return decks.take(np.arange(features + WINDOW), axis=1, mode="wrap").ravel()


def _grow(
    values: Floats,
    ranks: Ints,
    case: Bools,
    counts: Ints,
    trees: int,
    seed: int,
    importances: Floats,
) -> Forest:
    feature_count, samples = values.shape
    rng = np.random.default_rng(seed)
    rows = rng.permutation(np.repeat(np.arange(samples, dtype=np.uint16), counts))
    decks = _decks(rng, feature_count, samples)
    size, most_splits = len(rows), np.count_nonzero(counts)
    starts = np.zeros(trees + 1, dtype=np.int64)
    features = np.empty(trees * most_splits, dtype=np.uint32)
    thresholds = np.empty(trees * most_splits)
    children = np.empty(2 * trees * most_splits, dtype=np.uint16)
    out_of_bag = np.empty((trees, size), dtype=np.uint16), np.empty(trees, dtype=np.int64)
    grown = (starts, features, thresholds, children, *out_of_bag)
    grow(
        values,
        ranks,
        decks,
        case,
        rows,
        math.isqrt(feature_count),
        seed,
        *grown,
        ranks=np.empty((samples, len(decks)), dtype=np.int8),
        weights=np.zeros(samples, dtype=np.int64),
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
    is_used = np.zeros(feature_count, dtype=bool)
    is_used[features[:splits]] = True
    position = np.cumsum(is_used, dtype=np.uint32) - np.uint32(1)
    return Forest(
        np.flatnonzero(is_used),
        starts,
        position.take(features[:splits]),
        thresholds[:splits].copy(),
        children[: 2 * splits].copy(),
    )
