"""The shortlist for a targeted assay: each selected feature, followed by its substitutes."""

from typing import Any

import numpy as np

from biosift.evaluation.analysis import Analysis
from biosift.evaluation.signature import detection_rates, fold_changes
from biosift.study.annotations import annotate


def assay_columns(analysis: Analysis) -> dict[str, Any]:
    entries = [
        (at, other, correlation)
        for at, (near, correlations) in zip(analysis.selected, analysis.substitutes, strict=True)
        for other, correlation in [(at, np.nan), *zip(near, correlations, strict=True)]
    ]
    table = np.reshape(entries, (-1, 3))
    # A feature has one row: its own if it was selected, else that of the first that it stands for.
    table = table[np.isnan(table[:, 2]) | ~np.isin(table[:, 1], analysis.selected)]
    table = table[np.sort(np.unique(table[:, 1], return_index=True)[1])]
    (owners, positions), prepared = table[:, :2].astype(np.int64).T, analysis.fitted.prepared
    distinct, place = np.unique(positions, return_inverse=True)
    cohort, rows = prepared.cohort.features(distinct), prepared.usable[positions]
    known, measures = annotate(analysis.design.study, rows), analysis.design.sorting.measures
    changes = fold_changes(cohort)[:, place]
    rates = zip(cohort.outcome.roles, detection_rates(cohort)[:, place], strict=True)
    return {
        "feature": analysis.feature_ids(positions),
        "role": np.where(owners == positions, "selected", "substitute"),
        "stands_for": analysis.feature_ids(owners),
        "correlation": table[:, 2],
        "name": analysis.feature_labels(positions)
        if analysis.design.study.labels
        else [own.name for own in known],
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
