"""The figures and charts of two classes' held-out scores, in folds or in a new cohort."""

from collections.abc import Callable, Mapping

import numpy as np

from biosift.core.arrays import Bools, Floats, ratio
from biosift.core.charts import Chart, Series
from biosift.core.estimates import UNKNOWN, Estimate, Metric
from biosift.outcomes.base import LEAST_GROUPS, Scores
from biosift.stats import effects
from biosift.stats.intervals import auc_variance, effective_size, score_interval, share_interval
from biosift.stats.ranks import average_ranks

ACCURACY, AUC, SENSITIVITY, SPECIFICITY, PPV, NPV = METRICS = (
    Metric("balanced_accuracy", "Balanced accuracy", chance=0.5),
    Metric("auc", "AUC", chance=0.5),
    Metric("sensitivity", "Sensitivity"),
    Metric("specificity", "Specificity"),
    Metric("ppv", "PPV"),
    Metric("npv", "NPV"),
)
WITHIN_PAIRS = Metric("auc_within_pairs", "AUC within pairs")
# Folds share training samples, so their scores vary more than independent ones would: most where
# a signal is just detectable, since some studies then find it in every fold and others in none.
# These are the factors at so many standard errors above chance, from simulation.
_SIGNALS, _DEPENDENCE = (0, 2, 4, 6, 10), (2.0, 2.7, 1.9, 1.3, 1.1)
# A study that misses its markers loses more than a lucky one gains, so the truth can lie further
# above an estimate than below, and the more so the more folds were left without a model.
_UPWARDS, _PER_EMPTY = 1.8, 5
_PRIOR_SUBJECTS = 5  # What the formula for a variance is worth, against the samples' own.

Curve = Callable[[Floats], Floats]


def by_fold(scores: Scores) -> dict[Metric, Floats]:
    """For comparing models on the same folds."""
    folds = [_values(scores.take(scores.folds == fold)) for fold in np.unique(scores.folds)]
    return {metric: np.array([fold[metric] for fold in folds]) for metric in (ACCURACY, AUC)}


def _among(scores: Scores) -> dict[Metric, Bools]:
    """The samples of which each share is the part that was predicted rightly."""
    sides = (scores.truth == 1, scores.truth == 0, scores.calls == 1, scores.calls == 0)
    return dict(zip((SENSITIVITY, SPECIFICITY, PPV, NPV), sides, strict=True))


def _values(scores: Scores) -> dict[Metric, float]:
    """Without any model, a guess: one half."""
    right = np.where(np.isnan(scores.calls), 0.5, scores.calls == scores.truth)
    shares = {m: float(ratio(right @ own, own.sum(), np.nan)) for m, own in _among(scores).items()}
    area = float(effects.auc(np.nan_to_num(scores.raw), scores.truth == 1))
    return {ACCURACY: (shares[SENSITIVITY] + shares[SPECIFICITY]) / 2, AUC: area, **shares}


def measure(scores: Scores, *, refitted: bool) -> dict[Metric, Estimate]:
    if not len(scores.truth):
        return dict.fromkeys(METRICS, UNKNOWN)
    values, intervals, factor = _values(scores), {AUC: (np.nan, np.nan)}, 1.0
    upwards = _upwards(scores) if refitted else 1
    if not np.isnan(values[AUC]):
        variance, dependence = _auc_variance(scores, refitted)
        intervals[AUC] = score_interval(
            values[AUC], lambda auc: variance(auc) * np.where(auc > values[AUC], upwards, 1)
        )
        factor = float(dependence(np.array(values[AUC])))
    for metric, members in _among(scores).items():
        size = effective_size(scores.subjects[members]) / factor
        low, high = (share_interval(values[metric], size / side) for side in (1, upwards))
        intervals[metric] = low[0], high[1]
    # Newcombe's square-and-add joins the two intervals.
    sides = (np.subtract(intervals[side], values[side]) for side in (SENSITIVITY, SPECIFICITY))
    below, above = np.hypot(*sides) / 2
    intervals[ACCURACY] = (values[ACCURACY] - below, values[ACCURACY] + above)
    return {m: Estimate(values[m], intervals[m]) for m in METRICS} | _within_pairs(scores, factor)


def _upwards(scores: Scores) -> float:
    unscored = scores.raw == scores.centre
    return _UPWARDS + _PER_EMPTY * float(np.mean(unscored | np.isnan(scores.raw)))


def _within_pairs(scores: Scores, factor: float) -> dict[Metric, Estimate]:
    """How often a subject's case scores above its own control, whose level then cancels."""
    sides = [scores.truth == code for code in (0, 1)]
    counts = np.array([np.bincount(scores.subjects, side) for side in sides])
    if (paired := counts.all(axis=0)).sum() < LEAST_GROUPS:
        return {}
    totals = np.array(
        [np.bincount(scores.subjects, side * np.nan_to_num(scores.raw)) for side in sides]
    )
    share = float(np.mean(np.sign(np.diff(totals[:, paired] / counts[:, paired], axis=0)) + 1) / 2)
    return {WITHIN_PAIRS: Estimate(share, share_interval(share, paired.sum() / factor))}


def significance(scores: Scores, *, refitted: bool) -> float:
    area = effects.auc(np.nan_to_num(scores.raw), scores.truth == 1)
    return float((area - 0.5) / np.sqrt(_auc_variance(scores, refitted)[0](np.array(0.5))))


def _auc_variance(scores: Scores, refitted: bool) -> tuple[Curve, Curve]:
    """The AUC's variance at each true value, and the part of it that the folds' dependence is.

    Hanley and McNeil's formula gives the shape. Its size follows the subjects' own placements
    (Obuchowski 1997), which know about replicates, pairs and a class that varies more.
    """
    case, raw = scores.truth == 1, np.nan_to_num(scores.raw)
    area, ranks, influence = effects.auc(raw, case), average_ranks(raw), np.empty(len(case))
    for side, mean, sign in ((case, area, 1), (~case, 1 - area, -1)):
        placements = (ranks[side] - average_ranks(raw[side])) / (~side).sum()
        influence[side] = sign * (placements - mean) / side.sum()
    sizes = [effective_size(scores.subjects[side]) for side in (case, ~case)]
    own = (
        np.square(np.bincount(scores.subjects, influence)).sum()
        * min(sizes)
        / max(min(sizes) - 1, 1)
    )
    evidence = 4 * area * (1 - area) * min(sizes) * bool(np.ptp(raw))
    size = (evidence * ratio(own, auc_variance(area, *sizes)) + _PRIOR_SUBJECTS) / (
        evidence + _PRIOR_SUBJECTS
    )

    def dependence(auc: Floats) -> Floats:
        signal = (auc - 0.5) / np.sqrt(auc_variance(np.array(0.5), *sizes))
        return np.interp(signal, _SIGNALS, _DEPENDENCE) if refitted else np.ones_like(auc)

    return lambda auc: size * dependence(auc) * auc_variance(auc, *sizes), dependence


def roc_chart(models: Mapping[str, Scores], caption: str) -> Chart:
    curves = []
    for name, scores in models.items():
        order = np.argsort(-(values := scores.raw), kind="stable")
        ends, case = np.append(np.diff(values[order]) != 0, True), scores.truth[order] == 1
        found, raised = (np.append(0, np.cumsum(side)[ends]) / side.sum() for side in (case, ~case))
        curves.append(Series(name, raised, found, "curve"))
    title = "ROC curve" if len(curves) > 1 else f"ROC curve: {curves[0].name}"
    return Chart("roc", title, "1 - specificity", "Sensitivity", curves, caption, diagonal=True)
