"""Doubts about the measurements, and about how they were prepared."""

from collections.abc import Iterator

import numpy as np

from biosift.core.cautions import DOUBT, Caution
from biosift.core.errors import counted, listing, quote
from biosift.core.naming import named, output
from biosift.core.settings import Preprocessing
from biosift.evaluation.analysis import Analysis
from biosift.evaluation.signature import detection_rates
from biosift.study.scale import recognise_scale

_NAMED = 5
_USUAL_CV, _CLEAR_DRIFT, _USUAL_BLANK = 0.3, 0.5, 1 / 3
_MARKING_GAP = 0.7  # Between two classes' shares of measured values.


def set_aside(analysis: Analysis) -> Iterator[Caution]:
    study, sorting = analysis.design.study, analysis.design.sorting
    if failed := study.samples_where(sorting.samples.failed):
        yield DOUBT.caution(
            "failed_samples",
            f"Left out {counted(len(failed), 'failed sample')}: {listing(failed, _NAMED)}.",
            f"Such a sample has a small fraction of the usual signal; see {output('quality.tsv')}. "
            f"If it is sound, use {named('failed_samples', 'keep')}.",
            "failed_samples",
        )
    for row, why in sorted(sorting.restated.items()):
        short = f"The row {quote(study.feature_labels[row])} {why}."
        yield DOUBT.caution("restated_row", short, "It was set aside, as no measurement.")


def logarithm(analysis: Analysis) -> Iterator[Caution]:
    settings, values = analysis.fitted.recipe.preprocessing, analysis.fitted.raw.values
    if settings.log in ("log10", "log2") and recognise_scale(values, Preprocessing()).base:
        yield DOUBT.caution(
            "logged_twice",
            "The values look logged already, and were logged again.",
            f"Differences are then no log fold changes. Use {named('log', 'auto')}.",
            "log",
        )


def hidden_by_gaps(analysis: Analysis) -> Iterator[Caution]:
    """Only settings that the user changed can hide such a feature."""
    cohort, settings = analysis.fitted.prepared.cohort, analysis.fitted.recipe.preprocessing
    if cohort.measured is None or not (
        settings.impute == "median" or analysis.selector.ignores_gaps
    ):
        return
    from biosift.stats.detection import detection_p

    gaps = np.ptp(detection_rates(cohort), axis=0) >= _MARKING_GAP
    gaps &= detection_p(cohort.measured, cohort.outcome.strata) * len(gaps) <= 0.05
    if hidden := analysis.feature_labels(np.flatnonzero(gaps & ~analysis.fitted.selection.mask)):
        option = "test" if analysis.selector.ignores_gaps else "impute"
        yield DOUBT.caution(
            "hidden_by_gaps",
            f"This analysis cannot see {counted(len(hidden), 'feature')} that one class lacks.",
            f"To find {listing(hidden, _NAMED)}, use {named(option, 'auto')}.",
            option,
        )


def pools_and_blanks(analysis: Analysis) -> Iterator[Caution]:
    rows = analysis.fitted.prepared.usable[analysis.selected]
    unknown = np.full(len(rows), np.nan)
    measures = {name: own[rows] for name, own in analysis.design.sorting.measures.items()}
    is_unsteady = measures.get("pool_cv", unknown) > _USUAL_CV
    if names := analysis.feature_labels(analysis.selected[is_unsteady]):
        drifting = np.count_nonzero(
            np.abs(measures.get("drift", unknown)[is_unsteady]) >= _CLEAR_DRIFT
        )
        drift = f", and {drifting:,} of these drift with the injection order" * bool(drifting)
        yield DOUBT.caution(
            "unsteady_in_pools",
            f"{len(names):,} of {counted(len(rows), 'selected feature')} vary much in the pools.",
            f"The CV of {listing(names, _NAMED)} is above {_USUAL_CV:.0%}{drift}. Run W4M's Batch "
            f"correction tool first, or exclude them with {named('max_pool_cv', 30)}.",
            "max_pool_cv",
        )
    if names := analysis.feature_labels(
        analysis.selected[measures.get("blank_ratio", unknown) > _USUAL_BLANK]
    ):
        yield DOUBT.caution(
            "in_the_blanks",
            f"{len(names):,} of {counted(len(rows), 'selected feature')} are in the blanks too.",
            f"There, {listing(names, _NAMED)} reach more than a third of the samples' mean. They "
            "may be contaminants, which W4M's Quality Metrics and Generic Filter tools remove.",
        )
