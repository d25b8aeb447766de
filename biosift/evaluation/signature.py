"""What is said about each selected feature: its effect, its substitutes, and its boxes."""

from dataclasses import replace
from typing import Any

import numpy as np

from biosift.core.arrays import Floats
from biosift.core.charts import Box
from biosift.evaluation.analysis import Analysis
from biosift.stats.ranks import quantiles
from biosift.study.cohort import Cohort
from biosift.study.units import UNPAIRED, adjusted_test, averaged, detection_test, pairs

_SIGNIFICANCE = 0.05


def signature_columns(analysis: Analysis) -> dict[str, Any]:
    """Effects are on the scale that was analysed, from the measured values, replicates averaged."""
    chosen, prepared = analysis.selected, analysis.fitted.prepared
    cohort, order = prepared.cohort.features(np.sort(chosen)), chosen.argsort().argsort()
    values, outcome = cohort.values[order], cohort.outcome
    units = averaged(cohort, cohort.measured_values[order])
    if not analysis.selector.adjusts_for_covariates:
        units = replace(units, covariates=units.covariates[:0])
    is_adjusted = len(units.covariates) or (pairs(units) != UNPAIRED).any()
    shifts = np.full(len(chosen), np.nan)
    if is_adjusted:
        shifts = units.outcome.test(units.values, units.covariates, pairs(units)).difference
    effects, differences = units.outcome.effects(units.values)
    return {
        **units.outcome.directions(averaged(cohort, values).values, units.values, shifts),
        "effect_size": effects,
        "difference": differences,
        **({"adjusted_difference": shifts} if is_adjusted else {}),
        f"apparent_{outcome.primary.name}": outcome.apparent(values),
        "selection_frequency": analysis.frequency[prepared.usable[chosen]],
    }


def measurement_columns(analysis: Analysis) -> dict[str, Any]:
    """A feature may differ in how often it is detected, in its level where it is, or in both."""
    chosen, prepared = analysis.selected, analysis.fitted.prepared
    cohort, order = prepared.cohort.features(np.sort(chosen)), chosen.argsort().argsort()
    units, base = averaged(cohort, cohort.measured_values[order]), cohort.log_base
    kinds = np.full(len(chosen), "level", dtype=object)
    if cohort.measured is not None and len(chosen):
        differs = detection_test(units) <= _SIGNIFICANCE
        kinds[differs] = np.where(adjusted_test(units).p <= _SIGNIFICANCE, "both", "detection")[
            differs
        ]
    rates = zip(cohort.outcome.roles, detection_rates(cohort)[:, order], strict=True)
    measures = analysis.design.sorting.measures.items()
    differences = units.outcome.effects(units.values)[1]
    return {
        "fold_change": float(base) ** differences
        if base and cohort.outcome.is_categorical
        else differences * np.nan,
        "differs_in": kinds,
        **{f"detected_in_{role}": own for role, own in rates},
        **{
            name: own[prepared.usable[chosen]] for name, own in measures if name != "detection_rate"
        },
    }


def detection_rates(cohort: Cohort) -> Floats:
    """(strata, features) the share of the values that were measured."""
    measured = np.ones(cohort.values.shape, bool) if cohort.measured is None else cohort.measured
    strata = cohort.outcome.strata == np.arange(len(cohort.outcome.names))[:, None]
    return np.array([measured[:, own].mean(axis=1) for own in strata])


def selected_boxes(analysis: Analysis, most: int) -> list[Box]:
    cohort, chosen = analysis.fitted.prepared.cohort, analysis.selected[:most]
    members = cohort.outcome.strata == np.arange(len(cohort.outcome.names))[:, None]
    boxes = []
    for at, feature in zip(chosen, analysis.feature_ids(chosen), strict=True):
        measured = np.ones(cohort.size, bool) if cohort.measured is None else cohort.measured[at]
        own = np.where(members & measured, cohort.values[at], np.nan)
        lower, median, upper = quantiles(own, (0.25, 0.5, 0.75)).T[..., None]
        own[(own < lower - 1.5 * (upper - lower)) | (own > upper + 1.5 * (upper - lower))] = np.nan
        ends = (side.reduce(own, axis=1, keepdims=True) for side in (np.fmin, np.fmax))
        five = np.hstack([next(ends), lower, median, upper, next(ends)])
        boxes.append(Box(feature, cohort.values[at], measured, five))
    return boxes


def selected_by(analysis: Analysis) -> list[list[str]]:
    """For each selected feature, the classifiers that chose it, or else the method."""
    prefix = f"{analysis.selector.key}_"
    signatures = analysis.fitted.selection.signatures.items()
    members = {name.removeprefix(prefix): set(s.features.tolist()) for name, s in signatures}
    return [[name for name, own in members.items() if at in own] for at in analysis.selected]
