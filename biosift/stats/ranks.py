"""Ranks along the last axis. SciPy's would cost a second of start-up."""

import numpy as np

from biosift.core.arrays import Bools, Floats, Ints, blocks, ratio
from biosift.core.parallel import in_threads

_CACHED_CELLS = 1 << 16


def average_ranks(values: Floats) -> Floats:
    """Ranks from 1 within each row, ties averaged. NaN ranks last, each one apart."""
    rows = values.reshape(-1, values.shape[-1])
    ranks = np.empty(rows.shape)

    def rank(block: slice) -> None:
        order, opens_run = _sorted_runs(rows[block])
        starts = np.flatnonzero(opens_run)
        lengths = np.diff(starts, append=order.size)
        middles = starts % rows.shape[1] + (lengths + 1) / 2
        ranks[block].reshape(-1)[order] = np.repeat(middles, lengths).reshape(order.shape)

    in_threads(rank, blocks(len(rows), rows.shape[1], _CACHED_CELLS))
    return ranks.reshape(values.shape)


def byte_ranks(values: Floats) -> Ints:
    """Ranks from 0 within each row. Equal values share one; of more than 256, neighbours do too."""
    ranks = np.empty(values.shape, dtype=np.uint8)

    def rank(block: slice) -> None:
        order, opens_run = _sorted_runs(values[block])
        dense = np.cumsum(opens_run, axis=1, dtype=np.int32) - 1
        if values.shape[1] > 256:
            dense = dense * 256 // np.maximum(dense[:, -1:] + 1, 256)
        ranks[block].reshape(-1)[order] = dense

    in_threads(rank, blocks(len(values), values.shape[1], _CACHED_CELLS))
    return ranks


def _sorted_runs(rows: Floats) -> tuple[Ints, Bools]:
    """Flat indices that sort each row, and where each run of equal values starts."""
    order = np.argsort(rows, axis=1)
    order += np.arange(0, rows.size, rows.shape[1])[:, None]
    ordered = rows.take(order)
    opens_run = np.ones(rows.shape, dtype=bool)
    np.not_equal(ordered[:, 1:], ordered[:, :-1], out=opens_run[:, 1:])
    return order, opens_run


def places(*keys: Floats | Ints | Bools) -> Ints:
    """Distinct ranks from 1: by the first key, then the next, then position. Low is best."""
    rank = np.empty(len(keys[0]), dtype=np.int64)
    rank[np.lexsort(keys[::-1])] = np.arange(1, len(rank) + 1)
    return rank


def quantiles(values: Floats, shares: tuple[float, ...]) -> Floats:
    """(rows, shares) over each row's measured values; NaN if it has none."""
    result = np.empty((len(values), len(shares)))

    def read(block: slice) -> None:
        ordered = np.sort(values[block], axis=1)
        place = np.maximum((~np.isnan(ordered)).sum(axis=1, keepdims=True) - 1, 0) * shares
        below = np.take_along_axis(ordered, np.floor(place).astype(int), axis=1)
        above = np.take_along_axis(ordered, np.ceil(place).astype(int), axis=1)
        result[block] = below + (above - below) * (place % 1)

    in_threads(read, blocks(len(values), values.shape[1], 2 * _CACHED_CELLS))
    return result


def medians(values: Floats) -> Floats:
    return quantiles(values, (0.5,))[:, 0]


def outlier_bounds(values: Floats) -> tuple[Floats, Floats]:
    """Each row's range, cut to about three standard deviations around its median."""
    least, low, median, high, most = quantiles(values, (0, 0.1, 0.5, 0.9, 1)).T
    reach = np.where(high > low, 1.2 * (high - low), np.inf)
    return np.maximum(least, median - reach), np.minimum(most, median + reach)


def unit_ranks(values: Floats) -> Floats:
    """Ranks centred and of length 1: the product of two rows is their Spearman correlation."""
    centred = average_ranks(values)
    centred -= (values.shape[-1] + 1) / 2
    centred *= ratio(1, np.sqrt(np.vecdot(centred, centred)))[..., None]
    return centred
