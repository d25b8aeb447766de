"""What is said about each selected feature: its effect, its substitutes, and its boxes."""

from dataclasses import replace
from typing import Any

import numpy as np

from biosift.core.arrays import Floats, ratio
from biosift.core.charts import Box, HeatMap
from biosift.evaluation.analysis import Analysis
from biosift.stats.effects import class_moments
from biosift.stats.multiplicity import adjust
from biosift.stats.ranks import quantiles
from biosift.study.cohort import Cohort
from biosift.study.units import (
    UNPAIRED,
    adjusted_test,
    averaged,
    detection_test,
    pairs,
    robust_p,
)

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
    units = averaged(cohort, cohort.measured_values[order])
    kinds = np.full(len(chosen), "level", dtype=object)
    if cohort.measured is not None and len(chosen):
        differs = detection_test(units) <= _SIGNIFICANCE
        kinds[differs] = np.where(adjusted_test(units).p <= _SIGNIFICANCE, "both", "detection")[
            differs
        ]
    rates = zip(cohort.outcome.roles, detection_rates(cohort)[:, order], strict=True)
    measures = analysis.design.sorting.measures.items()
    return {
        "fold_change": fold_changes(cohort)[0, order],
        "differs_in": kinds,
        **{f"detected_in_{role}": own for role, own in rates},
        **{
            name: own[prepared.usable[chosen]] for name, own in measures if name != "detection_rate"
        },
    }


def interval_columns(analysis: Analysis) -> dict[str, Any]:
    """The q-value is of the test of `anova`, over all usable features."""
    chosen, whole = analysis.selected, analysis.fitted.prepared.cohort
    cohort, order = whole.features(np.sort(chosen)), chosen.argsort().argsort()
    q = analysis.details.about_selected.get("q_value", np.empty(0))
    if len(chosen) and not len(q):
        units = averaged(whole, whole.measured_values)
        q = adjust(robust_p(replace(units, covariates=units.covariates[:0])))
    ends = {"difference": differences(cohort), "fold_change": fold_changes(cohort)}
    return {
        "q_value": q[chosen],
        **{
            f"{name}_{end}": own[at, order]
            for name, own in ends.items()
            for at, end in enumerate(("low", "high"), start=1)
        },
    }


def differences(cohort: Cohort) -> Floats:
    """(3, features): each one's difference, and the ends of its 95% interval."""
    units = averaged(cohort, cohort.measured_values)
    margins = units.outcome.margins(units.values, units.grouped.subjects)
    middle = units.outcome.effects(units.values)[1]
    return np.array([middle, middle - margins, middle + margins])


def fold_changes(cohort: Cohort) -> Floats:
    """Likewise, the ratio of geometric means. NaN unless biosift took the logarithm."""
    if not (cohort.log_base and cohort.outcome.is_categorical):
        return np.full((3, len(cohort.values)), np.nan)
    return np.power(float(cohort.log_base), differences(cohort).clip(max=300))


def heat_map(analysis: Analysis, most: int) -> HeatMap:
    """The best features by direction, and the samples by stratum and outcome."""
    cohort, chosen = analysis.fitted.prepared.cohort, analysis.selected[:most]
    outcome, values = cohort.outcome, cohort.values[chosen]
    values = values - values.mean(axis=1, keepdims=True)
    values = ratio(values, values.std(axis=1, keepdims=True))
    rows = np.argsort(class_moments(values, outcome.strata)[1].argmax(axis=1), kind="stable")
    if cohort.measured is not None:
        values[~cohort.measured[chosen]] = np.nan
    title = (
        f"The best {len(chosen)} of {len(analysis.selected):,}"
        if len(analysis.selected) > most
        else f"The {len(chosen)}"
    )
    return HeatMap(
        f"{title} selected features",
        analysis.feature_labels(chosen[rows]),
        values[np.ix_(rows, np.lexsort((outcome.codes, outcome.strata)))],
        outcome.names,
        np.bincount(outcome.strata).tolist(),
    )


def detection_rates(cohort: Cohort) -> Floats:
    """(strata, features) the share of the values that were measured."""
    measured = np.ones(cohort.values.shape, bool) if cohort.measured is None else cohort.measured
    strata = cohort.outcome.strata == np.arange(len(cohort.outcome.names))[:, None]
    return np.array([measured[:, own].mean(axis=1) for own in strata])


def selected_boxes(analysis: Analysis, most: int) -> list[Box]:
    cohort, chosen = analysis.fitted.prepared.cohort, analysis.selected[:most]
    members = cohort.outcome.strata == np.arange(len(cohort.outcome.names))[:, None]
    boxes = []
    for at, feature in zip(chosen, analysis.feature_labels(chosen), strict=True):
        measured = np.ones(cohort.size, bool) if cohort.measured is None else cohort.measured[at]
        own = np.where(members & measured, cohort.values[at], np.nan)
        lower, median, upper = quantiles(own, (0.25, 0.5, 0.75)).T[..., None]
        own[(own < lower - 1.5 * (upper - lower)) | (own > upper + 1.5 * (upper - lower))] = np.nan
        ends = (side.reduce(own, axis=1, keepdims=True) for side in (np.fmin, np.fmax))
        five = np.hstack([next(ends), lower, median, upper, next(ends)])
        boxes.append(Box(feature, cohort.values[at], measured, five, cohort.subjects))
    return boxes


def selected_by(analysis: Analysis) -> list[list[str]]:
    """For each selected feature, the classifiers that chose it, or else the method."""
    prefix = f"{analysis.selector.key}_"
    signatures = analysis.fitted.selection.signatures.items()
    members = {name.removeprefix(prefix): set(s.features.tolist()) for name, s in signatures}
    return [[name for name, own in members.items() if at in own] for at in analysis.selected]
