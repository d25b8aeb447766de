"""Array types, and slices that keep temporary arrays small.

Intensities are always (features, samples), as in a W4M dataMatrix.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

_BLOCK_CELLS = 1 << 20


def blocks(count: int, cells_each: int, cells: int = _BLOCK_CELLS) -> list[slice]:
    """Cut range(count) into slices of about `cells` cells. The cut ignores the thread count."""
    step = max(1, cells // max(1, cells_each))
    return [slice(start, min(start + step, count)) for start in range(0, count, step)]


def ratio(top: Any, bottom: Any, otherwise: float = 0.0) -> Floats:
    """top / bottom, and `otherwise` where bottom is not positive."""
    result = np.full(np.broadcast_shapes(np.shape(top), np.shape(bottom)), float(otherwise))
    return np.divide(top, bottom, out=result, where=np.greater(bottom, 0))


def take_rows(values: Floats, rows: Ints) -> Floats:
    """values[rows] for sorted, distinct rows, without a copy when that is all of them."""
    return values if len(rows) == len(values) else values[rows]
