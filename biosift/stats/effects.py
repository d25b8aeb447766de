"""How values are spread, and how far apart the classes are, feature by feature."""

from itertools import product

import numpy as np

from biosift.core.arrays import Bools, Floats, Ints, blocks, ratio
from biosift.stats.ranks import average_ranks


def class_moments(values: Floats, labels: Ints) -> tuple[Floats, Floats, Floats]:
    """Sizes, means and variances, (features, classes); NaN where there are too few values."""
    sizes, means, variances = np.empty((3, len(values), labels.max() + 1))
    for part, label in product(blocks(*values.shape), range(labels.max() + 1)):
        members = values[part, labels == label]
        sizes[part, label] = size = (~np.isnan(members)).sum(axis=1)
        means[part, label] = mean = ratio(np.nansum(members, axis=1), size, np.nan)
        squares = np.nansum((members - mean[:, None]) ** 2, axis=1)
        variances[part, label] = ratio(squares, size - 1, np.nan)
    return sizes, means, variances


def class_difference(centres: Floats) -> Floats:
    """(features, classes) -> (features,): case minus control, or the range of many classes."""
    if centres.shape[1] == 2:
        return centres[:, 1] - centres[:, 0]
    return np.fmax.reduce(centres, axis=1) - np.fmin.reduce(centres, axis=1)


def effect_sizes(values: Floats, labels: Ints) -> Floats:
    """Hedges' g of case minus control; with more classes, eta squared."""
    sizes, means, variances = class_moments(values, labels)
    within, total = np.nansum(variances * (sizes - 1), axis=1), sizes.sum(axis=1)
    if sizes.shape[1] == 2:
        correction = 1 - 3 / (4 * total - 9)
        return correction * ratio(
            means[:, 1] - means[:, 0], np.sqrt(ratio(within, total - 2)), np.nan
        )
    centre = ratio(np.nansum(sizes * means, axis=1), total)
    between = np.nansum(sizes * (means - centre[:, None]) ** 2, axis=1)
    return ratio(between, between + within, np.nan)


def auc(scores: Floats, case: Bools) -> Floats:
    """Along the last axis: the share of case-control pairs in which the case scores higher."""
    cases = case.sum()
    wins = average_ranks(scores) @ case - cases * (cases + 1) / 2
    return ratio(wins, cases * (~case).sum(), np.nan)


def slopes(values: Floats, against: Floats) -> tuple[Floats, Floats]:
    """Each row's correlation with `against`, and its least-squares slope. NaN does not count."""
    x, y = (_centred(side, ~np.isnan(values)) for side in (against, values))
    shared, square = np.vecdot(x, y), np.vecdot(x, x)
    return ratio(shared, np.sqrt(square * np.vecdot(y, y)), np.nan), ratio(shared, square, np.nan)


def slope_margins(values: Floats, against: Floats, strata: Ints, subjects: Ints) -> Floats:
    """Half the 95% interval of each row's slope. A subject's samples err together.

    Between two classes it is Welch's interval, or with pairs the paired t test's.
    """
    from scipy.special import stdtrit

    known = ~np.isnan(values)
    x, y = (_centred(side, known) for side in (against, values))
    weights = ratio(x, np.vecdot(x, x)[:, None])
    leverages = ratio(1, known.sum(axis=1, keepdims=True)) + weights * x
    errors = y - np.vecdot(weights, y)[:, None] * x
    moves = weights * ratio(errors, np.sqrt((1 - leverages).round(12).clip(0)), np.nan) * known
    order = np.argsort(subjects, kind="stable")
    starts = np.unique(subjects[order], return_index=True)[1]
    variance = np.square(np.add.reduceat(moves[:, order], starts, axis=1)).sum(axis=1)
    sides = strata[:, None] == np.unique(strata)
    parts, sizes = moves**2 @ sides, 1.0 * known @ sides
    freedom = ratio(parts.sum(axis=1) ** 2, ratio(parts**2, sizes - 1).sum(axis=1), np.nan)
    return stdtrit(freedom.clip(max=len(starts) - 1), 0.975) * np.sqrt(variance)


def _centred(rows: Floats, known: Bools) -> Floats:
    """With 0 in the gaps."""
    rows = np.where(known, rows, 0)
    return known * (rows - ratio(rows.sum(axis=1), known.sum(axis=1))[:, None])
