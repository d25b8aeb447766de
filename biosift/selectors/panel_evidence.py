"""Panel's evidence: each feature's tie to the class, against the best that noise can do."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtri

from biosift.core.arrays import Floats, Ints, blocks, ratio
from biosift.core.parallel import in_threads
from biosift.core.streams import Stream
from biosift.stats.effects import skewness
from biosift.stats.ranks import average_ranks, outlier_bounds
from biosift.study.cohort import Cohort
from biosift.study.units import averaged, strata

PERMUTATIONS = 1999
_RAW_SKEW = 2  # Non-negative values more skewed than this are taken for raw intensities.


@dataclass(frozen=True)
class Evidence:
    """(features,) each, but `within`.

    association: the correlation with the class that is tested. p: family-wise, by permutation.
    strength: the same between subjects, as Fisher's z. shift: the classes' distance in log units.
    within: (features, samples) unit vectors of what the class and covariates leave unexplained.
    """

    association: Floats
    null_maxima: Floats
    strength: Floats
    shift: Floats
    level: Floats
    within: Floats

    @property
    def p(self) -> Floats:
        as_strong = len(self.null_maxima) - np.searchsorted(
            self.null_maxima, self.association - 1e-5
        )
        return (as_strong + 1) / (len(self.null_maxima) + 1)


def weigh_evidence(cohort: Cohort, stream: Stream) -> Evidence:
    """Test each feature by the mean of two views of it: its log values and its normal scores.

    Ranks resist outliers. Values tell a wide gap from a narrow one, which small studies need.
    """
    offset = _log_offset(cohort.values)
    covariates = np.vstack([cohort.covariates, _normal_scores(cohort.covariates)])
    cohort = replace(cohort, covariates=covariates)
    between = _Adjuster(covariates, np.zeros(cohort.size, dtype=np.int64))
    units = averaged(cohort, cohort.values[:0])
    paired = _Adjuster(units.covariates, strata(units))
    (contrast,) = units.outcome.contrasts
    shuffled = contrast[units.permutations(stream.generator(), PERMUTATIONS)]
    labels = _unit(paired.residuals(np.vstack([contrast, shuffled])))
    null_labels = labels[1:].astype(np.float32)
    class_left = between.residuals(cohort.outcome.contrasts)[0]
    direction = _unit(class_left)
    association, strength, shift, level = np.empty((4, len(cohort.values)))
    within = np.empty(cohort.values.shape, dtype=np.float32)

    def weigh(part: slice) -> tuple[Floats, Floats]:
        values = np.log(cohort.values[part] + offset) if offset else cohort.values[part]
        low, high = outlier_bounds(values)  # One failed integration must not hide a marker.
        centred = values.clip(low[:, None], high[:, None])
        level[part] = centred.mean(axis=1)
        centred -= level[part, None]
        shift[part] = np.abs(ratio(centred @ class_left, class_left @ class_left))
        blend = _unit(centred) + _unit(_normal_scores(values))
        adjusted = _unit(between.residuals(blend))
        correlation = adjusted @ direction
        strength[part] = np.arctanh(np.minimum(np.abs(correlation), 1 - 1e-9))
        within[part] = _unit(adjusted - np.outer(correlation, direction))
        tested = _unit(paired.residuals(averaged(cohort, blend).values))
        signed = tested @ labels[0]
        association[part] = np.abs(signed)
        nulls = tested.astype(np.float32) @ null_labels.T
        noise = np.square(tested - np.outer(signed, labels[0])).sum(axis=0)
        return np.maximum(nulls.max(axis=0), -nulls.min(axis=0)), noise

    parts = blocks(len(cohort.values), PERMUTATIONS + cohort.size)
    maxima, noises = zip(*in_threads(weigh, parts), strict=True)
    association[:] = _discounted(association, np.sum(noises, axis=0), labels[0], paired.leverages)
    return Evidence(association, np.sort(np.max(maxima, axis=0)), strength, shift, level, within)


def _discounted(association: Floats, noise: Floats, contrast: Floats, leverages: Floats) -> Floats:
    """Permutations take all units for equally noisy, but a small class may be the noisier one.

    `noise` is each unit's squared residuals, summed over the features. If it is larger where the
    contrast weighs most, the t statistic shrinks by that much.
    """
    weights = contrast**2
    freedom = np.maximum(1 - leverages - weights, 0)
    variances = ratio(noise, freedom * (freedom > 1e-6))
    inflation = max(float(ratio(weights @ variances * freedom.sum(), noise.sum())), 1.0)
    return association / np.sqrt(association**2 + inflation * (1 - association**2))


class _Adjuster:
    """Takes the strata's means and the covariates out of rows of values."""

    def __init__(self, covariates: Floats, groups: Ints) -> None:
        _, self.group, self.sizes = np.unique(groups, return_inverse=True, return_counts=True)
        scaled = _unit(covariates - covariates.mean(axis=1, keepdims=True))
        _, lengths, axes = np.linalg.svd(self._centred(scaled), full_matrices=False)
        self.axes = axes[lengths > 1e-8]

    @property
    def leverages(self) -> Floats:
        return 1 / self.sizes[self.group] + np.square(self.axes).sum(axis=0)

    def _centred(self, rows: Floats) -> Floats:
        if len(self.sizes) == 1:
            return rows - rows.mean(axis=1, keepdims=True)
        ordered = rows[:, np.argsort(self.group, kind="stable")]
        sums = np.add.reduceat(ordered, np.cumsum(self.sizes) - self.sizes, axis=1)
        return rows - (sums / self.sizes)[:, self.group]

    def residuals(self, rows: Floats) -> Floats:
        """For rows of ordinary size: what is left of one that is fully explained is set to 0."""
        left = self._centred(rows)
        if len(self.axes):
            left -= left @ self.axes.T @ self.axes
        left[np.vecdot(left, left) < 1e-16] = 0
        return left


def _unit(rows: Floats) -> Floats:
    return rows * ratio(1, np.sqrt(np.vecdot(rows, rows)))[..., None]


def _normal_scores(rows: Floats) -> Floats:
    """Centred normal quantiles of the ranks, looked up because a rank is a multiple of 0.5."""
    size = rows.shape[1]
    table = ndtri((np.arange(2, 2 * size + 1) / 2 - 0.375) / (size + 0.25))
    scores = table[(2 * average_ranks(rows) - 2).astype(np.int64)]
    return scores - scores.mean(axis=1, keepdims=True)


def _log_offset(values: Floats) -> float:
    """What to add before a logarithm if the values look like raw intensities; else 0."""
    if values.min() < 0:
        return 0.0
    sample = values[:: max(1, values.size // 200_000)]
    if skewness(sample.reshape(1, -1))[0] <= _RAW_SKEW:
        return 0.0
    return min(1.0, float(sample[sample > 0].min()))
