"""What is said about each selected feature: its effect, its substitutes, and its boxes."""

from dataclasses import replace
from typing import Any

import numpy as np

from biosift.core.charts import Box
from biosift.evaluation.analysis import Analysis
from biosift.stats.ranks import quantiles
from biosift.study.units import UNPAIRED, adjusted_test, averaged, strata


def signature_columns(analysis: Analysis) -> dict[str, Any]:
    """Effects are on the scale that was analysed, from the measured values, replicates averaged."""
    chosen, prepared = analysis.selected, analysis.fitted.prepared
    cohort, order = prepared.cohort.features(np.sort(chosen)), chosen.argsort().argsort()
    values, outcome = cohort.values[order], cohort.outcome
    units = averaged(cohort, cohort.measured_values[order])
    if not analysis.selector.adjusts_for_covariates:
        units = replace(units, covariates=units.covariates[:0])
    is_adjusted = outcome.has_model and (len(units.covariates) or (strata(units) != UNPAIRED).any())
    shifts = adjusted_test(units).difference if is_adjusted else np.full(len(chosen), np.nan)
    effects, differences = units.outcome.effects(units.values)
    return {
        **units.outcome.directions(averaged(cohort, values).values, units.values, shifts),
        "effect_size": effects,
        "difference": differences,
        **({"adjusted_difference": shifts} if is_adjusted else {}),
        f"apparent_{outcome.primary.name}": outcome.apparent(values),
        "selection_frequency": analysis.frequency[prepared.usable[chosen]],
    }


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
