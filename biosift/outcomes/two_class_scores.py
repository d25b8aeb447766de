"""The figures and charts of two classes' held-out scores, in folds or in a new cohort."""

from collections.abc import Mapping

import numpy as np

from biosift.core.arrays import Bools, Floats, ratio
from biosift.core.charts import Chart, Series
from biosift.core.estimates import UNKNOWN, Estimate, Metric
from biosift.outcomes.base import Scores
from biosift.stats import effects
from biosift.stats.intervals import auc_variance, effective_size, score_interval, share_interval

ACCURACY, AUC, SENSITIVITY, SPECIFICITY, PPV, NPV = METRICS = (
    Metric("balanced_accuracy", "Balanced accuracy", chance=0.5),
    Metric("auc", "AUC", chance=0.5),
    Metric("sensitivity", "Sensitivity"),
    Metric("specificity", "Specificity"),
    Metric("ppv", "PPV"),
    Metric("npv", "NPV"),
)
# Folds share training samples, so their scores are not independent: on shuffled labels their
# mean varies up to this many times more than independent ones would.
DEPENDENCE = 2.0
# Where a signal is just detectable, some studies find it in every fold and others in none.
# That adds up to this much to the factor, at so many standard errors above chance.
SELECTION_LUCK, LUCKIEST_AT = 1.25, 3.0


def by_fold(scores: Scores) -> dict[Metric, Floats]:
    """A fold without a model scores 0.5."""
    figures = np.full((3, len(scores.fold_masks)), 0.5)
    for fold, own in enumerate(scores.fold_masks):
        if not np.isnan(said := scores.calls[own]).any():
            truth = scores.truth[own] == 1
            found, raised = (ratio(said @ side, side.sum(), np.nan) for side in (truth, ~truth))
            figures[:, fold] = effects.auc(scores.centred[own], truth), found, 1 - raised
    return dict(zip(METRICS, (figures[1:].mean(axis=0), *figures), strict=False))


def measure(scores: Scores, *, refitted: bool) -> dict[Metric, Estimate]:
    if not len(scores.truth):
        return {m: Estimate() if refitted and m != AUC else UNKNOWN for m in METRICS}
    folds, case = by_fold(scores), scores.truth == 1
    values = {metric: float(own.mean()) for metric, own in folds.items()}
    shares = case.mean(), (~case).mean()
    found, cleared = np.nan_to_num([values[SENSITIVITY], values[SPECIFICITY]]) * shares
    values[PPV] = float(ratio(found, found + shares[1] - cleared, np.nan))
    values[NPV] = float(ratio(cleared, cleared + shares[0] - found, np.nan))
    intervals = {} if refitted else _share_intervals(values, scores, case)
    intervals[AUC] = _auc_interval(folds[AUC], scores, case, refitted)
    return {metric: Estimate(values[metric], intervals.get(metric)) for metric in METRICS}


def _share_intervals(
    values: Mapping[Metric, float], scores: Scores, case: Bools
) -> dict[Metric, tuple[float, float]]:
    among = {SENSITIVITY: case, SPECIFICITY: ~case, PPV: scores.calls == 1, NPV: scores.calls == 0}
    intervals = {
        metric: share_interval(values[metric], effective_size(scores.subjects[members]))
        for metric, members in among.items()
    }
    # Newcombe's square-and-add joins the two intervals.
    sides = (np.subtract(intervals[side], values[side]) for side in (SENSITIVITY, SPECIFICITY))
    below, above = np.hypot(*sides) / 2
    return intervals | {ACCURACY: (values[ACCURACY] - below, values[ACCURACY] + above)}


def _auc_interval(aucs: Floats, scores: Scores, case: Bools, refitted: bool) -> tuple[float, float]:
    """The lower bound rests on the folds with a model: the others are 0.5 for certain."""
    if np.isnan(aucs).any():
        return np.nan, np.nan
    masks = scores.fold_masks
    sizes = np.array(
        [[effective_size(scores.subjects[m & c]) for c in (case, ~case)] for m in masks]
    )

    def interval(folds: Bools) -> tuple[float, float]:
        def independent(auc: Floats) -> Floats:
            return np.sum([auc_variance(auc, *n) for n in sizes[folds]], axis=0) / folds.sum() ** 2

        def dependent(auc: Floats) -> Floats:
            signal = np.maximum(auc - 0.5, 0) / np.sqrt(independent(np.array(0.5))) / LUCKIEST_AT
            return (DEPENDENCE + SELECTION_LUCK * signal * np.exp(1 - signal)) * independent(auc)

        return score_interval(float(aucs[folds].mean()), dependent if refitted else independent)

    modelled = masks @ ~np.isnan(scores.calls)
    low = interval(modelled)[0] if modelled.any() else 0.5
    return 0.5 + modelled.mean() * (low - 0.5), interval(np.ones_like(modelled))[1]


def roc_chart(models: Mapping[str, Scores], caption: str) -> Chart:
    curves = []
    for name, scores in models.items():
        order = np.argsort(-(values := np.nan_to_num(scores.centred)), kind="stable")
        ends, case = np.append(np.diff(values[order]) != 0, True), scores.truth[order] == 1
        found, raised = (np.append(0, np.cumsum(side)[ends]) / side.sum() for side in (case, ~case))
        curves.append(Series(name, raised, found, "curve"))
    title = "ROC curve" if len(curves) > 1 else f"ROC curve: {curves[0].name}"
    return Chart("roc", title, "1 - specificity", "Sensitivity", curves, caption, diagonal=True)
