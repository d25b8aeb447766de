"""The units that a test counts: one per subject and class, with replicates averaged."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from biosift.core.arrays import Floats, Ints, ratio
from biosift.core.errors import InputError
from biosift.core.naming import named
from biosift.stats.ranks import medians
from biosift.study.cohort import Cohort

if TYPE_CHECKING:
    from biosift.stats.linear_tests import TestResult

UNPAIRED = -1


def averaged(cohort: Cohort, values: Floats) -> Cohort:
    """The cohort of units, with these (features, samples) values. NaN does not count."""
    if len(np.unique(cohort.subjects)) == len(cohort.subjects):
        return replace(cohort, values=values, measured=None)
    order = np.lexsort((cohort.outcome.codes, cohort.subjects))
    keys = np.column_stack([cohort.subjects, cohort.outcome.codes])[order]
    cells, starts = np.unique(keys, axis=0, return_index=True)

    def means(rows: Floats) -> Floats:
        rows = rows[:, order]
        counts = np.add.reduceat(~np.isnan(rows), starts, axis=1, dtype=float)
        return ratio(np.add.reduceat(np.nan_to_num(rows), starts, axis=1), counts, np.nan)

    outcome = cohort.outcome.take(order[starts])
    groups = None if cohort.groups is None else cohort.groups[order[starts]]
    return Cohort(means(values), outcome, cells[:, 0], means(cohort.covariates), groups=groups)


def strata(units: Cohort) -> Ints:
    """A subject seen in several classes is a stratum of its own; the others share UNPAIRED."""
    return np.where(np.bincount(units.subjects)[units.subjects] > 1, units.subjects, UNPAIRED)


def pairs(units: Cohort) -> Ints:
    """The strata within which an effect is read. Visits that differ in a number are no pairs:
    most of what they tell lies between the subjects.
    """
    return strata(units) if units.outcome.is_categorical else np.full(units.size, UNPAIRED)


def adjusted_test(units: Cohort) -> "TestResult":
    return units.outcome.test(units.values, units.covariates, strata(units))


def refuse_aliased_class(cohort: Cohort) -> None:
    """For methods that adjust for covariates: is anything left of the class after that?"""
    from biosift.stats.linear_tests import linear_test

    units = averaged(cohort, np.sin(np.arange(1.0, cohort.size + 1) ** 2)[None])
    if np.isnan(
        linear_test(units.values, units.outcome.contrasts, units.covariates, strata(units)).p[0]
    ):
        raise InputError(
            f"The {units.outcome.phrases.noun} cannot be told from the covariates: together they "
            "determine it, or leave "
            "no samples to estimate the error.",
            f"Remove a column from {named('covariates')}.",
        )


def robust_p(units: Cohort) -> Floats:
    """Holds its error rate under uneven classes and variances, skew, gaps and partial pairing."""
    from biosift.stats.adaptive_test import adaptive_p

    outcome = units.outcome.tamed
    p = adaptive_p(
        units.values, outcome.contrasts, units.covariates, outcome.strata, units.subjects
    )
    if (strata(units) == UNPAIRED).all():
        # A small class of skewed values may look tight by chance; pooling is right about that.
        p = np.maximum(p, adjusted_test(replace(units, outcome=outcome)).p)
    if (gappy := np.flatnonzero(np.isnan(units.values.sum(axis=1)))).size:
        from biosift.stats.detection import two_part_p

        own = units.features(gappy)
        p[gappy] = two_part_p(p[gappy], detection_test(own), np.isnan(own.values).mean(axis=1))
    return p if units.groups is None else _allowing_for_groups(p, units)


def _allowing_for_groups(p: Floats, units: Cohort) -> Floats:
    """Related subjects are worth fewer independent ones. A few groups say little about how many
    for one feature, so all features set the least allowance.
    """
    from scipy.special import chdtrc, chdtri

    design = np.vstack([np.ones(units.size), units.outcome.contrasts])
    cell = np.unique([units.grouped.subjects, units.outcome.strata], axis=1, return_inverse=True)[1]
    sizes, values = np.bincount(cell), units.values
    if not len(design) < len(sizes) < units.size:
        return p
    errors = np.where(np.isnan(values), medians(values)[:, None], values)
    errors -= errors @ np.linalg.pinv(design) @ design
    totals = np.add.reduceat(errors[:, np.argsort(cell)], np.cumsum(sizes) - sizes, axis=1)
    between = np.square(totals) @ (1 / sizes) / (len(sizes) - len(design))
    inflation = ratio(between, np.vecdot(errors, errors) / (units.size - len(design)), 1)
    inflation, tested = inflation.clip(max(float(np.nanmean(inflation)), 1)), len(design) - 1
    return chdtrc(tested, chdtri(tested, p.clip(1e-300)) / inflation)


def detection_test(units: Cohort) -> Floats:
    from biosift.stats.detection import detection_p

    measured = ~np.isnan(units.values)
    p = detection_p(measured, units.outcome.strata)
    if len(units.covariates) or (strata(units) != UNPAIRED).any():  # They may explain the gaps.
        p = np.maximum(
            p, np.nan_to_num(adjusted_test(replace(units, values=measured * 1.0)).p, nan=1)
        )
    return p
