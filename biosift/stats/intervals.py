"""95% intervals."""

from collections.abc import Callable

import numpy as np

from biosift.core.arrays import Floats, Ints, ratio
from biosift.core.estimates import Estimate

Z = 1.959964
_GRID = np.linspace(0, 1, 2001)


def effective_size(subjects: np.typing.ArrayLike) -> float:
    """How many independent samples these are worth if a subject's replicates are alike (Kish)."""
    counts = np.unique(subjects, return_counts=True)[1]
    return float(ratio(counts.sum() ** 2, (counts**2).sum(), np.nan))


def auc_variance(auc: Floats, cases: float, controls: float) -> Floats:
    """Hanley and McNeil's variance, symmetric in the classes (Newcombe 2006)."""
    shape = (1 - auc) / (2 - auc) + auc / (1 + auc)
    return auc * (1 - auc) * (1 + ((cases + controls) / 2 - 1) * shape) / (cases * controls)


def score_interval(estimate: float, variance: Callable[[Floats], Floats]) -> tuple[float, float]:
    """The true values that could have given the estimate. It has a width even at 0 and 1."""
    plausible = _GRID[np.abs(_GRID - estimate) <= Z * np.sqrt(variance(_GRID))]
    return float(plausible.min(initial=estimate)), float(plausible.max(initial=estimate))


def share_bounds(share: Floats | float, count: float) -> Floats:
    """Wilson's interval: (2, ...) its lower and upper ends."""
    slack = Z**2 / count
    margin = Z * np.sqrt(share * (1 - share) / count + slack / (4 * count))
    low, high = ((share + slack / 2 + np.array([-margin, margin])) / (1 + slack)).round(12)
    return np.array([np.clip(low, 0, share), np.clip(high, share, 1)])


def share_interval(share: float, count: float) -> tuple[float, float]:
    low, high = share_bounds(share, count).tolist()
    return low, high


def log_interval(
    error: float, influence: Floats, subjects: Ints, factors: tuple[float, float]
) -> tuple[float, float]:
    """Of a positive error, from how far each sample moves its logarithm.

    `factors` multiply the variance towards larger errors, and towards smaller ones.
    """
    from scipy.special import stdtrit

    size = effective_size(subjects)
    variance = np.square(np.bincount(subjects, influence)).sum() * ratio(size, size - 1, np.nan)
    # Squared errors have long tails, so their variance has about half the usual degrees.
    above, below = stdtrit(max(size / 2 - 1, 1), 0.975) * np.sqrt(variance * np.array(factors))
    return float(error * np.exp(-below)), float(error * np.exp(above))


def fold_difference(differences: Floats) -> Estimate:
    """The mean of per-fold differences and its interval.

    Training sets overlap, so the variance has Nadeau and Bengio's (2003) correction.
    """
    from scipy.special import stdtrit

    folds, mean = len(differences), float(differences.mean())
    variance = differences.var(ddof=1) * (1 / folds + 1 / (folds - 1))
    margin = float(stdtrit(folds - 1, 0.975) * np.sqrt(variance))
    return Estimate(mean, (max(mean - margin, -1), min(mean + margin, 1)))
