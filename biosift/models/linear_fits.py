"""Linear models of many resamples, and their accuracy when features are shuffled."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from biosift.core.arrays import Bools, Floats, Ints, blocks
from biosift.core.jit import kernel
from biosift.core.parallel import in_threads
from biosift.models.base import Shuffle, hit_worth
from biosift.models.linear import Linear

_CACHED_CELLS = 1 << 16


@dataclass(frozen=True)
class LinearFits:
    """weights and importances: (resamples, features); intercepts: (resamples,)."""

    values: Floats
    case: Bools
    counts: Ints
    weights: Floats
    intercepts: Floats
    cutoff: float
    importances: Floats

    @cached_property
    def _margins(self) -> Floats:
        return self.weights @ self.values + (self.intercepts - self.cutoff)[:, None]

    def hits(self) -> Ints:
        right = (self._margins > 0) == self.case
        return np.einsum("rs,rs->r", hit_worth(self.case, self.counts), right)

    def shuffled_hits(self, order: Ints, shuffle: Shuffle) -> Callable[[int], Iterator[int]]:
        hits = np.empty(self.weights.shape, dtype=np.int64)
        worth = hit_worth(self.case, self.counts)
        margins = self._margins

        def fill(part: slice) -> None:
            weights = self.weights[part].take(order, axis=1)
            starts = shuffle.starts[part].take(order, axis=1)
            tests = [np.flatnonzero(own == 0).astype(np.uint32) for own in self.counts[part]]
            states = [
                (test, margins[r, test], self.case[test], worth[r, test])
                for r, test in enumerate(tests, part.start)
            ]
            # The resamples share each block of rows while it is in the processor's cache.
            for block in reversed(blocks(len(order), len(self.case), _CACHED_CELLS)):
                rows = self.values.take(order[block], axis=0)
                for r, (test, running, case, own_worth) in enumerate(states):
                    _hits_at_every_cut(
                        rows, weights[r, block], shuffle.donors, starts[r, block],
                        test, running, case, own_worth, hits[part.start + r, block],
                    )  # fmt: skip

        in_threads(fill, blocks(len(hits), 1, 10))
        return lambda intact: iter(hits[:, intact].tolist())

    def predictor(self, resample: int) -> Linear:
        return Linear(self.weights[resample], float(self.intercepts[resample]), self.cutoff)


@kernel
def _hits_at_every_cut(
    values: Floats,
    weights: Floats,
    donors: Ints,
    starts: Ints,
    test: Ints,
    margins: Floats,
    case: Bools,
    worth: Ints,
    hits: Ints,
) -> None:
    """Shuffle one more feature at a time, from the worst: each cut adds to the one before."""
    for place in range(len(values) - 1, -1, -1):
        row, weight, lenders = values[place], weights[place], donors[starts[place] :]
        total = 0
        for t in range(len(test)):
            margins[t] += weight * (row[lenders[t]] - row[test[t]])
            total += worth[t] * ((margins[t] > 0) == case[t])
        hits[place] = total
