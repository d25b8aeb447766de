"""Panel's evidence: each feature's tie to the class, against the best that noise can do."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtri, stdtrit

from biosift.core.arrays import Floats, Ints, blocks, ratio
from biosift.core.parallel import in_threads
from biosift.core.streams import Stream
from biosift.stats.ranks import average_ranks, outlier_bounds
from biosift.study.cohort import Cohort
from biosift.study.units import robust_test, strata

NULL_OUTCOMES = 1999


@dataclass(frozen=True)
class Evidence:
    """(features,) each, but `within`.

    association: the correlation with the class that is tested. p: family-wise.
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


def weigh_evidence(cohort: Cohort, measured: Floats, stream: Stream) -> Evidence:
    """The robust test of `anova` decides who may enter; random outcomes give its threshold.

    The cohort has one sample for each subject and class. `measured` is its values with their gaps.
    Strength is that of the mean of two views of a feature: its values and its normal scores.
    Ranks resist outliers. Values tell a wide gap from a narrow one, which small studies need.
    """
    covariates = np.vstack([cohort.covariates, _normal_scores(cohort.covariates)])
    cohort = replace(cohort, covariates=covariates)
    between = _Adjuster(covariates, np.zeros(cohort.size, dtype=np.int64))
    paired = _Adjuster(covariates, strata(cohort))
    noise = stream.generator().standard_normal((NULL_OUTCOMES, cohort.size))
    null_labels = _unit(paired.residuals(noise)).astype(np.float32)
    class_left = between.residuals(cohort.outcome.contrasts)[0]
    direction = _unit(class_left)
    strength, shift, level = np.empty((3, len(cohort.values)))
    within = np.empty(cohort.values.shape, dtype=np.float32)

    def weigh(part: slice) -> Floats:
        values = cohort.values[part]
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
        tested = _unit(paired.residuals(blend))
        nulls = tested.astype(np.float32) @ null_labels.T
        return np.maximum(nulls.max(axis=0), -nulls.min(axis=0))

    maxima = in_threads(weigh, blocks(len(cohort.values), NULL_OUTCOMES + cohort.size))
    freedom = max(1, cohort.size - len(paired.sizes) - len(paired.axes) - 1)
    association = _robust_association(replace(cohort, values=measured), freedom)
    return Evidence(association, np.sort(np.max(maxima, axis=0)), strength, shift, level, within)


def _robust_association(tested: Cohort, freedom: int) -> Floats:
    """The correlation at which a plain t test gives the robust test's p-value."""
    t = stdtrit(freedom, np.nan_to_num(robust_test(tested).p, nan=1).clip(1e-300) / 2)
    return np.abs(t) / np.hypot(t, np.sqrt(freedom))


class _Adjuster:
    """Takes the strata's means and the covariates out of rows of values."""

    def __init__(self, covariates: Floats, groups: Ints) -> None:
        _, self.group, self.sizes = np.unique(groups, return_inverse=True, return_counts=True)
        scaled = _unit(covariates - covariates.mean(axis=1, keepdims=True))
        _, lengths, axes = np.linalg.svd(self._centred(scaled), full_matrices=False)
        self.axes = axes[lengths > 1e-8]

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
