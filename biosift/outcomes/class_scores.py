"""The figures of classes' held-out scores, in folds or in a new cohort."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from biosift.core.arrays import Bools, Floats, ratio
from biosift.core.estimates import Estimate, Metric
from biosift.outcomes.base import LEAST_GROUPS, PROBABILITY, Scores
from biosift.stats.calibration import calibration_slope, expit, platt
from biosift.stats.intervals import auc_variance, effective_size, log_interval, share_interval
from biosift.stats.ordering import Ordering, auc_influence

ACCURACY, AUC, SENSITIVITY, SPECIFICITY, PPV, NPV = METRICS = (
    Metric("balanced_accuracy", "Balanced accuracy", 0.5, "a balanced accuracy", ".0%"),
    Metric("auc", "AUC", 0.5, "an AUC"),
    Metric("sensitivity", "Sensitivity"),
    Metric("specificity", "Specificity"),
    Metric("ppv", "PPV"),
    Metric("npv", "NPV"),
)
BRIER, SLOPE = CALIBRATION = (
    Metric("brier", "Brier score", layout=".3f"),
    Metric("calibration_slope", "Calibration slope"),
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


def probabilities(scores: Scores) -> Floats | None:
    """A score on another scale has its model's calibration, or gets that of the other folds."""
    if scores.is_withheld or scores.unscored.all():
        return None
    if scores.scale == PROBABILITY:
        return scores.shown
    if scores.calibration:
        return expit(scores.calibration[0] + scores.calibration[1] * scores.raw)
    if not np.ptp(scores.folds):
        return None
    folds = range(scores.folds.max() + 1)
    others = (scores.take(scores.folds != fold) for fold in folds)
    levels, slopes = np.array([platt(own.raw, own.truth == 1) for own in others])[scores.folds].T
    return expit(levels + slopes * scores.raw)


def calibration_figures(
    scores: Scores, said: Floats, factors: tuple[float, float]
) -> dict[Metric, Estimate]:
    case = scores.truth == 1
    errors = (case - said) ** 2
    moves = ratio(errors, errors.sum()) - 1 / len(errors)
    low, high = log_interval(errors.mean(), moves, scores.subjects, factors)
    return {
        BRIER: Estimate(float(errors.mean()), (low, min(high, 1))),
        SLOPE: calibration_slope(said, case, scores.subjects, factors[0]),
    }
