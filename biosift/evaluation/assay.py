"""The shortlist for a targeted assay: each selected feature, followed by its substitutes."""

from typing import Any

import numpy as np

from biosift.core.arrays import Floats, ratio
from biosift.evaluation.analysis import Analysis
from biosift.evaluation.signature import detection_rates
from biosift.outcomes.base import TWO_CLASSES
from biosift.stats.effects import class_difference, class_moments
from biosift.study.annotations import annotate
from biosift.study.cohort import Cohort
from biosift.study.units import averaged


def assay_columns(analysis: Analysis) -> dict[str, Any]:
    entries = [
        (at, other, correlation)
        for at, (near, correlations) in zip(analysis.selected, analysis.substitutes, strict=True)
        for other, correlation in [(at, np.nan), *zip(near, correlations, strict=True)]
    ]
    table = np.reshape(entries, (-1, 3))
    (owners, positions), prepared = table[:, :2].astype(np.int64).T, analysis.fitted.prepared
    distinct, place = np.unique(positions, return_inverse=True)
    cohort, rows = prepared.cohort.features(distinct), prepared.usable[positions]
    known, measures = annotate(analysis.design.study, rows), analysis.design.sorting.measures
    changes = _fold_changes(cohort)[:, place]
    rates = zip(cohort.outcome.roles, detection_rates(cohort)[:, place], strict=True)
    return {
        "feature": analysis.feature_ids(positions),
        "role": np.where(owners == positions, "selected", "substitute"),
        "stands_for": analysis.feature_ids(owners),
        "correlation": table[:, 2],
        "name": [own.name for own in known],
        "mz": np.array([own.mz for own in known], dtype=float),
        "rt": np.array([own.rt for own in known], dtype=float),
        **dict(zip(("fold_change", "fold_change_low", "fold_change_high"), changes, strict=True)),
        "detection_rate": measures["detection_rate"][rows],
        **{f"detected_in_{role}": own for role, own in rates},
        "pool_cv": measures["pool_cv"][rows]
        if "pool_cv" in measures
        else np.full(len(rows), np.nan),
        "selection_frequency": analysis.frequency[rows],
    }


def _fold_changes(cohort: Cohort) -> Floats:
    """(3, features): the ratio of two classes' geometric means, with Welch's 95% interval.

    It is NaN unless biosift took the logarithm.
    """
    from scipy.special import stdtrit

    units = averaged(cohort, cohort.measured_values)
    if not (cohort.log_base and cohort.outcome.kind == TWO_CLASSES):
        return np.full((3, len(units.values)), np.nan)
    sizes, means, variances = class_moments(units.values, units.outcome.codes)
    errors = ratio(variances, sizes, np.nan)
    freedom = ratio(errors.sum(axis=1) ** 2, ratio(errors**2, sizes - 1).sum(axis=1), np.nan)
    margin = stdtrit(freedom, 0.975) * np.sqrt(errors.sum(axis=1))
    logs = class_difference(means) + np.outer((0, -1, 1), margin)
    return np.power(float(cohort.log_base), logs.clip(max=300))
