"""Whether a feature is detected more often in one class, alone and together with its level."""

import numpy as np
from scipy.special import gammainccinv, gammaln

from biosift.core.arrays import Bools, Floats, Ints


def detection_p(measured: Bools, groups: Ints) -> Floats:
    """Fisher's exact test; of more than two groups, the best one against the rest, corrected."""
    tested = np.unique(groups)[int(groups.max() == 1) :]
    totals, p = measured.sum(axis=1), np.ones(len(measured))
    for members in groups == tested[:, None]:
        size, hits = members.sum(), measured[:, members].sum(axis=1)
        for total in np.unique(totals[totals < len(groups)]):
            least = max(total - (len(groups) - size), 0)
            possible = np.arange(least, min(size, total) + 1)
            ways = _log_choose(size, possible) + _log_choose(len(groups) - size, total - possible)
            chances, rows = np.exp(ways - _log_choose(len(groups), total)), totals == total
            ordered = np.sort(chances)
            as_rare = np.searchsorted(
                ordered, chances[hits[rows] - least] * (1 + 1e-7), side="right"
            )
            p[rows] = np.minimum(p[rows], len(tested) * np.cumsum(ordered)[as_rare - 1])
    return p


def _log_choose(count: int, chosen: Ints) -> Floats:
    return gammaln(count + 1) - gammaln(chosen + 1) - gammaln(count - chosen + 1)


def two_part_p(level: Floats, detection: Floats, missing: Floats) -> Floats:
    """Each part weighs as much as its share of the samples, so a few gaps cost little.

    With half of them missing this is Lachenbruch's test of 2001.
    """
    level_part = gammainccinv(1 - missing, level)
    combined = np.exp(-level_part - gammainccinv(missing, detection))
    return np.where(np.isnan(level), detection, combined)
