"""Linear models of many resamples, and their accuracy when features are shuffled."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from biosift.core.arrays import Bools, Floats, Ints, blocks
from biosift.core.jit import kernel, prefetch
from biosift.core.parallel import in_threads
from biosift.models.base import Shuffle, hit_worth
from biosift.models.linear import Linear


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
            for resample in range(part.start, part.stop):
                test = np.flatnonzero(self.counts[resample] == 0).astype(np.uint32)
                _hits_at_every_cut(
                    self.values,
                    self.weights[resample],
                    order,
                    test,
                    shuffle.donors,
                    shuffle.starts[resample],
                    margins[resample, test],
                    self.case[test],
                    worth[resample, test],
                    hits[resample],
                )

        in_threads(fill, blocks(len(hits), self.values.size, 1 << 21))
        return lambda intact: iter(hits[:, intact].tolist())

    def predictor(self, resample: int) -> Linear:
        return Linear(self.weights[resample], float(self.intercepts[resample]), self.cutoff)


@kernel
def _hits_at_every_cut(
    values: Floats,
    weights: Floats,
    order: Ints,
    test: Ints,
    donors: Ints,
    starts: Ints,
    margins: Floats,
    case: Bools,
    worth: Ints,
    hits: Ints,
) -> None:
    """Shuffle one more feature at a time, from the worst: each cut adds to the one before."""
    for place in range(len(order) - 1, -1, -1):
        feature = order[place]
        prefetch(values[order[max(place - 1, 0)]])
        row, weight, lenders = values[feature], weights[feature], donors[starts[feature] :]
        total = 0
        for t in range(len(test)):
            margins[t] += weight * (row[lenders[t]] - row[test[t]])
            total += worth[t] * ((margins[t] > 0) == case[t])
        hits[place] = total
