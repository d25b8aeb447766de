"""signature.tsv, performance.tsv and confounders.tsv."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from biosift.core.arrays import Floats, blocks
from biosift.evaluation.analysis import Analysis
from biosift.evaluation.confounding import Association
from biosift.evaluation.heldout import HELD_OUT_COLUMNS
from biosift.evaluation.validation import with_covariates
from biosift.stats import effects
from biosift.stats.ranks import unit_ranks
from biosift.study.units import UNPAIRED, averaged, strata

SUBSTITUTES = 3
LEAST_CORRELATION = 0.5
_MOST_SEARCHED = 2000  # Selected features; the search grows with their number times all features.
_GAIN_COLUMNS = tuple(f"auc_gain_over_covariates{end}" for end in ("", "_low", "_high"))

Substitutes = tuple[list[str], Floats]


def performance_table(analysis: Analysis) -> pd.DataFrame:
    """The held-out figures. Whatever is apparent is added after them by the caller."""
    design, rows = analysis.design, {}
    for model, size in analysis.sizes.items():
        held = analysis.held_out(model)
        figures = held.figures() if held else dict.fromkeys(HELD_OUT_COLUMNS, np.nan)
        rows[model] = {"size": size, "verdict": analysis.verdict(model), **figures}
        rows[model] |= dict.fromkeys(_GAIN_COLUMNS if design.covariates else (), np.nan)
    if analysis.validation and design.covariates:
        for name in map(with_covariates, analysis.selector.model_names):
            rows[name] |= dict(zip(_GAIN_COLUMNS, analysis.validation.gain(name), strict=True))
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("model")


def class_columns(analysis: Analysis) -> dict[str, str]:
    design = analysis.design
    control, case = ("NA", "NA") if design.is_screen else design.class_names
    return {"case": case, "control": control}


def signature_table(analysis: Analysis, substitutes: Sequence[Substitutes]) -> pd.DataFrame:
    """Effects are on the scale that was analysed, from the measured values, replicates averaged."""
    fitted, chosen, design = analysis.fitted, analysis.selected, analysis.design
    cohort, order = fitted.prepared.cohort.features(np.sort(chosen)), chosen.argsort().argsort()
    values, measured = cohort.values[order], cohort.measured_values[order]
    units = averaged(cohort, measured)
    means = effects.class_moments(units.values, units.labels)[1]
    areas = np.full(len(chosen), np.nan)
    if design.is_screen:
        highest = np.nan_to_num(means, nan=-np.inf).argmax(axis=1)
    else:
        areas = effects.auc(values, cohort.case)
        of_units = effects.auc(averaged(cohort, values).values, units.case)
        highest = np.where(of_units == 0.5, means[:, 1] > means[:, 0], of_units > 0.5).astype(int)
    adjusted = {}
    covariates = units.covariates[: None if analysis.selector.adjusts_for_covariates else 0]
    if (len(covariates) or (strata(units) != UNPAIRED).any()) and not design.is_screen:
        from biosift.stats.linear_tests import linear_test

        shift = linear_test(units.values, units.labels, covariates, strata(units)).difference
        adjusted["adjusted_difference"] = shift
        highest = np.where(np.isnan(shift), highest, shift > 0)
    frequency = np.full(len(chosen), np.nan)
    if analysis.validation:
        frequency = analysis.validation.frequency[fitted.prepared.usable[chosen]]
    columns: dict[str, Any] = {
        "rank": fitted.selection.rank[chosen],
        "selected_by": ["|".join(names) for names in selected_by(analysis)],
        **class_columns(analysis),
        "direction": ["NA" if design.is_screen else ("down", "up")[h] for h in highest],
        "highest_in": [design.class_names[h] for h in highest],
        "effect_size": effects.effect_sizes(units.values, units.labels),
        "difference": effects.class_difference(means),
        **adjusted,
        "apparent_auc": areas,
        "selection_frequency": frequency,
        "substitutes": ["|".join(ids) for ids, _ in substitutes],
        "substitute_correlations": ["|".join(f"{r:.2f}" for r in own) for _, own in substitutes],
    }
    return pd.DataFrame(columns, pd.Index(analysis.feature_ids(chosen), name="feature"))


def selected_by(analysis: Analysis) -> list[list[str]]:
    """For each selected feature, the classifiers that chose it, or else the method."""
    prefix = f"{analysis.selector.key}_"
    signatures = analysis.fitted.selection.signatures.items()
    members = {name.removeprefix(prefix): set(s.features.tolist()) for name, s in signatures}
    return [[name for name, own in members.items() if at in own] for at in analysis.selected]


def find_substitutes(analysis: Analysis) -> Iterator[Substitutes]:
    """Each selected feature's closest features, with their Spearman correlations."""
    values, searched = analysis.fitted.prepared.cohort.values, analysis.selected[:_MOST_SEARCHED]
    ranks = np.empty(values.shape, dtype=np.float32)
    for part in blocks(*values.shape) if len(searched) else ():
        ranks[part] = unit_ranks(values[part])
    for part in blocks(len(searched), len(values), 1 << 22):
        for feature, row in zip(searched[part], ranks[searched[part]] @ ranks.T, strict=True):
            row[feature] = 0
            near = np.flatnonzero(row >= LEAST_CORRELATION)
            near = near[np.argsort(-row[near].round(5), kind="stable")[:SUBSTITUTES]]
            near = np.union1d(near, analysis.details.substitutes.get(feature, near))
            near = near[np.argsort(-row[near].round(5), kind="stable")]
            yield analysis.feature_ids(near), row[near]
    for _ in analysis.selected[_MOST_SEARCHED:]:
        yield [], np.empty(0)


def confounder_table(associations: Sequence[Association]) -> pd.DataFrame:
    rows = [(a.column, a.kind, a.strength, a.p, int(a.is_strong), a.summary) for a in associations]
    header = ["column", "kind", "strength", "permutation_p", "confounded", "summary"]
    return pd.DataFrame(rows, columns=header).set_index("column")
