"""The figures and charts of classes' held-out scores, in folds or in a new cohort."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

import numpy as np

from biosift.core.arrays import Bools, Floats, ratio
from biosift.core.charts import Chart, Series
from biosift.core.estimates import Estimate, Metric
from biosift.outcomes.base import LEAST_GROUPS, Scores
from biosift.stats.intervals import auc_variance, effective_size, share_interval
from biosift.stats.ordering import Ordering, auc_influence

ACCURACY, AUC, SENSITIVITY, SPECIFICITY, PPV, NPV = METRICS = (
    Metric("balanced_accuracy", "Balanced accuracy", 0.5, "a balanced accuracy", ".0%"),
    Metric("auc", "AUC", 0.5, "an AUC"),
    Metric("sensitivity", "Sensitivity"),
    Metric("specificity", "Specificity"),
    Metric("ppv", "PPV"),
    Metric("npv", "NPV"),
)
WITHIN_PAIRS = Metric("auc_within_pairs", "AUC within pairs")


def ordering(scores: Scores, *, refitted: bool) -> Ordering:
    """The AUC; of more classes, its mean over the pairs of those present (Hand and Till 2001)."""
    raw, present = np.nan_to_num(scores.raw), np.unique(scores.truth)
    rows = raw if raw.ndim > 1 else np.array([np.zeros_like(raw), raw])
    sizes = {code: effective_size(scores.subjects[scores.truth == code]) for code in present}
    pairs, influence, total = list(combinations(present, 2)), np.zeros(len(scores.truth)), 0.0
    for low, high in pairs:
        own = (scores.truth == low) | (scores.truth == high)
        area, moves = auc_influence((rows[high] - rows[low])[own], scores.truth[own] == high)
        total, influence[own] = total + area, influence[own] + moves / len(pairs)

    def shape(area: Floats) -> Floats:
        """Hanley and McNeil's, less as pairs that share a class are partly independent."""
        variances = [auc_variance(area, sizes[a], sizes[b]) for a, b in pairs] or [np.nan * area]
        return np.mean(variances, axis=0) / max(len(present) - 1, 1)

    value, fewest = total / len(pairs) if pairs else np.nan, min(sizes.values(), default=0)
    return Ordering(value, influence, scores.subjects, shape, fewest, scores.unscored, refitted)


def share_right(scores: Scores, among: Bools, factors: tuple[float, float] = (1, 1)) -> Estimate:
    """Of these samples' predictions. Without any model, a guess."""
    guess = 1 / (len(scores.raw) if scores.raw.ndim > 1 else 2)
    right = np.where(np.isnan(scores.calls), guess, scores.calls == scores.truth)
    share, size = (
        float(ratio(right @ among, among.sum(), np.nan)),
        effective_size(scores.subjects[among]),
    )
    low, high = (share_interval(share, size / factor) for factor in factors)
    return Estimate(share, (low[0], high[1]))


def balanced(shares: Sequence[Estimate]) -> Estimate:
    """Newcombe's square-and-add joins the classes' intervals."""
    numbers = np.array([share.numbers for share in shares])
    value = float(numbers[:, 0].mean())
    below, above = np.linalg.norm(numbers[:, 1:] - numbers[:, :1], axis=0) / len(shares)
    return Estimate(value, (value - below, value + above))


def two_class_figures(scores: Scores, order: Ordering) -> dict[Metric, Estimate]:
    sides = (scores.truth == 1, scores.truth == 0, scores.calls == 1, scores.calls == 0)
    shares = [share_right(scores, side, order.factors) for side in sides]
    figures = dict(zip(METRICS, (balanced(shares[:2]), order.estimate, *shares), strict=True))
    return figures | _within_pairs(scores, order.factors[0])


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


def roc_charts(models: Mapping[str, Scores], caption: str) -> Iterator[Chart]:
    curves = []
    for name, scores in models.items():
        order = np.argsort(-(values := scores.raw), kind="stable")
        ends, case = np.append(np.diff(values[order]) != 0, True), scores.truth[order] == 1
        found, raised = (np.append(0, np.cumsum(side)[ends]) / side.sum() for side in (case, ~case))
        curves.append(Series(name, raised, found, "curve"))
    if curves:
        title = "ROC curve" if len(curves) > 1 else f"ROC curve: {curves[0].name}"
        caption += " The AUC is the area under the curve."
        yield Chart("roc", title, "1 - specificity", "Sensitivity", curves, caption, diagonal=True)
