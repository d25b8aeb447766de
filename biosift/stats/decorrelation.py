"""Features with the variation that many of them share damped, such as dilution or diet.

The rows are centred unit vectors. Their correlations are shrunk by the mean variance of a
direction, so that they count for less the more features there are per sample.
Zuber and Strimmer 2011, doi:10.2202/1544-6115.1730.
"""

import numpy as np

from biosift.core.arrays import Bools, Floats, ratio
from biosift.stats.components import principal_axes

_EVEN = 0.05  # A sample that is its stratum's only one has no length.


def unit(rows: Floats) -> Floats:
    return rows * ratio(1, np.sqrt(np.vecdot(rows, rows))).astype(rows.dtype)[..., None]


def decorrelated(rows: Floats, targets: Floats) -> Floats:
    """(rows, targets): their correlations, once the rows are damped."""
    if len(rows) > rows.shape[1]:
        return unit(rows @ _damping(rows.T @ rows, rows.shape[1])) @ targets.T
    damping = _damping(products := rows @ rows.T, rows.shape[1])
    lengths = np.sqrt(np.vecdot(damping @ products, damping).clip(0))
    return ratio(damping @ (rows @ targets.T), lengths[:, None])


def _damping(products: Floats, samples: int) -> Floats:
    variances, axes = np.linalg.eigh(products.astype(float))
    shrunk = variances + variances.sum() / (samples - 1) + 1e-9
    return (axes / np.sqrt(shrunk) @ axes.T).astype(products.dtype)


def joint_test(
    rows: Floats, tested: Bools, nuisance: Floats, outcomes: Floats
) -> tuple[float, float]:
    """Are samples of like outcome more alike in the tested rows? The p-value, and the ratio of
    the rows' squared correlations with the outcome to those of chance.

    nuisance: (columns, samples), which the rows are free of. outcomes: (contrasts, 1 +
    permutations, samples). Samples get equal lengths and none is compared with itself, so that a
    class that varies more is no signal (Chen and Qin 2010, doi:10.1214/09-AOS716).
    """
    products, others = (own.T @ own for own in (rows, rows[~tested]))
    scales = 1 / np.sqrt(np.diag(products) + _EVEN * np.diag(products).mean() + 1e-30)
    scales /= scales.mean()
    axes = principal_axes((nuisance * scales).T)[0]
    projection = (np.eye(len(scales)) - axes.T @ axes).astype(np.float32)
    evened = projection * scales
    damped = _damping(evened @ products @ evened.T, len(scales)) @ evened
    likeness = damped @ (products - others) @ damped.T
    own = np.linalg.solve(projection**2 + 1e-5 * np.eye(len(scales)), np.diag(likeness))
    likeness -= projection * own.astype(np.float32) @ projection
    outcomes = unit(outcomes.astype(np.float32) @ evened.T)
    weights = np.square(outcomes).sum(axis=0)
    excess = np.vecdot(outcomes @ likeness, outcomes).sum(axis=0)
    statistics = ratio(excess, np.sqrt(np.vecdot(weights @ likeness**2, weights)))
    p = np.mean(statistics >= statistics[0] - 1e-4)
    return float(p), float(1 + ratio(excess[0], weights[0] @ own))
