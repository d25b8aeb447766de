"""Rank tests with the p-values of R's wilcox.test and kruskal.test. NaN is not measured."""

from collections.abc import Callable
from functools import cache

import numpy as np
from scipy.special import chdtrc, ndtr

from biosift.core.arrays import Bools, Floats, Ints, ratio
from biosift.stats.effects import class_difference
from biosift.stats.linear_tests import TestResult
from biosift.stats.ranks import average_ranks, medians

_EXACT_BELOW = 50


def rank_sum_test(values: Floats, labels: Ints) -> TestResult:
    """Mann-Whitney for two classes, Kruskal-Wallis for more. The difference is of medians."""
    measured = ~np.isnan(values)
    members = (labels == np.arange(labels.max() + 1)[:, None]).T.astype(float)
    sizes, total = measured @ members, measured.sum(axis=1)
    centred = (average_ranks(values) - (total[:, None] + 1) / 2) * measured
    sums, squares = centred @ members, np.vecdot(centred, centred)
    difference = class_difference(np.stack([medians(values[:, m > 0]) for m in members.T], axis=1))
    if members.shape[1] > 2:
        statistic = (total - 1) * ratio(ratio(sums**2, sizes).sum(axis=1), squares, np.nan)
        degrees = np.count_nonzero(sizes, axis=1) - 1
        return TestResult(np.where(degrees > 0, chdtrc(degrees, statistic), np.nan), difference)

    pairs, distance = sizes.prod(axis=1), np.abs(sums[:, 1])
    p = _normal_p(distance, ratio(pairs * squares, total * (total - 1)))
    exact = (squares == (total**3 - total) / 12) & (sizes.max(axis=1) < _EXACT_BELOW) & (pairs > 0)
    _fill_exact(p, exact, pairs / 2 - distance, sizes, _rank_sum_counts)
    return TestResult(p, difference)


def signed_rank_test(differences: Floats) -> TestResult:
    """Wilcoxon's test on (features, pairs) of case minus control."""
    informative = np.abs(differences) > 0
    ranks = average_ranks(np.where(informative, np.abs(differences), np.nan)) * informative
    count, squares = informative.sum(axis=1), np.vecdot(ranks, ranks)
    distance = np.abs(np.vecdot(ranks, np.where(differences > 0, 0.5, -0.5)))
    p = _normal_p(distance, squares / 4)
    untied = (squares == count * (count + 1) * (2 * count + 1) / 6) & ~(differences == 0).any(
        axis=1
    )
    exact = untied & (count > 0) & (count < _EXACT_BELOW)
    _fill_exact(p, exact, count * (count + 1) / 4 - distance, count[:, None], _signed_rank_counts)
    return TestResult(p, medians(differences))


def _normal_p(distance: Floats, variance: Floats) -> Floats:
    """Two-sided, with a continuity correction."""
    return 2 * ndtr(-ratio(np.maximum(distance - 0.5, 0), np.sqrt(variance), np.nan))


def _fill_exact(
    p: Floats, exact: Bools, lower: Floats, sizes: Floats | Ints, counts: Callable[..., Floats]
) -> None:
    """Replace p by twice the exact chance of a statistic of at most `lower`."""
    for shape in np.unique(sizes[exact], axis=0):
        rows = exact & (sizes == shape).all(axis=1)
        ways = np.cumsum(counts(*map(int, shape)))
        p[rows] = np.minimum(1, 2 * ways[np.rint(lower[rows]).astype(int)] / ways[-1])


@cache
def _rank_sum_counts(controls: int, cases: int) -> Floats:
    """The orderings that give each value of U: the top rank is a control's or a case's."""
    if not (controls and cases):
        return np.ones(1)
    counts = np.zeros(controls * cases + 1)
    counts[: (controls - 1) * cases + 1] += _rank_sum_counts(controls - 1, cases)
    counts[controls:] += _rank_sum_counts(controls, cases - 1)
    return counts


@cache
def _signed_rank_counts(pairs: int) -> Floats:
    """The choices of signs that give each sum of positive ranks."""
    if not pairs:
        return np.ones(1)
    fewer = _signed_rank_counts(pairs - 1)
    return np.pad(fewer, (0, pairs)) + np.pad(fewer, (pairs, 0))
