"""The units that a test counts: one per subject and class, with replicates averaged."""

from dataclasses import replace

import numpy as np

from biosift.core.arrays import Floats, Ints, ratio
from biosift.core.errors import InputError
from biosift.study.cohort import Cohort

UNPAIRED = -1


def averaged(cohort: Cohort, values: Floats) -> Cohort:
    """The cohort of units, with these (features, samples) values. NaN does not count."""
    if len(np.unique(cohort.subjects)) == len(cohort.subjects):
        return replace(cohort, values=values, measured=None)
    order = np.lexsort((cohort.labels, cohort.subjects))
    keys = np.column_stack([cohort.subjects, cohort.labels])[order]
    cells, starts = np.unique(keys, axis=0, return_index=True)

    def means(rows: Floats) -> Floats:
        rows = rows[:, order]
        counts = np.add.reduceat(~np.isnan(rows), starts, axis=1, dtype=float)
        return ratio(np.add.reduceat(np.nan_to_num(rows), starts, axis=1), counts, np.nan)

    subjects, labels = cells.T
    return Cohort(means(values), labels, subjects, means(cohort.covariates))


def strata(units: Cohort) -> Ints:
    """A subject seen in several classes is a stratum of its own; the others share UNPAIRED."""
    return np.where(np.bincount(units.subjects)[units.subjects] > 1, units.subjects, UNPAIRED)


def refuse_aliased_class(cohort: Cohort) -> None:
    """For methods that adjust for covariates: is anything left of the class after that?"""
    from biosift.stats.linear_tests import linear_test

    units = averaged(cohort, np.sin(np.arange(1.0, len(cohort.labels) + 1) ** 2)[None])
    if np.isnan(linear_test(units.values, units.labels, units.covariates, strata(units)).p[0]):
        raise InputError(
            "The class cannot be told from the covariates: together they determine it, or leave "
            "no samples to estimate the error. Remove a column from --covariates."
        )
