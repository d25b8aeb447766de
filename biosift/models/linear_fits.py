"""Linear models of many resamples, and their accuracy when features are shuffled."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from biosift.core.arrays import Bools, Floats, Ints, blocks
from biosift.core.jit import kernel
from biosift.core.parallel import in_threads
from biosift.models.base import Shuffle, TestSets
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
    def _tests(self) -> TestSets:
        return TestSets.of(self.case, self.counts)

    @cached_property
    def _margins(self) -> Floats:
        margins = self.weights @ self.values + (self.intercepts - self.cutoff)[:, None]
        return np.take_along_axis(margins, self._tests.samples, axis=1)

    def hits(self) -> Ints:
        return self._tests.hits(self._margins > 0)

    def shuffled_hits(self, order: Ints, shuffle: Shuffle) -> Callable[[int], Iterator[int]]:
        hits, margins = np.empty(self.weights.shape, dtype=np.int64), self._margins.copy()
        values, weights = np.ascontiguousarray(self.values), np.ascontiguousarray(self.weights)

        def fill(part: slice) -> None:
            _hits_at_every_cut(
                values, order, weights[part], shuffle.donors, shuffle.starts[part],
                *self._tests.part(part), margins[part], hits[part],
            )  # fmt: skip

        # Ten resamples or more share each row while it is in the processor's cache.
        in_threads(fill, blocks(len(hits), min(values.size, 1 << 16), 10 << 16))
        return lambda intact: iter(hits[:, intact].tolist())

    def predictor(self, resample: int) -> Linear:
        return Linear(self.weights[resample], float(self.intercepts[resample]), self.cutoff)


@kernel
def _hits_at_every_cut(
    values: Floats,
    order: Ints,
    weights: Floats,
    donors: Ints,
    starts: Ints,
    tests: Ints,
    sizes: Ints,
    case: Bools,
    worth: Ints,
    margins: Floats,
    hits: Ints,
) -> None:
    """Shuffle one more feature at a time, from the worst: each cut adds to the one before."""
    for place in range(len(order) - 1, -1, -1):
        row = values[order[place]]
        for r in range(len(tests)):
            weight, lenders = weights[r, order[place]], donors[starts[r, order[place]] :]
            total, test, own, own_case, own_worth = 0, tests[r], margins[r], case[r], worth[r]
            for t in range(sizes[r]):
                own[t] += weight * (row[lenders[t]] - row[test[t]])
                total += own_worth[t] * ((own[t] > 0) == own_case[t])
            hits[r, place] = total
