"""The features that could stand in for a selected one."""

from collections.abc import Iterator, Mapping

import numpy as np

from biosift.core.arrays import Floats, Ints, blocks
from biosift.core.parallel import in_threads
from biosift.stats.ranks import unit_ranks

SUBSTITUTES = 3
LEAST_CORRELATION = 0.5
_MOST_SEARCHED = 2000  # The search grows with their number times all features.


def closest(values: Floats, rows: Ints, also: Mapping[int, Ints]) -> Iterator[tuple[Ints, Floats]]:
    """For each row, its closest ones and those in `also`, with their Spearman correlations.

    None of them is itself among the rows, or is correlated negatively.
    """
    searched, ranks = rows[:_MOST_SEARCHED], np.empty(values.shape, dtype=np.float32)
    if len(searched):
        in_threads(
            lambda part: np.copyto(ranks[part], unit_ranks(values[part])),
            blocks(len(values), values.shape[1], 1 << 16),
        )
    for part in blocks(len(searched), len(values), 1 << 22):
        for feature, row in zip(searched[part], ranks[searched[part]] @ ranks.T, strict=True):
            row[rows] = 0
            near = np.flatnonzero(row >= LEAST_CORRELATION)
            near = near[np.argsort(-row[near].round(5), kind="stable")[:SUBSTITUTES]]
            near = np.union1d(near, also.get(feature, near))
            near = near[np.argsort(-row[near].round(5), kind="stable")]
            near = near[row[near] > 0]
            yield near, row[near]
    yield from [(rows[:0], np.empty(0))] * len(rows[_MOST_SEARCHED:])
